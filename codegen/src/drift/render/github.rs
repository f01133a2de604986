//! A report as annotations for GitHub Actions.

use super::Run;
use super::wording::{api_summary, conversion, directions, headline, is_harmless, title, verdict_word};
use crate::drift::api::Bump;
use crate::drift::changes::Change;
use crate::drift::{Finding, Report};
use crate::error::{clipped, printable};

pub(super) fn report(run: &Run<'_>, report: &Report) -> String {
    let data = |text: &str| printable(text).replace('%', "%25");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let annotation = |level: &str, file: &str, line: usize, subject: &str, message: &str| {
        let from_top = run.repository.as_ref().and_then(|repository| repository.path_of(file.as_ref()));
        format!(
            "::{level} file={},line={line},title={}::{}\n",
            property(from_top.as_deref().unwrap_or(file)),
            property(&format!("{}: {subject}", title(report))),
            data(message)
        )
    };
    let level = if report.fails(run.fail_on) { "error" } else { "notice" };
    let mut text = String::new();
    if report.has(Finding::Any) {
        let api =
            if report.about.has_rust_api() { format!(" Rust API: {}.", api_summary(report)) } else { String::new() };
        text += &annotation(level, &report.file, 1, &verdict_word(report), &format!("{}.{api}", headline(report)));
    }
    for change @ Change { class, file, line, pointer, .. } in &report.changes {
        let level = if is_harmless(*class) { "notice" } else { level };
        text += &annotation(level, file, *line, &format!("#{pointer}"), &super::wording::sentence(change));
    }
    for (sentence, witness) in directions(report).chain(conversion(report)) {
        let witness = witness.map(|witness| format!(" — {}", clipped(&witness.to_string(), 4_000)));
        text += &annotation("notice", &report.file, 1, "documents", &(sentence + &witness.unwrap_or_default()));
    }
    for change in &report.api.changes {
        text += &annotation(
            if change.bump == Bump::Major { level } else { "notice" },
            &report.file,
            1,
            "Rust API",
            &change.message,
        );
    }
    text
}
