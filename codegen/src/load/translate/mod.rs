//! Rewrites the schemas of other dialects, and bent ones, as JSON Schema.
//!
//! It is done in place, so that references, the user's pointers and the lines in messages stay true.

mod asyncapi;
mod draft3;
mod drafts;
mod kubernetes;
mod nullable;
mod openapi;
mod patterns;
mod recursive;

use std::fmt::Display;

use serde_json::{Map, Value, json};

pub(super) use self::asyncapi::foreign_format;
pub(super) use self::drafts::{REFERABLE, misplaced_reference};
pub(super) use self::kubernetes::declare_resource;
pub(crate) use self::nullable::moved_pointer;
#[cfg(feature = "cli")]
pub(crate) use self::nullable::was_moved;
pub(super) use self::nullable::{is_logic, is_nullable, is_or_null};
pub(super) use self::openapi::is_openapi_dialect;
pub(super) use self::patterns::{UNREADABLE, pattern_help, pattern_refusal};
use super::family::Family;
use super::keywords::subschemas;
use crate::config::Draft;
use crate::schema::Origin;

/// What ends a message about something that `--lenient` would repair.
pub(super) const TRY_LENIENT: &str = "or pass `--lenient` to read it as its author meant";

/// A warning that is given only if its subschema is used.
pub(super) struct Remark {
    pub origin: Origin,
    pub message: String,
    pub help: Option<String>,
}

#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub family: Family,
    /// The draft that the result is in.
    pub draft: Draft,
    pub lenient: bool,
}

/// One level of a schema, while it is rewritten.
struct Subschema<'a> {
    keywords: &'a mut Map<String, Value>,
    origin: &'a Origin,
    reading: Reading,
    remarks: &'a mut Vec<Remark>,
}

/// Rewrites `schema`, which is at `origin`, and all under it that is not `done`.
pub(super) fn translate(
    schema: &mut Value,
    origin: &Origin,
    mut reading: Reading,
    done: &dyn Fn(&Origin) -> bool,
    remarks: &mut Vec<Remark>,
) {
    let Some(keywords) = schema.as_object_mut().filter(|_| !done(origin)) else { return };
    if matches!(reading.family, Family::JsonSchema | Family::OpenApi31)
        && (keywords.contains_key("$id") || keywords.contains_key("id"))
    {
        reading.draft =
            keywords.get("$schema").and_then(Value::as_str).and_then(Draft::from_uri).unwrap_or(reading.draft);
    }
    let subschema = &mut Subschema { keywords, origin, reading, remarks };
    asyncapi::translate(subschema);
    if reading.lenient {
        draft3::repair(subschema);
    }
    openapi::translate(subschema);
    if reading.lenient {
        drafts::repair(subschema);
        recursive::repair(subschema);
    }
    kubernetes::translate(subschema);
    patterns::translate(subschema);
    nullable::translate(subschema);

    let paths: Vec<String> = subschemas(schema, reading.draft).into_iter().map(|(path, ..)| path).collect();
    for path in paths {
        let origin = Origin { file: origin.file, pointer: format!("{}{path}", origin.pointer) };
        schema.pointer_mut(&path).into_iter().for_each(|inner| translate(inner, &origin, reading, done, remarks));
    }
}

impl Subschema<'_> {
    fn get(&self, keyword: &str) -> &Value {
        self.keywords.get(keyword).unwrap_or(&Value::Null)
    }

    fn has(&self, keyword: &str) -> bool {
        self.keywords.contains_key(keyword)
    }

    fn set(&mut self, keyword: &str, value: impl Into<Value>) {
        self.keywords.insert(keyword.to_owned(), value.into());
    }

    fn take(&mut self, keyword: &str) -> Option<Value> {
        self.keywords.shift_remove(keyword)
    }

    fn take_if(&mut self, keyword: &str, is_wanted: impl FnOnce(&Value) -> bool) -> Option<Value> {
        self.keywords.get(keyword).is_some_and(is_wanted).then(|| self.take(keyword))?
    }

    /// Adds to the list under `keyword`. If something else is there, the meta-schema will say so.
    fn push(&mut self, keyword: &str, item: Value) {
        match self.keywords.entry(keyword).or_insert_with(|| json!([])) {
            Value::Array(list) if !list.contains(&item) => list.push(item),
            _ => {}
        }
    }

    /// Adds a rule, beside any that the schema has under the same keyword.
    fn add(&mut self, keyword: &str, value: Value) {
        if self.has(keyword) { self.push("allOf", json!({ keyword: value })) } else { self.set(keyword, value) }
    }

    fn warn_at(&mut self, origin: Origin, message: impl Display, help: Option<String>) {
        self.remarks.push(Remark { origin, message: message.to_string(), help });
    }

    fn warn(&mut self, keyword: &str, message: impl Display) {
        self.warn_at(self.origin.child(keyword), message, None);
    }
}
