//! `plan`. Its text form is valid shell, in which all but the commands is a comment.

use std::io::{self, Write};

use ccm_gates::audit::{About, Audit, Options, Plans};
use ccm_gates::kkp::{Outcome, Patch, Plan};
use indexmap::IndexMap;

use crate::args::{self, PlainFormat};
use crate::output::summary::incomplete;
use crate::output::text::{count, describe_release, describe_rules, inert, join, paragraph};
use crate::output::{self, emit, json, kubectl};
use crate::{Failure, Status, input};

pub fn run(args: &args::PlanArgs, options: &Options) -> Result<Status, Failure> {
    let documents = input::manifests(&args.inputs, options)?;
    let plans = Audit::new(documents, options).plans(&args.clusters);
    let is_stuck = plans
        .plans
        .iter()
        .any(|plan| matches!(plan.answer.outcome, Outcome::Refused | Outcome::Unknown));
    let status = emit(Status::new(is_stuck, &plans.errors), |out, _| match args.output {
        PlainFormat::Table => write_text(out, &plans, !args.clusters.is_empty()),
        PlainFormat::Json => json::write(out, &plans),
    });
    output::complain(&plans.errors);
    status
}

fn write_text(
    out: &mut impl Write,
    Plans { release, rules, plans, errors, .. }: &Plans,
    are_named: bool,
) -> io::Result<()> {
    let release = release.as_ref().map_or_default(|release| describe_release(release) + ". ");
    paragraph(out, "# ", "# ", &(release + "Nothing has been applied."))?;
    describe_rules(rules).map_or(Ok(()), |line| paragraph(out, "# ", "# ", &line))?;
    // A command is only as good as what it was planned from, so this goes before any.
    incomplete(errors).map_or(Ok(()), |line| writeln!(out, "# {line}"))?;

    let mut groups = IndexMap::<&Plan, Vec<_>>::new();
    for About { subject, answer: plan, .. } in plans {
        groups.entry(plan).or_default().push(subject);
    }
    groups.sort_by_key(|plan, _| plan.outcome);
    for (Plan { outcome, reason, advice, patch, is_migration, .. }, subjects) in groups {
        writeln!(out)?;
        paragraph(out, "# ", "#   ", &format!("{outcome}: {reason}"))?;
        let is_switch = *outcome == Outcome::Updated;
        let is_withheld = !is_migration && !are_named;
        let lead = if is_switch { "#   CAUTION: " } else { "#   remedy: " };
        advice.iter().try_for_each(|advice| paragraph(out, lead, "#     ", advice))?;
        let patch = patch.as_ref().map_or_default(Patch::to_string);
        if *outcome == Outcome::Created {
            writeln!(out, "#   KKP adds: {patch}")?;
        } else if is_switch && is_withheld {
            writeln!(out, "#   These are comments, unless you name the cluster with --cluster.")?;
        }
        for subject in subjects {
            writeln!(out, "#   - {}", inert(&subject.to_string()))?;
            if is_switch {
                writeln!(
                    out,
                    "{}{}",
                    if is_withheld { "# " } else { "" },
                    kubectl::patch(subject, &patch)
                )?;
            }
        }
    }
    let number = |outcome| plans.iter().filter(|plan| plan.answer.outcome == outcome).count();
    let counts = Outcome::ALL.iter().map(|&outcome| format!("{} {outcome}", number(outcome)));
    writeln!(out, "\n# {}: {}", count(plans.len(), "cluster"), join(counts, ", "))
}
