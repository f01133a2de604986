//! Which values of a document a description declares. It shares no code with the generator, and takes every branch of
//! a union to apply, so it counts too many rather than too few.

use serde_json::Value;

/// The pointers of the scalars and the empty arrays and objects in `document` that the schema at `pointer` has a type for.
pub(super) fn values(description: &Value, pointer: &str, document: &Value) -> Vec<String> {
    let mut found = Vec::new();
    visit(description, Vec::from_iter(description.pointer(pointer)), document, "", &mut found);
    found
}

fn visit<'d>(description: &'d Value, mut schemas: Vec<&'d Value>, value: &Value, at: &str, found: &mut Vec<String>) {
    for index in 0.. {
        let Some(&schema) = schemas.get(index) else { break };
        let target = schema["$ref"].as_str().and_then(|reference| description.pointer(reference.strip_prefix('#')?));
        let parts = ["allOf", "anyOf", "oneOf"].into_iter().filter_map(|keyword| schema[keyword].as_array()).flatten();
        for part in parts.chain(target) {
            if !schemas.iter().any(|&known| std::ptr::eq(known, part)) {
                schemas.push(part);
            }
        }
    }
    match value {
        Value::Object(members) if !members.is_empty() => {
            for (name, member) in members {
                let of_member =
                    |schema: &&'d Value| schema["properties"].get(name).or(schema.get("additionalProperties"));
                let at = format!("{at}/{}", name.replace('~', "~0").replace('/', "~1"));
                visit(description, schemas.iter().filter_map(of_member).collect(), member, &at, found);
            }
        }
        Value::Array(items) if !items.is_empty() => {
            for (index, item) in items.iter().enumerate() {
                let of_items = schemas.iter().filter_map(|schema| schema.get("items")).collect();
                visit(description, of_items, item, &format!("{at}/{index}"), found);
            }
        }
        _ if schemas.iter().any(|schema| ["type", "enum", "const"].iter().any(|key| schema.get(key).is_some())) => {
            found.push(at.to_owned());
        }
        _ => {}
    }
}
