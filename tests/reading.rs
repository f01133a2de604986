//! What reading keeps, and what its errors say.

pub mod support;

use agent_evidence::haltere::v0_1 as haltere;
use agent_evidence::openreceipt::v1 as openreceipt;
use agent_evidence::sap::v2026_10_21::{Envelope, Payload};
use agent_evidence::trust_graduation::v0_1::EvidenceRow;
use agent_evidence::{Nullable, Rule};
use serde_json::to_string;
use support::fixture;

fn row(members: &str) -> String {
    format!(r#"{{"action_class":"a.b","label":"sent","date":"2026-03-04",{members}}}"#)
}

#[test]
fn an_error_gives_pointer_rule_value_line_and_column() {
    let json = fixture("sap/offer").replace("0.002", "-0.2");
    let error = Envelope::from_json(&json).unwrap_err();
    assert_eq!(
        error.to_string(),
        "/payload/metrics/energy_kwh/value: -0.2 is below the minimum 0 (line 17, column 18)"
    );
    assert_eq!(
        (error.pointer(), error.rule(), error.value()),
        ("/payload/metrics/energy_kwh/value", Rule::Minimum, Some("-0.2"))
    );
    assert_eq!((error.line(), error.column()), (Some(17), Some(18)));
    assert!(json.lines().nth(16).unwrap()[17..].starts_with("-0.2"));

    let through_serde = serde_json::from_str::<Envelope>(&json).unwrap_err();
    assert_eq!(through_serde.line(), 17);
}

#[test]
fn an_error_is_placed_even_in_a_member_that_came_before_its_tag() {
    let offer = fixture("sap/offer").replace("\"on_device\"", "\"moon\"").replace("  \"kind\": \"sap.offer\",\n", "");
    let json = format!("{},\"kind\":\"sap.offer\"}}", offer.trim_end().strip_suffix('}').unwrap());
    let error = Envelope::from_json(&json).unwrap_err();
    assert_eq!((error.pointer(), error.line()), ("/payload/locality", Some(12)));
    assert!(matches!(Envelope::from_json(json.replace("moon", "remote")).unwrap().payload, Payload::Offer(_)));
}

#[test]
fn an_error_is_one_short_line_whatever_the_document() {
    let error = EvidenceRow::from_json(row(&format!(r#""source_type":"{}""#, "long\\n".repeat(10_000)))).unwrap_err();
    assert!(
        error.value().unwrap().ends_with('…') && error.to_string().len() < 300 && !error.to_string().contains('\n')
    );

    let error = openreceipt::Reader::from_json(r#"{"a/b~\n\u001b": [1, 2]}"#).unwrap_err();
    assert_eq!((error.pointer(), error.value()), ("/a~1b~0\n\u{1b}", Some("[1,2]")));
    assert!(error.to_string().starts_with(r"/a~1b~0\n\u{1b}: "));
}

#[test]
fn what_is_not_json_is_named() {
    let utf16: Vec<u8> = "\u{feff}{}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let cases: [(&[u8], &str); 5] = [
        (b"{", "EOF"),
        (b"{\"x\":1,}", "trailing comma"),
        (b"// x\n{}", "comments"),
        (&utf16, "UTF-16"),
        (b"{\"x\":\"\xff\"}", "UTF-8"),
    ];
    for (json, cause) in cases {
        let error = EvidenceRow::from_json(json).unwrap_err();
        assert!(error.rule() == Rule::Syntax && error.message().contains(cause), "{error}");
    }
    assert_eq!(EvidenceRow::from_json(row(r#""x":1"#) + " 1").unwrap_err().rule(), Rule::Syntax);
    assert!(EvidenceRow::from_json(format!("\u{feff}{}\r\n", row(r#""x":1"#))).is_ok());
}

#[test]
fn a_repeated_key_is_refused_everywhere() {
    for (members, pointer) in [
        (r#""label":"sent""#, "/label"),
        (r#""x":1,"x":1"#, "/x"),
        (r#""metadata":{"a":[{"b":1,"\u0062":2}]}"#, "/metadata/a/0/b"),
    ] {
        let error = EvidenceRow::from_json(row(members)).unwrap_err();
        assert_eq!((error.rule(), error.pointer()), (Rule::DuplicateKey, pointer));
        assert!(serde_json::from_str::<EvidenceRow>(&row(members)).is_err());
    }
    let offer = fixture("sap/offer");
    let payload = format!(r#""payload":{}"#, support::value(&offer)["payload"]);
    for repeated in [r#""kind":"sap.offer""#, r#""sap_version":"2026-10-21-draft""#, &payload] {
        assert_eq!(
            Envelope::from_json(offer.replacen('{', &format!("{{{repeated},"), 1)).unwrap_err().rule(),
            Rule::DuplicateKey
        );
    }
}

#[test]
fn nesting_past_the_limit_is_an_error() {
    let nested = |depth: usize| row(&format!("\"x\":{}{}", "[".repeat(depth), "]".repeat(depth)));
    assert!(to_string(&EvidenceRow::from_json(nested(126)).unwrap()).is_ok());
    for depth in [127, 200_000] {
        assert_eq!(EvidenceRow::from_json(nested(depth)).unwrap_err().rule(), Rule::Depth);
    }
    // `from_value` has no limit of its own.
    let mut document = support::value(&nested(1));
    document["x"] = (0..300).fold(serde_json::Value::Null, |inner, _| serde_json::json!([inner]));
    assert!(serde_json::from_value::<EvidenceRow>(document).unwrap_err().to_string().contains("depth limit"));
}

#[test]
fn numbers_and_strings_keep_their_spelling() {
    let members = r#""decision_weight":1,"provenance_weight":1.0,"recorded_at":"2026-03-04t05:06:07.100-00:00","metadata":{"a":560,"b":18446744073709551615,"c":0.30000000000000004}"#;
    assert_eq!(to_string(&EvidenceRow::from_json(row(members)).unwrap()).unwrap(), row(members));
}

#[test]
fn an_object_is_not_mistaken_for_serde_jsons_private_number() {
    let json = row(r#""metadata":{"$serde_json::private::Number":"12"}"#);
    assert_eq!(to_string(&EvidenceRow::from_json(&json).unwrap()).unwrap(), json);
    assert_eq!(
        EvidenceRow::from_json(row(r#""decision_weight":{"$serde_json::private::Number":"0.5"}"#)).unwrap_err().rule(),
        Rule::Type
    );
}

#[test]
fn the_types_work_behind_a_callers_untagged_enum() {
    #[derive(serde::Deserialize)]
    #[serde(untagged)]
    enum Wrapper {
        Row(EvidenceRow),
    }
    let Wrapper::Row(read) = serde_json::from_str(&row(r#""decision_weight":0.5"#)).unwrap();
    assert_eq!(read.decision_weight.unwrap(), 0.5);
}

#[test]
fn integers_are_read_by_value_up_to_64_bits() {
    let bytes = |number: &str| {
        let json = fixture("openreceipt/full").replace("18342", number);
        openreceipt::Receipt::from_json(json)
            .map(|receipt| receipt.subject.content_bytes.unwrap())
            .map_err(|error| error.rule())
    };
    assert_eq!(
        [bytes("1.0"), bytes("1e3"), bytes("-0"), bytes("18446744073709551615")],
        [Ok(1), Ok(1000), Ok(0), Ok(u64::MAX)]
    );
    assert_eq!(
        [bytes("18446744073709551616"), bytes("9007199254740992.0"), bytes("1e999")],
        [Err(Rule::NumberRange); 3]
    );
    assert_eq!([bytes("1.5"), bytes("-1")], [Err(Rule::Type), Err(Rule::Minimum)]);
}

#[test]
fn absent_null_and_empty_are_distinct() {
    let approval = |name: &str| haltere::Receipt::from_json(fixture(name)).unwrap().approval;
    assert_eq!(approval("haltere/no-approval"), None);
    assert_eq!(approval("haltere/refused"), Some(Nullable::Null));
    assert!(
        matches!(approval("haltere/approved"), Some(Nullable::Value(approval)) if approval.extra["channel"].is_null())
    );

    let read = |name: &str| openreceipt::Receipt::from_json(fixture(name)).unwrap().read.map(|read| read.len());
    assert_eq!([read("openreceipt/minimal"), read("openreceipt/empty-lists")], [None, Some(0)]);
}
