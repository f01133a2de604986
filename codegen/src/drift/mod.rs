//! What a change to a schema breaks: documents, by proof or witness, and programs, by their Rust API.

mod api;
mod changes;
mod documents;
mod download;
pub(crate) mod git;
pub(crate) mod render;
mod twins;
pub(crate) mod upstream;

use std::time::Duration;

use serde::Serialize;
use serde_json::Value;
use sha2::{Digest, Sha256};

pub(crate) use self::api::{Api, Bump};
pub(crate) use self::changes::{Change, Class};
pub(crate) use self::documents::{Direction, Undecided};
use crate::config::{Config, SettingKey};
use crate::error::Error;
use crate::generate::{analyse, render};
use crate::load::Files;

/// One side of a comparison.
#[derive(Clone, Copy)]
pub(crate) struct Version<'a> {
    pub config: &'a Config,
    pub files: &'a dyn Files,
}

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

fn id_of<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    let digest =
        parts.into_iter().fold(Sha256::new(), |hash, part| hash.chain_update(part).chain_update([0])).finalize();
    digest.iter().take(10).map(|byte| format!("{byte:02x}")).collect()
}

/// One report for each root that both versions have. `old_code` is the old Rust file, where one was kept.
pub(crate) fn compare(
    name: &str,
    old: Version<'_>,
    new: Version<'_>,
    old_code: Option<String>,
    budget: Duration,
) -> Result<Vec<Report>, Error> {
    let before = old_code.map_or_else(|| fit(old), |code| Ok(Fitted { code, dropped: Vec::new() }))?;
    let after = fit(new)?;
    if after.dropped.iter().any(|setting| before.dropped.contains(setting)) {
        // A setting that fits neither version is a mistake, which this reports.
        analyse(new.config, new.files)?;
    }
    let mut api = Some(Api::between(&before.code, &after.code)?);
    let (old_roots, new_roots) = (old.config.source_names(), new.config.source_names());
    let is_single = old_roots.len() == 1 && new_roots.len() == 1;
    let mut reports = Vec::new();
    for (index, file) in new_roots.iter().enumerate() {
        let name = if is_single { name.to_owned() } else { format!("{name} ({file})") };
        let Some(old_index) = old_roots.iter().position(|old| is_single || old == file) else {
            reports.push(Report::one_sided(name, file.clone(), Verdict::Added));
            continue;
        };
        let found = documents::compare((old, old_index), (new, index), budget)?;
        let api = api.take().unwrap_or_default();
        let verdict = match (&found.only_old, &found.only_new) {
            (Direction::Unknown(_), _) | (_, Direction::Unknown(_)) => Verdict::Unknown,
            (Direction::Safe, Direction::Safe) => Verdict::Same,
            (Direction::Safe, _) => Verdict::Wider,
            (_, Direction::Safe) => Verdict::Narrower,
            _ => Verdict::Incompatible,
        };
        let contents: Vec<String> = found.sources.iter().map(Value::to_string).collect();
        let settings = [old, new].map(|version| version.config.draft.to_string());
        let id = id_of(
            contents
                .iter()
                .chain(&settings)
                .map(String::as_str)
                .chain(api.changes.iter().map(|change| change.message.as_str())),
        );
        reports.push(Report {
            name,
            file: found.file,
            verdict,
            only_old: found.only_old,
            only_new: found.only_new,
            only_by_optional_members: found.only_by_optional_members,
            changes: found.changes,
            api,
            accepted: false,
            id,
        });
    }
    let removed = old_roots.into_iter().filter(|file| !is_single && !new_roots.contains(file));
    reports.extend(removed.map(|file| Report::one_sided(format!("{name} ({file})"), file, Verdict::Removed)));
    Ok(reports)
}

pub(crate) struct Fitted {
    pub code: String,
    /// Each option and key that had to be left out.
    pub dropped: Vec<SettingKey>,
}

/// Generates a version with those of its options that still fit, since a rename may point at what an edit removed.
pub(crate) fn fit(Version { config, files }: Version<'_>) -> Result<Fitted, Error> {
    let (mut config, mut dropped) = (config.clone(), Vec::new());
    loop {
        let error = match analyse(&config, files).and_then(|(_, plan)| render(&config, &plan)) {
            Ok(generated) => return Ok(Fitted { code: generated.code().to_owned(), dropped }),
            Err(error) => error,
        };
        let unfit: Option<Vec<_>> =
            error.problems().iter().map(|problem| problem.setting.as_deref().cloned()).collect();
        match unfit.filter(|unfit| !unfit.iter().any(|setting| dropped.contains(setting))) {
            Some(unfit) => dropped.extend(unfit.into_iter().inspect(|setting| config.remove(setting))),
            None => return Err(error),
        }
    }
}
