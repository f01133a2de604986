//! The JSON types that a subschema may accept, as far as `type`, `enum` and unions show.

use super::{Graph, Keyword, Kinds, NodeId};

/// How many unions inside one another are looked into.
const MAX_NESTING: usize = 4;

pub(super) fn of(graph: &Graph, node: NodeId) -> Kinds {
    kinds_within(graph, node, MAX_NESTING)
}

fn kinds_within(graph: &Graph, node: NodeId, nesting: usize) -> Kinds {
    let of_rule = |rule| match &graph[rule] {
        Keyword::Types(kinds) => *kinds,
        Keyword::Values(values) => values.iter().fold(Kinds::NONE, |kinds, value| kinds | Kinds::of(value)),
        Keyword::Any(all) | Keyword::One(all) if nesting > 0 => {
            all.iter().fold(Kinds::NONE, |kinds, &branch| kinds | kinds_within(graph, branch, nesting - 1))
        }
        _ => Kinds::ALL,
    };
    graph.flatten(&[node]).into_iter().map(of_rule).fold(Kinds::ALL, Kinds::and)
}
