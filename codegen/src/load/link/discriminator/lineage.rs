//! What the components of the descriptions are called, and which extend which.

use std::collections::HashMap;

use indexmap::IndexSet;

use crate::document::segments;
use crate::load::catalog::Catalog;
use crate::load::container::{Entry, Role};
use crate::load::link::parts::{parts, unaliased};
use crate::schema::Origin;

/// Each component is known by the schema that it is, or is an alias of.
#[derive(Default)]
pub(super) struct Lineage {
    pub by_name: HashMap<String, Origin>,
    names: HashMap<Origin, String>,
    descendants: HashMap<Origin, IndexSet<Origin>>,
}

impl Lineage {
    pub fn new(catalog: &mut Catalog<'_>, entries: &[Entry]) -> Self {
        let mut lineage = Self::default();
        for entry in entries {
            let (Some(name), Role::Component) = (&entry.name, &entry.role) else { continue };
            let schema = unaliased(catalog, &entry.origin);
            lineage.by_name.entry(name.clone()).or_insert_with(|| schema.clone());
            lineage.names.insert(entry.origin.clone(), name.clone());
            lineage.names.entry(schema.clone()).or_insert_with(|| name.clone());
            lineage.add(catalog, &schema);
        }
        lineage
    }

    /// Enters `schema` as a descendant of all that it extends.
    pub fn add(&mut self, catalog: &mut Catalog<'_>, schema: &Origin) {
        for ancestor in parts(catalog, schema).into_iter().skip(1) {
            self.descendants.entry(ancestor).or_default().insert(schema.clone());
        }
    }

    pub fn is_component(&self, origin: &Origin) -> bool {
        self.names.contains_key(origin)
    }

    /// The name of a component. Any other schema is called by its key, or by its file.
    pub fn name(&self, catalog: &Catalog<'_>, origin: &Origin) -> String {
        self.names.get(origin).cloned().or_else(|| segments(&origin.pointer).last()).unwrap_or_else(|| {
            let file = std::path::Path::new(&catalog.files[origin.file.0].document.name);
            file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
        })
    }

    pub fn descendants(&self, origin: &Origin) -> impl Iterator<Item = &Origin> {
        self.descendants.get(origin).into_iter().flatten()
    }

    pub fn extends(&self, schema: &Origin, ancestor: &Origin) -> bool {
        self.descendants.get(ancestor).is_some_and(|descendants| descendants.contains(schema))
    }
}
