//! Changes to the variant that a document is read as.

use std::collections::HashMap;

use crate::drift::api::Api;
use crate::drift::api::model::{Member, Public, Surface};
use crate::schema::{ByValue, Graph};
use crate::solve::{Solver, Term};

/// For one pair of variants, and for all the pairs of one union. Past these, two variants are taken to overlap.
const FUEL: usize = 20_000;
const FUEL_OF_UNION: usize = 2_000_000;

/// A tag that selects another variant, as after a swap in a discriminator's `mapping`.
pub(super) fn tags(api: &mut Api, name: &str, before: &Public, after: &Public) {
    let selected =
        after.members.iter().flat_map(|(variant, it)| it.tags.iter().map(move |tag| (ByValue(tag), variant)));
    let selected: HashMap<ByValue<'_>, &String> = selected.collect();
    for (variant, was) in before.members.iter().filter(|(variant, _)| after.members.contains_key(*variant)) {
        for tag in &was.tags {
            if let Some(other) = selected.get(&ByValue(tag)).filter(|&&other| other != variant) {
                let what = format!("had the tag `{tag}`, which now selects `{other}`");
                api.note_outside_id(&format!("{name}::{variant}"), &what);
            }
        }
    }
}

/// Where several variants accept a document equally well, the first wins.
pub(super) fn trials(api: &mut Api, name: &str, (old, before): (&Surface, &Public), (new, after): (&Surface, &Public)) {
    let Some(graph) = &new.graph else { return };
    let (mut solver, mut old_solver) = (Solver::default(), Solver::default());
    let tried: Vec<(&String, &Member)> = after.members.iter().filter(|(_, it)| it.trial.is_some()).collect();
    for (index, &(variant, is)) in tried.iter().enumerate() {
        let Some((position, _, was)) = before.members.get_full(variant) else { continue };
        let thief = tried[..index].iter().find(|&&(earlier, other)| {
            let is_new_rival = match (before.members.get_full(earlier), &old.graph) {
                (None, _) => true,
                (Some((old_position, ..)), _) if old_position > position => true,
                // It was tried first before too, but may have come to accept more.
                (Some((.., old_other)), Some(old_graph)) => {
                    old_other.meaning != other.meaning && !may_overlap(&mut old_solver, old_graph, [old_other, was])
                }
                (Some(_), None) => false,
            };
            is_new_rival && may_overlap(&mut solver, graph, [other, is])
        });
        if let Some((earlier, _)) = thief {
            let what = format!("now comes after `{earlier}`, which may take documents that were read as `{variant}`");
            api.note_outside_id(&format!("{name}::{variant}"), &what);
        }
    }
}

fn may_overlap(solver: &mut Solver, graph: &Graph, variants: [&Member; 2]) -> bool {
    let [Some(first), Some(second)] = variants.map(|variant| variant.trial.as_ref()) else { return false };
    if !first.kinds.meets(second.kinds) {
        return false;
    }
    let rules = first.rules.iter().chain(&second.rules).map(|&rule| Term::Holds(rule));
    let goal: Vec<Term> = rules.chain([Term::Kinds(first.kinds), Term::Kinds(second.kinds)]).collect();
    solver.spent > FUEL_OF_UNION || !solver.solve(graph, &goal, FUEL).is_empty()
}
