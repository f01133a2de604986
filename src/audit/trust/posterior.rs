//! The evidence for one class, summed up.

use std::fmt;
use std::ops::RangeInclusive;

use super::class::Threshold;
use super::quantile::quantile;

/// Both parameters of a class that has no evidence.
const PRIOR: f64 = 2.0;

/// The Beta distribution of the chance that an action of one class goes well.
#[derive(Debug, Clone, PartialEq)]
pub struct Posterior {
    alpha: f64,
    beta: f64,
    samples: u64,
    threshold: Threshold,
    pub(super) copies: u64,
    pub(super) unknown_labels: u64,
    pub(super) violations: u64,
    pub(super) not_understood: u64,
    /// Whether a record of the log was left out, which may have been of this class.
    pub(super) has_gap: bool,
}

/// Whether a class has the evidence to graduate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Readiness {
    /// The interval or the number of samples is short of the threshold, or the class
    /// [needs review](Posterior::needs_review).
    NotReady,
    /// The threshold is met, and the rows show no violation in 30 days. They cannot show one that was not recorded.
    ReadyUnlessViolated,
}

impl Posterior {
    pub(super) fn prior(class: &str) -> Self {
        Self {
            alpha: PRIOR,
            beta: PRIOR,
            samples: 0,
            threshold: Threshold::of(class),
            copies: 0,
            unknown_labels: 0,
            violations: 0,
            not_understood: 0,
            has_gap: false,
        }
    }

    pub(super) fn add(&mut self, weight: f64) {
        if weight > 0.0 {
            self.alpha += weight;
        } else {
            self.beta -= weight;
        }
        self.samples += u64::from(weight != 0.0);
    }

    /// 2, and the positive weights.
    pub const fn alpha(&self) -> f64 {
        self.alpha
    }

    /// 2, and the sizes of the negative weights.
    pub const fn beta(&self) -> f64 {
        self.beta
    }

    /// How many rows have a weight other than 0, and are not copies.
    pub const fn samples(&self) -> u64 {
        self.samples
    }

    /// How many rows, of any date, have a label that is not canonical.
    pub const fn unknown_labels(&self) -> u64 {
        self.unknown_labels
    }

    /// How many rows were left out as copies of earlier ones.
    pub const fn copies(&self) -> u64 {
        self.copies
    }

    /// How many rows record a violation of trust in the last 30 days, or at a later date.
    pub const fn violations(&self) -> u64 {
        self.violations
    }

    /// How many rows have a label of unknown meaning, or a weight that contradicts their label or their source.
    pub const fn not_understood(&self) -> u64 {
        self.not_understood
    }

    /// Whether a recent violation, a row that was not understood or an unreadable record keeps the class from being ready.
    pub const fn needs_review(&self) -> bool {
        self.violations > 0 || self.not_understood > 0 || self.has_gap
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

    /// Whether the threshold is met, and nothing needs review.
    pub fn readiness(&self) -> Readiness {
        let is_met = self.samples >= self.threshold.samples && *self.interval().start() >= self.threshold.lower_end;
        if is_met && !self.needs_review() { Readiness::ReadyUnlessViolated } else { Readiness::NotReady }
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
