//! The rules on one row.

use super::class::canonical_class;
use super::event::check_repeat;
use super::row::{Row, SharedRow};
use super::weights::{Label, Weights, is_violation, label_weight, product, provenance_weight, weights};
use crate::audit::{Audit, Finding, Location, RuleId, Rules, quoted, unknown_value};
use crate::trust_graduation::v0_1::SourceType;
use crate::{Value, trust_graduation};

/// Half a unit of the fourth decimal, and a little for the floats' own rounding.
const TOLERANCE: f64 = 0.000_05 + 1e-12;

for_each_version!(trust_graduation {
    impl Rules for version::EvidenceRow {
        fn undeclared(&self, name: &str) -> Option<&Value> {
            self.extra.get(name)
        }

        fn check(&self, audit: &mut Audit, at: Location, found: &mut Vec<Finding>) {
            check(&self.shared(), at, found);
            check_repeat(self, at, &mut audit.trust_events, &mut audit.memory, found);
        }

        #[cfg(feature = "cli")]
        fn as_row(&self) -> Option<&dyn Row> {
            Some(self)
        }
    }
});

fn check(row: &SharedRow<'_>, at: Location, found: &mut Vec<Finding>) {
    found.extend(legacy_class(row.action_class, at));
    if Label::from_name(row.label).is_none() {
        let meaning = if is_violation(row) { "counts as" } else { "may stand for" };
        let message = format!("{} is not a canonical label, and {meaning} a violation of trust", quoted(row.label));
        found.push(Finding::new(RuleId::TrustGraduationLabel, at, "/label", message));
    }
    if row.has_unknown_source {
        return found.push(unknown_value(at, "/source_type"));
    }
    if let (Some(written), Weights { decision: Some(decision), provenance, .. }) = (row.evidence_weight, weights(row))
        && (written - decision * provenance).abs() > TOLERANCE
    {
        let message = format_args!(
            "{written} is not {}, the product of the decision weight {decision} and the provenance weight {provenance}",
            product(decision, provenance)
        );
        found.push(Finding::new(RuleId::TrustGraduationWeight, at, "/evidence_weight", message));
    }
    if let Some(pointer) = wrong_sign(row) {
        let message = format!("the weight does not have the sign of the label {}", quoted(row.label));
        found.push(Finding::new(RuleId::TrustGraduationSign, at, pointer, message));
    }
    if let Some(pointer) = upgraded(row) {
        let message = "model_inferred evidence is weighed above a connector's, as only a receipt's or a principal's is";
        found.push(Finding::new(RuleId::TrustGraduationUpgraded, at, pointer, message));
    }
}

pub(in crate::audit) fn legacy_class(class: &str, at: Location) -> Option<Finding> {
    let canonical = canonical_class(class);
    if canonical == class {
        return None;
    }
    let message = format_args!("\"{class}\" is a legacy name for {canonical}");
    Some(Finding::new(RuleId::TrustGraduationLegacyClass, at, "/action_class", message))
}

/// Whether the label has a known meaning, and the weights agree with it and with the source.
pub(super) fn is_understood(row: &SharedRow<'_>) -> bool {
    let has_meaning = Label::from_name(row.label).is_some() || is_violation(row);
    has_meaning && !row.has_unknown_source && wrong_sign(row).is_none() && upgraded(row).is_none()
}

/// The pointer of a weight whose sign is not its label's. Zero is a sign too, or a weight of 0 would hide a rejection.
fn wrong_sign(row: &SharedRow<'_>) -> Option<&'static str> {
    let sign = |weight: f64| weight.partial_cmp(&0.0);
    let Weights { decision, provenance, evidence } = weights(row);
    let decision = decision?;
    if sign(decision) != sign(label_weight(row.label).unwrap_or(decision)) {
        return Some("/decision_weight");
    }
    // A source that counts for nothing makes any row weigh 0.
    let is_rightly_zero = evidence == 0.0 && product(decision, provenance) == 0.0;
    if sign(evidence) != sign(decision) && !is_rightly_zero {
        return Some("/evidence_weight");
    }
    None
}

/// The pointer of a weight that lifts a model's inference out of its tier.
///
/// The specification lets a producer learn its own provenance weights, so more than the usual 0.1 is not yet a fault.
fn upgraded(row: &SharedRow<'_>) -> Option<&'static str> {
    if row.source_type != Some(SourceType::ModelInferred) {
        return None;
    }
    let most = provenance_weight(Some(SourceType::Connector));
    let Weights { decision, provenance, evidence } = weights(row);
    if provenance > most {
        return Some("/provenance_weight");
    }
    // A violation should weigh -1, whoever reports it.
    if evidence.abs() > most * decision.unwrap_or(1.0).abs() + TOLERANCE && !is_violation(row) {
        return Some("/evidence_weight");
    }
    None
}
