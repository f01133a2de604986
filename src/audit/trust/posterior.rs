//! The evidence for each class, summed up.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

use super::class::{Threshold, canonical_class};
use super::quantile::quantile;
use super::weights::{Label, Weights};
use crate::trust_graduation::v0_1::EvidenceRow;

/// Both parameters of a class that has no evidence.
const PRIOR: f64 = 2.0;

/// The posterior of each class of action, by its canonical name. It keeps no rows.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Posteriors(BTreeMap<String, Posterior>);

impl Posteriors {
    /// No evidence yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Counts `row` for its class.
    pub fn add(&mut self, row: &EvidenceRow) {
        let class = canonical_class(&row.action_class);
        self.0.entry(class.to_owned()).or_insert_with(|| Posterior::prior(class)).add(row);
    }

    /// The posterior of `class`, if it has a row.
    pub fn get(&self, class: &str) -> Option<&Posterior> {
        self.0.get(canonical_class(class))
    }

    /// Each class and its posterior, in the order of their names.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Posterior)> {
        self.0.iter().map(|(class, posterior)| (class.as_str(), posterior))
    }
}

impl<'a> FromIterator<&'a EvidenceRow> for Posteriors {
    fn from_iter<I: IntoIterator<Item = &'a EvidenceRow>>(rows: I) -> Self {
        let mut posteriors = Self::new();
        rows.into_iter().for_each(|row| posteriors.add(row));
        posteriors
    }
}

/// The Beta distribution of the chance that an action of one class goes well.
#[derive(Debug, Clone, PartialEq)]
pub struct Posterior {
    alpha: f64,
    beta: f64,
    samples: u64,
    unknown_labels: u64,
    threshold: Threshold,
}

/// Whether a class has the evidence to graduate.
///
/// Graduating also takes 30 days without a violation of trust. **Violations cannot be recognized**: the pattern that
/// marks their labels is not published. [`Posterior::unknown_labels`] counts the rows that might be one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Readiness {
    /// The interval or the number of samples is short of the threshold.
    NotReady,
    /// The threshold is met. Whether there was a violation is for you to find out.
    ReadyUnlessViolated,
}

impl Posterior {
    fn prior(class: &str) -> Self {
        Self { alpha: PRIOR, beta: PRIOR, samples: 0, unknown_labels: 0, threshold: Threshold::of(class) }
    }

    fn add(&mut self, row: &EvidenceRow) {
        let weight = Weights::of(row).evidence;
        *if weight > 0.0 { &mut self.alpha } else { &mut self.beta } += weight.abs();
        self.samples += u64::from(weight != 0.0);
        self.unknown_labels += u64::from(Label::from_name(&row.label).is_none());
    }

    /// 2, and the positive weights.
    pub const fn alpha(&self) -> f64 {
        self.alpha
    }

    /// 2, and the sizes of the negative weights.
    pub const fn beta(&self) -> f64 {
        self.beta
    }

    /// How many rows have a weight other than 0.
    pub const fn samples(&self) -> u64 {
        self.samples
    }

    /// How many rows, of any date, have a label that is not canonical.
    pub const fn unknown_labels(&self) -> u64 {
        self.unknown_labels
    }

    /// The distribution's mean.
    pub fn mean(&self) -> f64 {
        self.alpha / (self.alpha + self.beta)
    }

    /// The 95% credible interval, with equal tails.
    pub fn interval(&self) -> RangeInclusive<f64> {
        quantile(self.alpha, self.beta, 0.025)..=quantile(self.alpha, self.beta, 0.975)
    }

    /// What this class needs.
    pub const fn threshold(&self) -> Threshold {
        self.threshold
    }

    /// Whether the threshold is met. That leaves violations of trust unchecked, as [`Readiness`] explains.
    pub fn readiness(&self) -> Readiness {
        if self.samples >= self.threshold.samples && *self.interval().start() >= self.threshold.lower_end {
            Readiness::ReadyUnlessViolated
        } else {
            Readiness::NotReady
        }
    }
}

impl fmt::Display for Readiness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::NotReady => "not ready",
            Self::ReadyUnlessViolated => "ready unless violated",
        })
    }
}
