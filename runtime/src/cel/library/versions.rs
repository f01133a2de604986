//! Semantic versions.

use cel::common::types::{CelBool, CelInt, CelString};
use cel::{DeclarationError, Env, ExecutionError, add_member_overload, add_overload};
use semver::BuildMetadata;

/// It has no build metadata, which does not count in a comparison.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Version(semver::Version);

opaque!(Version, "kubernetes.Semver");

pub(super) fn register(env: &mut Env) -> Result<(), DeclarationError> {
    comparisons!(env, Version);
    add_overload!(env, fn strict: (CelString) -> Result<Version>, name = "semver")?;
    add_overload!(env, fn parse: (CelString, CelBool) -> Result<Version>, name = "semver")?;
    add_overload!(env, fn is_strict: (CelString) -> CelBool, name = "isSemver")?;
    add_overload!(env, fn is_semver: (CelString, CelBool) -> CelBool)?;
    add_member_overload!(env, fn major: (Version) -> CelInt)?;
    add_member_overload!(env, fn minor: (Version) -> CelInt)?;
    add_member_overload!(env, fn patch: (Version) -> CelInt)
}

fn parse(text: &CelString<'_>, normalize: &CelBool) -> Result<Version, ExecutionError> {
    let text = if *normalize.inner() { normalized(text) } else { text.inner().to_owned() };
    let version = semver::Version::parse(&text).map_err(|cause| ExecutionError::function_error("semver", cause))?;
    Ok(Version(semver::Version { build: BuildMetadata::EMPTY, ..version }))
}

/// `v1.02` as `1.2.0`.
fn normalized(text: &str) -> String {
    let parts = text.strip_prefix('v').unwrap_or(text).splitn(3, '.').map(|part| {
        let trimmed = part.trim_start_matches('0');
        let is_bare = part.len() > 1 && !trimmed.starts_with(|c: char| c.is_ascii_digit());
        if is_bare || part == "0" { format!("0{trimmed}") } else { trimmed.to_owned() }
    });
    let mut parts: Vec<String> = parts.collect();
    if !text.contains(['+', '-']) {
        parts.resize(3, "0".to_owned());
    }
    parts.join(".")
}

fn strict(text: &CelString<'_>) -> Result<Version, ExecutionError> {
    parse(text, &CelBool::FALSE)
}

fn is_strict(text: &CelString<'_>) -> CelBool {
    strict(text).is_ok().into()
}

fn is_semver(text: &CelString<'_>, normalize: &CelBool) -> CelBool {
    parse(text, normalize).is_ok().into()
}

fn major(version: &Version) -> CelInt {
    version.0.major.cast_signed().into()
}

fn minor(version: &Version) -> CelInt {
    version.0.minor.cast_signed().into()
}

fn patch(version: &Version) -> CelInt {
    version.0.patch.cast_signed().into()
}
