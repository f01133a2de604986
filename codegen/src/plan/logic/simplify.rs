//! Settles the branches and conditions that a set of rules already decides.

use std::collections::HashSet;

use super::Logic;
use crate::schema::{EvaluatedSet, Keyword, Kinds, NodeId, RuleId};
use crate::solve::Term;

/// What is true of every value under consideration.
struct Given {
    /// The rules that need no case analysis. Only these go to the solver, which keeps each question cheap.
    facts: Vec<RuleId>,
    /// Every rule that holds, even if it has since been replaced by simpler ones.
    rules: HashSet<RuleId>,
}

pub(super) fn may_change(keyword: &Keyword) -> bool {
    use Keyword::{DependentRequired, UnevaluatedItems, UnevaluatedProperties};
    keyword.is_logic()
        || matches!(keyword, DependentRequired(..) | UnevaluatedItems { .. } | UnevaluatedProperties { .. })
}

/// Replaces rules by simpler ones until none changes.
pub(super) fn reduce_all(logic: &mut Logic, rules: &[RuleId]) -> Vec<RuleId> {
    let mut current = rules.to_vec();
    let mut given = Given { facts: Vec::new(), rules: rules.iter().copied().collect() };
    let mut changed = true;
    while std::mem::take(&mut changed) {
        given.facts = current.iter().copied().filter(|&rule| !may_change(&logic.graph[rule])).collect();
        for rule in std::mem::take(&mut current) {
            match reduce(logic, rule, &given) {
                Some(simpler) => {
                    changed = true;
                    current.extend(simpler.into_iter().filter(|&rule| given.rules.insert(rule)));
                }
                None => current.push(rule),
            }
        }
    }
    current
}

/// What can stand in for `rule`, if anything simpler can.
fn reduce(logic: &mut Logic, rule: RuleId, given: &Given) -> Option<Vec<RuleId>> {
    let node = match &*logic.graph.keyword(rule) {
        Keyword::All(nodes) => return Some(logic.graph.flatten(nodes)),
        Keyword::Any(branches) | Keyword::One(branches) => return reduce_union(logic, rule, branches, given),
        Keyword::UnevaluatedProperties { evaluated, rest } | Keyword::UnevaluatedItems { evaluated, rest } => {
            return reduce_unevaluated(logic, rule, evaluated, *rest, given);
        }
        &Keyword::Not(inner) => match passes(logic, inner, given) {
            Some(true) => NodeId::NOTHING,
            Some(false) => NodeId::ANYTHING,
            None => {
                let &[only] = logic.graph.flatten(&[inner]).as_slice() else { return None };
                match logic.graph[only] {
                    Keyword::Types(kinds) => {
                        return Some(vec![logic.derive(rule, Keyword::Types(Kinds::ALL.without(kinds)))]);
                    }
                    Keyword::Not(twice) => twice,
                    _ => return None,
                }
            }
        },
        &Keyword::If { then, otherwise, .. } if logic.graph.flatten(&[then, otherwise]).is_empty() => NodeId::ANYTHING,
        &Keyword::If { condition, then, otherwise } => match passes(logic, condition, given)? {
            true => then,
            false => otherwise,
        },
        Keyword::DependentSchema(trigger, inner) => match is_present(logic, trigger, given)? {
            true => *inner,
            false => NodeId::ANYTHING,
        },
        Keyword::DependentRequired(trigger, names) => match is_present(logic, trigger, given)? {
            true => return Some(vec![logic.derive(rule, Keyword::Required(names.clone()))]),
            false => NodeId::ANYTHING,
        },
        _ => return None,
    };
    Some(logic.graph.flatten(&[node]))
}

fn reduce_union(logic: &mut Logic, rule: RuleId, branches: &[NodeId], given: &Given) -> Option<Vec<RuleId>> {
    let (mut passing, mut open) = (0, Vec::new());
    for &branch in branches {
        match passes(logic, branch, given) {
            Some(verdict) => passing += usize::from(verdict),
            None => open.push(branch),
        }
    }
    let is_exclusive = matches!(logic.graph[rule], Keyword::One(_));
    Some(match (passing, open.as_slice()) {
        (1.., _) if !is_exclusive => Vec::new(),
        (1, _) => open.into_iter().map(|other| logic.derive(rule, Keyword::Not(other))).collect(),
        (2.., _) | (0, []) => logic.graph.flatten(&[NodeId::NOTHING]),
        (0, &[only]) => logic.graph.flatten(&[only]),
        _ if open.len() == branches.len() => return None,
        _ => vec![logic.derive(rule, if is_exclusive { Keyword::One(open) } else { Keyword::Any(open) })],
    })
}

fn reduce_unevaluated(
    logic: &mut Logic,
    rule: RuleId,
    sets: &[EvaluatedSet],
    rest: NodeId,
    given: &Given,
) -> Option<Vec<RuleId>> {
    if logic.graph.is_anything(rest)
        || sets.iter().any(|set| set.everything && passes(logic, set.guard, given) == Some(true))
    {
        return Some(Vec::new());
    }
    // One open guard keeps the rule. Asking on would be quadratic over the variants of a wide union.
    let mut evaluated = Vec::new();
    for set in sets {
        evaluated.extend(passes(logic, set.guard, given)?.then_some(set));
    }
    let for_items = matches!(logic.graph[rule], Keyword::UnevaluatedItems { .. });
    Some(vec![logic.derive(rule, EvaluatedSet::plain_form(&evaluated, rest, for_items)?)])
}

/// Whether every value passes `node`, or none does, if either is so.
fn passes(logic: &mut Logic, node: NodeId, given: &Given) -> Option<bool> {
    if logic.graph.flatten(&[node]).iter().all(|rule| given.rules.contains(rule)) {
        return Some(true);
    }
    decide(logic, given, Term::Is(node), Term::IsNot(node))
}

fn is_present(logic: &mut Logic, name: &str, given: &Given) -> Option<bool> {
    decide(logic, given, Term::Has(name.into()), Term::Lacks(name.into()))
}

/// Which of two opposite terms holds, if the other is impossible.
fn decide(logic: &mut Logic, given: &Given, yes: Term, no: Term) -> Option<bool> {
    if logic.is_impossible(&given.facts, &[yes]) {
        return Some(false);
    }
    logic.is_impossible(&given.facts, &[no]).then_some(true)
}
