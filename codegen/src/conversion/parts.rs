//! The subschemas of one member or item.

use indexmap::IndexSet;

use crate::schema::{Graph, Keyword, NodeId, RuleId};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Part<'g> {
    Member(&'g str),
    OtherMembers,
    Item(usize),
}

/// Those that any of `rules` has for `part`.
pub(crate) fn schemas_of(graph: &Graph, rules: &[RuleId], part: Part<'_>) -> Vec<NodeId> {
    let mut nodes = Vec::new();
    for &rule in rules {
        match (&graph[rule], part) {
            (Keyword::Members(members), Part::Member(name)) => nodes.extend(members.schemas(name)),
            (Keyword::Members(members), Part::OtherMembers) => {
                nodes.extend(members.patterns.iter().map(|&(_, node)| node).chain([members.rest]));
            }
            (Keyword::Items { prefix, rest }, Part::Item(index)) => nodes.push(*prefix.get(index).unwrap_or(rest)),
            _ => {}
        }
    }
    nodes.retain(|&node| node != NodeId::ANYTHING);
    nodes.sort();
    nodes.dedup();
    nodes
}

/// Each part that either list of rules tells from the others.
pub(crate) fn parts<'g>(graph: &'g Graph, rules: &[Vec<RuleId>; 2]) -> impl Iterator<Item = Part<'g>> {
    let mut parts = IndexSet::from([Part::OtherMembers, Part::Item(usize::MAX)]);
    for &rule in rules.iter().flatten() {
        match &graph[rule] {
            Keyword::Members(members) => parts.extend(members.named.keys().map(|name| Part::Member(name))),
            Keyword::Items { prefix, .. } => parts.extend((0..prefix.len()).map(Part::Item)),
            _ => {}
        }
    }
    parts.into_iter()
}
