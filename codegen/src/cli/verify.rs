//! `exactify verify`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use exactify_runtime::__private::generator::from_json;
use exactify_runtime::Rule;
use serde_json::Value;

use super::{Options, Status, counted, print, say, warn};
use crate::config::Group;
use crate::document::{decode, yaml};
use crate::error::{Error, Problem, clipped, printable};
use crate::harness::{Build, Case, Outcome, Scratch, Subject, Target, Unit, Verdict};

/// The largest file of documents, in bytes.
const MAX_DOCUMENTS_SIZE: u64 = 256 << 20;

/// Generate and compile a schema's types, and check them against an independent validator
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  exactify verify order.schema.json                       on sampled documents
  exactify verify order.schema.json orders/ log.jsonl     on your own as well

It exits 1 if the types and the validator disagree, or if the schema rejects one of your documents.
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

/// One of the user's documents, as it was written. It has no value if it is not JSON.
struct UserDocument {
    label: String,
    text: String,
    value: Option<Value>,
}

pub(super) fn run(arguments: Arguments) -> Result<Status, Error> {
    // The scratch crate has none of the user's own types, derives or attributes.
    let mut subject = Subject::new(&arguments.options.config(&[&arguments.schema])?.without(Group::Shaping))?;
    let generated = subject.generate()?;
    warn(generated.warnings());
    let subjects = subject.subjects();
    let is_for_kubernetes = subjects.iter().any(|target| subject.is_for_kubernetes(target));
    let version = if is_for_kubernetes { yaml::Version::Kubernetes } else { yaml::Version::Core };
    let mut documents = Vec::new();
    for path in &arguments.documents {
        let before = documents.len();
        collect(path, version, &mut documents)?;
        if documents.len() == before {
            return Err(Problem::io("verify", path, "it holds no document").into());
        }
    }

    let targets = subject.targets();
    say(format_args!("sampling documents for {}", counted(targets.len(), "type")));
    let mut groups = Vec::new();
    for (target, documents) in subjects.iter().zip(by_subject(&subject, &subjects, documents)?) {
        if documents.is_empty() {
            continue;
        }
        let values = documents.iter().map(|document| (String::new(), document.value.clone().unwrap_or_default()));
        let yours = subject.label(target, values)?.into_iter().zip(documents);
        let yours = yours.map(|(case, UserDocument { label, text, value })| Case {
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

    let mut report = Report::default();
    for (index, ((target, cases), outcomes)) in groups.iter().zip(outcomes).enumerate() {
        cases
            .iter()
            .zip(&outcomes)
            .for_each(|(case, outcome)| report.add(&target.path, case, outcome, index < own_groups));
        if index >= own_groups && arguments.samples > 0 && !cases.iter().any(|case| case.valid) {
            report.unsampled.push(target.path.clone());
        }
    }
    print(&report.text())?;
    Ok(if report.disagreements.is_empty() && report.rejected.is_empty() { Status::Fine } else { Status::Finding })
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
        let Some(index) = subjects.iter().position(is_meant) else {
            let message = format!("there are several schemas, and nothing says which {} is for", document.label);
            return Err(Problem::new(message).help("name one as `FILE#/POINTER`"));
        };
        sorted[index].push(document);
    }
    Ok(sorted)
}

fn collect(path: &Path, version: yaml::Version, documents: &mut Vec<UserDocument>) -> Result<(), Problem> {
    let unreadable = |cause| Problem::io("read", path, cause);
    let extension = |path: &Path| {
        path.extension().and_then(|extension| extension.to_str()).unwrap_or_default().to_ascii_lowercase()
    };
    if path.is_dir() {
        let mut entries: Vec<_> =
            std::fs::read_dir(path).and_then(Iterator::collect::<Result<_, _>>).map_err(unreadable)?;
        entries.sort_by_key(std::fs::DirEntry::path);
        // A link to a folder is not followed, since it may lead back here.
        entries.retain(|entry| {
            entry.file_type().is_ok_and(|kind| kind.is_dir())
                || ["json", "jsonl", "ndjson", "yaml", "yml"].contains(&&*extension(&entry.path()))
        });
        return entries.iter().try_for_each(|entry| collect(&entry.path(), version, documents));
    }
    if std::fs::metadata(path).map_err(unreadable)?.len() > MAX_DOCUMENTS_SIZE {
        return Err(Problem::io(
            "read",
            path,
            format_args!("it is larger than the limit of {} MiB", MAX_DOCUMENTS_SIZE >> 20),
        )
        .help("split it"));
    }
    let (name, bytes) = (path.to_string_lossy(), std::fs::read(path).map_err(unreadable)?);
    let document = |label: String, text: &str| UserDocument {
        label,
        text: text.to_owned(),
        value: from_json(text.as_bytes()).ok(),
    };
    match &*extension(path) {
        "yaml" | "yml" => {
            let stream = yaml::to_json(&decode(&name, &bytes)?, Some(version)).map_err(|it| it.in_file(&name))?;
            for yaml::Converted { line, json } in &stream {
                let label = if stream.len() > 1 { format!("{name}:{line}") } else { name.to_string() };
                documents.push(document(label, json));
            }
        }
        "jsonl" | "ndjson" => {
            let text = decode(&name, &bytes)?;
            let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
            documents.extend(lines.map(|(line, number)| document(format!("{name}:{number}"), line)));
        }
        _ => documents.push(document(name.to_string(), &decode(&name, &bytes)?)),
    }
    Ok(())
}

#[derive(Default)]
struct Report {
    disagreements: Vec<String>,
    /// The user's documents that were refused, by rule and place: how many, and the first.
    rejected: BTreeMap<(String, String), (usize, String)>,
    yours: usize,
    /// Sampled documents: the invalid and the valid.
    sampled: [usize; 2],
    /// Valid documents that were refused for a stated limit: the sampled, and the user's.
    beyond_limits: [usize; 2],
    unsampled: Vec<String>,
}

impl Report {
    fn add(&mut self, type_name: &str, case: &Case, outcome: &Outcome, is_yours: bool) {
        *(if is_yours { &mut self.yours } else { &mut self.sampled[usize::from(case.valid)] }) += 1;
        let (verdict, mut is_exception) = (case.judge(outcome), false);
        if let Outcome::Rejected { pointer, rule, message } = outcome {
            is_exception = verdict == Verdict::ValidRejected && rule == Rule::NumberRange.as_str();
            if is_yours {
                let place = pointer
                    .split('/')
                    .map(|part| if part.parse::<usize>().is_ok() { "*" } else { part })
                    .collect::<Vec<_>>()
                    .join("/");
                self.rejected.entry((rule.clone(), place)).or_insert((0, format!("{}: {message}", case.label))).0 += 1;
            }
        }
        self.beyond_limits[usize::from(is_yours)] += usize::from(is_exception);
        if verdict != Verdict::Exact && !is_exception {
            let (Outcome::Written(detail) | Outcome::Broken(detail) | Outcome::Rejected { message: detail, .. }) =
                outcome;
            let [label, text, detail] = [&case.label, &case.text, detail].map(|text| printable(&clipped(text, 600)));
            self.disagreements
                .push(format!("{}: {type_name}, {label}\n  document: {text}\n  outcome:  {detail}\n", verdict.label()));
        }
    }

    fn text(&self) -> String {
        let mut text = self.disagreements.concat();
        let refused: usize = self.rejected.values().map(|(count, _)| count).sum();
        let mut by_count: Vec<_> = self.rejected.iter().collect();
        by_count.sort_by_key(|(_, (count, _))| std::cmp::Reverse(*count));
        text.extend((refused > 0).then_some("Your rejected documents, by the first rule that each breaks:\n"));
        for ((rule, place), (count, first)) in by_count {
            text += &format!(
                "{count:>7}  {rule} at {}\n         {}\n",
                if place.is_empty() { "the root".to_owned() } else { printable(place) },
                printable(first)
            );
        }
        if self.yours > 0 {
            text += &format!(
                "yours:   {}, {} accepted, {refused} rejected\n",
                counted(self.yours, "document"),
                self.yours - refused
            );
        }
        let [invalid, valid] = self.sampled;
        text += &format!("sampled: {}, {valid} valid, {invalid} invalid\n", counted(valid + invalid, "document"));
        if !self.unsampled.is_empty() {
            text += &format!("no valid document was found for: {}\n", clipped(&self.unsampled.join(", "), 400));
        }
        let beyond_limits = self.beyond_limits.iter().sum();
        if beyond_limits > 0 {
            text += &format!(
                "{} refused for an integer beyond 64 bits, a stated limit\n",
                counted(beyond_limits, "valid document")
            );
        }
        let invalid = refused - self.beyond_limits[1];
        text + &match self.disagreements.len() {
            0 if invalid > 0 => {
                format!("exact: the types agree with the validator, which rejects {invalid} of your documents too\n")
            }
            0 => "exact: the types agree with the validator on every document\n".to_owned(),
            count => format!("not exact: {} with the validator\n", counted(count, "disagreement")),
        }
    }
}
