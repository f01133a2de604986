//! A document of any format.

mod recognize;
mod versions;

use std::fmt;

use exactify_runtime::{Custom, Error};
use serde_core::de::{Error as _, IgnoredAny};
use serde_core::{Deserialize, Deserializer, Serialize, Serializer};

#[cfg(feature = "audit")]
pub(crate) use self::versions::in_newest_reading;
pub use self::versions::{ConversionError, Version};

macro_rules! evidence {
    ($($(#[$gate:meta])* $label:ident($name:literal, $path:literal) = $format:ident::$version:ident::$root:ident,)*) => {
        /// A document of any format and version whose feature is on.
        ///
        /// It is written as the document itself, with no wrapper.
        #[derive(Debug, Clone, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        #[allow(clippy::large_enum_variant)]
        pub enum Evidence {
            $($(#[$gate])* #[doc = concat!("A document of [`", $path, "`](crate::", $path, ").")] $label(crate::$format::$version::$root),)*
        }

        /// One version of one format. It displays as its module's path.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Format {
            $($(#[$gate])* #[doc = concat!("[`", $path, "`](crate::", $path, ").")] $label,)*
        }

        impl Format {
            /// Oldest first within each format.
            pub(crate) const ALL: &[Self] = &[$($(#[$gate])* Self::$label,)*];

            /// The format's name without its version, such as `govp`.
            pub const fn name(self) -> &'static str {
                match self {
                    $($(#[$gate])* Self::$label => $name,)*
                }
            }

            /// The path of its module, such as `govp::v0_1`.
            pub const fn module(self) -> &'static str {
                match self {
                    $($(#[$gate])* Self::$label => $path,)*
                }
            }

            /// Reads a document as this format and version alone, which settles an ambiguous one.
            pub fn read(self, json: impl AsRef<[u8]>) -> Result<Evidence, Error> {
                match (self, json) {
                    $($(#[$gate])* (Self::$label, json) => crate::$format::$version::$root::from_json(json).map(Evidence::$label),)*
                }
            }

            /// Every fault that this version finds in a document.
            fn errors(self, _json: &[u8]) -> Vec<Error> {
                match self {
                    $($(#[$gate])* Self::$label => crate::$format::$version::$root::errors(_json),)*
                }
            }

            fn schema(self) -> &'static str {
                match self {
                    $($(#[$gate])* Self::$label => crate::$format::$version::SCHEMA,)*
                }
            }
        }

        impl Evidence {
            /// Which format and version this is.
            pub const fn format(&self) -> Format {
                match *self {
                    $($(#[$gate])* Self::$label(_) => Format::$label,)*
                }
            }

            /// Writes compact JSON on one line.
            ///
            /// # Errors
            ///
            /// If an edit to a public field has left a value that the schema does not accept.
            pub fn to_json(&self) -> Result<String, Error> {
                match *self {
                    $($(#[$gate])* Self::$label(ref document) => document.to_json(),)*
                }
            }
        }

        impl Serialize for Evidence {
            fn serialize<S: Serializer>(&self, _serializer: S) -> Result<S::Ok, S::Error> {
                match *self {
                    $($(#[$gate])* Self::$label(ref document) => document.serialize(_serializer),)*
                }
            }
        }

        $($(#[$gate])* impl From<crate::$format::$version::$root> for Evidence {
            fn from(document: crate::$format::$version::$root) -> Self {
                Self::$label(document)
            }
        })*
    };
}

with_root_types!(evidence);

/// Why text is not [`Evidence`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum EvidenceError {
    /// It is not JSON, or has a repeated key, or is nested too deep.
    NotJson(Error),
    /// It is valid in no format, and this is the one that it most resembles.
    #[non_exhaustive]
    Invalid {
        /// The format that it most resembles.
        format: Format,
        /// What that format has against it.
        error: Error,
    },
    /// It is valid in each of these formats. [`Format::read`] reads it as one of them.
    Ambiguous(Vec<Format>),
    /// It resembles no format.
    Unrecognized,
    /// It is an event as Trust Graduation's SDK writes them, `{actionClass, type}`, which is not an evidence row.
    TrustGraduationSdk,
}

impl Evidence {
    /// Recognizes and reads a document.
    ///
    /// One that states its version is judged by that version alone. For any other, the oldest version that accepts it
    /// wins, so a new version never moves a stored document to another variant.
    ///
    /// # Errors
    ///
    /// If no format accepts it, or more than one does.
    pub fn from_json(json: impl AsRef<[u8]>) -> Result<Self, EvidenceError> {
        recognize::read(json.as_ref())
    }

    /// The document as a `T`, which may be a later version of its format. `None` if it is of another format.
    ///
    /// The result is a copy. A signature in it is that of the record as it was signed, so verify `self`.
    ///
    /// # Errors
    ///
    /// If the document is of a later version than `T`, or does not fit `T`'s.
    #[allow(unreachable_code, reason = "with no format's feature on, there is no document")]
    pub fn to<T: Version>(&self) -> Option<Result<T, ConversionError>> {
        if self.format().name() == T::FORMAT.name() { Some(T::from_evidence(self)) } else { None }
    }
}

impl<'de> Deserialize<'de> for Evidence {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // A deserializer can be read only once, and each format needs a try. `Custom` keeps the JSON that it read.
        let json = Custom::<IgnoredAny>::deserialize(deserializer)?.to_json().map_err(D::Error::custom)?;
        Self::from_json(json).map_err(|error| D::Error::custom(error.describe(false)))
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.module())
    }
}

impl EvidenceError {
    /// The error in words. A position is left out where it would not be one in the caller's text.
    pub(crate) fn describe(&self, with_position: bool) -> String {
        let spell = |error: &Error| {
            if with_position { error.to_string() } else { error.clone().without_position().to_string() }
        };
        match self {
            Self::NotJson(error) => spell(error),
            Self::Invalid { format, error } => format!("not valid as {format}: {}", spell(error)),
            Self::Ambiguous(formats) => {
                format!(
                    "ambiguous: valid as {}",
                    formats.iter().map(|format| format.module()).collect::<Vec<_>>().join(" and as ")
                )
            }
            Self::Unrecognized => "not a document of any known format".to_owned(),
            Self::TrustGraduationSdk => "an event of Trust Graduation's SDK, {actionClass, type}, and not an evidence \
                row, which has action_class, label and date"
                .to_owned(),
        }
    }
}

impl fmt::Display for EvidenceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe(true))
    }
}

impl std::error::Error for EvidenceError {}
