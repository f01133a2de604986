//! The flags of every command that reads a schema. Each has a key of the same name in `exactify.toml`.

use std::path::{Path, PathBuf};

use crate::document::read_limited;
use crate::error::Problem;
use crate::project::{DraftName, FormatsName};
use crate::{Config, Draft, Formats};

type Pair = (String, String);

#[derive(clap::Args, Default, PartialEq)]
pub(super) struct Options {
    /// The name of the root type [default: from the schema's title, or else its file name]
    #[arg(long, value_name = "NAME")]
    root_type: Option<String>,
    /// The draft of a schema without $schema [default: 2020-12]
    #[arg(long)]
    draft: Option<DraftName>,
    /// Whether `format` is checked [default: assert]
    #[arg(long)]
    formats: Option<FormatsName>,
    /// Read references under PREFIX from DIR; repeatable
    #[arg(long, value_name = "PREFIX=DIR", value_parser = last_equals)]
    map_url: Vec<Pair>,

    /// Mark structs #[non_exhaustive]
    #[arg(long, help_heading = "Shaping the types")]
    non_exhaustive: bool,
    /// Name the type at a JSON Pointer; equal subschemas with one name share a type
    #[arg(long, value_name = "POINTER=NAME", value_parser = last_equals, help_heading = "Shaping the types")]
    rename_type: Vec<Pair>,
    /// Name the field of the property at a pointer
    #[arg(long, value_name = "POINTER=NAME", value_parser = last_equals, help_heading = "Shaping the types")]
    rename_field: Vec<Pair>,
    /// Name the variant of a branch (…/oneOf/1) or a value (…/enum/VALUE)
    #[arg(long, value_name = "POINTER=NAME", value_parser = last_equals, help_heading = "Shaping the types")]
    rename_variant: Vec<Pair>,
    /// Add a derive to every struct and enum
    #[arg(long, value_name = "PATH", help_heading = "Shaping the types")]
    derive: Vec<String>,
    /// Add a derive to one type
    #[arg(long, value_name = "POINTER=PATH", value_parser = last_equals, help_heading = "Shaping the types")]
    derive_at: Vec<Pair>,
    /// Add an attribute to every struct and enum
    #[arg(long, value_name = "#[…]", help_heading = "Shaping the types")]
    attribute: Vec<String>,
    /// Add an attribute to one type
    #[arg(long, value_name = "POINTER=#[…]", value_parser = before_attribute, help_heading = "Shaping the types")]
    attribute_at: Vec<Pair>,
    /// Use your own type at a pointer; it then decides what is accepted there
    #[arg(long, value_name = "POINTER=TYPE", value_parser = last_equals, help_heading = "Shaping the types")]
    replace: Vec<Pair>,
    /// Use your own type for a format
    #[arg(long, value_name = "FORMAT=TYPE", value_parser = last_equals, help_heading = "Shaping the types")]
    replace_format: Vec<Pair>,
    /// Honour x-rust-type for a crate, of which you have VERSION (or * for any)
    #[arg(long = "crate", value_name = "NAME=VERSION", value_parser = last_equals, help_heading = "Shaping the types")]
    crates: Vec<Pair>,
}

fn last_equals(text: &str) -> Result<Pair, &'static str> {
    text.rsplit_once('=').map(|(key, value)| (key.to_owned(), value.to_owned())).ok_or("it has no `=`")
}

fn before_attribute(text: &str) -> Result<Pair, &'static str> {
    text.split_once("=#[").map(|(key, rest)| (key.to_owned(), format!("#[{rest}"))).ok_or("it has no `=#[`")
}

impl Options {
    /// The options for `schemas`, of which `-` is standard input.
    pub fn config(&self, schemas: &[impl AsRef<Path>]) -> Result<Config, Problem> {
        let map = |pairs: &[Pair]| pairs.iter().cloned().collect();
        let mut config = Config {
            root_type: self.root_type.clone(),
            draft: self.draft.map(Draft::from).unwrap_or_default(),
            formats: self.formats.map(Formats::from).unwrap_or_default(),
            map_url: self.map_url.iter().map(|(prefix, folder)| (prefix.clone(), PathBuf::from(folder))).collect(),
            non_exhaustive: self.non_exhaustive,
            rename_type: map(&self.rename_type),
            rename_field: map(&self.rename_field),
            rename_variant: map(&self.rename_variant),
            derive: self.derive.clone(),
            attribute: self.attribute.clone(),
            replace: map(&self.replace),
            replace_format: map(&self.replace_format),
            crates: map(&self.crates),
            ..Config::default()
        };
        config = self.derive_at.iter().fold(config, |config, (pointer, path)| config.derive_at(pointer, path));
        config = self
            .attribute_at
            .iter()
            .fold(config, |config, (pointer, attribute)| config.attribute_at(pointer, attribute));
        schemas.iter().map(AsRef::as_ref).try_fold(config, |config, schema| match schema.to_str() {
            Some("-") => Ok(config.schema_text(
                "stdin",
                read_limited(std::io::stdin())
                    .map_err(|cause| Problem::io("read", "standard input".as_ref(), cause))?,
            )),
            _ => Ok(config.schema(schema)),
        })
    }

    /// Fails if any is set, for a run that takes its options from `exactify.toml`.
    pub fn expect_none(&self) -> Result<(), Problem> {
        if *self == Self::default() {
            return Ok(());
        }
        Err(Problem::new("these options apply to a schema named on the command line")
            .help("set them in exactify.toml, under the same names"))
    }
}
