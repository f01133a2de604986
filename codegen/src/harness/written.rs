//! The schemas of a dialect as they are in their files, for a verdict that owes nothing to `load`'s translation.

use std::collections::HashMap;

use serde_json::Value;

use super::admission::admit;
use super::oracle::{Oracles, first_fault};
use super::{Subject, Target};
use crate::document::{parent, segments};
use crate::error::Error;
use crate::load::is_container;
use crate::schema::{FileId, Origin};

pub(crate) struct Written {
    files: HashMap<FileId, Value>,
    oracles: Result<Oracles, Error>,
}

/// Why a validator refuses a document.
pub(crate) struct Fault {
    pub keyword: String,
    pub message: String,
}

impl Written {
    /// `None` if nothing was translated.
    pub fn of(Subject { loaded, config, .. }: &Subject) -> Option<Self> {
        let numbered = loaded.graph.files.iter().enumerate();
        let files: HashMap<FileId, Value> =
            numbered.filter_map(|(index, file)| Some((FileId(index), file.document.as_written()?))).collect();
        if !config.lenient && !files.values().any(is_container) {
            return None;
        }
        let mut plain = files.clone();
        plain.values_mut().for_each(respell);
        Some(Self { oracles: Oracles::of_files(loaded, config, &plain), files })
    }

    /// What the keywords of JSON Schema alone hold against each of `documents`.
    pub fn faults(&self, target: &Target, documents: &[Value]) -> Result<Vec<Option<Fault>>, Error> {
        let validator = self.oracles.as_ref().map_err(Error::clone)?.at(&self.source(&target.origin))?;
        let fault = |value| first_fault(&validator, value).map(|(keyword, message)| Fault { keyword, message });
        Ok(documents.iter().map(fault).collect())
    }

    /// Does to `value` what the API server does before it validates, if `target` is from a CRD. Gives what was pruned.
    pub fn admit(&self, target: &Target, value: &mut Value) -> Vec<String> {
        let Origin { file, pointer } = self.source(&target.origin);
        match self.files.get(&file).and_then(|file| file.pointer(&pointer)) {
            Some(schema) if pointer.contains("/openAPIV3Schema") => {
                admit(value, schema, pointer.ends_with("/openAPIV3Schema"))
            }
            _ => Vec::new(),
        }
    }

    /// Where the subschema that `load` has at `origin` is written.
    fn source(&self, origin: &Origin) -> Origin {
        let exists = |pointer: &str| self.files.get(&origin.file).is_some_and(|file| file.pointer(pointer).is_some());
        let mut pointer = origin.pointer.as_str();
        // Before `v1`, a CRD could have one schema for all of its versions.
        if let Some((spec, _)) = pointer.split_once("/versions/")
            && !exists(pointer)
        {
            return Origin { file: origin.file, pointer: format!("{spec}/validation/openAPIV3Schema") };
        }
        // The union of a parent's children is kept in the place of its discriminator.
        let is_member =
            |pointer: &str| ["properties", "schemas", "definitions"].iter().any(|it| parent(pointer).ends_with(it));
        if segments(pointer).last().is_some_and(|last| last == "discriminator") && !is_member(pointer) {
            pointer = parent(pointer);
        }
        while !pointer.is_empty() && !exists(pointer) {
            pointer = parent(pointer);
        }
        Origin { file: origin.file, pointer: pointer.to_owned() }
    }
}

/// Puts what the validator could not compile at all in its own terms, anywhere in a description.
fn respell(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(respell),
        Value::Object(members) => {
            for (inclusive, exclusive) in [("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")] {
                if let Some(&Value::Bool(is_exclusive)) = members.get(exclusive) {
                    members.shift_remove(exclusive);
                    if is_exclusive && let Some(limit) = members.shift_remove(inclusive) {
                        members.insert(exclusive.to_owned(), limit);
                    }
                }
            }
            members.retain(|keyword, value| match keyword.as_str() {
                "required" | "$recursiveAnchor" => !value.is_boolean(),
                "type" => *value != "file" && *value != "any",
                _ => true,
            });
            for (keyword, inner) in members {
                if keyword != "enum" || !inner.is_array() {
                    respell(inner);
                }
            }
        }
        _ => {}
    }
}
