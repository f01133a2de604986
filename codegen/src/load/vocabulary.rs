//! Every keyword that has an effect in some draft: which drafts have it, and what it holds.

use serde_json::Value;

use self::Holds::{Data, Definitions, SchemaMap, Schemas};
use crate::config::Draft::{self, Draft4, Draft6, Draft7, Draft2019_09, Draft2020_12};
use crate::document::child;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Holds {
    /// No subschema.
    Data,
    /// A subschema, or a list of them.
    Schemas,
    /// Subschemas by name.
    SchemaMap,
    /// Subschemas by name, each of which gets a type.
    Definitions,
}

pub(super) struct Entry {
    pub name: &'static str,
    pub since: Draft,
    pub until: Draft,
    pub holds: Holds,
}

const fn entry(name: &'static str, since: Draft, holds: Holds) -> Entry {
    Entry { name, since, until: Draft2020_12, holds }
}

impl Entry {
    const fn until(self, until: Draft) -> Self {
        Self { until, ..self }
    }

    pub fn is_in(&self, draft: Draft) -> bool {
        (self.since..=self.until).contains(&draft)
    }
}

pub(super) const KEYWORDS: &[Entry] = &[
    entry("$ref", Draft4, Data),
    entry("$anchor", Draft2019_09, Data),
    entry("$recursiveRef", Draft2019_09, Data).until(Draft2019_09),
    entry("$recursiveAnchor", Draft2019_09, Data).until(Draft2019_09),
    entry("$dynamicRef", Draft2020_12, Data),
    entry("$dynamicAnchor", Draft2020_12, Data),
    // Both are found in every draft, as they are used in every draft.
    entry("definitions", Draft4, Definitions),
    entry("$defs", Draft4, Definitions),
    entry("type", Draft4, Data),
    entry("enum", Draft4, Data),
    entry("const", Draft6, Data),
    entry("minimum", Draft4, Data),
    entry("maximum", Draft4, Data),
    entry("exclusiveMinimum", Draft4, Data),
    entry("exclusiveMaximum", Draft4, Data),
    entry("multipleOf", Draft4, Data),
    entry("minLength", Draft4, Data),
    entry("maxLength", Draft4, Data),
    entry("pattern", Draft4, Data),
    entry("contentSchema", Draft2019_09, Schemas),
    entry("items", Draft4, Schemas),
    entry("prefixItems", Draft2020_12, Schemas),
    entry("additionalItems", Draft4, Schemas).until(Draft2019_09),
    entry("unevaluatedItems", Draft2019_09, Schemas),
    entry("minItems", Draft4, Data),
    entry("maxItems", Draft4, Data),
    entry("uniqueItems", Draft4, Data),
    entry("contains", Draft6, Schemas),
    entry("minContains", Draft2019_09, Data),
    entry("maxContains", Draft2019_09, Data),
    entry("properties", Draft4, SchemaMap),
    entry("patternProperties", Draft4, SchemaMap),
    entry("additionalProperties", Draft4, Schemas),
    entry("unevaluatedProperties", Draft2019_09, Schemas),
    entry("propertyNames", Draft6, Schemas),
    entry("required", Draft4, Data),
    entry("minProperties", Draft4, Data),
    entry("maxProperties", Draft4, Data),
    // Later drafts split it in two, and ask validators to go on honouring it.
    entry("dependencies", Draft4, SchemaMap),
    entry("dependentRequired", Draft2019_09, Data),
    entry("dependentSchemas", Draft2019_09, SchemaMap),
    entry("allOf", Draft4, Schemas),
    entry("anyOf", Draft4, Schemas),
    entry("oneOf", Draft4, Schemas),
    entry("not", Draft4, Schemas),
    entry("if", Draft7, Schemas),
    entry("then", Draft7, Schemas),
    entry("else", Draft7, Schemas),
];

pub(super) fn lookup(name: &str) -> Option<&'static Entry> {
    KEYWORDS.iter().find(|entry| entry.name == name)
}

/// The subschemas directly under `schema`, with their pointers from it and whether each is a definition.
pub(crate) fn subschemas(schema: &Value, draft: Draft) -> Vec<(String, &Value, bool)> {
    let mut found = Vec::new();
    for (keyword, value) in schema.as_object().into_iter().flatten() {
        // A reference may still lead into a keyword that the draft has dropped.
        let Some(entry) = lookup(keyword).filter(|entry| entry.since <= draft && entry.holds != Data) else { continue };
        let at = child("", keyword);
        match value {
            Value::Object(map) if entry.holds != Schemas => {
                found.extend(map.iter().map(|(name, sub)| (child(&at, name), sub, entry.holds == Definitions)))
            }
            Value::Array(list) => {
                found.extend(list.iter().enumerate().map(|(index, sub)| (child(&at, index), sub, false)))
            }
            _ => found.push((at, value, false)),
        }
    }
    found.retain(|(_, sub, _)| sub.is_object() || sub.is_boolean());
    found
}
