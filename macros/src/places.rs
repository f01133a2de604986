//! typify's settings name a type or describe a schema, where exactify's options take a pointer.

use exactify::Config;
use exactify::outline::{Subschema, outline};
use proc_macro2::Span;
use serde_json::Value;
use syn::{Error, LitStr, Result};

use crate::generator::Turn;

pub enum Place {
    /// A type's name, or a pointer.
    Named(LitStr),
    /// Each subschema with these keywords.
    Like(Value),
}

pub enum Change {
    Rename(String),
    Derive(String),
    Attribute(String),
    Replace(String),
}

/// One error for each problem, each with its file and line.
pub fn at_call(error: &exactify::Error, span: Span) -> Error {
    let report = error.to_string();
    let mut errors = report.split("\n\n").map(|text| Error::new(span, text.trim_start_matches("error: ")));
    let mut all = errors.next().unwrap_or_else(|| Error::new(span, &report));
    all.extend(errors);
    all
}

pub fn apply(turn: &Turn, mut config: Config, changes: Vec<(Place, Change)>, span: Span) -> Result<Config> {
    let is_pointer = |place: &Place| matches!(place, Place::Named(name) if name.value().contains(['/', '#', '.']));
    // Those with a pointer come first, since a replaced reference may have no file.
    let (direct, others): (Vec<_>, Vec<_>) = changes.into_iter().partition(|(place, _)| is_pointer(place));
    for (place, change) in direct {
        if let Place::Named(pointer) = place {
            config = with(config, &pointer.value(), &change);
        }
    }
    if others.is_empty() {
        return Ok(config);
    }
    let subschemas = turn.generate(|| outline(&config)).map_err(|error| at_call(&error, span))?;
    for (place, change) in others {
        let found: Vec<&Subschema> = match &place {
            Place::Named(name) => vec![named(&subschemas, name)?],
            Place::Like(schema) => subschemas.iter().filter(|it| it.keywords == *schema).collect(),
        };
        config = found.into_iter().fold(config, |config, subschema| with(config, &subschema.pointer, &change));
    }
    Ok(config)
}

/// typify calls `order::Line` `OrderLine`, and that name finds it too.
fn named<'s>(subschemas: &'s [Subschema], name: &LitStr) -> Result<&'s Subschema> {
    let (wanted, letters) = (name.value(), |path: &str| path.replace([':', '_'], "").to_lowercase());
    let find = |is_it: &dyn Fn(&str) -> bool| subschemas.iter().find(|it| it.path.as_deref().is_some_and(is_it));
    find(&|path| path == wanted).or_else(|| find(&|path| letters(path) == letters(&wanted))).ok_or_else(|| {
        Error::new(name.span(), format!("the schema has no type `{wanted}`; `exactify explain` lists those it has"))
    })
}

fn with(config: Config, pointer: &str, change: &Change) -> Config {
    match change {
        Change::Rename(name) => config.rename_type(pointer, name),
        Change::Derive(path) => config.derive_at(pointer, path),
        Change::Attribute(attribute) => config.attribute_at(pointer, attribute),
        Change::Replace(ty) => config.replace(pointer, ty),
    }
}
