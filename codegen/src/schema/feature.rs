//! The cargo features of the runtime.

use crate::pattern::Strategy;

/// A feature that generated code may need.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Feature {
    Indexmap,
    Regex,
    Backtracking,
    Uri,
    Fallback,
    Http,
    Cel,
}

impl Feature {
    pub fn name(self) -> &'static str {
        match self {
            Self::Indexmap => "indexmap",
            Self::Regex => "regex",
            Self::Backtracking => "backtracking",
            Self::Uri => "uri",
            Self::Fallback => "fallback",
            Self::Http => "http",
            Self::Cel => "cel",
        }
    }
}

impl Strategy {
    /// The feature that code needs to match a pattern this way.
    pub fn feature(&self) -> Option<Feature> {
        match self {
            Self::Linear(_) => Some(Feature::Regex),
            Self::Backtracking => Some(Feature::Backtracking),
            Self::Literal { .. } | Self::Run { .. } | Self::Machine(_) => None,
        }
    }
}
