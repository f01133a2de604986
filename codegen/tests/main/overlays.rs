//! `--overlay`.

use serde_json::{Value, json};

use crate::{Folder, assert_has};

const NOTE: &str = r#"{ "title": "Note", "type": "object", "required": ["a", "b"],
  "properties": { "a": { "type": "string" }, "b": { "enum": ["x", "y"] } },
  "allOf": [{ "maxProperties": 9 },
    { "minProperties": "one" }] }"#;

fn overlay(version: &str, actions: &Value) -> String {
    format!("{:#}", json!({ "overlay": version, "info": { "title": "t", "version": "1" }, "actions": actions }))
}

#[test]
fn each_action_gives_the_code_of_the_schema_as_edited() {
    let folder = Folder::new("overlay-actions");
    let schema = json!({ "title": "N", "type": "object", "required": ["a", "b", "c"], "properties": { "a": { "enum": ["x"] } } });
    for (action, pointer, edited) in [
        (json!({ "target": "$.required[?@ != 'b']", "remove": true }), "/required", json!(["b"])),
        (json!({ "target": "$.required[0,0,2]", "remove": true }), "/required", json!(["b"])),
        (json!({ "target": "$..enum", "update": "y" }), "/properties/a/enum", json!(["x", "y"])),
        (json!({ "target": "$..enum", "update": ["y", "z"] }), "/properties/a/enum", json!(["x", "y", "z"])),
        (
            json!({ "target": "$", "update": { "properties": { "a": { "enum": ["y"] } } } }),
            "/properties/a/enum",
            json!(["x", "y"]),
        ),
        (json!({ "target": "$.title", "update": "M" }), "/title", json!("M")),
        (
            json!({ "target": "$.properties.a.enum", "copy": "$.required" }),
            "/properties/a/enum",
            json!(["x", "a", "b", "c"]),
        ),
    ] {
        let mut expected = schema.clone();
        *expected.pointer_mut(pointer).unwrap() = edited;
        let wanted = folder.file("n.json", expected.to_string()).run("generate n.json", 0).stdout;
        folder.file("n.json", schema.to_string()).file("o.json", overlay("1.1.0", &json!([action])));
        assert_eq!(folder.run("generate n.json --overlay o.json", 0).stdout, wanted, "{action}");
    }
}

#[test]
fn a_fault_is_shown_where_it_is_written() {
    let folder = Folder::new("overlay-faults");
    folder.file("note.json", NOTE);
    let doubling = vec![json!({ "target": "$.properties.*", "copy": "$" }); 40];
    for (actions, parts) in [
        (json!([{ "target": "$.nothing", "remove": true }]), ["matches nothing in note.json", "o.json:9:"]),
        (json!([{ "target": "$.paths./a", "remove": true }]), ["no JSONPath", "o.json:9:"]),
        (
            json!([{ "target": format!("$[?{}@{}]", "(".repeat(40), ")".repeat(40)), "remove": true }]),
            ["limit of 8", "o.json:9:"],
        ),
        (json!([{ "target": "$", "remove": true }]), ["whole file", "o.json:9:"]),
        (json!([{ "target": "$", "updates": {} }]), ["no `updates`", "o.json:10:"]),
        (
            json!([{ "target": "$.properties.a", "update": { "type": ["string"] } }]),
            ["cannot be updated with an array", "o.json:11:"],
        ),
        (json!([{ "target": "$.properties.a", "update": { "maxLength": -1 } }]), ["-1 is not", "o.json:11:"]),
        (json!([{ "target": "$.properties.a", "copy": "$.properties.*" }]), ["matches 2", "o.json:10:"]),
        (json!([{ "target": "$", "update": {}, "x-exactify-file": "gone.json" }]), ["no file gone.json", "o.json:11:"]),
        (doubling.into(), ["past the limit", "o.json:"]),
        // The item that is left keeps its own line.
        (json!([{ "target": "$.allOf[0]", "remove": true }]), ["\"one\" is not", "note.json:4:"]),
    ] {
        folder.file("o.json", overlay("1.1.0", &actions));
        assert_has(&folder.run("generate note.json --overlay o.json", 2).stderr, &parts);
    }
    assert_has(&folder.run("generate note.json --overlay note.json", 2).stderr, &["this is no overlay"]);
}

#[test]
fn an_overlay_reaches_the_file_that_it_names() {
    let folder = Folder::new("overlay-files");
    folder
        .file("main.json", r#"{ "properties": { "id": { "$ref": "id.json" } } }"#)
        .file("id.json", r#"{ "enum": ["a"] }"#);
    folder.file(
        "mend/one.yaml",
        "overlay: 1.0.0\nextends: ../id.json\nactions: [{ target: $, update: { enum: [first] } }]",
    );
    folder.file(
        "mend/two.yaml",
        "overlay: 1.0\nactions: [{ target: $.enum, update: second, x-exactify-file: ../id.json }]",
    );
    let code = folder.run("generate main.json --overlay mend/one.yaml --overlay mend/two.yaml", 0).stdout;
    assert_has(&code, &["First,", "Second,"]);
}

#[test]
fn rebuilds_drift_and_explain_know_of_it() {
    let folder = Folder::new("overlay-project");
    folder.file("n.json", r#"{ "title": "N", "type": "object", "properties": { "a": { "type": "string" } } }"#);
    folder.file("exactify.toml", "[[schema]]\npath = \"n.json\"\noverlay = \"o.json\"");
    let bounded =
        |limit: usize| overlay("1.0.0", &json!([{ "target": "$.properties.a", "update": { "maxLength": limit } }]));
    folder.file("o.json", bounded(9)).run("generate", 0);
    assert_has(&folder.read("generated/inputs.txt"), &[" o.json"]);
    assert_has(&folder.run("explain n.json --overlay o.json", 0).stdout, &["at most 9 characters"]);

    folder.commit().file("o.json", bounded(5)).run("generate --check", 1);
    assert_has(&folder.run("drift --against HEAD", 1).stdout, &["narrower", "o.json:"]);
}
