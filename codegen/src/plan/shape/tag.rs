//! Finds the member of an object that its conditions and unions turn on.

use std::cmp::Reverse;

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::parts::{has_parts, is_typed, member_rules, outcomes, typed_members};
use crate::plan::gaps::{Gap, Gaps, Part};
use crate::plan::logic::{Logic, listed_members, requires};
use crate::schema::{Keyword, Kinds, NodeId, RuleId};
use crate::solve::Term;

/// How many of the members that are tested most often are tried.
const MAX_CANDIDATES: usize = 4;

/// A member that is always there and always one of some strings.
pub(super) struct Tag {
    pub name: String,
    pub values: Vec<String>,
}

#[derive(Default)]
pub(super) struct Tags {
    pub usable: Option<Tag>,
    /// A better one that has too many values.
    pub oversized: Option<Tag>,
}

pub(super) fn find(logic: &mut Logic, rules: &[RuleId], max_cases: usize) -> Tags {
    // A union with nothing beside it is an enum of its branches, whatever tells them apart.
    let is_beside =
        |keyword: &Keyword| matches!(keyword, Keyword::Members(_) | Keyword::Required(_) | Keyword::If { .. });
    if !rules.iter().any(|&rule| is_beside(&logic.graph[rule])) {
        return Tags::default();
    }
    let (mut tags, tested) = (Tags::default(), tested_members(logic, rules));
    if tested.is_empty() {
        return tags;
    }
    let declared = listed_members(logic, rules);
    let is_ruled_out = |logic: &mut Logic, term: Term| logic.is_impossible(rules, &[Term::Kinds(Kinds::OBJECT), term]);
    for (name, tested) in tested.into_iter().take(MAX_CANDIDATES) {
        let values: Option<Vec<String>> = match declared.get(&name) {
            Some(values) => values.iter().map(|value| value.as_str().map(str::to_owned)).collect(),
            // With no `enum`, the branches may still leave it no other value.
            None => {
                let listed =
                    logic.graph.node(Keyword::Values(tested.iter().map(|text| text.as_str().into()).collect()));
                is_ruled_out(logic, Term::BadMember(name.as_str().into(), listed)).then(|| tested.into_iter().collect())
            }
        };
        let Some(values) = values else { continue };
        if values.len() > max_cases {
            tags.oversized = tags.oversized.or(requires(&logic.graph, rules, &name).then_some(Tag { name, values }));
        } else if is_ruled_out(logic, Term::Lacks(name.as_str().into())) {
            return Tags { usable: Some(Tag { name, values }), ..tags };
        }
    }
    tags
}

/// The members that conditions and branches test for listed values, the most often tested first, with those strings.
fn tested_members(logic: &Logic, rules: &[RuleId]) -> Vec<(String, IndexSet<String>)> {
    let tests = rules.iter().flat_map(|&rule| match &logic.graph[rule] {
        Keyword::If { condition, .. } => std::slice::from_ref(condition),
        Keyword::Any(branches) | Keyword::One(branches) => branches,
        _ => &[],
    });
    let mut tested: IndexMap<String, (usize, IndexSet<String>)> = IndexMap::new();
    for (name, values) in tests.flat_map(|&test| listed_members(logic, &logic.graph.flatten(&[test]))) {
        let (count, texts) = tested.entry(name).or_default();
        *count += 1;
        texts.extend(values.iter().filter_map(Value::as_str).map(str::to_owned));
    }
    tested.sort_by_cached_key(|_, (count, _)| Reverse(*count));
    tested.into_iter().map(|(name, (_, texts))| (name, texts)).collect()
}

/// Warns of the members that would have had a type for each value of `tag`.
pub(super) fn warn_of_oversized(logic: &Logic, gaps: &mut Gaps, tag: Tag, rules: &[RuleId], limit: usize) {
    let graph = &logic.graph;
    let turns_on_tag =
        |&&rule: &&RuleId| listed_members(logic, &graph.flatten(&graph[rule].in_place())).contains_key(&tag.name);
    let cases: Vec<NodeId> = rules.iter().filter(turns_on_tag).flat_map(|&rule| outcomes(&graph[rule])).collect();
    let (typed, cases) = (typed_members(logic, rules), graph.flatten(&cases));
    let lost = member_rules(graph, &cases).flat_map(|members| &members.named).filter(|&(name, &node)| {
        *name != tag.name && is_typed(logic, node) && (has_parts(graph, node) || !typed.contains(name))
    });
    let lost = lost.map(|(name, &node)| (node, Part::Member(name.clone()))).collect();
    gaps.add_parts(graph, lost, |parts| Gap::Cases { parts, values: tag.values.len(), tag: tag.name, limit });
}
