//! Random arrays and objects: what the solver finds necessary, and some of what is optional.

use serde_json::Value;

use super::Sampler;
use crate::pattern::random_text;
use crate::schema::{Kinds, equal};
use crate::solve::array::Layout;
use crate::solve::object::{Shape, another_name};
use crate::solve::string::Language;
use crate::solve::{Term, distinct};

/// The most declared members that are considered for one object.
const MAX_OPTIONAL: usize = 40;

pub(super) fn array(sampler: &mut Sampler<'_, '_>, facts: &[Term]) -> Option<Value> {
    let layout = Layout::of(sampler.search, facts).ok()?;
    let by_position = if sampler.parts_left > 0 { layout.positions.listed() } else { 0 };
    let optional = by_position + if sampler.wants_more(1.0) { sampler.rng.usize(1..=3) } else { 0 };
    layout.fill(optional, |goal, taken| {
        let is_new = |item: &Value| !taken.iter().any(|other| equal(other, item));
        for _ in 0..8 {
            let item = sampler.value(goal)?;
            if is_new(&item) {
                return Some(item);
            }
        }
        distinct::find(sampler.search, goal, &Vec::from_iter(taken))
    })
}

pub(super) fn object(sampler: &mut Sampler<'_, '_>, facts: &[Term]) -> Option<Value> {
    let mut shape = Shape::of(sampler.search, facts).ok()?;
    let mut declared: Vec<String> = shape.declared().map(str::to_owned).collect();
    sampler.rng.shuffle(&mut declared);
    for name in declared.into_iter().take(MAX_OPTIONAL) {
        if shape.has_room() && sampler.wants_more(1.0) && is_possible(sampler, &shape, &name) {
            shape.add(name);
        }
    }
    while shape.has_room() && sampler.wants_more(0.6) {
        let random = (0..4).find_map(|_| random_name(sampler, &shape));
        let Some(name) = random.or_else(|| another_name(sampler.search, &shape).ok()) else { break };
        shape.add(name);
    }
    shape.fill(|goal| sampler.value(goal))
}

fn is_possible(sampler: &mut Sampler<'_, '_>, shape: &Shape<'_>, name: &str) -> bool {
    shape.allows_name(sampler.search, name) && sampler.search.smallest(&shape.goal(name)).found().is_some()
}

/// A name for one more member, made to match one of `patternProperties` or else `propertyNames`.
fn random_name(sampler: &mut Sampler<'_, '_>, shape: &Shape<'_>) -> Option<String> {
    let patterns: Vec<_> = shape.patterns().cloned().collect();
    let name = if !patterns.is_empty() && sampler.rng.u8(..3) > 0 {
        random_text(&patterns, 0, usize::MAX, &mut sampler.rng)
    } else {
        sampler.value(&[&shape.names[..], &[Term::Kinds(Kinds::STRING)]].concat())?.as_str()?.to_owned()
    };
    let language =
        Language { patterns: patterns.into_iter().map(|pattern| (pattern, true)).collect(), excluded: Vec::new() };
    (!shape.has(&name) && language.is_cheap_to_match(&name) && is_possible(sampler, shape, &name)).then_some(name)
}
