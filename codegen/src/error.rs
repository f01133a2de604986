//! Problems in the user's input, each with its place and its cure.

use std::fmt;

use crate::config::SettingKey;

/// Why generation failed: every problem that was found, not only the first.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    problems: Vec<Problem>,
}

/// One thing that is wrong with a schema or a configuration.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    message: String,
    help: Option<String>,
    file: Option<String>,
    spot: Option<Box<Spot>>,
    /// The entry of an option that the problem is about. Drift leaves it out and tries again.
    pub(crate) setting: Option<Box<SettingKey>>,
}

/// A position in a file, and the text around it.
#[derive(Debug, Clone, PartialEq, Eq)]
struct Spot {
    line: usize,
    column: usize,
    excerpt: String,
    /// Where the column is in the excerpt.
    caret: usize,
}

impl Error {
    /// The problems, by file and line.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// Fails unless `problems` is empty. The error has each problem once, by file and line.
    pub(crate) fn check(problems: Vec<Problem>) -> Result<(), Self> {
        let mut unique: Vec<Problem> = Vec::new();
        for problem in problems {
            if !unique.contains(&problem) {
                unique.push(problem);
            }
        }
        let first_of_file = |problem: &Problem| unique.iter().position(|other| other.file == problem.file);
        let mut places: Vec<_> = unique
            .iter()
            .map(|problem| (first_of_file(problem), problem.line().unwrap_or(usize::MAX), problem.clone()))
            .collect();
        places.sort_by_key(|&(file, line, _)| (file, line));
        let unique: Vec<Problem> = places.into_iter().map(|(.., problem)| problem).collect();
        if unique.is_empty() { Ok(()) } else { Err(Self { problems: unique }) }
    }
}

impl Problem {
    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The file, as it was named.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// The line, from 1.
    pub fn line(&self) -> Option<usize> {
        self.spot.as_ref().map(|spot| spot.line)
    }

    /// The column, in characters from 1.
    pub fn column(&self) -> Option<usize> {
        self.spot.as_ref().map(|spot| spot.column)
    }

    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self { message: message.to_string(), help: None, file: None, spot: None, setting: None }
    }

    pub(crate) fn io(action: &str, path: &std::path::Path, cause: impl fmt::Display) -> Self {
        Self::new(format_args!("cannot {action} {}: {cause}", path.display()))
    }

    pub(crate) fn help(mut self, help: impl fmt::Display) -> Self {
        self.help = Some(help.to_string());
        self
    }

    pub(crate) fn about_setting(mut self, setting: Option<SettingKey>) -> Self {
        self.setting = setting.map(Box::new);
        self
    }

    pub(crate) fn in_file(mut self, file: &str) -> Self {
        self.file = Some(file.to_owned());
        self
    }

    /// Names `file`, unless the problem is in a file already.
    #[cfg(feature = "cli")]
    pub(crate) fn or_in_file(self, file: &str) -> Self {
        if self.file.is_some() { self } else { self.in_file(file) }
    }

    /// Places the problem at a line and column of `text`, the content of its file.
    pub(crate) fn at(mut self, text: &str, (line, column): (usize, usize)) -> Self {
        /// How much of a long line, such as a minified file's, is shown on each side.
        const CONTEXT: usize = 60;
        let start = column.saturating_sub(CONTEXT + 1);
        let source = text.lines().nth(line.saturating_sub(1)).unwrap_or_default();
        let excerpt = source.chars().skip(start).take(2 * CONTEXT).map(|c| if is_unprintable(c) { ' ' } else { c });
        self.spot =
            Some(Box::new(Spot { line, column, excerpt: excerpt.collect(), caret: column.saturating_sub(start + 1) }));
        self
    }

    /// The problem as a compiler would show it, under the heading `level`.
    pub(crate) fn render(&self, level: &str) -> String {
        let mut text = format!("{level}: {}", printable(&self.message));
        match (self.file.as_deref().map(printable), self.spot.as_deref()) {
            (Some(file), Some(Spot { line, column, excerpt, caret })) => {
                let gutter = " ".repeat(line.to_string().len());
                let indent = " ".repeat(*caret);
                text += &format!("\n{gutter}--> {file}:{line}:{column}\n{line} | {excerpt}\n{gutter} | {indent}^");
            }
            (Some(file), None) => text += &format!("\n --> {file}"),
            (None, _) => {}
        }
        if let Some(help) = &self.help {
            text += &format!("\nhelp: {}", printable(help));
        }
        text
    }
}

/// Whether `c` would move the cursor or reorder the text around it.
pub(crate) fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` on one line, safe for a terminal.
pub(crate) fn printable(text: &str) -> String {
    text.chars().map(|c| if is_unprintable(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// `text`, cut off after `limit` characters.
pub(crate) fn clipped(text: &str, limit: usize) -> String {
    text.char_indices().nth(limit).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self { problems: vec![problem] }
    }
}

/// One line, with the place first.
impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.file.as_deref().map(printable), self.spot.as_deref()) {
            (Some(file), Some(spot)) => write!(f, "{file}:{}:{}: ", spot.line, spot.column)?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, _) => {}
        }
        f.write_str(&printable(&self.message))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rendered: Vec<_> = self.problems.iter().map(|problem| problem.render("error")).collect();
        f.write_str(&rendered.join("\n\n"))
    }
}

/// The full report, since this is what a build script's `main` and `unwrap` print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Error {}
