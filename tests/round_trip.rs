//! The types against their schemas, with the `jsonschema` crate as the judge.

pub mod support;

use exactify::harness::{Case, Outcome, Verdict, round_trip};
use serde_json::Value;
use support::{Root, fixture, sampled, subject, valid_fixtures, value};

fn labelled(schema: &str, label: &str, document: Value) -> Case {
    let mut subject = subject(schema);
    subject.label(&subject.root(), [(label.to_owned(), document)]).unwrap().remove(0)
}

fn misses<T: Root>(cases: &[Case]) -> Vec<(Verdict, &Case)> {
    let judged = cases.iter().map(|case| (case.judge(&round_trip::<T>(&case.text)), case));
    judged.filter(|(verdict, _)| *verdict != Verdict::Exact).collect()
}

fn valid_fixtures_survive<T: Root>(format: &str, schema: &str) {
    for file in valid_fixtures(format) {
        let text = std::fs::read_to_string(&file).unwrap();
        let case = Case { text: text.clone(), ..labelled(schema, &file.to_string_lossy(), value(&text)) };
        assert!(case.valid, "the validator refuses {}", case.label);
        assert_eq!(case.judge(&round_trip::<T>(&text)), Verdict::Exact, "{}", case.label);
    }
}
for_each_format!(valid_fixtures_survive);

fn invalid_fixtures_fail_where_they_say<T: Root>(format: &str, schema: &str) {
    let lines =
        std::fs::read_to_string(support::root().join(format!("tests/fixtures/{format}/invalid.jsonl"))).unwrap();
    for line in lines.lines() {
        let edit = value(line);
        let [base, expected_pointer, expected_rule] =
            ["base", "pointer", "rule"].map(|key| edit[key].as_str().unwrap());
        let mut document = value(&fixture(&format!("{format}/{base}")));
        let (parent, name) = expected_pointer.rsplit_once('/').unwrap();
        match (document.pointer_mut(parent).unwrap(), edit.get("value").cloned()) {
            (Value::Array(items), Some(item)) => items[name.parse::<usize>().unwrap()] = item,
            (object, Some(member)) => object[name] = member,
            (object, None) => drop(object.as_object_mut().unwrap().remove(name).unwrap()),
        }
        let case = labelled(schema, line, document);
        assert!(!case.valid, "the validator accepts {line}");
        let Outcome::Rejected { pointer, rule, .. } = round_trip::<T>(&case.text) else { panic!("accepted: {line}") };
        assert_eq!((&*pointer, &*rule), (expected_pointer, expected_rule));

        let through_serde = serde_json::from_str::<T>(&case.text).unwrap_err().to_string();
        assert!(
            through_serde.starts_with(expected_pointer) && through_serde.contains(expected_rule),
            "{through_serde}"
        );
    }
}
for_each_format!(invalid_fixtures_fail_where_they_say);

fn sampled_documents_get_the_validators_verdict<T: Root>(_: &str, schema: &str) {
    let cases = sampled(schema, 40);
    let valid = cases.iter().filter(|case| case.valid).count();
    assert!(valid >= 100 && cases.len() - valid >= 100, "{valid} of {} are valid", cases.len());
    let misses = misses::<T>(&cases);
    assert!(misses.is_empty(), "{} misses, such as {:#?}", misses.len(), misses[0]);
}
for_each_format!(sampled_documents_get_the_validators_verdict);

/// Proof that the harness bites. Types made from a schema with one rule more than the judge's must be caught.
fn a_dropped_rule_is_noticed<T: Root>(format: &str, schema: &str) {
    let rules: &[&str] = match format {
        "govp" => &[
            "/$defs/action/dependentRequired",
            "/$defs/protocol/properties/revision/not",
            "/$defs/privacy/properties/withheld_fields/uniqueItems",
        ],
        "openreceipt" => {
            &["/properties/nonce/maxLength", "/properties/read/maxItems", "/properties/reader/additionalProperties"]
        }
        "haltere" => &["/properties/checks/minItems", "/properties/ts/format", "/properties/actor/required"],
        "trust-graduation" => &["/properties/decision_weight/maximum", "/properties/action_class/pattern"],
        _ => {
            &["/$defs/receipt/allOf/0/else", "/$defs/metrics/properties/quality_proxy/allOf/1/properties/value/maximum"]
        }
    };
    let documents = sampled(schema, 40);
    for rule in rules {
        let (mut laxer, (parent, keyword)) = (value(schema), rule.rsplit_once('/').unwrap());
        laxer.pointer_mut(parent).unwrap().as_object_mut().unwrap().remove(keyword).unwrap();
        let mut judge = subject(&laxer.to_string());
        let cases =
            judge.label(&judge.root(), documents.iter().map(|case| (case.label.clone(), value(&case.text)))).unwrap();
        assert!(
            misses::<T>(&cases).iter().any(|(verdict, _)| *verdict == Verdict::ValidRejected),
            "no document turns on {rule}"
        );
    }
}
for_each_format!(a_dropped_rule_is_noticed);

fn other_serde_formats_are_exact_too<T: Root>(format: &str, schema: &str) {
    let fixtures = valid_fixtures(format).into_iter().map(|file| std::fs::read_to_string(file).unwrap());
    for text in fixtures.chain(sampled(schema, 3).into_iter().map(|case| case.text)) {
        // The runtime's free-form value writes plain numbers even under `arbitrary_precision`.
        let untyped = agent_evidence::runtime::Custom::<serde::de::IgnoredAny>::from_json(&text).unwrap();
        let expected = serde_json::from_str::<T>(&text).ok();
        let mut cbor = Vec::new();
        ciborium::into_writer(&untyped, &mut cbor).unwrap();
        assert_eq!(ciborium::from_reader::<T, _>(&cbor[..]).ok(), expected, "CBOR of {text}");
        let Some(typed) = expected else {
            assert!(
                serde_saphyr::from_str::<T>(&serde_saphyr::to_string(&untyped).unwrap()).is_err(),
                "YAML of {text}"
            );
            continue;
        };
        cbor.clear();
        ciborium::into_writer(&typed, &mut cbor).unwrap();
        assert_eq!(ciborium::from_reader::<T, _>(&cbor[..]).unwrap(), typed);
        let yaml = serde_saphyr::to_string(&typed).unwrap();
        assert!(!yaml.contains("private::Number") || text.contains("private::Number"));
        assert_eq!(serde_saphyr::from_str::<T>(&yaml).unwrap(), typed, "{yaml}");
    }
}
for_each_format!(other_serde_formats_are_exact_too);
