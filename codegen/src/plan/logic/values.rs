//! Rules that allow only a list of values: by `enum`, by `const`, or by a union of those.

use std::collections::HashSet;

use indexmap::IndexMap;
use serde_json::Value;

use super::Logic;
use crate::schema::{ByValue, Graph, Keyword, Kinds, NodeId, RuleId, spellings};

/// How many branches are searched for values. Unions of references to unions can have exponentially many.
const MAX_BRANCHES: usize = 2_000;

/// A value that rules allow, and the subschema that lists it.
pub(in crate::plan) type Listed = (Value, Option<NodeId>);

/// All the values that `rules` allow, if they are listed and it does not matter how a number is spelled.
pub(in crate::plan) fn listed_values(logic: &Logic, rules: &[RuleId]) -> Option<Vec<Listed>> {
    let graph = &logic.graph;
    let (source, candidates) = candidates(logic, rules, &mut { MAX_BRANCHES })?;
    let accepts = |value: &Value| rules.iter().all(|&rule| Some(rule) == source || graph.holds(rule, value));
    let spelling_matters = graph.has_draft4_integer && reaches_draft4_integer(graph, rules);
    let (mut values, mut seen) = (Vec::new(), HashSet::new());
    for (value, node) in &candidates {
        let verdict = accepts(value);
        if spelling_matters && spellings(value)?.iter().any(|spelling| accepts(spelling) != verdict) {
            return None;
        }
        if seen.insert(ByValue(value)) && verdict {
            values.push((value.clone(), *node));
        }
    }
    Some(values)
}

/// The members to which `rules` allow only listed values.
pub(in crate::plan) fn listed_members(logic: &Logic, rules: &[RuleId]) -> IndexMap<String, Vec<Value>> {
    let mut schemas: IndexMap<&String, Vec<NodeId>> = IndexMap::new();
    for &rule in rules {
        if let Keyword::Members(members) = &logic.graph[rule] {
            members.named.iter().for_each(|(name, &node)| schemas.entry(name).or_default().push(node));
        }
    }
    let listed = schemas.into_iter().filter_map(|(name, nodes)| {
        let values = listed_values(logic, &logic.graph.flatten(&nodes))?;
        Some((name.clone(), values.into_iter().map(|(value, _)| value).collect()))
    });
    listed.collect()
}

/// Values that include all that `rules` allow, and the `enum` that they are all from, if there is one.
fn candidates(logic: &Logic, rules: &[RuleId], fuel: &mut usize) -> Option<(Option<RuleId>, Vec<Listed>)> {
    let graph = &logic.graph;
    *fuel = fuel.checked_sub(1)?;
    let mut unions = Vec::new();
    for &rule in rules {
        match &graph[rule] {
            Keyword::Values(values) => {
                let node = graph.rules[rule.0].source.map(|(node, _)| node);
                return Some((Some(rule), values.iter().map(|value| (value.clone(), node)).collect()));
            }
            Keyword::Any(branches) | Keyword::One(branches) => unions.push(branches),
            _ => {}
        }
    }
    if unions.is_empty() && logic.kinds(rules).within(Kinds::NULL | Kinds::BOOLEAN) {
        return Some((None, [Value::Null, false.into(), true.into()].map(|value| (value, None)).to_vec()));
    }
    unions.into_iter().find_map(|branches| {
        let listed = branches.iter().map(|&branch| Some(candidates(logic, &graph.flatten(&[branch]), fuel)?.1));
        Some((None, listed.collect::<Option<Vec<_>>>()?.concat()))
    })
}

/// Whether `rules`, or those of any subschema under them, can tell `1` from `1.0`.
fn reaches_draft4_integer(graph: &Graph, rules: &[RuleId]) -> bool {
    let tells_apart = |kinds: Kinds| kinds.meets(Kinds::PLAIN_INTEGER) != kinds.meets(Kinds::WHOLE_FLOAT);
    let subschemas = graph.count_uses(rules.iter().copied(), |_| false);
    let mut reached = rules.iter().chain(subschemas.keys().flat_map(|&node| &graph[node].rules));
    reached.any(|&rule| matches!(graph[rule], Keyword::Types(kinds) if tells_apart(kinds)))
}
