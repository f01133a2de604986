//! A row of any version, as far as the rules need it.

use std::ops::Deref;

use crate::audit::present::*;
use crate::trust_graduation::v0_1::SourceType;
use crate::{Value, trust_graduation};

/// The `EvidenceRow` of any version, or a pointer to one.
pub trait Row {
    #[doc(hidden)]
    fn shared(&self) -> SharedRow<'_>;

    /// All of it, unless an edit has left it invalid.
    #[doc(hidden)]
    fn json(&self) -> Option<Value>;
}

impl<P: Deref<Target: Row>> Row for P {
    fn shared(&self) -> SharedRow<'_> {
        (**self).shared()
    }

    fn json(&self) -> Option<Value> {
        (**self).json()
    }
}

/// What the versions share.
pub struct SharedRow<'r> {
    pub(super) action_class: &'r str,
    pub(super) label: &'r str,
    pub(super) date: &'r str,
    pub(super) source_type: Option<SourceType>,
    /// Whether its source type is one that a later draft has added, and so has no weight here.
    pub(super) has_unknown_source: bool,
    pub(super) decision_weight: Option<f64>,
    pub(super) provenance_weight: Option<f64>,
    pub(super) evidence_weight: Option<f64>,
    pub(super) receipt_id: Option<&'r str>,
    pub(super) object_id: Option<&'r str>,
    pub(super) has_recorded_at: bool,
}

for_each_version!(trust_graduation {
    impl Row for version::EvidenceRow {
        fn shared(&self) -> SharedRow<'_> {
            let source = self.source_type.present().map(|source| source.as_str());
            let source_type = source.and_then(|name| name.parse().ok());
            SharedRow {
                action_class: &self.action_class,
                label: &self.label,
                date: &self.date,
                source_type,
                has_unknown_source: source.is_some() && source_type.is_none(),
                decision_weight: self.decision_weight.present().map(|weight| weight.get()),
                provenance_weight: self.provenance_weight.present().map(|weight| weight.get()),
                evidence_weight: self.evidence_weight.present().map(|weight| weight.get()),
                receipt_id: self.receipt_id.present().map(|id| id.as_str()),
                object_id: self.object_id.present().map(|id| id.as_str()),
                has_recorded_at: self.recorded_at.present().is_some(),
            }
        }

        fn json(&self) -> Option<Value> {
            crate::serde_json::to_value(self).ok()
        }
    }
});
