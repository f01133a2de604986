//! Finds the subschemas that have the same rules, whatever their annotations.

use std::collections::HashMap;

use super::{Graph, Keyword, NodeId, RuleId};

#[derive(Default)]
pub(crate) struct Alike {
    first_like: HashMap<NodeId, NodeId>,
    by_keywords: HashMap<Vec<Keyword>, NodeId>,
}

impl Alike {
    /// The keywords of `rules`. Two lists are equal if their subschemas are written alike, or are the same definition.
    pub fn keywords(&mut self, graph: &Graph, rules: &[RuleId]) -> Vec<Keyword> {
        let mut keywords: Vec<Keyword> = rules.iter().map(|&rule| graph[rule].clone()).collect();
        for keyword in &mut keywords {
            keyword.for_each_subschema(|node| *node = self.first_like(graph, *node));
        }
        keywords
    }

    fn first_like(&mut self, graph: &Graph, node: NodeId) -> NodeId {
        if graph[node].is_definition || node == NodeId::ANYTHING {
            return node;
        }
        if let Some(&first) = self.first_like.get(&node) {
            return first;
        }
        // A reference back to the node finds it like no other.
        self.first_like.insert(node, node);
        let keywords = self.keywords(graph, &graph[node].rules);
        let first = *self.by_keywords.entry(keywords).or_insert(node);
        self.first_like.insert(node, first);
        first
    }
}
