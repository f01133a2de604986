//! Pairs the schemas of two versions, and makes a report for each pair.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use super::Version;
use super::api::{Api, Bump};
use super::contract::{self, Contracts};
use super::documents::{Comparison, Pairing};
use super::report::{About, Report, Verdict, id_of, sorted_text};
use crate::conversion::Edits;
use crate::error::Error;
use crate::load::{Subject, Written, load_into};
use crate::schema::NodeId;

/// What a schema is known by in both versions: its input if there are several, and its name in that.
type Key<'s> = (Option<&'s str>, Option<&'s str>);

pub(super) fn reports(
    name: &str,
    versions: [Version<'_>; 2],
    api: Api,
    edits: Option<&Edits>,
    budget: Duration,
) -> Result<Vec<Report>, Error> {
    let [old, new] = versions;
    // Nothing can be proved of a CEL rule, so `changes` compares their text.
    let configs = versions.map(|version| version.config.clone().cel(false));
    let comparison = Comparison::loaded_by(|graph, side| load_into(graph, &configs[side], versions[side].files))?;
    let written = versions.map(|version| Written::read(version.config, version.files));
    let (before, after) = comparison.subjects();
    let has_one_input = [before, after].iter().all(|side| side.iter().all(|subject| subject.input == side[0].input));
    // The one type of a CRD is converted to the next version's, though that has another name.
    let is_converted = edits.is_some() && before.len() == 1 && after.len() == 1;
    let key = |version, subject, has_one_input| {
        if is_converted { (None, None) } else { key(version, subject, has_one_input) }
    };
    let earlier: HashMap<Key<'_>, NodeId> = before.iter().map(|it| (key(old, it, has_one_input), it.node)).collect();
    let containers: HashMap<&str, _> = written[1].containers.iter().map(|it| (&*it.input, it.kind)).collect();
    let pair = |subject| {
        let subject: &Subject = subject;
        let (node, container) = (earlier.get(&key(new, subject, has_one_input))?, containers.get(&*subject.input));
        Some(Pairing { old: *node, new: subject.node, container: container.copied() })
    };
    let pairs: Vec<Pairing> = after.iter().filter_map(pair).collect();
    let named = after.iter().filter(|it| it.name.is_some()).filter_map(pair);
    let named: HashSet<(NodeId, NodeId)> = named.map(|it| (it.old, it.new)).collect();
    let mut found = comparison.run(&pairs, &named, edits.filter(|_| is_converted), budget)?.into_iter();

    let later: HashSet<Key<'_>> = after.iter().map(|it| key(new, it, has_one_input)).collect();
    let removed = before.iter().filter(|it| !later.contains(&key(old, it, has_one_input)));
    let subjects: Vec<&Subject> = after.iter().chain(removed).collect();
    let first_pair = after.iter().position(|subject| pair(subject).is_some()).unwrap_or(0);
    let apis = share_out(api, &subjects, first_pair);

    let settings = versions.map(|version| version.config.draft.to_string());
    let contents: Vec<String> = comparison.sources().map(sorted_text).chain(settings).collect();
    let of_contents = id_of(contents.iter().map(String::as_str));
    let described = written[0].containers.iter().filter(|it| contract::has_operations(&written[0], it));
    let described: HashSet<&str> = described.map(|it| old.label(&it.input)).collect();
    let mut reports = Vec::new();
    for (index, (subject, api)) in subjects.iter().zip(apis).enumerate() {
        let title = match (has_one_input, &subject.name) {
            (true, None) => name.to_owned(),
            (true, Some(type_name)) => format!("{name} ({type_name})"),
            (false, None) => format!("{name} ({})", subject.input),
            (false, Some(type_name)) => format!("{name} ({}: {type_name})", subject.input),
        };
        let about = if subject.name.is_some() { About::Type } else { About::Schema };
        let (file, is_new) = (comparison.address(subject.node).0, index < after.len());
        let label = if is_new { new.label(&subject.input) } else { old.label(&subject.input) };
        let is_judged_by_operation = described.contains(label) || has_one_input && !described.is_empty();
        let found = if is_new && pair(subject).is_some() { found.next() } else { None };
        let Some(found) = found else {
            let report = Report::one_sided(title, file, if is_new { Verdict::Added } else { Verdict::Removed });
            reports.push(if about == About::Type {
                Report { api, about, is_judged_by_operation, ..report }
            } else {
                report
            });
            continue;
        };
        let inputs = match &subject.name {
            Some(type_name) => vec![of_contents.as_str(), type_name],
            None => contents.iter().map(String::as_str).collect(),
        };
        let breaks = api.changes.iter().filter(|change| change.is_in_id).map(|change| change.message.as_str());
        let id = id_of(inputs.into_iter().chain(breaks));
        reports.push(Report {
            api: api.with_moves_joined(),
            is_judged_by_operation,
            ..Report::new(about, title, file, Verdict::Same, id).with_documents(found)
        });
    }

    reports.extend(contract::reports(&Contracts {
        name,
        versions,
        written: written.each_ref(),
        types: [before, after].map(|side| side.iter().map(|subject| comparison.address(subject.node)).collect()),
        pairs: pairs.iter().map(|pair| [pair.old, pair.new].map(|node| comparison.address(node))).collect(),
        budget,
    }));
    Ok(reports)
}

fn key<'s>(version: Version<'_>, subject: &'s Subject, has_one_input: bool) -> Key<'s> {
    let input = if has_one_input { None } else { Some(version.label(&subject.input)) };
    (input, subject.name.as_deref())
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
