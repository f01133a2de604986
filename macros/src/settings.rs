//! The macro's input, as options.

use std::path::PathBuf;

use exactify::{Config, Direction, Draft, Formats};
use proc_macro2::Span;
use syn::parse::{Parse, ParseStream};
use syn::{Error, LitBool, LitInt, LitStr, Result, Token, token};

use crate::places::{Change, Place};
use crate::syntax::{attribute, json, list, map, name, replacement, rust, separated, text};

const SETTINGS: &str = "schema, derives, attrs, patch, replace, convert, crates, struct_builder, edition, root_type, \
                        draft, formats, direction, lenient, tolerant, operations, cel, kube, core_types, \
                        non_exhaustive, only, overlay, map_url";

pub struct Settings {
    pub config: Config,
    /// What needs a pointer, which only the schema can give.
    pub by_place: Vec<(Place, Change)>,
    /// Where a schema's errors are shown.
    pub span: Span,
}

impl Parse for Settings {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let mut settings = Self { config: Config::new(), by_place: Vec::new(), span: Span::call_site() };
        if input.peek(LitStr) {
            settings.schema(input)?;
            input.parse::<Option<Token![,]>>()?;
            return Ok(settings);
        }
        separated(input, |input| {
            let key = name(input)?;
            input.parse::<Token![=]>()?;
            settings.read(&key, input)
        })?;
        Ok(settings)
    }
}

/// A path starts from the crate that is being compiled.
fn in_crate(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()).join(path)
}

fn flag(input: ParseStream<'_>) -> Result<bool> {
    Ok(input.parse::<LitBool>()?.value)
}

fn choice<T: Copy>(input: ParseStream<'_>, choices: &[(&str, T)]) -> Result<T> {
    let given = name(input)?;
    let found = choices.iter().find(|(name, _)| *name == given.value());
    found.map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<&str> = choices.iter().map(|&(name, _)| name).collect();
        Error::new(given.span(), format!("expected one of: {}", names.join(", ")))
    })
}

/// Those that typify's users have to ask for, and that exact types have from the runtime, are left out.
fn derives(input: ParseStream<'_>) -> Result<Vec<String>> {
    let mut paths = list(input, rust::<syn::Path>)?;
    paths.retain(|path| !matches!(path.rsplit("::").next(), Some("Serialize" | "Deserialize" | "JsonSchema")));
    Ok(paths)
}

fn patch(input: ParseStream<'_>) -> Result<Vec<Change>> {
    let entries = map(input, name, |key, input| match &*key.value() {
        "rename" => Ok(vec![Change::Rename(text(input)?)]),
        "derives" => Ok(derives(input)?.into_iter().map(Change::Derive).collect()),
        "attrs" => Ok(list(input, attribute)?.into_iter().map(Change::Attribute).collect()),
        _ => Err(Error::new(key.span(), "expected one of: rename, derives, attrs")),
    });
    Ok(entries?.into_iter().flat_map(|(_, changes)| changes).collect())
}

fn crate_version(input: ParseStream<'_>) -> Result<String> {
    let version: LitStr = input.parse()?;
    if version.value().contains('@') {
        return Err(Error::new(version.span(), "exactify cannot rename a crate"));
    }
    Ok(version.value())
}

impl Settings {
    fn schema(&mut self, input: ParseStream<'_>) -> Result<()> {
        let path: LitStr = input.parse()?;
        self.span = path.span();
        self.config = std::mem::take(&mut self.config).schema(in_crate(&path.value()));
        Ok(())
    }

    fn read(&mut self, key: &LitStr, input: ParseStream<'_>) -> Result<()> {
        match &*key.value() {
            "schema" if input.peek(token::Bracket) => drop(list(input, |input| self.schema(input))?),
            "schema" => self.schema(input)?,
            "patch" => {
                for (name, changes) in map(input, name, |_, input| patch(input))? {
                    self.by_place.extend(changes.into_iter().map(|change| (Place::Named(name.clone()), change)));
                }
            }
            "replace" => {
                let entries = map(input, name, |_, input| replacement(input))?.into_iter();
                self.by_place.extend(entries.map(|(name, ty)| (Place::Named(name), Change::Replace(ty))));
            }
            "convert" => {
                let entries = map(input, json, |_, input| replacement(input))?.into_iter();
                self.by_place.extend(entries.map(|(schema, ty)| (Place::Like(schema), Change::Replace(ty))));
            }
            _ => self.config = option(std::mem::take(&mut self.config), key, input)?,
        }
        Ok(())
    }
}

fn option(config: Config, key: &LitStr, input: ParseStream<'_>) -> Result<Config> {
    const DRAFTS: &[(&str, Draft)] = &[
        ("4", Draft::Draft4),
        ("6", Draft::Draft6),
        ("7", Draft::Draft7),
        ("2019-09", Draft::Draft2019_09),
        ("2020-12", Draft::Draft2020_12),
    ];
    const DIRECTIONS: &[(&str, Direction)] =
        &[("both", Direction::Both), ("request", Direction::Request), ("response", Direction::Response)];
    Ok(match &*key.value() {
        "derives" => derives(input)?.into_iter().fold(config, Config::derive),
        "attrs" => list(input, attribute)?.into_iter().fold(config, Config::attribute),
        "struct_builder" => config.builders(flag(input)?),
        "crates" => {
            // `!` says that a crate is never to be used, which holds for any that is not named.
            let crates = map(input, text, |_, input| crate_version(input))?.into_iter().filter(|(_, it)| it != "!");
            crates.fold(config, |config, (name, version)| config.with_crate(name, version))
        }
        "unknown_crates" => choice(input, &[("Generate", ())]).map(|()| config)?,
        "map_type" => return Err(Error::new(key.span(), "exactify has no `map_type`: its maps keep their order")),
        "edition" => config.edition(input.parse::<LitInt>()?.base10_parse()?),
        "root_type" => config.root_type(text(input)?),
        "draft" => config.draft(choice(input, DRAFTS)?),
        "formats" => config.formats(choice(input, &[("assert", Formats::Assert), ("annotate", Formats::Annotate)])?),
        "direction" => config.direction(choice(input, DIRECTIONS)?),
        "lenient" => config.lenient(flag(input)?),
        "tolerant" => config.tolerant(flag(input)?),
        "operations" => config.operations(flag(input)?),
        "cel" => config.cel(flag(input)?),
        "kube" => config.kube(flag(input)?),
        "core_types" => config.core_types(flag(input)?),
        "non_exhaustive" => config.non_exhaustive(flag(input)?),
        "only" => list(input, text)?.into_iter().fold(config, Config::only),
        "overlay" => list(input, text)?.iter().fold(config, |config, path| config.overlay(in_crate(path))),
        "map_url" => {
            let folders = map(input, text, |_, input| text(input))?.into_iter();
            folders.fold(config, |config, (prefix, folder)| config.map_url(prefix, in_crate(&folder)))
        }
        _ => return Err(Error::new(key.span(), format!("expected one of: {SETTINGS}"))),
    })
}
