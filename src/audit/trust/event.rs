//! Which rows are copies of one another.

use super::class::canonical_class;
use super::weights::Weights;
use crate::audit::memory::Memory;
use crate::audit::seen::Seen;
use crate::audit::{Finding, Location, RuleId};
use crate::canonical::Digest;
use crate::serde_json::{self, json};
use crate::trust_graduation::v0_1::EvidenceRow;

pub(in crate::audit) fn check_repeat(
    row: &EvidenceRow,
    at: Location,
    events: &mut Seen<Location>,
    memory: &mut Memory,
    found: &mut Vec<Finding>,
) {
    if is_identified(row)
        && let Some(event) = event(row)
        && let Some(first) = events.earlier(event, at, memory)
    {
        let message = "this row is a copy of an earlier one, and so no second sample";
        found.push(Finding::new(RuleId::TrustGraduationDuplicate, at, "", message).and(first));
    }
}

/// Whether the row says which event it records. If not, an equal row may be a copy or another event of that day.
pub(super) fn is_identified(row: &EvidenceRow) -> bool {
    row.receipt_id.is_some() || row.object_id.is_some() || row.recorded_at.is_some()
}

/// A digest that a row shares with its copies, whatever the order of their members. `None` if an edit has left the row
/// invalid.
pub(super) fn event(row: &EvidenceRow) -> Option<Digest> {
    let mut details = match &row.receipt_id {
        // The receipt stands for the event, even if a second import has given the row a new `recorded_at`.
        Some(receipt) => json!({ "receipt_id": receipt, "object_id": row.object_id, "label": row.label }),
        None => serde_json::to_value(row).ok()?,
    };
    // These have several spellings, such as `1` and `1.0`, so what they come to is hashed instead.
    for name in ["action_class", "decision_weight", "provenance_weight", "evidence_weight"] {
        details.as_object_mut()?.remove(name);
    }
    details.sort_all_objects();
    let (class, weight) = (canonical_class(&row.action_class), Weights::of(row).evidence);
    Some(Digest::of_bytes(format!("{class} {} {weight} {details}", row.date)))
}
