//! Brings one Cluster up to date.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};
use ccm_gates::kkp::{Cluster, Sites};
use kube::api::{DynamicObject, Patch, PatchParams};
use kube::runtime::controller::Action;
use kube::{Api, ResourceExt};
use serde_json::{Value, json};
use tokio::sync::watch;
use tracing::{info, warn};

use crate::installation::Installation;
use crate::read;

const MANAGER: &str = "ccm-gates";
const PREFIX: &str = "gates.ccm.example.org/";
const MIGRATE_LABEL: &str = "ccm.example.org/migrate";

pub struct Context {
    pub clusters: Api<DynamicObject>,
    pub installation: watch::Receiver<Installation>,
}

pub async fn reconcile(object: Arc<DynamicObject>, context: Arc<Context>) -> kube::Result<Action> {
    let name = object.name_any();
    let write = next_write(&object, &context.installation.borrow());
    match write {
        Ok(Some(patch)) => {
            let mut parameters = PatchParams::apply(MANAGER);
            parameters.force = matches!(patch, Patch::Apply(_));
            context.clusters.patch(&name, &parameters, &patch).await?;
            info!("{name}: written");
        }
        Ok(None) => info!("{name}: up to date"),
        Err(why) => warn!("{name}: left alone: {why:#}"),
    }
    Ok(Action::await_change())
}

/// At most one write: the event that it causes brings the next.
fn next_write(object: &DynamicObject, installation: &Installation) -> Result<Option<Patch<Value>>> {
    let engine = installation.engine.as_ref().context("there is no sound configuration yet")?;
    let cluster: Cluster = read(object)?;
    let site = Sites::new(&installation.seeds, &installation.templates).of(&cluster.spec.cloud)?;
    ensure!(object.metadata.deletion_timestamp.is_none(), "it is being deleted");
    ensure!(!engine.write_may_change_spec(&cluster, site), "any write could change its spec");

    let plan = engine.plan(&cluster, site)?;
    let is_labelled = object.labels().get(MIGRATE_LABEL).is_some_and(|value| value == "true");
    if let Some(switch) = plan.patch.filter(|_| is_labelled && plan.is_migration) {
        info!("{}: migrating. {}", cluster.name, plan.advice.join(" "));
        return Ok(Some(Patch::Merge(only_as_judged(object, switch.to_json()))));
    }

    let mut wanted = BTreeMap::new();
    for decision in engine.assess(&cluster, site, None)?.gates {
        let key = format!("{PREFIX}{}", decision.gate());
        wanted.extend(decision.remedy().map(|remedy| (format!("{key}.remedy"), remedy.to_owned())));
        wanted.insert(key, decision.to_string());
    }
    if object.annotations().iter().filter(|(key, _)| key.starts_with(PREFIX)).eq(&wanted) {
        return Ok(None);
    }
    // Applied, so the server drops our annotations that are no longer listed, and no others.
    let mut own = json!(object.types);
    own["metadata"] = json!({ "name": cluster.name, "annotations": wanted });
    Ok(Some(Patch::Apply(only_as_judged(object, own))))
}

/// Makes the write fail if the object has changed since, or is gone.
fn only_as_judged(object: &DynamicObject, mut patch: Value) -> Value {
    patch["metadata"]["uid"] = json!(object.uid());
    patch["metadata"]["resourceVersion"] = json!(object.resource_version());
    patch
}
