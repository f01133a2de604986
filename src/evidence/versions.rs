//! The versions of one format, and the conversions between them.

use std::fmt;

use exactify_runtime::{Error, Value};

use super::{Evidence, Format};

/// The root type of one version of a format, which [`Evidence::to`] converts to.
pub trait Version: Sized + Into<Evidence> {
    /// Which it is.
    const FORMAT: Format;

    #[doc(hidden)]
    fn from_evidence(evidence: &Evidence) -> Result<Self, ConversionError>;
}

/// Why a document cannot be had as another version of its format.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum ConversionError {
    /// The document is of this version, which the wanted one does not follow.
    NoConversion(Format),
    /// The wanted version refuses what has become of the document.
    Refused(Error),
}

macro_rules! versions {
    ($(
        $(#[$gate:meta])* $label:ident($member:expr) = $format:ident::$version:ident::$root:ident {
            $($(#[$old_gate:meta])* $old:ident => $($convert:ident)::*,)*
        },
    )*) => {
        $($(#[$gate])* impl Version for crate::$format::$version::$root {
            const FORMAT: Format = Format::$label;

            fn from_evidence(evidence: &Evidence) -> Result<Self, ConversionError> {
                match evidence {
                    Evidence::$label(document) => Ok(document.clone()),
                    $($(#[$old_gate])* Evidence::$old(old) => crate::$($convert)::*(old).map_err(ConversionError::Refused),)*
                    #[allow(unreachable_patterns)]
                    other => Err(ConversionError::NoConversion(other.format())),
                }
            }
        })*

        /// `evidence` as a document of `format`.
        #[cfg(feature = "audit")]
        fn convert(evidence: &Evidence, format: Format) -> Result<Evidence, ConversionError> {
            match format {
                $($(#[$gate])* Format::$label => crate::$format::$version::$root::from_evidence(evidence).map(Evidence::$label),)*
            }
        }

        /// The name of the member that states a document's version, and its value as JSON.
        fn version_member(format: Format) -> Option<(&'static str, &'static str)> {
            match format {
                $($(#[$gate])* Format::$label => $member,)*
            }
        }
    };
}

with_versions!(versions);

/// `evidence` in the newest version that accepts it too, if that is a later one than its own.
///
/// An open format reads a next draft's record as its first version, with any renamed member among the undeclared ones.
/// The conversion puts that in its field, whichever name it has.
#[cfg(feature = "audit")]
pub(crate) fn in_newest_reading(evidence: &Evidence) -> Option<Result<Evidence, ConversionError>> {
    let later: Vec<Format> = evidence.format().versions().filter(|&format| format > evidence.format()).collect();
    if later.is_empty() {
        return None;
    }
    let json = evidence.to_json().ok()?;
    let newest = later.into_iter().rev().find(|format| format.read(&json).is_ok())?;
    Some(convert(evidence, newest))
}

impl Format {
    /// All versions of this format, the oldest first.
    pub(crate) fn versions(self) -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(move |other| other.name() == self.name())
    }

    pub(crate) fn is_first(self) -> bool {
        self.versions().next() == Some(self)
    }

    /// The member by which a document says that it is of this version, and its value.
    pub(crate) fn version_member(self) -> Option<(&'static str, Value)> {
        let (name, json) = version_member(self)?;
        Some((name, json.parse().ok()?))
    }
}

impl fmt::Display for ConversionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoConversion(format) => write!(f, "the document is {format}, which converts only to later versions"),
            Self::Refused(error) => write!(f, "the document does not convert: {error}"),
        }
    }
}

impl std::error::Error for ConversionError {}
