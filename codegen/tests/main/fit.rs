//! `exactify fit`.

use exactify::harness::Subject;
use serde_json::{Value, json};

use crate::{Folder, assert_has};

/// What an independent validator makes of `documents`, under the overlay.
fn verdicts(folder: &Folder, schema: &str, documents: &[Value]) -> Vec<bool> {
    let config =
        exactify::Config::new().schema(folder.0.join(schema)).overlay(folder.0.join("o.yaml")).root_type("Root");
    let mut subject = Subject::new(&config).unwrap();
    let cases = subject.label(&subject.root(), documents.iter().map(|it| (String::new(), it.clone()))).unwrap();
    cases.iter().map(|case| case.valid).collect()
}

/// Fits `file` at `pointer` to `seen`, after which it has to accept those and still refuse `refused`.
#[track_caller]
fn check(folder: &Folder, (file, pointer): (&Value, &str), seen: &Value, refused: &Value) {
    let [seen, refused] = [seen, refused].map(|list| list.as_array().unwrap());
    let (_, schema) = (std::fs::remove_file(folder.0.join("o.yaml")), format!("s.json#{pointer}"));
    folder
        .file("s.json", file.to_string())
        .file("d.jsonl", seen.iter().map(|it| format!("{it}\n")).collect::<String>());
    folder.run(&format!("fit {schema} d.jsonl -o o.yaml --check"), 1);
    folder.run(&format!("fit {schema} d.jsonl -o o.yaml"), 0);
    folder.run(&format!("fit {schema} d.jsonl -o o.yaml --check"), 0);
    let overlay = folder.read("o.yaml");
    assert!(!overlay.contains("private") && !overlay.contains("4711"), "{overlay}");
    assert_eq!(verdicts(folder, &schema, seen), vec![true; seen.len()], "{file}\n{overlay}");
    assert_eq!(verdicts(folder, &schema, refused), vec![false; refused.len()], "{file}\n{overlay}");
}

#[test]
fn each_rule_is_relaxed_just_enough() {
    let folder = Folder::new("fit-rules");
    let tagged = |tag: &str, member: &str| json!({ "type": "object", "required": ["t", member], "properties": { "t": { "const": tag }, member: { "type": "integer" } } });
    for (member, seen, refused) in [
        (json!({ "type": "string" }), json!([null, 4711]), json!([true, 1.5])),
        (json!({ "type": "integer" }), json!([4711.5]), json!(["1"])),
        (json!({ "type": "string", "enum": ["a"] }), json!(["it's \u{85}\"new\"", null]), json!(["c"])),
        (json!({ "const": 1 }), json!([2]), json!([3])),
        (json!({ "type": "integer", "exclusiveMinimum": 0, "maximum": 5 }), json!([0, 4711]), json!([-1, 10_001])),
        (json!({ "type": "integer", "format": "int32" }), json!([4_711_000_000_000_i64]), json!([u64::MAX])),
        (
            json!({ "type": "string", "minLength": 1, "maxLength": 3, "format": "date", "pattern": "^2" }),
            json!(["", "private"]),
            json!(["12345678901", 1]),
        ),
        (
            json!({ "type": "array", "uniqueItems": true, "maxItems": 1, "items": { "type": "string" } }),
            json!([["private", "private"]]),
            json!([[1]]),
        ),
        (json!({ "type": "array", "prefixItems": [{}], "items": false }), json!([[1, "private"]]), json!([[1, 1]])),
        (
            json!({ "type": "object", "additionalProperties": false }),
            json!([{ "a.b": "private" }]),
            json!([{ "a.b": 1 }, { "c": "" }]),
        ),
        (
            json!({ "type": "object", "allOf": [tagged("a", "x")], "unevaluatedProperties": false }),
            json!([{ "t": "a", "y": 1 }]),
            json!([{ "t": "a", "z": 1 }, { "t": "a", "x": "" }]),
        ),
        (
            json!({ "type": "object", "dependentRequired": { "a": ["b", "c"] } }),
            json!([{ "a": 1, "c": 1 }]),
            json!([{ "a": 1 }]),
        ),
        (
            json!({ "if": { "required": ["a"] }, "then": { "required": ["b", "c"] } }),
            json!([{ "a": 1, "c": 1 }]),
            json!([{ "a": 1 }]),
        ),
        (
            json!({ "oneOf": [tagged("a", "x"), tagged("b", "y")] }),
            json!([{ "t": "b", "x": 1 }]),
            json!([{ "t": "a" }, { "t": "b", "y": "" }]),
        ),
        (
            json!({ "oneOf": [tagged("a", "x"), tagged("b", "y")] }),
            json!([{ "t": "c", "x": "private" }, null]),
            json!([{ "t": "a" }, { "t": "d" }, 1]),
        ),
        (
            json!({ "oneOf": [{ "type": "object", "required": ["a"] }, { "type": "object", "required": ["b"] }] }),
            json!([{ "a": 1, "b": 1 }]),
            json!([{}]),
        ),
    ] {
        let schema = json!({ "type": "object", "properties": { "m": member } });
        let wrapped = |values: &Value| values.as_array().unwrap().iter().map(|it| json!({ "m": it })).collect();
        check(&folder, (&schema, ""), &wrapped(&seen), &wrapped(&refused));
    }
}

#[test]
fn each_dialect_is_mended_at_the_place_that_departs() {
    let folder = Folder::new("fit-dialects");
    let to = |name: &str| json!({ "$ref": format!("#/components/schemas/{name}") });
    let user = json!({ "type": "object", "required": ["id"], "properties": { "id": { "type": "integer" } } });
    let schemas = json!({
        "User": user,
        "Pet": { "type": "object", "required": ["kind"], "properties": { "kind": { "type": "string" } }, "discriminator": { "propertyName": "kind" } },
        "Cat": { "allOf": [to("Pet"), { "required": ["lives"] }] },
        "Dog": { "allOf": [to("Pet"), { "required": ["bark"] }] },
        "Job": { "type": "object", "properties": {
            "owner": to("User"), "author": to("User"), "pet": to("Pet"),
            "last": { "nullable": true, "allOf": [{ "type": "object", "required": ["at", "by"] }] },
        } },
    });
    for version in ["3.0.3", "3.1.0"] {
        let description = json!({ "openapi": version, "components": { "schemas": schemas } });
        let seen = json!([{ "owner": null, "last": { "by": 1 } }, { "author": { "id": "private" }, "pet": { "kind": "Cat" } }, { "pet": { "kind": "Eel" } }]);
        let refused = json!([{ "author": null }, { "last": {} }, { "owner": { "id": true } }, { "pet": { "kind": "Dog" } }, { "pet": { "kind": "Owl" } }]);
        check(&folder, (&description, "/components/schemas/Job"), &seen, &refused);
    }
    let draft4 = json!({ "$schema": "http://json-schema.org/draft-04/schema", "type": "object", "required": ["a"] });
    check(&folder, (&draft4, ""), &json!([{}]), &json!([1]));
}

#[test]
fn it_adds_to_an_overlay_and_keeps_what_is_there() {
    let folder = Folder::new("fit-adding");
    folder.file(
        "s.json",
        r#"{ "type": "object", "required": ["a", "b"], "properties": { "id": { "$ref": "id.json" } } }"#,
    );
    folder.file("id.json", r#"{ "enum": ["x"] }"#).file("d.jsonl", r#"{"id": "y"}"#);
    let mine = "# Mine.\r\noverlay: 1.0.0\r\nactions:\r\n- target: $.required[0] # why\r\n  remove: true\r\n";
    folder.file("o.yaml", format!("{mine}\r\n# Last.\r\ninfo: {{ title: t, version: '1' }}\r\n"));
    assert_has(
        &folder.run("fit s.json d.jsonl -o o.yaml", 0).stdout,
        &["`b` is no longer", "id.json#:", "wrote 2 actions"],
    );
    assert_has(
        &folder.read("o.yaml"),
        &[&format!("{mine}- target"), "x-exactify-file: \"id.json\"", "\r\n\r\n# Last."],
    );
    assert_eq!(verdicts(&folder, "s.json", &[json!({ "id": "y" }), json!({ "id": "z" })]), [true, false]);

    let flow = "overlay: 1.0.0\nactions: [{ target: $, update: {} }] # Mine.\n";
    assert_has(&folder.file("o.yaml", flow).run("fit s.json d.jsonl -o o.yaml", 2).stderr, &["would be lost"]);
    assert_eq!(folder.read("o.yaml"), flow);
    folder.run("fit s.json d.jsonl -o s.json", 2);
}

#[test]
fn no_place_comes_to_accept_anything() {
    let folder = Folder::new("fit-refusals");
    let members = json!({ "link": { "format": "uri" }, "key": { "format": "password", "enum": ["a"] } });
    folder.file("s.json", json!({ "type": "object", "properties": members }).to_string());
    folder.file("d.jsonl", "[{}]\n{\"link\": \"private text\"}\n{\"key\": \"private\"}\n{}");
    let ran = folder.run("fit s.json d.jsonl", 1);
    assert_has(
        &ran.stderr,
        &["d.jsonl:1: the document is of type array", "d.jsonl:2: /link", "d.jsonl:3: /key", "3 cannot be"],
    );
    assert!(!ran.stderr.contains("private") && !ran.stdout.contains("private") && !ran.stdout.contains("remove"));
    assert_has(&folder.file("d.jsonl", "{").run("fit s.json d.jsonl", 2).stderr, &["d.jsonl:1 is not JSON"]);
}
