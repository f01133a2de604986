//! Haltere's rules.

use std::collections::HashMap;

use super::memory::{Memory, in_table};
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

/// The first half of an id's SHA-256, so that an id of any length costs the same.
type Fingerprint = [u8; 16];

/// Where each id was first used.
#[derive(Debug, Default)]
pub(super) struct Ids(HashMap<Fingerprint, Location>);

impl Ids {
    pub fn add(&mut self, id: &str, at: Location, memory: &mut Memory, found: &mut Vec<Finding>) {
        let digest = Digest::of_bytes(id);
        let fingerprint = std::array::from_fn(|index| digest.as_bytes()[index]);
        if let Some(&first) = self.0.get(&fingerprint) {
            let message = format!("the id {} has been used before", quoted(id));
            found.push(Finding::new(RuleId::HaltereDuplicateId, at, "/id", message).and(first));
        } else if memory.take(in_table::<(Fingerprint, Location)>()) {
            self.0.insert(fingerprint, at);
        }
    }
}
