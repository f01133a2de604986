//! What `verify` does beyond comparing the types with the validator: admission, and the schema as it is written.

use serde_json::{Value, json};

use crate::kubernetes::{crd, widget};
use crate::{Folder, assert_has};

fn lines(documents: impl IntoIterator<Item = Value>) -> String {
    documents.into_iter().map(|document| format!("{document}\n")).collect()
}

/// The verdicts are those of the API server of Kubernetes 1.34.
#[test]
fn a_manifest_is_pruned_and_given_its_defaults_before_it_is_judged() {
    let text = json!({ "type": "string" });
    let defaulted = json!({ "type": "string", "default": "x" });
    let inner = json!({ "type": "object", "required": ["a"], "properties": { "a": defaulted }, "default": {} });
    let properties = json!({
        "filled": { "type": "object", "required": ["inner"], "properties": { "inner": inner } },
        "one": { "type": "object", "maxProperties": 1, "properties": { "a": text, "b": defaulted } },
        "kept": { "type": "object", "maxProperties": 1, "x-kubernetes-preserve-unknown-fields": true },
        "needed": { "type": "object", "required": ["a"], "properties": { "a": text } },
        "name": text,
        "names": { "type": "array", "items": text },
        "defaults": { "type": "array", "items": defaulted },
        "map": { "type": "object", "maxProperties": 0, "additionalProperties": text },
    });
    let taken = [
        json!({ "filled": {} }),
        json!({ "filled": { "inner": { "a": null } } }),
        json!({ "one": { "b": "b", "typo": 1 } }),
        json!({ "name": null, "defaults": [null], "map": { "a": null } }),
    ];
    let refused = [
        json!({ "one": { "a": "a" } }),
        json!({ "kept": { "a": 1, "b": 2 } }),
        json!({ "needed": { "a": null } }),
        json!({ "names": [null] }),
    ];
    let folder = Folder::new("admission");
    folder.file("crd.json", crd(properties).to_string());
    folder.file("taken.jsonl", lines(taken.map(widget))).file("refused.jsonl", lines(refused.map(widget)));
    let ran = folder.run("verify crd.json taken.jsonl refused.jsonl --samples 0", 1);
    let expected = [
        "taken.jsonl:3: /spec/one/typo",
        "maxProperties at /spec/one",
        "maxProperties at /spec/kept",
        "required at /spec/needed",
        "type at /spec/names/*",
        "4 accepted, 4 rejected",
    ];
    assert_has(&ran.stdout, &expected);
}

#[test]
fn each_document_on_which_the_dialect_decides_is_reported() {
    let to = |name: &str| json!({ "$ref": format!("#/components/schemas/{name}") });
    let members = json!({
        "kind": { "type": "string" },
        "name": { "type": "string", "nullable": true },
        "age": { "type": "integer", "minimum": 0, "exclusiveMinimum": true },
        "code": { "type": "string", "pattern": r"\A[a-z]+\Z" },
        "photo": { "type": "string", "format": "byte" },
    });
    let schemas = json!({
        "Pet": { "type": "object", "required": ["kind"], "properties": members, "discriminator": { "propertyName": "kind" } },
        "Cat": { "allOf": [to("Pet"), { "properties": { "lives": { "type": "integer", "maximum": 9 } } }] },
    });
    let pets = [
        json!({ "kind": "Cat", "age": 1, "photo": "YWJj" }),
        json!({ "kind": "Cat", "age": 0 }),
        json!({ "kind": "Cat", "lives": 10 }),
        json!({ "kind": "Cat", "name": null }),
        json!({ "kind": "Cat", "code": "ab" }),
        json!({ "kind": "Cat", "code": "AabZ" }),
        json!({ "kind": "Cat", "photo": "not base64!" }),
    ];
    let folder = Folder::new("as-written");
    folder.file("api.json", json!({ "openapi": "3.0.3", "components": { "schemas": schemas } }).to_string());
    folder.file("pets.jsonl", lines(pets.clone())).file("plain.json", pets[0].to_string());
    let report = folder.run("verify api.json#/components/schemas/Pet pets.jsonl --samples 0", 1).stdout;
    let expected = [
        "pets.jsonl:3: rejected by `maximum`, though valid as written",
        "pets.jsonl:4: accepted, though `type` as written rejects it",
        "pets.jsonl:5: accepted, though `pattern` as written rejects it",
        "pets.jsonl:6: rejected by `pattern`, though valid as written",
        "pets.jsonl:7: rejected by `format`, though valid as written",
        "\nonly as translated, exact:",
        "the dialect changed the verdict on 5 documents\n",
    ];
    assert_has(&report, &expected);

    let report = folder.run("verify api.json#/components/schemas/Pet plain.json --samples 0", 0).stdout;
    assert!(report.ends_with("\nexact: the types agree with the validator on every document\n"), "{report}");
    assert_has(&folder.run("verify api.json#/components/schemas/Pet --samples 5", 0).stdout, &["  sampled for Pet: "]);
}

#[test]
fn a_pattern_of_a_description_that_cannot_be_read_is_an_error_unless_lenient() {
    for pattern in ["^a++$", r"\Aa\R"] {
        let schemas = json!({ "A": { "type": "string", "pattern": pattern }, "B": { "type": "string" } });
        let folder = Folder::new("unreadable-pattern");
        folder.file("api.json", json!({ "openapi": "3.1.0", "components": { "schemas": schemas } }).to_string());
        assert_has(&folder.run("generate api.json", 2).stderr, &["bad pattern", "api.json:1:", "--lenient"]);
        assert_has(&folder.run("generate api.json --lenient", 0).stderr, &["so it is not enforced"]);
        // What is not used does not count.
        folder.run("generate api.json --only B", 0);
    }
}
