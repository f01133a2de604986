//! The options of one run. Flags, `exactify.toml` and the builder all fill in the same [`Config`].
//!
//! The options themselves are listed in `options.rs`.

mod choices;
mod kind;
mod options;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub use self::choices::{Direction, Draft, Formats};
use self::kind::method;
#[cfg(feature = "cli")]
pub(crate) use self::kind::{Named, Slot};

#[derive(Debug, Clone)]
pub(crate) enum Source {
    File(PathBuf),
    Memory { name: String, bytes: Vec<u8> },
}

/// One entry of an option that is a map, such as `rename-type "/$defs/a"`. An edit to the schema can make it stale.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct SettingKey {
    pub option: OptionId,
    pub key: String,
}

/// What an option is for.
#[cfg(feature = "cli")]
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Group {
    /// Finding the schemas and saying what they mean.
    Reading,
    /// Which Rust types stand for which schemas.
    Mapping,
    /// Fitting the types to the user's crate. `verify` leaves these out, since it builds without that crate.
    Shaping,
}

/// What the command line needs to know of an option.
#[cfg(feature = "cli")]
pub(crate) struct Declaration {
    pub id: OptionId,
    pub group: Group,
    /// The placeholder for its value, if it takes one.
    pub value_name: Option<&'static str>,
    pub help: &'static str,
}

/// Declares everything that has a part for each option.
macro_rules! declare_options {
    ($($group:ident {$(
        $(#[$doc:meta])*
        $id:ident = $name:literal {
            field: $field:ident as $kind:ident $(<$enum:ident>)? $(= $default:literal)?,
            method: $method:ident $parameters:tt,
            $(value: $value_name:literal,)?
            help: $help:literal,
        }
    )*})*) => {
        /// Schemas, and how to turn them into one Rust file.
        ///
        /// A pointer is a JSON Pointer into the first schema, such as `/$defs/actor`, or `FILE#POINTER` for another.
        /// One that matches nothing is an error.
        ///
        /// ```
        /// let generated = exactify::Config::new()
        ///     .schema_text("tag.json", r#"{ "properties": { "ttl": { "type": "integer" } }, "type": "object" }"#)
        ///     .root_type("Tag")
        ///     .rename_field("/properties/ttl", "time_to_live")
        ///     .generate()?;
        /// assert!(generated.code().contains("pub time_to_live: Option<rt::Integer>"));
        /// # Ok::<(), exactify::Error>(())
        /// ```
        #[derive(Debug, Clone)]
        #[must_use]
        pub struct Config {
            pub(crate) sources: Vec<Source>,
            /// The folder that relative paths start from.
            pub(crate) base: PathBuf,
            pub(crate) out_file: Option<PathBuf>,
            /// The options that the user has set, even if to their defaults.
            pub(crate) given: BTreeSet<OptionId>,
            $($(pub(crate) $field: kind::$kind $(<$enum>)?,)*)*
        }

        impl Default for Config {
            fn default() -> Self {
                let mut config = Self {
                    sources: Vec::new(),
                    base: PathBuf::new(),
                    out_file: None,
                    given: BTreeSet::new(),
                    $($($field: Default::default(),)*)*
                };
                $($($(config.$field = $default;)?)*)*
                config
            }
        }

        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum OptionId {
            $($($id,)*)*
        }

        impl OptionId {
            /// The flag, and the key in `exactify.toml`.
            pub fn name(self) -> &'static str {
                match self {
                    $($(Self::$id => $name,)*)*
                }
            }
        }

        #[cfg(feature = "cli")]
        pub(crate) const OPTIONS: &[Declaration] = &[$($(Declaration {
            id: OptionId::$id,
            group: Group::$group,
            value_name: [$($value_name)?].first().copied(),
            help: $help,
        },)*)*];

        /// The options.
        impl Config {
            $($(method!($kind $(<$enum>)?, [$(#[$doc])* $method, OptionId::$id, $field] $parameters);)*)*

            /// The field of `option`, which counts as given from now on.
            #[cfg(feature = "cli")]
            pub(crate) fn slot(&mut self, option: OptionId) -> Slot<'_> {
                self.given.insert(option);
                match option {
                    $($(OptionId::$id => Slot::$kind(&mut self.$field),)*)*
                }
            }

            /// A copy in which no option of `group` is set.
            #[cfg(feature = "cli")]
            pub(crate) fn without(&self, group: Group) -> Self {
                let (mut config, defaults) = (self.clone(), Self::default());
                $(if group == Group::$group {
                    $(config.$field = defaults.$field; config.given.remove(&OptionId::$id);)*
                })*
                config
            }
        }
    };
}

impl Config {
    /// No schemas yet, and every option at its default.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a schema file, in JSON or YAML. With several, each gets a module named after its file.
    pub fn schema(mut self, path: impl AsRef<Path>) -> Self {
        self.sources.push(Source::File(path.as_ref().to_owned()));
        self
    }

    /// Adds a schema from memory, as if it were the file `name`.
    pub fn schema_text(mut self, name: impl Into<String>, text: impl Into<Vec<u8>>) -> Self {
        self.sources.push(Source::Memory { name: name.into(), bytes: text.into() });
        self
    }

    /// Where [`compile`](Self::compile) writes. A relative path starts from `OUT_DIR`.
    pub fn out_file(mut self, path: impl AsRef<Path>) -> Self {
        self.out_file = Some(path.as_ref().to_owned());
        self
    }

    pub(crate) fn overlay_paths(&self) -> impl Iterator<Item = PathBuf> {
        self.overlay.iter().map(|path| self.base.join(path))
    }
}

options::with_options!(declare_options);

#[cfg(feature = "cli")]
impl Config {
    /// What messages call each schema.
    pub(crate) fn source_names(&self) -> Vec<String> {
        let name = |source: &Source| match source {
            Source::File(path) => self.base.join(path).to_string_lossy().into_owned(),
            Source::Memory { name, .. } => name.clone(),
        };
        self.sources.iter().map(name).collect()
    }

    pub(crate) fn remove(&mut self, SettingKey { option, key }: &SettingKey) {
        match self.slot(*option) {
            Slot::Map(map) => drop(map.remove(key)),
            Slot::PathMap(map) => drop(map.remove(key)),
            Slot::ListMap(map) => drop(map.remove(key)),
            Slot::Switch(_) | Slot::Number(_) | Slot::Text(_) | Slot::Choice(_) | Slot::List(_) | Slot::PathList(_) => {
            }
        }
    }
}
