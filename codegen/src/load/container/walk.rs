//! Goes through a description, following its references, and collects the schemas that it meets.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::{Entry, Role};
use crate::load::catalog::Catalog;
use crate::load::family::Family;
use crate::load::keywords::is_structural;
use crate::load::translate::foreign_format;
use crate::schema::Origin;

pub(super) struct Walk<'w, 'c> {
    pub catalog: &'w mut Catalog<'c>,
    pub entries: Vec<Entry>,
    /// The operations, bodies and responses so far. One that is shared is named where it is first met.
    seen: HashSet<Origin>,
}

impl<'w, 'c> Walk<'w, 'c> {
    pub fn new(catalog: &'w mut Catalog<'c>) -> Self {
        Self { catalog, entries: Vec::new(), seen: HashSet::new() }
    }

    /// Adds each schema in the map at `schemas`, under its key.
    pub fn components(&mut self, schemas: Origin) {
        let members = self.members(schemas);
        let mut named: HashSet<Origin> = members.values().cloned().collect();
        for (name, origin) in members {
            if self.is_foreign(&origin) {
                continue;
            }
            let target = self.in_another_part(&origin).filter(|target| named.insert(target.clone()));
            if target.is_some() {
                // The name is the target's, so the reference gets no type.
                self.catalog.index_referenced(&origin);
                self.catalog.resources.subschemas.insert(origin.clone(), false);
            }
            self.add(target.unwrap_or(origin), Some(name), Role::Component);
        }
    }

    /// Whether the message or the schema at `origin` says that it is not in JSON Schema, of which this warns.
    pub fn is_foreign(&mut self, origin: &Origin) -> bool {
        let is_asyncapi = self.catalog.family(origin.file) == Family::AsyncApi;
        let Some(format) = foreign_format(self.catalog.value(origin)).filter(|_| is_asyncapi) else { return false };
        let warning =
            self.catalog.problem(&origin.child("schemaFormat"), format_args!("a schema in {format} gets no type"));
        if !self.catalog.warnings.contains(&warning) {
            self.catalog.warnings.push(warning);
        }
        true
    }

    /// Adds the schema at `origin` under `name`. One that only refers to another leaves that its own name.
    pub fn inline(&mut self, origin: Origin, name: &str) {
        match plain_reference(self.catalog.value(&origin)).map(str::to_owned) {
            Some(reference) => {
                let target = self.catalog.follow(&origin, "$ref", &reference);
                self.entries.extend(target.map(|it| Entry { origin: it.origin, name: None, role: Role::Body }));
            }
            // A dot would make a module.
            None => self.add(
                origin,
                Some(name.replace('.', " ").split_whitespace().collect::<Vec<_>>().join(" ")),
                Role::Body,
            ),
        }
    }

    pub fn items(&self, list: &Origin) -> Vec<Origin> {
        (0..self.catalog.value(list).as_array().map_or(0, Vec::len)).map(|index| list.child(index)).collect()
    }

    pub fn add(&mut self, origin: Origin, name: Option<String>, role: Role) {
        if matches!(self.catalog.value(&origin), Value::Object(_) | Value::Bool(_)) {
            self.entries.push(Entry { origin, name, role });
        } else {
            self.catalog.report(&origin, "this is not a schema", "write an object, which may be empty");
        }
    }

    /// The schema that `origin` only refers to, if that is in another file of the same description.
    fn in_another_part(&mut self, origin: &Origin) -> Option<Origin> {
        let reference = plain_reference(self.catalog.value(origin)).filter(|it| !it.starts_with('#'))?.to_owned();
        let target = self.catalog.follow(origin, "$ref", &reference)?.origin;
        let [here, there] = [origin.file, target.file].map(|file| self.catalog.files[file.0].home);
        (here == there && target.file != there).then_some(target)
    }

    /// `origin`, and each place that its references lead to, which need not be a schema.
    fn chain(&mut self, origin: Origin) -> IndexSet<Origin> {
        let (mut chain, mut last) = (IndexSet::from([origin.clone()]), origin);
        while let Some(reference) = self.catalog.value(&last)["$ref"].as_str().map(str::to_owned) {
            let Some(target) = self.catalog.locate(&last, "$ref", &reference) else { break };
            if !chain.insert(target.origin.clone()) {
                self.catalog.report(&last.child("$ref"), "this reference leads back to itself", "correct it");
                break;
            }
            last = target.origin;
        }
        chain
    }

    /// Where the references at `origin` end.
    pub fn resolved(&mut self, origin: Origin) -> Origin {
        self.chain(origin.clone()).pop().unwrap_or(origin)
    }

    /// The members of the object at `origin`, if there is one: those that it refers to, and those beside its `$ref`.
    pub fn members(&mut self, origin: Origin) -> IndexMap<String, Origin> {
        let mut found = IndexMap::new();
        for origin in self.chain(origin).into_iter().rev() {
            match self.catalog.value(&origin) {
                Value::Object(members) => {
                    let keys = members.keys().filter(|&key| key != "$ref");
                    found.extend(keys.map(|key| (key.clone(), origin.child(key))));
                }
                Value::Null => {}
                _ => self.catalog.report(&origin, "not a valid description: this has to be an object", "correct it"),
            }
        }
        found
    }

    pub fn unseen(&mut self, origin: Origin) -> Option<Origin> {
        let origin = self.resolved(origin);
        (!self.catalog.value(&origin).is_null() && self.seen.insert(origin.clone())).then_some(origin)
    }
}

/// The `$ref` of a schema that asserts nothing else.
pub(super) fn plain_reference(schema: &Value) -> Option<&str> {
    let is_plain = schema.as_object()?.keys().all(|key| key == "$ref" || !is_structural(key));
    schema["$ref"].as_str().filter(|_| is_plain)
}
