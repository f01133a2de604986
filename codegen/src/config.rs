//! The options of one run. Flags, `exactify.toml` and the builder all fill in the same [`Config`].

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

/// A version of JSON Schema.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Draft {
    Draft4,
    Draft6,
    Draft7,
    Draft2019_09,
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

impl Draft {
    pub(crate) fn from_uri(uri: &str) -> Option<Self> {
        let path = uri.strip_prefix("https://").or_else(|| uri.strip_prefix("http://"))?.trim_end_matches('#');
        let all = [Self::Draft4, Self::Draft6, Self::Draft7, Self::Draft2019_09, Self::Draft2020_12];
        let latest = (path == "json-schema.org/schema").then_some(Self::default());
        all.into_iter().find(|draft| draft.uri().split_once("://").is_some_and(|(_, own)| own == path)).or(latest)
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

#[derive(Debug, Clone)]
pub(crate) enum Source {
    File(PathBuf),
    Memory { name: String, bytes: Vec<u8> },
}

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
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Config {
    pub(crate) sources: Vec<Source>,
    pub(crate) root_type: Option<String>,
    pub(crate) draft: Draft,
    pub(crate) formats: Formats,
    pub(crate) map_url: BTreeMap<String, PathBuf>,
    pub(crate) non_exhaustive: bool,
    pub(crate) rename_type: BTreeMap<String, String>,
    pub(crate) rename_field: BTreeMap<String, String>,
    pub(crate) rename_variant: BTreeMap<String, String>,
    pub(crate) derive: Vec<String>,
    pub(crate) derive_at: BTreeMap<String, Vec<String>>,
    pub(crate) attribute: Vec<String>,
    pub(crate) attribute_at: BTreeMap<String, Vec<String>>,
    pub(crate) replace: BTreeMap<String, String>,
    pub(crate) replace_format: BTreeMap<String, String>,
    pub(crate) crates: BTreeMap<String, String>,

    /// The folder that relative paths start from.
    pub(crate) base: PathBuf,
    pub(crate) out_file: Option<PathBuf>,
}

/// An option whose keys may stop fitting when a schema is edited.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keyed {
    RenameType,
    RenameField,
    RenameVariant,
    DeriveAt,
    AttributeAt,
    Replace,
    ReplaceFormat,
}

/// One entry of an option, such as `rename-type "/$defs/a"`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct SettingKey {
    pub option: Keyed,
    pub key: String,
}

impl Keyed {
    /// The flag, and the key in `exactify.toml`.
    pub fn name(self) -> &'static str {
        match self {
            Self::RenameType => "rename-type",
            Self::RenameField => "rename-field",
            Self::RenameVariant => "rename-variant",
            Self::DeriveAt => "derive-at",
            Self::AttributeAt => "attribute-at",
            Self::Replace => "replace",
            Self::ReplaceFormat => "replace-format",
        }
    }
}

impl Config {
    pub(crate) fn source_names(&self) -> Vec<String> {
        let name = |source: &Source| match source {
            Source::File(path) => self.base.join(path).to_string_lossy().into_owned(),
            Source::Memory { name, .. } => name.clone(),
        };
        self.sources.iter().map(name).collect()
    }

    pub(crate) fn remove(&mut self, SettingKey { option, key }: &SettingKey) {
        match option {
            Keyed::RenameType => drop(self.rename_type.remove(key)),
            Keyed::RenameField => drop(self.rename_field.remove(key)),
            Keyed::RenameVariant => drop(self.rename_variant.remove(key)),
            Keyed::DeriveAt => drop(self.derive_at.remove(key)),
            Keyed::AttributeAt => drop(self.attribute_at.remove(key)),
            Keyed::Replace => drop(self.replace.remove(key)),
            Keyed::ReplaceFormat => drop(self.replace_format.remove(key)),
        }
    }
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

    /// Names the first schema's root type. The default comes from its `title`, or else its file name.
    pub fn root_type(mut self, name: impl Into<String>) -> Self {
        self.root_type = Some(name.into());
        self
    }

    /// The draft of a schema that has no `$schema`. The default is 2020-12.
    pub fn draft(mut self, draft: Draft) -> Self {
        self.draft = draft;
        self
    }

    /// Whether formats are checked. By default they are.
    pub fn formats(mut self, formats: Formats) -> Self {
        self.formats = formats;
        self
    }

    /// Reads references to addresses that start with `prefix` from `folder`.
    pub fn map_url(mut self, prefix: impl Into<String>, folder: impl AsRef<Path>) -> Self {
        self.map_url.insert(prefix.into(), folder.as_ref().to_owned());
        self
    }

    /// Marks structs `#[non_exhaustive]`, so that a new optional member breaks no other crate.
    pub fn non_exhaustive(mut self, yes: bool) -> Self {
        self.non_exhaustive = yes;
        self
    }

    /// Names the type of the subschema at `pointer`. Equal subschemas that get one name share one type.
    pub fn rename_type(mut self, pointer: impl Into<String>, name: impl Into<String>) -> Self {
        self.rename_type.insert(pointer.into(), name.into());
        self
    }

    /// Names the field of the property at `pointer`.
    pub fn rename_field(mut self, pointer: impl Into<String>, name: impl Into<String>) -> Self {
        self.rename_field.insert(pointer.into(), name.into());
        self
    }

    /// Names a variant: `…/oneOf/1` for a branch, `…/enum/2` for a value by its index, or else `…/enum/VALUE`.
    pub fn rename_variant(mut self, pointer: impl Into<String>, name: impl Into<String>) -> Self {
        self.rename_variant.insert(pointer.into(), name.into());
        self
    }

    /// Adds a derive to every struct and enum.
    pub fn derive(mut self, path: impl Into<String>) -> Self {
        self.derive.push(path.into());
        self
    }

    /// Adds a derive to the struct or enum at `pointer`.
    pub fn derive_at(mut self, pointer: impl Into<String>, path: impl Into<String>) -> Self {
        self.derive_at.entry(pointer.into()).or_default().push(path.into());
        self
    }

    /// Adds an attribute, such as `#[must_use]`, to every struct and enum.
    pub fn attribute(mut self, attribute: impl Into<String>) -> Self {
        self.attribute.push(attribute.into());
        self
    }

    /// Adds an attribute to the struct or enum at `pointer`.
    pub fn attribute_at(mut self, pointer: impl Into<String>, attribute: impl Into<String>) -> Self {
        self.attribute_at.entry(pointer.into()).or_default().push(attribute.into());
        self
    }

    /// Uses your own type for the subschema at `pointer`. The type then decides what is accepted there.
    pub fn replace(mut self, pointer: impl Into<String>, rust_type: impl Into<String>) -> Self {
        self.replace.insert(pointer.into(), rust_type.into());
        self
    }

    /// Uses your own type wherever a subschema has the `format`. The type then decides what is accepted there.
    pub fn replace_format(mut self, format: impl Into<String>, rust_type: impl Into<String>) -> Self {
        self.replace_format.insert(format.into(), rust_type.into());
        self
    }

    /// Honours `x-rust-type` for the crate `name`, of which you have `version`, or `*` for any.
    pub fn with_crate(mut self, name: impl Into<String>, version: impl Into<String>) -> Self {
        self.crates.insert(name.into(), version.into());
        self
    }

    /// Where [`compile`](Self::compile) writes. A relative path starts from `OUT_DIR`.
    pub fn out_file(mut self, path: impl AsRef<Path>) -> Self {
        self.out_file = Some(path.as_ref().to_owned());
        self
    }
}
