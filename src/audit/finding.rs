//! A broken rule, and where.

use std::fmt;

use super::printable::{printable, shortened};
use super::rule::{RuleId, Severity};

/// The most characters of a pointer that are displayed. Its names are a record's own, and so of any length.
const SHOWN_POINTER: usize = 200;

/// Where a record is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Location {
    /// Which of the logs given to [`Audit::read`](super::Audit::read), from 0.
    pub file: u32,
    /// The line, from 1, on which the record starts. For a record that cannot be read, that of its fault.
    pub line: u64,
    /// The record's index, from 0, if it is in a JSON array.
    pub item: Option<u32>,
}

impl Location {
    pub(crate) const fn new(file: u32, line: u64) -> Self {
        Self { file, line, item: None }
    }
}

/// One rule, broken at one place. It displays as one line without control codes.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The rule.
    pub rule: RuleId,
    /// The rule's severity.
    pub severity: Severity,
    /// The record.
    pub location: Location,
    /// The JSON Pointer within the record. Empty for the whole of it.
    pub pointer: String,
    /// What is wrong.
    pub message: String,
    /// The other records concerned, such as the offer that a decision selects.
    pub related: Vec<Location>,
}

impl Finding {
    #[cold]
    pub(crate) fn new(rule: RuleId, location: Location, pointer: &str, message: impl fmt::Display) -> Self {
        let (pointer, message) = (pointer.to_owned(), printable(&message.to_string()).into_owned());
        Self { rule, severity: rule.severity(), location, pointer, message, related: Vec::new() }
    }

    pub(crate) fn and(mut self, related: Location) -> Self {
        self.related.push(related);
        self
    }

    /// Writes the finding's line, with each location as `name` spells it.
    pub(crate) fn write(&self, out: &mut dyn fmt::Write, name: impl Fn(Location) -> String) -> fmt::Result {
        write!(out, "{}: {}[{}]: ", name(self.location), self.severity, self.rule)?;
        if !self.pointer.is_empty() {
            write!(out, "{}: ", printable(&shortened(&self.pointer, SHOWN_POINTER)))?;
        }
        out.write_str(&self.message)?;
        self.related.iter().try_for_each(|&related| write!(out, " (see {})", name(related)))
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}", self.line)?;
        self.item.map_or(Ok(()), |item| write!(f, ", item {item}"))
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, |location| location.to_string())
    }
}
