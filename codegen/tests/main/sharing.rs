//! Equal anonymous subschemas share one type.

use std::time::Duration;

use exactify::Config;
use serde_json::{Value, json};

use crate::outside::Outside;
use crate::{Folder, assert_has, code, config};

fn selector(description: &str) -> Value {
    json!({
        "type": "object",
        "description": description,
        "required": ["key"],
        "properties": {
            "key": { "type": "string", "pattern": "^[a-z]+$", "description": description },
            "operator": { "enum": ["In", "NotIn"] },
        },
        "not": { "required": ["operator"], "properties": { "key": { "const": "name" } } },
    })
}

fn root(members: &[(&str, Value)]) -> Value {
    json!({ "type": "object", "properties": members.iter().cloned().collect::<Value>() })
}

fn edited(mut schema: Value, pointer: &str, keyword: &str, value: Value) -> Value {
    schema.pointer_mut(pointer).unwrap()[keyword] = value;
    schema
}

#[test]
fn every_name_works_at_each_place() {
    let values: Vec<String> = (0..300).map(|index| format!("v{index}")).collect();
    let branch = |by: &str| json!({ "type": "object", "required": ["by"], "properties": { "by": { "const": by } } });
    let holding = |key: &str, held: Value| json!({ "type": "object", "required": [key, "held"], "properties": { key: { "type": "integer" }, "held": held } });
    let (either, same) = (|a: Value, b: Value| json!({ "oneOf": [a, b] }), json!({ "$ref": "#/properties/a" }));
    let schema = root(&[
        ("a", selector("The first.")),
        ("b", selector("The second.")),
        ("pay", json!({ "oneOf": [branch("cash"), branch("card")] })),
        ("wide", json!({ "enum": values })),
        ("open", json!({ "anyOf": [{ "enum": values }, { "type": "string" }] })),
        ("note", json!({ "type": ["string", "null"] })),
        ("host", json!({ "type": ["object", "null"], "properties": { "name": { "type": "string" } } })),
        ("first", either(holding("x", selector("")), holding("y", selector("")))),
        (
            "outer",
            json!({ "anyOf": [either(holding("x", same.clone()), holding("y", same.clone())), holding("z", same)] }),
        ),
    ]);
    let program = Outside::on_runtime("sharing");
    program.file("src/types.rs", code(&schema)).file("src/main.rs", include_str!("programs/sharing.rs")).run();
}

#[test]
fn an_alias_may_have_the_name_of_a_derive() {
    let names = ["A", "Clone", "Copy", "Debug", "Default", "Hash", "Ord", "PartialEq", "PartialOrd"];
    let schema = root(&names.map(|name| (name, json!({ "enum": ["on", "off"], "default": "on" }))));
    let main = "mod types;\nfn main() { assert_eq!(types::root::Debug::On, types::root::Hash::default()); }";
    Outside::on_runtime("derive-names").file("src/types.rs", code(&schema)).file("src/main.rs", main).run();
}

#[test]
fn what_a_program_could_tell_apart_stays_apart() {
    let is_shared = |other: Value| code(&root(&[("a", selector("")), ("b", other)])).contains("pub type B = A;");
    assert!(is_shared(selector("Other words.")));
    for (pointer, keyword, value) in [
        ("", "default", json!({ "key": "a" })),
        ("", "deprecated", json!(true)),
        ("/properties/key", "default", json!("a")),
        ("/properties/operator", "default", json!("In")),
        ("/properties/operator", "deprecated", json!(true)),
        ("/properties/operator", "enum", json!(["NotIn", "In"])),
        ("/properties/key", "pattern", json!("^[a-y]+$")),
        ("/properties/key", "format", json!("password")),
        ("/not/properties/key", "const", json!("id")),
    ] {
        assert!(!is_shared(edited(selector(""), pointer, keyword, value)), "{pointer}/{keyword}");
    }

    let with_default = |default: Value| root(&[("size", json!({ "type": "number", "default": default }))]);
    assert_has(&code(&root(&[("a", with_default(json!(0.0))), ("b", with_default(json!(-0.0)))])), &["pub struct B {"]);

    let definitions = json!({ "$defs": { "A": selector(""), "B": selector("") } });
    assert_has(&code(&definitions), &["pub struct A {", "pub struct B {"]);
    let decorated = config(&root(&[("a", selector("")), ("b", selector(""))])).derive_at("/properties/b", "Mine");
    assert_has(decorated.generate().unwrap().code(), &["pub struct A {", "pub struct B {"]);
}

#[test]
fn one_name_can_be_given_to_subschemas_that_the_prover_cannot_compare() {
    let list = json!({ "type": "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["id"] });
    let boxes = ["a", "b"].map(|name| (name, root(&[("parts", list.clone())])));
    let config =
        config(&root(&boxes)).lenient(true).rename_type("/properties/a", "Kit").rename_type("/properties/b", "Kit");
    assert_has(config.generate().unwrap().code(), &["pub a: Option<Kit>", "pub b: Option<Kit>"]);
}

fn api_changes(old: &Config, new: &Config) -> Vec<String> {
    let report = exactify::cli::drift_report(old, new, Duration::from_secs(120)).unwrap();
    let changes = report["rust_api"]["changes"].as_array().unwrap().iter().filter(|change| change["bump"] == "major");
    changes.map(|change| change["message"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn drift_reports_places_that_part_or_join_and_not_which_comes_first() {
    let of = |members: &[(&str, Value)]| config(&root(members)).non_exhaustive(true);
    let shared = of(&[("a", selector("")), ("b", selector(""))]);
    let with_new_first = of(&[("c", selector("")), ("a", selector("")), ("b", selector(""))]);
    assert_eq!(api_changes(&shared, &with_new_first), [""; 0]);

    // On its own, this edit changes no declaration.
    let parted = of(&[("a", selector("")), ("b", edited(selector(""), "", "minProperties", json!(2)))]);
    assert_eq!(api_changes(&shared, &parted), ["`root::B` was the same type as `root::A`, and is now another"]);
    let [joined] = &api_changes(&parted, &shared)[..] else { panic!("there has to be one change") };
    assert_has(joined, &["`root::B` is now the same type as `root::A`"]);
}

#[test]
fn checked_in_code_is_compared_through_its_aliases() {
    let folder = Folder::new("shared-checked-in");
    let schema = root(&[("a", selector("")), ("b", selector(""))]);
    folder.file("root.json", schema.to_string()).file("exactify.toml", "[[schema]]\npath = \"root.json\"\n");
    folder.run("generate", 0);
    // With any difference, the code is not taken for today's, and has to be parsed.
    folder.file("generated/root.rs", folder.read("generated/root.rs") + "// Edited.\n");
    folder.commit();
    assert_has(&folder.run("drift --against HEAD", 0).stdout, &["a patch version"]);
}
