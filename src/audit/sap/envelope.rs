//! An envelope of any version, as far as the rules across an exchange need it.

use crate::audit::present::*;
use crate::audit::{Finding, Location, RuleId, unknown_value};
use crate::canonical::{self, Digest};
use crate::{Error, Version, sap};

const MAX_ENVELOPE_BYTES: usize = 65_536;

/// The `Envelope` of any version.
pub trait AnyEnvelope {
    /// Applies the rules on one envelope, and gives what the others need.
    #[doc(hidden)]
    fn check_alone(&self, at: Location, found: &mut Vec<Finding>) -> SharedEnvelope<'_>;
}

/// What the versions share.
pub struct SharedEnvelope<'e> {
    pub(super) id: &'e str,
    pub(super) exchange_id: &'e str,
    pub(super) operation: Operation,
    pub(super) role: Role,
}

#[derive(Debug, Clone)]
pub(super) struct Operation {
    pub task_class: Box<str>,
    pub sensitivity: &'static str,
    /// Of all its members, since a later draft may have more.
    pub digest: Option<Digest>,
}

#[derive(Debug)]
pub(super) enum Role {
    Offer(Terms),
    Selection(Box<str>, Demands),
    Receipt(Box<str>),
    /// It is no offer, and names none.
    Other,
}

/// What a policy can ask of an offer.
#[derive(Debug)]
pub(super) struct Terms {
    pub locality: &'static str,
    pub is_local: bool,
    pub has_human_review: bool,
    pub quality: Option<f64>,
}

#[derive(Debug)]
pub(super) struct Demands {
    pub local_only: bool,
    pub human_review: bool,
    pub min_quality: f64,
}

for_each_version!(sap {
    use version::{Basis, Decision, Envelope, Locality, Offer, Payload, ReasonCode};

    impl AnyEnvelope for Envelope {
        fn check_alone(&self, at: Location, found: &mut Vec<Finding>) -> SharedEnvelope<'_> {
            // The first version's schema bounds every other member, to less than 16 KiB in all.
            if !Self::FORMAT.is_first() || self.created_at.len() > MAX_ENVELOPE_BYTES / 2 {
                // The publisher measures what JavaScript writes, which is as long as the canonical form.
                let json = canonical::to_vec(self).or_else(|_| self.to_json().map(String::into_bytes));
                found.extend(check_size(json, at));
            }
            let role = match &self.payload {
                Payload::Offer(offer) => Role::Offer(terms(offer, at, found)),
                Payload::Decision(decision) => selection(decision, at, found),
                Payload::Receipt(receipt) => Role::Receipt(receipt.offer_id.as_str().into()),
                #[allow(unreachable_patterns)]
                _ => {
                    found.push(unknown_value(at, "/kind"));
                    Role::Other
                }
            };
            let operation = Operation {
                task_class: self.operation.task_class.as_str().into(),
                sensitivity: self.operation.sensitivity.as_str(),
                digest: self.operation.to_json().ok().map(Digest::of_bytes),
            };
            SharedEnvelope { id: &self.id, exchange_id: &self.exchange_id, operation, role }
        }
    }

    fn terms(offer: &Offer, at: Location, found: &mut Vec<Finding>) -> Terms {
        let quality = match &offer.metrics.quality_proxy.basis {
            Basis::Measured(known) | Basis::Estimated(known) | Basis::ProviderReported(known) => Some(known.value.get()),
            Basis::Unknown => None,
            #[allow(unreachable_patterns)]
            _ => {
                found.push(unknown_value(at, "/payload/metrics/quality_proxy/basis"));
                None
            }
        };
        Terms {
            locality: offer.locality.as_str(),
            is_local: matches!(offer.locality, Locality::OnDevice | Locality::OnPrem),
            has_human_review: offer.human_review_available,
            quality,
        }
    }

    fn selection(decision: &Decision, at: Location, found: &mut Vec<Finding>) -> Role {
        let selected = decision.selected_offer_id.present().and_then(|id| id.as_option());
        let (reason, selects) = (decision.reason_code, selected.is_some());
        if reason.as_str().parse::<sap::v2026_10_21::ReasonCode>().is_err() {
            found.push(unknown_value(at, "/payload/reason_code"));
        } else if selects != matches!(reason, ReasonCode::Selected | ReasonCode::UserChoice) {
            let offer = if selects { "an" } else { "no" };
            let message = format_args!("the reason is {reason}, but {offer} offer is selected");
            found.push(Finding::new(RuleId::SapReason, at, "/payload/reason_code", message));
        }
        let demands = Demands {
            local_only: decision.policy.local_only,
            human_review: decision.policy.human_review_required,
            min_quality: decision.policy.min_quality.get(),
        };
        selected.map_or(Role::Other, |id| Role::Selection(id.as_str().into(), demands))
    }
});

fn check_size(json: Result<Vec<u8>, Error>, at: Location) -> Option<Finding> {
    let size = json.ok().map(|json| json.len()).filter(|&size| size > MAX_ENVELOPE_BYTES)?;
    let message = format_args!("the envelope takes {size} bytes as compact JSON, and may take {MAX_ENVELOPE_BYTES}");
    Some(Finding::new(RuleId::SapEnvelopeSize, at, "", message))
}
