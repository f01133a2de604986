//! Counts the records of a mixed log by format, and lists the bad ones and the Haltere receipts with a failed check.
//!
//! `cargo run --example audit_log -- LOG.jsonl`, or with no file for a small built-in log.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader};

use agent_evidence::LogReader;
use agent_evidence::haltere::latest::{CheckResult, Receipt};

const SAMPLE: &str = r#"
{"action_class":"email.send.external","label":"approved","date":"2026-03-04"}
{"action_class":"email.send.external","label":"held","date":"2026-02-30"}
{"id":"op-1","ts":"2026-03-04T05:06:07Z","actor":{"id":"svc","role":"operator"},"operation":"refund","context":[],"agent":{},"code":{},"checks":[{"name":"limit","policy":"refunds@4","result":"fail"}],"effect":{}}
{"schema":"article11.openreceipt.v1","decision":"MAYBE"}
"#;

fn main() -> std::io::Result<()> {
    let log: Box<dyn BufRead> = match std::env::args_os().nth(1) {
        Some(path) => Box::new(BufReader::new(File::open(path)?)),
        None => Box::new(SAMPLE.as_bytes()),
    };
    let mut counts = BTreeMap::new();
    for record in LogReader::new(log) {
        match record {
            Ok(record) => {
                *counts.entry(record.evidence.format()).or_insert(0) += 1;
                // This takes a receipt of any version.
                match record.evidence.to::<Receipt>() {
                    Some(Ok(receipt)) if receipt.checks.iter().any(|check| check.result == CheckResult::Fail) => {
                        println!("line {}: {} failed a check", record.line, receipt.id);
                    }
                    Some(Err(error)) => println!("line {}: {error}", record.line),
                    _ => {}
                }
            }
            Err(error) => println!("{error}"),
        }
    }
    for (format, count) in counts {
        println!("{count:>6} {format}");
    }
    Ok(())
}
