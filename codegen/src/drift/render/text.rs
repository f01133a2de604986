//! A report for a terminal.

use super::wording::{SECTIONS, api_summary, changes_of, directions, headline, topic};
use crate::drift::changes::Change;
use crate::drift::{Finding, Report};
use crate::error::printable;

pub(super) fn report(report: &Report) -> String {
    if !report.has(Finding::Any) {
        return format!("{}: same\n", printable(&report.name));
    }
    let mut lines = vec![report.name.clone(), format!("  {}: {}", topic(report), headline(report))];
    for (class, heading) in SECTIONS.into_iter().filter(|&(class, _)| changes_of(report, class).next().is_some()) {
        lines.push(format!("  {heading}:"));
        for Change { file, line, pointer, message, .. } in changes_of(report, class) {
            let file = if *file == report.file { "line ".to_owned() } else { format!("{file}:") };
            lines.push(format!("    {message}  ({file}{line}, #{pointer})"));
        }
    }
    for (sentence, witness) in directions(report) {
        lines.push(format!("  {sentence}"));
        lines.extend(witness.map(|witness| format!("    {witness}")));
    }
    if report.about.has_rust_api() {
        lines.push(format!("  Rust API: {}", api_summary(report)));
    }
    lines.extend(report.api.changes.iter().map(|change| format!("    {}", change.message)));
    lines.iter().map(|line| printable(line) + "\n").collect::<String>() + "\n"
}
