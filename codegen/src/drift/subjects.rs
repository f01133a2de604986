//! Pairs the schemas of two versions, and makes a report for each pair.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use super::Version;
use super::api::{Api, Bump};
use super::documents::{Comparison, Direction, Found};
use super::report::{Report, Verdict, id_of};
use crate::error::Error;
use crate::load::Subject;
use crate::schema::NodeId;

/// What a schema is known by in both versions: its input if there are several, and its name in that.
type Key<'s> = (Option<&'s str>, Option<&'s str>);

pub(super) fn reports(
    name: &str,
    old: Version<'_>,
    new: Version<'_>,
    api: Api,
    budget: Duration,
) -> Result<Vec<Report>, Error> {
    let comparison = Comparison::new(old, new)?;
    let (before, after) = comparison.subjects();
    let has_one_input = [before, after].iter().all(|side| side.iter().all(|subject| subject.input == side[0].input));
    let earlier: HashMap<Key<'_>, NodeId> = before.iter().map(|it| (key(it, has_one_input), it.node)).collect();
    let pair = |subject: &Subject| Some((*earlier.get(&key(subject, has_one_input))?, subject.node));
    let pairs: Vec<(NodeId, NodeId)> = after.iter().filter_map(pair).collect();
    let named: HashSet<(NodeId, NodeId)> = after.iter().filter(|it| it.name.is_some()).filter_map(pair).collect();
    let mut found = comparison.run(&pairs, &named, budget)?.into_iter();

    let later: HashSet<Key<'_>> = after.iter().map(|it| key(it, has_one_input)).collect();
    let removed = before.iter().filter(|it| !later.contains(&key(it, has_one_input)));
    let subjects: Vec<&Subject> = after.iter().chain(removed).collect();
    let first_pair = after.iter().position(|subject| pair(subject).is_some()).unwrap_or(0);
    let apis = share_out(api, &subjects, first_pair);

    let settings = [old, new].map(|version| version.config.draft.to_string());
    let contents: Vec<String> = comparison.sources().map(|value| value.to_string()).chain(settings).collect();
    let of_contents = id_of(contents.iter().map(String::as_str));
    let reports = subjects.iter().zip(apis).enumerate().map(|(index, (subject, api))| {
        let (input, type_name) = key(subject, has_one_input);
        let title = match [input, type_name].into_iter().flatten().collect::<Vec<_>>().join(": ") {
            place if place.is_empty() => name.to_owned(),
            place => format!("{name} ({place})"),
        };
        let Some(found) = (index < after.len() && pair(subject).is_some()).then(|| found.next()).flatten() else {
            let verdict = if index < after.len() { Verdict::Added } else { Verdict::Removed };
            let report = Report::one_sided(title, comparison.file_of(subject.node), verdict);
            return if type_name.is_some() { Report { api, is_one_type: true, ..report } } else { report };
        };
        let inputs = match type_name {
            Some(type_name) => vec![of_contents.as_str(), type_name],
            None => contents.iter().map(String::as_str).collect(),
        };
        let breaks = api.changes.iter().filter(|change| change.is_in_id).map(|change| change.message.as_str());
        let id = id_of(inputs.into_iter().chain(breaks));
        let verdict = verdict(&found);
        let Found { file, only_old, only_new, only_by_optional_members, changes } = found;
        Report {
            name: title,
            file,
            verdict,
            only_old,
            only_new,
            only_by_optional_members,
            changes,
            api,
            accepted: false,
            is_one_type: type_name.is_some(),
            id,
        }
    });
    Ok(reports.collect())
}

fn key(subject: &Subject, has_one_input: bool) -> Key<'_> {
    ((!has_one_input).then_some(&subject.input), subject.name.as_deref())
}

fn verdict(found: &Found) -> Verdict {
    match (&found.only_old, &found.only_new) {
        (Direction::Unknown(_), _) | (_, Direction::Unknown(_)) => Verdict::Unknown,
        (Direction::Safe, Direction::Safe) => Verdict::Same,
        (Direction::Safe, _) => Verdict::Wider,
        (_, Direction::Safe) => Verdict::Narrower,
        _ => Verdict::Incompatible,
    }
}

/// Gives each change of the Rust API to the named schema that its item is called after, or else to the one at `fallback`.
fn share_out(api: Api, subjects: &[&Subject], fallback: usize) -> Vec<Api> {
    let letters = |name: &str| name.replace(|c: char| !c.is_ascii_alphanumeric(), "").to_lowercase();
    let names: HashMap<String, usize> =
        subjects.iter().enumerate().filter_map(|(index, it)| Some((letters(it.name.as_ref()?), index))).collect();
    let mut shares: Vec<Api> = subjects.iter().map(|_| Api::default()).collect();
    // With other code and the same API there is no change to give to any one type.
    if let Some(share) = shares.get_mut(fallback).filter(|_| names.is_empty() || api.bump > Bump::Patch) {
        share.bump = if names.is_empty() || api.changes.is_empty() { api.bump } else { Bump::None };
    }
    for change in api.changes {
        // The item may be in the module of its file.
        let paths = [&*change.item, change.item.split_once("::").map_or("", |(_, inner)| inner)];
        // `pet::Store` is a part of `Pet`, and not `PetStore`. Only joined names have to be cut anywhere.
        let outer = paths.into_iter().flat_map(|path| {
            path.match_indices("::").map(|(end, _)| end).chain([path.len()]).map(move |end| letters(&path[..end]))
        });
        let starts = paths.map(letters).into_iter();
        let starts = starts.flat_map(|path| (1..=path.len()).rev().map(move |length| path[..length].to_owned()));
        let owner = outer.chain(starts).find_map(|start| names.get(&start)).copied().unwrap_or(fallback);
        if let Some(share) = shares.get_mut(owner) {
            share.bump = share.bump.max(change.bump);
            share.changes.push(change);
        }
    }
    shares
}
