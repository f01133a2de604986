//! Changes to the rules at one place: those that are new, those that are gone, and those that differ.

use std::collections::HashSet;
use std::mem::discriminant;

use serde_json::Value;

use super::walk::{Pair, Walk, all_parts};
use super::{Class, members, quoted};
use crate::error::clipped;
use crate::schema::{ByValue, Keyword, Kinds, NodeId, RuleId};

pub(super) fn compare(walk: &mut Walk<'_>, pair: &Pair) {
    let graph = walk.graph;
    let (mut old, mut new) = (graph.flatten(&pair.old), graph.flatten(&pair.new));
    members::declared(walk, &old, &new, pair);
    members::required(walk, &old, &new, pair);
    for rules in [&mut old, &mut new] {
        rules.retain(|&rule| !matches!(graph[rule], Keyword::Members(_) | Keyword::Required(_)));
    }
    let is_union = |keyword: &Keyword| matches!(keyword, Keyword::Any(_) | Keyword::One(_));
    let is_same_keyword = |a: RuleId, b: RuleId| match (&graph[a], &graph[b]) {
        (Keyword::DependentRequired(a, _), Keyword::DependentRequired(b, _))
        | (Keyword::DependentSchema(a, _), Keyword::DependentSchema(b, _)) => a == b,
        (a, b) => discriminant(a) == discriminant(b) || is_union(a) && is_union(b),
    };
    let reads_alike = |a: RuleId, b: RuleId| graph.describe_rule(a) == graph.describe_rule(b);
    let (pairs, removed, added) = pair_up(old, new, &[&reads_alike, &is_same_keyword]);
    pairs.into_iter().for_each(|(old, new)| compare_rule(walk, old, new, pair));
    for rule in added {
        walk.note(
            Class::Rule,
            walk.place(rule, pair),
            format!("{} has a new rule: {}", walk.subject(rule, pair), graph.describe_rule(rule)),
        );
    }
    for rule in removed {
        let message = format!("{} has lost the rule: {}", walk.subject(rule, pair), graph.describe_rule(rule));
        walk.note(Class::Rule, walk.former_place(rule, pair), message);
    }
}

/// One keyword that both versions have.
fn compare_rule(walk: &mut Walk<'_>, old: RuleId, new: RuleId, pair: &Pair) {
    let graph = walk.graph;
    let (place, subject, new_rule) = (walk.place(new, pair), walk.subject(new, pair), new);
    let mut messages = Vec::new();
    let mut parts: Vec<(NodeId, NodeId, String)> = Vec::new();
    match (&graph[old], &graph[new]) {
        (Keyword::Values(before), Keyword::Values(after)) => {
            let only_in = |a: &[Value], b: &[Value]| {
                let others: HashSet<_> = b.iter().map(|value| ByValue(value)).collect();
                a.iter().filter(|&value| !others.contains(&ByValue(value))).map(quoted).collect::<Vec<_>>()
            };
            for (values, verb) in [(only_in(after, before), "now"), (only_in(before, after), "no longer")] {
                messages.extend(
                    (!values.is_empty())
                        .then(|| format!("{subject} may {verb} be {}", clipped(&values.join(", "), 400))),
                );
            }
        }
        (Keyword::Any(before) | Keyword::One(before), Keyword::Any(after) | Keyword::One(after)) => {
            if discriminant(&graph[old]) != discriminant(&graph[new]) {
                let how_many = if let Keyword::One(_) = graph[new] { "exactly" } else { "at least" };
                messages.push(format!("{subject} must now match {how_many} one of its alternatives"));
            }
            let source = |node: NodeId| graph[node].origin.as_ref().map(|origin| graph.source(origin));
            let kinds = |node: NodeId| {
                graph
                    .flatten(&[node])
                    .into_iter()
                    .find_map(|rule| if let Keyword::Types(kinds) = graph[rule] { Some(kinds) } else { None })
            };
            let matchers: [&dyn Fn(NodeId, NodeId) -> bool; 3] =
                [&|a, b| source(a) == source(b), &|a, b| graph.describe_node(a) == graph.describe_node(b), &|a, b| {
                    kinds(a) == kinds(b)
                }];
            let (pairs, removed, added) = pair_up(before.clone(), after.clone(), &matchers);
            parts.extend(pairs.into_iter().map(|(a, b)| (a, b, subject.clone())));
            messages.extend(
                added
                    .into_iter()
                    .map(|branch| format!("{subject} has a new alternative: {}", graph.describe_node(branch))),
            );
            messages.extend(
                removed
                    .into_iter()
                    .map(|branch| format!("{subject} has lost the alternative: {}", graph.describe_node(branch))),
            );
        }
        (&Keyword::If { condition: a, then: b, otherwise: c }, &Keyword::If { condition, then, otherwise }) => {
            let test = graph.describe_node(condition);
            parts.push((a, condition, format!("the condition on {subject}")));
            parts.extend([
                (b, then, format!("{subject} if ({test})")),
                (c, otherwise, format!("{subject} unless ({test})")),
            ]);
        }
        (Keyword::Items { prefix: before, rest: old_rest }, Keyword::Items { prefix, rest }) => {
            let at = |index: usize| {
                (
                    *before.get(index).unwrap_or(old_rest),
                    *prefix.get(index).unwrap_or(rest),
                    format!("item {index} of {subject}"),
                )
            };
            parts.extend((0..before.len().max(prefix.len())).map(at));
            parts.push((*old_rest, *rest, format!("each item of {subject}")));
        }
        (
            &Keyword::Contains { schema: before, min: old_min, max: old_max, .. },
            &Keyword::Contains { schema, min, max, .. },
        ) => {
            messages.extend(
                (old_min != min)
                    .then(|| format!("{subject} now needs {min} items that match `contains`, not {old_min}")),
            );
            messages.extend((old_max != max).then(|| format!("{subject} has another `maxContains`")));
            parts.push((before, schema, format!("what {subject} must contain")));
        }
        (&Keyword::Not(a), &Keyword::Not(b)) => parts.push((a, b, format!("what {subject} must not be"))),
        (&Keyword::PropertyNames(a), &Keyword::PropertyNames(b)) => {
            parts.push((a, b, format!("each member's name in {subject}")))
        }
        (Keyword::DependentSchema(_, a), Keyword::DependentSchema(name, b)) => {
            parts.push((*a, *b, format!("{subject} with `{name}`")))
        }
        (Keyword::UnevaluatedItems { rest: a, .. }, Keyword::UnevaluatedItems { rest: b, .. })
        | (Keyword::UnevaluatedProperties { rest: a, .. }, Keyword::UnevaluatedProperties { rest: b, .. }) => {
            parts.push((*a, *b, format!("what is unevaluated in {subject}")));
        }
        (before, after) if before == after => {}
        (Keyword::Types(before), Keyword::Types(after)) if before.to_string() == after.to_string() => {
            messages.push(format!(
                "{subject} may {} be written as `1.0` is",
                if after.meets(Kinds::WHOLE_FLOAT) { "now" } else { "no longer" }
            ));
        }
        _ => messages.push(format!(
            "{subject} was: {}; it is now: {}",
            graph.describe_rule(old),
            graph.describe_rule(new)
        )),
    }
    messages.into_iter().for_each(|message| walk.note(Class::Rule, place.clone(), message));
    for (before, after, subject) in parts {
        let (old, new) = (vec![before], vec![after]);
        if graph[new_rule].is_logic() {
            walk.pending.push(Pair {
                old,
                new,
                subject,
                is_conditional: pair.is_conditional || matches!(graph[new_rule], Keyword::If { .. }),
                old_rules: pair.old_rules.clone(),
                fallback: pair.fallback.clone(),
            });
        } else {
            walk.descend((old, new), subject, pair, all_parts);
        }
    }
}

/// Pairs old with new by each of `matchers` in turn. Gives the pairs, then the old and the new that found none.
fn pair_up<T: Copy>(
    mut old: Vec<T>,
    mut new: Vec<T>,
    matchers: &[&dyn Fn(T, T) -> bool],
) -> (Vec<(T, T)>, Vec<T>, Vec<T>) {
    let mut pairs = Vec::new();
    for matches in matchers {
        new.retain(|&after| {
            old.iter()
                .position(|&before| matches(before, after))
                .map(|index| pairs.push((old.remove(index), after)))
                .is_none()
        });
    }
    (pairs, old, new)
}
