//! Sorts rows into their classes, and leaves out copies.

use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

use super::class::canonical_class;
use super::event::{event, is_identified};
use super::posterior::Posterior;
use super::row::Row;
use super::rules::is_understood;
use super::weights::{Label, is_violation, label_weight, product, provenance_weight, weights};
use crate::DateTime;
use crate::audit::memory::{Memory, in_table};
use crate::audit::seen::Seen;

/// How long a violation keeps its class from being ready: 30 days.
const PROBATION: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// The posterior of each class of action, by its canonical name. Of a row it keeps only a fingerprint.
#[derive(Debug, Clone, PartialEq)]
pub struct Posteriors {
    classes: BTreeMap<String, Posterior>,
    events: Seen<()>,
    /// The earliest date of a violation that still counts. As text, dates are in the order of time.
    probation_start: String,
    has_gap: bool,
    pub(crate) memory: Memory,
}

impl Posteriors {
    /// No evidence yet. Violations count for the 30 days before today, in UTC.
    pub fn new() -> Self {
        Self::at(SystemTime::now())
    }

    /// No evidence yet. Violations count from 30 days before the date of `now`, in UTC.
    pub fn at(now: SystemTime) -> Self {
        // A time that has no date gives the empty text, and then every violation counts.
        let start: Option<DateTime> = now.checked_sub(PROBATION).and_then(|start| start.try_into().ok());
        let probation_start = start.iter().flat_map(|start| start.chars()).take_while(|&c| c != 'T').collect();
        Self {
            classes: BTreeMap::new(),
            events: Seen::default(),
            probation_start,
            has_gap: false,
            memory: Memory::new(Memory::DEFAULT_LIMIT),
        }
    }

    /// Sets the most bytes that are spent on remembering rows and classes, in place of 1 GiB.
    ///
    /// The row that does not fit is left out, as are all after it, and no class is then ready.
    #[must_use]
    pub fn memory_limit(mut self, bytes: usize) -> Self {
        self.memory.limit = bytes;
        self
    }

    /// Counts `row` for its class, unless it is a copy of an earlier one.
    pub fn add<R: Row + ?Sized>(&mut self, row: &R) {
        let Some(event) = event(&row) else { return self.add_unreadable() };
        let row = &row.shared();
        let class = canonical_class(row.action_class);
        let is_repeat = self.events.earlier(event, (), &mut self.memory).is_some();
        let new_bytes =
            if self.classes.contains_key(class) { 0 } else { in_table::<(String, Posterior)>() + class.len() };
        if !self.memory.take(new_bytes) {
            return self.add_unreadable();
        }
        let posterior = self.classes.entry(class.to_owned()).or_insert_with(|| Posterior::prior(class));
        posterior.has_gap = self.has_gap;

        let mut weight = weights(row).evidence;
        if !is_understood(row) {
            posterior.not_understood += 1;
            // Such a row gets no credit beyond what its label and its source give.
            let provenance = if row.has_unknown_source { 0.0 } else { provenance_weight(row.source_type) };
            weight = weight.min(product(label_weight(row.label).unwrap_or(0.0), provenance));
        }
        posterior.unknown_labels += u64::from(Label::from_name(row.label).is_none());
        // Equal rows without an id may be separate events. The doubt goes against the class: only bad ones all count.
        if is_repeat && (is_identified(row) || weight >= 0.0 && !is_violation(row)) {
            posterior.copies += 1;
            return;
        }
        posterior.violations += u64::from(is_violation(row) && *row.date >= *self.probation_start);
        posterior.add(weight);
    }

    /// Notes a record that could not be read. It may have been a violation in any class, so none is then ready.
    pub fn add_unreadable(&mut self) {
        if !self.has_gap {
            self.has_gap = true;
            for posterior in self.classes.values_mut() {
                posterior.has_gap = true;
            }
        }
    }

    /// The posterior of `class`, if it has a row.
    pub fn get(&self, class: &str) -> Option<&Posterior> {
        self.classes.get(canonical_class(class))
    }

    /// Each class and its posterior, in the order of their names.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Posterior)> {
        self.classes.iter().map(|(class, posterior)| (class.as_str(), posterior))
    }
}

impl Default for Posteriors {
    fn default() -> Self {
        Self::new()
    }
}

impl<'a, R: Row> FromIterator<&'a R> for Posteriors {
    fn from_iter<I: IntoIterator<Item = &'a R>>(rows: I) -> Self {
        let mut posteriors = Self::new();
        rows.into_iter().for_each(|row| posteriors.add(row));
        posteriors
    }
}
