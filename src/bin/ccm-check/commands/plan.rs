//! `plan`. Its text form is valid shell, in which all but the commands is a comment.

use std::io::{self, Write};

use ccm_gates::audit::{Audit, Options, Subject};
use ccm_gates::kkp::{self, Outcome, Patch, Plan};
use ccm_gates::{Fault, InputError, Location, Source};
use indexmap::IndexMap;
use serde::Serialize;

use crate::args::{self, PlainFormat};
use crate::output::json::{self, Stream};
use crate::output::summary::incomplete;
use crate::output::text::{count, describe_release, inert, label, paragraph, shell_word};
use crate::output::{self, emit};
use crate::{Failure, Status, input};

type Planned<'a> = (Subject<'a>, Plan<'a>);

pub fn run(args: &args::Plan, options: &Options) -> Result<Status, Failure> {
    let documents = input::documents(&args.inputs, options);
    let audit = Audit::new(&documents, options);
    let (plans, mut errors) = (audit.plans(), audit.errors().to_vec());
    if audit.release().is_none() && errors.is_empty() {
        errors.push(Location::default().error(Fault::new(
            ccm_gates::FaultKind::Invalid,
            "plans are for KKP clusters, and the input has no KKP object",
        )));
    }
    let is_stuck =
        plans.iter().any(|(_, plan)| matches!(plan.outcome, Outcome::Refused | Outcome::Unknown));
    let status = emit(Status::new(is_stuck, &errors), |out, _| match args.output {
        PlainFormat::Table => write_text(out, audit.release(), &plans, &errors),
        PlainFormat::Json => write_json(out, audit.release(), &plans, &errors),
    });
    output::complain(&errors);
    status
}

fn write_text(
    out: &mut impl Write,
    release: Option<kkp::Release>,
    plans: &[Planned],
    errors: &[InputError],
) -> io::Result<()> {
    let release = release.map(|release| describe_release(release) + ". ").unwrap_or_default();
    paragraph(out, "# ", "# ", &(release + "Nothing has been applied."))?;
    // A command is only as good as what it was planned from, so this goes before any.
    incomplete(errors.len()).map_or(Ok(()), |line| writeln!(out, "# {line}"))?;

    let mut groups = IndexMap::<_, Vec<_>>::new();
    for (subject, plan) in plans {
        groups
            .entry((plan.outcome, &plan.reason, &plan.advice, &plan.patch))
            .or_default()
            .push(*subject);
    }
    groups.sort_by_key(|(outcome, ..), _| *outcome);
    for ((outcome, reason, advice, patch), subjects) in groups {
        writeln!(out)?;
        paragraph(out, "# ", "#   ", &format!("{outcome}: {reason}"))?;
        let lead = if outcome == Outcome::Updated { "#   CAUTION: " } else { "#   remedy: " };
        advice.iter().try_for_each(|advice| paragraph(out, lead, "#     ", advice))?;
        let patch = patch.as_ref().map(Patch::to_string).unwrap_or_default();
        if outcome == Outcome::Created {
            writeln!(out, "#   KKP adds: {patch}")?;
        }
        let patch = shell_word(&patch);
        for subject in subjects {
            writeln!(out, "#   - {}", inert(&label(subject)))?;
            if outcome == Outcome::Updated {
                write_command(out, subject, &patch)?;
            }
        }
    }
    let number = |outcome| plans.iter().filter(|(_, plan)| plan.outcome == outcome).count();
    let counts = Vec::from_iter(Outcome::ALL.iter().map(|&it| format!("{} {it}", number(it))));
    writeln!(out, "\n# {}: {}", count(plans.len(), "cluster"), counts.join(", "))
}

fn write_command(
    out: &mut impl Write,
    Subject { name, location, .. }: Subject,
    patch: &str,
) -> io::Result<()> {
    // On its own, such a name would be taken for an option.
    let separator = if name.starts_with('-') { '/' } else { ' ' };
    write!(
        out,
        "kubectl patch clusters.{}{separator}{} --type merge -p {patch}",
        kkp::GROUP,
        shell_word(name)
    )?;
    match &location.source {
        Source::Context(context) if !context.is_empty() => {
            writeln!(out, " --context {}", shell_word(context))
        }
        _ => writeln!(out),
    }
}

fn write_json(
    out: &mut impl Write,
    release: Option<kkp::Release>,
    plans: &[Planned],
    errors: &[InputError],
) -> io::Result<()> {
    #[derive(Serialize)]
    struct Document<'a, P> {
        schema: u32,
        kkp: Option<serde_json::Value>,
        plans: P,
        errors: &'a [InputError],
    }
    #[derive(Serialize)]
    struct Entry<'a> {
        kind: &'a str,
        name: &'a str,
        location: &'a Location,
        outcome: Outcome,
        reason: &'a str,
        patch: Option<&'a Patch>,
        advice: &'a [&'a str],
    }
    let plans = Stream(plans.iter().map(|(Subject { kind, name, location, .. }, plan)| {
        let Plan { outcome, reason, patch, advice, .. } = plan;
        Entry { kind, name, location, outcome: *outcome, reason, patch: patch.as_ref(), advice }
    }));
    json::write(
        out,
        &Document { schema: json::SCHEMA, kkp: release.map(json::release), plans, errors },
    )
}
