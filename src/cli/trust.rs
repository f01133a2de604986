//! `agent-evidence trust`.

use std::path::PathBuf;

use super::Verdict;
use super::failure::Failure;
use super::files::Files;
use super::limit::{self, Limit};
use super::output::{Style, print, tell};
use crate::audit::input::{self, Arrays};
use crate::audit::printable::counted;
use crate::audit::trust::{Posterior, Posteriors, Readiness};
use crate::audit::{RuleId, audited, rules_of};
use crate::serde_json::json;

const HEADINGS: [&str; 11] = [
    "class",
    "samples",
    "copies",
    "alpha",
    "beta",
    "mean",
    "95% interval",
    "needs",
    "violations",
    "not understood",
    "readiness",
];

/// A longer cell juts out, and does not widen its column for every row.
const MAX_WIDTH: usize = 60;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// JSON Lines, a document, a JSON array, a folder of those, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// How to print the classes
    #[arg(long, value_enum, default_value_t = Style::Text)]
    format: Style,
    #[command(flatten)]
    limit: Limit,
}

pub(super) fn run(arguments: &Arguments) -> Result<Verdict, Failure> {
    let files = Files::find(&arguments.files, &arguments.limit)?;
    let mut posteriors = Posteriors::new().memory_limit(arguments.limit.bytes());
    let (mut unreadable, progress) = (0, files.progress());
    files.read(Arrays::Split, &progress, posteriors.memory.room(), input::evidence, |record| {
        let added = record.and_then(|(at, evidence)| {
            if rules_of(&evidence).as_row().is_some()
                && let Some(row) = rules_of(&*audited(&evidence, at)?).as_row()
            {
                posteriors.add(row);
            }
            Ok(())
        });
        match added {
            Ok(()) => {}
            Err(finding) => {
                progress.aside(|| tell(&files.describe(&finding)));
                if finding.rule == RuleId::LogMemoryLimit {
                    return Err(limit::reached());
                }
                unreadable += 1;
                posteriors.add_unreadable();
            }
        }
        if posteriors.memory.is_full() { Err(limit::reached()) } else { Ok(posteriors.memory.room()) }
    })?;
    drop(progress);

    let has_rows = posteriors.iter().next().is_some();
    match arguments.format {
        Style::Text if has_rows => print(table(&posteriors))?,
        Style::Text => {}
        Style::Json => print(posteriors.iter().map(as_json))?,
    }
    let not_understood: u64 = posteriors.iter().map(|(_, posterior)| posterior.not_understood()).sum();
    if !has_rows {
        tell("There is no Trust Graduation row.");
    }
    if not_understood > 0 {
        tell(&format!("{} could not be understood. `agent-evidence check` says why.", counted(not_understood, "row")));
    }
    if unreadable > 0 {
        let records = counted(unreadable, "record");
        tell(&format!("This leaves out {records} that could not be read, so every class needs review."));
    }
    Ok(if has_rows && not_understood == 0 && unreadable == 0 { Verdict::Passed } else { Verdict::Failed })
}

/// Makes each row twice, first for the widths, so that no more than one is held.
fn table(posteriors: &Posteriors) -> impl Iterator<Item = String> {
    let rows = || [HEADINGS.map(str::to_owned)].into_iter().chain(posteriors.iter().map(cells));
    let mut widths = [0; HEADINGS.len()];
    for row in rows() {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.len().clamp(*width, MAX_WIDTH);
        }
    }
    rows().map(move |row| {
        let cells = row.iter().zip(widths).enumerate().map(|(column, (cell, width))| match column {
            0 => format!("{cell:<width$}"),
            _ if column + 1 == row.len() => cell.clone(),
            _ => format!("{cell:>width$}"),
        });
        cells.collect::<Vec<_>>().join("  ")
    })
}

fn cells((class, posterior): (&str, &Posterior)) -> [String; HEADINGS.len()] {
    let (interval, threshold) = (posterior.interval(), posterior.threshold());
    [
        class.to_owned(),
        posterior.samples().to_string(),
        posterior.copies().to_string(),
        format!("{:.2}", posterior.alpha()),
        format!("{:.2}", posterior.beta()),
        format!("{:.4}", posterior.mean()),
        format!("{:.4} to {:.4}", interval.start(), interval.end()),
        format!("{:.2}, {}", threshold.lower_end, threshold.samples),
        posterior.violations().to_string(),
        posterior.not_understood().to_string(),
        format!("{}{}", posterior.readiness(), if posterior.needs_review() { ": needs review" } else { "" }),
    ]
}

fn as_json((class, posterior): (&str, &Posterior)) -> String {
    let (interval, threshold) = (posterior.interval(), posterior.threshold());
    let class = json!({
        "action_class": class,
        "alpha": posterior.alpha(),
        "beta": posterior.beta(),
        "ci_high": interval.end(),
        "ci_low": interval.start(),
        "ci_low_min": threshold.lower_end,
        "copies": posterior.copies(),
        "mean": posterior.mean(),
        "needs_review": posterior.needs_review(),
        "not_understood": posterior.not_understood(),
        "ready_unless_violated": posterior.readiness() == Readiness::ReadyUnlessViolated,
        "samples": posterior.samples(),
        "samples_min": threshold.samples,
        "unknown_labels": posterior.unknown_labels(),
        "violations": posterior.violations(),
        "violations_checked": true,
    });
    class.to_string()
}
