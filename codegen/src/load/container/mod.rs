//! Finds the schemas in a file that is not itself one, and the name of each.

mod crd;
mod description;

use super::catalog::Catalog;
use super::family::Family;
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
        Family::JsonSchema => Vec::new(),
        Family::Kubernetes => crd::versions(catalog, file),
        family => description::schemas(catalog, file, family, pointer),
    };
    for Entry { origin, name, .. } in &entries {
        catalog.index_referenced(origin);
        if let Some(name) = name {
            catalog.files[origin.file.0].names.entry(origin.pointer.clone()).or_insert_with(|| name.clone());
        }
    }
    entries
}

pub(super) use self::crd::use_object_meta;
