//! Finds the subschema that each of the user's pointers, formats and crates applies to.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use serde_json::Value;

use super::{Custom, Decoration, Overrides};
use crate::config::{Config, OptionId};
use crate::document::{parent, segments};
use crate::error::{Error, Problem};
use crate::load::{Loaded, moved_pointer};
use crate::plan::words;
use crate::schema::{FileId, Graph, NodeId, Origin};

/// Reads pointers as the user writes them: `/…` into the first schema, or `FILE#/…`.
struct Pointers<'a> {
    loaded: &'a Loaded,
    nodes: &'a HashMap<Origin, NodeId>,
}

impl Pointers<'_> {
    fn origin(&self, pointer: &str) -> Option<Origin> {
        let graph = &self.loaded.graph;
        let (name, pointer) =
            if pointer.starts_with('/') { ("", pointer) } else { pointer.split_once('#').unwrap_or((pointer, "")) };
        let file = match name {
            "" => graph[*self.loaded.roots.first()?].origin.as_ref()?.file,
            _ => FileId(graph.files.iter().position(|file| Path::new(&file.document.name).ends_with(name))?),
        };
        Some(Origin { file, pointer: moved_pointer(&graph[file].document.value, pointer) })
    }

    fn node(&self, pointer: &str) -> Option<NodeId> {
        self.nodes.get(&self.origin(pointer)?).copied()
    }

    /// For `…/enum/INDEX` or `…/enum/VALUE`, the subschema and the value.
    fn listed_value(&self, pointer: &str) -> Option<(NodeId, Value)> {
        let Origin { file, pointer } = self.origin(pointer)?;
        let subschema = Origin { file, pointer: parent(&pointer).strip_suffix("/enum")?.to_owned() };
        let values = self.loaded.graph.source(&subschema).get("enum")?.as_array()?;
        let last = segments(&pointer).last()?;
        let is_named = |value: &&Value| **value == last || last.parse::<Value>().is_ok_and(|parsed| parsed == **value);
        // As in any pointer a number is an index, unless it is past the end.
        let by_index = last.parse::<usize>().ok().and_then(|index| values.get(index));
        Some((*self.nodes.get(&subschema)?, by_index.or_else(|| values.iter().find(is_named))?.clone()))
    }
}

pub(super) fn match_all(loaded: &Loaded, config: &Config, nodes: &HashMap<Origin, NodeId>) -> Result<Overrides, Error> {
    let (graph, pointers) = (&loaded.graph, Pointers { loaded, nodes });
    let mut found = Overrides { customs: rust_types(graph, config)?, ..Overrides::default() };
    add_names(&mut found, &pointers, config);
    found.derives =
        decorations(&mut found, &pointers, ("derive", &config.derive), (OptionId::DeriveAt, &config.derive_at));
    found.attributes = decorations(
        &mut found,
        &pointers,
        ("attribute", &config.attribute),
        (OptionId::AttributeAt, &config.attribute_at),
    );

    let custom = |path: &String, id| Custom { path: path.clone(), parameters: Vec::new(), setting: Some(id) };
    for (format, path) in &config.replace_format {
        let id = found.add_keyed(OptionId::ReplaceFormat, format, path);
        let nodes = graph.node_ids().filter(|&node| graph[node].notes.format.as_ref() == Some(format));
        found.customs.extend(nodes.map(|node| (node, custom(path, id))));
    }
    for (pointer, path) in &config.replace {
        let id = found.add_keyed(OptionId::Replace, pointer, path);
        found.customs.extend(pointers.node(pointer).map(|node| (node, custom(path, id))));
    }
    Ok(found)
}

fn add_names(found: &mut Overrides, pointers: &Pointers<'_>, config: &Config) {
    let mut type_names: Vec<_> = config.root_type.iter().map(|name| ("", found.add_whole("root-type", name))).collect();
    for (pointer, name) in &config.rename_type {
        type_names.push((pointer, found.add_keyed(OptionId::RenameType, pointer, name)));
    }
    for (pointer, id) in type_names {
        found.type_names.extend(pointers.node(pointer).map(|node| (node, id)));
        found.type_names_by_origin.extend(pointers.origin(pointer).map(|origin| (origin, id)));
    }
    for (pointer, name) in &config.rename_variant {
        let id = found.add_keyed(OptionId::RenameVariant, pointer, name);
        found.branch_names.extend(pointers.node(pointer).map(|node| (node, id)));
        found.value_names.extend(pointers.listed_value(pointer).map(|(node, value)| (node, value, id)));
    }
    for (pointer, name) in &config.rename_field {
        let id = found.add_keyed(OptionId::RenameField, pointer, name);
        found.field_names.extend(pointers.node(pointer).map(|node| (node, id)));
    }
}

/// The values of an option for all types, and then of its twin for single ones.
fn decorations(
    found: &mut Overrides,
    pointers: &Pointers<'_>,
    (option, for_all): (&'static str, &[String]),
    (option_at, by_pointer): (OptionId, &BTreeMap<String, Vec<String>>),
) -> Vec<Decoration> {
    let mut decorations: Vec<_> = for_all.iter().map(|value| (None, found.add_whole(option, value))).collect();
    for (pointer, values) in by_pointer {
        for value in values {
            let id = found.add_keyed(option_at, pointer, value);
            decorations.extend(pointers.node(pointer).map(|node| (Some(node), id)));
        }
    }
    decorations
}

/// The types that `x-rust-type` names, where the user's version of the crate is one that it allows.
fn rust_types(graph: &Graph, config: &Config) -> Result<HashMap<NodeId, Custom>, Error> {
    let (mut customs, mut problems) = (HashMap::new(), Vec::<Problem>::new());
    for node in graph.node_ids() {
        let (Some(rust_type), Some(origin)) = (&graph[node].notes.rust_type, &graph[node].origin) else { continue };
        let version = config.crates.get(&rust_type.krate).and_then(|version| semver::Version::parse(version).ok());
        let is_plain_path = rust_type.path.split("::").next() == Some(&rust_type.krate.replace('-', "_"))
            && rust_type.path.split("::").all(words::is_identifier);
        match semver::VersionReq::parse(&rust_type.version).ok().filter(|_| is_plain_path) {
            None => {
                let help = "`path` must be a plain path into `crate`, and `version` a version requirement";
                problems.push(graph.problem(&origin.child("x-rust-type"), "bad `x-rust-type`").help(help));
            }
            Some(wanted) if version.is_none_or(|version| wanted.matches(&version)) => {
                let (path, parameters) = (format!("::{}", rust_type.path), rust_type.parameters.clone());
                customs.insert(node, Custom { path, parameters, setting: None });
            }
            Some(_) => {}
        }
    }
    Error::check(problems).map(|()| customs)
}
