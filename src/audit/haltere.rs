//! Haltere's rules.

use super::present::*;
use super::{Audit, Finding, Location, RuleId, Rules, quoted, unknown_value};
use crate::canonical::Digest;
use crate::{Nullable, Value, haltere};

for_each_version!(haltere {
    use version::{CheckResult, Effect, Receipt};

    impl Rules for Receipt {
        fn undeclared(&self, name: &str) -> Option<&Value> {
            self.extra.get(name)
        }

        fn check(&self, audit: &mut Audit, at: Location, found: &mut Vec<Finding>) {
            let is_approved = matches!(self.approval.present(), Some(Nullable::Value(_)));
            // A result that a later draft adds may be a kind of failure.
            let unknown = self.checks.iter().position(|it| !matches!(it.result, CheckResult::Pass | CheckResult::Fail));
            if let Some(failed) = self.checks.iter().find(|check| check.result == CheckResult::Fail) {
                if is_approved {
                    let message = format!("there is an approval, though the check {} failed", quoted(&failed.name));
                    found.push(Finding::new(RuleId::HaltereApproval, at, "/approval", message));
                }
                if !is_empty(&self.effect) {
                    let message = format!("there is an effect, though the check {} failed", quoted(&failed.name));
                    found.push(Finding::new(RuleId::HaltereEffect, at, "/effect", message));
                }
            } else if let Some(index) = unknown.filter(|_| is_approved || !is_empty(&self.effect)) {
                found.push(unknown_value(at, &format!("/checks/{index}/result")));
            }
            found.extend(check_id(&self.id, audit, at));
        }
    }

    /// Whether the effect records no change, as `{"writes": [], "merged": false}` does not.
    fn is_empty(effect: &Effect) -> bool {
        // As JSON, so that a member which a later draft declares counts as it did when it was undeclared.
        let Ok(Value::Object(members)) = effect.to_value() else { return false };
        members.values().all(says_nothing)
    }
});

fn says_nothing(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) => true,
        Value::Array(items) => items.is_empty(),
        Value::Object(members) => members.is_empty(),
        _ => false,
    }
}

fn check_id(id: &str, audit: &mut Audit, at: Location) -> Option<Finding> {
    let first = audit.haltere_ids.earlier(Digest::of_bytes(id), at, &mut audit.memory)?;
    let message = format!("the id {} has been used before", quoted(id));
    Some(Finding::new(RuleId::HaltereDuplicateId, at, "/id", message).and(first))
}
