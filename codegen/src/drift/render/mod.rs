//! Reports in each format. Text from a schema is escaped for the format, so it can only ever be text.

mod github;
pub(crate) mod json;
mod markdown;
mod text;
mod wording;

use super::git::Repository;
use super::{About, Finding, Report};
use crate::error::printable;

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

/// A run's reports, and how they are judged.
pub(crate) struct Run<'a> {
    pub reports: &'a [Report],
    pub fail_on: &'a [Finding],
    /// Whether the schemas are those of a configuration, not two files.
    pub is_project: bool,
    /// GitHub places an annotation by its path from the top of this.
    pub repository: Option<Repository>,
}

impl Run<'_> {
    pub fn render(&self, format: Format) -> String {
        // A description may have thousands.
        let (same, shown): (Vec<&Report>, Vec<&Report>) =
            self.reports.iter().partition(|report| report.about == About::Type && !report.has(Finding::Any));
        let each = |render: &dyn Fn(&Report) -> String| shown.iter().copied().map(render).collect::<String>();
        let conclusion = match same.len() {
            0 => wording::conclusion(self),
            1 => format!("1 type is the same. {}", wording::conclusion(self)),
            count => format!("{count} types are the same. {}", wording::conclusion(self)),
        };
        match format {
            Format::Text => format!("{}{}\n", each(&text::report), printable(&conclusion)),
            Format::Github => format!("{}{}\n", each(&|report| github::report(self, report)), printable(&conclusion)),
            Format::Markdown => markdown::run(self, &shown, &conclusion),
            Format::Json => format!("{:#}\n", json::run(self)),
        }
    }
}
