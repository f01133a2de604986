//! Canonical bytes and signatures, against RFC 8785's examples and receipts that another implementation signed.
#![cfg(feature = "signing")]

pub mod support;

use std::collections::BTreeMap;

use agent_evidence::ed25519_dalek::{Signer, SigningKey};
use agent_evidence::openreceipt::v1::{ReadItem, Receipt, Subject};
use agent_evidence::{Evidence, Rule, VerifyError, canonical, govp};
use serde::Serialize;
use serde_json::{Value, json};
use support::{fixture, value};

const SIGNED: &str = include_str!("fixtures/signed.jsonl");

fn key() -> SigningKey {
    SigningKey::from_bytes(&[7; 32])
}

fn canonical_text(json: &str) -> Result<String, Rule> {
    canonical::to_vec(&value(json)).map(|bytes| String::from_utf8(bytes).unwrap()).map_err(|error| error.rule())
}

#[test]
fn numbers_and_key_order_are_those_of_rfc_8785() {
    let numbers = "[333333333.33333329, 1E30, 4.50, 2e-3, 0.000000000000000000000000001, -0.0, 10.0]";
    assert_eq!(canonical_text(numbers).unwrap(), "[333333333.3333333,1e+30,4.5,0.002,1e-27,0,10]");
    // Keys sort by UTF-16 code units, so an emoji comes before U+FB33.
    assert_eq!(
        canonical_text(r#"{"\ufb33":1,"😀":2,"1":3,"\r":4}"#).unwrap(),
        "{\"\\r\":4,\"1\":3,\"😀\":2,\"\u{fb33}\":1}"
    );
}

#[test]
fn different_integers_never_share_canonical_bytes() {
    for exact in ["9007199254740992", "-9007199254740994", "10000000000000000000"] {
        assert_eq!(canonical_text(exact).unwrap(), exact);
    }
    for inexact in ["9007199254740993", "1152921504606846976", "1152921504606847000", "18446744073709551615"] {
        assert_eq!(canonical_text(inexact), Err(Rule::NumberRange), "{inexact}");
    }
    assert_eq!(canonical::to_vec(&json!({ "a": [u64::MAX] })).unwrap_err().pointer(), "/a/0");
}

#[test]
fn an_integer_that_parsing_has_rounded_is_refused() {
    for rounded in ["18446744073709551617", "18446744073709551618", "-9223372036854775809", "20000000000000000001"] {
        let parsed: Value = serde_json::from_str(rounded).unwrap();
        assert_eq!(canonical::to_vec(&parsed).unwrap_err().rule(), Rule::NumberRange, "{rounded}");
    }
}

#[test]
fn the_large_floats_of_rfc_8785_keep_their_bytes() {
    let samples = [
        (0x4340_0000_0000_0000, "9007199254740992"),
        (0x4430_0000_0000_0000, "295147905179352830000"),
        (0x444b_1ae4_d6e2_ef4f, "999999999999999900000"),
        (0x444b_1ae4_d6e2_ef50, "1e+21"),
        (0x44b5_2d02_c7e1_4af5, "9.999999999999997e+22"),
        (0xffef_ffff_ffff_ffff, "-1.7976931348623157e+308"),
    ];
    for (bits, text) in samples {
        assert_eq!(canonical::to_vec(&json!(f64::from_bits(bits))).unwrap(), text.as_bytes());
    }
    assert_eq!(canonical_text("[1e19, 1e20]").unwrap(), "[10000000000000000000,100000000000000000000]");
}

#[test]
fn a_digest_fits_the_fields_of_the_schemas() {
    let digest = canonical::digest(&json!({})).unwrap();
    assert_eq!(digest.to_hex(), "44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a");
    assert_eq!(
        govp::v0_1::Digest::builder().value(digest.to_base64url()).build().unwrap().value,
        "RBNvo1WzZ4oRRq0W9-hknpT7T8If536DEMBg9hyq_4o"
    );
    assert!(agent_evidence::openreceipt::v1::Sha256::new(digest.to_hex()).is_ok());
}

#[test]
fn a_digest_goes_into_the_setters_of_both_formats() {
    let digest = canonical::digest(&json!({})).unwrap();
    let subject = Subject::builder().type_("action").content_sha256(digest).build().unwrap();
    assert_eq!(subject.content_sha256, digest.to_hex());
    let read = ReadItem::builder().source("policy").sha256(Some(&digest)).build().unwrap();
    assert_eq!(read.sha256, Some(subject.content_sha256));

    let commitment = govp::v0_1::Commitment::builder().method("sha-256").representation("JCS-RFC8785").value(digest);
    assert_eq!(commitment.build().unwrap().value, digest.to_base64url());
    let result = govp::v0_1::ActionResult::builder().status("succeeded").digest(digest).build().unwrap();
    assert_eq!(result.digest.unwrap().value, digest.to_base64url());
}

#[derive(Serialize)]
enum Shape {
    Unit,
    Newtype(f32),
    Tuple(char, f64),
    Struct { z: Option<u8>, a: i128 },
}

#[derive(Serialize)]
struct Call<T> {
    tool: &'static str,
    #[serde(flatten)]
    rest: T,
}

#[test]
fn any_serializable_value_has_the_bytes_of_its_json() {
    let shapes = [Shape::Unit, Shape::Newtype(0.85), Shape::Tuple('é', 10.0), Shape::Struct { z: None, a: -1 }];
    let call = Call { tool: "search", rest: BTreeMap::from([(2, &shapes[..]), (10, &[])]) };
    assert_eq!(
        String::from_utf8(canonical::to_vec(&call).unwrap()).unwrap(),
        r#"{"10":[],"2":["Unit",{"Newtype":0.85},{"Tuple":["é",10]},{"Struct":{"a":-1,"z":null}}],"tool":"search"}"#
    );
    assert_eq!(canonical::to_vec("text").unwrap(), br#""text""#);

    let text = fixture("haltere/approved");
    assert_eq!(canonical::digest(&Evidence::from_json(&text).unwrap()), canonical::digest(&value(&text)));
}

#[test]
fn a_value_that_is_not_json_is_refused_at_its_place() {
    fn refusal(value: &impl Serialize) -> (Rule, String) {
        let error = canonical::digest(value).unwrap_err();
        (error.rule(), error.pointer().to_owned())
    }
    assert_eq!(refusal(&[Shape::Unit, Shape::Tuple('a', f64::NAN)]), (Rule::NumberRange, "/1/Tuple/1".into()));
    assert_eq!(refusal(&Shape::Struct { z: None, a: 1 << 100 }), (Rule::NumberRange, "/Struct/a".into()));
    assert_eq!(refusal(&Call { tool: "a", rest: json!({ "tool": "b" }) }), (Rule::DuplicateKey, "/tool".into()));
    assert_eq!(refusal(&BTreeMap::from([((1, 2), 3)])).0, Rule::Type);

    let nested = |depth| (0..depth).fold(json!(1), |inner, _| Value::Array(vec![inner]));
    assert!(canonical::digest(&nested(127)).is_ok());
    assert_eq!(refusal(&nested(128)), (Rule::Depth, "/0".repeat(127)));
}

#[test]
fn an_invalid_edit_keeps_its_rule_and_pointer() {
    fn refusal(value: &impl agent_evidence::runtime::Exact) -> agent_evidence::Error {
        canonical::digest(value).unwrap_err()
    }
    let mut receipt = agent_evidence::haltere::v0_1::Receipt::from_json(fixture("haltere/approved")).unwrap();
    receipt.actor.extra.insert("role".into(), 7.into());
    assert_eq!(refusal(&receipt), receipt.validate().unwrap_err());
    let error = refusal(&vec![receipt]);
    assert_eq!((error.rule(), error.pointer()), (Rule::Misplaced, "/0/actor/role"));
}

#[test]
fn signatures_agree_with_the_other_implementation() {
    assert_eq!(SIGNED.lines().count(), 4);
    for line in SIGNED.lines() {
        let theirs = Receipt::from_json(line).unwrap();
        assert_eq!(theirs.verify(&key().verifying_key()), Ok(()));

        // Ed25519 is deterministic, so the same bytes mean that theirs accepts ours.
        let mut ours = theirs.clone();
        ours.signature = None;
        assert_eq!(ours.digest(), theirs.digest());
        ours.sign(&key()).unwrap();
        assert_eq!(ours, theirs);
    }
}

/// Each document that differs from `document` in one value, or lacks one member or item.
fn tampered(document: &Value) -> Vec<Value> {
    match document {
        Value::String(text) => ["0", "1", "A"]
            .map(|c| {
                json!(text.char_indices().nth(3).map_or(c.to_owned(), |(at, old)| format!(
                    "{}{c}{}",
                    &text[..at],
                    &text[at + old.len_utf8()..]
                )))
            })
            .to_vec(),
        Value::Number(_) => vec![json!(1)],
        Value::Array(items) => (0..items.len())
            .flat_map(|at| {
                tampered(&items[at])
                    .into_iter()
                    .map(|item| vec![item])
                    .chain([vec![]])
                    .map(move |item| [&items[..at], &item, &items[at + 1..]].concat().into())
            })
            .collect(),
        Value::Object(members) => (members.iter())
            .flat_map(|(name, member)| {
                let others = move || members.clone().into_iter().filter(move |(other, _)| other != name);
                tampered(member)
                    .into_iter()
                    .map(Some)
                    .chain([None])
                    .map(move |member| others().chain(member.map(|member| (name.clone(), member))).collect())
            })
            .collect(),
        _ => Vec::new(),
    }
}

#[test]
fn any_changed_value_fails() {
    let mut tried = 0;
    for original in SIGNED.lines().map(value) {
        let changed = tampered(&original).into_iter().filter(|document| *document != original);
        for receipt in changed.filter_map(|document| serde_json::from_value::<Receipt>(document).ok()) {
            assert!(receipt.verify(&key().verifying_key()).is_err(), "{receipt:?}");
            tried += 1;
        }
    }
    assert!(tried > 100, "{tried}");
}

#[test]
fn each_failure_has_its_own_error() {
    let (trusted, other) = (key().verifying_key(), SigningKey::from_bytes(&[8; 32]));
    let mut receipt = Receipt::from_json(fixture("openreceipt/full")).unwrap();
    assert_eq!(receipt.verify(&trusted), Err(VerifyError::Unsigned));
    receipt.sign(&other).unwrap();
    assert_eq!(receipt.verify(&trusted), Err(VerifyError::OtherKey));

    receipt.sign(&key()).unwrap();
    let changed = |change: &dyn Fn(&mut Receipt)| {
        let mut copy = receipt.clone();
        change(&mut copy);
        copy.verify(&trusted)
    };
    assert_eq!(changed(&|receipt| receipt.nonce = None), Err(VerifyError::BadSignature));
    assert_eq!(
        changed(&|receipt| receipt.signature.as_mut().unwrap().signature = "AAAA".parse().unwrap()),
        Err(VerifyError::Malformed)
    );
    assert_eq!(
        changed(&|receipt| receipt.signature.as_mut().unwrap().public_key = "?".parse().unwrap()),
        Err(VerifyError::Malformed)
    );
    assert!(matches!(
        changed(&|receipt| receipt.subject.content_bytes = Some(u64::MAX)),
        Err(VerifyError::NotCanonical(_))
    ));
}

#[test]
fn a_signature_from_elsewhere_is_attached_only_if_it_verifies() {
    let mut receipt = Receipt::from_json(fixture("openreceipt/minimal")).unwrap();
    let over_the_hash = key().sign(receipt.digest().unwrap().as_bytes());
    assert_eq!(receipt.attach_signature(&key().verifying_key(), &over_the_hash), Err(VerifyError::BadSignature));
    assert_eq!(receipt.signature, None);

    receipt.attach_signature(&key().verifying_key(), &key().sign(&receipt.bytes_to_sign().unwrap())).unwrap();
    assert_eq!(receipt.verify(&key().verifying_key()), Ok(()));
}
