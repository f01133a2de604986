//! The checks of a type that is no struct or enum, which a marker type carries.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::check::Checks;
use super::context::Context;
use super::model::{Constraint, Subject};

use super::schemas::Entries;
use crate::plan::{Plan, Shape, TypeId};
use crate::schema::{Graph, Keyword, RuleId};

pub(super) fn constraint(
    cx: Context<'_>,
    checks: &mut Checks<'_>,
    entries: &mut Entries<'_>,
    id: TypeId,
) -> Option<Constraint> {
    let ty = Some(&cx.plan[id]).filter(|ty| !ty.checks.is_empty())?;
    let mut rules = ty.checks.clone();
    let subject = match ty.shape {
        Shape::Text { .. } => {
            let mut patterns = Vec::new();
            rules.retain(|&rule| {
                let Keyword::Pattern(pattern) = &cx.graph[rule] else { return true };
                patterns.push(checks.matcher(pattern, &ty.flat_name));
                false
            });
            Subject::Text(patterns)
        }
        Shape::Refined(_) => Subject::Value(fixed_members(cx.graph, &rules)),
        _ => Subject::Value(Vec::new()),
    };
    let empty = match ty.shape {
        Shape::List { .. } => Some(json!([])),
        Shape::Map(_) => Some(json!({})),
        _ => None,
    };
    Some(Constraint {
        schema: entries.of_type(id),
        subject,
        accepts_empty: empty.is_some_and(|empty| ty.rules.iter().all(|&rule| cx.graph.holds(rule, &empty))),
        is_tolerant: cx.plan.config.tolerant,
        check: checks.function(rules, &ty.flat_name),
    })
}

/// For each struct, the members that its narrower forms allow only one value for.
pub(super) fn presets(graph: &Graph, plan: &Plan) -> HashMap<TypeId, HashSet<String>> {
    let mut presets: HashMap<TypeId, HashSet<String>> = HashMap::new();
    for ty in plan.types.iter().filter(|ty| !ty.checks.is_empty()) {
        if let Shape::Refined(base) = ty.shape {
            let keys = fixed_members(graph, &ty.checks).into_iter().map(|(key, _)| key);
            presets.entry(plan.original(plan.underlying(base))).or_default().extend(keys);
        }
    }
    presets
}

/// The members that `rules` allow only one value for.
fn fixed_members(graph: &Graph, rules: &[RuleId]) -> Vec<(String, Value)> {
    let named = rules.iter().filter_map(|&rule| match &graph[rule] {
        Keyword::Members(members) => Some(&members.named),
        _ => None,
    });
    let fixed = named.flatten().filter_map(|(key, &node)| {
        graph.flatten(&[node]).into_iter().find_map(|rule| match &graph[rule] {
            Keyword::Values(values) if values.len() == 1 => Some((key.clone(), values.first()?.clone())),
            _ => None,
        })
    });
    fixed.collect()
}
