//! What a subschema's place in its file says of it: above all its name, which an edit elsewhere cannot change.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::logic::{Logic, listed_members, listed_values};
use super::options::Options;
use super::overrides::Overrides;
use super::words;
use crate::document::{child, parent, segments};
use crate::schema::{FileId, Graph, Keyword, Kinds, NodeId, Origin};

/// A longer title is a sentence, not a name.
const MAX_TITLE_WORDS: usize = 5;

/// Where a type is needed, which is what it is named after.
#[derive(Clone)]
pub(super) struct NameContext {
    pub name: String,
    pub file: FileId,
    /// What the name of a member's type starts with. Empty at a root.
    pub prefix: String,
    /// How many variants the enclosing rules have been copied into so far.
    pub copies: usize,
}

impl NameContext {
    pub fn named(&self, name: String) -> Self {
        Self { prefix: name.clone(), name, file: self.file, copies: 1 }
    }

    pub fn member(&self, key: &str) -> Self {
        self.named(words::join(&self.prefix, key))
    }

    pub fn item(&self) -> Self {
        self.named(words::singular(&self.name))
    }

    pub fn variant(&self, label: &str, copies: usize) -> Self {
        Self { copies, ..self.named(words::join(&self.name, label)) }
    }
}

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
            let given = short_title(&file.document.value).unwrap_or(words::file_stem(&file.document.name));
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

    pub fn is_branch(&self, graph: &Graph, node: NodeId, options: Options) -> bool {
        let has_of_suffix = |origin: &Origin| parent(&origin.pointer).ends_with("Of");
        self.branches.contains(&node)
            || options.of_suffix_means_branch && graph[node].origin.as_ref().is_some_and(has_of_suffix)
    }

    /// Walks from the file's root down to `node`, and lets each keyword on the way add to the name.
    pub fn context_of(&mut self, logic: &Logic, overrides: &Overrides, node: NodeId) -> NameContext {
        let (file, pointer) = logic.graph[node].origin.as_ref().map_or((FileId(0), ""), |at| (at.file, &at.pointer));
        let mut context = NameContext { name: self.root_name(file).to_owned(), file, prefix: String::new(), copies: 1 };
        let mut at = Origin { file, pointer: String::new() };
        let mut path = segments(pointer);
        while let Some(keyword) = path.next() {
            at.pointer = child(&at.pointer, &keyword);
            let held = logic.graph.source(&at);
            let holds_map = matches!(
                &*keyword,
                "properties" | "patternProperties" | "definitions" | "$defs" | "dependencies" | "dependentSchemas"
            );
            let key = (held.is_array() || holds_map).then(|| path.next()).flatten();
            let key = key.inspect(|key| at.pointer = child(&at.pointer, key)).unwrap_or_default();
            context = match &*keyword {
                "definitions" | "$defs" => context.named(words::type_name(&key)),
                "properties" => context.member(&key),
                "items" | "prefixItems" if held.is_array() => {
                    context.variant(&words::ordinal(key.parse().unwrap_or(0)), 1)
                }
                "items" | "additionalItems" | "contains" | "unevaluatedItems" => context.item(),
                "additionalProperties" | "patternProperties" | "unevaluatedProperties" => context.variant("value", 1),
                "propertyNames" => context.variant("key", 1),
                "oneOf" | "anyOf" => match self.nodes.get(&at).filter(|_| !is_one_beside_null(held)) {
                    Some(&branch) => context.variant(&self.label(logic, overrides, branch), 1),
                    None => context,
                },
                "allOf" | "if" | "then" | "else" | "not" | "dependencies" | "dependentSchemas" => context,
                _ => context.named(words::type_name(&keyword)),
            };
            if let Some(chosen) = overrides.name_at(&at) {
                context = context.named(chosen.to_owned());
            }
        }
        context
    }

    /// What tells a branch from its siblings, judged by the branch alone.
    pub fn label(&mut self, logic: &Logic, overrides: &Overrides, branch: NodeId) -> String {
        let graph = &logic.graph;
        let by_definition = || {
            let target = &graph[overrides.resolve(graph, branch)];
            let origin = target.origin.as_ref().filter(|_| target.is_definition)?;
            let given = segments(&origin.pointer).last().map(|name| words::type_name(&name));
            let name = overrides.name_at(origin).map(str::to_owned).or(given);
            Some(name.unwrap_or_else(|| self.root_names[origin.file.0].clone()))
        };
        let by_title = || short_title(graph.source(graph[branch].origin.as_ref()?)).map(words::type_name);
        let find = || by_definition().or_else(by_title).unwrap_or_else(|| label_by_rules(logic, branch));
        self.labels.entry(branch).or_insert_with(find).clone()
    }
}

/// The branch's constant, or else that of a member, its first required member or its JSON type.
fn label_by_rules(logic: &Logic, branch: NodeId) -> String {
    let graph = &logic.graph;
    let rules = graph.flatten(&[branch]);
    if let Some([(value, _)]) = listed_values(logic, &rules).as_deref() {
        return words::value_name(value);
    }
    let tag = listed_members(logic, &rules).into_iter().find_map(|(name, values)| match &values[..] {
        [value @ Value::String(_)] => Some(words::value_name(value)),
        [value] => Some(words::join(&words::type_name(&name), &words::value_name(value))),
        _ => None,
    });
    let required = || {
        rules.iter().find_map(|&rule| match &graph[rule] {
            Keyword::Required(names) => Some(words::type_name(names.first()?)),
            _ => None,
        })
    };
    tag.or_else(required).unwrap_or_else(|| {
        let mut subjects = rules.iter().map(|&rule| graph[rule].applies_to());
        let implied = subjects.find(|kinds| [Kinds::OBJECT, Kinds::ARRAY].contains(kinds));
        let kinds = logic.kinds(&rules);
        words::kind_label(implied.filter(|_| kinds == Kinds::ALL).unwrap_or(kinds)).to_owned()
    })
}

fn short_title(schema: &Value) -> Option<&str> {
    let title = schema.get("title")?.as_str()?;
    (title.split_whitespace().count() <= MAX_TITLE_WORDS && title.contains(char::is_alphanumeric)).then_some(title)
}

/// Whether all but at most one of `branches` are null, so that they make no enum.
fn is_one_beside_null(branches: &Value) -> bool {
    let is_null = |branch: &Value| {
        branch.get("type").is_some_and(|name| name == "null") || branch.get("const").is_some_and(Value::is_null)
    };
    branches.as_array().is_some_and(|branches| branches.iter().filter(|branch| !is_null(branch)).nth(1).is_none())
}
