//! Which Rust a schema becomes, and what it is called.

use exactify::Config;
use serde_json::{Value, json};

use crate::outside::checkout;
use crate::{Folder, assert_has, code, config};

fn object(properties: Value) -> Value {
    json!({ "type": "object", "properties": properties })
}

/// The names of the fields or variants of the type `name`.
fn members(code: &str, name: &str) -> Vec<String> {
    let start =
        code.find(&format!("pub struct {name} {{")).or_else(|| code.find(&format!("pub enum {name} {{"))).unwrap();
    let lines = code[start..]
        .lines()
        .skip(1)
        .map(str::trim)
        .take_while(|line| *line != "}")
        .filter(|line| !line.starts_with("///"));
    lines.map(|line| line.trim_start_matches("pub ").split([':', '(', ',']).next().unwrap().to_owned()).collect()
}

#[test]
fn any_key_or_value_gets_a_readable_name() {
    let keys = ["leafSize", "leaf_size", "@rank", "rank", "$schema", "type", "self", "1st", "", "extra", "größe", "+"];
    let schema = object(keys.iter().map(|&key| (key.to_owned(), json!({ "type": "string" }))).collect());
    let expected = [
        "leaf_size_",
        "leaf_size",
        "at_rank",
        "rank",
        "schema",
        "type_",
        "self_",
        "_1st",
        "empty",
        "extra_",
        "grosse",
        "plus",
        "extra",
    ];
    assert_eq!(members(&code(&schema), "Root"), expected);

    let values =
        json!({ "enum": ["am7", "Am7", "AM7", "1.0", "10", "-1", "C++", "C#", "**", "", "self", 8, "8", true] });
    let expected = [
        "Am7",
        "Am7Mixed",
        "Am7Upper",
        "V1_0",
        "V10",
        "Minus1",
        "CPlusPlus",
        "CHash",
        "StarStar",
        "Empty",
        "SelfValue",
        "V8",
        "V8Text",
        "True",
    ];
    assert_eq!(members(&code(&values), "Root"), expected);
}

#[test]
fn an_edit_in_one_place_renames_nothing_elsewhere() {
    let state = json!({ "enum": ["on", "off"] });
    let union = |branches: Value| json!({ "oneOf": branches });
    let tagged = |tag: &str| json!({ "type": "object", "required": ["by"], "properties": { "by": { "const": tag }, "state": state } });
    let before = object(
        json!({ "lamp": object(json!({ "state": state })), "way": union(json!([tagged("sea"), tagged("air")])) }),
    );
    let after = object(json!({
        "door": object(json!({ "state": state })),
        "lamp": object(json!({ "colour": state, "state": state })),
        "way": union(json!([tagged("road"), tagged("sea"), tagged("air")])),
    }));
    let (before, after) = (code(&before), code(&after));
    assert_has(&before, &["Option<lamp::State>", "Sea(way::Sea)", "Option<air::State>"]);
    // Equal enums are one, which is declared at the first place and has an alias at each other.
    let states = |code: &str| code.matches("pub enum State {").count() + code.matches(" as State;").count();
    assert_eq!((states(&before), states(&after)), (3, 5));
    let is_state = |line: &str| line.contains("pub enum State {") || line.contains(" as State;");
    for line in before.lines().filter(|it| it.trim().starts_with("pub ") && !it.contains("SCHEMA") && !is_state(it)) {
        assert!(after.contains(line), "{line}");
    }
}

#[test]
fn no_name_hides_the_prelude_and_every_definition_is_generated() {
    let record = object(json!({ "a": { "type": "string" } }));
    let generated =
        code(&json!({ "$defs": { "Result": record, "Vec": record, "unused": { "type": "string", "maxLength": 3 } } }));
    assert_has(
        &generated,
        &[
            "pub struct RootResult",
            "pub struct RootVec",
            "pub struct Unused(pub rt::Text<0, 3>);",
            "pub struct Root(pub rt::Value);",
        ],
    );
}

#[test]
fn a_feature_is_needed_only_for_what_cannot_be_plain_code() {
    let cases: [(Value, &[&str]); 6] = [
        (json!({ "pattern": r"^[a-z]+(\.[a-z]+)*$", "format": "email" }), &[]),
        (json!({ "pattern": "a.{12}$" }), &["regex"]),
        (json!({ "pattern": "^(?!x)" }), &["backtracking"]),
        (json!({ "format": "uri" }), &["uri"]),
        (json!({ "format": "hostname" }), &["fallback"]),
        (json!({ "anyOf": [{ "properties": { "a": true } }, true], "unevaluatedProperties": false }), &[]),
    ];
    for (schema, expected) in cases {
        assert_eq!(config(&schema).generate().unwrap().runtime_features().collect::<Vec<_>>(), expected, "{schema}");
    }
}

#[test]
fn a_bad_default_is_a_warning_and_gets_no_accessor() {
    let generated = config(&object(
        json!({ "a": { "type": "boolean", "default": "off" }, "b": { "type": "boolean", "default": true } }),
    ))
    .generate()
    .unwrap();
    assert!(matches!(generated.warnings(), [only] if only.message().contains("`default`")));
    assert!(generated.code().contains("fn b_or_default") && !generated.code().contains("fn a_or_default"));
}

#[test]
fn a_misspelled_keyword_or_a_document_in_place_of_a_schema_is_a_warning() {
    for (schema, expected) in
        [(json!({ "type": "string", "maxlength": 3 }), "`maxLength`"), (json!({ "sku": "TEA" }), "is it a document")]
    {
        assert!(matches!(config(&schema).generate().unwrap().warnings(), [only] if only.message().contains(expected)));
    }
}

#[test]
fn a_condition_that_only_narrows_an_optional_member_leaves_it_a_field() {
    let mut schema = object(json!({ "country": { "enum": ["US", "DE"] }, "zip": { "type": "string" } }));
    schema["required"] = json!(["country"]);
    schema["if"] = json!({ "properties": { "country": { "const": "US" } } });
    schema["then"] = json!({ "required": ["zip"] });
    assert_eq!(members(&code(&schema), "Root"), ["country", "zip", "extra"]);
}

#[test]
fn the_five_need_only_default_features_and_have_free_form_values_only_where_anything_goes() {
    let free_form = [
        ("govp/0.1", 0),
        ("openreceipt/1", 0),
        ("sap/2026-10-21", 0),
        ("trust-graduation/0.1", 2),
        ("haltere/0.1", 11),
    ];
    for (name, expected) in free_form {
        let generated = Config::new()
            .schema(checkout().join(format!("schemas/{name}.schema.json")))
            .root_type("Root")
            .generate()
            .unwrap();
        assert!(generated.runtime_features().all(|feature| feature == "indexmap"));
        let fields =
            generated.code().lines().map(str::trim).filter(|line| line.starts_with("pub ") && line.ends_with(','));
        assert_eq!(
            fields.filter(|line| line.contains("rt::OrderedMap") || line.contains("rt::Value")).count(),
            expected,
            "{name}"
        );
        assert_eq!(generated.code().contains("/// `x-proposed`: proposed for v1"), name.starts_with("haltere"));
    }
}

#[test]
fn the_same_schema_gives_the_same_code_however_it_is_saved() {
    let json = "{\n  \"title\": \"Café\",\n  \"type\": \"object\",\n  \"properties\": { \"on\": { \"enum\": [\"no\", 1.5] } }\n}\n";
    let yaml = "# a comment\ntitle: Café\ntype: object\nproperties:\n  on: { enum: [no, 1.5] }\n";
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect::<Vec<u8>>()
    };
    let folder = Folder::new("saved");
    let body = |code: String| code.split_once('\n').unwrap().1.to_owned();
    let expected = body(folder.file("a.json", json).run("generate a.json", 0).stdout);
    for (name, text) in [("a.json", json), ("a.yaml", yaml)] {
        let forms = [
            text.into(),
            format!("\u{feff}{text}").into(),
            format!("\n\n{text}\n").replace('\n', "\r\n").into(),
            utf16(text, u16::to_le_bytes),
            utf16(text, u16::to_be_bytes),
        ];
        for bytes in forms {
            assert_eq!(body(folder.file(name, &bytes).run(&format!("generate {name}"), 0).stdout), expected);
            assert_eq!(body(folder.run_with_input("generate -", &bytes, 0).stdout), expected);
        }
    }
}

#[test]
fn a_definition_lives_once_in_its_own_files_module() {
    let folder = Folder::new("modules");
    let user =
        object(json!({ "home": { "$ref": "https://example.com/s/common.json#/definitions/place" } })).to_string();
    let common = json!({ "$schema": "http://json-schema.org/draft-04/schema#", "definitions": { "place": object(json!({ "city": { "type": "string" } })) } });
    folder.file("a.json", &user).file("b.json", &user).file("vendor/common.json", common.to_string());
    let code = folder.run("generate a.json b.json --map-url https://example.com/s/=vendor", 0).stdout;
    assert_has(&code, &["pub mod a {", "pub mod b {", "pub mod common {"]);
    assert_eq!(
        (code.matches("pub struct Place {").count(), code.matches("pub home: Option<common::Place>").count()),
        (1, 2)
    );
}

#[test]
fn an_item_is_named_by_the_singular_of_its_list() {
    let lists = [
        ("responses", "Response"),
        ("branches", "Branch"),
        ("caches", "Cache"),
        ("schemas", "Schema"),
        ("policies", "Policy"),
        ("userIds", "UserId"),
        ("addresses", "Address"),
        ("jobStatuses", "JobStatus"),
        ("status", "StatusItem"),
        ("series", "SeriesItem"),
        ("os", "OsItem"),
    ];
    let list = |key: &str| json!({ "type": "array", "items": { "enum": ["a", key] } });
    let code = code(&object(lists.iter().map(|&(key, _)| (key.to_owned(), list(key))).collect()));
    lists.iter().for_each(|(_, name)| assert_has(&code, &[&format!("pub enum {name} {{")]));
}

#[test]
fn constants_accessors_and_maps_have_names_of_their_own() {
    let flag = json!({ "type": "boolean", "default": true });
    let mut schema = object(json!({ "ref": { "const": "a" }, "type": flag, "Type": flag, "TYPE": flag }));
    (schema["required"], schema["patternProperties"]) =
        (json!(["ref"]), json!({ "^1": flag, "^2": { "type": "string" } }));
    let code = code(&schema);
    assert_has(
        &code,
        &["pub const REF:", "pub matching: rt::OrderedMap<bool>", "pub matching_2: rt::OrderedMap<String>"],
    );
    let accessors: std::collections::HashSet<&str> =
        code.lines().filter(|line| line.contains("pub fn type_") && line.contains("_or_default")).collect();
    assert_eq!(accessors.len(), 3, "{code}");
}

#[test]
fn a_number_in_a_variants_pointer_is_an_index_unless_it_is_past_the_end() {
    let renamed = |values: Value, last: &str| {
        let config = config(&json!({ "enum": values })).rename_variant(format!("/enum/{last}"), "Chosen");
        members(config.generate().unwrap().code(), "Root")
    };
    assert_eq!(renamed(json!(["1", "0"]), "1"), ["V1", "Chosen"]);
    assert_eq!(renamed(json!([404, 200]), "404"), ["Chosen", "V200"]);
}

#[test]
fn only_a_member_that_closes_a_cycle_is_boxed() {
    let to = |name: &str| json!({ "$ref": format!("#/$defs/{name}") });
    // Short enough that no member is boxed for its size.
    let mut definitions: serde_json::Map<_, _> = (0..30)
        .map(|index| {
            (
                format!("n{index}"),
                object(json!({ "next": to(&format!("n{}", (index + 1) % 30)), "end": to(&format!("e{index}")) })),
            )
        })
        .collect();
    definitions.extend((0..30).map(|index| (format!("e{index}"), object(json!({ "a": true })))));
    let generated = config(&json!({ "$defs": definitions })).derive("std::fmt::Debug").generate().unwrap();
    assert_eq!(generated.code().matches("pub next: Option<Box<").count(), 1);
    assert!(!generated.code().contains("pub end: Option<Box<"));
    assert!(!generated.code().contains("std::fmt::Debug"));
}

#[test]
fn a_listed_value_is_a_constant_in_draft_4_only_if_all_its_spellings_are_judged_alike() {
    let variants = |listed: Value, items: Value| {
        let schema =
            json!({ "enum": [listed, "x"], "items": items, "definitions": { "count": { "type": "integer" } } });
        members(config(&schema).draft(exactify::Draft::Draft4).generate().unwrap().code(), "Root")
    };
    // Of `[1, 2]`, only the spelling `[1, 2.0]` is valid.
    let mixed = json!([{ "type": "integer" }, { "not": { "type": "integer" } }]);
    assert_eq!(variants(json!([1, 2]), mixed.clone()), ["String", "Array"]);
    assert_eq!(variants((1..40).collect(), mixed), ["String", "Array"]);
    assert_eq!(variants(json!([1, 2]), json!({ "type": "number" })), ["Array1_2", "X"]);
    assert_eq!(variants((1..40).collect(), json!({ "type": "number" }))[1], "X");
}
