//! Which schemas a schema is made of, and which components extend which.

use std::collections::HashMap;

use indexmap::IndexSet;

use crate::config::Draft;
use crate::document::segments;
use crate::load::catalog::Catalog;
use crate::load::container::{Entry, Role};
use crate::schema::Origin;

/// Where the `$ref` of the subschema at `origin` leads.
pub(super) fn target(catalog: &mut Catalog<'_>, origin: &Origin) -> Option<Origin> {
    let reference = catalog.value(origin)["$ref"].as_str()?.to_owned();
    Some(catalog.follow(origin, "$ref", &reference)?.origin)
}

/// The schema that `origin` is another name for, or else itself.
pub(super) fn unaliased(catalog: &mut Catalog<'_>, origin: &Origin) -> Origin {
    let (mut chain, mut last) = (IndexSet::new(), origin.clone());
    while chain.insert(last.clone()) && catalog.value(&last).get("properties").is_none() {
        last = target(catalog, &last).unwrap_or(last);
    }
    last
}

/// `origin`, and all that it leads to by `$ref` and `allOf`.
pub(super) fn parts(catalog: &mut Catalog<'_>, origin: &Origin) -> IndexSet<Origin> {
    let mut parts = IndexSet::from([origin.clone()]);
    for index in 0.. {
        let Some(part) = parts.get_index(index).cloned() else { break };
        let target = target(catalog, &part);
        if target.is_none() || catalog.resources.of(&part).dialect.draft > Draft::Draft7 {
            let count = catalog.value(&part)["allOf"].as_array().map_or(0, Vec::len);
            parts.extend((0..count).map(|index| part.child("allOf").child(index)));
        }
        parts.extend(target);
    }
    parts
}

/// All that `parts` say of the member `name`.
pub(super) fn member_parts<'o>(
    catalog: &mut Catalog<'_>,
    parts: impl IntoIterator<Item = &'o Origin>,
    name: &str,
) -> Vec<Origin> {
    let declaring = parts.into_iter().filter(|part| catalog.value(part)["properties"].get(name).is_some());
    let members: Vec<Origin> = declaring.map(|part| part.child("properties").child(name)).collect();
    members.iter().flat_map(|member| self::parts(catalog, member)).collect()
}

/// The components of the descriptions. Each is known by the schema that it is, or is an alias of.
pub(super) struct Lineage {
    pub by_name: HashMap<String, Origin>,
    names: HashMap<Origin, String>,
    descendants: HashMap<Origin, IndexSet<Origin>>,
}

impl Lineage {
    pub fn new(catalog: &mut Catalog<'_>, entries: &[Entry]) -> Self {
        let mut lineage = Self { by_name: HashMap::new(), names: HashMap::new(), descendants: HashMap::new() };
        for entry in entries {
            let (Some(name), Role::Component) = (&entry.name, &entry.role) else { continue };
            let schema = unaliased(catalog, &entry.origin);
            lineage.by_name.entry(name.clone()).or_insert_with(|| schema.clone());
            lineage.names.insert(entry.origin.clone(), name.clone());
            lineage.names.entry(schema.clone()).or_insert_with(|| name.clone());
            for ancestor in parts(catalog, &schema).into_iter().skip(1) {
                lineage.descendants.entry(ancestor).or_default().insert(schema.clone());
            }
        }
        lineage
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

    pub fn descendants(&self, origin: &Origin) -> IndexSet<Origin> {
        self.descendants.get(origin).cloned().unwrap_or_default()
    }
}
