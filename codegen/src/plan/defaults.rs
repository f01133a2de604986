//! The values that a type starts with: a `default` that it is sure to hold, and a discriminator's usual tag.

use serde_json::Value;

use crate::load::USUAL_TAG;
use crate::schema::{Graph, NodeId, RuleId};

/// The first `default` of `nodes` or of what they refer to, unless it is one that an integer type would refuse.
pub(crate) fn stated_default(graph: &Graph, nodes: impl IntoIterator<Item = NodeId>) -> Option<&Value> {
    let referred_to = |node: NodeId| std::iter::successors(Some(node), |&node| graph.forwards_to(node));
    let default = nodes.into_iter().flat_map(referred_to).find_map(|node| graph[node].notes.default.as_ref())?;
    (!has_huge_float(default)).then_some(default)
}

/// The value that usually selects a struct, if `rules` are those of the member that is its discriminator's tag.
pub(crate) fn stated_tag<'g>(graph: &'g Graph, rules: &[RuleId]) -> Option<&'g Value> {
    let mut stating = rules.iter().filter_map(|rule| graph[graph.rules[rule.0].source?.0].origin.as_ref());
    stating.find_map(|origin| graph.source(origin)[USUAL_TAG].get(0))
}

/// An integer type refuses a float of this size, valid or not.
fn has_huge_float(value: &Value) -> bool {
    match value {
        Value::Number(number) => number.is_f64() && number.as_f64().is_none_or(|float| float.abs() >= 9e15),
        Value::Array(items) => items.iter().any(has_huge_float),
        Value::Object(members) => members.values().any(has_huge_float),
        _ => false,
    }
}
