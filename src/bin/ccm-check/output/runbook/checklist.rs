//! A runbook in Markdown, with every command.

use std::collections::HashSet;
use std::io::{self, Write};

use ccm_gates::Version;
use ccm_gates::audit::{FleetRunbook, Subject};
use ccm_gates::kkp::{Blocker, Leg, Plan, Step};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::sentences::{self, NO_MOVE, PRECONDITIONS, WHY_NODES, grouped};
use crate::output::groups::groups;
use crate::output::kubectl;
use crate::output::markdown::{self, escape};
use crate::output::text::join;

/// What would end a link.
const NOT_IN_LINK: &AsciiSet = &CONTROLS.add(b' ').add(b'<').add(b'>');

pub fn write_markdown(out: &mut impl Write, runbook: &FleetRunbook) -> io::Result<()> {
    writeln!(out, "# KKP runbook\n")?;
    sentences::opening(runbook).iter().try_for_each(|line| writeln!(out, "{}\n", escape(line)))?;
    markdown::write_errors(out, &runbook.errors)?;
    if !runbook.phases.is_empty() {
        writeln!(out, "## {PRECONDITIONS}\n")?;
    }
    sentences::preconditions(runbook).iter().try_for_each(|line| task(out, &escape(line)))?;
    if !runbook.findings.is_empty() || runbook.phases.iter().any(|phase| !phase.blockers.is_empty())
    {
        writeln!(out, "## What is in the way\n")?;
    }
    for (index, phase) in runbook.phases.iter().enumerate() {
        for (Blocker { cause, way_out, .. }, subjects) in
            grouped(&phase.blockers, |blocker| blocker)
        {
            let lead = format!(
                "{}: stops {}",
                join(subjects, ", "),
                sentences::goal_after(runbook, index)
            );
            task(
                out,
                &format!(
                    "**{}.** {}. **Remedy:** {}.",
                    escape(&lead),
                    escape(cause),
                    escape(way_out)
                ),
            )?;
        }
    }
    markdown::write_groups(out, &groups(&runbook.findings, &[]))?;

    let mut told = HashSet::new();
    for (index, phase) in runbook.phases.iter().enumerate() {
        writeln!(out, "## {}\n", sentences::title(index, phase))?;
        if phase.clusters.is_empty() {
            writeln!(out, "{NO_MOVE}\n")?;
        }
        for (leg, clusters) in grouped(&phase.clusters, |leg| leg) {
            writeln!(out, "### {}\n", escape(&join(&clusters, ", ")))?;
            Move { leg, clusters }.write(out, &mut told)?;
        }
        if let Some(guide) = &phase.guide {
            writeln!(out, "### KKP\n")?;
            task(out, &format!("Read the guide: <{}>", utf8_percent_encode(guide, NOT_IN_LINK)))?;
        }
        for line in sentences::kkp_upgrade(runbook, index) {
            task(out, &escape(&line).replace("\\`", "`"))?;
        }
    }
    Ok(())
}

fn task(out: &mut impl Write, text: &str) -> io::Result<()> {
    writeln!(out, "- [ ] {text}\n")
}

/// The clusters that take the same steps in one phase.
struct Move<'a> {
    leg: &'a Leg,
    clusters: Vec<&'a Subject>,
}

impl<'a> Move<'a> {
    /// `told` are the cautions that stand further up.
    fn write(&self, out: &mut impl Write, told: &mut HashSet<&'a str>) -> io::Result<()> {
        self.leg.steps.iter().try_for_each(|step| match (step, &self.leg.switch) {
            (Step::Upgrade { to }, _) => self.write_upgrade(out, to),
            (Step::EnableExternalCcm, Some(plan)) => self.write_switch(out, plan, told),
            (Step::ReplaceMachines, _) => self.write_replacement(out),
            _ => task(out, &step.to_string()),
        })
    }

    fn write_upgrade(&self, out: &mut impl Write, to: &Version) -> io::Result<()> {
        let patch = format!(r#"{{"spec":{{"version":"{to}"}}}}"#);
        self.task_with(out, &format!("Upgrade the control plane to {to}"), |cluster| {
            kubectl::patch(cluster, &patch)
        })?;
        self.task_with(out, &format!("Wait until it runs {to}"), |cluster| {
            kubectl::wait(cluster, "status.versions.controlPlane", &to.to_string())
        })?;
        let how = escape(self.leg.node_update.as_deref().unwrap_or_default());
        task(out, &format!("Update the nodes to {to}: {how}. {WHY_NODES}."))
    }

    fn write_switch(
        &self,
        out: &mut impl Write,
        plan: &'a Plan,
        told: &mut HashSet<&'a str>,
    ) -> io::Result<()> {
        let (new, known): (Vec<_>, Vec<_>) =
            plan.advice.iter().partition(|caution| told.insert(caution));
        for caution in new {
            task(out, &format!("**Caution:** {}.", escape(caution.trim_end_matches('.'))))?;
        }
        let also = if known.is_empty() {
            ""
        } else {
            "; the cautions of the earlier switches hold here too"
        };
        let patch = plan.patch.as_ref().map_or_default(ToString::to_string);
        self.task_with(out, &format!("Switch to the external CCM, for good{also}"), |cluster| {
            kubectl::patch(cluster, &patch)
        })?;
        task(out, "Wait until the control plane's pods, the CCM's among them, are ready again.")
    }

    fn write_replacement(&self, out: &mut impl Write) -> io::Result<()> {
        task(
            out,
            "Replace every machine: restart each MachineDeployment, and wait until no old Node is left.",
        )?;
        if self.leg.switch.as_ref().is_some_and(|plan| !plan.is_migration) {
            return Ok(());
        }
        self.task_with(out, "Wait until KKP has seen the migration end", |cluster| {
            kubectl::wait(cluster, "status.conditions.CSIKubeletMigrationCompleted.status", "True")
        })
    }

    /// A task, and its command for each cluster.
    fn task_with(
        &self,
        out: &mut impl Write,
        text: &str,
        command: impl Fn(&Subject) -> String,
    ) -> io::Result<()> {
        let lines = join(self.clusters.iter().map(|cluster| command(cluster)), "\n  ");
        task(out, &format!("{text}:\n\n  ```sh\n  {lines}\n  ```"))
    }
}
