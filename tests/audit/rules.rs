//! The rules of GOVP, Haltere and OpenReceipt, each kept and broken, and the limit on memory.

use agent_evidence::Evidence;
use agent_evidence::audit::{Audit, Signatures};
use agent_evidence::ed25519_dalek::SigningKey;
use agent_evidence::openreceipt::v1::Receipt;
use serde_json::{Value, json};

use crate::{expect, findings, fixture, key, lines, outline, signed};

#[test]
fn a_grant_starts_before_it_ends() {
    let grant = |from: &str, until: &str| {
        let (from, until) = (json!(format!("2026-03-{from}Z")), json!(format!("2026-03-{until}Z")));
        [fixture("govp/grant", &[("/authorization/valid_from", from), ("/authorization/valid_until", until)])]
    };
    for (earlier, later) in [
        ("04T00:00:00", "05T00:00:00"),
        ("04T00:00:00", "04T00:00:00.5"),
        ("04t00:00:09.99", "04T00:00:10.0"),
        ("04T00:00:00.1", "04T00:00:00.1000000000001"),
        ("04T23:59:60", "05T00:00:00"),
    ] {
        expect(&grant(earlier, later), &[]);
        expect(&grant(later, earlier), &["1 warning govp.validity /authorization/valid_until"]);
    }
    let one_instant = ["04T00:00:10", "04t00:00:10", "04T00:00:10.000"];
    for (from, until) in one_instant.into_iter().flat_map(|from| one_instant.map(|until| (from, until))) {
        expect(&grant(from, until), &["1 warning govp.validity /authorization/valid_until"]);
    }
}

#[test]
fn a_bounded_grant_has_a_use_limit() {
    let without_limit = |semantics: &str| {
        let mut grant = fixture("govp/grant", &[("/authorization/use_semantics", json!(semantics))]);
        grant["authorization"].as_object_mut().unwrap().remove("use_limit").unwrap();
        grant
    };
    expect(&[fixture("govp/grant", &[]), without_limit("one_time"), without_limit("unbounded")], &[]);
    expect(&[without_limit("bounded")], &["1 warning govp.use_limit /authorization/use_limit"]);
}

#[test]
fn the_status_agrees_with_the_event() {
    let claims = |event: &str, status: &str| {
        [fixture("govp/execution", &[("/event_type", json!(event)), ("/result/status", json!(status))])]
    };
    for (event, agrees, contradicts) in [
        ("tool.call_succeeded", "succeeded", "failed"),
        ("tool.call_succeeded", "unknown", "not_executed"),
        ("task.completed", "partially_succeeded", "failed"),
        ("tool.task_completed", "failed", "not_executed"),
        ("tool.call_failed", "failed", "succeeded"),
        ("task.failed", "not_executed", "succeeded"),
        ("tool.call_denied", "not_executed", "succeeded"),
        ("task.rejected", "failed", "partially_succeeded"),
    ] {
        expect(&claims(event, agrees), &[]);
        expect(&claims(event, contradicts), &["1 warning govp.status /result/status"]);
    }
    expect(&claims("evidence.received", "failed"), &[]);
}

#[test]
fn a_failed_check_leaves_no_approval() {
    expect(&[fixture("haltere/approved", &[]), fixture("haltere/refused", &[])], &[]);
    expect(&[fixture("haltere/no-approval", &[])], &[]);
    let approval = fixture("haltere/approved", &[])["approval"].take();
    expect(&[fixture("haltere/refused", &[("/approval", approval)])], &["1 error haltere.approval /approval"]);
}

#[test]
fn a_failed_check_leaves_no_effect() {
    let refused = |effect: Value| [fixture("haltere/refused", &[("/effect", effect)])];
    expect(&refused(json!({ "writes": [], "events": [], "merged": false, "deletes": [] })), &[]);
    for effect in
        [json!({ "writes": ["a"] }), json!({ "events": ["a"] }), json!({ "merged": true }), json!({ "paid": 5 })]
    {
        expect(&refused(effect), &["1 error haltere.effect /effect"]);
    }
    let check = |result| json!({ "name": "limit", "policy": "p", "result": result });
    expect(
        &[fixture("haltere/approved", &[("/checks", json!([check("pass"), check("fail")]))])],
        &["1 error haltere.approval /approval", "1 error haltere.effect /effect"],
    );
}

fn receipt(id: &str) -> Value {
    fixture("haltere/refused", &[("/id", json!(id))])
}

#[test]
fn an_id_is_never_used_twice() {
    expect(&["a", "A", "a "].map(receipt), &[]);
    expect(
        &["a", "b", "a", "a"].map(receipt),
        &["3 error haltere.duplicate_id /id see 1", "4 error haltere.duplicate_id /id see 1"],
    );
}

#[test]
fn a_signature_holds_over_the_canonical_bytes() {
    expect(&[signed(&[])], &[]);
    for edit in [("/decision", json!("DENY")), ("/signature/signature", json!("AAAA"))] {
        expect(&[signed(&[edit])], &["1 error openreceipt.signature /signature/signature"]);
    }
    expect(
        &[signed(&[("/signature/public_key", json!("?"))])],
        &["1 error openreceipt.signature /signature/public_key", "1 error openreceipt.untrusted /signature/public_key"],
    );
}

#[test]
fn only_a_trusted_key_verifies() {
    let log = lines(&[signed(&[]), signed(&[("/decision", json!("DENY"))]), fixture("openreceipt/minimal", &[])]);
    let counts = |audit: &Audit| {
        let Signatures { verified, unverified, broken, unsigned, .. } = audit.summary().signatures;
        [verified, unverified, broken, unsigned]
    };
    let stranger = SigningKey::from_bytes(&[8; 32]).verifying_key();
    let (broken, unsigned) = ("2 error openreceipt.signature", "3 error openreceipt.unsigned");
    for (mut audit, expected, expected_counts) in [
        (
            Audit::new(),
            &["1 warning openreceipt.unverified", broken, "2 warning openreceipt.unverified"][..],
            [0, 1, 1, 1],
        ),
        (
            Audit::new().trust(stranger),
            &["1 error openreceipt.untrusted", broken, "2 error openreceipt.untrusted", unsigned],
            [0, 1, 1, 1],
        ),
        (Audit::new().trust(stranger).trust(key().verifying_key()), &[broken, unsigned], [1, 0, 1, 1]),
    ] {
        let found = findings(&mut audit, &log);
        let found: Vec<_> =
            found.iter().map(|it| format!("{} {} {}", it.location.line, it.severity, it.rule)).collect();
        assert_eq!(found, expected);
        assert_eq!(counts(&audit), expected_counts);
    }
}

#[test]
fn a_signed_receipt_counts_once() {
    let mut copy = Receipt::from_json(signed(&[]).to_string()).unwrap();
    let respelled = copy.to_json().unwrap().replace("ed25519", r"\u0065d25519");
    copy.sign(&SigningKey::from_bytes(&[8; 32])).unwrap();
    // The stranger's copy comes first, and does not displace the real receipt.
    let log = format!("{}\n{}\n{respelled}", copy.to_json().unwrap(), signed(&[]));
    let mut audit = Audit::new().trust(key().verifying_key());
    assert_eq!(
        findings(&mut audit, log).iter().map(outline).collect::<Vec<_>>(),
        ["1 error openreceipt.untrusted /signature/public_key", "3 warning openreceipt.duplicate  see 2"]
    );
    let Signatures { verified, unverified, duplicate, .. } = audit.summary().signatures;
    assert_eq!([verified, unverified, duplicate], [1, 1, 1]);
}

#[test]
fn a_receipt_cannot_escape_its_signature_as_another_format() {
    for other in [crate::row("a.b", "sent", &[]), receipt("a")] {
        let mut altered = signed(&[("/decision", json!("DENY"))]);
        altered.as_object_mut().unwrap().extend(other.as_object().unwrap().clone());
        expect(&[altered], &["1 error log.format /schema"]);
    }
}

#[test]
fn records_may_be_given_one_by_one() {
    let (mut audit, evidence) = (Audit::new(), Evidence::from_json(receipt("a").to_string()).unwrap());
    assert_eq!(audit.check(10, &evidence), []);
    assert_eq!(
        audit.check(20, &evidence)[0].to_string(),
        r#"line 20: error[haltere.duplicate_id]: /id: the id "a" has been used before (see line 10)"#
    );
}

#[test]
fn a_full_memory_is_one_error_and_causes_no_false_ones() {
    let mut log = vec![fixture("sap/decision", &[]), fixture("sap/receipt-failed", &[])];
    log.extend((0..100).map(|id| receipt(&id.to_string())));
    log.extend([fixture("sap/offer", &[]), receipt("0")]);
    let found = findings(&mut Audit::new().memory_limit(4096), lines(&log));
    assert_eq!(
        found.iter().map(|finding| finding.rule.as_str()).collect::<Vec<_>>(),
        ["log.memory_limit", "haltere.duplicate_id"]
    );
}

#[test]
fn memory_goes_only_to_what_must_be_remembered() {
    let forgettable = [fixture("govp/grant", &[]), crate::row("a.b", "sent", &[]), fixture("openreceipt/minimal", &[])];
    assert_eq!(findings(&mut Audit::new().memory_limit(0), lines(&forgettable)), []);
    assert_eq!(findings(&mut Audit::new().memory_limit(200), lines(&[receipt(&"x".repeat(10_000))])), []);
}
