//! A schema of AsyncAPI may come with the name of its language, which need not be JSON Schema.

use serde_json::Value;

use super::Subschema;
use crate::load::family::Family;

/// Takes the schema out of a Multi Format Schema Object, so that a reference to that object leads to it.
pub(super) fn translate(schema: &mut Subschema<'_>) {
    let is_wrapped =
        schema.reading.family == Family::AsyncApi && schema.get("schemaFormat").as_str().is_some_and(is_draft_7);
    if let (Value::Object(inner), true) = (schema.get("schema").clone(), is_wrapped) {
        schema.take("schemaFormat");
        schema.keywords.extend(inner);
    }
}

/// The `schemaFormat` of a message or a schema, if that is another language, such as Avro.
pub(in crate::load) fn foreign_format(holder: &Value) -> Option<&str> {
    holder["schemaFormat"].as_str().filter(|format| !is_draft_7(format))
}

fn is_draft_7(format: &str) -> bool {
    ["application/vnd.aai.asyncapi", "application/schema+"].iter().any(|start| format.starts_with(start))
}
