//! Works out ahead of time what `unevaluatedProperties` and `unevaluatedItems` would learn from annotations.

use std::collections::HashMap;
use std::rc::Rc;

use indexmap::IndexMap;

use crate::schema::{EvaluatedSet, Graph, Keyword, NodeId};

/// For each subschema that applies in place, the condition on which it does.
type Guards = Rc<IndexMap<NodeId, NodeId>>;

/// Gives each such rule, from the node `first` on, the sets of members or items that may count as evaluated.
pub(super) fn resolve(graph: &mut Graph, first: usize) {
    let mut known = HashMap::new();
    for node in graph.node_ids().skip(first) {
        for rule in graph[node].rules.clone() {
            let (for_items, rest) = match graph[rule] {
                Keyword::UnevaluatedItems { rest, .. } => (true, rest),
                Keyword::UnevaluatedProperties { rest, .. } => (false, rest),
                _ => continue,
            };
            let guards = guards(graph, node, &mut known);
            let evaluated = guards
                .iter()
                .filter_map(|(&part, &guard)| evaluated_by(graph, part, guard, for_items, part != node))
                .collect();
            graph.rules[rule.0].keyword = Rc::new(match for_items {
                true => Keyword::UnevaluatedItems { evaluated, rest },
                false => Keyword::UnevaluatedProperties { evaluated, rest },
            });
        }
    }
}

/// The guards of `node` and of all that applies to the same value.
fn guards(graph: &mut Graph, node: NodeId, known: &mut HashMap<NodeId, Guards>) -> Guards {
    if let Some(guards) = known.get(&node) {
        return guards.clone();
    }
    // A part that has to pass needs no guard: if it fails, so does the whole schema.
    let mut parts: Vec<(NodeId, NodeId)> = Vec::new();
    for rule in graph[node].rules.clone() {
        match &*graph.keyword(rule) {
            Keyword::All(nodes) => parts.extend(nodes.iter().map(|&part| (part, NodeId::ANYTHING))),
            Keyword::Any(nodes) | Keyword::One(nodes) => parts.extend(nodes.iter().map(|&part| (part, part))),
            Keyword::DependentSchema(name, part) => {
                parts.push((*part, graph.node(Keyword::Required(vec![name.clone()]))))
            }
            &Keyword::If { condition, then, otherwise } => {
                parts.extend([
                    (condition, condition),
                    (then, condition),
                    (otherwise, graph.node(Keyword::Not(condition))),
                ]);
            }
            _ => {}
        }
    }
    let mut ways: IndexMap<NodeId, Vec<NodeId>> = IndexMap::from([(node, vec![NodeId::ANYTHING])]);
    for (part, outer) in parts {
        for (&inner_part, &inner) in guards(graph, part, known).iter() {
            let both = match (outer, inner) {
                (NodeId::ANYTHING, guard) | (guard, NodeId::ANYTHING) => guard,
                _ => graph.node(Keyword::All(vec![outer, inner])),
            };
            ways.entry(inner_part).or_default().push(both);
        }
    }
    let either = |(part, ways): (NodeId, Vec<NodeId>)| match ways.as_slice() {
        _ if ways.contains(&NodeId::ANYTHING) => (part, NodeId::ANYTHING),
        &[only] => (part, only),
        _ => (part, graph.node(Keyword::Any(ways))),
    };
    let guards: Guards = Rc::new(ways.into_iter().map(either).collect());
    known.insert(node, guards.clone());
    guards
}

/// What the keywords of `part` itself evaluate.
fn evaluated_by(graph: &Graph, part: NodeId, guard: NodeId, for_items: bool, is_nested: bool) -> Option<EvaluatedSet> {
    let empty = EvaluatedSet {
        guard,
        everything: false,
        names: Vec::new(),
        patterns: Vec::new(),
        prefix: 0,
        matching: Vec::new(),
    };
    let mut set = empty.clone();
    for &rule in &graph[part].rules {
        match (&graph[rule], for_items) {
            (Keyword::Members(members), false) => {
                set.names.extend(members.named.keys().cloned());
                set.patterns.extend(members.patterns.iter().map(|(pattern, _)| pattern.clone()));
                set.everything |= members.rest != NodeId::ANYTHING;
            }
            (Keyword::Items { prefix, rest }, true) => {
                set.prefix = prefix.len();
                set.everything |= *rest != NodeId::ANYTHING;
            }
            (&Keyword::Contains { schema, evaluates: true, .. }, true) => set.matching.push(schema),
            (Keyword::UnevaluatedItems { .. }, true) | (Keyword::UnevaluatedProperties { .. }, false) => {
                set.everything |= is_nested;
            }
            _ => {}
        }
    }
    (set != empty).then_some(set)
}
