//! Warnings for the types that can have no value, which a schema seldom means.

use std::collections::HashSet;

use super::model::{Payload, Plan, Shape, Type, TypeId};
use crate::error::Problem;
use crate::schema::{Graph, Keyword, Origin, RuleId};
use crate::solve::{Solver, Term};

/// Locating a warning reads its file.
const MAX_WARNINGS: usize = 200;

/// The solver's steps for one type, and for all of them.
const FUEL: usize = 1_000;
const TOTAL_FUEL: usize = 5_000_000;

pub(super) fn warnings(plan: &Plan) -> Vec<Problem> {
    let graph = &plan.graph;
    let (mut solver, mut warned, mut warnings) = (Solver::default(), HashSet::new(), Vec::new());
    let made_up = made_up_variants(plan);
    for id in plan.ids().filter(|id| !made_up.contains(id)) {
        let ty = &plan[id];
        let is_alias = matches!(ty.shape, Shape::Refined(_)) && ty.checks.is_empty();
        if is_alias || ty.rules.iter().any(|&rule| refuses_all(graph, rule)) {
            continue;
        }
        let goal: Vec<Term> = ty.rules.iter().copied().map(Term::Holds).collect();
        let is_empty = matches!(ty.shape, Shape::Never)
            || solver.spent < TOTAL_FUEL && solver.solve(graph, &goal, FUEL).is_empty();
        let Some(origin) = place(graph, ty).filter(|&origin| is_empty && warned.insert(origin)) else { continue };
        let name = plan.path_of(id).map_or_else(|| "the type of this schema".to_owned(), |path| format!("`{path}`"));
        let help = "look for keywords that contradict each other, here or in a member that is required";
        warnings.push(graph.problem(origin, format_args!("{name} can have no value")).help(help));
        if warnings.len() == MAX_WARNINGS {
            break;
        }
    }
    warnings
}

/// The variants that no branch stands for, such as `Other` beside conditions that leave no other case.
fn made_up_variants(plan: &Plan) -> HashSet<TypeId> {
    let mut found = HashSet::new();
    for ty in &plan.types {
        let Shape::Union(union) = &ty.shape else { continue };
        for variant in &union.variants {
            if let (None, Payload::Value(id)) = (variant.node, &variant.payload) {
                found.insert(*id);
            }
        }
    }
    found
}

/// Whether `rule` is how a schema says on purpose that there is no value: `false`, or `"not": {}`.
fn refuses_all(graph: &Graph, rule: RuleId) -> bool {
    matches!(graph.rules[rule.0].source, Some((_, "false")))
        || matches!(graph[rule], Keyword::Not(inner) if graph.is_anything(inner))
}

/// The type's own subschema, or else the last of those that it merges.
fn place<'g>(graph: &'g Graph, ty: &Type) -> Option<&'g Origin> {
    let stating = ty.rules.iter().rev().filter_map(|rule| Some(graph.rules[rule.0].source?.0));
    ty.documented_by.into_iter().chain(stating).find_map(|node| graph[node].origin.as_ref())
}
