//! A report for a terminal.

use super::wording::{self, SECTIONS, api_changes, api_summary, changes_of, directions, headline, shortened, topic};
use crate::drift::api::ApiChange;
use crate::drift::changes::Change;
use crate::drift::{Finding, Report};
use crate::error::printable;

pub(super) fn report(report: &Report) -> String {
    if !report.has(Finding::Any) {
        return format!("{}: same\n", printable(&wording::title(report)));
    }
    let mut lines = vec![wording::title(report), format!("  {}: {}", topic(report), headline(report))];
    for (class, heading) in SECTIONS {
        let changes = changes_of(report, class).map(|change @ Change { file, line, pointer, .. }| {
            let file = if *file == report.file { "line ".to_owned() } else { format!("{file}:") };
            format!("{}  ({file}{line}, #{pointer})", wording::sentence(change))
        });
        let changes = if wording::is_harmless(class) { shortened(changes.collect()) } else { changes.collect() };
        if !changes.is_empty() {
            lines.push(format!("  {heading}:"));
            lines.extend(indented(changes));
        }
    }
    let conversion =
        wording::conversion(report).map(|(sentence, witness)| (format!("Conversion: {sentence}"), witness));
    for (sentence, witness) in directions(report).chain(conversion) {
        lines.push(format!("  {sentence}"));
        lines.extend(witness.map(|witness| format!("    {witness}")));
    }
    if report.about.has_rust_api() {
        lines.push(format!("  Rust API: {}", api_summary(report)));
    }
    lines.extend(api_lines(&report.api.changes));
    if let Some(succession) = report.succession.as_ref().filter(|it| !it.differences.is_empty()) {
        lines.push(format!("  For a program that moves from {}:", succession.follows));
        lines.extend(api_lines(&succession.differences));
    }
    lines.iter().map(|line| printable(line) + "\n").collect::<String>() + "\n"
}

fn api_lines(changes: &[ApiChange]) -> impl Iterator<Item = String> {
    let [breaking, others] = api_changes(changes);
    indented([breaking, shortened(others)].concat())
}

fn indented(lines: Vec<String>) -> impl Iterator<Item = String> {
    lines.into_iter().map(|line| format!("    {line}"))
}
