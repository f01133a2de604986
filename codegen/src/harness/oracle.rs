//! The `jsonschema` crate, on the schemas as they were written, as a second opinion.
//!
//! It is set up to read a schema as exactify promises to: every known format in every draft, no `content` checks,
//! and `pattern` by `regress`, which follows ECMA-262 more closely.

use std::collections::HashMap;

use jsonschema::{Keyword, ValidationError, Validator};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use referencing::{Registry, Retrieve, Uri};
use serde_json::{Value, json};

use super::ecma::EcmaPattern;
use crate::error::{Error, Problem};
use crate::load::{Loaded, subschemas};
use crate::schema::{FORMATS, FileId, Origin};
use crate::{Config, Draft, Formats};

const ESCAPED_IN_FRAGMENT: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'~').remove(b'$').remove(b'-').remove(b'_').remove(b'.').remove(b':');

/// Makes a validator for any subschema of the files that were loaded.
pub(crate) struct Oracles {
    registry: Registry<'static>,
    addresses: HashMap<FileId, String>,
    formats: Formats,
}

/// The referenced files, by address.
struct Known(HashMap<String, Value>);

impl Retrieve for Known {
    fn retrieve(&self, uri: &Uri<String>) -> Result<Value, Box<dyn std::error::Error + Send + Sync>> {
        // What the generator never followed cannot matter, such as a reference in a definition that nothing uses.
        Ok(self.0.get(uri.as_str()).cloned().unwrap_or(Value::Bool(true)))
    }
}

fn unusable(cause: impl std::fmt::Display) -> Error {
    Problem::new(format_args!("the independent validator cannot use this schema: {cause}")).into()
}

pub(crate) fn is_valid(validator: &Validator, value: &Value) -> bool {
    // Its hashing for `uniqueItems` follows the order of an object's members.
    let mut sorted = value.clone();
    sorted.sort_all_objects();
    validator.is_valid(&sorted)
}

impl Oracles {
    pub fn new(loaded: &Loaded, config: &Config) -> Result<Self, Error> {
        let graph = &loaded.graph;
        let prepared = |file: FileId| {
            let mut schema = Value::clone(&graph[file].document.value);
            encode_references(&mut schema, graph[file].draft);
            if let Some(keywords) = schema.as_object_mut() {
                keywords.entry("$schema").or_insert_with(|| graph[file].draft.uri().into());
            }
            schema
        };
        let inputs = loaded.roots.iter().filter_map(|&root| Some(graph[root].origin.as_ref()?.file));
        let addresses: HashMap<FileId, String> = inputs.map(|file| (file, graph[file].uri.clone())).collect();
        let known = Known(loaded.retrieved.iter().map(|(uri, &file)| (uri.clone(), prepared(file))).collect());
        let inputs = addresses.iter().map(|(&file, uri)| (uri, prepared(file)));
        let registry =
            Registry::new().retriever(known).extend(inputs).and_then(|builder| builder.prepare()).map_err(unusable)?;
        Ok(Self { registry, addresses, formats: config.formats })
    }

    /// The validator for a subschema of one of the files that were asked for.
    pub fn at(&self, origin: &Origin) -> Result<Validator, Error> {
        let address = self.addresses.get(&origin.file).ok_or_else(|| unusable("it is not one of the inputs"))?;
        let mut options = jsonschema::options()
            .with_registry(&self.registry)
            .should_validate_formats(self.formats == Formats::Assert)
            .without_content_media_type_support("application/json")
            .with_keyword("pattern", |_, source, _| {
                Ok(Box::new(
                    source.as_str().and_then(EcmaPattern::new).ok_or_else(|| ValidationError::schema("bad pattern"))?,
                ))
            });
        for encoding in ["base64", "base64url", "base32", "base32hex", "base16"] {
            options = options.without_content_encoding_support(encoding);
        }
        for format in FORMATS {
            let latest = jsonschema::draft202012::options()
                .should_validate_formats(true)
                .build(&json!({ "format": format.name }))
                .map_err(unusable)?;
            options = options.with_format(format.name, move |text: &str| latest.is_valid(&text.into()));
        }
        options = options.with_format("regex", super::ecma::is_pattern);
        options
            .build(
                &json!({ "$ref": format!("{address}#{}", utf8_percent_encode(&origin.pointer, ESCAPED_IN_FRAGMENT)) }),
            )
            .map_err(unusable)
    }
}

/// Escapes what authors leave unescaped in the fragments of references, which the validator refuses.
fn encode_references(schema: &mut Value, draft: Draft) {
    if let Some(Value::String(reference)) = schema.get_mut("$ref")
        && let Some((address, fragment)) = reference.split_once('#')
    {
        *reference = format!(
            "{address}#{}",
            utf8_percent_encode(&percent_decode_str(fragment).decode_utf8_lossy(), ESCAPED_IN_FRAGMENT)
        );
    }
    let pointers: Vec<String> = subschemas(schema, draft).into_iter().map(|(pointer, ..)| pointer).collect();
    for pointer in pointers {
        schema.pointer_mut(&pointer).into_iter().for_each(|sub| encode_references(sub, draft));
    }
}

impl<'i> Keyword<'i> for EcmaPattern {
    fn validate(&self, instance: &'i Value) -> Result<(), ValidationError<'i>> {
        if self.is_valid(instance) {
            Ok(())
        } else {
            Err(ValidationError::custom("the string does not match the pattern"))
        }
    }

    fn is_valid(&self, instance: &'i Value) -> bool {
        instance.as_str().is_none_or(|text| self.is_match(text))
    }
}
