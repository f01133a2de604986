//! The rules that a document breaks, each as what its subschema would have to allow.

use std::collections::HashMap;

use serde_json::{Map, Value};

use super::branches::{self, Meant};
use crate::document::{child, parent};
use crate::error::printable;
use crate::schema::{EvaluatedSet, Graph, Keyword, Kinds, NodeId, RuleId};

#[derive(Clone)]
pub(super) struct Departure<'d> {
    /// The subschema that has to change.
    pub node: NodeId,
    pub need: Need,
    pub value: &'d Value,
    /// Where the value is in the document.
    pub pointer: String,
    /// Whether the subschema is all that is said of the value, and not a part or a branch of that.
    pub is_whole: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Need {
    /// The value's JSON type.
    Type,
    /// The value among those that are listed.
    Value,
    /// A looser bound under this keyword.
    Bound(&'static str),
    /// To be rid of this keyword.
    Without(&'static str),
    Optional(String),
    /// That this member no longer need that one, under this keyword.
    Independent(&'static str, String, String),
    /// A declaration of this member, whose value is the departure's.
    Member(String),
    /// Leave for more items, under this keyword.
    Items(&'static str),
    /// A branch of the list under this keyword, for the value as this tag.
    Branch(&'static str, String),
    /// `anyOf` in place of `oneOf`.
    SeveralBranches,
    /// Nothing short of accepting anything would do.
    Impossible,
}

impl Need {
    /// Whether it may go away once the other faults are mended.
    fn may_follow(&self) -> bool {
        matches!(self, Self::SeveralBranches | Self::Without("not"))
    }
}

impl Departure<'_> {
    /// It shows no value of the document.
    pub fn describe(&self, graph: &Graph) -> String {
        let place = if self.pointer.is_empty() { "the document".to_owned() } else { printable(&self.pointer) };
        let kinds = graph.kinds(self.node);
        match kinds.meets(Kinds::of(self.value)) || kinds == Kinds::NONE {
            true => {
                format!("{place} breaks a rule that cannot be relaxed: {}", printable(&graph.describe_node(self.node)))
            }
            false => format!("{place} is of type {}, and not {kinds}", Kinds::of(self.value)),
        }
    }
}

/// None if and only if `root` accepts `document`.
pub(super) fn of<'d>(graph: &Graph, root: NodeId, document: &'d Value) -> Vec<Departure<'d>> {
    if graph.accepts(root, document) {
        return Vec::new();
    }
    let mut found = Search { graph, known: HashMap::new() }.whole(root, document);
    // A document of another JSON type, such as a list of them, is not one of these. A body that only refers to a schema
    // may be something else too.
    let is_foreign = graph.forwards_to(root).is_none() && !branches::admits(graph, &[root], document);
    if found.is_empty() || is_foreign {
        return vec![departure(root, Need::Impossible, document)];
    }
    if found.iter().any(|departure| !departure.need.may_follow()) {
        found.retain(|departure| !departure.need.may_follow());
    }
    found
}

fn departure(node: NodeId, need: Need, value: &Value) -> Departure<'_> {
    Departure { node, need, value, pointer: String::new(), is_whole: false }
}

struct Search<'g, 'd> {
    graph: &'g Graph,
    /// Each branch of a union is tried, so the same subschema meets the same value again and again.
    known: HashMap<(NodeId, *const Value), Vec<Departure<'d>>>,
}

impl<'d> Search<'_, 'd> {
    fn whole(&mut self, node: NodeId, value: &'d Value) -> Vec<Departure<'d>> {
        let mut found = self.node(node, value);
        found.iter_mut().filter(|it| it.node == node && it.pointer.is_empty()).for_each(|it| it.is_whole = true);
        found
    }

    fn under(&mut self, segment: impl std::fmt::Display, node: NodeId, value: &'d Value) -> Vec<Departure<'d>> {
        let mut found = self.whole(node, value);
        found.iter_mut().for_each(|departure| departure.pointer.insert_str(0, &child("", &segment)));
        found
    }

    fn node(&mut self, node: NodeId, value: &'d Value) -> Vec<Departure<'d>> {
        let (graph, key) = (self.graph, (node, std::ptr::from_ref(value)));
        if let Some(known) = self.known.get(&key) {
            return known.clone();
        }
        let mut found = Vec::new();
        for &rule in &graph[node].rules {
            // What is left unevaluated can only be told once all else holds.
            let is_unevaluated =
                matches!(graph[rule], Keyword::UnevaluatedItems { .. } | Keyword::UnevaluatedProperties { .. });
            if !is_unevaluated || found.is_empty() {
                found.extend(self.rule(node, rule, value));
            }
        }
        self.known.insert(key, found.clone());
        found
    }

    fn rule(&mut self, node: NodeId, rule: RuleId, value: &'d Value) -> Vec<Departure<'d>> {
        let (graph, keyword) = (self.graph, self.graph.rules[rule.0].source.map_or("", |(_, keyword)| keyword));
        let one = |need| vec![departure(node, need, value)];
        match (&graph[rule], value) {
            // It is this place that gets another type, and not every place that refers to the same definition.
            (Keyword::All(parts), _) if keyword == "$ref" && !branches::admits(graph, parts, value) => one(Need::Type),
            (Keyword::All(parts), _) => parts.iter().flat_map(|&part| self.node(part, value)).collect(),
            (Keyword::Members(rule), Value::Object(members)) => self.members(node, members, &|name| rule.schemas(name)),
            (Keyword::Items { prefix, rest }, Value::Array(items)) => {
                let after = if keyword == "items" && !prefix.is_empty() { "additionalItems" } else { "items" };
                self.items(node, after, items, &|index| *prefix.get(index).unwrap_or(rest))
            }
            _ if graph.holds(rule, value) => Vec::new(),
            (Keyword::Types(Kinds::NONE), _) => one(Need::Impossible),
            (Keyword::Types(_), _) => one(Need::Type),
            (Keyword::Values(_), Value::Array(_) | Value::Object(_)) => one(Need::Impossible),
            (Keyword::Values(_), _) if graph.is_password(node) => one(Need::Impossible),
            (Keyword::Values(_), _) => one(Need::Value),
            (Keyword::Minimum(_) | Keyword::Maximum(_) | Keyword::If { .. }, _) if keyword == "format" => {
                one(Need::Bound(keyword))
            }
            (Keyword::Minimum(_) | Keyword::Maximum(_) | Keyword::MinLength(_) | Keyword::MaxLength(_), _) => {
                one(Need::Bound(keyword))
            }
            (
                Keyword::MinItems(_) | Keyword::MaxItems(_) | Keyword::MinProperties(_) | Keyword::MaxProperties(_),
                _,
            ) => one(Need::Bound(keyword)),
            (Keyword::Required(names), _) => {
                let absent = names.iter().filter(|&name| value.get(name).is_none());
                absent.flat_map(|name| one(Need::Optional(name.clone()))).collect()
            }
            (Keyword::DependentRequired(trigger, names), _) => {
                let absent = names.iter().filter(|&name| value.get(name).is_none());
                absent.flat_map(|name| one(Need::Independent(keyword, trigger.clone(), name.clone()))).collect()
            }
            (Keyword::DependentSchema(_, schema), _) => self.node(*schema, value),
            (&Keyword::If { condition, then, otherwise }, _) => {
                self.node(if graph.accepts(condition, value) { then } else { otherwise }, value)
            }
            (Keyword::Any(all) | Keyword::One(all), _) => self.union(node, keyword, all, value),
            (Keyword::UnevaluatedProperties { evaluated, rest }, Value::Object(members)) => {
                let sets = active(graph, evaluated, value);
                self.members(node, members, &|name| {
                    if sets.iter().any(|set| set.has_name(name)) { Vec::new() } else { vec![*rest] }
                })
            }
            // A struct checks the rules of its plain fields, which state them.
            (Keyword::Cel(_), _) => {
                let stated_by = graph.rules[rule.0].source.map_or(node, |(source, _)| source);
                vec![departure(stated_by, Need::Without(keyword), value)]
            }
            _ => one(Need::Without(keyword)),
        }
    }

    fn members(
        &mut self,
        node: NodeId,
        members: &'d Map<String, Value>,
        schemas: &dyn Fn(&str) -> Vec<NodeId>,
    ) -> Vec<Departure<'d>> {
        let mut found = Vec::new();
        for (name, member) in members {
            for schema in schemas(name) {
                match self.is_false(schema) {
                    true => found.push(departure(node, Need::Member(name.clone()), member)),
                    false => found.extend(self.under(name, schema, member)),
                }
            }
        }
        found
    }

    /// `keyword` has the schema of the items after a tuple's.
    fn items(
        &mut self,
        node: NodeId,
        keyword: &'static str,
        items: &'d [Value],
        schema: &dyn Fn(usize) -> NodeId,
    ) -> Vec<Departure<'d>> {
        let mut found = Vec::new();
        for (index, item) in items.iter().enumerate() {
            match self.is_false(schema(index)) {
                true => found.push(departure(node, Need::Items(keyword), item)),
                false => found.extend(self.under(index, schema(index), item)),
            }
        }
        found
    }

    fn is_false(&self, node: NodeId) -> bool {
        self.graph[node].rules.iter().any(|&rule| self.graph[rule] == Keyword::Types(Kinds::NONE))
    }

    fn union(&mut self, node: NodeId, keyword: &'static str, all: &[NodeId], value: &'d Value) -> Vec<Departure<'d>> {
        let graph = self.graph;
        if all.iter().any(|&branch| graph.accepts(branch, value)) {
            return vec![departure(node, Need::SeveralBranches, value)];
        }
        match branches::meant(graph, all, value) {
            Meant::OtherType => vec![departure(node, Need::Type, value)],
            Meant::OtherTag(name, tag) => {
                let mut found = vec![departure(node, Need::Branch(keyword, name.to_owned()), tag)];
                found.extend(self.parent_of(node).into_iter().flat_map(|parent| self.node(parent, value)));
                found
            }
            Meant::OneOf(candidates) => {
                let tried = candidates.into_iter().map(|branch| (self.node(branch, value), branch));
                let cost = |(found, branch): &(Vec<Departure<'d>>, NodeId)| {
                    let is_impossible = found.iter().any(|departure| departure.need == Need::Impossible);
                    (is_impossible, found.len() + branches::undeclared(graph, *branch, value))
                };
                tried.min_by_key(cost).map(|(found, _)| found).unwrap_or_default()
            }
        }
    }

    /// If `union` is that of a discriminator's children, their parent. A new tag will select that.
    fn parent_of(&self, union: NodeId) -> Option<NodeId> {
        let origin = self.graph[union].origin.as_ref().filter(|it| it.pointer.ends_with("/discriminator"))?;
        let is_parent = |&node: &NodeId| {
            self.graph[node]
                .origin
                .as_ref()
                .is_some_and(|it| it.file == origin.file && it.pointer == parent(&origin.pointer))
        };
        self.graph.node_ids().find(is_parent)
    }
}

fn active<'s>(graph: &Graph, sets: &'s [EvaluatedSet], value: &Value) -> Vec<&'s EvaluatedSet> {
    sets.iter().filter(|set| graph.accepts(set.guard, value)).collect()
}
