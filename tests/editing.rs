//! Building and editing values, and that no edit gets an invalid document written.

pub mod support;

use agent_evidence::govp::v0_1 as govp;
use agent_evidence::haltere::v0_1 as haltere;
use agent_evidence::openreceipt::v1 as openreceipt;
use agent_evidence::sap::v2026_10_21 as sap;
use agent_evidence::trust_graduation::v0_1::EvidenceRow;
use agent_evidence::{Error, Null, Nullable, Rule};
use serde::Serialize;
use serde_json::{Value, json};
use support::{fixture, value};

type Outcome = Result<(), Error>;

/// Asserts that `edited` is written as the fixture `name` with just `changes`.
fn assert_written(edited: &impl Serialize, name: &str, changes: &[(&str, Value)]) {
    let mut expected = value(&fixture(name));
    changes.iter().for_each(|(pointer, new)| *expected.pointer_mut(pointer).unwrap() = new.clone());
    assert_eq!(value(&serde_json::to_string(edited).unwrap()), expected);
}

fn refusal<T: std::fmt::Debug>(result: Result<T, Error>) -> (String, Rule) {
    let error = result.unwrap_err();
    (error.pointer().to_owned(), error.rule())
}

#[track_caller]
fn assert_unwritable(document: &impl Serialize, validated: Outcome, pointer: &str, rule: Rule) {
    assert_eq!(refusal(validated), (pointer.to_owned(), rule));
    assert!(serde_json::to_string(document).unwrap_err().to_string().starts_with(pointer));
    assert!(serde_json::to_value(document).is_err());
}

#[test]
fn govp_is_read_edited_and_written() -> Outcome {
    let mut claims = govp::AgentClaims::from_json(fixture("govp/execution"))?;
    claims.result.status = govp::ResultStatus::Failed;
    claims.actor.id = claims.protocol.peer_id.clone();
    let withheld = claims.privacy.withheld_fields.as_mut().unwrap();
    assert_eq!(refusal(withheld.try_push("result.note")), ("/2".to_owned(), Rule::UniqueItems));
    withheld.try_push("actor.id")?;
    let withheld = json!(["arguments.iban", "result.note", "actor.id"]);
    assert_written(
        &claims,
        "govp/execution",
        &[("/result/status", json!("failed")), ("/actor/id", json!("ledger")), ("/privacy/withheld_fields", withheld)],
    );
    Ok(())
}

#[test]
fn openreceipt_is_read_edited_and_written() -> Outcome {
    let mut receipt = openreceipt::Receipt::from_json(fixture("openreceipt/full"))?;
    receipt.subject.label = Some("Q3".parse()?);
    receipt.checks.as_mut().unwrap()[1].result = openreceipt::CheckResult::Pass;
    let receipt = receipt.into_builder().nonce("77aa").build()?;
    assert_written(
        &receipt,
        "openreceipt/full",
        &[("/subject/label", json!("Q3")), ("/checks/1/result", json!("pass")), ("/nonce", json!("77aa"))],
    );
    Ok(())
}

#[test]
fn haltere_is_read_edited_and_written() -> Outcome {
    let mut receipt = haltere::Receipt::from_json(fixture("haltere/approved"))?;
    receipt.approval = Some(Nullable::Null);
    receipt.extra.insert("region".into(), "us".into());
    assert_eq!(refusal(receipt.checks.try_pop()).1, Rule::MinItems);
    assert_written(&receipt, "haltere/approved", &[("/approval", Value::Null), ("/region", json!("us"))]);
    Ok(())
}

#[test]
fn a_trust_row_is_read_edited_and_written() -> Outcome {
    let mut row = EvidenceRow::from_json(fixture("trust-graduation/full"))?;
    row.evidence_weight = Some((-0.5).try_into()?);
    row.metadata.as_mut().unwrap().insert("edit_distance".into(), 0.into());
    assert_written(
        &row,
        "trust-graduation/full",
        &[("/evidence_weight", json!(-0.5)), ("/metadata/edit_distance", json!(0))],
    );
    Ok(())
}

#[test]
fn sap_is_read_edited_and_written() -> Outcome {
    let mut envelope = sap::Envelope::from_json(fixture("sap/receipt-failed"))?;
    let sap::Payload::Receipt(receipt) = &mut envelope.payload else { panic!("not a receipt") };
    receipt.status = sap::Status::Verified(sap::Verification::builder().method("replay").reference("run-9").build()?);
    receipt.metrics.cost_usd.try_edit(|metric| metric.basis = sap::Basis::Unknown)?;

    let too_good = sap::Basis::Measured(sap::Known::builder().value(1.5).source("judge").build()?);
    assert_eq!(
        refusal(receipt.metrics.quality_proxy.try_edit(|metric| metric.basis = too_good)),
        ("/value".to_owned(), Rule::Maximum)
    );
    assert_eq!(
        refusal(receipt.metrics.energy_kwh.try_edit(|metric| metric.unit = sap::Unit::Usd)),
        ("/unit".to_owned(), Rule::Const)
    );

    let changes = [
        ("/payload/status", json!("verified")),
        ("/payload/verification", json!({ "method": "replay", "reference": "run-9" })),
        (
            "/payload/metrics/cost_usd",
            json!({ "value": null, "unit": "USD", "basis": "unknown", "source": null, "scope": "one task" }),
        ),
    ];
    assert_written(&envelope, "sap/receipt-failed", &changes);
    Ok(())
}

#[test]
fn a_builder_reports_a_bad_or_missing_value_by_its_full_pointer() -> Outcome {
    let receipt =
        || openreceipt::Receipt::from_json(fixture("openreceipt/minimal")).map(openreceipt::Receipt::into_builder);
    let check = |name: &str| openreceipt::Check::builder().name(name).result("pass");
    assert_eq!(
        refusal(receipt()?.checks([check("a"), check(&"b".repeat(121))]).build()),
        ("/checks/1/name".to_owned(), Rule::MaxLength)
    );
    assert_eq!(refusal(receipt()?.checks((0..21).map(|_| check("a"))).build()), ("/checks".to_owned(), Rule::MaxItems));
    assert_eq!(
        refusal(receipt()?.reader(openreceipt::Reader::builder()).build()),
        ("/reader/agent".to_owned(), Rule::Required)
    );

    let metric =
        sap::Metric::builder().scope("one task").basis_measured(sap::Known::builder().value(f64::NAN).source("meter"));
    let offer = sap::Offer::builder()
        .option_id("a")
        .locality("remote")
        .human_review_available(true)
        .metrics(sap::Metrics::builder().energy_kwh(metric));
    let built = sap::Envelope::from_json(fixture("sap/offer"))?.into_builder().payload_offer(offer).build();
    assert_eq!(refusal(built), ("/payload/metrics/energy_kwh/value".to_owned(), Rule::NumberRange));
    Ok(())
}

#[test]
fn a_builder_takes_plain_values_and_fills_in_constants() -> Outcome {
    let (label, size): (Option<String>, usize) = (None, 12);
    let subject = openreceipt::Subject::builder()
        .type_("prompt")
        .content_sha256("a".repeat(64))
        .label(label)
        .content_bytes(Some(size));
    let receipt = openreceipt::Receipt::builder()
        .subject(subject)
        .reader(openreceipt::Reader::builder().agent(String::from("gateway")))
        .uncertainties("a b".split(' '))
        .decision(openreceipt::Decision::Deny)
        .issued_at("2026-03-04T05:06:07Z")
        .build()?;
    let written = serde_json::to_value(&receipt).unwrap();
    assert_eq!(written["subject"], json!({ "type": "prompt", "content_sha256": "a".repeat(64), "content_bytes": 12 }));
    assert_eq!(
        [&written["schema"], &written["disclaimer"]],
        [openreceipt::Receipt::SCHEMA, openreceipt::Receipt::DISCLAIMER]
    );
    assert_eq!(receipt.uncertainties.unwrap(), ["a", "b"]);

    let refused = || haltere::Receipt::from_json(fixture("haltere/refused")).map(haltere::Receipt::into_builder);
    assert_eq!(refused()?.approval(Null).build()?.approval, Some(Nullable::Null));
    assert_eq!(refused()?.approval(None::<haltere::Approval>).build()?.approval, None);
    assert_eq!(refused()?.extra("attempt", 2).build()?.extra["attempt"], 2);

    let sap::Payload::Decision(decision) = sap::Envelope::from_json(fixture("sap/decision"))?.payload else {
        panic!("not a decision")
    };
    assert!(decision.into_builder().selected_offer_id(None::<&str>).build()?.selected_offer_id.is_null());
    Ok(())
}

#[test]
fn a_rule_between_public_fields_is_checked_on_writing() -> Outcome {
    let mut claims = govp::AgentClaims::from_json(fixture("govp/execution"))?;
    claims.action.target_commitment = None;
    assert_unwritable(&claims, claims.validate(), "/action/target_commitment", Rule::DependentRequired);
    assert_eq!(refusal(claims.into_builder().build()).0, "/action/target_commitment");
    Ok(())
}

#[test]
fn a_declared_name_among_the_undeclared_members_is_not_written() -> Outcome {
    // Whether the field is there, so that the key would repeat, or absent, so that the value would go unchecked.
    for name in ["label", "decision_weight"] {
        let mut row = EvidenceRow::from_json(fixture("trust-graduation/minimal"))?;
        row.extra.insert(name.into(), 7.into());
        assert_unwritable(&row, row.validate(), &format!("/{name}"), Rule::Misplaced);
    }
    let mut receipt = haltere::Receipt::from_json(fixture("haltere/approved"))?;
    receipt.checks[0].extra.insert("detail".into(), Value::Null);
    assert_unwritable(&receipt, receipt.validate(), "/checks/0/detail", Rule::Misplaced);
    Ok(())
}

#[test]
fn a_value_too_deep_to_be_read_back_is_not_written() -> Outcome {
    let mut row = EvidenceRow::from_json(fixture("trust-graduation/minimal"))?;
    row.extra.insert("x".into(), (0..127).fold(Value::Null, |inner, _| json!([inner])));
    assert_eq!(refusal(row.validate()).1, Rule::Depth);
    assert!(serde_json::to_string(&row).is_err());
    Ok(())
}
