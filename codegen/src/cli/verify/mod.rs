//! `exactify verify`.

mod dialect;
mod report;

use std::path::PathBuf;

use self::report::Report;
use super::documents::{self, UserDocument};
use super::{Options, Status, counted, print, say, warn};
use crate::config::Group;
use crate::document::yaml;
use crate::error::{Error, Problem};
use crate::harness::{Build, Case, Outcome, Scratch, Subject, Target, Unit, Written};
use crate::schema::CEL_RULES;

/// Generate and compile a schema's types, and check them against an independent validator
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  exactify verify order.schema.json                       on sampled documents
  exactify verify order.schema.json orders/ log.jsonl     on your own as well

It exits 1 if the types and the validator disagree, or if the schema rejects one of your documents.
A description or a CRD is also judged as plain JSON Schema, and the documents that then fare otherwise are listed.
Builds are kept in your cache folder, or in EXACTIFY_CACHE_DIR.")]
pub(super) struct Arguments {
    /// A schema, an OpenAPI description or CRDs, FILE#/POINTER for a schema inside one, or - for standard input
    schema: PathBuf,
    /// Files of JSON, JSON Lines or YAML, and folders of them
    #[arg(value_name = "DOCUMENT")]
    documents: Vec<PathBuf>,
    /// Valid documents to sample for the root; a definition gets a tenth at most, and each brings its neighbours
    #[arg(long, value_name = "COUNT", default_value_t = 30, value_parser = clap::value_parser!(u16))]
    samples: u16,
    /// The seed of the sampler
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    options: Options,
}

pub(super) fn run(arguments: Arguments) -> Result<Status, Error> {
    // The scratch crate has none of the user's own types, derives or attributes.
    let mut subject = Subject::new(&arguments.options.config(&[&arguments.schema])?.without(Group::Shaping))?;
    let generated = subject.generate()?;
    warn(generated.warnings());
    let subjects = subject.subjects();
    let is_for_kubernetes = subjects.iter().any(|target| subject.is_for_kubernetes(target));
    let version = if is_for_kubernetes { yaml::Version::Kubernetes } else { yaml::Version::Core };
    let documents = documents::read(&arguments.documents, version)?;

    let targets = subject.targets();
    say(format_args!("sampling documents for {}", counted(targets.len(), "type")));
    let (written, mut report, mut groups) = (Written::of(&subject), Report::default(), Vec::new());
    let mut rewritten: Vec<Vec<bool>> = Vec::new();
    for (target, mut documents) in subjects.iter().zip(by_subject(&subject, &subjects, documents)?) {
        if documents.is_empty() {
            continue;
        }
        if let Some(written) = &written {
            report.pruned.extend(documents.iter_mut().flat_map(|document| admit(written, target, document)));
        }
        rewritten.push(documents.iter().map(|document| document.is_rewritten).collect());
        let values = documents.iter().map(|document| (String::new(), document.value.clone().unwrap_or_default()));
        let yours = subject.label(target, values)?.into_iter().zip(documents);
        let yours = yours.map(|(case, UserDocument { label, text, value, .. })| Case {
            label,
            text,
            valid: case.valid && value.is_some(),
        });
        groups.push((target, yours.collect::<Vec<_>>()));
    }
    let own_groups = groups.len();
    for (index, target) in targets.iter().enumerate() {
        let samples = usize::from(arguments.samples);
        let count = if index == 0 { samples } else { samples.div_ceil((targets.len() / 10).max(10)) };
        if index % 100 == 99 {
            say(format_args!("sampled {} of {}", index + 1, targets.len()));
        }
        groups.push((target, subject.sample(target, arguments.seed.wrapping_add(index as u64), count)?));
    }

    say(format_args!("compiling, to run {}", counted(groups.iter().map(|(_, cases)| cases.len()).sum(), "document")));
    let probes = groups
        .iter()
        .map(|(target, cases)| (target.path.clone(), cases.iter().map(|case| case.text.clone()).collect()));
    let unit = Unit { generated, probes: probes.collect() };
    let outcomes =
        Scratch::in_cache()?.run(&[unit], &Build { show_progress: true, ..Build::default() })?.into_iter().flatten();

    for (index, ((target, cases), mut outcomes)) in groups.iter_mut().zip(outcomes).enumerate() {
        for (outcome, &is_rewritten) in outcomes.iter_mut().zip(rewritten.get(index).into_iter().flatten()) {
            if let (Outcome::Rejected { message, .. }, true) = (outcome, is_rewritten) {
                message.truncate(message.rfind(" (line ").unwrap_or(message.len()));
            }
        }
        // The validator knows no CEL. The report lists these documents among those that it is no judge of.
        for (case, outcome) in cases.iter_mut().zip(&outcomes) {
            case.valid &= !matches!(outcome, Outcome::Rejected { rule, .. } if rule == CEL_RULES);
        }
        cases
            .iter()
            .zip(&outcomes)
            .for_each(|(case, outcome)| report.add(&target.path, case, outcome, index < own_groups));
        if let Some(written) = &written {
            report.dialect.add(written, target, cases, &outcomes, index < own_groups);
        }
        if index >= own_groups && arguments.samples > 0 && !cases.iter().any(|case| case.valid) {
            report.unsampled.push(target.path.clone());
        }
    }
    print(&report.text())?;
    Ok(if report.has_finding() { Status::Finding } else { Status::Fine })
}

/// Makes a manifest what the API server would validate. Gives a line for each member that is pruned.
fn admit(written: &Written, target: &Target, document: &mut UserDocument) -> Vec<String> {
    let Some(value) = &mut document.value else { return Vec::new() };
    let before = value.clone();
    let pruned = written.admit(target, value);
    // Otherwise the text stays, so that an error has the line and column of the user's file.
    if *value != before {
        (document.text, document.is_rewritten) = (value.to_string(), true);
    }
    pruned.into_iter().map(|pointer| format!("{}: {pointer}", document.label)).collect()
}

/// The user's documents for each of `subjects`. Among several, a resource says itself which it is for.
fn by_subject(
    subject: &Subject,
    subjects: &[Target],
    documents: Vec<UserDocument>,
) -> Result<Vec<Vec<UserDocument>>, Problem> {
    let mut sorted: Vec<Vec<UserDocument>> = subjects.iter().map(|_| Vec::new()).collect();
    for document in documents {
        let is_meant = |target: &Target| {
            subjects.len() == 1 || document.value.as_ref().is_some_and(|value| subject.is_resource_for(target, value))
        };
        let index = subjects.iter().position(is_meant).ok_or_else(|| documents::ambiguous(&document))?;
        sorted[index].push(document);
    }
    Ok(sorted)
}
