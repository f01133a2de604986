//! What one row weighs.

use std::fmt;

use crate::trust_graduation::v0_1::{EvidenceRow, SourceType};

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
    /// The weight of the label. `None` if that is not canonical.
    pub decision: Option<f64>,
    /// The weight of the source type.
    pub provenance: f64,
    /// Their product, to four decimals. 0 if there is no decision weight.
    pub evidence: f64,
}

impl Weights {
    /// The weights of `row`.
    pub fn of(row: &EvidenceRow) -> Self {
        let decision = row.decision_weight.map(f64::from).or_else(|| Label::from_name(&row.label).map(Label::weight));
        let provenance = row.provenance_weight.map_or(provenance_weight(row.source_type), f64::from);
        let evidence = row.evidence_weight.map_or_else(|| product(decision.unwrap_or(0.0), provenance), f64::from);
        Self { decision, provenance, evidence }
    }
}

pub(super) fn product(decision: f64, provenance: f64) -> f64 {
    (decision * provenance * 1e4).round() / 1e4
}
