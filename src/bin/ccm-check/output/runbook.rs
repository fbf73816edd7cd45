//! A runbook, as an overview for a terminal and as a checklist in Markdown.

use std::collections::HashSet;
use std::hash::Hash;
use std::io::{self, Write};

use ccm_gates::audit::{About, FleetRunbook, Phase, Subject};
use ccm_gates::kkp::{Blocker, Leg, Step};
use indexmap::IndexMap;

use super::groups::{describe_route, groups};
use super::markdown::{self, escape};
use super::text::{BOLD, Palette, count, join, paragraph};
use super::{kubectl, terminal};

const OWN_LISTS: &str = "First drop `spec.versions` from the KubermaticConfiguration, or renew it \
                         to the new release's defaults: all later steps assume those.";

pub fn write_table(
    out: &mut impl Write,
    palette: Palette,
    runbook: &FleetRunbook,
) -> io::Result<()> {
    outcome(runbook).iter().try_for_each(|line| paragraph(out, "", "", line))?;
    for (index, phase) in runbook.phases.iter().enumerate() {
        for (blocker, subjects) in grouped(&phase.blockers, |blocker| blocker) {
            writeln!(
                out,
                "\n{}",
                palette.paint(BOLD, &format!("Stops {}", goal_after(runbook, index)))
            )?;
            terminal::write_names(out, subjects.into_iter())?;
            paragraph(out, "  ", "  ", &blocker.cause)?;
            paragraph(out, "  remedy: ", "          ", &blocker.way_out)?;
        }
    }
    writeln!(out)?;
    terminal::write_groups(out, palette, &groups(&runbook.findings, &[]))?;
    for (index, phase) in runbook.phases.iter().enumerate() {
        writeln!(out, "{}", palette.paint(BOLD, &title(index, phase)))?;
        for (steps, subjects) in grouped(&phase.clusters, |leg| &leg.steps) {
            paragraph(out, "  ", "  ", &describe_route(steps))?;
            terminal::write_names(out, subjects.into_iter())?;
        }
        if phase.clusters.is_empty() {
            writeln!(out, "  No cluster has to move.")?;
        }
        kkp_upgrade(runbook, index).iter().try_for_each(|line| paragraph(out, "  ", "  ", line))?;
        writeln!(out)?;
    }
    if !runbook.phases.is_empty() {
        writeln!(
            out,
            "A switch cannot be undone. -o markdown has its cautions, and every command."
        )?;
    }
    terminal::write_incomplete(out, palette, &runbook.errors)
}

pub fn write_markdown(out: &mut impl Write, runbook: &FleetRunbook) -> io::Result<()> {
    writeln!(out, "# KKP runbook\n")?;
    outcome(runbook).iter().try_for_each(|line| writeln!(out, "{}\n", escape(line)))?;
    markdown::write_errors(out, &runbook.errors)?;
    for (index, phase) in runbook.phases.iter().enumerate() {
        for (Blocker { cause, way_out, .. }, subjects) in
            grouped(&phase.blockers, |blocker| blocker)
        {
            let (names, goal) = (join(subjects, ", "), goal_after(runbook, index));
            writeln!(
                out,
                "- [ ] **{}: stops {goal}.** {}. **Remedy:** {}.\n",
                escape(&names),
                escape(cause),
                escape(way_out)
            )?;
        }
    }
    markdown::write_groups(out, &groups(&runbook.findings, &[]))?;
    let mut told = HashSet::new();
    for (index, phase) in runbook.phases.iter().enumerate() {
        writeln!(out, "## {}\n", title(index, phase))?;
        if phase.clusters.is_empty() {
            writeln!(out, "No cluster has to move.\n")?;
        }
        for (leg, subjects) in grouped(&phase.clusters, |leg| leg) {
            writeln!(out, "### {}\n", escape(&join(&subjects, ", ")))?;
            leg.steps
                .iter()
                .try_for_each(|step| write_step(out, step, leg, &subjects, &mut told))?;
        }
        let lines = kkp_upgrade(runbook, index);
        if !lines.is_empty() {
            writeln!(out, "### KKP\n")?;
        }
        lines
            .iter()
            .try_for_each(|line| writeln!(out, "- [ ] {}\n", escape(line).replace("\\`", "`")))?;
    }
    Ok(())
}

/// `told` are the cautions that stand further up.
fn write_step<'a>(
    out: &mut impl Write,
    step: &Step,
    leg: &'a Leg,
    subjects: &[&Subject],
    told: &mut HashSet<&'a str>,
) -> io::Result<()> {
    let commands = |command: &dyn Fn(&Subject) -> String| {
        let lines =
            String::from_iter(subjects.iter().map(|subject| format!("  {}\n", command(subject))));
        format!("\n\n  ```sh\n{lines}  ```\n")
    };
    match (step, &leg.switch) {
        (Step::Upgrade { to }, _) => {
            let patch = format!(r#"{{"spec":{{"version":"{to}"}}}}"#);
            writeln!(
                out,
                "- [ ] Upgrade the control plane to {to}:{}",
                commands(&|it| kubectl::patch(it, &patch))
            )?;
            let wait =
                commands(&|it| kubectl::wait(it, "status.versions.controlPlane", &to.to_string()));
            writeln!(out, "- [ ] Wait until it runs {to}:{wait}")?;
            writeln!(
                out,
                "- [ ] Update the nodes: set the kubelet version of every MachineDeployment to {to}, and wait \
                for the rollout. KKP holds back an upgrade while a node is two minors behind.\n"
            )
        }
        (Step::EnableExternalCcm, Some(plan)) => {
            let (new, known): (Vec<_>, Vec<_>) =
                plan.advice.iter().partition(|caution| told.insert(caution));
            new.iter().try_for_each(|caution| {
                writeln!(out, "- [ ] **Caution:** {}.\n", escape(caution.trim_end_matches('.')))
            })?;
            let also = if known.is_empty() {
                ""
            } else {
                "; the cautions of the earlier switches hold here too"
            };
            let patch = plan.patch.as_ref().map(ToString::to_string).unwrap_or_default();
            writeln!(
                out,
                "- [ ] Switch to the external CCM, for good{also}:{}",
                commands(&|it| kubectl::patch(it, &patch))
            )?;
            writeln!(
                out,
                "- [ ] Wait until the control plane's pods, the CCM's among them, are ready again.\n"
            )
        }
        (Step::ReplaceMachines, plan) => {
            writeln!(
                out,
                "- [ ] Replace every machine: restart each MachineDeployment, and wait until no old Node is left.\n"
            )?;
            if plan.as_ref().is_none_or(|plan| plan.is_migration) {
                let wait = commands(&|it| {
                    kubectl::wait(
                        it,
                        "status.conditions.CSIKubeletMigrationCompleted.status",
                        "True",
                    )
                });
                writeln!(out, "- [ ] Wait until KKP has seen the migration end:{wait}")?;
            }
            Ok(())
        }
        _ => writeln!(out, "- [ ] {step}\n"),
    }
}

/// How far the fleet gets as it is.
fn outcome(runbook: &FleetRunbook) -> Vec<String> {
    let incomplete = runbook.is_incomplete.then(|| {
        "INCOMPLETE: some clusters are unknown or were not read, and may stop any phase.".into()
    });
    let (Some(first), Some(last)) = (runbook.phases.first(), runbook.phases.last()) else {
        return Vec::from_iter(incomplete);
    };
    let (from, to) = (&first.release, &last.release);
    let blocked: usize = runbook.phases.iter().map(|phase| phase.blockers.len()).sum();
    let fleet = if runbook.is_incomplete { "the known part of the fleet" } else { "the fleet" };
    let reach = match runbook.phases.iter().find(|phase| !phase.blockers.is_empty()) {
        None => format!(
            "From KKP {from}, {fleet} can get to {to}, in {}.",
            count(runbook.phases.len(), "phase")
        ),
        Some(stuck) => {
            let reach = if stuck.release == *to {
                format!("to {to}, but not all of it to the target")
            } else {
                format!("no further than {}, short of {to}", stuck.release)
            };
            format!(
                "From KKP {from}, {fleet} as it is gets {reach}. In the way: {}. The phases show what follows once they are freed or gone.",
                count(blocked, "cluster")
            )
        }
    };
    incomplete.into_iter().chain([reach]).collect()
}

fn title(index: usize, phase: &Phase) -> String {
    format!("Phase {}: on KKP {}", index + 1, phase.release)
}

fn goal_after(runbook: &FleetRunbook, index: usize) -> String {
    runbook
        .phases
        .get(index + 1)
        .map_or("short of the target".into(), |next| format!("the move to KKP {}", next.release))
}

/// What ends a phase, unless it is the last.
fn kkp_upgrade(runbook: &FleetRunbook, index: usize) -> Vec<String> {
    let (Some(next), blockers) = (runbook.phases.get(index + 1), &runbook.phases[index].blockers)
    else {
        return Vec::new();
    };
    let stop = (!blockers.is_empty()).then(|| {
        format!(
            "Stop until these are freed or gone, or the installer refuses: {}.",
            join(blockers.iter().map(|it| &it.subject), ", ")
        )
    });
    let lists = (index == 0 && runbook.has_own_lists).then(|| OWN_LISTS.into());
    let upgrade = format!(
        "Upgrade KKP to {} with its installer, after its upgrade notes; wait until every Seed reports that version.",
        next.release
    );
    stop.into_iter().chain(lists).chain([upgrade]).collect()
}

/// The clusters, by a `key` of their answers.
fn grouped<T, K: Hash + Eq>(
    answers: &[About<T>],
    key: fn(&T) -> &K,
) -> IndexMap<&K, Vec<&Subject>> {
    let mut groups = IndexMap::<_, Vec<_>>::new();
    for About { subject, answer, .. } in answers {
        groups.entry(key(answer)).or_default().push(&**subject);
    }
    groups
}
