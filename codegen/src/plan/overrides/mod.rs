//! The user's renames, replacements and derives, by the subschema that each is for. One that is never used is an error.

mod matching;

use std::cell::Cell;
use std::collections::HashMap;

use serde_json::Value;

use super::logic::Logic;
use super::model::{BINARY, Form, Type};
use crate::config::{Config, OptionId, SettingKey};
use crate::error::{Error, Problem};
use crate::load::Loaded;
use crate::schema::{Alike, Graph, NodeId, Origin, equal};

/// A type of the user's that stands in for a subschema.
#[derive(Clone)]
pub(super) struct Custom {
    pub path: String,
    pub parameters: Vec<NodeId>,
    /// The setting that asked for it, unless the schema did.
    setting: Option<SettingId>,
}

/// One value of an option.
struct Setting {
    option: &'static str,
    /// For an option that has keys, the entry that this is.
    entry: Option<SettingKey>,
    value: String,
    is_used: Cell<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SettingId(usize);

/// A derive or an attribute for the type of one subschema, or else for all types.
type Decoration = (Option<NodeId>, SettingId);

#[derive(Default)]
pub(super) struct Overrides {
    settings: Vec<Setting>,
    type_names: HashMap<NodeId, SettingId>,
    /// The same by place, which also covers places that are not subschemas in use.
    type_names_by_origin: HashMap<Origin, SettingId>,
    field_names: HashMap<NodeId, SettingId>,
    branch_names: HashMap<NodeId, SettingId>,
    value_names: Vec<(NodeId, Value, SettingId)>,
    derives: Vec<Decoration>,
    attributes: Vec<Decoration>,
    customs: HashMap<NodeId, Custom>,
    /// Subschemas that share a name share the type of the first.
    merged: HashMap<NodeId, NodeId>,
}

impl Setting {
    fn key(&self) -> &str {
        self.entry.as_ref().map_or("", |entry| &entry.key)
    }
}

impl Overrides {
    pub fn new(
        logic: &mut Logic,
        loaded: &Loaded,
        config: &Config,
        nodes: &HashMap<Origin, NodeId>,
    ) -> Result<Self, Error> {
        let mut overrides = matching::match_all(loaded, config, nodes)?;
        for node in loaded.graph.node_ids().filter(|&node| loaded.graph[node].notes.is_binary) {
            overrides.customs.entry(node).or_insert(Custom {
                path: BINARY.to_owned(),
                parameters: Vec::new(),
                setting: None,
            });
        }
        overrides.merge_equally_named(logic)?;
        Ok(overrides)
    }

    /// Lets subschemas that are given one name share one type, if they accept the same values.
    fn merge_equally_named(&mut self, logic: &mut Logic) -> Result<(), Error> {
        let mut named: Vec<(NodeId, SettingId)> = self.type_names.iter().map(|(&node, &id)| (node, id)).collect();
        named.sort();
        let (mut first_with_name, mut problems, mut alike) = (HashMap::new(), Vec::new(), Alike::default());
        for (node, id) in named {
            let setting = &self.settings[id.0];
            let (key, name) = (setting.key(), &setting.value);
            let file = logic.graph[node].origin.as_ref().map(|origin| origin.file);
            let (first, first_key) = *first_with_name.entry((file, name)).or_insert((node, key));
            if first == node {
                continue;
            }
            let [one, other] = [first, node].map(|it| alike.keywords(&logic.graph, &logic.graph[it].rules));
            if one == other || logic.implies(first, node) && logic.implies(node, first) {
                self.merged.insert(node, first);
                setting.is_used.set(true);
            } else {
                let message = format!(
                    "rename-type: `{first_key}` and `{key}` are both named {name}, but do not accept the same values"
                );
                problems
                    .push(Problem::new(message).help("give them different names").about_setting(setting.entry.clone()));
            }
        }
        Error::check(problems)
    }

    fn add_whole(&mut self, option: &'static str, value: &str) -> SettingId {
        self.add(option, None, value)
    }

    fn add_keyed(&mut self, option: OptionId, key: &str, value: &str) -> SettingId {
        self.add(option.name(), Some(SettingKey { option, key: key.to_owned() }), value)
    }

    fn add(&mut self, option: &'static str, entry: Option<SettingKey>, value: &str) -> SettingId {
        self.settings.push(Setting { option, entry, value: value.to_owned(), is_used: Cell::new(false) });
        SettingId(self.settings.len() - 1)
    }

    /// The setting's value, which now counts as used.
    fn take(&self, id: SettingId) -> String {
        self.settings[id.0].is_used.set(true);
        self.settings[id.0].value.clone()
    }

    /// Whether the type of `node` is renamed or replaced.
    pub fn touches_type(&self, node: NodeId) -> bool {
        self.type_names.contains_key(&node) || self.is_custom(node)
    }

    /// Whether the user has named the variant of the branch `node`.
    pub fn names_variant(&self, node: NodeId) -> bool {
        self.branch_names.contains_key(&node)
    }

    /// Whether the user has a name, a derive or an attribute for a type of the branch `node`'s own.
    pub fn wants_own_type(&self, node: NodeId) -> bool {
        self.type_names.contains_key(&node) || self.decorates(Some(node))
    }

    /// Whether `node` gets a type even if it only refers to another subschema.
    pub fn has_named_type(&self, graph: &Graph, node: NodeId) -> bool {
        graph[node].is_definition || self.touches_type(node)
    }

    /// The subschema whose type `node` has: itself, or what it only refers to.
    pub fn resolve(&self, graph: &Graph, mut node: NodeId) -> NodeId {
        while let Some(target) = graph.forwards_to(node).filter(|_| !self.has_named_type(graph, node)) {
            node = target;
        }
        self.merged(node)
    }

    /// The first subschema that was given the name of `node`, or else `node`.
    pub fn merged(&self, node: NodeId) -> NodeId {
        self.merged.get(&node).copied().unwrap_or(node)
    }

    /// The type name for a place, as a prefix of other names. That alone does not count as a use.
    pub fn name_at(&self, origin: &Origin) -> Option<&str> {
        Some(&self.settings[self.type_names_by_origin.get(origin)?.0].value)
    }

    pub fn type_name(&self, node: NodeId) -> Option<String> {
        Some(self.take(*self.type_names.get(&node)?))
    }

    pub fn field_name(&self, node: NodeId) -> Option<String> {
        Some(self.take(*self.field_names.get(&node)?))
    }

    pub fn branch_name(&self, node: NodeId) -> Option<String> {
        Some(self.take(*self.branch_names.get(&node)?))
    }

    /// The name for `value` in the `enum` of `node`, or for `node` as a branch with that one value.
    pub fn value_name(&self, node: NodeId, value: &Value) -> Option<String> {
        let found = self.value_names.iter().find(|(listing, listed, _)| *listing == node && equal(listed, value));
        found.map(|&(_, _, id)| self.take(id)).or_else(|| self.branch_name(node))
    }

    pub fn is_custom(&self, node: NodeId) -> bool {
        self.customs.contains_key(&node)
    }

    pub fn custom(&self, node: NodeId) -> Option<Custom> {
        let custom = self.customs.get(&node)?;
        if let Some(id) = custom.setting {
            self.take(id);
        }
        Some(custom.clone())
    }

    /// Whether the user has a derive or an attribute for just the type that `node` documents.
    pub fn decorates(&self, node: Option<NodeId>) -> bool {
        node.is_some() && self.derives.iter().chain(&self.attributes).any(|&(other, _)| other == node)
    }

    /// Puts the extra derives and attributes on the structs and enums that they are for.
    pub fn decorate(&self, types: &mut [Type]) {
        // One that is for all types is no mistake even if there are none.
        for &(_, id) in self.derives.iter().chain(&self.attributes).filter(|(node, _)| node.is_none()) {
            self.take(id);
        }
        for ty in types.iter_mut().filter(|ty| matches!(ty.form, Form::Declared | Form::Newtype)) {
            for (decorations, out) in [(&self.derives, &mut ty.derives), (&self.attributes, &mut ty.attributes)] {
                let wanted = decorations.iter().filter(|(node, _)| node.is_none() || *node == ty.documented_by);
                out.extend(wanted.map(|&(_, id)| self.take(id)));
            }
        }
    }

    pub fn unused(&self) -> impl Iterator<Item = Problem> {
        self.settings.iter().filter(|setting| !setting.is_used.get()).map(|setting| {
            let help =
                "`exactify explain` lists each pointer with its Rust type; a pointer starts with `/`, or `FILE#/`";
            Problem::new(format_args!(
                "{}: `{}` matches nothing that this option applies to",
                setting.option,
                setting.key()
            ))
            .help(help)
            .about_setting(setting.entry.clone())
        })
    }
}
