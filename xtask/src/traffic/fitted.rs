//! Exact types under the overlay that `exactify fit` writes for recorded documents.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use exactify::harness::Subject;
use fastrand::Rng;
use serde_json::{Value, json};

use super::recordings::{Recording, Traffic};
use crate::Result;
use crate::reports::{self, Report, is_within, pointers};

pub(super) fn run(traffic: &Traffic) -> crate::Outcome {
    let folder = crate::target().join("fitted");
    std::fs::create_dir_all(&folder)?;
    let mut is_well = true;
    for file in traffic.recordings.chunk_by(|a, b| a.file == b.file) {
        let overlay = fit(traffic, file, &folder)?;
        let unit = |recordings: &[Recording]| traffic.unit(recordings, |config| config.overlay(&overlay));
        let as_written = traffic.unit(file, |config| config)?;
        let reports = reports::run(&[as_written, unit(file)?])?;
        let read = reports[1].iter().filter(|report| report.written.is_some()).count();
        let departing = reports[0].iter().filter(|report| report.written.is_none()).count();

        let damaged = with_wrong_types(file, &reports[0], &reports[1]);
        let on_damaged = reports::run(&[unit(&damaged)?])?.swap_remove(0);
        let refused = on_damaged.iter().filter(|report| report.written.is_none() && report.broken.is_none()).count();
        let (foreseen, half) = foreseen(traffic, file, &folder)?;
        println!(
            "{}: {departing} depart; fitted types read {read} of {}, and refuse {refused} of {} with a wrong type; \
             a fit to one half reads {foreseen} of the other {half}",
            file[0].file,
            reports[1].len(),
            on_damaged.len()
        );
        is_well &= read == reports[1].len() && refused == on_damaged.len();
    }
    Ok(is_well)
}

/// A new overlay for `recordings`.
fn fit(traffic: &Traffic, recordings: &[Recording], folder: &Path) -> Result<PathBuf> {
    let (overlay, documents) = (folder.join("overlay.yaml"), folder.join("documents.jsonl"));
    if overlay.exists() {
        std::fs::remove_file(&overlay)?;
    }
    for recording in recordings {
        std::fs::write(&documents, recording.documents.iter().map(|it| format!("{it}\n")).collect::<String>())?;
        let (schema, lenient) = (traffic.name(&recording.pointer), format!("--lenient={}", traffic.is_lenient));
        let arguments =
            ["exactify", "fit", &schema, &documents.to_string_lossy(), "-o", &overlay.to_string_lossy(), &lenient]
                .map(Into::into);
        if exactify::cli::run(arguments, "") == ExitCode::from(2) {
            return Err(format!("{schema} could not be fitted").into());
        }
    }
    Ok(overlay)
}

/// Copies of the documents, each with a list in place of one typed scalar under a name at which nothing has departed.
fn with_wrong_types(recordings: &[Recording], as_written: &[Report], fitted: &[Report]) -> Vec<Recording> {
    let name = |pointer: &str| pointer.rsplit('/').next().unwrap_or_default().to_owned();
    let departed: Vec<String> = as_written.iter().flat_map(|report| &report.errors).map(|error| name(error)).collect();
    let (mut rng, mut reports, mut damaged) = (Rng::with_seed(1), fitted.iter(), recordings.to_vec());
    for recording in &mut damaged {
        for (document, report) in std::mem::take(&mut recording.documents).into_iter().zip(reports.by_ref()) {
            let mut places = pointers(&document);
            places.retain(|place| {
                document.pointer(place).is_some_and(|it| it.is_string() || it.is_number() || it.is_boolean())
            });
            places.retain(|place| {
                !departed.contains(&name(place)) && !report.untyped.iter().any(|it| is_within(place, it))
            });
            rng.shuffle(&mut places);
            for place in places.iter().take(5) {
                let mut copy = document.clone();
                copy.pointer_mut(place).into_iter().for_each(|value| *value = json!([[true]]));
                recording.documents.push(copy);
            }
        }
    }
    damaged
}

/// How many of every second document the validator accepts under a fit to the others, and of how many.
fn foreseen(traffic: &Traffic, recordings: &[Recording], folder: &Path) -> Result<(usize, usize)> {
    let (mut halves, mut count) = ([recordings.to_vec(), recordings.to_vec()], 0..);
    for (index, recording) in recordings.iter().enumerate() {
        let numbered = recording.documents.iter().cloned().zip(count.by_ref());
        let (even, odd): (Vec<(Value, usize)>, Vec<_>) = numbered.partition(|(_, number)| number % 2 == 0);
        for (half, documents) in halves.iter_mut().zip([even, odd]) {
            half[index].documents = documents.into_iter().map(|(document, _)| document).collect();
        }
    }
    let [mut known, unseen] = halves;
    known.retain(|recording| !recording.documents.is_empty());
    let config = traffic.config(unseen.iter().map(|it| &*it.pointer)).overlay(fit(traffic, &known, folder)?);
    let (mut subject, mut cases) = (Subject::new(&config)?, Vec::new());
    for Recording { pointer, documents, .. } in unseen {
        let target = subject.target_at(&pointer).ok_or_else(|| format!("{pointer} has no type"))?;
        cases.extend(subject.label(&target, documents.into_iter().map(|document| (String::new(), document)))?);
    }
    Ok((cases.iter().filter(|case| case.valid).count(), cases.len()))
}
