//! YAML, read by turning each document into JSON text, so that a number keeps its digits as it does in a JSON file.

mod scalar;
mod tree;

use std::rc::Rc;

use indexmap::IndexMap;

use self::tree::{Content, Documents, Node};
use super::places::Places;
use crate::error::{Problem, clipped};

/// What an unquoted scalar such as `0644` or `no` means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Version {
    /// YAML 1.1, as `sigs.k8s.io/yaml` reads it.
    Kubernetes,
    /// The core schema of YAML 1.2. A key is the text that was written, as OpenAPI asks.
    Core,
}

/// One document of a stream.
pub(crate) struct Converted {
    /// The line on which it starts.
    #[cfg(feature = "cli")]
    pub line: usize,
    pub json: String,
}

/// A [`Problem`] that has yet to be shown with its line.
struct Fault {
    position: (usize, usize),
    message: String,
    help: &'static str,
}

impl Fault {
    fn new(position: (usize, usize), message: impl Into<String>, help: &'static str) -> Self {
        Self { position, message: message.into(), help }
    }
}

/// The documents of a stream, less the empty ones. With no `version`, each is read as what it says it is.
pub(crate) fn to_json(text: &str, version: Option<Version>) -> Result<Vec<Converted>, Problem> {
    let convert = |root: Result<Rc<Node>, Fault>| {
        let (root, mut json) = (root?, String::new());
        write(&root, version.unwrap_or_else(|| version_of(&root)), &mut json)?;
        Ok(Converted {
            #[cfg(feature = "cli")]
            line: root.position.0,
            json,
        })
    };
    let documents: Result<Vec<Converted>, Fault> = Documents::new(text).map(convert).collect();
    documents.map_err(|fault| Problem::new(fault.message).help(fault.help).at(text, fault.position))
}

/// The places in each document of a stream that [`to_json`] has read with no version.
pub(super) fn places(text: &str) -> Vec<Places> {
    Documents::new(text).flatten().map(|root| places_of(&root, version_of(&root))).collect()
}

/// A document with an `apiVersion` and a `kind` is a manifest for Kubernetes.
fn version_of(root: &Node) -> Version {
    let Content::Mapping(entries) = &root.content else { return Version::Core };
    let has = |name| entries.iter().any(|(key, _)| matches!(&key.content, Content::Scalar(key) if key.text == name));
    if has("apiVersion") && has("kind") { Version::Kubernetes } else { Version::Core }
}

fn write(node: &Node, version: Version, json: &mut String) -> Result<(), Fault> {
    match &node.content {
        Content::Scalar(scalar) => *json += &scalar.to_json(version, node.position)?,
        Content::Sequence(items) => {
            json.push('[');
            for (index, item) in items.iter().enumerate() {
                if index > 0 {
                    json.push(',');
                }
                write(item, version, json)?;
            }
            json.push(']');
        }
        Content::Mapping(entries) => {
            json.push('{');
            for (index, (key, value)) in members(entries, version)?.into_iter().enumerate() {
                if index > 0 {
                    json.push(',');
                }
                *json += &scalar::quoted(&key);
                json.push(':');
                write(value, version, json)?;
            }
            json.push('}');
        }
    }
    Ok(())
}

fn places_of(node: &Node, version: Version) -> Places {
    let parts: Vec<(String, &Node)> = match &node.content {
        Content::Scalar(_) => Vec::new(),
        Content::Sequence(items) => {
            items.iter().enumerate().map(|(index, item)| (index.to_string(), &**item)).collect()
        }
        Content::Mapping(entries) => members(entries, version).into_iter().flatten().collect(),
    };
    Places::new(node.position, parts.into_iter().map(|(name, part)| (name, places_of(part, version))))
}

/// A mapping's members by their names in JSON: its own, and then those that `<<` merges in.
fn members(entries: &[(Rc<Node>, Rc<Node>)], version: Version) -> Result<IndexMap<String, &Node>, Fault> {
    let (mut own, mut merged) = (IndexMap::new(), IndexMap::new());
    for (key, value) in entries {
        let Content::Scalar(scalar) = &key.content else {
            let help = "quote it; if this is a template, render it first";
            return Err(Fault::new(key.position, "this key is a list or a mapping, which JSON cannot hold", help));
        };
        if scalar.is_merge_key() {
            for (name, member) in to_merge(value, version)? {
                match own.get_mut(&name) {
                    // Kubernetes lets a merge replace what stands before it.
                    Some(earlier) if version == Version::Kubernetes => *earlier = member,
                    _ => drop(merged.insert(name, member)),
                }
            }
            continue;
        }
        let name = scalar.to_key(version, key.position)?;
        if own.contains_key(&name) {
            let message = format!("the key {} is given twice", scalar::quoted(&clipped(&name, 100)));
            return Err(Fault::new(key.position, message, "remove one of the two"));
        }
        own.insert(name, &**value);
    }
    for (name, member) in merged {
        own.entry(name).or_insert(member);
    }
    Ok(own)
}

/// The members that `<<: value` stands for. Of several mappings, the first that has a name gives it.
fn to_merge(value: &Rc<Node>, version: Version) -> Result<IndexMap<String, &Node>, Fault> {
    let sources = match &value.content {
        Content::Sequence(items) => items,
        _ => std::slice::from_ref(value),
    };
    let mut merged = IndexMap::new();
    for source in sources {
        let Content::Mapping(entries) = &source.content else {
            let help = "merge a mapping or a list of mappings, or quote the `<<`";
            return Err(Fault::new(source.position, "`<<` cannot merge this, as it is not a mapping", help));
        };
        for (name, member) in members(entries, version)? {
            merged.entry(name).or_insert(member);
        }
    }
    Ok(merged)
}

#[cfg(test)]
mod tests;
