//! A `number` keeps any digits, and a free-form value or an integer refuses some. No schema's rules show that.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::preimage::Converting;
use crate::schema::{Graph, Keyword, Kinds, NodeId, RuleId};

/// The pointer of a `number` in `old` that is none where it is converted to.
pub(super) fn first_loss(graph: &Graph, old: NodeId, new: &Converting) -> Option<String> {
    let (mut left, mut seen) = (vec![[vec![old], vec![new.node]]], HashSet::new());
    while let Some(nodes) = left.pop() {
        if nodes[0].is_empty() || nodes[1].contains(&new.dropped) || !seen.insert(nodes.clone()) {
            continue;
        }
        let rules = nodes.each_ref().map(|nodes| graph.in_place_closure(&graph.flatten(nodes)));
        if is_number(graph, &rules[0]) && !is_number(graph, &rules[1]) {
            let origin = nodes[0].iter().find_map(|&node| graph[node].origin.as_ref());
            return Some(origin.map(|origin| origin.pointer.clone()).unwrap_or_default());
        }
        let mut parts = IndexSet::from([Part::OtherMembers, Part::Item(usize::MAX)]);
        for &rule in rules.iter().flatten() {
            match &graph[rule] {
                Keyword::Members(members) => parts.extend(members.named.keys().map(|name| Part::Member(name))),
                Keyword::Items { prefix, .. } => parts.extend((0..prefix.len()).map(Part::Item)),
                _ => {}
            }
        }
        left.extend(parts.into_iter().map(|part| rules.each_ref().map(|rules| schemas_of(graph, rules, part))));
    }
    None
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part<'g> {
    Member(&'g str),
    OtherMembers,
    Item(usize),
}

fn is_number(graph: &Graph, rules: &[RuleId]) -> bool {
    // With every type but one, it only says what a value is not.
    let takes_fractions =
        |kinds: Kinds| kinds.without(Kinds::FRACTION) != kinds && kinds != Kinds::ALL.without(Kinds::OBJECT);
    rules
        .iter()
        .any(|&rule| matches!(graph[rule], Keyword::Types(kinds) if takes_fractions(kinds) && kinds != Kinds::ALL))
}

fn schemas_of(graph: &Graph, rules: &[RuleId], part: Part<'_>) -> Vec<NodeId> {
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
