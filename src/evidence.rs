//! A document of any format.

use std::fmt;
use std::sync::OnceLock;

use exactify_runtime::{Custom, Error, Value};
use serde_core::de::{Error as _, IgnoredAny};
use serde_core::{Deserialize, Deserializer, Serialize, Serializer};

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
            const ALL: &[Self] = &[$($(#[$gate])* Self::$label,)*];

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
}

impl Evidence {
    /// Recognizes and reads a document. Within a format, the newest version that accepts it wins.
    ///
    /// # Errors
    ///
    /// If no format accepts it, or more than one does.
    #[allow(unreachable_code, clippy::never_loop)]
    pub fn from_json(json: impl AsRef<[u8]>) -> Result<Self, EvidenceError> {
        let json = json.as_ref();
        let (mut accepted, mut refusals): (Vec<Self>, Vec<(Format, Error)>) = Default::default();
        for &format in Format::ALL.iter().rev() {
            if accepted.iter().all(|document| document.format().name() != format.name()) {
                match format.read(json) {
                    Ok(document) => accepted.push(document),
                    Err(error) => refusals.push((format, error)),
                }
            }
        }
        if accepted.len() > 1 {
            return Err(EvidenceError::Ambiguous(accepted.iter().rev().map(Self::format).collect()));
        }
        accepted.pop().ok_or_else(|| closest(json, refusals))
    }
}

/// Any JSON, read as strictly as the formats read it, and whatever features serde_json has.
fn parse(json: &[u8]) -> Result<Value, Error> {
    Custom::from_json(json).map(Custom::into_inner)
}

/// The refusal of the format that `json` most resembles. `refusals` has newer versions first.
fn closest(json: &[u8], refusals: Vec<(Format, Error)>) -> EvidenceError {
    let document = match parse(json) {
        Ok(document) => document,
        Err(error) => return EvidenceError::NotJson(error),
    };
    let scored = refusals.into_iter().rev().map(|(format, error)| (resemblance(&document, format), format, error));
    // One name such as `id` is no resemblance, unless the document has nothing else.
    let enough = if document.as_object().is_some_and(|members| members.len() > 1) { 3 } else { 0 };
    let best = scored
        .filter(|&(score, ..)| score > enough)
        .max_by_key(|(score, _, error)| (*score, error.pointer().matches('/').count()));
    best.map_or(EvidenceError::Unrecognized, |(_, format, error)| EvidenceError::Invalid { format, error })
}

/// Points for each outermost member that the format declares: more if it is required, and most if it is its constant.
fn resemblance(document: &Value, format: Format) -> usize {
    static SCHEMAS: OnceLock<Vec<Value>> = OnceLock::new();
    let schemas = SCHEMAS.get_or_init(|| {
        Format::ALL.iter().map(|format| parse(format.schema().as_bytes()).unwrap_or_default()).collect()
    });
    let schema =
        Format::ALL.iter().zip(schemas).find(|&(&known, _)| known == format).map_or(&Value::Null, |(_, schema)| schema);
    let points = |(name, value): (&String, &Value)| match schema["properties"].get(name) {
        None => 0,
        Some(declared) if declared.get("const") == Some(value) => 20,
        Some(_)
            if schema["required"].as_array().is_some_and(|required| required.iter().any(|member| member == name)) =>
        {
            3
        }
        Some(_) => 1,
    };
    document.as_object().into_iter().flatten().map(points).sum()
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
        }
    }
}

impl fmt::Display for EvidenceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe(true))
    }
}

impl std::error::Error for EvidenceError {}
