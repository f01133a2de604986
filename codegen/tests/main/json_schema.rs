//! `JsonSchema`, which the runtime makes from the embedded schema and a table of addresses.

use serde_json::{Value, json};

use crate::outside::Outside;
use crate::{code, config};

const DRAFT4: &str = "http://json-schema.org/draft-04/schema#";
const DRAFT7: &str = "http://json-schema.org/draft-07/schema#";

/// Schemas that would mean something else if they were copied into 2020-12, each with a valid and an invalid document.
fn cases() -> Vec<[Value; 3]> {
    let member =
        |draft: &str, schema: Value| json!({ "$schema": draft, "type": "object", "properties": { "a/~": schema } });
    let holding = |value: Value| json!({ "a/~": value });
    vec![
        [member(DRAFT4, json!({ "minimum": 1, "exclusiveMinimum": true })), holding(json!(2)), holding(json!(1))],
        [member(DRAFT4, json!({ "const": 1, "type": "integer" })), holding(json!(2)), holding(json!("a"))],
        [
            member(DRAFT7, json!({ "items": [{ "type": "string" }], "additionalItems": false })),
            holding(json!(["a"])),
            holding(json!(["a", "b"])),
        ],
        [
            member(DRAFT7, json!({ "dependencies": { "x": ["y"] } })),
            holding(json!({ "y": 1 })),
            holding(json!({ "x": 1 })),
        ],
        [member(DRAFT7, json!({ "$ref": "#", "maxProperties": 0 })), holding(json!({ "x": 1 })), holding(json!(1))],
        [
            json!({ "items": { "$ref": "#leaf" }, "$defs": { "a": { "$anchor": "leaf", "enum": [{ "$exactify:entry": "#" }] } } }),
            json!([{ "$exactify:entry": "#" }]),
            json!([[]]),
        ],
        [
            json!({ "type": "array", "items": { "$ref": "v2.json" } }),
            json!([{ "next": { "id": "a" } }]),
            json!([{ "next": { "id": "" } }]),
        ],
    ]
}

#[test]
fn the_json_schema_of_a_type_accepts_what_the_type_does() {
    let program = Outside::on_runtime_with(
        "json-schema",
        "schemars",
        r#"schemars = { version = "1", default-features = false }"#,
    );
    // Its module has a name that generated code uses too.
    let other = json!({ "type": "object", "properties": { "id": { "type": "string", "pattern": "." }, "next": { "$ref": "#" } } });
    program.file("v2.json", other.to_string());

    let (mut modules, mut prints) = (String::new(), String::new());
    for (index, [schema, ..]) in cases().iter().enumerate() {
        let mut schema = schema.clone();
        schema["$id"] = "https://example.com/root.json".into();
        let generated = config(&schema).map_url("https://example.com/", &program.folder).generate().unwrap();
        program.file(&format!("src/m{index}.rs"), generated.code());
        modules += &format!("mod m{index};\n");
        prints += &format!("println!(\"{{}}\", schemars::schema_for!(m{index}::Root).as_value());\n");
    }
    let output = program.file("src/main.rs", format!("{modules}fn main() {{ {prints} }}")).cargo(&["run"]).unwrap();

    assert_eq!(output.lines().count(), cases().len(), "{output}");
    for (line, [_, valid, invalid]) in output.lines().zip(cases()) {
        let validator = jsonschema::draft202012::new(&line.parse().unwrap()).unwrap();
        assert!(validator.is_valid(&valid) && !validator.is_valid(&invalid), "{line}");
    }
}

#[test]
fn the_schema_is_embedded_once() {
    let member =
        json!({ "description": "Said once.", "type": ["string", "null"], "format": "unknown", "minLength": 0 });
    let code = code(&json!({ "$schema": DRAFT7, "properties": { "a": member, "b": { "$ref": "#" } } }));
    let statements = code.lines().filter(|line| !line.trim_start().starts_with("///"));
    assert_eq!(statements.filter(|line| line.contains("Said once.")).count(), 1);
}
