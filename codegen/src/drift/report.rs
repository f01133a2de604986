//! What a comparison found, and which findings make it fail.

use serde::Serialize;
use sha2::{Digest, Sha256};

use super::api::{Api, Bump};
use super::changes::Change;
use super::documents::Direction;

/// How the documents of the new version stand to those of the old.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    Same,
    Wider,
    Narrower,
    Incompatible,
    Unknown,
    /// There is no old version.
    Added,
    /// There is no new version.
    Removed,
}

/// What `--fail-on` chooses from.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Finding {
    /// Some old document is refused (this includes incompatible, and a removed schema)
    Narrower,
    /// Each version accepts a document that the other refuses
    Incompatible,
    /// The documents that are refused are only those that used the name of a newly declared optional member
    OptionalMember,
    /// Some new document was refused before (this includes incompatible)
    Wider,
    /// A direction could not be decided
    Unknown,
    /// The Rust API needs a major version
    RustApi,
    /// Anything changed, even an annotation
    Any,
    /// Never fail
    None,
}

pub(crate) struct Report {
    /// The module or the file.
    pub name: String,
    /// The new file, or the old if it was removed.
    pub file: String,
    pub verdict: Verdict,
    /// Whether some document passes only the old version, and only the new.
    pub only_old: Direction,
    pub only_new: Direction,
    /// Whether the old documents that are refused all use the name of a new optional member.
    pub only_by_optional_members: bool,
    pub changes: Vec<Change>,
    pub api: Api,
    /// Names this exact change, for `accept` in the configuration.
    pub id: String,
    pub accepted: bool,
    /// Whether it is about one of the many types of a description or of CRDs.
    pub is_one_type: bool,
}

impl Report {
    /// For a schema that only one side has.
    pub fn one_sided(name: String, file: String, verdict: Verdict) -> Self {
        Self {
            id: id_of([name.as_str(), if verdict == Verdict::Added { "added" } else { "removed" }]),
            api: Api::of_module(&name, verdict == Verdict::Added),
            name,
            file,
            verdict,
            only_old: Direction::Safe,
            only_new: Direction::Safe,
            only_by_optional_members: false,
            changes: Vec::new(),
            accepted: false,
            is_one_type: false,
        }
    }

    pub fn has(&self, finding: Finding) -> bool {
        let (loses, gains) = (self.only_old.witness().is_some(), self.only_new.witness().is_some());
        let really_loses = loses && !self.only_by_optional_members;
        match finding {
            Finding::Narrower => really_loses || self.verdict == Verdict::Removed,
            Finding::Incompatible => really_loses && gains,
            Finding::OptionalMember => loses && self.only_by_optional_members,
            Finding::Wider => gains,
            Finding::Unknown => self.verdict == Verdict::Unknown,
            Finding::RustApi => self.api.bump == Bump::Major,
            Finding::Any => self.verdict != Verdict::Same || !self.changes.is_empty() || self.api.bump != Bump::None,
            Finding::None => false,
        }
    }

    /// Marks it as accepted if `ids` has its id.
    pub fn reviewed(self, ids: &[String]) -> Self {
        Self { accepted: ids.contains(&self.id), ..self }
    }

    pub fn fails(&self, fail_on: &[Finding]) -> bool {
        !self.accepted && fail_on.iter().any(|&finding| self.has(finding))
    }
}

/// A short hash of `parts`. Users store it in `accept`, so it must stay the same.
pub(super) fn id_of<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    let digest =
        parts.into_iter().fold(Sha256::new(), |hash, part| hash.chain_update(part).chain_update([0])).finalize();
    digest.iter().take(10).map(|byte| format!("{byte:02x}")).collect()
}
