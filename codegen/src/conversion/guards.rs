//! How an edit that belongs to one branch of a schema knows that a value is of that branch.

use std::collections::HashSet;

use serde_json::Value;

use super::version_members::listed;
use crate::schema::{Graph, Keyword, Kinds, NodeId, equal};

/// What an object's members show of whether it passes a subschema.
pub(super) struct Guard<'g> {
    pub required: Vec<&'g str>,
    /// The members that have listed values.
    pub tags: Vec<(&'g str, &'g [Value])>,
    pub kinds: Kinds,
    /// Whether every object that has those passes.
    pub is_whole: bool,
}

impl<'g> Guard<'g> {
    pub fn of(graph: &'g Graph, node: NodeId) -> Self {
        let mut guard = Self { required: Vec::new(), tags: Vec::new(), kinds: Kinds::ALL, is_whole: true };
        for rule in graph.flatten(&[node]) {
            match &graph[rule] {
                Keyword::Required(names) => guard.required.extend(names.iter().map(String::as_str)),
                Keyword::Types(kinds) => guard.kinds = guard.kinds.without(Kinds::ALL.without(*kinds)),
                Keyword::Values(values) if values.iter().all(|it| !it.is_object() && !it.is_array()) => {
                    guard.kinds = guard.kinds.without(Kinds::OBJECT).without(Kinds::ARRAY);
                }
                Keyword::Members(members) => {
                    guard.is_whole &= members.patterns.is_empty() && graph.is_anything(members.rest);
                    for (name, &schema) in &members.named {
                        match listed(graph, &[schema]) {
                            Some(values) => {
                                guard.is_whole &= values.iter().all(|value| graph.accepts(schema, value));
                                guard.tags.push((name, values));
                            }
                            None => guard.is_whole &= graph.is_anything(schema),
                        }
                    }
                }
                _ => guard.is_whole = false,
            }
        }
        guard
    }

    /// Leaves out the tests that set the branch apart from none of `others`, and those of members not yet `filled` in.
    pub fn against(mut self, others: &[Sibling<'g>], filled: &HashSet<&str>) -> Self {
        self.tags.retain(|&(name, values)| others.iter().any(|other| other.refuses_all(name, values)));
        self.required.retain(|name| {
            !filled.contains(name)
                && others.iter().any(|other| other.can_be(Kinds::OBJECT) && !other.guard.required.contains(name))
        });
        self
    }

    /// Whether the tests tell the branch's objects from those of `other`.
    pub fn excludes(&self, other: &Sibling<'_>) -> bool {
        let is_shown = |name| self.required.contains(name) || other.guard.required.contains(name);
        self.tags.iter().any(|(name, values)| is_shown(name) && other.refuses_all(name, values))
            || self.required.iter().any(|name| !other.declared.contains(name))
    }
}

/// Another branch of the same union.
pub(super) struct Sibling<'g> {
    pub node: NodeId,
    guard: Guard<'g>,
    pub declared: HashSet<&'g str>,
}

impl<'g> Sibling<'g> {
    pub fn of(graph: &'g Graph, node: NodeId) -> Self {
        let mut declared = HashSet::new();
        for rule in graph.in_place_closure(&graph.flatten(&[node])) {
            match &graph[rule] {
                Keyword::Members(members) => declared.extend(members.named.keys().map(String::as_str)),
                Keyword::Required(names) => declared.extend(names.iter().map(String::as_str)),
                _ => {}
            }
        }
        Self { node, guard: Guard::of(graph, node), declared }
    }

    pub fn can_be(&self, kinds: Kinds) -> bool {
        self.guard.kinds.without(kinds) != self.guard.kinds
    }

    fn refuses_all(&self, name: &str, values: &[Value]) -> bool {
        let is_disjoint = |own: &[Value]| !own.iter().any(|own| values.iter().any(|value| equal(own, value)));
        self.guard.tags.iter().any(|&(tag, own)| tag == name && is_disjoint(own))
    }
}
