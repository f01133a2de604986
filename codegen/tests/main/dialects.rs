//! What the types of each dialect accept. The verdicts are model-labelled, from the specifications' text.

use std::path::Path;

use exactify::harness::{Build, Case, Scratch, Subject, Unit, Verdict};
use exactify::{Config, Direction};
use serde_json::{Value, json};

/// A schema, a list of documents that it accepts, and a list of those that it refuses.
pub type Row = (Config, Value, Value);

pub fn file(name: &str, content: Value) -> Config {
    Config::new().schema_text(name, content.to_string()).root_type("Root")
}

/// The component `A` of a description.
pub fn openapi(version: &str, schemas: Value) -> Config {
    file("a.json#/components/schemas/A", json!({ "openapi": version, "components": { "schemas": schemas } }))
}

fn lenient(schema: Value) -> Config {
    file("a.json", schema).lenient(true)
}

pub fn to(name: &str) -> Value {
    json!({ "$ref": format!("#/components/schemas/{name}") })
}

pub fn object(properties: Value) -> Value {
    json!({ "type": "object", "properties": properties })
}

/// Each of `values` as the member `name` of a document.
fn under(name: &str, values: Value) -> Value {
    values.as_array().unwrap().iter().map(|value| json!({ name: value })).collect()
}

fn keywords_of_openapi() -> Vec<Row> {
    let nullables = json!({
        "S": { "type": "string" },
        "A": object(json!({
            "typed": { "type": "string", "nullable": true },
            "unlisted": { "type": "string", "nullable": true, "enum": ["a"] },
            "listed": { "type": "string", "nullable": true, "enum": ["a", null] },
            "all": { "nullable": true, "allOf": [to("S")] },
            "beside": { "nullable": true, "maxLength": 1, "$ref": "#/components/schemas/S" },
            "free": { "nullable": false },
        })),
    });
    let bounds = json!({ "A": object(json!({
        "n": { "type": "integer", "minimum": 0, "exclusiveMinimum": true, "maximum": 9, "exclusiveMaximum": false },
        "c": { "const": 1 },
        "p": { "type": "string", "pattern": "(?i)^a$" },
    })) });
    let secret = json!({
        "Id": { "type": "integer", "readOnly": true },
        "Base": object(json!({ "id": to("Id"), "key": { "writeOnly": true } })),
        "A": { "allOf": [to("Base"), { "required": ["id", "key"] }] },
    });
    let latest = json!({
        "S": { "$anchor": "text", "type": "string" },
        "A": object(json!({
            "s": { "$ref": "#text", "maxLength": 1 },
            "n": { "type": ["number", "null"], "exclusiveMinimum": 0 },
            "old": { "type": "string", "nullable": true },
        })),
    });
    let swagger = json!({ "swagger": "2.0", "definitions": { "A": object(json!({
        "s": { "$ref": "#/definitions/A", "x-nullable": true },
        "n": { "type": "number", "maximum": 1, "exclusiveMaximum": true },
    })) } });
    let nulls = json!([{ "unlisted": null }, { "all": null }, { "beside": null }]);
    vec![
        (
            openapi("3.0.3", nullables.clone()),
            json!([{ "typed": null, "listed": null, "free": null, "beside": "long" }]),
            json!([{ "typed": 1 }, { "beside": 1 }]),
        ),
        (openapi("3.0.3", nullables), nulls, json!([{ "unlisted": "b" }, { "all": 1 }])),
        (
            openapi("3.0.0", bounds),
            json!([{ "n": 1.0, "c": 2, "p": "A" }, { "n": 9 }]),
            json!([{ "n": 0 }, { "n": 10 }, { "p": "b" }]),
        ),
        (openapi("3.0.3", secret.clone()), json!([{}, { "id": 1, "key": 2 }]), json!([{ "id": "1" }])),
        (openapi("3.0.3", secret.clone()).direction(Direction::Request), json!([{ "key": 2 }]), json!([{ "id": 1 }])),
        (openapi("3.1.0", secret).direction(Direction::Response), json!([{ "id": 1 }]), json!([{ "key": 2 }])),
        (
            openapi("3.1.0", latest),
            json!([{ "s": "a", "n": null }]),
            json!([{ "s": "ab" }, { "s": 1 }, { "n": 0 }, { "old": null }]),
        ),
        (file("a.json#/definitions/A", swagger), json!([{ "s": null }, { "s": { "n": 0.5 } }]), json!([{ "n": 1 }])),
    ]
}

fn discriminators() -> Vec<Row> {
    let by_tag = json!({ "propertyName": "is", "mapping": { "dog": "#/components/schemas/Dog", "hound": "Dog" } });
    let (cat, dog) =
        (object(json!({ "lives": { "type": "integer" } })), object(json!({ "bark": { "type": "boolean" } })));
    let listed = json!({ "A": { "oneOf": [to("Cat"), to("Dog")], "discriminator": by_tag }, "Cat": cat, "Dog": dog });
    let family = json!({
        "A": { "type": "object", "required": ["is"], "discriminator": by_tag,
               "properties": { "is": { "type": "string" }, "friend": { "allOf": [to("A")], "description": "Any pet." } } },
        "Cat": { "allOf": [to("A"), cat] },
        "Dog": { "allOf": [to("A"), dog] },
        "Kitten": { "allOf": [to("Cat"), { "required": ["mother"] }] },
    });
    let mut circular = family.clone();
    circular["A"]["oneOf"] = json!([to("Cat"), to("Dog")]);
    let child = json!({ "openapi": "3.0.3", "components": { "schemas": family } });
    let good = json!([{ "is": "Cat", "bark": 1 }, { "is": "dog", "lives": "x" }, { "is": "hound" }, { "is": "Dog" }]);
    let bad = json!([{ "is": "Cat", "lives": "x" }, { "is": "dog", "bark": 1 }, { "is": "Eel" }, {}]);
    vec![
        (openapi("3.0.3", listed), good.clone(), bad.clone()),
        (openapi("3.0.3", family.clone()), good.clone(), bad.clone()),
        (openapi("3.1.0", circular), good, bad),
        (
            openapi("3.1.0", family),
            json!([{ "is": "A" }, { "is": "Kitten", "mother": 1, "friend": { "is": "dog" } }]),
            json!([{ "is": "Kitten" }, { "is": "A", "friend": { "is": "dog", "bark": 1 } }]),
        ),
        (
            file("a.json#/components/schemas/Cat", child),
            json!([{ "is": "any" }]),
            json!([{ "is": "Cat", "lives": "x" }]),
        ),
    ]
}

fn crds() -> Vec<Row> {
    let port = object(json!({ "port": { "type": "integer" }, "protocol": { "type": "string", "default": "TCP" } }));
    let spec = object(json!({
        "surge": { "x-kubernetes-int-or-string": true, "nullable": true, "anyOf": [{ "type": "integer" }, { "type": "string" }] },
        "free": { "x-kubernetes-preserve-unknown-fields": true },
        "inner": { "type": "object", "x-kubernetes-embedded-resource": true, "x-kubernetes-preserve-unknown-fields": true },
        "tags": { "type": "array", "items": { "type": "string" }, "x-kubernetes-list-type": "set" },
        "ports": { "type": "array", "items": port, "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["port", "protocol"] },
        "name": { "type": "string", "pattern": r"^(?i)[[:alpha:]]\pL.\z" },
        "wait": { "type": "string", "format": "duration" },
    }));
    let version = json!({ "name": "v1", "schema": { "openAPIV3Schema": object(json!({ "spec": spec })) } });
    let crd = json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "spec": { "group": "example.com", "names": { "kind": "Job", "plural": "jobs" }, "versions": [version] },
    });
    let jobs = |specs: Value| -> Value {
        let job = |spec| json!({ "apiVersion": "example.com/v1", "kind": "Job", "spec": spec });
        specs.as_array().unwrap().iter().map(job).collect()
    };
    let good = jobs(json!([
        { "surge": 1, "free": [null], "unknown": 1, "name": "Aé\r", "wait": "1h30m" },
        { "surge": "10%", "inner": { "apiVersion": "v1", "kind": "Pod", "spec": {} }, "tags": ["a", "b"] },
        { "surge": null, "ports": [{ "port": 1 }, { "port": 1, "protocol": "UDP" }, { "port": 2 }] },
    ]));
    let mut bad = jobs(json!([
        { "surge": 1.5 }, { "inner": { "kind": "Pod" } }, { "inner": { "apiVersion": "", "kind": "Pod" } },
        { "tags": ["a", "a"] }, { "name": "éaa" },
        { "ports": [{ "port": 1, "x": 1 }, { "port": 1.0, "x": 2 }] },
        { "ports": [{ "port": 1 }, { "port": 1, "protocol": "TCP" }] },
    ]));
    bad.as_array_mut().unwrap().extend([
        json!({ "apiVersion": "example.com/v2", "kind": "Job" }),
        json!({ "apiVersion": "example.com/v1", "kind": "Pod" }),
        json!({ "apiVersion": "example.com/v1" }),
    ]);
    vec![(file("a.json", crd), good, bad)]
}

fn bent_drafts() -> Vec<Row> {
    let draft = |number: u8| format!("http://json-schema.org/draft-0{number}/schema#");
    let draft3 = json!({
        "$schema": draft(3),
        "definitions": { "base": object(json!({ "id": { "type": "string", "required": true } })) },
        "extends": { "$ref": "#/definitions/base" },
        "properties": {
            "any": { "type": "any", "disallow": "boolean" },
            "mixed": { "type": ["null", { "type": "integer", "divisibleBy": 2 }] },
            "low": { "exclusiveMinimum": 1 },
        },
        "dependencies": { "any": "mixed" },
    });
    let tuple = json!({ "items": [{ "type": "string" }], "additionalItems": false, "maxItems": "2" });
    let nullable = json!({ "$schema": draft(7), "definitions": { "s": { "type": "string" } }, "properties": {
        "a": { "$ref": "#/definitions/s", "nullable": true, "maxLength": 1 },
    } });
    let patterns = json!({ "patternProperties": { r"\A\p{Upper}\z": { "pattern": r"(?s)^[[:digit:]].\Z" } } });
    let tool = json!({ "tools": [{ "input": {
        "$schema": draft(7), "items": [{ "$ref": "#/definitions/n" }], "definitions": { "n": { "type": "number" } },
    } }] });
    vec![
        (
            lenient(draft3),
            json!([{ "id": "a", "any": [], "mixed": 4, "low": 2 }, { "id": "a", "mixed": null }]),
            json!([{}, { "id": "a", "any": 1 }, { "id": "a", "any": true, "mixed": 2 }, { "id": "a", "mixed": 3 }, { "id": "a", "low": 1 }]),
        ),
        (lenient(tuple), json!([["a"], []]), json!([[1], ["a", "b"]])),
        (lenient(nullable), under("a", json!([null, "long"])), under("a", json!([1]))),
        (lenient(patterns), json!([{ "A": "1\n", "AB": "x" }]), under("A", json!(["a\n", "1xZ"]))),
        (file("a.json#/tools/0/input", tool), json!([[1, "a"]]), json!([["a"]])),
    ]
}

#[test]
fn each_dialect_accepts_what_its_specification_says() {
    assert_exact([keywords_of_openapi(), discriminators(), crds(), bent_drafts()].concat());
}

pub fn assert_exact(rows: Vec<Row>) {
    let (mut units, mut all_cases) = (Vec::new(), Vec::new());
    for (index, (config, valid, invalid)) in rows.into_iter().enumerate() {
        let mut subject = Subject::new(&config).unwrap_or_else(|error| panic!("row {index}: {error}"));
        let root = subject.root();
        assert_eq!(root.path, "Root", "row {index}");
        let labelled = [(valid, true), (invalid, false)].into_iter().flat_map(|(documents, valid)| {
            let texts: Vec<String> = documents.as_array().unwrap().iter().map(Value::to_string).collect();
            texts.into_iter().map(move |text| Case { label: format!("row {index}"), text, valid })
        });
        // The samples show that `verify` can judge the dialect too.
        let cases: Vec<Case> = labelled.chain(subject.sample(&root, 1, 2).unwrap()).collect();
        let probes = vec![(root.path, cases.iter().map(|case| case.text.clone()).collect())];
        units.push(Unit { generated: subject.generate().unwrap(), probes });
        all_cases.push(cases);
    }
    let scratch = Scratch::new(&Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache")).unwrap();
    let outcomes = scratch.run(&units, &Build::default()).unwrap().into_iter().flatten().flatten();
    let judged =
        all_cases.iter().flatten().zip(outcomes).filter(|(case, outcome)| case.judge(outcome) != Verdict::Exact);
    let misses: Vec<_> = judged.collect();
    assert!(misses.is_empty(), "{misses:#?}");
}
