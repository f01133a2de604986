//! Listed values beside any other string or integer.

use std::collections::HashSet;

use serde_json::Value;

use super::scalar::choices;
use super::union::{alternative, type_of, unions};
use crate::plan::logic::{Listed, Logic, listed_values};
use crate::plan::model::{OpenEnum, Shape};
use crate::plan::table::{Subject, Table};
use crate::schema::{ByValue, Keyword, Kinds, NodeId, Num, RuleId};

/// The shape of the subject, if it is such a union. It looks at the rules as written, since the values add nothing to
/// them and would be simplified away.
pub(super) fn of(logic: &mut Logic, table: &mut Table, subject: &Subject) -> Option<Shape> {
    let (rules, context) = (table[subject.id].rules.clone(), &subject.context);
    let union = unions(&logic.graph, &rules).next()?;
    let kinds = logic.kinds(&rules);
    let kind = [Kinds::STRING, Kinds::INTEGER].into_iter().find(|&kind| kinds.within(kind | Kinds::NULL))?;
    let (candidates, open) = split(logic, table, union)?;
    if listed_values(logic, &rules).is_some() {
        return None;
    }
    let open = match (&open[..], &logic.graph[union]) {
        (&[only], _) => only,
        (_, Keyword::One(_)) => logic.graph.node(Keyword::One(open)),
        _ => logic.graph.node(Keyword::Any(open)),
    };
    let other = alternative(logic, table, &rules, union, open, context);

    let candidates: Vec<Listed> = candidates.into_iter().filter(|(value, _)| !value.is_null()).collect();
    let listing = logic.graph.rule(Keyword::Values(candidates.iter().map(|(value, _)| value.clone()).collect()));
    let allowed = listed_values(logic, &[&[listing], &rules[..]].concat())?;
    let allowed: HashSet<ByValue<'_>> = allowed.iter().map(|(value, _)| ByValue(value)).collect();
    let holds = |rules: &[RuleId], value: &Value| rules.iter().all(|&rule| logic.graph.holds(rule, value));
    let (mut values, mut seen) = (Vec::new(), HashSet::new());
    for (value, node) in candidates.iter().filter(|(value, _)| seen.insert(ByValue(value))) {
        match allowed.contains(&ByValue(value)) {
            true => values.push((plainly(value)?, *node)),
            // Under `oneOf`, a value that is listed twice over is invalid, and `Other` would take it.
            false if holds(&other.rules, value) => return None,
            false => {}
        }
    }
    if values.is_empty() {
        return None;
    }

    if kinds.meets(Kinds::NULL) {
        let accepts_null = holds(&rules, &Value::Null);
        let rules = [rules, vec![logic.graph.rule(Keyword::Types(kind))]].concat();
        let inner = table.documented_type(rules, context, table[subject.id].documented_by);
        return Some(if accepts_null { Shape::Nullable(inner) } else { Shape::Refined(inner) });
    }
    let choices = choices(&logic.graph, table, values);
    let other = type_of(logic, table, &other, &context.variant(OpenEnum::OTHER, context.copies));
    Some(Shape::OpenEnum(OpenEnum { choices, other }))
}

/// The values that the branches of `union` list, and the branches that list none.
fn split(logic: &Logic, table: &Table, union: RuleId) -> Option<(Vec<Listed>, Vec<NodeId>)> {
    let (graph, overrides) = (&logic.graph, &table.overrides);
    let (mut values, mut open) = (Vec::new(), Vec::new());
    for branch in graph[union].in_place() {
        if overrides.is_custom(overrides.resolve(graph, branch)) {
            return None;
        }
        match listed_values(logic, &graph.flatten(&[branch])) {
            Some(listed) => values.extend(listed),
            None => open.push(branch),
        }
    }
    // Several that have names of their own deserve a variant each.
    let is_named = |&branch: &NodeId| overrides.has_named_type(graph, overrides.resolve(graph, branch));
    (!values.is_empty() && (open.len() == 1 || open.len() > 1 && !open.iter().any(is_named))).then_some((values, open))
}

/// A string as it is, and an integer with no fraction.
fn plainly(value: &Value) -> Option<Value> {
    let Value::Number(number) = value else { return Some(value.clone()) };
    Some(Num::from_i128(Num::from_json(number).ok()?.exact_integer()?).to_json())
}
