//! Values at the edges of what the types hold: huge integers, huge types, deep documents and costly patterns.

use serde_json::{Value, json};

use crate::outside::Outside;
use crate::{assert_has, code, config};

fn reference(name: impl std::fmt::Display) -> Value {
    json!({ "$ref": format!("#/$defs/{name}") })
}

/// An object with `count` optional members of one schema.
fn object_of(count: usize, member: &Value) -> Value {
    let members: serde_json::Map<_, _> = (0..count).map(|index| (format!("m{index}"), member.clone())).collect();
    json!({ "type": "object", "properties": members, "additionalProperties": false })
}

/// Each level has four members of the next, so its size is four times that one's.
fn levels(count: usize, leaf: &Value) -> Value {
    let level =
        |index| object_of(4, &if index + 1 == count { leaf.clone() } else { reference(format!("d{}", index + 1)) });
    let definitions: serde_json::Map<_, _> = (0..count).map(|index| (format!("d{index}"), level(index))).collect();
    json!({ "$ref": "#/$defs/d0", "$defs": definitions })
}

fn requiring(members: Value) -> Value {
    let required: Vec<&String> = members.as_object().unwrap().keys().collect();
    json!({ "type": "object", "properties": members, "required": required })
}

fn modules() -> Vec<(&'static str, String)> {
    let [integer, number, string] = ["integer", "number", "string"].map(|name| json!({ "type": name }));
    let any_number = requiring(json!({ "a": number }));
    let inner =
        json!({ "anyOf": [requiring(json!({ "a": integer })), requiring(json!({ "b": object_of(1, &string) }))] });
    let unique = requiring(json!({ "a": { "type": "array", "items": integer, "uniqueItems": true } }));
    let mut numbers = levels(6, &number);
    numbers["$defs"]["d0"]["properties"]["m0"]["default"] = json!({});
    let mut wide = object_of(250, &string);
    wide["properties"]["next"] = json!({ "$ref": "#" });
    let chain = |key: &str| requiring(json!({ key: { "$ref": "#" } }));
    let counted = json!({ "type": "array", "items": { "type": "string", "format": "counted" } });
    let overlapping = json!({ "oneOf": [chain("a"), chain("b"), counted] });
    let draft4 = json!({ "$schema": "http://json-schema.org/draft-04/schema#", "type": "array", "items": integer });
    let evaluated = json!({
        "type": "object", "properties": { "n": integer, "next": { "$ref": "#" } }, "unevaluatedProperties": false,
        "if": { "properties": { "next": { "$ref": "#" }, "tag": string }, "required": ["tag"] }, "then": { "required": ["n"] },
    });
    let costly = json!({ "type": "object", "properties": { "a": { "not": { "pattern": r"^(a+)+\1b$" } } } });
    let keyed = json!({ "type": "object", "patternProperties": { r"^(a+)+\1b$": integer } });
    vec![
        ("around_any_of", code(&json!({ "oneOf": [inner, any_number] }))),
        ("other_reason", code(&json!({ "oneOf": [requiring(json!({ "a": integer, "b": string })), any_number] }))),
        (
            "unique",
            code(&json!({ "oneOf": [unique, requiring(json!({ "a": { "type": "array", "items": number } }))] })),
        ),
        ("draft4", code(&draft4)),
        ("levels", code(&levels(8, &string))),
        ("numbers", code(&numbers)),
        ("wide", code(&wide)),
        ("chain", code(&requiring(json!({ "next": { "anyOf": [{ "$ref": "#" }, { "type": "null" }] } })))),
        (
            "overlapping",
            config(&overlapping).replace_format("counted", "crate::Counted").generate().unwrap().code().into(),
        ),
        ("evaluated", code(&evaluated)),
        ("costly", code(&costly)),
        ("keyed", code(&keyed)),
    ]
}

#[test]
fn no_value_at_an_extreme_gets_a_wrong_verdict_or_a_crash() {
    let program = Outside::on_runtime_with("extremes", "backtracking", r#"serde_core = "1""#);
    let mut main = include_str!("programs/extremes.rs").to_owned();
    for (name, code) in modules() {
        program.file(&format!("src/{name}.rs"), code);
        main += &format!("mod {name};\n");
    }
    program.file("src/main.rs", main).run();
}

#[test]
fn only_a_type_that_is_large_enough_to_be_a_danger_gets_boxes() {
    let string = json!({ "type": "string" });
    assert!(!code(&levels(5, &string)).contains("Box<"));
    assert_has(&code(&levels(6, &string)), &["pub m0: Option<Box<D1>>", "pub m0: Option<D2>"]);

    let mut recursive = levels(5, &string);
    recursive["$defs"]["d0"]["properties"]["all"] = json!({ "type": "array", "items": reference("d0") });
    assert_has(&code(&recursive), &["pub m0: Option<Box<D1>>", "pub all: Option<Vec<D0>>"]);

    assert!(!code(&object_of(1000, &string)).contains("Box<"));
    assert_has(&code(&object_of(2000, &string)), &["pub m0: Option<Box<String>>"]);
}

#[test]
fn a_rule_beside_a_union_is_written_once_and_not_in_each_variant() {
    let size = |count: usize| {
        let branches = (0..count).map(|index| requiring(json!({ format!("k{index}"): { "type": "string" } })));
        code(&json!({ "anyOf": branches.collect::<Vec<_>>(), "unevaluatedProperties": false })).len()
    };
    assert!(size(80) < 5 * size(20));
}

#[test]
fn a_toml_date_is_read_as_its_string() {
    use exactify_runtime::{DateTime, Map};

    let stamps: Map<DateTime> = toml::from_str("when = 2026-01-02T03:04:05Z").unwrap();
    assert_eq!(stamps["when"], "2026-01-02T03:04:05Z");

    #[derive(serde::Deserialize)]
    struct Flattened {
        #[serde(flatten)]
        rest: exactify_runtime::Nullable<Map>,
    }
    let free: Flattened = toml::from_str("day = 2026-01-02\nempty = {}\nlist = [{ at = 03:04:05 }]").unwrap();
    assert_eq!(json!(free.rest), json!({ "day": "2026-01-02", "empty": {}, "list": [{ "at": "03:04:05" }] }));

    // In JSON the key is a member like any other.
    let lookalike = r#"{"a":{"$__toml_private_datetime":"2026-01-02"}}"#;
    assert_eq!(exactify_runtime::Nullable::<Map>::from_json(lookalike).unwrap().to_json().unwrap(), lookalike);
}
