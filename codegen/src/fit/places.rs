//! The way back from a subschema as it was translated to where it is written.

use std::collections::HashMap;

use serde_json::Value;

use super::actions;
use super::relax::Dialect;
use crate::config::Draft;
use crate::document::{child, segments};
use crate::load::{ContainerKind, Loaded, container_kind, was_moved};
use crate::schema::{FileId, Graph, NodeId, Origin};

/// The files of the schemas as they are written, with their overlays and with the edits so far.
pub(super) struct WrittenFiles<'l> {
    graph: &'l Graph,
    values: HashMap<FileId, Value>,
}

impl<'l> WrittenFiles<'l> {
    pub fn of(loaded: &'l Loaded) -> Self {
        let graph = &loaded.graph;
        // A meta-schema that is built in cannot be edited.
        let editable = graph.files.iter().enumerate().filter(|(index, file)| *index == 0 || file.path.is_some());
        let values = editable.filter_map(|(index, file)| Some((FileId(index), file.document.as_written()?)));
        Self { graph, values: values.collect() }
    }

    pub fn value(&self, origin: &Origin) -> Option<&Value> {
        self.values.get(&origin.file)?.pointer(&origin.pointer)
    }

    pub fn set(&mut self, origin: &Origin, value: Value) {
        if let Some(place) = self.values.get_mut(&origin.file).and_then(|file| file.pointer_mut(&origin.pointer)) {
            *place = value;
        }
    }

    /// `origin` as a JSONPath.
    pub fn path(&self, origin: &Origin) -> String {
        let (mut path, mut at) = ("$".to_owned(), Origin { file: origin.file, pointer: String::new() });
        for segment in segments(&origin.pointer) {
            path = match self.value(&at) {
                Some(Value::Array(_)) => format!("{path}[{segment}]"),
                _ => actions::member(&path, &segment),
            };
            at = at.child(segment);
        }
        path
    }

    pub fn dialect(&self, origin: &Origin) -> Dialect {
        let file = &self.graph[origin.file];
        match self.values.get(&file.home).and_then(container_kind) {
            Some(ContainerKind::Swagger) => Dialect::Flagged("x-nullable"),
            Some(ContainerKind::OpenApi30) => Dialect::Flagged("nullable"),
            Some(ContainerKind::Crd) => Dialect::Kubernetes,
            _ if file.draft == Draft::Draft4 => Dialect::Draft4,
            _ => Dialect::JsonSchema,
        }
    }

    /// Where `node` is written. `None` if the translation has made it up.
    pub fn place_of(&self, node: NodeId) -> Option<Origin> {
        let origin = self.graph[node].origin.as_ref()?;
        let (translated, written) = (&self.graph[origin.file].document.value, self.values.get(&origin.file)?);
        let all: Vec<String> = segments(&origin.pointer).collect();
        let (mut left, mut from, mut pointer) = (&all[..], String::new(), String::new());
        while let [first, rest @ ..] = left {
            let (here, second) = (written.pointer(&pointer)?, rest.first().map_or("", String::as_str));
            let is_wrapped = here.get("$ref").is_some() && here.get("allOf").is_none();
            // What the translation has put between a subschema and its own keywords.
            let skipped = match (first.as_str(), second) {
                ("anyOf", "0") if translated.pointer(&from).is_some_and(|now| was_moved(here, now)) => 2,
                ("allOf", "0") if is_wrapped => 2,
                ("$defs", copy) if copy.starts_with("exactify-") => 2,
                ("discriminator", "") => 1,
                ("discriminator", "oneOf" | "anyOf") if here.get(second).is_some() => 1,
                _ => 0,
            };
            if skipped == 0 {
                pointer = child(&pointer, first);
            }
            let (passed, after) = left.split_at(skipped.max(1));
            (from, left) = (passed.iter().fold(from, |from, segment| child(&from, segment)), after);
        }
        written.pointer(&pointer)?;
        Some(Origin { file: origin.file, pointer })
    }
}
