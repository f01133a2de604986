//! Another value for a goal, as `uniqueItems` needs. Finding none proves nothing.

use indexmap::IndexSet;
use serde_json::Value;

use super::number::multiple;
use super::string::{self, Language};
use super::{Branch, Search, Term, holding};
use crate::schema::{Keyword, Num, equal};

/// A value for `goal` that equals none of `taken`.
pub(crate) fn find(search: &mut Search<'_>, goal: &[Term], taken: &[&Value]) -> Option<Value> {
    let smallest = search.smallest(goal).found()?;
    if is_new(&smallest, taken) { Some(smallest) } else { on_branch(search, Branch::default(), goal, taken) }
}

fn is_new(value: &Value, taken: &[&Value]) -> bool {
    !taken.iter().any(|&other| equal(other, value))
}

fn first_new(
    search: &Search<'_>,
    facts: &[Term],
    taken: &[&Value],
    candidates: impl IntoIterator<Item = Value>,
) -> Option<Value> {
    search.first_meeting(facts, candidates.into_iter().filter(|value| is_new(value, taken)))
}

fn on_branch(search: &mut Search<'_>, mut branch: Branch, terms: &[Term], taken: &[&Value]) -> Option<Value> {
    if !search.burn(1 + (branch.size() + taken.len()) / 16) || !branch.add(search.graph, terms) {
        return None;
    }
    let smallest = search.leaf(&branch.facts).found()?;
    if let Some(options) = branch.choices.pop() {
        return options.iter().find_map(|option| on_branch(search, branch.clone(), option, taken));
    }
    let (graph, facts) = (search.graph, &branch.facts[..]);
    let listed = holding(graph, facts).flat_map(|keyword| match keyword {
        Keyword::Values(values) => &values[..],
        _ => &[],
    });
    let plain = [smallest, format!("a{}", taken.len()).into(), true.into(), false.into(), Value::Null];
    first_new(search, facts, taken, plain.into_iter().chain(listed.cloned()))
        .or_else(|| taken.iter().rev().find_map(|base| varied(search, facts, base, taken)))
}

/// A new value that differs from `base` in one place.
fn varied(search: &mut Search<'_>, facts: &[Term], base: &Value, taken: &[&Value]) -> Option<Value> {
    let graph = search.graph;
    if !search.burn(1 + taken.len() / 16) || !facts.iter().all(|fact| fact.is_met_by(graph, base)) {
        return None;
    }
    match base {
        Value::Null | Value::Bool(_) => None,
        Value::Number(number) => {
            let divisors = holding(graph, facts)
                .filter_map(|keyword| if let &Keyword::MultipleOf(divisor) = keyword { Some(divisor) } else { None });
            let base = number.as_f64()?;
            let near = divisors.chain([1.0, 0.1, 0.001].map(Num::Float)).flat_map(|step| {
                [1.0, -1.0].map(|direction| multiple(step, (base / step.to_f64()).round() + direction).to_json())
            });
            first_new(search, facts, taken, near)
        }
        Value::String(_) => {
            let excluded = taken.iter().filter_map(|value| value.as_str()).map(str::to_owned).collect();
            string::solve(search, facts, Language { patterns: Vec::new(), excluded }).found()
        }
        Value::Array(items) => (0..=items.len()).find_map(|index| {
            let goal = holding(graph, facts).filter_map(|keyword| match keyword {
                Keyword::Items { prefix, rest } => Some(Term::Is(*prefix.get(index).unwrap_or(rest))),
                _ => None,
            });
            let with = |item: Value| {
                items.iter().take(index).chain([&item]).chain(items.iter().skip(index + 1)).cloned().collect()
            };
            with_another_part(search, facts, taken, &goal.collect::<Vec<_>>(), index, with)
        }),
        Value::Object(members) => {
            let rules: Vec<_> = holding(graph, facts)
                .filter_map(|keyword| if let Keyword::Members(rule) = keyword { Some(rule) } else { None })
                .collect();
            let mut names: IndexSet<String> = members.keys().cloned().collect();
            names.extend(rules.iter().flat_map(|rule| rule.named.keys()).cloned().chain(["a".to_owned()]));
            for (pattern, _) in rules.iter().flat_map(|rule| &rule.patterns) {
                let language = Language { patterns: vec![(pattern.clone(), true)], excluded: Vec::new() };
                names.extend(
                    string::solve(search, &[], language).found().as_ref().and_then(Value::as_str).map(str::to_owned),
                );
            }
            names.iter().find_map(|name| {
                let goal: Vec<Term> = rules.iter().flat_map(|rule| rule.schemas(name)).map(Term::Is).collect();
                let with = |member| members.clone().into_iter().chain([(name.clone(), member)]).collect();
                with_another_part(search, facts, taken, &goal, name, with)
            })
        }
    }
}

/// A new value that `with` makes from a part that meets `goal`, which it puts at `place`.
fn with_another_part(
    search: &mut Search<'_>,
    facts: &[Term],
    taken: &[&Value],
    goal: &[Term],
    place: impl serde_json::value::Index,
    with: impl Fn(Value) -> Value,
) -> Option<Value> {
    if !search.burn(1 + taken.len() / 16) {
        return None;
    }
    let used = taken.iter().filter_map(|&other| other.get(&place).filter(|&part| equal(&with(part.clone()), other)));
    let part = find(search, goal, &used.collect::<Vec<_>>())?;
    first_new(search, facts, taken, [with(part)])
}
