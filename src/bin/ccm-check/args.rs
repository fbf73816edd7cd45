//! The command line.

use std::path::PathBuf;
use std::str::FromStr;

use ccm_gates::audit::Ignore;
use ccm_gates::kkp::{Gate, Release};
use ccm_gates::{Platform, Provider, Severity, Version, VersionError};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};

/// Tells which clusters can use the external cloud-controller-manager (CCM), which are stuck, and
/// what to do about it
#[derive(Parser)]
#[command(
    name = "ccm-check",
    arg_required_else_help = true,
    max_term_width = 100,
    after_help = "\
Examples:
  ccm-check check fleet.yaml --target-version 1.31
  ccm-check check --live --context master --context seed-eu
  ccm-check explain staging fleet.yaml
  ccm-check query external-ccm --provider hetzner --version 1.30.5

Exit status:
  0  yes, clean, or no difference
  1  no, a finding at --fail-on or above, a refused or unknown plan, or a difference
  2  a wrong call, an unknown answer to a query, or input that could not be checked"
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,

    /// The KKP release to model [default: the input's, else the newest]
    #[arg(long, global = true, value_name = "2.NN", help_heading = "Rules")]
    pub kkp_release: Option<Release>,

    /// A table that replaces the built-in one of its platform
    #[arg(long, global = true, value_name = "FILE", help_heading = "Rules")]
    pub rules: Vec<PathBuf>,

    /// Print the version, and what the rules cover
    #[arg(long, short = 'V')]
    pub version: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Audit KKP and Cluster API objects
    #[command(after_help = "\
Examples:
  ccm-check check manifests/
  ccm-check check fleet.yaml --target-version 1.31 --kkp-release 2.27
  ccm-check check --live --fail-on warning --ignore otc-lookalike -o sarif")]
    Check(Check),

    /// Ask one of KKP's gates
    #[command(after_help = "\
Examples:
  ccm-check query external-ccm --provider hetzner --version 1.30.5 --cluster-network shared
  ccm-check query otc --provider openstack --auth-url https://keystone.example.org/v3")]
    Query(Query),

    /// Show the facts and rules behind one cluster's answers
    #[command(
        after_help = "Example:\n  ccm-check explain staging fleet.yaml --target-version 1.31"
    )]
    Explain(Explain),

    /// Print what puts each KKP cluster on the external CCM; nothing is applied
    #[command(after_help = "Example:\n  ccm-check plan --live --context master --context seed-eu")]
    Plan(Plan),

    /// Print, lint and compare rules
    #[command(
        subcommand,
        after_help = "\
A SOURCE is a KKP release such as 2.26, a KubermaticConfiguration, or a rules table.

Examples:
  ccm-check rules show > ours.yaml
  ccm-check rules lint ours.yaml kubermatic.yaml
  ccm-check rules diff 2.26 kubermatic.yaml"
    )]
    Rules(Rules),

    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(ccm-check completions bash)")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Inputs {
    /// Files, folders (searched for .yaml, .yml and .json), or - for standard input
    #[arg(value_name = "PATH", required_unless_present = "live")]
    pub paths: Vec<PathBuf>,

    /// Read from API servers, through your kubectl
    #[arg(long)]
    pub live: bool,

    /// A kubeconfig context for --live; several merge into one fleet [default: the current one]
    #[arg(long = "context", value_name = "NAME", requires = "live")]
    pub contexts: Vec<String>,
}

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    pub inputs: Inputs,

    /// The Kubernetes version that the clusters are to reach
    #[arg(long, value_name = "VERSION")]
    pub target_version: Option<Target>,

    /// The least severity that makes the exit status 1
    #[arg(long, value_name = "SEVERITY", default_value = "error", value_parser = one_of::<Severity>(&Severity::NAMES[1..]))]
    pub fail_on: Severity,

    /// Leave out a finding, everywhere or for one name or display name
    #[arg(long = "ignore", value_name = "CODE[:NAME]")]
    pub ignores: Vec<Ignore>,

    /// The form of the report
    #[arg(long, short, value_name = "FORMAT", default_value = "table")]
    pub output: ReportFormat,
}

#[derive(Args)]
pub struct Query {
    /// The gate to ask
    #[arg(value_parser = one_of::<Gate>(Gate::NAMES))]
    pub gate: Gate,

    /// The cloud provider
    #[arg(long, value_parser = one_of::<Provider>(Provider::NAMES))]
    pub provider: Provider,

    /// The desired Kubernetes version
    #[arg(long)]
    pub version: Option<Version>,

    /// The running version [default: the desired one]
    #[arg(long, value_name = "VERSION")]
    pub control_plane_version: Option<Version>,

    /// The auth URL of an OpenStack datacenter
    #[arg(long, value_name = "URL")]
    pub auth_url: Option<String>,

    /// The cluster's network [default: unset]
    #[arg(long, value_name = "NAME", num_args = 0..=1, default_missing_value = "set")]
    pub cluster_network: Option<String>,

    /// The datacenter's network [default: unset]
    #[arg(long, value_name = "NAME", num_args = 0..=1, default_missing_value = "set")]
    pub datacenter_network: Option<String>,

    /// A KubermaticConfiguration, for its incompatibilities and its release
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

#[derive(Args)]
pub struct Explain {
    /// The cluster's name or display name
    pub name: String,

    #[command(flatten)]
    pub inputs: Inputs,

    /// The Kubernetes version that the cluster is to reach
    #[arg(long, value_name = "VERSION")]
    pub target_version: Option<Target>,
}

#[derive(Args)]
pub struct Plan {
    #[command(flatten)]
    pub inputs: Inputs,

    /// The form of the plans
    #[arg(long, short, value_name = "FORMAT", default_value = "table")]
    pub output: PlainFormat,
}

#[derive(Subcommand)]
pub enum Rules {
    /// Print a table in the form that --rules reads
    Show {
        /// Which table
        #[arg(default_value = "kkp", value_parser = one_of::<Platform>(Platform::NAMES))]
        name: Platform,
    },

    /// Find what can never take effect in rules tables and KubermaticConfigurations
    Lint {
        /// The files, or - for standard input
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
    },

    /// Print every gate's answer by provider and exact version range
    Matrix {
        /// A KKP release, a KubermaticConfiguration or a rules table [default: the newest release]
        source: Option<PathBuf>,

        /// The form of the matrix
        #[arg(long, short, value_name = "FORMAT", default_value = "table")]
        output: MatrixFormat,
    },

    /// Print every gate, provider and exact version range in which two sources differ
    Diff {
        /// A KKP release, a KubermaticConfiguration or a rules table
        old: PathBuf,

        /// Another
        new: PathBuf,

        /// The form of the differences
        #[arg(long, short, value_name = "FORMAT", default_value = "table")]
        output: PlainFormat,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ReportFormat {
    Table,
    Json,
    Sarif,
    Markdown,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum MatrixFormat {
    Table,
    Json,
    Markdown,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum PlainFormat {
    Table,
    Json,
}

/// A target version, and how the user wrote it.
#[derive(Clone)]
pub struct Target {
    pub text: String,
    pub version: Version,
}

impl FromStr for Target {
    type Err = VersionError;

    fn from_str(text: &str) -> Result<Self, VersionError> {
        Ok(Self { version: text.parse()?, text: text.into() })
    }
}

/// Takes its values from the library's list, for help and completions too.
fn one_of<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = ccm_gates::UnknownName> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}
