//! Every keyword that has an effect in some draft: which drafts and which vocabulary have it, and what it holds.

use serde_json::Value;

use self::Holds::{Data, Definitions, SchemaMap, Schemas};
use self::Vocabulary::{Applicator, Core, Unevaluated, Validation};
use crate::config::Draft::{self, Draft4, Draft6, Draft7, Draft2019_09, Draft2020_12};
use crate::document::child;
use crate::schema::UNIQUE_BY;

/// Written for the tag of a discriminator's branch: a list of the one value that its builder starts with.
pub(crate) const USUAL_TAG: &str = "x-exactify-usual-tag";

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

/// A group of keywords that a meta-schema may leave out.
#[derive(Clone, Copy)]
pub(super) enum Vocabulary {
    /// Those that no meta-schema switches off.
    Core,
    Applicator,
    Unevaluated,
    Validation,
}

pub(super) struct Entry {
    pub name: &'static str,
    pub since: Draft,
    pub until: Draft,
    pub vocabulary: Vocabulary,
    pub holds: Holds,
}

const fn entry(name: &'static str, since: Draft, vocabulary: Vocabulary, holds: Holds) -> Entry {
    Entry { name, since, until: Draft2020_12, vocabulary, holds }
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
    entry("$ref", Draft4, Core, Data),
    entry("$anchor", Draft2019_09, Core, Data),
    entry("$recursiveRef", Draft2019_09, Core, Data).until(Draft2019_09),
    entry("$recursiveAnchor", Draft2019_09, Core, Data).until(Draft2019_09),
    entry("$dynamicRef", Draft2020_12, Core, Data),
    entry("$dynamicAnchor", Draft2020_12, Core, Data),
    // Authors use either in any draft.
    entry("definitions", Draft4, Core, Definitions),
    entry("$defs", Draft4, Core, Definitions),
    entry("type", Draft4, Validation, Data),
    entry("enum", Draft4, Validation, Data),
    entry("const", Draft6, Validation, Data),
    entry(USUAL_TAG, Draft4, Core, Data),
    entry("minimum", Draft4, Validation, Data),
    entry("maximum", Draft4, Validation, Data),
    entry("exclusiveMinimum", Draft4, Validation, Data),
    entry("exclusiveMaximum", Draft4, Validation, Data),
    entry("multipleOf", Draft4, Validation, Data),
    entry("minLength", Draft4, Validation, Data),
    entry("maxLength", Draft4, Validation, Data),
    entry("pattern", Draft4, Validation, Data),
    entry("contentSchema", Draft2019_09, Core, Schemas),
    entry("items", Draft4, Applicator, Schemas),
    entry("prefixItems", Draft2020_12, Applicator, Schemas),
    entry("additionalItems", Draft4, Applicator, Schemas).until(Draft2019_09),
    entry("unevaluatedItems", Draft2019_09, Unevaluated, Schemas),
    entry("minItems", Draft4, Validation, Data),
    entry("maxItems", Draft4, Validation, Data),
    entry("uniqueItems", Draft4, Validation, Data),
    entry(UNIQUE_BY, Draft4, Validation, Data),
    entry("contains", Draft6, Applicator, Schemas),
    entry("minContains", Draft2019_09, Validation, Data),
    entry("maxContains", Draft2019_09, Validation, Data),
    entry("properties", Draft4, Applicator, SchemaMap),
    entry("patternProperties", Draft4, Applicator, SchemaMap),
    entry("additionalProperties", Draft4, Applicator, Schemas),
    entry("unevaluatedProperties", Draft2019_09, Unevaluated, Schemas),
    entry("propertyNames", Draft6, Applicator, Schemas),
    entry("required", Draft4, Validation, Data),
    entry("minProperties", Draft4, Validation, Data),
    entry("maxProperties", Draft4, Validation, Data),
    // Later drafts split it in two, and ask validators to go on honouring it.
    entry("dependencies", Draft4, Core, SchemaMap),
    entry("dependentRequired", Draft2019_09, Validation, Data),
    entry("dependentSchemas", Draft2019_09, Applicator, SchemaMap),
    entry("allOf", Draft4, Applicator, Schemas),
    entry("anyOf", Draft4, Applicator, Schemas),
    entry("oneOf", Draft4, Applicator, Schemas),
    entry("not", Draft4, Applicator, Schemas),
    entry("if", Draft7, Applicator, Schemas),
    entry("then", Draft7, Applicator, Schemas),
    entry("else", Draft7, Applicator, Schemas),
];

pub(super) fn lookup(name: &str) -> Option<&'static Entry> {
    KEYWORDS.iter().find(|entry| entry.name == name)
}

/// The keywords that are read apart from [`KEYWORDS`], and whose loss would change a type.
const OTHERS: &[&str] = &["format", "default", "deprecated", "nullable", "readOnly", "writeOnly", "discriminator"];

/// The keyword that `key` is a near miss of, such as `requried`, `min_items` or `ref`.
pub(super) fn meant_by(key: &str) -> Option<&'static str> {
    let known = || KEYWORDS.iter().map(|entry| entry.name).chain(OTHERS.iter().copied());
    // An underscore in front is how authors switch a keyword off.
    if key.starts_with("x-") || key.starts_with('_') || known().any(|name| name == key) {
        return None;
    }
    let letters = |text: &str| text.replace(['_', '-', '$', ' '], "").to_lowercase();
    let written = letters(key);
    let misses = known().filter_map(|name| {
        // `note` is no `not`, `when` no `then`, and `inclusiveMinimum` no `exclusiveMinimum`.
        let tolerated = match name {
            "if" | "not" | "then" | "else" | "$ref" | "$defs" => 0,
            _ if name.len() < 10 || name.get(..1) != key.get(..1) => 1,
            _ => 2,
        };
        let meant = letters(name);
        if meant.len().abs_diff(written.len()) > tolerated {
            return None;
        }
        let distance = strsim::osa_distance(&written, &meant);
        (distance <= tolerated).then_some((distance, name))
    });
    misses.min_by_key(|&(distance, _)| distance).map(|(_, name)| name)
}

/// Whether the keyword's effect shows as rules, or it only holds or names other subschemas.
pub(crate) fn is_structural(name: &str) -> bool {
    // No value is judged by `contentSchema`.
    name != "contentSchema" && lookup(name).is_some()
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
