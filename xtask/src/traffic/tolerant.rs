//! Tolerant types on recorded documents.

use std::collections::BTreeMap;

use exactify::harness::is_lossless;

use super::declared;
use super::recordings::Traffic;
use crate::reports::{self, is_within};

/// The share of the declared values that has to be in typed fields, in each file.
const TYPED_PERCENT: usize = 95;

#[derive(Default)]
struct Tally {
    documents: usize,
    kept: usize,
    /// Those whose root has another JSON type, which no tolerant type reads.
    foreign: usize,
    departing: usize,
    declared: usize,
    typed: usize,
}

pub(super) fn run(traffic: &Traffic) -> crate::Outcome {
    let reports = reports::run(&[traffic.unit(&traffic.recordings, |config| config.tolerant(true))?])?;
    let documents =
        traffic.recordings.iter().flat_map(|recording| recording.documents.iter().map(move |it| (recording, it)));
    let mut tallies = BTreeMap::<&str, Tally>::new();
    for ((recording, document), report) in documents.zip(reports.iter().flatten()) {
        let (tally, text) = (tallies.entry(&recording.file).or_default(), document.to_string());
        let declared = declared::values(&traffic.value, &recording.pointer, document);
        (tally.documents, tally.declared) = (tally.documents + 1, tally.declared + declared.len());
        if !report.written.as_ref().is_some_and(|written| is_lossless(&text, written)) {
            println!("not written back: {}: {text:.300}\n  {:?} {:?}", recording.pointer, report.broken, report.errors);
            tally.foreign += usize::from(report.written.is_none() && report.errors == ["type at "]);
            continue;
        }
        tally.kept += 1;
        tally.departing += usize::from(!report.departures.is_empty());
        tally.typed +=
            declared.iter().filter(|value| !report.untyped.iter().any(|outer| is_within(value, outer))).count();
    }
    for (file, Tally { documents, kept, departing, declared, typed, .. }) in &tallies {
        let share = 100.0 * *typed as f64 / *declared as f64;
        println!(
            "{file}: {kept} of {documents} written back, {departing} depart; {typed} of {declared} declared values typed ({share:.1}%)"
        );
    }
    Ok(tallies.values().all(|it| it.kept + it.foreign == it.documents && 100 * it.typed >= TYPED_PERCENT * it.declared))
}
