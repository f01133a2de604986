//! Which conditions and branches each value of a tag leaves open. Without it, each case would ask the solver of all.

use std::collections::HashSet;

use crate::plan::logic::{Logic, listed_members};
use crate::schema::{Keyword, NodeId, RuleId};

/// The strings that a subschema allows the tag, if it lists them.
type Allowed = Option<HashSet<String>>;

/// The rules of an object that has the tag, each with what its condition or its branches allow.
pub(super) struct TagIndex(Vec<(RuleId, Vec<(NodeId, Allowed)>)>);

impl TagIndex {
    pub fn new(logic: &Logic, tag: &str, rules: &[RuleId]) -> Self {
        let allowed = |&node: &NodeId| {
            let values = listed_members(logic, &logic.graph.flatten(&[node])).swap_remove(tag);
            (node, values.map(|values| values.iter().filter_map(|it| it.as_str()).map(str::to_owned).collect()))
        };
        let entries = rules.iter().map(|&rule| match &logic.graph[rule] {
            Keyword::If { condition, .. } => (rule, vec![allowed(condition)]),
            Keyword::Any(branches) | Keyword::One(branches) => (rule, branches.iter().map(allowed).collect()),
            _ => (rule, Vec::new()),
        });
        Self(entries.collect())
    }

    /// Rules that mean the same where the tag is `value`.
    pub fn rules_for(&self, logic: &mut Logic, value: &str) -> Vec<RuleId> {
        let mut rules = Vec::new();
        for (rule, tests) in &self.0 {
            let open = tests.iter().filter(|(_, allowed)| allowed.as_ref().is_none_or(|it| it.contains(value)));
            let open: Vec<NodeId> = open.map(|&(node, _)| node).collect();
            match logic.graph[*rule] {
                _ if open.len() == tests.len() => rules.push(*rule),
                Keyword::If { otherwise: NodeId::ANYTHING, .. } => {}
                Keyword::If { otherwise, .. } => rules.extend(logic.graph.flatten(&[otherwise])),
                Keyword::One(_) => rules.push(logic.derive(*rule, Keyword::One(open))),
                _ => rules.push(logic.derive(*rule, Keyword::Any(open))),
            }
        }
        rules
    }
}
