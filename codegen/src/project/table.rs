//! A `[[schema]]` table as it is written. The public types stay free of serde's and clap's traits.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::Entry;
use crate::config::Source;
use crate::{Config, Draft, Formats};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Table {
    pub path: Several<PathBuf>,
    root_type: Option<String>,
    draft: Option<DraftName>,
    formats: Option<FormatsName>,
    map_url: BTreeMap<String, PathBuf>,
    non_exhaustive: bool,
    rename_type: BTreeMap<String, String>,
    rename_field: BTreeMap<String, String>,
    rename_variant: BTreeMap<String, String>,
    derive: Several<String>,
    derive_at: BTreeMap<String, Several<String>>,
    attribute: Several<String>,
    attribute_at: BTreeMap<String, Several<String>>,
    replace: BTreeMap<String, String>,
    replace_format: BTreeMap<String, String>,
    #[serde(rename = "crate")]
    crates: BTreeMap<String, String>,

    pub module: Option<String>,
    feature: Option<String>,
    doc: Option<PathBuf>,
    upstream: Option<String>,
    frozen: bool,
    accept: Several<String>,
}

/// A list, or one value in place of it.
#[derive(Default, Deserialize)]
#[serde(from = "OneOrMore<T>")]
pub(super) struct Several<T>(pub Vec<T>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
enum OneOrMore<T> {
    One(T),
    More(Vec<T>),
}

impl<T> From<OneOrMore<T>> for Several<T> {
    fn from(written: OneOrMore<T>) -> Self {
        match written {
            OneOrMore::One(only) => Self(vec![only]),
            OneOrMore::More(all) => Self(all),
        }
    }
}

impl Table {
    /// `base` is the folder of the configuration.
    pub fn into_entry(self, module: Vec<String>, base: &Path) -> Entry {
        let lists = |map: BTreeMap<String, Several<String>>| map.into_iter().map(|(key, list)| (key, list.0)).collect();
        let config = Config {
            sources: self.path.0.into_iter().map(Source::File).collect(),
            root_type: self.root_type,
            draft: self.draft.map(Draft::from).unwrap_or_default(),
            formats: self.formats.map(Formats::from).unwrap_or_default(),
            map_url: self.map_url,
            non_exhaustive: self.non_exhaustive,
            rename_type: self.rename_type,
            rename_field: self.rename_field,
            rename_variant: self.rename_variant,
            derive: self.derive.0,
            derive_at: lists(self.derive_at),
            attribute: self.attribute.0,
            attribute_at: lists(self.attribute_at),
            replace: self.replace,
            replace_format: self.replace_format,
            crates: self.crates,
            base: base.to_owned(),
            out_file: None,
        };
        let Self { feature, doc, upstream, frozen, accept, .. } = self;
        Entry { module, config, feature, doc, upstream, frozen, accept: accept.0 }
    }
}

macro_rules! names {
    ($name:ident for $public:ident { $($(#[$doc:meta])* $variant:ident = $text:literal,)* }) => {
        /// The value of a flag or a key.
        #[derive(Clone, Copy, PartialEq, Deserialize, clap::ValueEnum)]
        pub(crate) enum $name {
            $($(#[$doc])* #[serde(rename = $text)] #[value(name = $text)] $variant,)*
        }

        impl From<$name> for $public {
            fn from(name: $name) -> Self {
                match name {
                    $($name::$variant => Self::$variant,)*
                }
            }
        }
    };
}

names!(DraftName for Draft {
    Draft4 = "4",
    Draft6 = "6",
    Draft7 = "7",
    Draft2019_09 = "2019-09",
    Draft2020_12 = "2020-12",
});

names!(FormatsName for Formats {
    /// Every known format is checked, in every draft
    Assert = "assert",
    /// No format is checked
    Annotate = "annotate",
});
