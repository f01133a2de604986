//! Compares a module with the one that it follows, and its conversions with those that it had.

use std::time::{Duration, Instant};

use serde_json::Value;

use super::api::{Api, Bump};
use super::documents::{refusal, search, shrunk};
use super::report::{Converts, Succession, id_of};
use super::{Report, Version, compare};
use crate::conversion::{Conversion, Proof};
use crate::error::{Error, Problem};
use crate::harness::{Oracles, is_valid};
use crate::load::{Disk, Loaded, load};
use crate::project::{Chain, Conversions, Project};

/// The reports for the entry at `index` against the one that it follows, if it follows one.
pub(crate) fn reports(
    project: &Project,
    conversions: &Conversions<'_>,
    index: usize,
    budget: Duration,
) -> Result<Vec<Report>, Error> {
    let entry = &project.entries[index];
    let Some(old) = entry.follows.map(|old| &project.entries[old]) else { return Ok(Vec::new()) };
    let versions = [old, entry].map(|it| Version { config: &it.config, files: &Disk });
    let mut converts = conversions.direct(index).map(|it| confirmed(it, versions, budget)).transpose()?;
    let mut reports = compare(&entry.name(), versions, None, Some(&entry.edits), budget)?;
    for report in &mut reports {
        let differences = std::mem::take(&mut report.api).changes;
        report.succession = Some(Succession { follows: old.name(), differences, conversion: converts.take() });
        report.accepted = entry.accept.contains(&report.id);
    }
    Ok(reports)
}

/// The conversion's proof, with a witness only if the validator agrees.
fn confirmed(conversion: &Conversion, versions: [Version<'_>; 2], budget: Duration) -> Result<Converts, Error> {
    let (candidate, doubt) = match &conversion.proof {
        Proof::Holds => return Ok(Converts::Always),
        Proof::Refuted(document) => (Some(document.clone()), "exactify and the validator disagree about a document"),
        Proof::Missing(reason) => (None, reason.as_str()),
    };
    let [old, new] = versions.map(|version| load(version.config, version.files));
    let (mut old, new) = (old?, new?);
    let ((root, accepting), (_, refusing)) = (root_of(&old)?, root_of(&new)?);
    let failure = |document: &Value| match conversion.edit(document) {
        Ok(edited) => refusal(&refusing, &edited),
        Err(error) => Some(error.to_string()),
    };
    let is_witness = |document: &Value| is_valid(&accepting, document) && failure(document).is_some();
    let deadline = Instant::now() + budget;
    let witness = candidate.filter(is_witness).or_else(|| {
        let found = search(&mut old.graph, [root, root], &is_witness, deadline - budget / 2)?;
        Some(shrunk(found, &is_witness, deadline))
    });
    Ok(match witness.and_then(|witness| Some((failure(&witness)?, witness))) {
        Some((why, witness)) => Converts::NotAlways(witness, why),
        None => Converts::Unproved(doubt.to_owned()),
    })
}

fn root_of(loaded: &Loaded) -> Result<(crate::schema::NodeId, jsonschema::Validator), Error> {
    let root = loaded.subjects.first().and_then(|it| Some((it.node, loaded.graph[it.node].origin.as_ref()?)));
    let (node, origin) = root.ok_or_else(|| Problem::new("the schema has no root"))?;
    Ok((node, Oracles::new(loaded, &loaded.config)?.at(origin)?))
}

/// One module of one commit.
pub(crate) struct Module<'a> {
    pub project: &'a Project,
    pub conversions: &'a Conversions<'a>,
    pub index: usize,
}

/// Adds to `report` how the conversions of a module have changed.
pub(crate) fn compare_conversions(report: &mut Report, [old, new]: [Module<'_>; 2]) {
    let [before, after] = [&old, &new].map(|it| it.conversions.chains(it.index));
    let mut api = Api::default();
    let find =
        |chains: &[Chain<'_>], name: &str| chains.iter().find(|it| it.function == name).map(|it| it.always_works);
    for Chain { function, always_works, .. } in &before {
        match (always_works, find(&after, function)) {
            (_, None) => api.note(Bump::Major, function, "is removed"),
            (true, Some(false)) => api.note(Bump::Major, function, "may now fail, so `From` has become `TryFrom`"),
            // The error type of `TryFrom` is then `Infallible`.
            (false, Some(true)) => {
                api.note(Bump::Major, function, "can no longer fail, so `TryFrom` has become `From`")
            }
            _ => {}
        }
    }
    for chain in after.iter().filter(|chain| find(&before, &chain.function).is_none()) {
        api.note(Bump::Minor, &chain.function, "is new");
    }
    let [was, is] = [&old, &new].map(|it| &it.project.entries[it.index].edits);
    let mut parts = vec![report.id.clone()];
    if let Some(nearest) = before.first().filter(|_| was != is) {
        api.note(Bump::Major, &nearest.function, "renames, drops or fills in other members than it did");
        parts.push(serde_json::json!([is.renamed, is.dropped, is.filled]).to_string());
    }
    if api.bump == Bump::Major {
        // An id that was accepted before this change must not cover it.
        parts.extend(api.changes.iter().map(|change| change.message.clone()));
        report.id = id_of(parts.iter().map(String::as_str));
    }
    report.api.bump = report.api.bump.max(api.bump);
    report.api.changes.extend(api.changes);
}
