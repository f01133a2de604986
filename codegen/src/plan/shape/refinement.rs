//! A subschema that only narrows the members of a definition is that definition's type with a check, not a copy of it.

use std::collections::HashSet;

use super::parts::{has_parts, member_count, typed_members};
use crate::plan::gaps::Gap;
use crate::plan::logic::Logic;
use crate::plan::table::Table;
use crate::schema::{Keyword, Kinds, Members, NodeId, RuleId};

/// The definition that `node` narrows, and the rules that it adds. A branch or a definition may add none.
pub(super) fn find(logic: &Logic, table: &mut Table, node: NodeId) -> Option<(NodeId, Vec<RuleId>)> {
    let (graph, overrides, is_branch) = (&logic.graph, &table.overrides, table.places.is_branch(node));
    let bases = graph[node].rules.iter().filter_map(|&rule| match &graph[rule] {
        Keyword::All(bases) => Some(bases),
        _ => None,
    });
    let base = bases
        .flatten()
        .map(|&base| overrides.resolve(graph, base))
        .find(|&base| overrides.has_named_type(graph, base))?;
    let inherited = graph.flatten(&[base]);
    let is_inherited: HashSet<&RuleId> = inherited.iter().collect();
    let mut checks = graph.flatten(&[node]);
    checks.retain(|rule| !is_inherited.contains(rule));
    // A type of the user's cannot be copied.
    if overrides.is_custom(base) {
        return Some((base, checks));
    }
    let kinds = logic.kinds(&inherited);
    checks.retain(|&rule| graph[rule].applies_to().meets(kinds));
    let only_narrows = || {
        let declared = typed_members(logic, &inherited);
        checks.iter().all(|&rule| match &graph[rule] {
            Keyword::Members(Members { named, patterns, rest: NodeId::ANYTHING }) if patterns.is_empty() => {
                named.iter().all(|(name, &node)| declared.contains(name) && !has_parts(graph, node))
            }
            _ => false,
        })
    };
    let may_wrap = kinds == Kinds::OBJECT && !graph[node].is_definition && !is_branch;
    if checks.is_empty() || may_wrap && only_narrows() {
        return Some((base, checks));
    }
    if table.copy(1, member_count(graph, &inherited)) {
        return None;
    }
    table.gaps.add(graph, node, Gap::WideCopy);
    Some((base, checks))
}
