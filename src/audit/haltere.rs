//! Haltere's rules.

use super::memory::Memory;
use super::seen::Seen;
use super::{Finding, Location, RuleId, quoted};
use crate::canonical::Digest;
use crate::haltere::v0_1::{CheckResult, Effect, Receipt};
use crate::{Nullable, Value};

pub(super) fn check(receipt: &Receipt, at: Location, found: &mut Vec<Finding>) {
    let Some(failed) = receipt.checks.iter().find(|check| check.result == CheckResult::Fail) else { return };
    if let Some(Nullable::Value(_)) = receipt.approval {
        let message = format!("there is an approval, though the check {} failed", quoted(&failed.name));
        found.push(Finding::new(RuleId::HaltereApproval, at, "/approval", message));
    }
    if !is_empty(&receipt.effect) {
        let message = format!("there is an effect, though the check {} failed", quoted(&failed.name));
        found.push(Finding::new(RuleId::HaltereEffect, at, "/effect", message));
    }
}

/// Whether the effect records no change, as `{"writes": [], "merged": false}` does not.
fn is_empty(effect: &Effect) -> bool {
    let says_nothing = |value: &Value| match value {
        Value::Null | Value::Bool(false) => true,
        Value::Array(items) => items.is_empty(),
        Value::Object(members) => members.is_empty(),
        _ => false,
    };
    [&effect.writes, &effect.events].into_iter().flatten().all(Vec::is_empty)
        && effect.merged != Some(true)
        && effect.extra.values().all(says_nothing)
}

pub(super) fn check_id(
    id: &str,
    at: Location,
    ids: &mut Seen<Location>,
    memory: &mut Memory,
    found: &mut Vec<Finding>,
) {
    if let Some(first) = ids.earlier(Digest::of_bytes(id), at, memory) {
        let message = format!("the id {} has been used before", quoted(id));
        found.push(Finding::new(RuleId::HaltereDuplicateId, at, "/id", message).and(first));
    }
}
