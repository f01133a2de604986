//! Enums of alternatives: the branches of `oneOf` and `anyOf`, or the outcomes of conditions.

use serde_json::Value;

use super::parts::{Settled, member_count};
use super::{dispatch, keyed};
use crate::plan::context::NameContext;
use crate::plan::logic::{Logic, listed_values};
use crate::plan::model::{Payload, Shape, TypeId, Union, Variant};
use crate::plan::table::Table;
use crate::plan::{labels, words};
use crate::schema::{Graph, Keyword, Kinds, NodeId, RuleId};
use crate::solve::Term;

/// How many variants may repeat the same shared rules. Past that, a union or a condition stays a check.
pub(super) const MAX_COPIES: usize = 64;
/// How many conditions may still be open in the variant of another. Each doubles the variants.
const MAX_OPEN_CONDITIONS: usize = 3;

/// A variant before it has a type.
pub(super) struct Alternative {
    /// The names that it would like, the best first.
    wishes: Vec<String>,
    /// The branch as written, where a rename points.
    node: Option<NodeId>,
    pub rules: Vec<RuleId>,
    /// Whether the rules are the branch's alone, so that the branch's type serves.
    stands_alone: bool,
}

/// The `anyOf`s and `oneOf`s among `rules`.
pub(super) fn unions(graph: &Graph, rules: &[RuleId]) -> impl Iterator<Item = RuleId> {
    rules.iter().copied().filter(|&rule| matches!(graph[rule], Keyword::Any(_) | Keyword::One(_)))
}

/// A union of null and one other branch.
pub(super) fn nullable_pair(
    logic: &mut Logic,
    table: &mut Table,
    rules: &[RuleId],
    context: &NameContext,
) -> Option<Shape> {
    let union = unions(&logic.graph, rules).next()?;
    let other = match logic.graph[union].in_place()[..] {
        [null, other] | [other, null] if logic.kinds_of(&[null]) == Kinds::NULL => other,
        _ => return None,
    };
    let accepts_null = rules.iter().all(|&rule| logic.graph.holds(rule, &Value::Null));
    let other_accepts_null = logic.graph.accepts(other, &Value::Null);
    let alternative = alternative(logic, table, rules, union, other, context);
    let shape = match (accepts_null, other_accepts_null) {
        (true, false) => Shape::Nullable,
        (true, true) if matches!(logic.graph[union], Keyword::Any(_)) => Shape::Refined,
        _ => return None,
    };
    Some(shape(type_of(logic, table, &alternative, context)))
}

/// An enum for a union whose branches give types to parts of an object or array that the rules beside it leave open.
/// The unions in `merged` have fields instead.
pub(super) fn of_shaping_branches(
    logic: &mut Logic,
    table: &mut Table,
    (kind, rules): (Kinds, &[RuleId]),
    merged: &[RuleId],
    context: &NameContext,
) -> Option<Shape> {
    let union = shaping(logic, rules, unions(&logic.graph, rules).filter(|union| !merged.contains(union))).next()?;
    let rules = [rules, &[logic.graph.rule(Keyword::Types(kind))]].concat();
    distribute(logic, table, &rules, union, context)
}

/// Those of `candidates` that give a type to a part which `rules` leave open.
fn shaping(logic: &Logic, rules: &[RuleId], candidates: impl Iterator<Item = RuleId>) -> impl Iterator<Item = RuleId> {
    let mut settled = None;
    candidates.filter(move |&rule| settled.get_or_insert_with(|| Settled::by(logic, rules)).is_extended_by(rule))
}

/// An enum with a variant for each branch of `union`, into which the other `rules` are copied.
pub(super) fn distribute(
    logic: &mut Logic,
    table: &mut Table,
    rules: &[RuleId],
    union: RuleId,
    context: &NameContext,
) -> Option<Shape> {
    let (branches, members) = (logic.graph[union].in_place(), member_count(&logic.graph, rules));
    if !table.may_copy(branches.len(), members) {
        return None;
    }
    let alternatives: Vec<_> =
        branches.into_iter().map(|branch| alternative(logic, table, rules, union, branch, context)).collect();
    let copied = alternatives.iter().filter(|alternative| !alternative.stands_alone).count();
    let copies = context.copies.saturating_mul(copied.max(1));
    let is_exclusive = matches!(logic.graph[union], Keyword::One(_));
    // Only splits of splits multiply.
    if context.copies > 1 && copies > MAX_COPIES {
        return None;
    }
    table.copy(copied, members);
    Some(union_of(logic, table, alternatives, is_exclusive, &context.copied(copies)))
}

/// `branch` together with what the rules beside `union` add to it.
pub(super) fn alternative(
    logic: &mut Logic,
    table: &mut Table,
    rules: &[RuleId],
    union: RuleId,
    branch: NodeId,
    context: &NameContext,
) -> Alternative {
    let of_branch = logic.graph.flatten(&[branch]);
    let kinds = logic.kinds(&of_branch);
    let adds_something = |&rule: &RuleId| {
        rule != union
            && !of_branch.contains(&rule)
            && logic.graph[rule].applies_to().meets(kinds)
            && !logic.is_impossible(&[], &[Term::Is(branch), Term::Fails(rule)])
    };
    let added: Vec<RuleId> = rules.iter().copied().filter(adds_something).collect();
    Alternative {
        wishes: table.places.wishes(logic, &table.overrides, branch, context),
        node: Some(branch),
        stands_alone: added.is_empty(),
        rules: [added, of_branch].concat(),
    }
}

/// An enum for conditions that bring members: a variant for each, and one for none of them.
pub(super) fn of_conditions(
    logic: &mut Logic,
    table: &mut Table,
    rules: &[RuleId],
    context: &NameContext,
) -> Option<Shape> {
    let mut left = [rules, &[logic.graph.rule(Keyword::Types(Kinds::OBJECT))]].concat();
    // Each variant is simplified under all the conditions, so too many are best found before making any.
    if shaping(logic, rules, conditions(&logic.graph, rules)).nth(MAX_COPIES).is_some() {
        return None;
    }
    let mut alternatives = Vec::new();
    loop {
        let Some(rule) = shaping(logic, rules, conditions(&logic.graph, &left)).next() else { break };
        let Keyword::If { condition, then, otherwise } = logic.graph[rule] else { break };
        left.remove(left.iter().position(|&other| other == rule)?);
        // Whatever the earlier conditions say of this variant is settled again by its rules.
        let of_variant = logic.simplify(&[&left[..], &logic.graph.flatten(&[condition, then])].concat());
        if alternatives.len() >= MAX_COPIES || conditions(&logic.graph, &of_variant).count() > MAX_OPEN_CONDITIONS {
            return None;
        }
        let mut wishes = table.places.wishes(logic, &table.overrides, condition, context);
        if wishes.first().is_some_and(|label| words::is_kind_label(label)) {
            wishes.splice(..0, labels::tested_member(&logic.graph, condition));
        }
        alternatives.push(Alternative { wishes, node: Some(then), rules: of_variant, stands_alone: false });
        left.push(logic.derive(rule, Keyword::Not(condition)));
        left.extend(logic.graph.flatten(&[otherwise]));
    }
    let copies = context.copies.saturating_mul(alternatives.len() + 1);
    if alternatives.is_empty() || (context.copies > 1 && copies > MAX_COPIES / 4) {
        return None;
    }
    alternatives.push(Alternative { wishes: vec!["Other".to_owned()], node: None, rules: left, stands_alone: false });
    Some(union_of(logic, table, alternatives, false, &context.copied(copies)))
}

fn conditions(graph: &Graph, rules: &[RuleId]) -> impl Iterator<Item = RuleId> {
    rules.iter().copied().filter(|&rule| matches!(graph[rule], Keyword::If { .. }))
}

fn union_of(
    logic: &mut Logic,
    table: &mut Table,
    alternatives: Vec<Alternative>,
    is_exclusive: bool,
    context: &NameContext,
) -> Shape {
    let possible = alternatives.into_iter().filter_map(|alternative| {
        let simplified = logic.simplify(&alternative.rules);
        (logic.kinds(&simplified) != Kinds::NONE).then_some((alternative, simplified))
    });
    let (alternatives, simplified): (Vec<Alternative>, Vec<Vec<RuleId>>) = possible.unzip();
    if alternatives.is_empty() {
        return Shape::Never;
    }
    let known = table.dispatches.entry((simplified.clone(), is_exclusive));
    let dispatch = known.or_insert_with(|| dispatch::choose(logic, &simplified, is_exclusive)).clone();

    let wishes = alternatives.iter().map(|alternative| alternative.wishes.clone()).collect();
    let chosen = alternatives.iter().map(|alternative| table.overrides.branch_name(alternative.node?)).collect();
    let names = words::unique_names(wishes, chosen, &[], "");
    let variants = alternatives.iter().zip(&simplified).zip(names).map(|((alternative, rules), name)| {
        let overrides = &table.overrides;
        let is_overridden =
            alternative.node.is_some_and(|node| overrides.touches_type(overrides.resolve(&logic.graph, node)));
        let payload = match listed_values(logic, rules).as_deref() {
            Some([(value, _)]) if !is_overridden => Payload::Constant(value.clone()),
            _ => {
                let context = context.variant(&name, context.copies);
                let keyed = alternative.node.and_then(|branch| keyed::payload(logic, table, branch, rules, &context));
                keyed.unwrap_or_else(|| Payload::Value(type_of(logic, table, alternative, &context)))
            }
        };
        Variant { name, node: alternative.node, payload }
    });
    Shape::Union(Union { variants: variants.collect(), dispatch })
}

pub(super) fn type_of(
    logic: &mut Logic,
    table: &mut Table,
    alternative: &Alternative,
    context: &NameContext,
) -> TypeId {
    match alternative.node.filter(|_| alternative.stands_alone) {
        Some(branch) => table.type_of(logic, &[branch], context),
        None => table.documented_type(alternative.rules.clone(), context, alternative.node),
    }
}
