//! A report for a pull request.

use serde_json::Value;

use super::Run;
use super::wording::{self, SECTIONS, api_changes, api_summary, changes_of, directions, headline, shortened, topic};
use crate::drift::changes::{Change, Class};
use crate::drift::{Finding, Report, Verdict};
use crate::error::{clipped, printable};

/// GitHub refuses a comment of more than 65,536 characters.
const MAX_BYTES: usize = 60_000;

/// The most lines of a list of breaking changes, and the most characters of a witness.
const MAX_LINES: usize = 40;
const MAX_WITNESS: usize = 2_000;

/// The verdict, the reports that fail, and then the others as far as they fit.
pub(super) fn run(run: &Run<'_>, reports: &[&Report], conclusion: &str) -> String {
    let mut text = format!("## Schema drift\n\n**{}**\n\n", escape(&clipped(conclusion, 4_000)));
    let (mut reports, same): (Vec<&Report>, Vec<&Report>) = reports.iter().partition(|report| report.has(Finding::Any));
    reports.sort_by_key(|report| !report.fails(run.fail_on));
    for (index, next) in reports.iter().map(|&it| report(it)).enumerate() {
        if index > 0 && text.len() + next.len() > MAX_BYTES {
            return text + &format!("There are {} more reports, which `--format json` has.\n", reports.len() - index);
        }
        text += &next;
    }
    if !same.is_empty() {
        let names = same.iter().map(|report| wording::title(report)).collect();
        text += &format!("The same: {}.\n", escape(&shortened(names).join(", ")));
    }
    text.trim_end().to_owned() + "\n"
}

/// What breaks is in the open, and the rest is folded.
fn report(report: &Report) -> String {
    let mut open =
        format!("### {}\n\n**{}:** {}.\n\n", escape(&wording::title(report)), topic(report), headline(report));
    let mut folded = String::new();
    for (class, heading) in SECTIONS {
        let lines = changes_of(report, class).map(|change @ Change { file, line, pointer, .. }| {
            format!("{} (`{file}:{line}`, `#{pointer}`)", wording::sentence(change))
        });
        // What a new version's reviewer has come to see is the change, whether or not it breaks.
        let is_rule_harmless = matches!(report.verdict, Verdict::Same | Verdict::Wider) && report.succession.is_none();
        match class {
            _ if wording::is_harmless(class) => folded += &list(heading, shortened(lines.collect())),
            Class::Rule if is_rule_harmless => folded += &list(heading, lines.collect()),
            _ => open += &list(heading, lines.collect()),
        }
    }
    for (index, (sentence, witness)) in directions(report).enumerate() {
        let loses = index == 0 && !report.only_old.is_safe() || witness.is_none();
        *(if loses { &mut open } else { &mut folded }) += &(escape(&sentence) + "\n\n" + &fenced(witness));
    }
    if let Some((sentence, witness)) = wording::conversion(report) {
        let shown = if witness.is_some() && witness == report.only_old.witness() {
            "It is the document above.\n\n".to_owned()
        } else {
            fenced(witness)
        };
        open += &format!("**Conversion:** {}\n\n{shown}", escape(&sentence));
    }
    if report.about.has_rust_api() {
        open += &format!("**Rust API:** {}.\n\n", api_summary(report));
    }
    let [breaking, others] = api_changes(&report.api.changes);
    open += &bullets(breaking);
    folded += &list("Additions to the Rust API", shortened(others));
    if let Some(succession) = &report.succession {
        let [breaking, others] = api_changes(&succession.differences);
        folded += &list(
            &format!("For a program that moves from {}", succession.follows),
            [breaking, shortened(others)].concat(),
        );
    }
    if folded.is_empty() {
        open
    } else {
        format!("{open}<details><summary>The rest</summary>\n\n{folded}</details>\n\n")
    }
}

fn list(heading: &str, lines: Vec<String>) -> String {
    if lines.is_empty() { String::new() } else { format!("{}:\n\n{}", escape(heading), bullets(lines)) }
}

fn bullets(lines: Vec<String>) -> String {
    let mut text: String =
        lines.iter().take(MAX_LINES).map(|line| format!("- {}\n", escape(&clipped(line, 600)))).collect();
    if lines.len() > MAX_LINES {
        text += &format!("- and {} more, which --format json lists\n", lines.len() - MAX_LINES);
    }
    if text.is_empty() { text } else { text + "\n" }
}

fn fenced(witness: Option<&Value>) -> String {
    let Some(witness) = witness else { return String::new() };
    let pretty = format!("{witness:#}");
    let json = if pretty.len() > MAX_WITNESS { clipped(&witness.to_string(), MAX_WITNESS) } else { pretty };
    // No line of JSON starts with a backtick, so none can close the fence.
    format!("```json\n{}\n```\n\n", json.lines().map(printable).collect::<Vec<_>>().join("\n"))
}

/// `text` as one line of Markdown in which only code in backticks means anything: no link, mention, HTML or table.
fn escape(text: &str) -> String {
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
