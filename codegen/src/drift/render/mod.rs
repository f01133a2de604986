//! Reports in each format. Text from a schema is escaped for the format, so it can only ever be text.

use serde_json::{Value, json};

use super::git::Repository;
use super::{Bump, Change, Class, Direction, Finding, Report, Undecided, Verdict};
use crate::error::{clipped, printable};

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// For a terminal
    #[default]
    Text,
    /// For programs
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// For a pull request
    Markdown,
}

const SECTIONS: [(Class, &str); 3] = [
    (Class::Rule, "Changes"),
    (Class::OptionalMember, "New optional members of open objects"),
    (Class::Annotation, "Annotations only"),
];

/// A run's reports, and how they are judged.
pub(crate) struct Run<'a> {
    pub reports: &'a [Report],
    pub fail_on: &'a [Finding],
    /// Whether the schemas are those of a configuration, not two files.
    pub is_project: bool,
    /// GitHub places an annotation by its path from the top of this.
    pub repository: Option<Repository>,
}

impl Report {
    fn verdict_word(&self) -> String {
        json!(self.verdict).as_str().unwrap_or_default().to_owned()
    }

    fn meaning(&self) -> &'static str {
        match self.verdict {
            Verdict::Same => "both versions accept the same documents",
            Verdict::Wider => "the new version accepts all that the old did, and more",
            Verdict::Narrower | Verdict::Incompatible if self.only_by_optional_members => {
                "an old document breaks only if it used the name of a new optional member for something else"
            }
            Verdict::Narrower => "the new version refuses documents that the old accepted",
            Verdict::Incompatible => "each version accepts documents that the other refuses",
            Verdict::Unknown => "it could not be proved either way",
            Verdict::Added => "the schema is new",
            Verdict::Removed => "the schema is gone, and its documents can no longer be read",
        }
    }

    fn api_summary(&self) -> &'static str {
        match self.api.bump {
            Bump::None => "unchanged",
            Bump::Patch => "the same, with other code inside: a patch version",
            Bump::Minor => "extended: a minor version",
            Bump::Major => "broken: a major version",
        }
    }

    fn of_class(&self, class: Class) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(move |change| change.class == class)
    }

    /// For each direction that is not safe: a sentence, and the witness if there is one.
    fn directions(&self) -> impl Iterator<Item = (String, Option<&Value>)> {
        let both = [(&self.only_old, "old", "new"), (&self.only_new, "new", "old")];
        both.into_iter().filter_map(|(direction, from, to)| match direction {
            Direction::Safe => None,
            Direction::Differs(witness, why) => {
                Some((format!("Only the {from} version accepts this; the {to} says: {why}"), Some(witness)))
            }
            Direction::Unknown(Undecided { pointer, reason }) => Some((
                format!("Unknown whether the {to} version accepts all that the {from} does: at #{pointer}, {reason}"),
                None,
            )),
        })
    }

    pub fn to_json(&self) -> Value {
        let mut report = json!({ "verdict": self.verdict });
        for (key, direction) in [("only_old", &self.only_old), ("only_new", &self.only_new)] {
            match direction {
                Direction::Safe => {}
                Direction::Differs(witness, _) => report[key] = witness.clone(),
                Direction::Unknown(undecided) => report["undecided"][key] = json!(undecided),
            }
        }
        (report["changes"], report["rust_api"]) = (json!(self.changes), json!(self.api));
        report
    }
}

impl Run<'_> {
    pub fn render(&self, format: Format) -> String {
        let each = |render: fn(&Self, &Report) -> String| {
            self.reports.iter().map(|report| render(self, report)).collect::<String>()
        };
        match format {
            Format::Text => format!("{}{}\n", each(Self::text), printable(&self.conclusion())),
            Format::Github => format!("{}{}\n", each(Self::github), printable(&self.conclusion())),
            Format::Markdown => {
                format!("## Schema drift\n\n{}**{}**\n", each(Self::markdown), markdown(&self.conclusion()))
            }
            Format::Json => format!("{:#}\n", self.json()),
        }
    }

    /// The last line: what to do.
    fn conclusion(&self) -> String {
        let failing: Vec<&Report> = self.reports.iter().filter(|report| report.fails(self.fail_on)).collect();
        let documents = |report: &&Report| {
            !matches!(report.verdict, Verdict::Same | Verdict::Wider | Verdict::Added | Verdict::Unknown)
        };
        let harm = match (failing.iter().any(documents), failing.iter().any(|report| report.has(Finding::RustApi))) {
            _ if failing.is_empty() && self.reports.iter().any(|report| report.has(Finding::Any)) => {
                return "Passed: nothing here is set to fail.".to_owned();
            }
            _ if failing.is_empty() => return "No drift.".to_owned(),
            (true, true) => "this breaks documents and programs",
            (true, false) => "this breaks documents",
            (false, true) => "this breaks programs",
            (false, false) if failing.iter().any(|report| report.has(Finding::Unknown)) => "this is not proved safe",
            (false, false) => "this is a change that --fail-on names",
        };
        let accepts: Vec<String> =
            failing.iter().map(|report| format!("`accept = [\"{}\"]` for {}", report.id, report.name)).collect();
        match self.is_project {
            true => format!(
                "Failed: {harm}. Add the new version as a module beside the old one, or after review set {}.",
                accepts.join(", ")
            ),
            false => format!("Failed: {harm}. Keep the old types beside the new, or choose what fails with --fail-on."),
        }
    }

    fn headline(report: &Report) -> String {
        format!(
            "{}: {}{}",
            report.verdict_word(),
            report.meaning(),
            if report.accepted { " (reviewed and accepted)" } else { "" }
        )
    }

    fn text(&self, report: &Report) -> String {
        if !report.has(Finding::Any) {
            return format!("{}: same\n", printable(&report.name));
        }
        let mut lines = vec![report.name.clone(), format!("  Documents: {}", Self::headline(report))];
        for (class, heading) in SECTIONS.into_iter().filter(|&(class, _)| report.of_class(class).next().is_some()) {
            lines.push(format!("  {heading}:"));
            for Change { file, line, pointer, message, .. } in report.of_class(class) {
                let file = if *file == report.file { "line ".to_owned() } else { format!("{file}:") };
                lines.push(format!("    {message}  ({file}{line}, #{pointer})"));
            }
        }
        for (sentence, witness) in report.directions() {
            lines.push(format!("  {sentence}"));
            lines.extend(witness.map(|witness| format!("    {witness}")));
        }
        lines.push(format!("  Rust API: {}", report.api_summary()));
        lines.extend(report.api.changes.iter().map(|change| format!("    {}", change.message)));
        lines.iter().map(|line| printable(line) + "\n").collect::<String>() + "\n"
    }

    fn github(&self, report: &Report) -> String {
        let data = |text: &str| printable(text).replace('%', "%25");
        let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
        let annotation = |level: &str, file: &str, line: usize, title: &str, message: &str| {
            let from_top = self.repository.as_ref().and_then(|repository| repository.path_of(file.as_ref()));
            format!(
                "::{level} file={},line={line},title={}::{}\n",
                property(from_top.as_deref().unwrap_or(file)),
                property(&format!("{}: {title}", report.name)),
                data(message)
            )
        };
        let level = if report.fails(self.fail_on) { "error" } else { "notice" };
        let mut text = String::new();
        if report.has(Finding::Any) {
            text += &annotation(
                level,
                &report.file,
                1,
                &report.verdict_word(),
                &format!("{}. Rust API: {}.", Self::headline(report), report.api_summary()),
            );
        }
        for Change { class, file, line, pointer, message, .. } in &report.changes {
            let level = if *class == Class::Annotation { "notice" } else { level };
            text += &annotation(level, file, *line, &format!("#{pointer}"), message);
        }
        for (sentence, witness) in report.directions() {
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

    fn markdown(&self, report: &Report) -> String {
        let mut text = format!("### {}\n\n**Documents:** {}.\n\n", markdown(&report.name), Self::headline(report));
        for (class, heading) in SECTIONS.into_iter().filter(|&(class, _)| report.of_class(class).next().is_some()) {
            text += &format!("{heading}:\n\n");
            for Change { file, line, pointer, message, .. } in report.of_class(class) {
                text += &format!("- {} ({})\n", markdown(message), markdown(&format!("`{file}:{line}`, `#{pointer}`")));
            }
            text.push('\n');
        }
        for (sentence, witness) in report.directions() {
            text += &format!("{}\n\n", markdown(&sentence));
            // No line of JSON starts with a backtick, so none can close the fence.
            text.extend(witness.map(|witness| {
                format!(
                    "```json\n{}\n```\n\n",
                    format!("{witness:#}").lines().map(printable).collect::<Vec<_>>().join("\n")
                )
            }));
        }
        text += &format!("**Rust API:** {}.\n\n", report.api_summary());
        text.extend(report.api.changes.iter().map(|change| format!("- {}\n", markdown(&change.message))));
        text + if report.api.changes.is_empty() { "" } else { "\n" }
    }

    fn json(&self) -> Value {
        if let ([report], false) = (self.reports, self.is_project) {
            return report.to_json();
        }
        let schemas = self.reports.iter().map(|report| {
            let mut own = json!({ "module": report.name, "file": report.file, "id": report.id, "accepted": report.accepted, "fails": report.fails(self.fail_on) });
            report.to_json().as_object().into_iter().flatten().for_each(|(key, value)| own[key] = value.clone());
            own
        });
        json!({ "schemas": schemas.collect::<Vec<_>>() })
    }
}

/// `text` as one line of Markdown in which only code in backticks means anything: no link, mention, HTML or table.
fn markdown(text: &str) -> String {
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
