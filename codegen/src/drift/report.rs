//! What a comparison found, and which findings make it fail.

use serde::Serialize;
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::api::{Api, ApiChange, Bump};
use super::changes::{Change, Class};
use super::documents::{Direction, Found};

/// How the documents of the new version stand to those of the old.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    Same,
    Wider,
    Narrower,
    Incompatible,
    Unknown,
    /// No document is lost by the schema's rules, but there is a change of [`Class::Behaviour`].
    Changed,
    /// There is no old version.
    Added,
    /// There is no new version.
    Removed,
    /// Some client of an operation breaks.
    Breaking,
    /// None does.
    Safe,
}

impl Verdict {
    /// This verdict on a schema's rules, with what `changes` show besides.
    pub(super) fn with(self, changes: &[Change]) -> Self {
        let has = |class| changes.iter().any(|change| change.class == class);
        match self {
            Self::Same | Self::Wider if has(Class::Behaviour) => Self::Changed,
            Self::Same if has(Class::Harmless) => Self::Wider,
            _ => self,
        }
    }
}

/// What a report is about.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum About {
    /// The root of a file.
    Schema,
    /// One of the many types of a description or of CRDs.
    Type,
    /// A schema of an operation that is not compared as a type, such as a parameter's.
    Untyped,
    Operation,
    /// What an operation's changes mean for a client of the old version.
    Clients,
    /// What a description says of all its operations.
    Description,
    /// What a CRD says outside its schemas.
    Crd,
}

impl About {
    pub fn has_documents(self) -> bool {
        matches!(self, Self::Schema | Self::Type | Self::Untyped)
    }

    pub fn has_rust_api(self) -> bool {
        matches!(self, Self::Schema | Self::Type)
    }
}

/// What `--fail-on` chooses from.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Finding {
    /// Some old document is refused (this includes incompatible, and a removed schema or operation)
    Narrower,
    /// Each version accepts a document that the other refuses
    Incompatible,
    /// The documents that are refused are only those that used the name of a newly declared optional member
    OptionalMember,
    /// Some new document was refused before (this includes incompatible)
    Wider,
    /// A direction could not be decided (this includes changed)
    Unknown,
    /// A description or a CRD differs in more than its schemas' rules, in a way that is not proved harmless
    Changed,
    /// A new version seems to have renamed a member, and the configuration does not say so
    Rename,
    /// The Rust API needs a major version
    RustApi,
    /// A client of an operation breaks: by a narrower request, a wider response or a removed operation
    Clients,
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
    pub about: About,
    /// Whether the reports of [`About::Clients`] say what it means for clients.
    pub is_judged_by_operation: bool,
    /// Set if the old version stays, as a module beside the new one.
    pub succession: Option<Succession>,
}

/// What a report adds for a module that follows another.
pub(crate) struct Succession {
    /// The old module.
    pub follows: String,
    /// How the new module's API differs from the old one's, which breaks no program.
    pub differences: Vec<ApiChange>,
    pub conversion: Option<Converts>,
}

/// How the new root type is made from the old.
pub(crate) enum Converts {
    Always,
    /// With an old document that does not convert, and why.
    NotAlways(Value, String),
    Unproved(String),
}

impl Report {
    /// One with no witness, no change and no change to the Rust API.
    pub(super) fn new(about: About, name: String, file: String, verdict: Verdict, id: String) -> Self {
        Self {
            id,
            api: Api::default(),
            name,
            file,
            verdict,
            only_old: Direction::Safe,
            only_new: Direction::Safe,
            only_by_optional_members: false,
            changes: Vec::new(),
            accepted: false,
            about,
            is_judged_by_operation: false,
            succession: None,
        }
    }

    /// For a schema that only one side has.
    pub fn one_sided(name: String, file: String, verdict: Verdict) -> Self {
        let id = id_of([name.as_str(), if verdict == Verdict::Added { "added" } else { "removed" }]);
        Self {
            api: Api::of_module(&name, verdict == Verdict::Added),
            ..Self::new(About::Schema, name, file, verdict, id)
        }
    }

    pub(super) fn with_documents(self, found: Found) -> Self {
        let Found { only_old, only_new, only_by_optional_members, changes } = found;
        let verdict = match (&only_old, &only_new) {
            (Direction::Unknown(_), _) | (_, Direction::Unknown(_)) => Verdict::Unknown,
            (Direction::Safe, Direction::Safe) => Verdict::Same,
            (Direction::Safe, _) => Verdict::Wider,
            (_, Direction::Safe) => Verdict::Narrower,
            _ => Verdict::Incompatible,
        };
        Self { verdict: verdict.with(&changes), only_old, only_new, only_by_optional_members, changes, ..self }
    }

    pub fn has(&self, finding: Finding) -> bool {
        let (loses, gains) = (self.only_old.witness().is_some(), self.only_new.witness().is_some());
        let really_loses = loses && !self.only_by_optional_members;
        match finding {
            // The other reports have the same changes, and fail for them by default.
            Finding::Clients if self.about == About::Clients => self.verdict != Verdict::Safe,
            _ if self.about == About::Clients => finding == Finding::Any,
            // With no operations there is no telling who sends a document, so either direction may break.
            Finding::Clients => {
                let ways = [Finding::Narrower, Finding::Wider, Finding::Unknown];
                !self.is_judged_by_operation && ways.into_iter().any(|way| self.has(way))
            }
            Finding::Narrower => really_loses || self.verdict == Verdict::Removed,
            Finding::Incompatible => really_loses && gains,
            Finding::OptionalMember => loses && self.only_by_optional_members,
            Finding::Wider => gains || self.verdict == Verdict::Wider,
            Finding::Unknown => self.verdict == Verdict::Unknown || self.has(Finding::Changed),
            Finding::Changed => self.changes.iter().any(|change| change.class == Class::Behaviour),
            Finding::Rename => self.succession.is_some() && self.changes.iter().any(|it| it.class == Class::Rename),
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
        // The old module goes on reading the old documents, and serving the old programs.
        let counts = |finding| self.succession.is_none() || matches!(finding, Finding::Rename | Finding::Any);
        !self.accepted && fail_on.iter().any(|&finding| counts(finding) && self.has(finding))
    }
}

/// `value` as it is hashed into an id, which the order of keys must not change.
pub(super) fn sorted_text(value: &Value) -> String {
    let mut value = value.clone();
    value.sort_all_objects();
    value.to_string()
}

/// A short hash of `parts`. Users store it in `accept`, so it must stay the same.
pub(super) fn id_of<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    let digest =
        parts.into_iter().fold(Sha256::new(), |hash, part| hash.chain_update(part).chain_update([0])).finalize();
    digest.iter().take(10).map(|byte| format!("{byte:02x}")).collect()
}
