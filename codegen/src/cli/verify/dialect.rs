//! The documents that a description or a CRD judges otherwise than its keywords would in plain JSON Schema.
//!
//! There the verdict rests on exactify's reading of the dialect, of which the validator is no judge.

use indexmap::IndexMap;
use serde_json::Value;

use crate::cli::counted;
use crate::error::{clipped, printable};
use crate::harness::{Case, Fault, Outcome, Target, Written};

#[derive(Default)]
pub(super) struct Changes {
    /// The lines about each of the user's documents.
    yours: Vec<String>,
    /// The samples by their type and what changed: how many, and the lines about the shortest.
    sampled: IndexMap<(String, String), (usize, String)>,
    /// The types whose schemas the validator cannot use as they are written, each with the cause.
    unjudged: Vec<String>,
}

impl Changes {
    pub fn add(&mut self, written: &Written, target: &Target, cases: &[Case], outcomes: &[Outcome], is_yours: bool) {
        let parsed = cases.iter().zip(outcomes).filter_map(|(case, outcome)| {
            let value: Value = exactify_runtime::__private::generator::from_json(case.text.as_bytes()).ok()?;
            Some((value, (case, outcome)))
        });
        let (values, results): (Vec<Value>, Vec<_>) = parsed.unzip();
        let faults = match written.faults(target, &values) {
            Ok(faults) => faults,
            Err(error) => {
                let cause = error.problems().first().map_or("", |problem| problem.message());
                let line = format!("not judged as written: {}: {}\n", target.path, shown(cause));
                if !self.unjudged.contains(&line) {
                    self.unjudged.push(line);
                }
                return;
            }
        };
        for ((case, outcome), fault) in results.into_iter().zip(faults) {
            let (change, reason) = match (case.valid, fault, outcome) {
                (true, Some(Fault { keyword, message }), _) => {
                    (format!("accepted, though `{keyword}` as written rejects it"), message)
                }
                (false, None, Outcome::Rejected { rule, message, .. }) => {
                    (format!("rejected by `{rule}`, though valid as written"), message.clone())
                }
                _ => continue,
            };
            if is_yours {
                self.yours.push(format!("{:>7}  {}: {change}\n         {}\n", 1, shown(&case.label), shown(&reason)));
                continue;
            }
            let lines = format!("         {}\n         {}\n", shown(&case.text), shown(&reason));
            let (count, shortest) = self.sampled.entry((target.path.clone(), change)).or_insert((0, lines.clone()));
            *count += 1;
            if lines.len() < shortest.len() {
                *shortest = lines;
            }
        }
    }

    fn count(&self) -> usize {
        self.yours.len() + self.sampled.values().map(|(count, _)| count).sum::<usize>()
    }

    pub fn text(&self) -> String {
        let mut text = self.unjudged.concat();
        if self.count() > 0 {
            text += "The dialect changed the verdict that plain JSON Schema gives these:\n";
        }
        text += &self.yours.concat();
        for ((type_name, change), (count, shortest)) in &self.sampled {
            text += &format!("{count:>7}  sampled for {type_name}: {change}\n{shortest}");
        }
        text
    }

    /// What the last line has to add, unless the schemas as written gave the same verdicts throughout.
    pub fn reservation(&self) -> Option<String> {
        let mut parts = Vec::new();
        if self.count() > 0 {
            parts.push(format!("the dialect changed the verdict on {}", counted(self.count(), "document")));
        }
        if !self.unjudged.is_empty() {
            parts.push(format!("{} could not be judged as written", counted(self.unjudged.len(), "type")));
        }
        if parts.is_empty() { None } else { Some(parts.join(", and ")) }
    }
}

fn shown(text: &str) -> String {
    printable(&clipped(text, 300))
}
