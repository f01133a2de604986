//! `agent-evidence check`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use super::failure::Failure;
use super::files::Files;
use super::limit::{self, Limit};
use super::output::{Output, Style, tell};
use super::{Verdict, keys};
use crate::audit::{Audit, Finding, Location, RuleId, Severity, Signatures, Summary};
use crate::serde_json::{Value, json};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// JSON Lines, a document, a JSON array, a folder of those, or - for standard input. Together they are one log
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Trust this Ed25519 key, as PEM or Base64. Every OpenReceipt then has to be signed by a trusted key. May repeat
    #[arg(long = "key", value_name = "FILE")]
    keys: Vec<PathBuf>,
    /// How to print the findings
    #[arg(long, value_enum, default_value_t = Style::Text)]
    format: Style,
    /// Exit with 1 on a warning too
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    limit: Limit,
}

pub(super) fn run(arguments: &Arguments) -> Result<Verdict, Failure> {
    let mut audit = Audit::new().memory_limit(arguments.limit.bytes());
    for path in &arguments.keys {
        audit = audit.trust(keys::public(path)?);
    }
    let files = Files::find(&arguments.files, &arguments.limit)?;
    let spell = |finding: &Finding| match arguments.format {
        Style::Text => files.describe(finding),
        Style::Json => finding_as_json(finding, &files),
    };

    let (mut output, progress, is_terminal) = (Output::new(), files.progress(), io::stdout().is_terminal());
    for source in files.iter() {
        let records = audit.summary().records();
        for finding in audit.read(progress.follow(source.open()?)) {
            let line = spell(&finding.map_err(|error| Failure::of(&source.name, error))?);
            let mut print_now = || output.line(&line).and_then(|()| output.flush());
            match (is_terminal, source.size) {
                (true, _) => progress.aside(print_now)?,
                (false, None) => print_now()?,
                (false, Some(_)) => output.line(&line)?,
            }
        }
        // Rotating a log leaves such a file. Only a whole log without a record is an error.
        if audit.summary().records() == records && files.iter().nth(1).is_some() {
            progress.aside(|| tell(&format!("{}: there is no record", source.name)));
        }
    }
    drop(progress);
    audit.finish().try_for_each(|finding| output.line(&spell(&finding)))?;

    let summary = audit.summary();
    output.line(&match arguments.format {
        Style::Text if !arguments.keys.is_empty() && summary.signatures == Signatures::default() => {
            format!("{summary}; signatures: none, as there is no OpenReceipt")
        }
        Style::Text => summary.to_string(),
        Style::Json => summary_as_json(summary).to_string(),
    })?;
    output.flush()?;
    if summary.rules.contains_key(&RuleId::LogMemoryLimit) {
        return Err(limit::reached());
    }
    let has_failed = summary.count(Severity::Error) > 0 || arguments.strict && summary.count(Severity::Warning) > 0;
    Ok(if has_failed { Verdict::Failed } else { Verdict::Passed })
}

/// Written piece by piece, since a `Value` would sort the members, and a log may have a finding on every line.
fn finding_as_json(finding: &Finding, files: &Files) -> String {
    let place = |at: Location| {
        let item = at.item.map(|item| format!(r#","item":{item}"#)).unwrap_or_default();
        format!(r#""file":{},"line":{}{item}"#, json!(files.name(at)), at.line)
    };
    let related: Vec<String> = finding.related.iter().map(|&at| format!("{{{}}}", place(at))).collect();
    format!(
        r#"{{"rule":"{}","severity":"{}",{},"pointer":{},"message":{},"related":[{}]}}"#,
        finding.rule,
        finding.severity,
        place(finding.location),
        json!(finding.pointer),
        json!(finding.message),
        related.join(",")
    )
}

fn summary_as_json(summary: &Summary) -> Value {
    json!({ "summary": {
        "records": summary.records(),
        "formats": Value::from_iter(summary.by_format()),
        "unreadable": summary.unreadable,
        "errors": summary.count(Severity::Error),
        "warnings": summary.count(Severity::Warning),
        "rules": Value::from_iter(summary.rules.iter().map(|(rule, &count)| (rule.as_str(), count))),
        "signatures": Value::from_iter(summary.signatures.by_name()),
    } })
}
