//! What compiled types make of documents, in more detail than a verdict.

use exactify::Config;
use exactify::harness::{Build, Outcome, Scratch, Subject, Unit};
use serde::Deserialize;
use serde_json::Value;

use crate::Result;

/// What one type made of one document. Each fault is its rule and its pointer.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Report {
    pub errors: Vec<String>,
    /// Absent if it was refused.
    pub written: Option<String>,
    pub departures: Vec<String>,
    /// The pointers of the parts that are in no typed field.
    pub untyped: Vec<String>,
    /// Why there is no report: the code did not compile, panicked or contradicted itself.
    pub broken: Option<String>,
}

/// The module for `config`, with documents for the schema at each pointer, or for the root.
pub fn unit<'d>(config: &Config, documents: impl Iterator<Item = (Option<&'d str>, &'d [Value])>) -> Result<Unit> {
    let (subject, mut probes) = (Subject::new(config)?, Vec::new());
    for (pointer, documents) in documents {
        let target = match pointer {
            Some(pointer) => subject.target_at(pointer).ok_or_else(|| format!("{pointer} has no type"))?,
            None => subject.root(),
        };
        probes.push((target.path, documents.iter().map(Value::to_string).collect()));
    }
    Ok(Unit { generated: subject.generate()?, probes })
}

/// For each unit, the reports on the documents of all its types.
pub fn run(units: &[Unit]) -> Result<Vec<Vec<Report>>> {
    eprintln!("compiling {} modules", units.len());
    let build = Build { describe: true, deny_warnings: true, ..Build::default() };
    let report = |outcome| match outcome {
        Outcome::Written(text) => Ok(serde_json::from_str(&text)?),
        Outcome::Broken(cause) | Outcome::Rejected { message: cause, .. } => {
            Ok(Report { broken: Some(cause), ..Report::default() })
        }
    };
    let outcomes = Scratch::new(&crate::target().join("scratch"))?.run(units, &build)?;
    outcomes.into_iter().map(|types| types.into_iter().flatten().map(report).collect()).collect()
}

/// The pointer of `value` and of each part of it.
pub fn pointers(value: &Value) -> Vec<String> {
    let members =
        value.as_object().into_iter().flatten().map(|(name, part)| (name.replace('~', "~0").replace('/', "~1"), part));
    let items = value.as_array().into_iter().flatten().enumerate().map(|(index, part)| (index.to_string(), part));
    let below = members
        .chain(items)
        .flat_map(|(segment, part)| pointers(part).into_iter().map(move |it| format!("/{segment}{it}")));
    std::iter::once(String::new()).chain(below).collect()
}

pub fn is_within(pointer: &str, outer: &str) -> bool {
    pointer.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
