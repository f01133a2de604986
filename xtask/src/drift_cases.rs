//! `cargo xtask drift-cases`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use exactify::Config;
use exactify::harness::Subject;
use serde::Deserialize;
use serde_json::Value;

use crate::Result;

/// An unoptimised build is several times slower, and must not turn a verdict into `unknown`.
const BUDGET: Duration = Duration::from_secs(if cfg!(debug_assertions) { 200 } else { 10 });

/// Run drift on labelled edits, and check each verdict and witness
#[derive(clap::Args)]
pub struct Arguments {
    /// A list of {description, base, patch, verdict}, where patch is an RFC 6902 patch
    cases: PathBuf,
    /// The folder with each BASE.schema.json
    schemas: PathBuf,
}

#[derive(Deserialize)]
struct Edit {
    description: String,
    base: String,
    patch: json_patch::Patch,
    verdict: Verdict,
}

/// Which documents the new version accepts, beside the old.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Same,
    Wider,
    Narrower,
    Incompatible,
    Unknown,
}

/// Two versions of a schema, and what drift says of them.
pub struct Comparison {
    pub subjects: [Subject; 2],
    /// As `drift --format json` gives it.
    pub report: Value,
    pub verdict: Verdict,
    pub time: Duration,
}

impl Comparison {
    pub fn new(old: &Value, new: &Value) -> Result<Self> {
        let [old, new] =
            [old, new].map(|schema| Config::new().schema_text("schema.json", schema.to_string()).root_type("Root"));
        let start = Instant::now();
        let report = exactify::cli::drift_report(&old, &new, BUDGET)?;
        let (time, verdict) = (start.elapsed(), Verdict::deserialize(&report["verdict"])?);
        Ok(Self { time, verdict, report, subjects: [Subject::new(&old)?, Subject::new(&new)?] })
    }

    /// For each document, whether the old version accepts it, and whether the new does.
    pub fn sides(&mut self, documents: &[Value]) -> Result<Vec<[bool; 2]>> {
        let [old, new] = self.subjects.each_mut().map(|subject| {
            subject.label(&subject.root(), documents.iter().map(|document| (String::new(), document.clone())))
        });
        Ok(old?.into_iter().zip(new?).map(|(old, new)| [old.valid, new.valid]).collect())
    }

    /// Whether each witness is valid for the version that it is claimed for, and for that alone.
    pub fn witnesses_hold(&mut self) -> Result<bool> {
        let claims = [("only_old", [true, false]), ("only_new", [false, true])];
        let (witnesses, sides): (Vec<_>, Vec<_>) =
            claims.into_iter().filter_map(|(key, sides)| Some((self.report.get(key)?.clone(), sides))).unzip();
        Ok(self.sides(&witnesses)? == sides)
    }
}

pub fn run(Arguments { cases, schemas }: Arguments) -> crate::Outcome {
    let edits: Vec<Edit> = serde_json::from_slice(&std::fs::read(&cases)?)?;
    let (mut right, mut unknown, mut slowest) = (0, 0, Duration::ZERO);
    for Edit { description, base, patch, verdict } in &edits {
        let old: Value = serde_json::from_slice(&std::fs::read(schemas.join(format!("{base}.schema.json")))?)?;
        let mut new = old.clone();
        json_patch::patch(&mut new, patch)?;
        let mut comparison = Comparison::new(&old, &new)?;
        slowest = slowest.max(comparison.time);
        if comparison.witnesses_hold()? && comparison.verdict == *verdict {
            right += 1;
        } else {
            unknown += usize::from(comparison.verdict == Verdict::Unknown);
            println!("{description}: labelled {verdict:?}\n  {}", comparison.report);
        }
    }
    let wrong = edits.len() - right - unknown;
    println!(
        "{}: right {right} of {}, unknown {unknown}, wrong {wrong}; the slowest took {slowest:.2?}",
        cases.display(),
        edits.len()
    );
    Ok(right == edits.len())
}
