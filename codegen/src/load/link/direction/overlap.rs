//! The branches of a `oneOf` that only a spared member kept apart.
//!
//! With its `id` spared, the first branch of `oneOf: [{required: [id]}, {required: [name]}]` fits every object, and the
//! second could never be the only one. So a branch steps aside for one that is alone in fitting a stricter reading.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value, json};

use super::readings::Readings;
use crate::document::segments;
use crate::load::catalog::Catalog;
use crate::load::link::allowed::{Allowances, Values};
use crate::load::link::copies::{add_rule, keep, place, reference};
use crate::load::link::parts::{inner, items, parts, required, target};
use crate::schema::{Kinds, Origin};

/// What has to be written for one `oneOf`.
pub(super) struct Guards {
    holder: Origin,
    /// The `oneOf` in each reading, by its label.
    unions: Vec<(String, Value)>,
    /// The branches that may have to step aside, each with the rule for that.
    rules: Vec<(Origin, Value)>,
}

pub(super) fn guards(
    catalog: &mut Catalog<'_>,
    readings: &mut Readings,
    reached: &[Origin],
    tests: &HashSet<Origin>,
) -> Vec<Guards> {
    let (mut all, mut allowances) = (Vec::new(), Allowances::default());
    for holder in reached.iter().filter(|origin| !tests.contains(origin)) {
        let branches = items(catalog, &holder.child("oneOf"));
        if !readings.varies(holder) || branches.len() < 2 {
            continue;
        }
        let outlines: Vec<Outline> =
            branches.iter().map(|branch| Outline::of(catalog, readings, &mut allowances, branch)).collect();
        let has_rival = |&index: &usize| {
            readings.varies(&branches[index])
                && (0..branches.len()).any(|other| other != index && outlines[index].may_crowd(&outlines[other]))
        };
        let crowding: Vec<usize> = (0..branches.len()).filter(has_rival).collect();
        if !crowding.is_empty() {
            all.push(guards_of(catalog, readings, holder, &branches, &crowding));
        }
    }
    all
}

fn guards_of(
    catalog: &mut Catalog<'_>,
    readings: &mut Readings,
    holder: &Origin,
    branches: &[Origin],
    crowding: &[usize],
) -> Guards {
    let mut unions = Vec::new();
    // For each branch, the values that another is the first to win. The strictest reading with a winner decides.
    let mut lost = vec![json!(false); crowding.len()];
    for &reading in readings.others(holder).iter().rev() {
        let copies: Vec<Value> =
            branches.iter().map(|it| reference(catalog, holder, &readings.of(it, reading))).collect();
        let label = format!("one-of-{}", reading.label());
        let has_winner = reference(catalog, holder, &place(holder, &label));
        for (lost, &index) in lost.iter_mut().zip(crowding) {
            let here = json!({ "allOf": [has_winner, { "not": copies[index] }] });
            *lost = match lost.take() {
                Value::Bool(_) => here,
                later => json!({ "anyOf": [here, { "allOf": [{ "not": has_winner }, later] }] }),
            };
        }
        unions.push((label, json!({ "oneOf": copies })));
    }
    let rules = crowding.iter().zip(lost).map(|(&index, lost)| (branches[index].clone(), json!({ "not": lost })));
    Guards { holder: holder.clone(), unions, rules: rules.collect() }
}

pub(super) fn write(catalog: &mut Catalog<'_>, guards: Vec<Guards>) {
    for Guards { holder, unions, rules } in guards {
        for (label, union) in unions {
            keep(catalog, &holder, &label, union);
        }
        for (branch, rule) in rules {
            let name = target(catalog, &branch).and_then(|schema| name_of(catalog, &schema));
            // The copies of the branch have to stay where they are, though it may be moved under an `allOf`.
            let copies = catalog.edit(&branch).and_then(Value::as_object_mut).and_then(|it| it.shift_remove("$defs"));
            add_rule(catalog, &branch, rule);
            if let Some(Value::Object(keywords)) = catalog.edit(&branch) {
                keywords.extend(copies.map(|copies| ("$defs".to_owned(), copies)));
                // The branch is now more than a reference, which gave its variant a name.
                keywords.extend(name.map(|name| ("title".to_owned(), name.into())));
            }
        }
    }
}

fn name_of(catalog: &Catalog<'_>, origin: &Origin) -> Option<String> {
    let file = &catalog.files[origin.file.0];
    let stem = || Some(std::path::Path::new(&file.document.name).file_stem()?.to_string_lossy().into_owned());
    if catalog.resources.subschemas.get(origin) != Some(&true) {
        return None;
    }
    file.names.get(&origin.pointer).cloned().or_else(|| segments(&origin.pointer).last()).or_else(stem)
}

/// As much of a branch as shows that it needs no guard. Without one its variant holds the schema's own type.
struct Outline {
    kinds: Kinds,
    /// The listed values of members, and whether each is required in every direction.
    tags: IndexMap<String, (Values, bool)>,
    /// The names that it spares, as `readOnly` and as `writeOnly`.
    spared: [IndexSet<String>; 2],
    /// Whether one of its members, items or branches changes with the direction too.
    varies_below: bool,
}

impl Outline {
    fn of(catalog: &mut Catalog<'_>, readings: &Readings, allowances: &mut Allowances, branch: &Origin) -> Outline {
        let all = parts(catalog, branch);
        let (mut spared, mut kept) = ([IndexSet::new(), IndexSet::new()], HashSet::new());
        for part in &all {
            let mut names = required(catalog, [part]);
            if let Some(of_part) = readings.spared.get(part) {
                spared[0].extend(of_part.read_only.iter().cloned());
                spared[1].extend(of_part.write_only.iter().cloned());
                names.retain(|name| !of_part.read_only.contains(name) && !of_part.write_only.contains(name));
            }
            kept.extend(names);
        }
        let mut tags = IndexMap::new();
        for name in required(catalog, &all) {
            if let Some(values) = allowances.of_member(catalog, branch, &name).listed() {
                let is_kept = kept.contains(&name);
                tags.insert(name, (values, is_kept));
            }
        }
        let mut below = all.iter().flat_map(|part| inner(catalog, part));
        let varies_below = below.any(|it| !all.contains(&it) && readings.varies(&it));
        Outline { kinds: allowances.of_value(catalog, branch).kinds, tags, spared, varies_below }
    }

    /// Whether sparing members may make this fit a value that `other` had to itself.
    fn may_crowd(&self, other: &Self) -> bool {
        let shared = self.kinds.and(other.kinds);
        let has_other_tag = self.tags.iter().any(|(name, (values, is_required))| {
            other
                .tags
                .get(name)
                .is_some_and(|(others, is_also)| (*is_required || *is_also) && values.is_disjoint(others))
        });
        // In any reading `other` then has the members that this requires in that reading.
        let spares_the_same = !self.varies_below && self.spared.iter().zip(&other.spared).all(|(a, b)| a.is_subset(b));
        shared.meets(Kinds::OBJECT) && !has_other_tag && !spares_the_same
            || shared.meets(Kinds::ARRAY) && self.varies_below
    }
}
