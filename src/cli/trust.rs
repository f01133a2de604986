//! `agent-evidence trust`.

use std::path::PathBuf;

use super::Verdict;
use super::failure::Failure;
use super::files::Files;
use super::output::{Style, counted, print, tell};
use crate::Evidence;
use crate::audit::input::{self, Arrays};
use crate::audit::trust::{Posterior, Posteriors, Readiness};
use crate::serde_json::json;

const CAVEAT: &str =
    "Readiness also takes 30 days without a violation. Violations cannot be recognized: any unknown label may be one.";

const HEADINGS: [&str; 9] =
    ["class", "samples", "alpha", "beta", "mean", "95% interval", "needs", "unknown labels", "readiness"];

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
}

pub(super) fn run(arguments: &Arguments) -> Result<Verdict, Failure> {
    let files = Files::find(&arguments.files)?;
    let (mut posteriors, mut unreadable, progress) = (Posteriors::new(), 0, files.progress());
    files.read(Arrays::Split, &progress, input::evidence, |record| {
        match record {
            Ok((_, Evidence::TrustGraduationV0_1(row))) => posteriors.add(&row),
            Ok(_) => {}
            Err(finding) => {
                unreadable += 1;
                progress.aside(|| tell(&files.describe(&finding)));
            }
        }
        Ok(())
    })?;
    drop(progress);

    match arguments.format {
        Style::Text if posteriors.iter().next().is_none() => print(["There is no Trust Graduation row.".to_owned()])?,
        Style::Text => print(table(&posteriors).chain([CAVEAT.to_owned()]))?,
        Style::Json => print(posteriors.iter().map(as_json))?,
    }
    if unreadable > 0 {
        tell(&format!("This leaves out {} that could not be read.", counted(unreadable, "record")));
        return Ok(Verdict::Failed);
    }
    Ok(Verdict::Passed)
}

fn table(posteriors: &Posteriors) -> impl Iterator<Item = String> {
    let rows: Vec<_> = [HEADINGS.map(str::to_owned)].into_iter().chain(posteriors.iter().map(cells)).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].len().min(MAX_WIDTH)).max().unwrap_or(0);
    let widths: [usize; HEADINGS.len()] = std::array::from_fn(width);
    rows.into_iter().map(move |row| {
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
        format!("{:.2}", posterior.alpha()),
        format!("{:.2}", posterior.beta()),
        format!("{:.4}", posterior.mean()),
        format!("{:.4} to {:.4}", interval.start(), interval.end()),
        format!("{:.2}, {}", threshold.lower_end, threshold.samples),
        posterior.unknown_labels().to_string(),
        posterior.readiness().to_string(),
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
        "mean": posterior.mean(),
        "ready_unless_violated": posterior.readiness() == Readiness::ReadyUnlessViolated,
        "samples": posterior.samples(),
        "samples_min": threshold.samples,
        "unknown_labels": posterior.unknown_labels(),
        "violations_checked": false,
    });
    class.to_string()
}
