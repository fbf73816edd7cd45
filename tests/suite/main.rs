//! The library and the binary, tried from outside. One program, so that it links only once.

mod admission;
mod analysis;
mod bad_input;
mod cluster_api;
mod commands;
mod conformance;
mod docs;
mod doctor;
mod findings;
mod formats;
mod gates;
mod installation;
mod installs;
mod live;
mod own_tables;
mod policy;
mod proofs;
mod repositories;
mod routes;
mod runbook;
mod saved_input;
mod situations;
mod support;
mod tables;
mod untrusted_text;
mod versions;
