//! Parses a schema that a module embeds.

use serde_json::Value;

/// The start of the keys that `Value`'s `Deserialize` misreads under some of serde_json's features, and a disguise.
const RESERVED: &str = "$serde_json::private::";
const DISGUISED: &str = "$$serde_json::private::";

pub(crate) fn parse(text: &str) -> Option<Value> {
    let text = text.replace(RESERVED, DISGUISED);
    // The text nests about twice as deep as its source, which may itself be at the parser's limit.
    let mut parser = serde_json::Deserializer::from_str(&text);
    parser.disable_recursion_limit();
    parser.into_iter().next()?.ok().map(undisguised)
}

fn undisguised(value: Value) -> Value {
    let restore = |text: String| text.replace(DISGUISED, RESERVED);
    match value {
        Value::String(text) => restore(text).into(),
        Value::Array(items) => items.into_iter().map(undisguised).collect(),
        Value::Object(members) => members.into_iter().map(|(key, value)| (restore(key), undisguised(value))).collect(),
        scalar => scalar,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn a_schema_may_have_the_keys_that_serde_json_reserves() {
        for key in ["$serde_json::private::RawValue", "$serde_json::private::Number", "$$serde_json::private::"] {
            let schema = json!({ "properties": { key: { "const": { key: "1" } } }, "required": [key] });
            assert_eq!(super::parse(&schema.to_string()), Some(schema));
        }
    }
}
