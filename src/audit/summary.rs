//! The counts of an audit.

use std::collections::BTreeMap;

use super::{Finding, RuleId, Severity};
use crate::Format;

/// What an audit has seen so far.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// How many records of each format were read.
    pub formats: BTreeMap<Format, u64>,
    /// How many records could not be read. Each has a finding.
    pub unreadable: u64,
    /// How many findings each rule has.
    pub rules: BTreeMap<RuleId, u64>,
    /// The OpenReceipts, by the state of their signature.
    pub signatures: Signatures,
}

/// How many OpenReceipts are in each state.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Signatures {
    /// A trusted key signed it.
    pub verified: u64,
    /// The signature holds, but under a key that is not trusted, so anyone may have made it.
    pub unverified: u64,
    /// The signature does not hold.
    pub broken: u64,
    /// It has no signature, which is an error if any key is trusted.
    pub unsigned: u64,
    /// It repeats a receipt that is counted as verified or unverified.
    pub duplicate: u64,
}

impl Summary {
    /// How many records there were, readable or not.
    pub fn records(&self) -> u64 {
        self.formats.values().sum::<u64>() + self.unreadable
    }

    /// How many findings have this severity.
    pub fn count(&self, severity: Severity) -> u64 {
        self.rules.iter().filter(|(rule, _)| rule.severity() == severity).map(|(_, count)| count).sum()
    }

    pub(super) fn add(&mut self, finding: &Finding) {
        *self.rules.entry(finding.rule).or_default() += 1;
    }
}
