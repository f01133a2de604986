//! What the integration tests share. Each test binary uses only some of it.

use std::fs;
use std::path::{Path, PathBuf};

use exactify::harness::{Case, Subject};
use serde_json::Value;

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The text of `tests/fixtures/NAME.json`.
pub fn fixture(name: &str) -> String {
    fs::read_to_string(root().join(format!("tests/fixtures/{name}.json"))).unwrap()
}

/// Parsed by the runtime, since `serde_json` would take one fixture's key `$serde_json::private::Number` for a number.
pub fn value(text: &str) -> Value {
    agent_evidence::serde_json::to_value(
        agent_evidence::runtime::Custom::<serde::de::IgnoredAny>::from_json(text).unwrap(),
    )
    .unwrap()
}

pub fn valid_fixtures(format: &str) -> Vec<PathBuf> {
    let files = fs::read_dir(root().join("tests/fixtures").join(format)).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<PathBuf> =
        files.filter(|file| file.extension().is_some_and(|extension| extension == "json")).collect();
    files.sort();
    assert!(!files.is_empty());
    files
}

pub fn subject(schema: &str) -> Subject {
    Subject::new(&exactify::Config::new().schema_text("schema.json", schema)).unwrap()
}

/// Seeded documents for `schema`, valid and invalid, labelled by the independent validator.
pub fn sampled(schema: &str, count: usize) -> Vec<Case> {
    let mut subject = subject(schema);
    subject.sample(&subject.root(), 2026, count).unwrap()
}

/// Calls `check::<Root>(fixture folder, schema)` for each format, as a test of its own.
#[macro_export]
macro_rules! for_each_format {
    ($check:ident) => {
        $crate::for_each_format! {
            $check:
            govp "govp" v0_1 AgentClaims,
            openreceipt "openreceipt" v1 Receipt,
            haltere "haltere" v0_1 Receipt,
            trust_graduation "trust-graduation" v0_1 EvidenceRow,
            sap "sap" v2026_10_21 Envelope
        }
    };
    ($check:ident: $($format:ident $folder:literal $version:ident $root:ident),*) => {
        mod $check {
            $(#[test]
            fn $format() {
                super::$check::<agent_evidence::$format::$version::$root>($folder, agent_evidence::$format::$version::SCHEMA);
            })*
        }
    };
}

/// What every root type is.
pub trait Root:
    agent_evidence::runtime::Exact + serde::Serialize + serde::de::DeserializeOwned + PartialEq + std::fmt::Debug
{
}

impl<T: agent_evidence::runtime::Exact + serde::Serialize + serde::de::DeserializeOwned + PartialEq + std::fmt::Debug>
    Root for T
{
}
