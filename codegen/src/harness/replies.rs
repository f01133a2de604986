//! Runs a scratch crate's binary, and reads what [`serve`](super::probe::serve) prints in it.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use super::Outcome;
use crate::error::{Problem, clipped};

pub(super) struct Answers {
    /// The size of each type.
    pub sizes: Vec<usize>,
    /// One for each request.
    pub outcomes: Vec<Outcome>,
}

/// Sends the lines `requests` through `input_file`. A document that aborts the program is broken, and the program is
/// started again for the rest.
pub(super) fn ask(binary: &Path, input_file: &Path, requests: &[String]) -> Result<Answers, Problem> {
    let mut outcomes = Vec::new();
    loop {
        let ran = fs::write(input_file, requests[outcomes.len()..].concat())
            .and_then(|()| Command::new(binary).stdin(File::open(input_file)?).output())
            .map_err(|cause| Problem::io("run", binary, cause))?;
        let stdout = String::from_utf8_lossy(&ran.stdout);
        let stopped = format!("the program stopped: {}", clipped(String::from_utf8_lossy(&ran.stderr).trim(), 200));
        let mut lines = stdout.lines();
        let sizes = lines.next().and_then(|line| serde_json::from_str(line).ok());
        let sizes = sizes.ok_or_else(|| Problem::io("run", binary, &stopped))?;

        outcomes.extend(lines.map(outcome));
        if outcomes.len() < requests.len() {
            outcomes.push(Outcome::Broken(stopped));
        }
        if outcomes.len() >= requests.len() {
            return Ok(Answers { sizes, outcomes });
        }
    }
}

fn outcome(line: &str) -> Outcome {
    match serde_json::from_str::<Vec<String>>(line).unwrap_or_default().as_slice() {
        [text] => Outcome::Written(text.clone()),
        [pointer, rule, message] => {
            Outcome::Rejected { pointer: pointer.clone(), rule: rule.clone(), message: message.clone() }
        }
        other => Outcome::Broken(other.last().cloned().unwrap_or_default()),
    }
}
