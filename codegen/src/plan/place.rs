//! A subschema's name, from its place in its file alone. An edit elsewhere cannot change it.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::overrides::Overrides;
use super::{NameContext, Planner, words};
use crate::document::{child, parent, segments};
use crate::load::Loaded;
use crate::schema::{FileId, Graph, Keyword, Kinds, NodeId, Origin};

/// A longer title is a sentence, not a name.
const MAX_TITLE_WORDS: usize = 5;

fn short_title(schema: &Value) -> Option<&str> {
    let title = schema.get("title")?.as_str()?;
    (title.split_whitespace().count() <= MAX_TITLE_WORDS && title.contains(char::is_alphanumeric)).then_some(title)
}

/// The name of each file's root type.
pub(super) fn root_names(loaded: &Loaded, overrides: &Overrides) -> HashMap<FileId, String> {
    let files = loaded.graph.files.iter().enumerate().map(|(index, file)| {
        let chosen = overrides.name_at(&Origin { file: FileId(index), pointer: String::new() });
        let given =
            || words::type_name(short_title(&file.document.value).unwrap_or(words::file_stem(&file.document.name)));
        (FileId(index), chosen.map_or_else(given, str::to_owned))
    });
    files.collect()
}

/// The subschemas that an `allOf`, `anyOf` or `oneOf` lists.
pub(super) fn branches(graph: &Graph) -> HashSet<NodeId> {
    let lists = graph.rules.iter().filter(|rule| matches!(rule.source, Some((_, "allOf" | "anyOf" | "oneOf"))));
    lists.flat_map(|rule| rule.keyword.in_place()).collect()
}

impl Planner<'_> {
    pub(super) fn is_branch(&self, node: NodeId) -> bool {
        let has_of_suffix = |origin: &Origin| parent(&origin.pointer).ends_with("Of");
        self.branches.contains(&node)
            || self.options.of_suffix_means_branch && self.graph[node].origin.as_ref().is_some_and(has_of_suffix)
    }

    pub(super) fn site_of(&mut self, node: NodeId) -> NameContext {
        let origin = self.graph[node].origin.clone().unwrap_or(Origin { file: FileId(0), pointer: String::new() });
        let document = self.graph[origin.file].document.value.clone();
        let mut site = NameContext {
            name: self.root_names[&origin.file].clone(),
            file: origin.file,
            prefix: String::new(),
            copies: 1,
        };
        let mut at = Origin { file: origin.file, pointer: String::new() };
        let mut path = segments(&origin.pointer).peekable();
        while let Some(keyword) = path.next() {
            at.pointer = child(&at.pointer, &keyword);
            let holds_list = document.pointer(&at.pointer).is_some_and(Value::is_array);
            let holds_map =
                ["properties", "patternProperties", "definitions", "$defs", "dependencies", "dependentSchemas"]
                    .contains(&&*keyword);
            let siblings = at.clone();
            let key = path
                .next_if(|_| holds_list || holds_map)
                .inspect(|key| at.pointer = child(&at.pointer, key))
                .unwrap_or_default();
            site = match &*keyword {
                "definitions" | "$defs" => site.named(words::type_name(&key)),
                "properties" => site.member(&key),
                "items" | "prefixItems" if holds_list => site.variant(&words::ordinal(key.parse().unwrap_or(0)), 1),
                "items" | "additionalItems" | "contains" | "unevaluatedItems" => {
                    site.named(words::singular(&site.name))
                }
                "additionalProperties" | "patternProperties" | "unevaluatedProperties" => site.variant("value", 1),
                "propertyNames" => site.variant("key", 1),
                "oneOf" | "anyOf" if !is_beside_null(self.graph.source(&siblings)) => {
                    match self.nodes_by_origin.get(&at) {
                        Some(&branch) => site.variant(&self.branch_label(branch), 1),
                        None => site,
                    }
                }
                "oneOf" | "anyOf" | "allOf" | "if" | "then" | "else" | "not" | "dependencies" | "dependentSchemas" => {
                    site
                }
                _ => site.named(words::type_name(&keyword)),
            };
            if let Some(chosen) = self.overrides.name_at(&at) {
                site = site.named(chosen.to_owned());
            }
        }
        site
    }

    /// What tells a branch from its siblings, judged by the branch alone.
    pub(super) fn branch_label(&mut self, branch: NodeId) -> String {
        if let Some(label) = self.labels.get(&branch) {
            return label.clone();
        }
        let label = self.find_label(branch);
        self.labels.insert(branch, label.clone());
        label
    }

    fn find_label(&mut self, branch: NodeId) -> String {
        let target = self.resolve(branch);
        let origin = |graph: &Graph, node: NodeId| graph[node].origin.clone();
        if let Some(origin) = origin(self.graph, target).filter(|_| self.graph[target].is_definition) {
            let given = segments(&origin.pointer).last().map(|name| words::type_name(&name));
            return self
                .overrides
                .name_at(&origin)
                .map(str::to_owned)
                .or(given)
                .unwrap_or_else(|| self.root_names[&origin.file].clone());
        }
        if let Some(title) =
            origin(self.graph, branch).and_then(|origin| short_title(self.graph.source(&origin)).map(words::type_name))
        {
            return title;
        }
        let rules = self.graph.flatten(&[branch]);
        if let Some([(value, _)]) = self.listed_values(&rules).as_deref() {
            return words::value_name(value);
        }
        let tag = self.listed_members(&rules).into_iter().find_map(|(name, values)| match &values[..] {
            [value @ Value::String(_)] => Some(words::value_name(value)),
            [value] => Some(words::join(&words::type_name(&name), &words::value_name(value))),
            _ => None,
        });
        let required = || {
            rules.iter().find_map(|&rule| match &self.graph[rule] {
                Keyword::Required(names) => Some(words::type_name(names.first()?)),
                _ => None,
            })
        };
        tag.or_else(required).unwrap_or_else(|| {
            let implied = rules
                .iter()
                .map(|&rule| self.graph[rule].applies_to())
                .find(|kinds| [Kinds::OBJECT, Kinds::ARRAY].contains(kinds));
            let kinds = self.kinds(&rules);
            words::kind_label(implied.filter(|_| kinds == Kinds::ALL).unwrap_or(kinds)).to_owned()
        })
    }
}

fn is_beside_null(branches: &Value) -> bool {
    let is_null = |branch: &Value| {
        branch.get("type").is_some_and(|name| name == "null") || branch.get("const").is_some_and(Value::is_null)
    };
    branches.as_array().is_some_and(|branches| branches.iter().filter(|branch| !is_null(branch)).nth(1).is_none())
}
