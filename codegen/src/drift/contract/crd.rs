//! The terms of a CustomResourceDefinition. Its group, its kind and its schemas are compared as types.

use serde_json::{Value, json};

use super::term::{Content, Key, Kind, Sender, Terms};
use crate::schema::Origin;

pub(super) fn definition(terms: &mut Terms<'_>, origin: &Origin) {
    for (name, at) in terms.members(origin) {
        match &*name {
            "spec" => spec(terms, &at),
            // Labels, annotations and what the API server wrote do not change how it serves the resource.
            "metadata" | "status" => terms.add_prose(&name, &at),
            _ => terms.add_other(&name, &at),
        }
    }
    let (spec, is_v1) = (origin.child("spec"), terms.value(origin)["apiVersion"] != "apiextensions.k8s.io/v1beta1");
    terms.add_default("preserveUnknownFields", &spec, !is_v1);
    terms.add_default("scope", &spec, "Namespaced");
}

fn spec(terms: &mut Terms<'_>, origin: &Origin) {
    for (name, at) in terms.members(origin) {
        match &*name {
            "group" | "validation" => {}
            "names" => names(terms, &at),
            "conversion" if is_no_conversion(terms.value(&at)) => {}
            "additionalPrinterColumns" => terms.add_prose(&name, &at),
            "versions" => {
                for at in terms.items(&at) {
                    let name = terms.value(&at)["name"].as_str().unwrap_or_default();
                    let words = format!("the version `{name}`");
                    terms.add_part(Key::Version(name.to_owned()), words, &at, Kind::Version, Sender::Client);
                }
            }
            _ => terms.add_other(&name, &at),
        }
    }
}

fn is_no_conversion(conversion: &Value) -> bool {
    conversion.is_null() || *conversion == json!({ "strategy": "None" })
}

fn names(terms: &mut Terms<'_>, origin: &Origin) {
    for (name, at) in terms.members(origin) {
        match &*name {
            "kind" => {}
            "shortNames" | "categories" => terms.add_choices(&name, &at),
            _ => terms.add_other(&name, &at),
        }
    }
    let kind = terms.value(origin)["kind"].as_str().unwrap_or_default();
    terms.add_default("singular", origin, kind.to_lowercase());
    terms.add_default("listKind", origin, format!("{kind}List"));
}

pub(super) fn version(terms: &mut Terms<'_>, origin: &Origin) {
    for (name, at) in terms.members(origin) {
        match &*name {
            "name" | "schema" => {}
            "deprecationWarning" | "additionalPrinterColumns" => terms.add_prose(&name, &at),
            "selectableFields" => terms.add_choices(&name, &at),
            "subresources" => {
                for (name, at) in terms.members(&at) {
                    let (words, value) = (format!("the subresource `{name}`"), terms.value(&at));
                    if !value.is_null() {
                        terms.add(Key::Field(name), words, &at, Content::Setting(value.clone()));
                    }
                }
            }
            _ => terms.add_other(&name, &at),
        }
    }
    terms.add_default("served", origin, false);
    terms.add_default("storage", origin, false);
}
