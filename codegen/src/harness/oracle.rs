//! The `jsonschema` crate, as a second opinion.
//!
//! It is set up to read a schema as exactify promises to: every known format in every draft, no `content` checks,
//! and `pattern` by `regress`, which follows ECMA-262 more closely. It gets another dialect's schemas as `load`
//! has translated them, so it is no judge of that translation. `written` gives it those as they are in their files.

use std::collections::HashMap;

use jsonschema::{Keyword, ValidationError, Validator};
use percent_encoding::percent_decode_str;
use referencing::{Registry, Retrieve, Uri};
use serde_json::{Value, json};

use super::ecma::EcmaPattern;
use super::formats::JUDGES;
use crate::document::segments;
use crate::error::{Error, Problem};
use crate::load::{Loaded, fragment, is_structural, subschemas};
use crate::schema::{self, FORMATS, FileId, Graph, Origin, UNIQUE_BY};
use crate::{Config, Draft, Formats};

/// Makes a validator for any subschema of the files that were loaded.
pub(crate) struct Oracles {
    registry: Registry<'static>,
    addresses: HashMap<FileId, String>,
    formats: Formats,
    /// Whether a pattern that is not ECMA-262's is passed over, as one that was never translated has to be.
    skips_foreign_patterns: bool,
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
    validator.is_valid(&sorted(value))
}

/// The first keyword that refuses `value`, and a sentence about it.
#[cfg(feature = "cli")]
pub(super) fn first_fault(validator: &Validator, value: &Value) -> Option<(String, String)> {
    let value = sorted(value);
    let error = validator.validate(&value).err()?;
    let message = match error.instance_path().as_str() {
        "" => error.to_string(),
        place => format!("{place}: {error}"),
    };
    Some((error.kind().keyword().to_owned(), message))
}

/// The validator's hashing for `uniqueItems` follows the order of an object's members.
fn sorted(value: &Value) -> Value {
    let mut sorted = value.clone();
    sorted.sort_all_objects();
    sorted
}

impl Oracles {
    pub fn new(loaded: &Loaded, config: &Config) -> Result<Self, Error> {
        Self::of_files(loaded, config, &HashMap::new())
    }

    /// The same, with the files in `written` taken from there and not as they were translated.
    pub(super) fn of_files(loaded: &Loaded, config: &Config, written: &HashMap<FileId, Value>) -> Result<Self, Error> {
        let graph = &loaded.graph;
        let is_stray = |origin: &&Origin| segments(&origin.pointer).next().is_some_and(|first| !is_structural(&first));
        let strays = graph.nodes.iter().filter(|node| node.is_definition).filter_map(|node| node.origin.as_ref());
        let strays: Vec<&Origin> = strays.filter(is_stray).collect();
        let prepared = |file: FileId| {
            let mut schema = written.get(&file).cloned().unwrap_or_else(|| with_dialect_formats(graph, file));
            encode_references(&mut schema, graph[file].draft);
            if config.formats == Formats::Assert {
                let formatted = graph.nodes.iter().filter(|node| node.notes.format.is_some());
                for origin in formatted.filter_map(|node| node.origin.as_ref()).filter(|origin| origin.file == file) {
                    schema.pointer_mut(&origin.pointer).and_then(bound_integers);
                }
            }
            let mut with_addresses = serde_json::Map::new();
            for origin in strays.iter().filter(|origin| origin.file == file) {
                let Some(stray) = schema.pointer_mut(&origin.pointer) else { continue };
                encode_references(stray, graph[file].draft);
                // It finds an `$id` or an anchor only under a keyword.
                with_addresses
                    .extend(has_address(stray, graph[file].draft).then(|| (origin.pointer.clone(), stray.clone())));
            }
            if let Some(keywords) = schema.as_object_mut() {
                if !with_addresses.is_empty() {
                    keywords.entry("$defs").or_insert(with_addresses.into());
                }
                keywords.entry("$schema").or_insert_with(|| graph[file].draft.uri().into());
            }
            schema
        };
        let inputs = loaded.roots.iter().filter_map(|&root| Some(graph[root].origin.as_ref()?.file));
        // Nor does it look under other members for the files that it needs.
        let referenced =
            loaded.retrieved.values().copied().filter(|&file| !strays.is_empty() && graph[file].path.is_some());
        let addresses: HashMap<FileId, String> =
            inputs.chain(referenced).map(|file| (file, graph[file].uri.clone())).collect();
        let known = Known(loaded.retrieved.iter().map(|(uri, &file)| (uri.clone(), prepared(file))).collect());
        let inputs = addresses.iter().map(|(&file, uri)| (uri, prepared(file)));
        let registry =
            Registry::new().retriever(known).extend(inputs).and_then(|builder| builder.prepare()).map_err(unusable)?;
        Ok(Self { registry, addresses, formats: config.formats, skips_foreign_patterns: !written.is_empty() })
    }

    /// The validator for a subschema of one of the files that were asked for.
    pub fn at(&self, origin: &Origin) -> Result<Validator, Error> {
        let address = self.addresses.get(&origin.file).ok_or_else(|| unusable("it is not one of the inputs"))?;
        let skips_foreign_patterns = self.skips_foreign_patterns;
        let mut options = jsonschema::options()
            .with_registry(&self.registry)
            .should_validate_formats(self.formats == Formats::Assert)
            .without_content_media_type_support("application/json")
            .with_keyword("pattern", move |_, source, _| {
                let mut pattern = source.as_str().and_then(EcmaPattern::new);
                if pattern.is_none() && skips_foreign_patterns {
                    pattern = EcmaPattern::new("");
                }
                Ok(Box::new(pattern.ok_or_else(|| ValidationError::schema("bad pattern"))?))
            });
        options = options.with_keyword(UNIQUE_BY, |_, keys, _| Ok(Box::new(UniqueBy(keys.clone()))));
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
        for &(marker, judge) in JUDGES {
            options = options.with_format(marker, judge);
        }
        options = options.with_format("regex", super::ecma::is_pattern);
        options.build(&json!({ "$ref": format!("{address}{}", fragment(&origin.pointer)) })).map_err(unusable)
    }
}

/// The translated `file`, in which a format that is not JSON Schema's goes by its marker.
fn with_dialect_formats(graph: &Graph, file: FileId) -> Value {
    let mut schema = Value::clone(&graph[file].document.value);
    for rule in &graph.rules {
        if let (schema::Keyword::Format(format), Some((node, _))) = (&*rule.keyword, rule.source)
            && let Some(origin) = graph[node].origin.as_ref().filter(|origin| origin.file == file)
            && let Some(name) = schema.pointer_mut(&origin.child("format").pointer)
        {
            *name = if FORMATS.contains(format) { format.name } else { format.marker }.into();
        }
    }
    schema
}

/// Says in keywords what a format such as `uint16` does, which the validator does not know.
fn bound_integers(schema: &mut Value) -> Option<()> {
    let (sign, bits) = schema["format"].as_str()?.split_once("int")?;
    let bits = ["8", "16", "32", "64"].contains(&bits).then(|| bits.parse::<u32>().ok())??;
    let range = match sign {
        "" => json!({ "minimum": i64::MIN >> (64 - bits), "maximum": i64::MAX >> (64 - bits) }),
        "u" => json!({ "minimum": 0, "maximum": u64::MAX >> (64 - bits) }),
        _ => return None,
    };
    let all = schema.as_object_mut()?.entry("allOf").or_insert_with(|| json!([]));
    all.as_array_mut()?.push(json!({ "anyOf": [{ "not": { "multipleOf": 1 } }, range] }));
    Some(())
}

fn has_address(schema: &Value, draft: Draft) -> bool {
    ["$id", "$anchor", "$dynamicAnchor"].iter().any(|&keyword| schema[keyword].is_string())
        || subschemas(schema, draft).into_iter().any(|(_, inner, _)| has_address(inner, draft))
}

/// Escapes what authors leave unescaped in the fragments of references, which the validator refuses.
fn encode_references(schema: &mut Value, draft: Draft) {
    if let Some(Value::String(reference)) = schema.get_mut("$ref")
        && let Some((address, pointer)) = reference.split_once('#')
    {
        *reference = format!("{address}{}", fragment(&percent_decode_str(pointer).decode_utf8_lossy()));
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

/// The members in which the items of a list have to differ, each with its default.
struct UniqueBy(Value);

impl<'i> Keyword<'i> for UniqueBy {
    fn validate(&self, instance: &'i Value) -> Result<(), ValidationError<'i>> {
        if self.is_valid(instance) { Ok(()) } else { Err(ValidationError::custom("two items have the same keys")) }
    }

    fn is_valid(&self, instance: &'i Value) -> bool {
        let keys_of = |item: &Value| -> Value {
            self.0
                .as_object()
                .into_iter()
                .flatten()
                .map(|(name, default)| item.get(name).unwrap_or(default).clone())
                .collect()
        };
        let keys = instance.as_array().into_iter().flatten().filter(|item| item.is_object()).map(keys_of);
        jsonschema::is_valid(&json!({ "uniqueItems": true }), &keys.collect())
    }
}
