//! A document of any format.

use std::cmp::Reverse;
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
    /// Recognizes and reads a document. Within a format, the newest version that accepts it wins.
    ///
    /// # Errors
    ///
    /// If no format accepts it, or more than one does.
    #[allow(unreachable_code, clippy::never_loop)]
    pub fn from_json(json: impl AsRef<[u8]>) -> Result<Self, EvidenceError> {
        let json = json.as_ref();
        // An open format would read all of a document before it missed a member.
        let text = std::str::from_utf8(json).ok().filter(|text| !may_escape_a_word(text));
        let may_accept = |format| text.is_none_or(|text| required_words(format).iter().all(|it| text.contains(it)));
        let (mut document, mut accepting) = (None, Vec::<Format>::new());
        for &format in Format::ALL.iter().rev() {
            if accepting.iter().all(|newer| newer.name() != format.name())
                && may_accept(format)
                && let Ok(read) = format.read(json)
            {
                document = Some(read);
                accepting.insert(0, format);
            }
        }
        if accepting.len() > 1 {
            return Err(EvidenceError::Ambiguous(accepting));
        }
        document.ok_or_else(|| closest(json))
    }
}

/// Any JSON, read as strictly as the formats read it, and whatever features serde_json has.
fn parse(json: &[u8]) -> Result<Value, Error> {
    Custom::from_json(json).map(Custom::into_inner)
}

fn parsed_schema(format: Format) -> &'static Value {
    static SCHEMAS: OnceLock<Vec<Value>> = OnceLock::new();
    let schemas = SCHEMAS.get_or_init(|| {
        Format::ALL.iter().map(|format| parse(format.schema().as_bytes()).unwrap_or_default()).collect()
    });
    Format::ALL
        .iter()
        .zip(schemas)
        .find_map(|(&known, schema)| (known == format).then_some(schema))
        .unwrap_or(&Value::Null)
}

/// The outermost members that every document of `format` has.
fn required(format: Format) -> impl Iterator<Item = &'static str> {
    parsed_schema(format)["required"].as_array().into_iter().flatten().filter_map(Value::as_str)
}

/// Those of the [`required`] names that have one spelling, unless [`may_escape_a_word`]. The longest come first, as
/// another format's document is least likely to have them.
fn required_words(format: Format) -> &'static [&'static str] {
    static WORDS: OnceLock<Vec<(Format, Vec<&str>)>> = OnceLock::new();
    let words = |&format: &Format| {
        let is_word = |name: &&str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let mut words: Vec<&str> = required(format).filter(is_word).collect();
        words.sort_by_key(|word| Reverse(word.len()));
        (format, words)
    };
    let all = WORDS.get_or_init(|| Format::ALL.iter().map(words).collect());
    all.iter().find(|(known, _)| *known == format).map_or(&[], |(_, words)| words)
}

/// False if no escape in `text` stands for an ASCII letter, a digit or an underscore.
fn may_escape_a_word(text: &str) -> bool {
    text.contains('\\') && text.split("\\u00").skip(1).any(|rest| rest.starts_with(['3', '4', '5', '6', '7']))
}

/// The refusal of the format that `json`, which none accepts, most resembles.
fn closest(json: &[u8]) -> EvidenceError {
    let document = match parse(json) {
        Ok(document) if is_sdk_event(&document) => return EvidenceError::TrustGraduationSdk,
        Ok(document) => document,
        Err(error) => return EvidenceError::NotJson(error),
    };
    let score = |&format: &Format| Some((resemblance(&document, format)?, format, format.read(json).err()?));
    let scored = Format::ALL.iter().filter_map(score);
    match scored.max_by_key(|(score, _, error)| (*score, error.pointer().matches('/').count())) {
        Some((_, format, error)) => EvidenceError::Invalid { format, error },
        None => EvidenceError::Unrecognized,
    }
}

fn is_sdk_event(document: &Value) -> bool {
    document.get("actionClass").is_some() && document.get("type").is_some() && document.get("action_class").is_none()
}

/// Names that give a format away, as `id`, `kind` and `created_at` do not.
const TELLING_NAMES: &[&str] = &["action_class", "causal_links", "receipt_role", "sap_version"];

/// Points for each outermost member that the format declares: more if it is required, and most if it is its constant.
///
/// `None` if the names that match may well be chance.
fn resemblance(document: &Value, format: Format) -> Option<usize> {
    let (schema, required) = (parsed_schema(format), required(format).collect::<Vec<_>>());
    let (mut points, mut present, mut is_told, mut has_listed_value) = (0, 0, false, false);
    for (name, value) in document.as_object()? {
        let Some(declared) = schema["properties"].get(name) else { continue };
        let (is_constant, is_required) = (declared.get("const") == Some(value), required.contains(&name.as_str()));
        points += if is_constant { 20 } else { 1 + 2 * usize::from(is_required) };
        present += usize::from(is_required);
        is_told |= is_constant || TELLING_NAMES.contains(&name.as_str());
        has_listed_value |= declared["enum"].as_array().is_some_and(|listed| listed.contains(value));
    }
    let is_nearly_whole = present + (required.len() / 4).max(1) >= required.len();
    (is_told || present >= 2 && is_nearly_whole || present >= 3 && has_listed_value).then_some(points)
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
