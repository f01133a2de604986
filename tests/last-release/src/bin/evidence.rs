//! The examples of `docs/agent-evidence.md`, each in a function.

fn edit() -> Result<(), agent_evidence::Error> {
    use agent_evidence::trust_graduation::v0_1::EvidenceRow;
    use agent_evidence::{Rule, serde_json};

    let mut row = EvidenceRow::from_json(r#"{"action_class": "email.send", "label": "sent", "date": "2026-03-04"}"#)?;
    row.date = "2026-03-05".parse()?;
    let mut row = row.into_builder().decision_weight(0.5).extra("workspace", "sales").build()?;

    // What a type cannot rule out, `validate`, `build` and serializing refuse.
    row.extra.insert("label".into(), 7.into());
    assert_eq!(row.validate().unwrap_err().rule(), Rule::Misplaced);
    assert!(serde_json::to_string(&row).is_err());
    Ok(())
}

fn timestamps() -> Result<(), agent_evidence::Error> {
    use agent_evidence::govp::v0_1::Timestamp;

    assert!(Timestamp::new("2026-03-04T05:06:07Z")? < Timestamp::new("2026-03-04T05:06:07.5Z")?);
    Ok(())
}

mod logs {
    use agent_evidence::ed25519_dalek::VerifyingKey;
    use agent_evidence::{Evidence, LogReader};

    pub fn verify_all(log: impl std::io::BufRead, trusted: &VerifyingKey) {
        for record in LogReader::new(log) {
            match record.map(|record| (record.line, record.evidence)) {
                Ok((line, Evidence::OpenreceiptV1(receipt))) => println!("line {line}: {:?}", receipt.verify(trusted)),
                Ok((line, other)) => println!("line {line}: {}", other.format()),
                Err(error) => println!("{error}"),
            }
        }
    }
}

fn signing() -> Result<(), Box<dyn std::error::Error>> {
    use agent_evidence::ed25519_dalek::{Signer, SigningKey};
    use agent_evidence::openreceipt::v1::{Decision, Reader, Receipt, Subject};
    use agent_evidence::{VerifyError, canonical, serde_json::json};

    let arguments = json!({ "invoice": 2291, "amount": 120.5 });
    let mut receipt = Receipt::builder()
        .subject(Subject::builder().type_("action").content_sha256(canonical::digest(&arguments)?))
        .reader(Reader::builder().agent("gateway"))
        .decision(Decision::Allow)
        .issued_at(std::time::SystemTime::now())
        .build()?;

    let elsewhere = SigningKey::from_bytes(&[7; 32]);
    assert_eq!(receipt.verify(&elsewhere.verifying_key()), Err(VerifyError::Unsigned));
    let signature = elsewhere.sign(&receipt.bytes_to_sign()?);
    receipt.attach_signature(&elsewhere.verifying_key(), &signature)?;
    receipt.verify(&elsewhere.verifying_key())?;
    Ok(())
}

fn other_crates() -> Result<(), agent_evidence::Error> {
    use agent_evidence::{DateTime, sap::v2026_10_21::Policy};

    let text: DateTime = "2026-03-04T06:06:07.500+01:00".parse()?;
    assert_eq!(jiff::Timestamp::try_from(&text)?.to_string(), "2026-03-04T05:06:07.5Z");
    assert_eq!(text, "2026-03-04T06:06:07.500+01:00");

    assert_eq!(schemars::schema_for!(Policy).as_value()["properties"]["min_quality"]["maximum"], 1);
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    edit()?;
    timestamps()?;
    signing()?;
    other_crates()?;
    let trusted = agent_evidence::ed25519_dalek::SigningKey::from_bytes(&[7; 32]).verifying_key();
    logs::verify_all(&std::fs::read("signed.jsonl")?[..], &trusted);
    Ok(())
}
