//! `exactify drift`.

mod against;
mod upstream;

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Options, Status, print};
use crate::Config;
use crate::config::Group;
use crate::drift::git::Repository;
use crate::drift::render::{Format, Run};
use crate::drift::{Finding, Report, Version, compare};
use crate::error::Error;
use crate::generate::analyse;
use crate::load::Disk;
use crate::project::{Entry, Project};

/// What fails unless `--fail-on` says otherwise, and what `--update` never stores over an old version unasked.
const BREAKING: [Finding; 7] = [
    Finding::Narrower,
    Finding::Incompatible,
    Finding::OptionalMember,
    Finding::Unknown,
    Finding::Changed,
    Finding::Rename,
    Finding::RustApi,
];

/// Prove what a change to a schema breaks: documents, and programs
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("baseline").required(true), after_help = "\
Examples:
  exactify drift old.schema.json new.schema.json
  exactify drift --against origin/main --format github      every schema in exactify.toml
  exactify drift --against main --fail-on narrower,unknown  allow new optional members and API breaks
  exactify drift old.yaml new.yaml --fail-on clients        does a client of the old description break?
  exactify drift --upstream --fail-on any                   has a publisher changed anything?
  exactify drift --upstream --update                        take it in, beside the old module if it breaks
  exactify drift --upstream --update --from orders=0.2.json the same, from a file or a new address")]
pub(super) struct Arguments {
    /// The old and the new schema, OpenAPI description, CRD or folder
    #[arg(value_names = ["OLD", "NEW"], num_args = 2, group = "baseline", action = clap::ArgAction::Set)]
    files: Vec<PathBuf>,
    /// Compare exactify.toml's schemas and code with those at a commit
    #[arg(long, value_name = "GIT_REF", group = "baseline")]
    against: Option<String>,
    /// Compare exactify.toml's schemas with those that their publishers serve now
    #[arg(long, group = "baseline")]
    upstream: bool,
    /// With --upstream: store what was fetched, and regenerate
    #[arg(long, conflicts_with_all = ["files", "against"])]
    update: bool,
    /// With --upstream: take a module's next draft from this file or address, and fetch no other. May repeat
    #[arg(long, value_name = "[MODULE=]SOURCE", conflicts_with_all = ["files", "against"])]
    from: Vec<String>,
    /// The configuration for --against and --upstream [default: exactify.toml]
    #[arg(long, value_name = "FILE", conflicts_with = "files")]
    config: Option<PathBuf>,
    /// The form of the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// What makes the exit status 1 [default: narrower,incompatible,optional-member,unknown,changed,rename,rust-api]
    #[arg(long, value_name = "LIST", value_enum, value_delimiter = ',')]
    fail_on: Option<Vec<Finding>>,
    /// How long the documents of one schema may be compared before the verdict is unknown
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    time_budget: Duration,
    /// How long one download may take
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    timeout: Duration,
    #[command(flatten)]
    options: Options,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .filter(|seconds| (0.0..=86_400.0).contains(seconds))
        .map(Duration::from_secs_f64)
        .ok_or("it is not a number from 0 to 86400")
}

pub(super) fn run(arguments: Arguments) -> Result<Status, Error> {
    let manifest = arguments.config.as_deref().unwrap_or("exactify.toml".as_ref());
    let mut fail_on = arguments.fail_on.clone().unwrap_or(BREAKING.to_vec());
    let (reports, changes) = if let [old, new] = &arguments.files[..] {
        (two_files(old, new, &arguments)?, None)
    } else {
        arguments.options.expect_none()?;
        let project = Project::open(manifest, &Disk)?;
        super::warn(&project.warnings);
        if project.append_only && arguments.fail_on.is_none() {
            fail_on.push(Finding::Wider);
        }
        match &arguments.against {
            Some(reference) => (against::reports(&project, reference, arguments.time_budget)?, None),
            None => upstream::reports(&project, &arguments)?,
        }
    };
    // What an update has taken in is no longer a failure.
    let fail_on = if arguments.update { &[] } else { &fail_on[..] };
    let subject = arguments.files.last().map_or(manifest, PathBuf::as_path);
    let repository = (arguments.format == Format::Github).then(|| Repository::holding(subject).ok()).flatten();
    if let Some(changes) = changes {
        upstream::store(manifest, changes)?;
    }
    let run = Run { reports: &reports, fail_on, is_project: arguments.files.is_empty(), repository };
    print(&run.render(arguments.format))?;
    Ok(if reports.iter().any(|report| report.fails(fail_on)) { Status::Finding } else { Status::Fine })
}

fn two_files(old: &Path, new: &Path, arguments: &Arguments) -> Result<Vec<Report>, Error> {
    let (old, mut config) = (arguments.options.config(&[old])?, arguments.options.config(&[new])?);
    // The two files have different names, and a program would name the root type the same for both.
    if config.root_type.is_none() && config.only.is_empty() {
        // A replacement may spare a file.
        let plain = old.without(Group::Shaping);
        let (loaded, plan) = analyse(&plain, &Disk).or_else(|_| analyse(&old, &Disk))?;
        let has_one_root = matches!(&loaded.subjects[..], [only] if only.name.is_none());
        let root = plan.roots.first().filter(|_| has_one_root).and_then(|&root| plan.path_of(root));
        config.root_type = root.and_then(|path| Some(path.rsplit("::").next()?.to_owned()));
    }
    let old = Config { root_type: config.root_type.clone(), ..old };
    let versions = [&old, &config].map(|config| Version { config, files: &Disk });
    compare(&new.to_string_lossy(), versions, None, None, arguments.time_budget)
}

fn compare_entry(
    entry: &Entry,
    versions: [Version<'_>; 2],
    old_code: Option<String>,
    budget: Duration,
) -> Result<Vec<Report>, Error> {
    let reports = compare(&entry.name(), versions, old_code, None, budget)?;
    Ok(reports.into_iter().map(|report| report.reviewed(&entry.accept)).collect())
}
