//! The counts of an audit.

use std::collections::BTreeMap;
use std::fmt;

use indexmap::IndexMap;

use super::printable::counted;
use super::{Finding, RuleId, Severity};
use crate::Format;

/// What an audit has seen so far. It displays as the last line of `agent-evidence check`.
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

    /// How many records each format has, in all its versions.
    pub(crate) fn by_format(&self) -> IndexMap<&'static str, u64> {
        let mut counts = IndexMap::new();
        for (format, count) in &self.formats {
            *counts.entry(format.name()).or_default() += count;
        }
        counts
    }

    pub(super) fn add(&mut self, finding: &Finding) {
        *self.rules.entry(finding.rule).or_default() += 1;
    }
}

impl Signatures {
    pub(crate) fn by_name(self) -> [(&'static str, u64); 5] {
        let Self { verified, unverified, broken, unsigned, duplicate } = self;
        [
            ("verified", verified),
            ("unverified", unverified),
            ("broken", broken),
            ("unsigned", unsigned),
            ("duplicate", duplicate),
        ]
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let formats = listed(self.by_format().into_iter().chain([("unreadable", self.unreadable)]));
        let [errors, warnings] = [Severity::Error, Severity::Warning].map(|severity| {
            let rules = self.rules.iter().filter(|(rule, _)| rule.severity() == severity);
            counted(self.count(severity), &severity.to_string())
                + &listed(rules.map(|(rule, &count)| (rule.as_str(), count)))
        });
        write!(f, "{}{formats}: {errors}, {warnings}", counted(self.records(), "record"))?;
        match parts(self.signatures.by_name()) {
            parts if parts.is_empty() => Ok(()),
            parts => write!(f, "; signatures: {parts}"),
        }
    }
}

/// `2 sap, 1 govp`, without those that count 0.
fn parts<'a>(counts: impl IntoIterator<Item = (&'a str, u64)>) -> String {
    let parts = counts.into_iter().filter(|&(_, count)| count > 0).map(|(name, count)| format!("{count} {name}"));
    parts.collect::<Vec<_>>().join(", ")
}

/// The same in parentheses, if there are any.
fn listed<'a>(counts: impl IntoIterator<Item = (&'a str, u64)>) -> String {
    match parts(counts) {
        parts if parts.is_empty() => parts,
        parts => format!(" ({parts})"),
    }
}
