//! agent-evidence in use.

use agent_evidence::{Evidence, EvidenceError, Format, LogErrorKind, LogReader, Nullable, Record, Rule, serde_json};

use crate::{Checked, refusal};

fn govp() -> Result<String, agent_evidence::Error> {
    use agent_evidence::govp::v0_1::*;

    let hash = "47DEQpj8HBSa-_TImW-5JCeuQeRkm5NMpJWZG3hSuFU";
    let input = Commitment::builder()
        .method(CommitmentMethod::Sha256)
        .representation(CommitmentRepresentation::JcsRfc8785)
        .value(hash);
    let action = Action::builder()
        .class(ActionClass::Read)
        .name("get_invoice")
        .provider_id("ledger")
        .input_commitment(input)
        .impact(Impact::Low)
        .side_effect(SideEffect::ReadOnly)
        .digest(Digest::builder().value(hash));
    let observation = Observation::builder()
        .class(ObservationClass::GatewayObserved)
        .capture_point(CapturePoint::builder().id("gateway-1").role(CapturePointRole::Gateway))
        .captured_at("2026-03-04T05:06:07Z")
        .time_assurance(TimeAssurance::SelfAsserted);
    let claims = AgentClaims::builder()
        .event_type(EventType::ToolCallSucceeded)
        .receipt_role(ReceiptRole::Execution)
        .actor(Actor::builder().id("agent:billing").kind(ActorKind::Agent).role(ActorRole::Executor))
        .protocol(Protocol::builder().family("mcp").revision("2025-06-18").operation("tools/call").peer_id("ledger"))
        .action(action)
        .result(ActionResult::builder().status(ResultStatus::Succeeded))
        .observation(observation)
        .causal_links(Vec::<CausalLink>::new())
        .privacy(
            Privacy::builder().mode("minimal").disclosure_policy("none").commitments(Vec::<FieldCommitment>::new()),
        )
        .build()?;
    assert!(claims.action.impact < Impact::Critical && AgentClaims::PROFILE_VERSION == "0.1.0-draft.1");
    assert_eq!(refusal(claims.protocol.clone().into_builder().revision("latest").build()).0, "/revision");
    claims.to_json()
}

fn openreceipt() -> Result<String, Box<dyn std::error::Error>> {
    use agent_evidence::openreceipt::v1::{Decision, Reader, Receipt, Subject};

    let receipt = Receipt::builder()
        .subject(Subject::builder().type_("action").content_sha256("0".repeat(64)))
        .reader(Reader::builder().agent("gateway"))
        .decision(Decision::Allow)
        .issued_at("2026-03-04T05:06:07Z")
        .build()?;

    #[cfg(feature = "signing")]
    {
        use agent_evidence::ed25519_dalek::{Signer, SigningKey};
        use agent_evidence::{VerifyError, canonical};

        let (key, mut signed, mut attached) = (SigningKey::from_bytes(&[7; 32]), receipt.clone(), receipt.clone());
        assert_eq!(receipt.verify(&key.verifying_key()), Err(VerifyError::Unsigned));
        signed.sign(&key)?;
        signed.verify(&key.verifying_key())?;
        attached.attach_signature(&key.verifying_key(), &key.sign(&receipt.bytes_to_sign()?))?;
        assert_eq!(attached, signed);
        assert_eq!(signed.digest()?.to_hex(), canonical::digest(&receipt)?.to_hex());
        assert_eq!(canonical::to_vec(&serde_json::json!({ "b": 1.0, "a": 1e21 }))?, br#"{"a":1e+21,"b":1}"#);
    }
    Ok(receipt.to_json()?)
}

fn haltere() -> Result<String, agent_evidence::Error> {
    use agent_evidence::haltere::v0_1::{Approval, CheckResult, Receipt};

    let mut receipt = Receipt::from_json(
        r#"{"id": "op-1", "ts": "2026-03-04T05:06:07Z", "operation": "refund", "region": "eu", "approval": null,
            "actor": {"id": "billing", "role": "operator"}, "context": [], "agent": {}, "code": {}, "effect": {},
            "checks": [{"name": "limit", "policy": "refunds@4", "result": "fail"}]}"#,
    )?;
    assert!(receipt.approval == Some(Nullable::Null) && receipt.extra["region"] == "eu");
    assert_eq!(refusal(receipt.checks.try_pop()).1, Rule::MinItems);
    receipt.checks[0].result = CheckResult::Pass;
    let approval = Approval::builder().name("Lead").role("approver").ts("2026-03-04T05:00:00Z");
    receipt.into_builder().approval(approval).build()?.to_json()
}

fn trust_graduation() -> Result<String, agent_evidence::Error> {
    use agent_evidence::trust_graduation::v0_1::EvidenceRow;

    let mut row = EvidenceRow::from_json(r#"{"action_class": "email.send", "label": "sent", "date": "2026-03-04"}"#)?;
    row.date = "2026-03-05".parse()?;
    row.into_builder().decision_weight(0.5).extra("workspace", "sales").build()?.to_json()
}

fn sap() -> Result<String, agent_evidence::Error> {
    use agent_evidence::sap::v2026_10_21::builder::MetricBuilder;
    use agent_evidence::sap::v2026_10_21::*;

    let metric = || -> MetricBuilder {
        Metric::builder().scope("one task").basis_estimated(Known::builder().value(0.5).source("model"))
    };
    let metrics = Metrics::builder()
        .energy_kwh(metric())
        .carbon_gco2e(metric().basis(Basis::Unknown))
        .cost_usd(metric())
        .latency_ms(metric())
        .quality_proxy(metric());
    let proof = Verification::builder().method("test").reference("run-17");
    let envelope = Envelope::builder()
        .id("receipt-1")
        .exchange_id("exchange-1")
        .created_at("2026-10-21T14:00:00Z")
        .operation(Operation::builder().task_class("text.summarization").sensitivity(Sensitivity::Confidential))
        .payload_receipt(Receipt::builder().offer_id("offer-1").status_verified(proof).metrics(metrics))
        .build()?;
    match &envelope.payload {
        Payload::Receipt(Receipt { status: Status::Verified(proof), metrics, .. }) => {
            assert!(proof.method == "test" && metrics.energy_kwh.unit == Unit::Kwh);
        }
        Payload::Receipt(_) | Payload::Offer(_) | Payload::Decision(_) => panic!("{envelope:?}"),
    }
    envelope.to_json()
}

pub fn check() -> Checked {
    let documents = [govp()?, openreceipt()?, haltere()?, trust_graduation()?, sap()?];
    let formats = [
        Format::GovpV0_1,
        Format::OpenreceiptV1,
        Format::HaltereV0_1,
        Format::TrustGraduationV0_1,
        Format::SapV2026_10_21,
    ];
    let log = documents.join("\n") + "\n{}\n";
    let mut records = LogReader::new(log.as_bytes()).max_line_length(1 << 16);
    for (number, (json, format)) in (1..).zip(documents.iter().zip(formats)) {
        let Record { line, evidence, .. } = records.next().ok_or("the log is short")??;
        assert_eq!((line, evidence.format()), (number, format));
        assert!(evidence == format.read(json)? && evidence == serde_json::from_str::<Evidence>(json)?);
        assert_eq!(serde_json::to_string(&evidence)?, *json);
    }
    let error = records.next().ok_or("the log is short")?.unwrap_err();
    assert!(error.line == 6 && matches!(error.kind, LogErrorKind::Evidence(EvidenceError::Unrecognized)));

    assert!(matches!(Evidence::from_json(&documents[4])?, Evidence::SapV2026_10_21(_)));
    assert_eq!(Format::GovpV0_1.module(), "govp::v0_1");
    match Evidence::from_json(documents[0].replace("\"low\"", "\"slight\"")) {
        Err(EvidenceError::Invalid { format: Format::GovpV0_1, error, .. }) => {
            assert_eq!(error.pointer(), "/action/impact")
        }
        other => panic!("{other:?}"),
    }
    Ok(())
}
