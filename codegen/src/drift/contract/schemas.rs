//! Compares the schemas of a description that have no type in common: those of parameters and headers, and bodies that
//! have become another schema.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::walk::SchemaUse;
use super::{Contracts, joined};
use crate::config::Config;
use crate::drift::changes::{Change, Class, quoted};
use crate::drift::documents::{Comparison, Found, Pairing};
use crate::drift::report::{About, Report, Verdict};
use crate::error::{Error, Problem};
use crate::load::{ContainerKind, Place};

pub(super) fn reports(
    contracts: &Contracts<'_>,
    prefix: &str,
    kind: ContainerKind,
    schemas: &IndexMap<[Place; 2], SchemaUse>,
) -> Vec<Report> {
    if schemas.is_empty() {
        return Vec::new();
    }
    let configs = contracts.versions.map(|version| version.config);
    let found = compare_places(contracts, kind, configs, &Vec::from_iter(schemas.keys()), 0);
    schemas.iter().zip(found).map(|((places, uses), found)| report(contracts, prefix, places, uses, found)).collect()
}

/// Compares each of `pairs`, with the version `first` standing as the old one.
pub(super) fn compare_places(
    contracts: &Contracts<'_>,
    kind: ContainerKind,
    configs: [&Config; 2],
    pairs: &[&[Place; 2]],
    first: usize,
) -> Vec<Result<Found, String>> {
    // No type is made of these schemas, so one that is invalid is a finding, and the rest of the run goes on.
    match compare(contracts, kind, configs, pairs, first) {
        Ok(found) => found.into_iter().map(Ok).collect(),
        Err(error) => {
            let cause = error.problems().first().map(Problem::to_string).unwrap_or_default();
            pairs.iter().map(|_| Err(cause.clone())).collect()
        }
    }
}

fn compare(
    contracts: &Contracts<'_>,
    kind: ContainerKind,
    configs: [&Config; 2],
    schemas: &[&[Place; 2]],
    first: usize,
) -> Result<Vec<Found>, Error> {
    let comparison = Comparison::loaded_by(|graph, turn| {
        let side = (first + turn) % 2;
        let places: Vec<&Place> = schemas.iter().map(|it| &it[side]).collect();
        contracts.written[side].load(graph, configs[side], contracts.versions[side].files, &places)
    })?;
    let (before, after) = comparison.subjects();
    if before.len() != schemas.len() || after.len() != schemas.len() {
        return Err(Problem::new("its file could not be read a second time").into());
    }
    let pairs =
        before.iter().zip(after).map(|(old, new)| Pairing { old: old.node, new: new.node, container: Some(kind) });
    comparison.run(&pairs.collect::<Vec<_>>(), &HashSet::new(), None, contracts.budget)
}

fn report(
    contracts: &Contracts<'_>,
    prefix: &str,
    [old, new]: &[Place; 2],
    uses: &SchemaUse,
    found: Result<Found, String>,
) -> Report {
    let document = &contracts.written[1].file(&new.origin).document;
    let change = |class, message| Change::new(class, document, new.origin.clone(), message);
    let title = joined(prefix, uses.places.first().map_or("", String::as_str));
    let others = match uses.places.len() {
        ..2 => String::new(),
        count => format!(", and {} more", count - 1),
    };
    let name = format!("{} ({title}{others})", contracts.name);
    let mut report = Report::new(About::Untyped, name, document.name.clone(), Verdict::Same, title);
    let found = match found {
        Ok(found) => found,
        Err(cause) => {
            let changes = vec![change(Class::Behaviour, format!("the schema was not compared: {cause}"))];
            return Report { verdict: Verdict::Changed, changes, ..report };
        }
    };

    report = report.with_documents(found);
    let [was, is] = [(0, old), (1, new)].map(|(side, place)| contracts.written[side].value(&place.origin).get("$ref"));
    let is_same = report.verdict == Verdict::Same;
    let is_harmless = is_same || uses.may_widen;
    if was != is {
        let [was, is] = [was, is].map(|reference| reference.map_or("written in place".to_owned(), quoted));
        let class = if is_harmless { Class::Annotation } else { Class::Behaviour };
        report.changes.insert(0, change(class, format!("the schema was {was}, and is now {is}")));
    } else if !is_harmless && report.verdict == Verdict::Wider {
        let message = "it allows values that a program written for the old version may not expect".to_owned();
        report.changes.insert(0, change(Class::Behaviour, message));
    }
    Report { verdict: report.verdict.with(&report.changes), ..report }
}
