//! A schema of a corpus with its options, in a form that the library and any release's command can take.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use exactify::{Config, Draft, Formats};
use serde::Serialize;

use crate::Result;

pub struct Input {
    /// The path of its corpus with no extension, and under that its number if the corpus is a list.
    pub place: PathBuf,
    pub file_name: String,
    /// The schema's place in the file, unless it is the whole.
    pub pointer: Option<String>,
    pub text: String,
    pub options: Options,
}

/// The options that corpora need. They parse from flags, and serialize as keys of `exactify.toml`.
#[derive(Default, Parser, Serialize)]
#[command(no_binary_name = true)]
#[serde(rename_all = "kebab-case")]
pub struct Options {
    #[arg(long)]
    pub root_type: Option<String>,
    #[arg(long)]
    pub draft: Option<DraftName>,
    #[arg(long)]
    pub formats: Option<FormatsName>,
    #[arg(long)]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub lenient: bool,
    #[arg(skip)]
    pub cel: Option<bool>,
    /// Cases may name the one mapping, which changes nothing.
    #[arg(long = "edition", value_parser = ["2"])]
    #[serde(skip)]
    pub mapping: Option<String>,
    #[arg(skip)]
    pub map_url: BTreeMap<String, PathBuf>,
}

#[derive(Clone, Copy, ValueEnum, Serialize)]
pub enum DraftName {
    #[serde(rename = "4")]
    #[value(name = "4")]
    Draft4,
    #[serde(rename = "6")]
    #[value(name = "6")]
    Draft6,
    #[serde(rename = "7")]
    #[value(name = "7")]
    Draft7,
    #[serde(rename = "2019-09")]
    #[value(name = "2019-09")]
    Draft2019_09,
    #[serde(rename = "2020-12")]
    #[value(name = "2020-12")]
    Draft2020_12,
}

#[derive(Clone, Copy, ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum FormatsName {
    Assert,
    Annotate,
}

impl Options {
    pub fn with_flags(mut self, flags: &[String]) -> Result<Self> {
        self.try_update_from(flags)?;
        Ok(self)
    }
}

impl Input {
    /// As the command takes it.
    fn name(&self) -> String {
        self.pointer.as_ref().map_or_else(|| self.file_name.clone(), |pointer| format!("{}#{pointer}", self.file_name))
    }

    pub fn config(&self) -> Config {
        let Options { root_type, draft, formats, lenient, cel, map_url, .. } = &self.options;
        let mut config =
            Config::new().schema_text(self.name(), self.text.as_str()).lenient(*lenient).cel(cel.unwrap_or(true));
        if let Some(name) = root_type {
            config = config.root_type(name);
        }
        if let Some(draft) = draft {
            config = config.draft(match draft {
                DraftName::Draft4 => Draft::Draft4,
                DraftName::Draft6 => Draft::Draft6,
                DraftName::Draft7 => Draft::Draft7,
                DraftName::Draft2019_09 => Draft::Draft2019_09,
                DraftName::Draft2020_12 => Draft::Draft2020_12,
            });
        }
        if let Some(formats) = formats {
            config = config.formats(match formats {
                FormatsName::Assert => Formats::Assert,
                FormatsName::Annotate => Formats::Annotate,
            });
        }
        map_url.iter().fold(config, |config, (prefix, folder)| config.map_url(prefix, folder))
    }

    /// An `exactify.toml` that makes the module `module` of the schema beside it.
    pub fn manifest(&self, module: &str) -> Result<String> {
        let mut table = toml::Table::try_from(&self.options)?;
        table.insert("path".to_owned(), self.name().into());
        table.insert("module".to_owned(), module.into());
        Ok(toml::to_string(&BTreeMap::from([("schema", [table])]))?)
    }
}
