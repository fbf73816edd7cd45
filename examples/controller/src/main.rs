//! Publishes each KKP Cluster's decisions as annotations, and migrates those that are labelled.

mod installation;
mod reconcile;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result};
use ccm_gates::kkp;
use futures::StreamExt;
use kube::api::{ApiResource, DynamicObject, GroupVersionKind};
use kube::runtime::controller::{Action, Controller};
use kube::runtime::watcher;
use kube::{Api, Client, ResourceExt};
use serde::de::DeserializeOwned;
use tokio_stream::wrappers::WatchStream;
use tracing::warn;

use reconcile::{Context, reconcile};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    tracing_subscriber::fmt::init();
    let client = Client::try_default().await?;
    let installation = installation::follow(&client).await?;
    let (clusters, resource) = api(&client, "Cluster");

    Controller::new_with(clusters.clone(), watcher::Config::default(), resource)
        .reconcile_all_on(WatchStream::from_changes(installation.clone()).map(drop))
        .shutdown_on_signal()
        .run(
            reconcile,
            |_, _, _| Action::requeue(Duration::from_secs(30)),
            Arc::new(Context { clusters, installation }),
        )
        .for_each(async |result| {
            if let Err(error) = result {
                warn!("{:#}", anyhow::Error::from(error));
            }
        })
        .await;
    Ok(())
}

/// One of KKP's kinds, in all namespaces.
fn api(client: &Client, kind: &str) -> (Api<DynamicObject>, ApiResource) {
    let resource = ApiResource::from_gvk(&GroupVersionKind::gvk(kkp::GROUP, "v1", kind));
    (Api::all_with(client.clone(), &resource), resource)
}

/// The library's types deserialize from whole objects.
fn read<T: DeserializeOwned>(object: &DynamicObject) -> Result<T> {
    serde_json::from_value(serde_json::to_value(object)?).with_context(|| object.name_any())
}
