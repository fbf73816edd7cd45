//! What every cluster is judged against, kept up to date.

use std::sync::Arc;

use anyhow::{Result, bail};
use ccm_gates::kkp::{Configuration, DefaultTemplate, Engine, Seed};
use futures::{StreamExt, TryStreamExt, stream};
use kube::Client;
use kube::api::DynamicObject;
use kube::runtime::reflector::{Store, store::Writer};
use kube::runtime::{WatchStreamExt, watcher};
use serde::de::DeserializeOwned;
use tokio::sync::watch;
use tracing::warn;

use crate::{api, read};

#[derive(Clone, Default)]
pub struct Installation {
    /// That of the last good configuration, if there has been one.
    pub engine: Option<Engine>,
    pub seeds: Vec<Seed>,
    pub templates: Vec<DefaultTemplate>,
}

/// Lists the configuration, the Seeds and the templates, then follows their changes.
pub async fn follow(client: &Client) -> Result<watch::Receiver<Installation>> {
    let mut events = Vec::new();
    let stores = ["KubermaticConfiguration", "Seed", "ClusterTemplate"].map(|kind| {
        let (api, resource) = api(client, kind);
        let writer = Writer::new(resource);
        let store = writer.as_reader();
        let watcher = watcher(api, watcher::Config::default()).default_backoff();
        events.push(
            watcher.reflect(writer).inspect_err(move |error| warn!("{kind}: {error}")).boxed(),
        );
        store
    });
    let (changes, mut changed) = watch::channel(());
    tokio::spawn(stream::select_all(events).for_each(move |_| {
        changes.send_replace(());
        async {}
    }));
    // A Seed without its template, or the reverse, would give wrong answers.
    for store in &stores {
        store.wait_until_ready().await?;
    }

    let (sender, receiver) = watch::channel(Installation::default());
    tokio::spawn(async move {
        while changed.changed().await.is_ok() {
            sender.send_modify(|installation| installation.update(&stores));
        }
    });
    Ok(receiver)
}

impl Installation {
    fn update(&mut self, [configurations, seeds, templates]: &[Store<DynamicObject>; 3]) {
        match engine(configurations) {
            Ok(engine) => self.engine = Some(engine),
            Err(error) => warn!("keeping the last good configuration, if any: {error:#}"),
        }
        self.seeds = read_all(seeds);
        self.templates = read_all(templates);
    }
}

fn engine(configurations: &Store<DynamicObject>) -> Result<Engine> {
    let [object] = &configurations.state()[..] else {
        bail!("expected exactly one KubermaticConfiguration");
    };
    let configuration: Configuration = read(object)?;
    Ok(Engine::for_kkp(configuration.release()?, &configuration.spec.versions)?)
}

/// A faulty object is left out, and the library then treats what it defines as unknown.
fn read_all<T: DeserializeOwned>(store: &Store<DynamicObject>) -> Vec<T> {
    let read = |object: &Arc<_>| read(object).inspect_err(|error| warn!("{error:#}")).ok();
    store.state().iter().filter_map(read).collect()
}
