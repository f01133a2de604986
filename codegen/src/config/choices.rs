//! The enums that options choose from.

use std::fmt;

/// A version of JSON Schema.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Draft {
    /// Draft 4.
    Draft4,
    /// Draft 6.
    Draft6,
    /// Draft 7.
    Draft7,
    /// Draft 2019-09.
    Draft2019_09,
    /// Draft 2020-12.
    #[default]
    Draft2020_12,
}

/// What the `format` keyword does.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Formats {
    /// Every known format is checked, in every draft.
    #[default]
    Assert,
    /// No format is checked.
    Annotate,
}

/// Which messages the types of an OpenAPI description are for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Direction {
    /// A member that is `readOnly` or `writeOnly` is optional.
    #[default]
    Both,
    /// A member that is `readOnly` is optional.
    Request,
    /// A member that is `writeOnly` has no field, and is refused.
    Response,
}

impl Draft {
    /// The draft whose meta-schema is at `uri`, by http or https.
    pub(crate) fn from_uri(uri: &str) -> Option<Self> {
        let path = uri.strip_prefix("https://").or_else(|| uri.strip_prefix("http://"))?.trim_end_matches('#');
        let all = [Self::Draft4, Self::Draft6, Self::Draft7, Self::Draft2019_09, Self::Draft2020_12];
        let latest = (path == "json-schema.org/schema").then_some(Self::default());
        all.into_iter().find(|draft| draft.uri().split_once("://").is_some_and(|(_, known)| known == path)).or(latest)
    }

    pub(crate) fn uri(self) -> &'static str {
        match self {
            Self::Draft4 => "http://json-schema.org/draft-04/schema",
            Self::Draft6 => "http://json-schema.org/draft-06/schema",
            Self::Draft7 => "http://json-schema.org/draft-07/schema",
            Self::Draft2019_09 => "https://json-schema.org/draft/2019-09/schema",
            Self::Draft2020_12 => "https://json-schema.org/draft/2020-12/schema",
        }
    }
}

impl fmt::Display for Draft {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Draft4 => "4",
            Self::Draft6 => "6",
            Self::Draft7 => "7",
            Self::Draft2019_09 => "2019-09",
            Self::Draft2020_12 => "2020-12",
        })
    }
}

/// Names the values of an enum, and may give each a line for `--help`.
#[cfg(feature = "cli")]
macro_rules! named {
    ($enum:ident { $($variant:ident = $name:literal $(: $help:literal)?,)* }) => {
        impl super::kind::Named for $enum {
            fn names(&self) -> &'static [&'static str] {
                &[$($name),*]
            }

            fn help(&self, name: &str) -> Option<&'static str> {
                let lines = [$($(($name, $help),)?)*];
                lines.into_iter().find_map(|(known, help): (&str, _)| (known == name).then_some(help))
            }

            fn choose(&mut self, name: &str) -> bool {
                *self = match name {
                    $($name => Self::$variant,)*
                    _ => return false,
                };
                true
            }
        }
    };
}

#[cfg(feature = "cli")]
named!(Draft {
    Draft4 = "4",
    Draft6 = "6",
    Draft7 = "7",
    Draft2019_09 = "2019-09",
    Draft2020_12 = "2020-12",
});

#[cfg(feature = "cli")]
named!(Formats {
    Assert = "assert": "Every known format is checked, in every draft",
    Annotate = "annotate": "No format is checked",
});

#[cfg(feature = "cli")]
named!(Direction {
    Both = "both": "A member that is readOnly or writeOnly is optional",
    Request = "request": "A member that is readOnly is optional",
    Response = "response": "A member that is writeOnly is refused",
});
