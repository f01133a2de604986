//! What `--kube` generates. These need no server.

mod exact {
    include!(concat!(env!("OUT_DIR"), "/websites.rs"));
}
mod tolerant {
    include!(concat!(env!("OUT_DIR"), "/tolerant.rs"));
}
mod core_types {
    include!(concat!(env!("OUT_DIR"), "/core_types.rs"));
}

use exact::v1::Website;
use exact::v1::website::spec::Resources;
use exact::v1::website::{Spec, Status};
use exactify_runtime::Error;
use exactify_runtime::serde_json::{self, Value, json};
use k8s_openapi::api::core::v1::ResourceRequirements;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use kube::core::ObjectList;
use kube::core::object::{HasSpec, HasStatus};
use kube::{CustomResourceExt, Resource, ResourceExt};

fn site(spec: Value) -> Value {
    json!({ "apiVersion": "example.com/v1", "kind": "Website", "metadata": { "name": "shop" }, "spec": spec })
}

#[test]
fn a_resource_has_what_kubes_derive_gives() -> Result<(), Error> {
    let mut website = Website::new("shop", Spec::builder().image("a").domain("b").build()?);
    assert_eq!(website.to_value()?, site(json!({ "image": "a", "domain": "b" })));
    website.spec_mut().replicas = Some(2.try_into()?);
    *website.status_mut() = Some(Status::default());
    assert_eq!(
        (website.spec().to_value()?["replicas"].as_i64(), website.status()),
        (Some(2), Some(&Status::default()))
    );

    website.meta_mut().name = Some("a".repeat(64));
    assert_eq!(website.validate().unwrap_err().pointer(), "/metadata/name");

    assert_eq!((Website::crd_name(), Website::shortnames()), ("websites.example.com", &["web"][..]));
    assert_eq!(Website::api_resource().plural, "websites");
    // It is the file's, with nothing that the generator adds for itself.
    let version = &serde_json::to_value(Website::crd()).unwrap()["spec"]["versions"][0];
    assert_eq!(version["subresources"], json!({ "status": {} }));
    assert_eq!(version["schema"]["openAPIV3Schema"]["required"], json!(["spec"]));
    Ok(())
}

#[test]
fn a_copy_of_a_core_type_converts_and_loses_nothing() -> Result<(), Error> {
    let resources = Resources::from_value(json!({ "limits": { "cpu": 2, "memory": "1Gi" } }))?;
    let core = ResourceRequirements::try_from(&resources)?;
    assert_eq!(Resources::try_from(&core)?.to_value()?, json!({ "limits": { "cpu": "2", "memory": "1Gi" } }));
    assert!(Spec::builder().image("a").domain("b").resources(core).build()?.resources.is_some());

    let unknown = Resources::from_value(json!({ "limit": {} }))?;
    assert_eq!(ResourceRequirements::try_from(unknown).unwrap_err().pointer(), "/limit");
    Ok(())
}

#[test]
fn conditions_start_empty_and_keep_their_rules() -> Result<(), Error> {
    let ready = json!({ "type": "Ready", "status": "True", "reason": "A", "message": "", "lastTransitionTime": "2026-01-02T03:04:05Z" });
    let ready: Condition = serde_json::from_value(ready).unwrap();
    let mut status = Status::default();
    let conditions = status.conditions.get_or_insert_default();
    conditions.try_push(ready.clone())?;
    assert!(conditions.try_push(ready.clone()).unwrap_err().message().contains("the same `type`"));
    assert_eq!(
        conditions.try_push(Condition { status: "Yes".into(), ..ready.clone() }).unwrap_err().pointer(),
        "/1/status"
    );
    assert_eq!(conditions.iter().map(Condition::try_from).collect::<Result<Vec<_>, _>>()?, [ready]);
    Ok(())
}

#[test]
fn with_the_option_a_copy_is_the_core_type() -> Result<(), Error> {
    let spec = json!({ "image": "a", "domain": "b", "resources": { "limits": { "cpu": 2 } } });
    let website = core_types::v1::Website::from_value(site(spec.clone()))?;
    let resources: &ResourceRequirements = website.spec.resources.as_deref().unwrap();
    assert_eq!(resources.limits.as_ref().unwrap()["cpu"].0, "2");
    assert_eq!(website.to_value()?, site(spec));
    Ok(())
}

#[test]
fn a_tolerant_list_survives_one_newer_object() -> Result<(), Error> {
    let items = ["Preview", "Canary"].map(|tier| site(json!({ "image": "a", "domain": "b", "tier": tier })));
    let list = json!({ "metadata": {}, "items": items });
    assert!(serde_json::from_value::<ObjectList<Website>>(list.clone()).is_err());
    let list: ObjectList<tolerant::v1::Website> = serde_json::from_value(list).unwrap();
    assert_eq!(list.iter().map(|site| site.departures().len()).collect::<Vec<_>>(), [0, 1]);

    let copy = tolerant::v1::Website::new("copy", list.items[1].spec().get()?.clone());
    assert_eq!((copy.name_any().as_str(), copy.validate().unwrap_err().pointer()), ("copy", "/spec/tier"));
    Ok(())
}
