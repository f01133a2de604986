//! A report for a pull request.

use super::wording::{SECTIONS, api_summary, changes_of, directions, headline, topic};
use crate::drift::Report;
use crate::drift::changes::Change;
use crate::error::printable;

pub(super) fn report(report: &Report) -> String {
    let mut text = format!("### {}\n\n**{}:** {}.\n\n", escape(&report.name), topic(report), headline(report));
    for (class, heading) in SECTIONS.into_iter().filter(|&(class, _)| changes_of(report, class).next().is_some()) {
        text += &format!("{heading}:\n\n");
        for Change { file, line, pointer, message, .. } in changes_of(report, class) {
            text += &format!("- {} ({})\n", escape(message), escape(&format!("`{file}:{line}`, `#{pointer}`")));
        }
        text.push('\n');
    }
    for (sentence, witness) in directions(report) {
        text += &format!("{}\n\n", escape(&sentence));
        // No line of JSON starts with a backtick, so none can close the fence.
        text.extend(witness.map(|witness| {
            format!(
                "```json\n{}\n```\n\n",
                format!("{witness:#}").lines().map(printable).collect::<Vec<_>>().join("\n")
            )
        }));
    }
    if report.about.has_rust_api() {
        text += &format!("**Rust API:** {}.\n\n", api_summary(report));
    }
    text.extend(report.api.changes.iter().map(|change| format!("- {}\n", escape(&change.message))));
    text + if report.api.changes.is_empty() { "" } else { "\n" }
}

/// `text` as one line of Markdown in which only code in backticks means anything: no link, mention, HTML or table.
pub(super) fn escape(text: &str) -> String {
    let text = printable(text);
    let parts: Vec<&str> = text.split('`').collect();
    let mut out = String::new();
    for (index, part) in parts.iter().enumerate() {
        let is_code = index % 2 == 1
            && index + 1 < parts.len()
            && !part.trim().is_empty()
            && !part.contains(['<', '|'])
            && !out.ends_with('`');
        if is_code {
            out += &format!("`{part}`");
            continue;
        }
        let quoted = if index % 2 == 0 {
            (*part).to_owned()
        } else if index + 1 < parts.len() {
            format!("`{part}`")
        } else {
            format!("`{part}")
        };
        for c in quoted.chars() {
            match c {
                '<' => out += "&lt;",
                '&' => out += "&amp;",
                // A word joiner keeps GitHub from making a mention or a link of what follows.
                '@' | '#' => out += &format!("\\{c}&#8288;"),
                '/' if out.ends_with(':') => out += "&#8288;/",
                '\\' | '`' | '*' | '_' | '[' | ']' | '>' | '|' | '~' | '!' | '$' => out += &format!("\\{c}"),
                _ => out.push(c),
            }
        }
    }
    out
}
