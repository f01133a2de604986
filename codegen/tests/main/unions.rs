//! Which branch of a union is read, and how often.

use serde_json::{Value, json};

use crate::config;
use crate::outside::Outside;

/// Its `note` counts how often it is read.
fn operation(op: Value, args: Value) -> Value {
    json!({
        "type": "object",
        "required": ["op", "args"],
        "properties": { "op": op, "args": args, "note": { "type": "string", "format": "counted" } },
    })
}

#[test]
fn a_branch_is_chosen_without_trying_the_others() {
    let operands = |count: usize| json!({ "type": "array", "items": { "$ref": "#" }, "maxItems": count });
    let expression = json!({ "oneOf": [
        { "type": "integer" },
        { "oneOf": [operation(json!({ "enum": ["+", "-"] }), operands(2)), operation(json!({ "enum": ["neg", "abs"] }), operands(1))] },
        { "oneOf": [
            operation(json!({ "type": "string", "not": { "enum": ["+", "-", "neg", "abs"] } }), operands(9)),
            { "type": "object", "required": ["name"], "properties": { "name": { "type": "string" } }, "additionalProperties": false },
        ] },
    ] });
    let words = json!({ "enum": (0..2000).map(|index| format!("word {index}")).collect::<Vec<_>>() });
    let requiring = |letter: char| {
        let keys: Vec<_> = (10..80).map(|number| format!("{letter}{number}")).collect();
        let properties: serde_json::Map<_, _> =
            keys.iter().map(|key| (key.clone(), json!({ "type": "null" }))).collect();
        json!({ "type": "object", "required": keys, "properties": properties })
    };
    let wide = json!({ "oneOf": [requiring('a'), requiring('b')] });

    let program = Outside::on_runtime_with("unions", "backtracking", r#"serde_core = "1""#);
    let generated = config(&expression).replace_format("counted", "crate::Counted").generate();
    program.file("src/expression.rs", generated.unwrap().code());
    program.file("src/words.rs", config(&words).generate().unwrap().code());
    program.file("src/wide.rs", config(&wide).builders(false).generate().unwrap().code());
    program
        .file("src/main.rs", format!("mod expression;\nmod wide;\nmod words;\n{}", include_str!("programs/unions.rs")))
        .run();
}

#[test]
fn a_scalar_that_misses_its_facet_is_no_typed_member() {
    let holding = |x: Value| json!({ "type": "object", "required": ["x"], "properties": { "x": x } });
    let with = |key: &str, kind: &str| json!({ "type": "object", "properties": { key: { "type": kind } } });
    let schema = json!({
        "anyOf": [{ "$ref": "#/$defs/Loose" }, { "$ref": "#/$defs/Counting" }],
        "$defs": {
            "Loose": holding(json!({ "anyOf": [with("a", "string"), with("b", "string")] })),
            "Counting": holding(with("a", "integer")),
        },
    });
    let main = r##"mod types;
fn main() {
    assert!(types::Root::from_json(r#"{"x": {"a": 1}}"#).unwrap().is_counting());
    assert!(types::Root::from_json(r#"{"x": {"a": "one"}}"#).unwrap().is_loose());
}"##;
    let generated = config(&schema).generate().unwrap();
    Outside::on_runtime("misfit").file("src/types.rs", generated.code()).file("src/main.rs", main).run();
}

#[test]
fn a_member_that_misses_its_facet_still_needs_its_dependents() {
    let with = |key: &str| json!({ "properties": { key: { "type": "string" } } });
    let schema = json!({
        "type": "object",
        "properties": { "a": { "type": "string" } },
        "dependentRequired": { "b": ["a"], "a": ["c"] },
        "anyOf": [with("b"), with("c")],
    });
    let main = r##"mod types;
fn main() {
    assert!(types::Root::from_json(r#"{"b": 1}"#).is_err());
    assert!(types::Root::from_json(r#"{"a": "x"}"#).is_err());
    assert!(types::Root::from_json(r#"{"a": "x", "c": 1}"#).is_ok());
}
"##;
    let program = Outside::on_runtime("unions-dependents");
    program.file("src/types.rs", config(&schema).generate().unwrap().code()).file("src/main.rs", main).run();
}
