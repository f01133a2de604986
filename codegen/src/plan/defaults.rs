//! The `default` of a subschema, where its type is sure to hold it.

use serde_json::Value;

use crate::schema::{Graph, NodeId};

/// The first `default` of `nodes` or of what they refer to, unless it is one that an integer type would refuse.
pub(crate) fn stated_default(graph: &Graph, nodes: impl IntoIterator<Item = NodeId>) -> Option<&Value> {
    let referred_to = |node: NodeId| std::iter::successors(Some(node), |&node| graph.forwards_to(node));
    let default = nodes.into_iter().flat_map(referred_to).find_map(|node| graph[node].notes.default.as_ref())?;
    (!has_huge_float(default)).then_some(default)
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
