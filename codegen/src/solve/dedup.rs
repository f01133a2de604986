//! Merges the subschemas of a graph that are alike all the way down, recursion included.
//!
//! After that, whatever an edit did not touch is one and the same rule in both versions, and needs no proof.

use std::rc::Rc;
use std::time::Instant;

use indexmap::{IndexMap, IndexSet};

use crate::schema::{EvaluatedSet, Graph, Keyword, NodeId, RuleId};

/// Replaces each `unevaluated` keyword that depends on no condition by its plain form.
pub(crate) fn lower_unevaluated(graph: &mut Graph) {
    for rule in &mut graph.rules {
        if let Keyword::UnevaluatedItems { evaluated, rest } | Keyword::UnevaluatedProperties { evaluated, rest } =
            &*rule.keyword
            && evaluated.iter().all(|set| set.guard == NodeId::ANYTHING)
            && let Some(plain) = EvaluatedSet::plain_form(
                &evaluated.iter().collect::<Vec<_>>(),
                *rest,
                matches!(*rule.keyword, Keyword::UnevaluatedItems { .. }),
            )
        {
            rule.keyword = Rc::new(plain);
        }
    }
}

/// Starts from "all are alike", and splits until nothing tells two of a class apart. Past `deadline` it merges nothing.
pub(crate) fn merge(graph: &mut Graph, deadline: Option<Instant>) {
    let flat: Vec<Vec<RuleId>> = graph.node_ids().map(|node| graph.flatten(&[node])).collect();
    // A class is named by its first node, so `true` and `false` keep their numbers.
    let mut class = vec![NodeId::ANYTHING; graph.nodes.len()];
    while deadline.is_none_or(|deadline| Instant::now() < deadline) {
        let mut keywords: IndexMap<Keyword, RuleId> = IndexMap::new();
        let first_alike = graph.rules.iter().enumerate().map(|(index, rule)| {
            let mut keyword = Keyword::clone(&rule.keyword);
            keyword.for_each_subschema(|node| *node = class[node.0]);
            *keywords.entry(keyword).or_insert(RuleId(index))
        });
        let first_alike: Vec<RuleId> = first_alike.collect();
        let mut nodes: IndexMap<Vec<RuleId>, NodeId> = IndexMap::new();
        let finer = graph.node_ids().map(|node| {
            let mut rules: Vec<RuleId> = flat[node.0].iter().map(|rule| first_alike[rule.0]).collect();
            rules.sort();
            rules.dedup();
            *nodes.entry(rules).or_insert(node)
        });
        let finer: Vec<NodeId> = finer.collect();
        if finer == class {
            for (keyword, rule) in keywords {
                graph.rules[rule.0].keyword = Rc::new(keyword);
            }
            for (node, rules) in graph.nodes.iter_mut().zip(&flat) {
                node.rules =
                    rules.iter().map(|rule| first_alike[rule.0]).collect::<IndexSet<_>>().into_iter().collect();
            }
            return;
        }
        class = finer;
    }
}
