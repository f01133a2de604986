//! A CRD's formats and patterns, against verdicts that were recorded from the API server of Kubernetes 1.34.

use std::path::Path;

use exactify::Config;
use exactify::harness::{Build, Case, Scratch, Subject, Unit, Verdict};
use serde_json::{Map, Value, json};

use crate::assert_has;

/// A CRD of the kind `Widget` whose `spec` has `properties`.
pub fn crd(properties: Value) -> Value {
    let schema = json!({ "type": "object", "properties": { "spec": { "type": "object", "properties": properties } } });
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "spec": {
            "group": "example.com",
            "names": { "kind": "Widget", "plural": "widgets" },
            "versions": [{ "name": "v1", "schema": { "openAPIV3Schema": schema } }],
        },
    })
}

pub fn widget(spec: Value) -> Value {
    json!({ "apiVersion": "example.com/v1", "kind": "Widget", "spec": spec })
}

fn config(properties: Value) -> Config {
    Config::new().schema_text("crd.json", crd(properties).to_string())
}

#[test]
fn the_types_and_the_validator_judge_strings_as_the_api_server_does() {
    let formats: Map<String, Value> = serde_json::from_str(include_str!("../inputs/kubernetes-formats.json")).unwrap();
    let mut rows: Vec<(Value, Value)> =
        formats.into_iter().map(|(name, strings)| (json!({ "format": name }), strings)).collect();
    let others = [
        (json!({ "format": "datetime" }), json!(["2026-01-02T03:04:05Z"]), json!(["2026"])),
        (json!({ "format": "k8s-short-name" }), json!(["Not checked"]), json!([])),
        (json!({ "format": "time" }), json!(["noon"]), json!([])),
        (json!({ "enum": [], "anyOf": [], "oneOf": [], "allOf": [] }), json!(["a"]), json!([1])),
        (json!({ "anyOf": [{ "format": "ipv4" }, { "format": "ipv6" }] }), json!(["01.1.1.1", "::1"]), json!(["x"])),
        (json!({ "pattern": "^a{01}$" }), json!(["a{01}"]), json!(["a"])),
        (json!({ "pattern": "^(?P<x>a)(?P<x>b)$" }), json!(["ab"]), json!(["a"])),
        (json!({ "pattern": "(?i)^[[:^lower:]]$" }), json!(["1"]), json!(["a", "A"])),
    ];
    rows.extend(others.map(|(keywords, valid, invalid)| (keywords, json!({ "valid": valid, "invalid": invalid }))));

    let (mut properties, mut documents, mut expected) = (Map::new(), Vec::new(), Vec::new());
    for (index, (mut schema, strings)) in rows.into_iter().enumerate() {
        let name = format!("m{index}");
        for verdict in ["valid", "invalid"] {
            for text in strings[verdict].as_array().unwrap() {
                documents.push((format!("{schema} on {text}"), widget(json!({ &name: text }))));
                expected.push(verdict == "valid");
            }
        }
        schema["type"] = json!("string");
        properties.insert(name, schema);
    }
    let mut subject = Subject::new(&config(properties.into())).unwrap();
    let root = subject.root();
    let mut cases = subject.label(&root, documents).unwrap();
    let misjudged: Vec<&Case> =
        cases.iter().zip(expected).filter(|(case, valid)| case.valid != *valid).map(|(case, _)| case).collect();
    assert!(misjudged.is_empty(), "the validator differs from the server: {misjudged:#?}");

    cases.extend(subject.sample(&root, 1, 2).unwrap());
    let probes = vec![(root.path, cases.iter().map(|case| case.text.clone()).collect())];
    let unit = Unit { generated: subject.generate().unwrap(), probes };
    let scratch = Scratch::new(&Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache")).unwrap();
    let outcomes = scratch.run(&[unit], &Build::default()).unwrap().into_iter().flatten().flatten();
    let misses: Vec<_> = cases.iter().zip(outcomes).filter(|(case, it)| case.judge(it) != Verdict::Exact).collect();
    assert!(misses.is_empty(), "{misses:#?}");
}

#[test]
fn a_pattern_that_go_cannot_read_is_an_error_unless_lenient() {
    let config = config(json!({ "a": { "type": "string", "pattern": "^(?!-)" } }));
    assert_has(&config.generate().unwrap_err().to_string(), &["the API server refuses this CRD", "--lenient"]);
    let generated = config.lenient(true).generate().unwrap();
    assert_has(generated.warnings()[0].message(), &["the API server refuses this pattern"]);
    assert_has(generated.code(), &["^(?!-)"]);
}
