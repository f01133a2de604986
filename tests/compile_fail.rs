//! What SAP's schema forbids cannot be written in Rust.

#[path = "support/outside.rs"]
pub mod outside;

use outside::{Outside, checkout};

/// Each statement, and the error that it must get. Those with none show that the setting is otherwise sound.
const CASES: &[(&str, Option<&str>)] = &[
    ("receipt.status = Status::Verified(proof); metric.basis = Basis::Measured(known);", None),
    ("envelope.payload = Payload::Offer(offer); receipt.metrics.cost_usd = other.cost_usd;", None),
    // `kind` and `payload` cannot disagree.
    ("envelope.payload = Payload::Receipt(offer);", Some("E0308")),
    ("envelope.kind = \"sap.offer\";", Some("E0609")),
    // An unknown metric has no value, and a known one has both value and source.
    ("metric.basis = Basis::Unknown(known);", Some("E0618")),
    ("metric.basis = Basis::Measured;", Some("E0308")),
    ("known.value = None;", Some("E0308")),
    ("known.source = agent_evidence::Nullable::Null;", Some("E0308")),
    // Each metric's unit is fixed, and quality is at most 1.
    ("receipt.metrics.energy_kwh.unit = Unit::Usd;", Some("E0594")),
    ("receipt.metrics.energy_kwh = other.cost_usd;", Some("E0308")),
    ("receipt.metrics.energy_kwh = metric;", Some("E0308")),
    ("receipt.metrics.quality_proxy.basis = Basis::Measured(known);", Some("E0594")),
    // Only a verified receipt has a verification, and it must.
    ("receipt.status = Status::Reported(proof);", Some("E0618")),
    ("receipt.status = Status::Verified;", Some("E0308")),
    ("receipt.verification = Some(proof);", Some("E0609")),
];

#[test]
fn contradictions_do_not_compile() {
    let program = Outside::new("contradictions", "agent-evidence", checkout());
    let parameters = "mut envelope: Envelope, mut receipt: Receipt, offer: Offer, other: Metrics, mut metric: Metric, mut known: Known, proof: Verification";
    for (statement, expected) in CASES {
        program.file(
            "src/lib.rs",
            format!(
                "#![allow(unused)]\nuse agent_evidence::sap::v2026_10_21::*;\nfn f({parameters}) {{ {statement} }}\n"
            ),
        );
        match (program.cargo(&["check"]), expected) {
            (Ok(_), None) => {}
            (Err(output), Some(code)) if output.contains(&format!("error[{code}]")) => {}
            (outcome, _) => panic!("`{statement}` should give {expected:?}: {outcome:?}"),
        }
    }
}
