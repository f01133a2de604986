//! A CRD's CEL rules and defaults. `cargo xtask api-server` holds the labels of the first test to a real server.

use std::path::Path;

use exactify::Config;
use exactify::harness::{Build, Case, Scratch, Subject, Unit, Verdict};
use serde_json::{Value, json};

use crate::kubernetes::{crd, widget};
use crate::outside::Outside;
use crate::{Folder, assert_has};

fn config(properties: Value) -> Config {
    Config::new().schema_text("crd.json", format!("{:#}", crd(properties)))
}

#[test]
fn the_types_judge_as_the_api_server_does() {
    let groups: Value = serde_json::from_str(include_str!("../inputs/kubernetes-rules.json")).unwrap();
    let tests = groups[0]["tests"].as_array().unwrap().iter();
    let cases = tests.map(|it| Case { label: String::new(), text: it["data"].to_string(), valid: it["valid"] == true });
    let cases: Vec<Case> = cases.collect();
    let subject = Subject::new(&Config::new().schema_text("crd.json", groups[0]["schema"].to_string())).unwrap();
    let probes = vec![(subject.root().path, cases.iter().map(|case| case.text.clone()).collect())];
    let unit = Unit { generated: subject.generate().unwrap(), probes };
    let scratch = Scratch::new(&Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache")).unwrap();
    let outcomes = scratch.run(&[unit], &Build::default()).unwrap().into_iter().flatten().flatten();
    let misses: Vec<_> = cases.iter().zip(outcomes).filter(|(case, it)| case.judge(it) != Verdict::Exact).collect();
    assert!(misses.is_empty() && cases.len() > 250, "{misses:#?}");
}

#[test]
fn rules_hold_on_reading_building_writing_and_updating() {
    let config = Config::new().schema_text("pool.yaml", include_str!("programs/cel.yaml")).root_type("Pool");
    Outside::on_runtime_with("cel", "cel", "fastrand = { version = \"2\", default-features = false }\n")
        .file("src/types.rs", config.generate().unwrap().code())
        .file("src/tolerant.rs", config.tolerant(true).generate().unwrap().code())
        .file("src/main.rs", include_str!("programs/cel.rs"))
        .run();
}

#[test]
fn a_rule_that_does_not_compile_is_a_located_error() {
    let deep = format!("{}true{}", "(".repeat(5_000), ")".repeat(5_000));
    let long = format!("0{} == 0", " + 1".repeat(20_000));
    let rows = [
        (json!({ "rule": "self.n >" }), "rule", "does not compile"),
        (json!({ "rule": "" }), "rule", "does not compile"),
        (json!({ "rule": deep }), "rule", "does not compile"),
        (json!({ "rule": long }), "rule", "does not compile"),
        (json!({ "rule": "self.m > 1" }), "rule", "`m` is not a declared member"),
        (json!({ "rule": "self.l.all(it, has(it.b))" }), "rule", "`b` is not a declared member"),
        (json!({ "rule": "self.?m.hasValue()" }), "rule", "`m` is not a declared member"),
        (json!({ "rule": "this.n > 1" }), "rule", "`this.n` is not declared"),
        (json!({ "rule": "self.s.isEmpty()" }), "rule", "the function `isEmpty` is not declared"),
        (json!({ "rule": "self.n == '1'" }), "rule", "`==` does not take an int and a string"),
        (json!({ "rule": "self.n.startsWith('1')" }), "rule", "`startsWith` does not take an int and a string"),
        (json!({ "rule": "self.s.matches('(?=a)')" }), "rule", "not a regular expression of Go"),
        (json!({ "rule": "self.n + 1" }), "rule", "it gives an int, and not a boolean"),
        (json!({ "rule": "true", "messageExpression": "self.n" }), "messageExpression", "and not a string"),
        (json!({ "rule": "true", "fieldPath": ".m" }), "fieldPath", "leads to no member"),
    ];
    let items = json!({ "type": "object", "properties": { "a": { "type": "string" } } });
    let members =
        json!({ "n": { "type": "integer" }, "s": { "type": "string" }, "l": { "type": "array", "items": items } });
    for (entry, member, message) in rows {
        let properties =
            json!({ "a": { "type": "object", "properties": members, "x-kubernetes-validations": [entry] } });
        let text = format!("{:#}", crd(properties.clone()));
        let line = 1 + text.lines().position(|line| line.contains(&format!("{member:?}:"))).unwrap();
        let error = config(properties.clone()).generate().unwrap_err().to_string();
        assert_has(&error, &[message, &format!("crd.json:{line}:"), "--cel=false"]);
        assert!(config(properties).cel(false).generate().unwrap().warnings().is_empty());
    }
}

#[test]
fn a_rule_where_the_api_server_allows_none_is_an_error() {
    let rule = |text: &str| json!({ "type": "string", "x-kubernetes-validations": [{ "rule": text }] });
    let refusal = |schema: Value| config(json!({ "a": schema })).generate().unwrap_err().to_string();
    assert_has(&refusal(json!({ "type": "array", "items": rule("self == oldSelf") })), &["a list that has no keys"]);
    assert_has(&refusal(json!({ "type": "string", "not": rule("self == 'a'") })), &["under `allOf`"]);
}

#[test]
fn a_rule_changes_no_fields_type() {
    let fields = |rules: Value| {
        let with = |mut schema: Value| {
            schema["x-kubernetes-validations"] = rules.clone();
            schema
        };
        let text = with(json!({ "type": "string" }));
        let properties = json!({
            "items": text,
            "count": with(json!({ "type": "integer", "format": "int32" })),
            "name": with(json!({ "type": "string", "pattern": "a" })),
            "list": with(json!({ "type": "array", "maxItems": 3, "items": text })),
            "map": with(json!({ "type": "object", "additionalProperties": text })),
        });
        let code = config(properties).generate().unwrap().code().to_owned();
        code.lines().filter(|line| line.trim_start().starts_with("pub ")).map(str::to_owned).collect::<Vec<_>>()
    };
    let (mut with, mut without) = (fields(json!([{ "rule": "self == self" }])), fields(json!([])));
    [&mut with, &mut without].into_iter().for_each(|lines| lines.retain(|line| !line.contains("const SCHEMA")));
    assert_eq!(with, without);
}

#[test]
fn only_a_crd_with_rules_needs_the_library() {
    let ruled = || config(json!({ "a": { "type": "string", "x-kubernetes-validations": [{ "rule": "self != ''" }] } }));
    let needs_it = |config: Config| config.generate().unwrap().runtime_features().any(|it| it == "cel");
    assert!(
        needs_it(ruled()) && !needs_it(ruled().cel(false)) && !needs_it(config(json!({ "a": { "type": "string" } })))
    );
}

#[test]
fn verify_refuses_a_manifest_by_a_rule_and_says_that_the_validator_is_no_judge_of_that() {
    let rules = json!([{ "rule": "self % 2 == 0", "message": "it has to be even" }]);
    let folder = Folder::new("verify-cel");
    folder.file("crd.json", crd(json!({ "n": { "type": "integer", "x-kubernetes-validations": rules } })).to_string());
    folder
        .file("even.json", widget(json!({ "n": 2 })).to_string())
        .file("odd.json", widget(json!({ "n": 3 })).to_string());
    folder.run("verify crd.json even.json --samples 3", 0);
    let ran = folder.run("verify crd.json odd.json --samples 3", 1);
    assert_has(&ran.stdout, &["it has to be even", "rejected by `x-kubernetes-validations`, though valid as written"]);

    folder.run("fit crd.json odd.json -o fit.yaml", 0);
    folder.run("verify crd.json odd.json --overlay fit.yaml --samples 3", 0);
}

#[test]
fn a_copy_of_a_core_type_is_known_by_its_shape() {
    let selector = json!({ "matchLabels": { "type": "object" }, "matchExpressions": { "type": "array" } });
    let object = |members: &Value| json!({ "type": "object", "properties": members });
    let (mut wider, mut retyped) = (selector.clone(), selector.clone());
    (wider["more"], retyped["matchLabels"]) = (json!({ "type": "string" }), json!({ "type": "string" }));
    for (name, members, is_copy) in
        [("pods", &selector, true), ("selector", &wider, false), ("selector", &retyped, false)]
    {
        let generated = config(json!({ name: object(members) })).kube(true).generate().unwrap();
        assert_eq!(generated.code().contains("meta::v1::LabelSelector"), is_copy, "{members}");
        assert_has(generated.code(), &["// It needs: k8s-openapi = ", "// It needs: kube = "]);
    }
    let expression =
        json!({ "key": { "type": "string" }, "operator": { "type": "string" }, "values": { "type": "array" } });
    let mut nested = json!({ "nodeSelectorTerms": { "type": "array", "items": object(&selector) } });
    nested["nodeSelectorTerms"]["items"]["properties"]["matchExpressions"]["items"] = object(&expression);
    let replaced = config(json!({ "nodes": object(&nested) })).kube(true).core_types(true).generate().unwrap();
    assert_has(replaced.code(), &["pub nodes: Option<rt::Custom<::k8s_openapi::api::core::v1::NodeSelector>>"]);

    let template = json!({ "metadata": { "type": "object" }, "spec": { "type": "object" } });
    assert!(
        !config(json!({ "job": object(&template) })).kube(true).generate().unwrap().code().contains("PodTemplateSpec")
    );

    let plain = config(json!({ "pods": object(&selector) }));
    assert!(!plain.generate().unwrap().code().contains("k8s_openapi"));
    assert_has(&plain.core_types(true).generate().unwrap_err().to_string(), &["needs the option kube"]);
}
