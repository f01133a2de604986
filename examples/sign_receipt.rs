//! Emits a signed OpenReceipt as one line of JSON.
//!
//! `cargo run --example sign_receipt --features signing`

use agent_evidence::canonical::Digest;
use agent_evidence::ed25519_dalek::SigningKey;
use agent_evidence::openreceipt::v1::{Check, CheckResult, Decision, Reader, Receipt, Subject, SubjectType};
use agent_evidence::serde_json;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // A real key comes from a key store, and its public half goes to the auditors by another way.
    let key = SigningKey::from_bytes(&[7; 32]);
    let content = "Revenue rose 4% in the third quarter.";

    let subject = Subject::builder()
        .type_(SubjectType::Document)
        .content_sha256(Digest::of_bytes(content).to_hex())
        .content_bytes(content.len())
        .label("Q3 report");
    let mut receipt = Receipt::builder()
        .subject(subject)
        .reader(Reader::builder().agent("gateway"))
        .checks([Check::builder().name("no personal data").result(CheckResult::Pass)])
        .decision(Decision::Allow)
        .issued_at("2026-03-04T05:06:07Z")
        .build()?;
    receipt.sign(&key)?;

    let line = serde_json::to_string(&receipt)?;
    Receipt::from_json(&line)?.verify(&key.verifying_key())?;
    eprintln!("signed and verified {}", receipt.digest()?);
    println!("{line}");
    Ok(())
}
