//! What a change to a schema breaks: documents, by proof or witness, and programs, by their Rust API.

mod addresses;
mod api;
pub(crate) mod baseline;
mod changes;
mod contract;
mod documents;
mod download;
pub(crate) mod git;
mod proposals;
mod prose;
pub(crate) mod render;
mod report;
mod stated_version;
mod subjects;
pub(crate) mod succession;
pub(crate) mod update;
pub(crate) mod upstream;

use std::time::Duration;

use self::api::{Api, Code};
pub(crate) use self::report::{About, Finding, Report, Verdict};
use crate::config::{Config, SettingKey};
use crate::conversion::Edits;
pub(crate) use crate::conversion::Version;
use crate::error::Error;
use crate::generate::{analyse, items};
use crate::load::Files;
use crate::print;

/// One report for each root, or for each type of a description or CRD and for whatever else differs in those.
/// `old_code` is the old Rust file, where one was kept. With `edits`, the new version is a module that follows
/// the old one.
pub(crate) fn compare(
    name: &str,
    [old, new]: [Version<'_>; 2],
    old_code: Option<String>,
    edits: Option<&Edits>,
    budget: Duration,
) -> Result<Vec<Report>, Error> {
    subjects::reports(name, [old, new], compare_api(old, new, old_code)?, edits, budget)
}

fn compare_api(old: Version<'_>, new: Version<'_>, checked_in: Option<String>) -> Result<Api, Error> {
    if let Some(checked_in) = checked_in {
        let regenerate = || generate_leniently(old).ok().map(|old| old.code);
        return Ok(Api::since(&checked_in, regenerate, &generate_leniently(new)?.code)?);
    }
    let (before, after) = (generate_leniently(old)?, generate_leniently(new)?);
    if after.dropped.iter().any(|setting| before.dropped.contains(setting)) {
        // A setting that is stale in both versions is a mistake. This gives its error.
        analyse(new.config, new.files)?;
    }
    Ok(Api::between(&before.code, &after.code))
}

fn generate(config: &Config, files: &dyn Files) -> Result<Code, Error> {
    let (_, plan) = analyse(config, files)?;
    let file = items(&plan)?;
    Ok(Code { text: print::file(&file)?, surface: api::surface(&file, &plan) })
}

/// Generated code, and what had to be ignored to get it.
pub(crate) struct LenientCode {
    code: Code,
    /// Each option and key that had to be left out.
    pub dropped: Vec<SettingKey>,
}

/// Generates a version without its stale settings, since a rename may point at what an edit removed.
pub(crate) fn generate_leniently(Version { config, files }: Version<'_>) -> Result<LenientCode, Error> {
    let (mut config, mut dropped) = (config.clone(), Vec::new());
    loop {
        let error = match generate(&config, files) {
            Ok(code) => return Ok(LenientCode { code, dropped }),
            Err(error) => error,
        };
        let stale: Option<Vec<_>> =
            error.problems().iter().map(|problem| problem.setting.as_deref().cloned()).collect();
        match stale.filter(|stale| !stale.iter().any(|setting| dropped.contains(setting))) {
            Some(stale) => dropped.extend(stale.into_iter().inspect(|setting| config.remove(setting))),
            None => return Err(error),
        }
    }
}
