//! SAP's rules, and [`Exchange`], the envelopes of one exchange that keeps them.

mod exchange;
mod ledger;

pub use self::exchange::{Exchange, ExchangeError};
pub(super) use self::ledger::Exchanges;
use super::{Finding, Location, RuleId};
use crate::canonical;
use crate::sap::v2026_10_21::{Envelope, Payload, ReasonCode};

const MAX_ENVELOPE_BYTES: usize = 65_536;

/// The rules on one envelope.
pub(super) fn check(envelope: &Envelope, at: Location, found: &mut Vec<Finding>) {
    // The schema bounds every other member, to less than 16 KiB in all.
    if envelope.created_at.len() > MAX_ENVELOPE_BYTES / 2 {
        // The publisher measures what JavaScript writes, which is as long as the canonical form.
        let json = canonical::to_vec(envelope).or_else(|_| envelope.to_json().map(String::into_bytes));
        if let Some(size) = json.ok().map(|json| json.len()).filter(|&size| size > MAX_ENVELOPE_BYTES) {
            let message =
                format_args!("the envelope takes {size} bytes as compact JSON, and may take {MAX_ENVELOPE_BYTES}");
            found.push(Finding::new(RuleId::SapEnvelopeSize, at, "", message));
        }
    }
    if let Payload::Decision(decision) = &envelope.payload {
        let (reason, selects) = (decision.reason_code, decision.selected_offer_id.as_option().is_some());
        if selects != matches!(reason, ReasonCode::Selected | ReasonCode::UserChoice) {
            let message =
                format_args!("the reason is {reason}, but {} offer is selected", if selects { "an" } else { "no" });
            found.push(Finding::new(RuleId::SapReason, at, "/payload/reason_code", message));
        }
    }
}
