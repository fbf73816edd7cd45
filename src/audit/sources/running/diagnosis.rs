//! How a running CCM's pods are doing, and why they fail.

use super::ccm::RunningCcm;
use super::event::Event;
use super::inventory::Inventory;
use super::kind::SYSTEM;
use super::log::Log;
use super::placed::Placed;
use crate::audit::ccm::{Diagnosis, Install, PodsTopic};
use crate::audit::object::{Location, Source};

const FAILED_MOUNT: &str = "FailedMount";
const FAILED_CREATE: &str = "FailedCreate";

impl<'a> RunningCcm<'a> {
    pub fn topic(&self, all: &Inventory<'a>) -> PodsTopic<'a> {
        let by_state = self.diagnosis_by_state(all).filter(|_| !self.is_ready());
        let has_had_time =
            self.members().any(|member| member.is_settled && member.is_ready == Some(false));
        let is_lasting = by_state
            .as_ref()
            .and_then(|diagnosis| diagnosis.cause)
            .is_some_and(|cause| cause.is_lasting);
        let mut crashes = self.pods.iter().filter_map(|pod| pod.crashes.as_ref());
        PodsTopic {
            name: format!("{} `{}`", self.head.kind, self.head.name),
            is_down: !self.is_ready() && (has_had_time || is_lasting),
            is_crashing: crashes.any(|crashes| {
                crashes.is_backing_off || crashes.last.is_some_and(|last| all.is_recent(last))
            }),
            has_pod: !self.pods.is_empty(),
            waits_for: self.pods.iter().find_map(|pod| pod.item.waits_for.as_deref()),
            uses_cluster_dns: self.install().is_some_and(Install::uses_cluster_dns),
            are_nodes_stuck: all.stuck_nodes().next().is_some(),
            diagnosis: by_state.unwrap_or_else(|| self.diagnosis_by_lines(all)),
        }
    }

    /// What keeps its pods from starting at all.
    fn diagnosis_by_state(&self, all: &Inventory<'a>) -> Option<Diagnosis<'a>> {
        let of_state = |state: &str, missing: Option<&String>| {
            let evidence = missing.map_or(format!("Kubernetes says {state}"), |missing| {
                format!("it lacks {missing}")
            });
            Some(Diagnosis { cause: Some(all.catalog.cause_of_state(state)?), evidence, log: None })
        };
        let waiting = self
            .pods
            .iter()
            .filter_map(|pod| of_state(pod.waits_for.as_ref()?, pod.missing.as_ref()));
        let is_unstarted =
            |event: &Event| self.pods.iter().any(|pod| pod.name == event.name && !pod.has_started);
        let unmounted = self.events(all).filter(|event| {
            event.reason == FAILED_MOUNT && event.missing.is_some() && is_unstarted(event)
        });
        let unmounted =
            unmounted.filter_map(|event| of_state(FAILED_MOUNT, event.missing.as_ref()));
        let has_no_pod = self.pods.is_empty()
            && (self.head.fails_to_make_pods
                || self.events(all).any(|event| event.reason == FAILED_CREATE));
        let all_found =
            waiting.chain(unmounted).chain(of_state(FAILED_CREATE, None).filter(|_| has_no_pod));
        all_found.min_by_key(|found| !found.cause.is_some_and(|cause| cause.is_lasting))
    }

    /// What its logs say, or else the events of its pods.
    pub fn diagnosis_by_lines(&self, all: &Inventory<'a>) -> Diagnosis<'a> {
        let is_own_pod = |name: &String| self.pods.iter().any(|pod| pod.name == *name);
        let mut logs: Vec<_> =
            all.logs.iter().filter(|log| log.pod.as_ref().is_none_or(is_own_pod)).collect();
        // A pod that is well may still complain of something old.
        let is_well = |log: &Log| {
            self.pods.iter().any(|pod| {
                Some(&pod.name) == log.pod.as_ref()
                    && pod.is_ready == Some(true)
                    && pod.crashes.is_none()
            })
        };
        logs.sort_by_key(|log| is_well(log));

        let in_log = logs.iter().find_map(|log| {
            let (place, cause) = log.cause.as_ref()?;
            Some(all.diagnosis(*cause, format!("see {}", self.describe(place, log.pod.as_deref()))))
        });
        let in_event =
            || all.diagnosis_by_events(self.events(all).filter(|event| is_own_pod(&event.name)));
        in_log.or_else(in_event).unwrap_or_else(|| {
            let last_error = logs
                .iter()
                .find_map(|log| Some(self.describe(log.last_error.as_ref()?, log.pod.as_deref())));
            let has_started = self.members().any(|member| member.has_started);
            Diagnosis {
                log: last_error.or(has_started.then(|| self.log_command(None))),
                ..Diagnosis::default()
            }
        })
    }

    fn events<'s>(&'s self, all: &'s Inventory<'a>) -> impl Iterator<Item = &'s Placed<'a, Event>> {
        let is_about_it = |event: &Event| {
            self.has_named(&event.name) || self.pods.iter().any(|pod| pod.name == event.name)
        };
        all.events.iter().filter(move |event| {
            event.namespace == self.head.namespace && event.kind != "Service" && is_about_it(event)
        })
    }

    fn describe(&self, place: &Location, pod: Option<&str>) -> String {
        match place.source {
            Source::Context(_) => self.log_command(pod),
            _ => format!("the log at {place}"),
        }
    }

    fn log_command(&self, name: Option<&str>) -> String {
        let named = self.pods.iter().filter(|pod| name.is_none_or(|name| pod.name == name));
        let target = named.max_by_key(|pod| pod.crashes.is_some()).unwrap_or(&self.head);
        let previous = if target.crashes.is_some() { " --previous" } else { "" };
        let namespace = if target.namespace.is_empty() { SYSTEM } else { &target.namespace };
        format!(
            "`kubectl logs -n {namespace} {}/{}{previous}`",
            target.kind.name().to_lowercase(),
            target.name
        )
    }
}
