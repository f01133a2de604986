//! The sentences that the formats share.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::Run;
use crate::drift::api::{ApiChange, Bump};
use crate::drift::changes::{Change, Class, Question};
use crate::drift::documents::{Direction, Undecided};
use crate::drift::report::Converts;
use crate::drift::{About, Finding, Report, Verdict};
use crate::error::clipped;

pub(super) const SECTIONS: [(Class, &str); 7] = [
    (Class::Breaking, "Breaks"),
    (Class::Behaviour, "Not proved harmless"),
    (Class::Rename, "Suspected renames"),
    (Class::Rule, "Changes"),
    (Class::OptionalMember, "New optional members of open objects"),
    (Class::Harmless, "Harmless"),
    (Class::Annotation, "Annotations only"),
];

/// How many lines of a list that breaks nothing are shown. JSON has them all.
const SHOWN: usize = 10;

/// The start of a list that breaks nothing, and a count of the rest.
pub(super) fn shortened(mut lines: Vec<String>) -> Vec<String> {
    if lines.len() > SHOWN + 1 {
        let rest = lines.split_off(SHOWN).len();
        lines.push(format!("and {rest} more, which --format json lists"));
    }
    lines
}

pub(super) fn is_harmless(class: Class) -> bool {
    matches!(class, Class::Harmless | Class::Annotation)
}

/// A change's message, with its witness.
pub(super) fn sentence(change: &Change) -> String {
    match &change.witness {
        Some(witness) => format!("{}. For example: `{}`", change.message, clipped(&witness.to_string(), 400)),
        None => change.message.clone(),
    }
}

pub(super) fn title(report: &Report) -> String {
    match &report.succession {
        Some(succession) => format!("{}, which follows {}", report.name, succession.follows),
        None => report.name.clone(),
    }
}

/// The messages of the changes that need a major version, and of the others.
pub(super) fn api_changes(changes: &[ApiChange]) -> [Vec<String>; 2] {
    [true, false].map(|is_major| {
        changes.iter().filter(|it| (it.bump == Bump::Major) == is_major).map(|it| it.message.clone()).collect()
    })
}

/// How the old root type converts to the new: a sentence, and the witness if there is one.
pub(super) fn conversion(report: &Report) -> Option<(String, Option<&Value>)> {
    Some(match report.succession.as_ref()?.conversion.as_ref()? {
        Converts::Always => ("`From`: every old document converts".to_owned(), None),
        Converts::NotAlways(witness, why) => {
            (format!("`TryFrom`: this old document does not convert: {why}"), Some(witness))
        }
        Converts::Unproved(reason) => {
            (format!("`TryFrom`: it is not proved that every old document converts: {reason}"), None)
        }
    })
}

pub(super) fn verdict_word(report: &Report) -> String {
    json!(report.verdict).as_str().unwrap_or_default().to_owned()
}

/// What the verdict is about.
pub(super) fn topic(report: &Report) -> &'static str {
    match report.about {
        About::Schema | About::Type | About::Untyped => "Documents",
        About::Operation => "Operation",
        About::Clients => "Clients",
        About::Description => "Description",
        About::Crd => "Resource",
    }
}

fn meaning(report: &Report) -> &'static str {
    let has_documents = report.about.has_documents();
    match report.verdict {
        Verdict::Same if !has_documents => "both versions mean the same",
        Verdict::Wider if !has_documents => "the new version offers all that the old did, and more",
        Verdict::Changed if !has_documents => "it differs in a way that is not proved harmless",
        Verdict::Added if !has_documents => "the operation is new",
        Verdict::Removed if !has_documents => "the operation is gone, and its callers break",
        Verdict::Changed => "the schema's rules refuse no old document, but more than those has changed",
        Verdict::Same => "both versions accept the same documents",
        Verdict::Wider => "the new version accepts all that the old did, and more",
        Verdict::Narrower | Verdict::Incompatible if report.only_by_optional_members => {
            "an old document breaks only if it used the name of a new optional member for something else"
        }
        Verdict::Narrower => "the new version refuses documents that the old accepted",
        Verdict::Incompatible => "each version accepts documents that the other refuses",
        Verdict::Unknown => "it could not be proved either way",
        Verdict::Breaking => "a client of the old version may fail",
        Verdict::Safe => "every client of the old version keeps working",
        Verdict::Added => "the schema is new",
        Verdict::Removed => "the schema is gone, and its documents can no longer be read",
    }
}

pub(super) fn api_summary(report: &Report) -> &'static str {
    match report.api.bump {
        Bump::None => "unchanged",
        Bump::Patch => "the same, with other code inside: a patch version",
        Bump::Minor => "extended: a minor version",
        Bump::Major => "broken: a major version",
    }
}

pub(super) fn changes_of(report: &Report, class: Class) -> impl Iterator<Item = &Change> {
    report.changes.iter().filter(move |change| change.class == class)
}

/// For each direction that is not safe: a sentence, and the witness if there is one.
pub(super) fn directions(report: &Report) -> impl Iterator<Item = (String, Option<&Value>)> {
    let both = [(&report.only_old, "old", "new"), (&report.only_new, "new", "old")];
    both.into_iter().filter_map(|(direction, from, to)| match direction {
        Direction::Safe => None,
        Direction::Differs(witness, why) => {
            Some((format!("Only the {from} version accepts this; the {to} says: {why}"), Some(witness)))
        }
        Direction::Unknown(Undecided { pointer, reason }) => Some((
            format!("Unknown whether the {to} version accepts all that the {from} does: at #{pointer}, {reason}"),
            None,
        )),
    })
}

pub(super) fn headline(report: &Report) -> String {
    format!(
        "{}: {}{}",
        verdict_word(report),
        meaning(report),
        if report.accepted { " (reviewed and accepted)" } else { "" }
    )
}

/// The last line: what to do.
pub(super) fn conclusion(run: &Run<'_>) -> String {
    let failing: Vec<&Report> = run.reports.iter().filter(|report| report.fails(run.fail_on)).collect();
    let documents = |report: &&Report| {
        report.about.has_documents()
            && report.succession.is_none()
            && matches!(report.verdict, Verdict::Narrower | Verdict::Incompatible | Verdict::Removed)
    };
    let harm = match (failing.iter().any(documents), failing.iter().any(|report| report.has(Finding::RustApi))) {
        _ if !failing.is_empty() && failing.iter().all(|report| report.has(Finding::Rename)) => {
            return unsettled(&failing);
        }
        _ if failing.is_empty() && run.reports.iter().any(|report| report.succession.is_some()) => {
            return "Passed: the old version stays beside the new.".to_owned();
        }
        _ if failing.is_empty() && run.reports.iter().any(|report| report.has(Finding::Any)) => {
            return "Passed: nothing here is set to fail.".to_owned();
        }
        _ if failing.is_empty() => return "No drift.".to_owned(),
        (true, true) => "this breaks documents and programs",
        (true, false) => "this breaks documents",
        (false, true) => "this breaks programs",
        (false, false)
            if failing.iter().any(|report| matches!(report.verdict, Verdict::Removed | Verdict::Breaking)) =>
        {
            "this breaks callers"
        }
        (false, false)
            if failing.iter().any(|report| report.verdict == Verdict::Unknown || report.has(Finding::Unknown)) =>
        {
            "this is not proved safe"
        }
        (false, false) => "this is a change that --fail-on names",
    };
    // Operations that share a change share its id.
    let mut ids = HashSet::new();
    let accepts = failing.iter().filter(|report| ids.insert(&report.id));
    let accepts: Vec<String> =
        accepts.map(|report| format!("`accept = [\"{}\"]` for {}", report.id, report.name)).collect();
    match run.is_project {
        true => format!(
            "Failed: {harm}. Add the new version as a module that `follows` the old one, or after review set {}.",
            accepts.join(", ")
        ),
        false => format!("Failed: {harm}. Keep the old types beside the new, or choose what fails with --fail-on."),
    }
}

fn unsettled(failing: &[&Report]) -> String {
    let mut advice = Vec::new();
    for report in failing {
        for change in &report.changes {
            let Some(Question::Renamed { key, to, .. }) = &change.question else { continue };
            match report.succession.as_ref().is_some_and(|it| it.conversion.is_some()) {
                true => advice.push(format!("`renamed.{} = {}` for {}", json!(key), json!(to), report.name)),
                false => advice.push(format!("`accept = [\"{}\"]` for {}", report.id, report.name)),
            }
        }
    }
    advice.dedup();
    let other = "If it is no rename, give the old name there, or list the member in `dropped`";
    format!("Failed: a member may have been renamed. Set {}. {other}.", shortened(advice).join(", "))
}
