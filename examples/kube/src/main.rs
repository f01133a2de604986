//! Installs a CRD, runs its controller, and plays a user of it. `cargo xtask api-server` runs this against a server of
//! its own. It changes the cluster of the kubeconfig that it is given, so it takes no default.

mod controller;

include!(concat!(env!("OUT_DIR"), "/websites.rs"));

use std::time::Duration;

use exactify_runtime::prelude::*;
use k8s_openapi::api::apps::v1::Deployment;
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::api::{ObjectMeta, Patch, PatchParams, PostParams};
use kube::config::{KubeConfigOptions, Kubeconfig};
use kube::runtime::wait::{await_condition, conditions};
use kube::{Api, Client, Config, CustomResourceExt};
use v1::Website;
use v1::website::Spec;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let kubeconfig = Kubeconfig::read_from(std::env::args().nth(1).ok_or("usage: kube-example KUBECONFIG")?)?;
    let mut config = Config::from_custom_kubeconfig(kubeconfig, &KubeConfigOptions::default()).await?;
    config.proxy_url = None;
    let client = Client::try_from(config)?;

    let crds: Api<CustomResourceDefinition> = Api::all(client.clone());
    crds.create(&PostParams::default(), &Website::crd()).await?;
    await_condition(crds, Website::crd_name(), conditions::is_crd_established()).await?;

    tokio::select! {
        () = controller::run(client.clone()) => Err("the controller has stopped".into()),
        outcome = tokio::time::timeout(Duration::from_secs(60), use_a_website(client)) => outcome?,
    }
}

async fn use_a_website(client: Client) -> Result<()> {
    let sites: Api<Website> = Api::default_namespaced(client.clone());
    let ready =
        || await_condition(sites.clone(), "shop", |site: Option<&Website>| site.is_some_and(controller::is_ready));

    let spec = Spec::builder().image("shop:1").domain("shop.example").build()?;
    sites.create(&PostParams::default(), &Website::new("shop", spec)).await?;
    ready().await?;

    // An autoscaler owns one member, and says nothing of the required ones.
    let metadata = ObjectMeta { name: Some("shop".into()), ..ObjectMeta::default() };
    let scaled = Website::builder().metadata(metadata).spec(Spec::builder().replicas(3)).build_partial()?;
    sites.patch("shop", &PatchParams::apply("autoscaler").force(), &Patch::Apply(scaled)).await?;
    let site = ready().await?.ok_or("the site is gone")?;
    let deployment = Api::<Deployment>::default_namespaced(client).get("shop").await?;
    assert_eq!(deployment.spec.and_then(|spec| spec.replicas), Some(3));
    println!("the controller has applied 3 replicas");

    // The types refuse what the server refuses, in the same words.
    let mut moved = site.clone();
    moved.spec.domain = "elsewhere.example".try_into()?;
    let ours = moved.validate_update(&site).expect_err("the domain is immutable");
    let theirs = sites.replace("shop", &PostParams::default(), &moved).await.expect_err("the server says so too");
    assert!(theirs.to_string().contains(ours.message()), "{theirs}");
    println!("refused by both: {ours}");
    Ok(())
}
