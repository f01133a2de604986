//! Finds the schemas in a file that is not itself one, and the name of each.

mod crd;
mod description;
mod messages;
pub(super) mod operations;
mod walk;

use self::walk::Walk;
use super::catalog::Catalog;
use super::family::Family;
use super::root_of;
use crate::document::segments;
use crate::schema::{FileId, Origin, Resource};

/// A schema that gets a type.
#[derive(Clone)]
pub(super) struct Entry {
    pub origin: Origin,
    /// As a definition's key would be. A body that only refers to a schema leaves that one its own name.
    pub name: Option<String>,
    pub role: Role,
}

#[derive(Clone)]
pub(super) enum Role {
    /// One of `components/schemas`, which a discriminator may name.
    Component,
    Body,
    Resource(Resource),
}

/// The schemas in `file`, ready to be read. With a `pointer` into it, those that it cannot concern may be left out.
pub(super) fn entries(catalog: &mut Catalog<'_>, file: FileId, pointer: Option<&str>) -> Vec<Entry> {
    let entries = match catalog.family(file) {
        Family::JsonSchema if pointer.is_some_and(is_map_of_schemas) => {
            let mut walk = Walk::new(catalog);
            walk.components(Origin { file, pointer: pointer.unwrap_or_default().to_owned() });
            walk.entries
        }
        Family::JsonSchema => Vec::new(),
        Family::Kubernetes => crd::versions(catalog, file),
        family => of_description(Walk::new(catalog), root_of(file), family, pointer),
    };
    for Entry { origin, name, .. } in &entries {
        catalog.index_referenced(origin);
        if let Some(name) = name {
            catalog.files[origin.file.0].names.entry(origin.pointer.clone()).or_insert_with(|| name.clone());
        }
    }
    entries
}

/// Whether `pointer` leads to where schemas are kept by name, and so stands for all of them.
pub(super) fn is_map_of_schemas(pointer: &str) -> bool {
    let path: Vec<String> = segments(pointer).collect();
    match &path.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        // A property or a definition may have such a name.
        [.., "properties" | "$defs" | "definitions" | "schemas", _] => false,
        [.., "$defs" | "definitions"] | [.., "components", "schemas"] => true,
        _ => false,
    }
}

fn of_description(mut walk: Walk<'_, '_>, root: Origin, family: Family, pointer: Option<&str>) -> Vec<Entry> {
    let components = if family == Family::Swagger { root.clone() } else { walk.resolved(root.child("components")) };
    let schemas = components.child(if family == Family::Swagger { "definitions" } else { "schemas" });
    walk.components(schemas.clone());
    if pointer.is_some_and(|pointer| pointer.starts_with(&schemas.pointer)) {
        return walk.entries;
    }
    // The components' other schemas are found by reference, and have to be told from their parts before that.
    walk.entries.iter().for_each(|entry| walk.catalog.index_referenced(&entry.origin));
    match family {
        Family::AsyncApi => messages::of_asyncapi(&mut walk, &root, &components),
        Family::OpenRpc => messages::of_openrpc(&mut walk, &root, &components),
        _ => description::bodies(&mut walk, &root, &components),
    }
    walk.entries
}

pub(super) use self::crd::use_object_meta;
