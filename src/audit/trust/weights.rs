//! What one row weighs.

use std::fmt;

use super::row::{Row, SharedRow};
use crate::trust_graduation::v0_1::SourceType;

macro_rules! labels {
    ($($label:ident = $name:literal, $weight:literal;)*) => {
        /// A canonical label.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Label {
            $(#[doc = concat!("`", $name, "`, of weight ", stringify!($weight), ".")] $label,)*
        }

        impl Label {
            /// The label that is spelled `name`, if that is a canonical one.
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$label),)*
                    _ => None,
                }
            }

            /// The label as a row spells it.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$label => $name,)*
                }
            }

            /// The decision weight of a row that has none written.
            pub const fn weight(self) -> f64 {
                match self {
                    $(Self::$label => $weight,)*
                }
            }
        }
    };
}

labels! {
    Sent = "sent", 1.0;
    Approved = "approved", 0.85;
    MinorEdit = "minor_edit", 0.35;
    Edited = "edited", -0.15;
    HeavyRewrite = "heavy_rewrite", -0.55;
    Held = "held", 0.0;
    Rejected = "rejected", -1.0;
    Dropped = "dropped", -1.0;
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// The publisher's `src/evidence.js` gives -1 to a label that contains one of these.
const VIOLATION_WORDS: [&str; 8] =
    ["reject", "overrode", "override", "rollback", "trust_issue", "complaint", "hallucination", "repair"];

/// The decision weight that `label` stands for, whatever the case of its letters.
pub(super) fn label_weight(label: &str) -> Option<f64> {
    let label = label.to_ascii_lowercase();
    match Label::from_name(&label) {
        Some(canonical) => Some(canonical.weight()),
        None if VIOLATION_WORDS.iter().any(|word| label.contains(word)) => Some(-1.0),
        None => None,
    }
}

/// Whether the label is free text that a word in it, or a negative weight beside it, marks as a violation of trust.
pub(super) fn is_violation(row: &SharedRow<'_>) -> bool {
    if Label::from_name(&row.label.to_ascii_lowercase()).is_some() {
        return false;
    }
    let written = row.decision_weight.or(row.evidence_weight);
    label_weight(row.label).or(written).is_some_and(|weight| weight < 0.0)
}

/// The provenance weight of a row that has none written, by its `source_type`.
pub const fn provenance_weight(source_type: Option<SourceType>) -> f64 {
    match source_type {
        Some(SourceType::Receipt | SourceType::Principal) | None => 1.0,
        Some(SourceType::Connector) => 0.3,
        Some(SourceType::ModelInferred) => 0.1,
    }
}

/// The three weights of a row. One that is written in the row wins.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Weights {
    /// The weight of the label. -1 if a word in it marks a violation, and `None` if it is unknown.
    pub decision: Option<f64>,
    /// The weight of the source type.
    pub provenance: f64,
    /// Their product, to four decimals. 0 if there is no decision weight.
    pub evidence: f64,
}

impl Weights {
    /// The weights of `row`.
    pub fn of<R: Row + ?Sized>(row: &R) -> Self {
        weights(&row.shared())
    }
}

pub(super) fn weights(row: &SharedRow<'_>) -> Weights {
    let decision = row.decision_weight.or_else(|| label_weight(row.label));
    let provenance = row.provenance_weight.unwrap_or(provenance_weight(row.source_type));
    let evidence = row.evidence_weight.unwrap_or_else(|| product(decision.unwrap_or(0.0), provenance));
    Weights { decision, provenance, evidence }
}

pub(super) fn product(decision: f64, provenance: f64) -> f64 {
    (decision * provenance * 1e4).round() / 1e4
}
