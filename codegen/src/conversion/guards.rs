//! What an object's members show of whether it passes a subschema.

use serde_json::Value;

use super::version_members::listed_values;
use crate::schema::{Graph, Keyword, Kinds, Members, NodeId, RuleId, equal};

/// The tests that every value of a subschema passes.
pub(super) struct Guard<'g> {
    graph: &'g Graph,
    pub rules: Vec<RuleId>,
    kinds: Kinds,
    pub required: Vec<&'g str>,
    /// The members that have listed values.
    pub tags: Vec<(&'g str, &'g [Value])>,
    pub members: Vec<&'g Members>,
    /// The branches of each union that the subschema is.
    unions: Vec<&'g [NodeId]>,
    /// Whether an object that has the required members and the tags passes the subschema.
    pub is_sufficient: bool,
}

impl<'g> Guard<'g> {
    pub fn of(graph: &'g Graph, node: NodeId) -> Self {
        let (required, tags, members, unions) = Default::default();
        let mut guard = Self {
            graph,
            rules: graph.flatten(&[node]),
            kinds: Kinds::ALL,
            required,
            tags,
            members,
            unions,
            is_sufficient: true,
        };
        for rule in guard.rules.clone() {
            match &graph[rule] {
                Keyword::Required(names) => guard.required.extend(names.iter().map(String::as_str)),
                Keyword::Types(kinds) => guard.kinds = guard.kinds.without(Kinds::ALL.without(*kinds)),
                Keyword::Values(values) if values.iter().all(|it| !it.is_object() && !it.is_array()) => {
                    guard.kinds = guard.kinds.without(Kinds::OBJECT).without(Kinds::ARRAY);
                }
                Keyword::Members(members) => guard.add_members(members),
                Keyword::Any(branches) | Keyword::One(branches) => guard.unions.push(branches),
                _ => guard.is_sufficient = false,
            }
        }
        guard.is_sufficient &= guard.unions.is_empty() && guard.can_be(Kinds::OBJECT);
        guard
    }

    fn add_members(&mut self, members: &'g Members) {
        let graph = self.graph;
        self.members.push(members);
        self.is_sufficient &= members.patterns.is_empty() && graph.is_anything(members.rest);
        for (name, &schema) in &members.named {
            match listed_values(graph, schema) {
                Some(values) => {
                    self.is_sufficient &= values.iter().all(|value| graph.accepts(schema, value));
                    self.tags.push((name, values));
                }
                None => self.is_sufficient &= graph.is_anything(schema),
            }
        }
    }

    /// The guards of the subschema's alternatives, with nested unions taken apart.
    pub fn alternatives(graph: &'g Graph, node: NodeId) -> Vec<Self> {
        let own = Self::of(graph, node);
        match (own.unions.first(), own.members.is_empty() && own.required.is_empty()) {
            (Some(branches), true) => branches.iter().flat_map(|&branch| Self::alternatives(graph, branch)).collect(),
            _ => vec![own],
        }
    }

    pub fn can_be(&self, kinds: Kinds) -> bool {
        self.kinds.without(kinds) != self.kinds
    }

    /// The subschemas that hold for the member `name`.
    pub fn schemas(&self, name: &str) -> Vec<NodeId> {
        self.members.iter().flat_map(|members| members.schemas(name)).collect()
    }

    pub fn forbids(&self, name: &str) -> bool {
        self.schemas(name).into_iter().any(|schema| is_nothing(self.graph, schema))
    }

    /// Whether the member `name` never has one of `values`.
    pub fn refuses_all(&self, name: &str, values: &[Value]) -> bool {
        let is_disjoint = |own: &[Value]| !own.iter().any(|own| values.iter().any(|value| equal(own, value)));
        self.tags.iter().any(|&(tag, own)| tag == name && is_disjoint(own))
    }
}

pub(super) fn is_nothing(graph: &Graph, node: NodeId) -> bool {
    graph.flatten(&[node]).iter().any(|&rule| graph[rule] == Keyword::Types(Kinds::NONE))
}

/// What a table asks of an object.
#[derive(Default)]
pub(super) struct Tests<'g> {
    pub present: Vec<&'g str>,
    pub absent: Vec<&'g str>,
    /// Each of these is absent, or has one of its values.
    pub tags: Vec<(&'g str, &'g [Value])>,
}

impl<'g> Tests<'g> {
    /// Adds a test that each object of `own` passes and none of `other` does. False if there is none.
    ///
    /// A member that `is_filled` may still be missing.
    pub fn tell_apart(&mut self, own: &Guard<'g>, other: &Guard<'g>, is_filled: impl Fn(&str) -> bool) -> bool {
        let is_there = |guard: &Guard<'_>, name: &str| guard.required.contains(&name) && !is_filled(name);
        let tags = own.tags.iter().filter(|(name, _)| is_there(own, name) || is_there(other, name));
        if let Some(&(name, values)) = tags.into_iter().find(|(name, values)| other.refuses_all(name, values)) {
            add(&mut self.tags, (name, values));
            if is_there(own, name) {
                add(&mut self.present, name);
            }
        } else if let Some(name) = own.required.iter().find(|name| is_there(own, name) && other.forbids(name)) {
            add(&mut self.present, name);
        } else if let Some(name) = other.required.iter().find(|name| is_there(other, name) && own.forbids(name)) {
            add(&mut self.absent, name);
        } else {
            return false;
        }
        true
    }
}

pub(super) fn add<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}
