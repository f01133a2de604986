//! What a subschema's place in its file says of it: above all its name, which an edit elsewhere cannot change.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::context::NameContext;
use super::labels::{self, short_title};
use super::logic::Logic;
use super::overrides::Overrides;
use super::words;
use crate::document::{child, parent, segments};
use crate::schema::{FileId, Graph, NodeId, Origin};

pub(super) struct Places {
    /// The name of each file's root type.
    root_names: Vec<String>,
    nodes: HashMap<Origin, NodeId>,
    /// The subschemas that an `allOf`, `anyOf` or `oneOf` lists.
    branches: HashSet<NodeId>,
    labels: HashMap<NodeId, String>,
}

/// The first node of each subschema. Dynamic scopes may give it more.
pub(super) fn nodes_by_origin(graph: &Graph) -> HashMap<Origin, NodeId> {
    graph.node_ids().rev().filter_map(|node| Some((graph[node].origin.clone()?, node))).collect()
}

/// The first of `nodes` that is written in a file, and not derived.
pub(super) fn first_written(graph: &Graph, nodes: &[NodeId]) -> Option<NodeId> {
    nodes.iter().copied().find(|&node| graph[node].origin.is_some())
}

impl Places {
    pub fn new(graph: &Graph, overrides: &Overrides, nodes: HashMap<Origin, NodeId>) -> Self {
        let root_names = graph.files.iter().enumerate().map(|(index, file)| {
            let chosen = overrides.name_at(&Origin { file: FileId(index), pointer: String::new() });
            let given = file.names.get("").map(String::as_str).or(short_title(&file.document.value));
            let given = given.unwrap_or(words::file_stem(&file.document.name));
            chosen.map_or_else(|| words::type_name(given), str::to_owned)
        });
        let lists = graph.rules.iter().filter(|rule| matches!(rule.source, Some((_, "allOf" | "anyOf" | "oneOf"))));
        let branches = lists.flat_map(|rule| rule.keyword.in_place()).collect();
        Self { root_names: root_names.collect(), nodes, branches, labels: HashMap::new() }
    }

    /// How many subschemas are written in the files and in use.
    pub fn count(&self) -> usize {
        self.nodes.len()
    }

    pub fn root_name(&self, file: FileId) -> &str {
        &self.root_names[file.0]
    }

    pub fn is_branch(&self, node: NodeId) -> bool {
        self.branches.contains(&node)
    }

    /// Walks from the file's root down to `node`, and lets each keyword on the way add to the name.
    pub fn context_of(&mut self, logic: &Logic, overrides: &Overrides, node: NodeId) -> NameContext {
        let (file, pointer) = logic.graph[node].origin.as_ref().map_or((FileId(0), ""), |at| (at.file, &at.pointer));
        let home = logic.graph[file].home;
        let mut context = NameContext::root(self.root_name(file).to_owned(), home);
        let mut at = Origin { file, pointer: String::new() };
        let (mut path, mut is_in_definition) = (segments(pointer), false);
        while let Some(keyword) = path.next() {
            let is_at_root = at.pointer.is_empty();
            let is_in_keyed_branch = is_keyed_branch(&logic.graph, &at);
            at.pointer = child(&at.pointer, &keyword);
            let held = logic.graph.source(&at);
            let holds_map = matches!(
                &*keyword,
                "properties" | "patternProperties" | "definitions" | "$defs" | "dependencies" | "dependentSchemas"
            );
            let key = (held.is_array() || holds_map).then(|| path.next()).flatten();
            let key = key.inspect(|key| at.pointer = child(&at.pointer, key)).unwrap_or_default();
            context = match &*keyword {
                "definitions" | "$defs" => context.definition(&key, is_at_root),
                "properties" if is_in_keyed_branch => context.keyed().member(&key),
                "properties" => context.member(&key),
                "items" | "prefixItems" if held.is_array() => {
                    context.variant(&words::ordinal(key.parse().unwrap_or(0)), 1)
                }
                "items" | "additionalItems" | "contains" | "unevaluatedItems" => context.item(),
                "additionalProperties" | "patternProperties" | "unevaluatedProperties" => context.value(),
                "propertyNames" => context.variant("key", 1),
                "oneOf" | "anyOf" => match self.nodes.get(&at).filter(|_| !is_one_beside_null(held)) {
                    Some(&branch) => context.variant(&self.label(logic, overrides, branch), 1),
                    None => context,
                },
                "allOf" | "if" | "then" | "else" | "not" | "dependencies" | "dependentSchemas" => context,
                _ => context.definition(&keyword, !is_in_definition),
            };
            if let Some(name) = logic.graph.name_at(&at) {
                context = context.definition(name, true);
            }
            is_in_definition |= matches!(&*keyword, "definitions" | "$defs");
            if let Some(chosen) = overrides.name_at(&at) {
                context = context.named(chosen.to_owned());
            }
        }
        context
    }

    /// The names that the variant for `branch` would like, the best first. `union` is where its enum is.
    pub fn wishes(&mut self, logic: &Logic, overrides: &Overrides, branch: NodeId, union: &NameContext) -> Vec<String> {
        let label = self.label(logic, overrides, branch);
        let definition = self.definition_name(&logic.graph, overrides, branch);
        let shorter = definition.and_then(|_| words::without_words_of(&label, union.stem()));
        let others = labels::distinctions(logic, branch, &label);
        shorter.into_iter().chain([label]).chain(others).collect()
    }

    /// What tells a branch from its siblings. No two branches of one list have the same.
    fn label(&mut self, logic: &Logic, overrides: &Overrides, branch: NodeId) -> String {
        if let Some(label) = self.labels.get(&branch) {
            return label.clone();
        }
        let branches = self.siblings(&logic.graph, branch).unwrap_or_else(|| vec![branch]);
        let mut names: Vec<String> = branches.iter().map(|&it| self.own_label(logic, overrides, it)).collect();
        if branches.len() > 1 {
            let wishes = branches.iter().zip(names).map(|(&branch, label)| {
                let others = labels::distinctions(logic, branch, &label);
                [label].into_iter().chain(others).collect()
            });
            names = words::unique_names(wishes.collect(), vec![None; branches.len()], &[], "");
        }
        self.labels.extend(branches.into_iter().zip(names));
        self.labels.get(&branch).cloned().unwrap_or_default()
    }

    /// The branches of the list that `branch` is written in.
    fn siblings(&self, graph: &Graph, branch: NodeId) -> Option<Vec<NodeId>> {
        let origin = graph[branch].origin.as_ref()?;
        let list = Origin { file: origin.file, pointer: parent(&origin.pointer).to_owned() };
        let places = (0..graph.source(&list).as_array()?.len()).map(|index| list.child(index));
        Some(places.filter_map(|at| if at == *origin { Some(branch) } else { self.nodes.get(&at).copied() }).collect())
    }

    /// The label by the branch alone.
    fn own_label(&self, logic: &Logic, overrides: &Overrides, branch: NodeId) -> String {
        let graph = &logic.graph;
        let by_title = || short_title(graph.source(graph[branch].origin.as_ref()?)).map(words::type_name);
        let given = self.definition_name(graph, overrides, branch).or_else(by_title);
        given.unwrap_or_else(|| labels::by_rules(logic, branch))
    }

    /// The name of the definition that `branch` only refers to.
    fn definition_name(&self, graph: &Graph, overrides: &Overrides, branch: NodeId) -> Option<String> {
        let target = &graph[overrides.resolve(graph, branch)];
        let origin = target.origin.as_ref().filter(|_| target.is_definition)?;
        let given = (graph.name_at(origin).map(str::to_owned).or_else(|| segments(&origin.pointer).last()))
            .map(|key| words::type_name(words::qualified(&key).1));
        let name = overrides.name_at(origin).map(str::to_owned).or(given);
        Some(name.unwrap_or_else(|| self.root_names[origin.file.0].clone()))
    }
}

/// Whether all but at most one of `branches` are null, so that they make no enum.
fn is_one_beside_null(branches: &Value) -> bool {
    let is_null = |branch: &Value| {
        branch.get("type").is_some_and(|name| name == "null") || branch.get("const").is_some_and(Value::is_null)
    };
    branches.as_array().is_some_and(|branches| branches.iter().filter(|branch| !is_null(branch)).nth(1).is_none())
}

/// Whether the subschema at `origin` is written as a branch that is a closed object of one member.
fn is_keyed_branch(graph: &Graph, origin: &Origin) -> bool {
    let list = Origin { file: origin.file, pointer: parent(&origin.pointer).to_owned() };
    if !(list.pointer.ends_with("/oneOf") || list.pointer.ends_with("/anyOf"))
        || is_one_beside_null(graph.source(&list))
    {
        return false;
    }
    let schema = graph.source(origin);
    let is_closed = ["additionalProperties", "unevaluatedProperties"].iter().any(|&keyword| schema[keyword] == false);
    let only = schema["properties"].as_object().filter(|members| members.len() == 1).and_then(|it| it.keys().next());
    (is_closed || schema["maxProperties"] == 1) && only.is_some_and(|key| schema["required"][0] == **key)
}
