//! The generator as a build script has it, with no default features.
#![cfg(not(feature = "fallback"))]

use exactify::{Config, Formats};

#[test]
fn a_format_that_cannot_be_judged_names_the_feature() {
    for format in ["hostname", "idn-hostname", "idn-email"] {
        let config = Config::new().schema_text("a.json", format!(r#"{{"format": "{format}"}}"#));
        let message = config.generate().unwrap_err().to_string();
        assert!(message.contains("a.json:1:12") && message.contains("--features fallback"), "{message}");
        assert!(config.formats(Formats::Annotate).generate().is_ok());
    }
}

#[test]
#[cfg(not(feature = "cel"))]
fn a_cel_rule_names_the_feature() {
    let rules = serde_json::json!({ "x-kubernetes-validations": [{ "rule": "true" }] });
    let crd = serde_json::json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "spec": {
            "group": "example.com",
            "names": { "kind": "Job", "plural": "jobs" },
            "versions": [{ "name": "v1", "schema": { "openAPIV3Schema": rules } }],
        },
    });
    let config = Config::new().schema_text("crd.json", crd.to_string());
    let message = config.generate().unwrap_err().to_string();
    assert!(message.contains("crd.json:1:") && message.contains("--features cel"), "{message}");
    assert!(config.cel(false).generate().is_ok());
}
