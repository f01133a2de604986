//! How a reader picks the variant of a union: by JSON type, then by a tag, then by trial.

use std::collections::HashSet;

use super::JSON_TYPES;
use crate::plan::logic::{Logic, listed_members, requires};
use crate::plan::model::Dispatch;
use crate::schema::{ByValue, Kinds, RuleId};
use crate::solve::Term;

/// With more candidates than this for one JSON type, they are taken to overlap without a look at each pair.
const MAX_COMPARED: usize = 64;

/// The way for each JSON type that any of `variants` allows. With `is_exclusive`, a value may fit only one.
pub(super) fn choose(logic: &mut Logic, variants: &[Vec<RuleId>], is_exclusive: bool) -> Vec<(Kinds, Dispatch)> {
    let kinds: Vec<Kinds> = variants.iter().map(|rules| logic.kinds(rules)).collect();
    let mut dispatch: Vec<(Kinds, Dispatch)> = Vec::new();
    for json_type in JSON_TYPES {
        let candidates: Vec<usize> = (0..kinds.len()).filter(|&index| kinds[index].meets(json_type)).collect();
        let way = match candidates[..] {
            [] => continue,
            [only] => Dispatch::Only(only),
            _ => match (json_type == Kinds::OBJECT).then(|| by_tag(logic, variants, &candidates)).flatten() {
                Some(by_tag) => by_tag,
                None if is_exclusive && may_share_a_value(logic, variants, &candidates, json_type) => {
                    Dispatch::Sole(candidates)
                }
                None => Dispatch::First(candidates),
            },
        };
        match dispatch.iter_mut().find(|(_, earlier)| *earlier == way) {
            Some((types, _)) => *types = *types | json_type,
            None => dispatch.push((json_type, way)),
        }
    }
    dispatch
}

/// By a member that every candidate requires, with values that no two of them share.
fn by_tag(logic: &Logic, variants: &[Vec<RuleId>], candidates: &[usize]) -> Option<Dispatch> {
    let listed: Vec<_> = candidates.iter().map(|&index| listed_members(logic, &variants[index])).collect();
    listed.first()?.keys().find_map(|name| {
        let (mut arms, mut taken) = (Vec::new(), HashSet::new());
        for (&index, members) in candidates.iter().zip(&listed) {
            let values = members.get(name).filter(|_| requires(&logic.graph, &variants[index], name))?;
            if !values.iter().all(|value| taken.insert(ByValue(value))) {
                return None;
            }
            arms.extend(values.iter().map(|value| (value.clone(), index)));
        }
        Some(Dispatch::Tag { name: name.clone(), arms })
    })
}

fn may_share_a_value(logic: &mut Logic, variants: &[Vec<RuleId>], candidates: &[usize], json_type: Kinds) -> bool {
    let mut pairs = candidates.iter().enumerate().flat_map(|(at, &a)| candidates[..at].iter().map(move |&b| (a, b)));
    candidates.len() > MAX_COMPARED
        || pairs
            .any(|(a, b)| !logic.is_impossible(&[&variants[a][..], &variants[b]].concat(), &[Term::Kinds(json_type)]))
}
