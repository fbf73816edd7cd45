//! The command line.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use ccm_gates::audit::{Ignore, Target};
use ccm_gates::cluster_api::PolicyAction;
use ccm_gates::kkp::Gate;
use ccm_gates::manifest::RulesFile;
use ccm_gates::{Provider, Severity, Version};
use clap::builder::{PossibleValue, PossibleValuesParser, StringValueParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};

/// Finds what keeps a Kubernetes cluster from working with its external cloud-controller-manager
/// (CCM), now or after an upgrade, and says what to do
#[derive(Parser)]
#[command(
    name = "ccm-check",
    arg_required_else_help = true,
    max_term_width = 100,
    after_help = "\
Examples:
  ccm-check check . --target-version 1.34
  ccm-check doctor --live
  ccm-check query external-ccm --provider hetzner --version 1.30.5
  ccm-check runbook --live --context master --context seed-eu --to-kkp 2.31

KKP is Kubermatic Kubernetes Platform.

Exit status:
  0  Nothing was found; for query, the answer is yes
  1  Something was found: an error finding, a refused plan, a blocker, a failed test, a lint or a
     difference; for query, the answer is no
  2  There is no full answer: the call was wrong, or some input could not be checked"
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,

    /// KKP only: the release to model, a minor or a patch [default: the input's, else the newest]
    #[arg(long, global = true, value_name = "2.NN[.P]", help_heading = "Rules", value_parser = kkp_version)]
    pub kkp_release: Option<Version>,

    /// A rules file, in place of the built-in one of its platform or on top of it
    #[arg(long, global = true, value_name = "FILE", help_heading = "Rules")]
    pub rules: Vec<PathBuf>,

    /// Print the version, and what the rules cover
    #[arg(long, short = 'V')]
    pub version: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Find fatal cloud flags, broken CCMs and stuck KKP clusters, in files or repositories
    #[command(after_help = "\
Examples:
  ccm-check check . --render --exclude 'test/'
  ccm-check check fleet.yaml --target-version 1.31 --kkp-release 2.27
  ccm-check check --live --fail-on warning --ignore otc-lookalike -o sarif")]
    Check(CheckArgs),

    /// Find out why a running cluster's Nodes are stuck, or what its upgrade will break
    #[command(mut_arg("render", |arg| arg.hide(true)), mut_arg("render_outside", |arg| arg.hide(true)), after_help = "\
Examples:
  ccm-check doctor --live --target-version 1.33
  kubectl cluster-info dump -A | ccm-check doctor -
  ccm-check doctor support-bundle/")]
    Doctor(CheckArgs),

    /// Answer one yes-or-no question, such as whether a provider and version can use the CCM
    #[command(after_help = "\
Examples:
  ccm-check query external-ccm --provider hetzner --version 1.30.5 --cluster-network shared
  ccm-check query otc --provider openstack --auth-url https://keystone.example.org/v3
  ccm-check query external-ccm --rules ours.yaml --provider metal --fact version=1.30")]
    Query(QueryArgs),

    /// Show the facts and rules behind one cluster's answers
    #[command(
        after_help = "Example:\n  ccm-check explain staging fleet.yaml --target-version 1.31"
    )]
    Explain(ExplainArgs),

    /// KKP only: print what puts each cluster on the external CCM; nothing is applied
    #[command(after_help = "Example:\n  ccm-check plan --live --context master --context seed-eu")]
    Plan(PlanArgs),

    /// KKP only: print the way to a later KKP release, for all clusters
    #[command(after_help = "Example:\n  ccm-check runbook fleet.yaml --to-kkp 2.31 -o markdown")]
    Runbook(RunbookArgs),

    /// Cluster API only: print an admission policy that stops fatal cloud flags
    #[command(after_help = "Example:\n  ccm-check policy --action deny | kubectl apply -f -")]
    Policy {
        /// What the API server does about such an object
        #[arg(long, default_value = "warn", value_parser = one_of::<PolicyAction>(PolicyAction::NAMES))]
        action: PolicyAction,
    },

    /// Print, test, lint and compare rules
    #[command(
        subcommand,
        after_help = "\
A SOURCE is a KKP release such as 2.26, a KubermaticConfiguration, or a rules table.

Examples:
  ccm-check rules show > ours.yaml
  ccm-check rules test ours.yaml
  ccm-check rules lint ours.yaml kubermatic.yaml
  ccm-check rules diff 2.26 kubermatic.yaml"
    )]
    Rules(RulesCommand),

    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(ccm-check completions bash)")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Inputs {
    /// Files, folders, or - for standard input
    #[arg(value_name = "PATH", required_unless_present = "live")]
    pub paths: Vec<PathBuf>,

    /// Read from API servers, through your kubectl
    #[arg(long)]
    pub live: bool,

    /// A kubeconfig context for --live; several merge into one fleet [default: the current one]
    #[arg(long = "context", value_name = "NAME", requires = "live")]
    pub contexts: Vec<String>,

    /// Leave out the paths below a folder that match, as in a .gitignore
    #[arg(long = "exclude", value_name = "GLOB")]
    pub excludes: Vec<String>,

    /// Build charts and kustomizations with your helm and kubectl, which may fetch remote bases
    #[arg(long)]
    render: bool,
    /// As --render, and let a build read files outside its folder
    #[arg(long)]
    pub render_outside: bool,

    /// How long to wait for each call of kubectl or helm
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
}

impl Inputs {
    pub fn renders(&self) -> bool {
        self.render || self.render_outside
    }

    pub fn timeout(&self) -> Duration {
        Duration::from_secs(self.timeout.into())
    }
}

#[derive(Args)]
pub struct CheckArgs {
    #[command(flatten)]
    pub inputs: Inputs,

    /// The Kubernetes version that the clusters are to reach
    #[arg(long, value_name = "VERSION")]
    pub target_version: Option<Target>,

    /// The least severity that makes the exit status 1
    #[arg(long, value_name = "SEVERITY", default_value = "error", value_parser = one_of::<Severity>(&Severity::NAMES[1..]))]
    pub fail_on: Severity,

    /// Leave out a finding: everywhere; for one name, display name or NAMESPACE/NAME; or in ./PATH,
    /// which may be a glob. The comment `# ccm-check: ignore CODE` accepts one line
    #[arg(long = "ignore", value_name = "CODE[:NAME|:./PATH]")]
    pub ignores: Vec<Ignore>,

    /// The form of the report
    #[arg(long, short, value_name = "FORMAT", default_value = "table")]
    pub output: ReportFormat,
}

#[derive(Args)]
pub struct QueryArgs {
    /// The question: can it use the external CCM, migrate to it, or get a cluster name; is it on Open
    /// Telekom Cloud; or any other gate of a table
    #[arg(value_parser = Suggesting(Gate::NAMES))]
    pub gate: String,

    /// The cloud provider
    #[arg(long, value_parser = Suggesting(Provider::NAMES))]
    pub provider: String,

    /// A fact of the table, by name. With this, the options below have no defaults
    #[arg(long = "fact", value_name = "NAME=VALUE", num_args = 1.., value_parser = fact)]
    pub facts: Vec<(String, String)>,

    /// Also show the rules that were tried
    #[arg(long)]
    pub explain: bool,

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
pub struct ExplainArgs {
    /// The cluster's name, display name or NAMESPACE/NAME
    pub name: String,

    #[command(flatten)]
    pub inputs: Inputs,

    /// The Kubernetes version that the cluster is to reach
    #[arg(long, value_name = "VERSION")]
    pub target_version: Option<Target>,
}

#[derive(Args)]
pub struct PlanArgs {
    #[command(flatten)]
    pub inputs: Inputs,

    /// Plan for this cluster alone, by name or display name; may be repeated
    #[arg(long = "cluster", value_name = "NAME")]
    pub clusters: Vec<String>,

    /// The form of the plans
    #[arg(long, short, value_name = "FORMAT", default_value = "table")]
    pub output: PlainFormat,
}

#[derive(Args)]
pub struct RunbookArgs {
    #[command(flatten)]
    pub inputs: Inputs,

    /// The KKP release to reach
    #[arg(long, value_name = "2.NN", value_parser = kkp_version)]
    pub to_kkp: Version,

    /// The Kubernetes version at which the last phase ends
    #[arg(long, value_name = "VERSION")]
    pub target_version: Option<Target>,

    /// The form of the runbook
    #[arg(long, short, value_name = "FORMAT", default_value = "table")]
    pub output: DocumentFormat,
}

#[derive(Subcommand)]
pub enum RulesCommand {
    /// Print a rules file in the form that --rules reads
    Show {
        /// Which one
        #[arg(default_value = "kkp", value_parser = RulesFile::BUILT_IN.map(|(name, _)| name))]
        name: String,
    },

    /// Find what can never take effect in rules tables and KubermaticConfigurations
    Lint {
        /// The files, or - for standard input
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
    },

    /// Prove the tests of rules tables, for every input that fits them
    Test {
        /// The tables, or - for standard input
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
    },

    /// Print every gate's answer by provider and exact version range
    Matrix {
        /// A KKP release, a KubermaticConfiguration or a rules table [default: the newest release]
        source: Option<PathBuf>,

        /// The form of the matrix
        #[arg(long, short, value_name = "FORMAT", default_value = "table")]
        output: DocumentFormat,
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
pub enum DocumentFormat {
    Table,
    Json,
    Markdown,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum PlainFormat {
    Table,
    Json,
}

fn kkp_version(text: &str) -> Result<Version, &'static str> {
    text.parse().or(Err("expected a KKP release such as 2.26 or 2.26.4"))
}

fn fact(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(name, value)| (name.into(), value.into()))
        .ok_or("expected NAME=VALUE")
}

/// Shows the built-in names in help and completions, but takes any: a table may have its own.
#[derive(Clone)]
struct Suggesting(&'static [&'static str]);

impl TypedValueParser for Suggesting {
    type Value = String;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        StringValueParser::new().parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.0.iter().map(PossibleValue::new)))
    }
}

/// Takes its values from the library's list, for help and completions too.
fn one_of<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = ccm_gates::UnknownName> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}
