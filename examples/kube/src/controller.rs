//! Watches websites, applies a Deployment for each, and says so in its status.

use std::sync::Arc;
use std::time::Duration;

use exactify_runtime::prelude::*;
use exactify_runtime::serde_json::json;
use futures::StreamExt;
use k8s_openapi::api::apps::v1::Deployment;
use k8s_openapi::api::core::v1::ResourceRequirements;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, Time};
use k8s_openapi::jiff::Timestamp;
use kube::api::{Patch, PatchParams};
use kube::runtime::controller::{Action, Controller};
use kube::runtime::watcher;
use kube::{Api, Client, Resource, ResourceExt};

use crate::v1::Website;

/// kube wants an error type that is `Sized`.
type Error = Arc<dyn std::error::Error + Send + Sync>;

pub async fn run(client: Client) {
    let reconcile = |site, client| async { reconcile(site, client).await.map_err(Error::from) };
    let retry = |_, error: &Error, _| {
        eprintln!("{error}");
        Action::requeue(Duration::from_secs(1))
    };
    let controller = Controller::new(Api::default_namespaced(client.clone()), watcher::Config::default());
    controller.run(reconcile, retry, Arc::new(client)).for_each(|_| async {}).await;
}

pub fn is_ready(site: &Website) -> bool {
    let conditions = site.status.iter().flat_map(|status| &status.conditions).flat_map(|list| list.iter());
    let mut conditions = conditions.filter_map(|it| Condition::try_from(it).ok());
    conditions.any(|it| it.type_ == "Ready" && it.status == "True" && it.observed_generation == site.meta().generation)
}

async fn reconcile(site: Arc<Website>, client: Arc<Client>) -> crate::Result<Action> {
    if is_ready(&site) {
        return Ok(Action::await_change());
    }
    let (name, params) = (site.name_any(), PatchParams::apply("websites"));
    let resources = site.spec.resources.as_ref().map(ResourceRequirements::try_from).transpose()?;
    let deployment = json!({
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": { "name": name, "ownerReferences": [site.controller_owner_ref(&())] },
        "spec": {
            "replicas": site.spec.replicas_or_default(),
            "selector": { "matchLabels": { "site": name } },
            "template": {
                "metadata": { "labels": { "site": name } },
                "spec": { "containers": [{ "name": "web", "image": site.spec.image, "resources": resources }] },
            },
        },
    });
    Api::<Deployment>::default_namespaced(Client::clone(&client))
        .patch(&name, &params, &Patch::Apply(deployment))
        .await?;

    let mut changed = Website::clone(&site);
    let conditions = changed.status.get_or_insert_default().conditions.get_or_insert_default();
    conditions.try_retain(|it| it.type_ != "Ready")?;
    conditions.try_push(Condition {
        type_: "Ready".into(),
        status: "True".into(),
        reason: "Applied".into(),
        message: String::new(),
        observed_generation: site.meta().generation,
        last_transition_time: Time(Timestamp::now()),
    })?;
    let patch = Patch::Merge(site.merge_patch_to(&changed)?);
    Api::<Website>::default_namespaced(Client::clone(&client)).patch_status(&name, &params, &patch).await?;
    Ok(Action::await_change())
}
