//! The audit and the command.
#![cfg(feature = "cli")]

mod command;
mod docs;
mod folders;
mod input;
mod memory;
mod readiness;
mod rules;
mod sap;
mod trust;

use std::path::Path;

use agent_evidence::audit::{Audit, Finding};
use agent_evidence::ed25519_dalek::SigningKey;
use serde_json::{Value, json};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// `document` with each value put at its pointer.
fn edited(mut document: Value, edits: &[(&str, Value)]) -> Value {
    for (pointer, value) in edits {
        let (parent, name) = pointer.rsplit_once('/').unwrap();
        document.pointer_mut(parent).unwrap()[name] = value.clone();
    }
    document
}

/// `tests/fixtures/NAME.json`, edited.
fn fixture(name: &str, edits: &[(&str, Value)]) -> Value {
    let text = std::fs::read(root().join(format!("tests/fixtures/{name}.json"))).unwrap();
    edited(serde_json::from_slice(&text).unwrap(), edits)
}

fn row(class: &str, label: &str, edits: &[(&str, Value)]) -> Value {
    edited(json!({ "action_class": class, "label": label, "date": "2026-03-04" }), edits)
}

/// Rows that are each about an object of their own.
fn rows(class: &str, label: &str, count: usize) -> Vec<Value> {
    (0..count).map(|id| row(class, label, &[("/object_id", json!(id.to_string()))])).collect()
}

/// `tests/audit/inputs/NAME.jsonl`.
fn input_file(name: &str) -> Vec<u8> {
    std::fs::read(root().join(format!("tests/audit/inputs/{name}.jsonl"))).unwrap()
}

/// A receipt that another implementation has signed with [`key`].
fn signed(edits: &[(&str, Value)]) -> Value {
    edited(serde_json::from_str(include_str!("../fixtures/signed.jsonl").lines().next().unwrap()).unwrap(), edits)
}

fn key() -> SigningKey {
    SigningKey::from_bytes(&[7; 32])
}

fn lines(records: &[Value]) -> String {
    records.iter().map(|record| format!("{record}\n")).collect()
}

fn findings(audit: &mut Audit, log: impl AsRef<[u8]>) -> Vec<Finding> {
    let mut found: Vec<Finding> = audit.read(log.as_ref()).map(Result::unwrap).collect();
    found.extend(audit.finish());
    found
}

/// A finding without its message: `2 error sap.local_only /payload/selected_offer_id see 1`.
fn outline(finding: &Finding) -> String {
    let Finding { location, severity, rule, pointer, related, .. } = finding;
    let item = location.item.map(|item| format!("[{item}]")).unwrap_or_default();
    let related: String = related.iter().map(|other| format!(" see {}", other.line)).collect();
    format!("{}{item} {severity} {rule} {pointer}{related}", location.line).trim_end().to_owned()
}

/// Audits `log`, trusting [`key`].
#[track_caller]
fn expect_in(log: impl AsRef<[u8]>, expected: &[&str]) {
    let found = findings(&mut Audit::new().trust(key().verifying_key()), log);
    assert_eq!(found.iter().map(outline).collect::<Vec<_>>(), expected, "{found:#?}");
}

#[track_caller]
fn expect(records: &[Value], expected: &[&str]) {
    expect_in(lines(records), expected);
}
