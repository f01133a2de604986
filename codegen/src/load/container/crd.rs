//! The schema of a whole resource, for each version of each CustomResourceDefinition in a file.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use serde_json::{Value, json};

use super::{Entry, Role};
use crate::load::catalog::Catalog;
use crate::load::family::{is_crd, manifests};
use crate::load::translate::declare_resource;
use crate::schema::{FileId, Origin, Resource};

pub(super) fn versions(catalog: &mut Catalog<'_>, file: FileId) -> Vec<Entry> {
    let value = catalog.value_of(file);
    let crds = manifests(&value).into_iter().filter(|(_, manifest)| is_crd(manifest));
    let crds: Vec<Origin> = crds.map(|(pointer, _)| Origin { file, pointer }).collect();
    // It is about to be edited.
    drop(value);
    let written = if catalog.is_for_kube() { catalog.files[file.0].document.as_written() } else { None };
    let found =
        crds.iter().filter_map(|crd| of_crd(catalog, crd, written.as_ref().and_then(|it| it.pointer(&crd.pointer))));
    let found: Vec<(Origin, Resource)> = found.flatten().collect();

    let mut groups: HashMap<String, HashSet<String>> = HashMap::new();
    for (_, Resource { kind, group, .. }) in &found {
        groups.entry(kind.clone()).or_default().insert(group.clone());
    }
    let entries = found.into_iter().map(|(origin, resource)| {
        let Resource { group, version, kind, .. } = &resource;
        // Each dot makes a module.
        let group = if groups[kind].len() > 1 { group.replace('.', "_") + "." } else { String::new() };
        Entry { origin, name: Some(format!("{group}{version}.{kind}")), role: Role::Resource(resource) }
    });
    entries.collect()
}

fn text(catalog: &mut Catalog<'_>, origin: &Origin, what: &str) -> Option<String> {
    let text = catalog.value(origin).as_str().filter(|text| !text.is_empty()).map(str::to_owned);
    if text.is_none() {
        catalog.report(origin, format_args!("not a valid CRD: it has no {what}"), "give it one, as a string");
    }
    text
}

fn of_crd(catalog: &mut Catalog<'_>, crd: &Origin, mut written: Option<&Value>) -> Option<Vec<(Origin, Resource)>> {
    let spec = crd.child("spec");
    let group = text(catalog, &spec.child("group"), "`spec.group`");
    let kind = text(catalog, &spec.child("names").child("kind"), "`spec.names.kind`");
    let (group, kind) = group.zip(kind)?;
    if catalog.value(crd)["apiVersion"] == "apiextensions.k8s.io/v1beta1" {
        spread_over_versions(catalog.edit(&spec)?);
        if written.take().is_some() {
            let message = "k8s-openapi has no type for a CRD of `v1beta1`, so its resources get no `CustomResourceExt`";
            catalog.warnings.push(catalog.problem(&crd.child("apiVersion"), message));
        }
    }
    let count = catalog.value(&spec)["versions"].as_array().map_or(0, Vec::len);
    if count == 0 {
        catalog.report(&spec.child("versions"), "not a valid CRD: it has no `spec.versions`", "list one at least");
    }
    let plural = text(catalog, &spec.child("names").child("plural"), "`spec.names.plural`")?;
    let is_namespaced = catalog.value(&spec)["scope"] != "Cluster";
    let short_names = catalog.value(&spec)["names"]["shortNames"].as_array().into_iter().flatten();
    let short_names: Vec<String> = short_names.filter_map(Value::as_str).map(str::to_owned).collect();
    let definition: Option<Rc<str>> = written.map(|crd| crd.to_string().into());
    let versions = (0..count).filter_map(|index| {
        let at = spec.child("versions").child(index);
        let version = text(catalog, &at.child("name"), "`name` for this version")?;
        let origin = at.child("schema").child("openAPIV3Schema");
        let Some(Value::Object(schema)) = catalog.edit(&origin) else {
            let help = "for a resource with any members, write `type: object` there";
            catalog.report(&origin, "not a valid CRD: this version has no `schema.openAPIV3Schema`", help);
            return None;
        };
        declare_resource(schema);
        for (name, value) in [("apiVersion", format!("{group}/{version}")), ("kind", kind.clone())] {
            if let Some(Value::Object(member)) = schema.get_mut("properties").and_then(|it| it.get_mut(name)) {
                member.insert("enum".to_owned(), json!([value]));
            }
        }
        Some((
            origin,
            Resource {
                group: group.clone(),
                version,
                kind: kind.clone(),
                plural: plural.clone(),
                short_names: short_names.clone(),
                is_namespaced,
                definition: definition.clone(),
                has_transitions: false,
            },
        ))
    });
    Some(versions.collect())
}

/// Before `v1`, a CRD could have one schema for all of its versions, or none.
fn spread_over_versions(spec: &mut Value) {
    let shared = spec.get("validation").cloned().unwrap_or(json!({ "openAPIV3Schema": {} }));
    let only = json!([{ "name": spec["version"] }]);
    let Some(Value::Array(versions)) = spec.as_object_mut().map(|spec| spec.entry("versions").or_insert(only)) else {
        return;
    };
    for version in versions.iter_mut().filter_map(Value::as_object_mut) {
        version.entry("schema").or_insert_with(|| shared.clone());
    }
}

/// Makes the resource at `origin` require `metadata`, and gives the subschema that `ObjectMeta` is to stand for.
pub(in crate::load) fn use_object_meta(catalog: &mut Catalog<'_>, origin: &Origin) -> Option<Origin> {
    let schema = catalog.edit(origin)?;
    let required = schema.get_mut("required")?.as_array_mut()?;
    required.extend((!required.contains(&json!("metadata"))).then(|| json!("metadata")));
    Some(origin.child("properties").child("metadata"))
}
