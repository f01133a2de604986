//! Which rows are copies of one another.

use super::class::canonical_class;
use super::row::{Row, SharedRow};
use super::weights::weights;
use crate::audit::memory::Memory;
use crate::audit::seen::Seen;
use crate::audit::{Finding, Location, RuleId};
use crate::canonical::Digest;
use crate::serde_json::json;

pub(super) fn check_repeat(
    row: &dyn Row,
    at: Location,
    events: &mut Seen<Location>,
    memory: &mut Memory,
    found: &mut Vec<Finding>,
) {
    if is_identified(&row.shared())
        && let Some(event) = event(row)
        && let Some(first) = events.earlier(event, at, memory)
    {
        let message = "this row is a copy of an earlier one, and so no second sample";
        found.push(Finding::new(RuleId::TrustGraduationDuplicate, at, "", message).and(first));
    }
}

/// Whether the row says which event it records. If not, an equal row may be a copy or another event of that day.
pub(super) fn is_identified(row: &SharedRow<'_>) -> bool {
    row.receipt_id.is_some() || row.object_id.is_some() || row.has_recorded_at
}

/// A digest that a row shares with its copies, whatever the order of their members. `None` if an edit has left the row
/// invalid.
pub(super) fn event(whole: &dyn Row) -> Option<Digest> {
    let row = whole.shared();
    let mut details = match &row.receipt_id {
        // The receipt stands for the event, even if a second import has given the row a new `recorded_at`.
        Some(receipt) => json!({ "receipt_id": receipt, "object_id": row.object_id, "label": row.label }),
        None => whole.json()?,
    };
    // These have several spellings, such as `1` and `1.0`, so what they come to is hashed instead.
    for name in ["action_class", "decision_weight", "provenance_weight", "evidence_weight"] {
        details.as_object_mut()?.remove(name);
    }
    details.sort_all_objects();
    let (class, weight) = (canonical_class(row.action_class), weights(&row).evidence);
    Some(Digest::of_bytes(format!("{class} {} {weight} {details}", row.date)))
}
