//! The rules that the schemas cannot state: on one record, and across a log. [`RuleId`] lists them with their sources.
//!
//! ```
//! use agent_evidence::audit::{Audit, Severity};
//!
//! let log = r#"{"action_class": "payment.spend", "label": "approved", "date": "2026-03-04"}"#;
//!
//! let mut audit = Audit::new();
//! let mut findings = audit.read(log.as_bytes()).collect::<Result<Vec<_>, _>>()?;
//! findings.extend(audit.finish());
//! assert_eq!(
//!     findings[0].to_string(),
//!     r#"line 1: error[trust_graduation.legacy_class]: /action_class: "payment.spend" is a legacy name for payment.initiate"#,
//! );
//! assert_eq!(audit.summary().count(Severity::Error), 1);
//! # Ok::<(), std::io::Error>(())
//! ```

mod finding;
mod govp;
mod haltere;
pub(crate) mod input;
pub(crate) mod memory;
pub(crate) mod openreceipt;
mod present;
pub(crate) mod printable;
mod rule;
pub mod sap;
mod seen;
mod summary;
pub mod trust;

use std::borrow::Cow;
use std::io::{self, Read};

use ed25519_dalek::VerifyingKey;

pub use self::finding::{Finding, Location};
use self::input::{Arrays, Input};
use self::memory::Memory;
use self::printable::quoted;
pub use self::rule::{RuleId, Severity};
use self::seen::Seen;
pub use self::summary::{Signatures, Summary};
use crate::evidence::in_newest_reading;
use crate::{ConversionError, Evidence, Rule, Value};

/// An audit of one log, which may be spread over several files.
///
/// Give it the records by [`read`](Self::read) or [`check`](Self::check), and then call [`finish`](Self::finish).
#[derive(Debug)]
pub struct Audit {
    verifier: openreceipt::Verifier,
    memory: Memory,
    haltere_ids: Seen<Location>,
    trust_events: Seen<Location>,
    exchanges: sap::Exchanges,
    files_read: u32,
    summary: Summary,
}

impl Audit {
    /// The limit that [`memory_limit`](Self::memory_limit) changes: 1 GiB.
    pub const DEFAULT_MEMORY_LIMIT: usize = Memory::DEFAULT_LIMIT;

    /// An audit that trusts no key.
    pub fn new() -> Self {
        Self {
            verifier: openreceipt::Verifier::default(),
            memory: Memory::new(Self::DEFAULT_MEMORY_LIMIT),
            haltere_ids: Seen::default(),
            trust_events: Seen::default(),
            exchanges: sap::Exchanges::default(),
            files_read: 0,
            summary: Summary::default(),
        }
    }

    /// Trusts the OpenReceipts that `key` has signed. Every receipt then has to be signed by a trusted key.
    #[must_use]
    pub fn trust(mut self, key: VerifyingKey) -> Self {
        self.verifier.trust(key);
        self
    }

    /// Sets the most bytes that are spent on the record being read, and on what is kept of earlier ones.
    ///
    /// A record that does not fit gets the error [`RuleId::LogMemoryLimit`]. Once no more can be kept, records are
    /// still checked alone and against those that were kept, but not against one another.
    #[must_use]
    pub fn memory_limit(mut self, bytes: usize) -> Self {
        self.memory.limit = bytes;
        self
    }

    /// Checks the records of one file, holding one at a time, as the findings are taken.
    ///
    /// The file is JSON Lines, a document, a JSON array or several of those two, in UTF-8 or, with a byte-order mark,
    /// UTF-16. It may be packed with gzip. A record that cannot be read is a finding. An error of `file` itself is the
    /// last item.
    #[must_use = "nothing is read until the findings are taken"]
    pub fn read(&mut self, file: impl Read) -> impl Iterator<Item = io::Result<Finding>> {
        let mut input = Input::new(file, self.files_read, Arrays::Split);
        self.files_read = self.files_read.saturating_add(1);
        let found = std::iter::from_fn(move || {
            input.next_with(self.memory.room(), input::evidence).map(|record| {
                record.map(|record| match record {
                    Ok((at, evidence)) => self.check_at(at, &evidence),
                    Err(finding) => {
                        self.summary.unreadable += 1;
                        self.summary.add(&finding);
                        vec![finding]
                    }
                })
            })
        });
        found.flat_map(|found| {
            let (findings, error) = found.map_or_else(|error| (Vec::new(), Some(error)), |findings| (findings, None));
            findings.into_iter().map(Ok).chain(error.map(Err))
        })
    }

    /// Checks one record, alone and against those before it. `line` is any number by which you know it.
    ///
    /// A finding may be about an earlier record, as when this is the offer that a decision has selected.
    #[must_use]
    pub fn check(&mut self, line: u64, evidence: &Evidence) -> Vec<Finding> {
        self.check_at(Location::new(self.files_read, line), evidence)
    }

    fn check_at(&mut self, at: Location, evidence: &Evidence) -> Vec<Finding> {
        let (mut found, was_full) = (Vec::new(), self.memory.is_full());
        let audited = audited(evidence, at).unwrap_or_else(|finding| {
            found.push(finding);
            Cow::Borrowed(evidence)
        });
        openreceipt::check_disguise(rules_of(evidence).undeclared("schema"), evidence.format(), at, &mut found);
        rules_of(&audited).check(self, at, &mut found);
        if self.memory.is_full() && !was_full {
            let message = format_args!(
                "the memory limit of {} bytes is reached, so records from here on are not checked against one another",
                self.memory.limit
            );
            found.push(Finding::new(RuleId::LogMemoryLimit, at, "", message));
        }
        *self.summary.formats.entry(evidence.format()).or_default() += 1;
        found.iter().for_each(|finding| self.summary.add(finding));
        found
    }

    /// Ends the log, and gives what only its end can show: offers that never came, lone envelopes, or no record at all.
    #[must_use = "these findings are counted only as they are taken"]
    pub fn finish(&mut self) -> impl Iterator<Item = Finding> {
        let mut empty = None;
        if self.summary.records() == 0 {
            empty = Some(Finding::new(RuleId::LogEmpty, Location::new(0, 1), "", "the log has no record"));
        }
        std::mem::take(&mut self.exchanges).finish().chain(empty).inspect(|finding| self.summary.add(finding))
    }

    /// The counts of the records and findings so far.
    pub const fn summary(&self) -> &Summary {
        &self.summary
    }
}

/// The rules of a format, which are written once and hold for the root type of each of its versions.
pub(crate) trait Rules {
    fn check(&self, audit: &mut Audit, at: Location, found: &mut Vec<Finding>);

    /// The outermost member `name`, if the format is open and does not declare it.
    fn undeclared(&self, _name: &str) -> Option<&Value> {
        None
    }

    /// The record as a row of Trust Graduation, if it is one.
    #[cfg(feature = "cli")]
    fn as_row(&self) -> Option<&dyn trust::Row> {
        None
    }
}

macro_rules! rules_of {
    ($($(#[$gate:meta])* $label:ident $names:tt = $root:path,)*) => {
        pub(crate) fn rules_of(evidence: &Evidence) -> &dyn Rules {
            match evidence {
                $($(#[$gate])* Evidence::$label(document) => document,)*
            }
        }
    };
}

with_root_types!(rules_of);

/// The form of a record in which the rules see all of it. It has none if a member is there under its old and its new name.
pub(crate) fn audited(evidence: &Evidence, at: Location) -> Result<Cow<'_, Evidence>, Finding> {
    match in_newest_reading(evidence) {
        Some(Ok(converted)) => Ok(Cow::Owned(converted)),
        Some(Err(ConversionError::Refused(error))) if error.rule() == Rule::DuplicateKey => {
            let message = format!("the record mixes two versions: {}", error.message());
            Err(Finding::new(RuleId::LogFormat, at, error.pointer(), message))
        }
        _ => Ok(Cow::Borrowed(evidence)),
    }
}

/// The finding for a value that came with a later draft than the rule that needs its meaning.
fn unknown_value(at: Location, pointer: &str) -> Finding {
    let message = "the audit does not know what this value means, so it cannot apply every rule";
    Finding::new(RuleId::LogUnknownValue, at, pointer, message)
}

impl Default for Audit {
    fn default() -> Self {
        Self::new()
    }
}
