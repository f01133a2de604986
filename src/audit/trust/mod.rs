//! Trust Graduation's rules, its weights, and how far the evidence for each class of action has come.
//!
//! The numbers are those of sections 2, 4 and 5 of its specification, version 0.1.
//!
//! ```
//! use agent_evidence::audit::trust::{Posteriors, Readiness};
//! use agent_evidence::trust_graduation::v0_1::EvidenceRow;
//!
//! let row = EvidenceRow::builder().action_class("draft.compose").label("sent").date("2026-03-04").build()?;
//! let posteriors: Posteriors = std::iter::repeat_n(&row, 30).collect();
//!
//! let posterior = posteriors.get("draft.compose").unwrap();
//! assert_eq!((posterior.alpha(), posterior.beta(), posterior.samples()), (32.0, 2.0, 30));
//! assert_eq!(format!("{:.3}", posterior.interval().start()), "0.842");
//! assert_eq!(posterior.readiness(), Readiness::ReadyUnlessViolated);
//! # Ok::<(), agent_evidence::Error>(())
//! ```

mod class;
mod posterior;
mod quantile;
mod weights;

pub use self::class::{Threshold, canonical_class};
pub use self::posterior::{Posterior, Posteriors, Readiness};
pub use self::weights::{Label, Weights, provenance_weight};
use super::{Finding, Location, RuleId, quoted};
use crate::trust_graduation::v0_1::EvidenceRow;

/// Half a unit of the fourth decimal, and a little for the floats' own rounding.
const TOLERANCE: f64 = 0.000_05 + 1e-12;

pub(super) fn check(row: &EvidenceRow, at: Location, found: &mut Vec<Finding>) {
    found.extend(legacy_class(&row.action_class, at));
    if Label::from_name(&row.label).is_none() {
        let message =
            format!("{} is not a canonical label, and may stand for a violation of trust", quoted(&row.label));
        found.push(Finding::new(RuleId::TrustGraduationLabel, at, "/label", message));
    }
    if let (Some(written), Weights { decision: Some(decision), provenance, .. }) =
        (row.evidence_weight, Weights::of(row))
        && (written.get() - decision * provenance).abs() > TOLERANCE
    {
        let message = format_args!(
            "{written} is not {}, the product of the decision weight {decision} and the provenance weight {provenance}",
            weights::product(decision, provenance)
        );
        found.push(Finding::new(RuleId::TrustGraduationWeight, at, "/evidence_weight", message));
    }
}

pub(super) fn legacy_class(class: &str, at: Location) -> Option<Finding> {
    let canonical = canonical_class(class);
    (canonical != class).then(|| {
        let message = format_args!("\"{class}\" is a legacy name for {canonical}");
        Finding::new(RuleId::TrustGraduationLegacyClass, at, "/action_class", message)
    })
}
