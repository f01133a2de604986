//! `exactify drift`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Options, Status, print, say};
use crate::config::Group;
use crate::drift::git::{Commit, Repository};
use crate::drift::render::{Format, Run};
use crate::drift::update::Update;
use crate::drift::upstream::{self, NewFiles, Overlay};
use crate::drift::{Finding, Report, Verdict, Version, baseline, compare, generate_leniently};
use crate::error::{Error, Problem, printable};
use crate::generate::analyse;
use crate::load::{Disk, absolute, load, split_pointer};
use crate::project::{Entry, Project};
use crate::{Config, output};

/// What fails unless `--fail-on` says otherwise, and what `--update` never stores over an old version unasked.
const BREAKING: [Finding; 6] = [
    Finding::Narrower,
    Finding::Incompatible,
    Finding::OptionalMember,
    Finding::Unknown,
    Finding::Changed,
    Finding::RustApi,
];

/// Prove what a change to a schema breaks: documents, and programs
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("baseline").required(true), after_help = "\
Examples:
  exactify drift old.schema.json new.schema.json
  exactify drift --against origin/main --format github      every schema in exactify.toml
  exactify drift --against main --fail-on narrower,unknown  allow new optional members and API breaks
  exactify drift --upstream --fail-on any                   has a publisher changed anything?
  exactify drift --upstream --update                        take it in, beside the old module if it breaks")]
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
    /// The configuration for --against and --upstream [default: exactify.toml]
    #[arg(long, value_name = "FILE", conflicts_with = "files")]
    config: Option<PathBuf>,
    /// The form of the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// What makes the exit status 1
    #[arg(long, value_name = "LIST", value_enum, value_delimiter = ',', default_values_t = BREAKING)]
    fail_on: Vec<Finding>,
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
    let mut update = None;
    let manifest = arguments.config.as_deref().unwrap_or("exactify.toml".as_ref());
    let reports = if let [old, new] = &arguments.files[..] {
        two_files(old, new, &arguments)?
    } else {
        arguments.options.expect_none()?;
        let project = Project::open(manifest, &Disk)?;
        super::warn(&project.warnings);
        match &arguments.against {
            Some(reference) => against(&project, reference, arguments.time_budget)?,
            None => {
                let (reports, edits) = upstream(&project, &arguments)?;
                if let Some((files, notes)) = edits.map(Update::finish) {
                    expect_no_side_effect(&project, &files, arguments.time_budget)?;
                    update = Some((project.file.clone(), files, notes));
                }
                reports
            }
        }
    };
    // What an update has taken in is no longer a failure.
    let fail_on = if arguments.update { &[] } else { &arguments.fail_on[..] };
    let subject = arguments.files.last().map_or(manifest, PathBuf::as_path);
    let repository = (arguments.format == Format::Github).then(|| Repository::holding(subject).ok()).flatten();
    let run = Run { reports: &reports, fail_on, is_project: arguments.files.is_empty(), repository };
    print(&run.render(arguments.format))?;
    if let Some((file, files, notes)) = update.filter(|(_, files, _)| !files.replaced.is_empty()) {
        let project = Project::open(&file, &files)?;
        let outputs = project.outputs(&files)?;
        project.expect_no_foreign_file(&outputs)?;
        for (path, bytes) in &files.replaced {
            output::write_atomically(path, bytes)?;
        }
        notes.iter().for_each(|note| say(printable(note)));
        super::generate::write(&project, &outputs, &mut |line| {
            say(line);
            Ok(())
        })?;
    }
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
    let [old, new_version] = [&old, &config].map(|config| Version { config, files: &Disk });
    compare(&new.to_string_lossy(), old, new_version, None, arguments.time_budget)
}

fn first_file(entry: &Entry) -> String {
    entry.config.source_names().into_iter().next().unwrap_or_default()
}

fn compare_entry(
    entry: &Entry,
    old: Version<'_>,
    new: Version<'_>,
    old_code: Option<String>,
    budget: Duration,
) -> Result<Vec<Report>, Error> {
    let reports = compare(&entry.name(), old, new, old_code, budget)?;
    Ok(reports.into_iter().map(|report| report.reviewed(&entry.accept)).collect())
}

/// Fails if storing `files` would break a module that only refers to one of them, or change what a frozen one accepts.
fn expect_no_side_effect(project: &Project, files: &Overlay, budget: Duration) -> Result<(), Error> {
    let is_replaced = |path: &Path| files.replaced.contains_key(&absolute(path));
    for entry in &project.entries {
        let config = &entry.config;
        let graph = load(config, &Disk)?.graph;
        let fetched = if entry.frozen { Vec::new() } else { config.source_names() };
        let mut paths = graph.files.iter().filter_map(|file| file.path.as_deref());
        let Some(path) = paths.find(|&path| {
            is_replaced(path) && !fetched.iter().any(|file| path.starts_with(split_pointer(file.as_ref()).0))
        }) else {
            continue;
        };
        let reports = compare_entry(entry, Version { config, files: &Disk }, Version { config, files }, None, budget)?;
        if reports.iter().any(|report| report.fails(&BREAKING) || entry.frozen && report.fails(&[Finding::Wider])) {
            let harm = if entry.frozen { "change the frozen module" } else { "break" };
            let problem =
                Problem::io("update", path, format_args!("that would {harm} {}, which reads it", entry.name()));
            return Err(problem.help("give that module a copy of the file as it is now").into());
        }
    }
    Ok(())
}

fn against(project: &Project, reference: &str, budget: Duration) -> Result<Vec<Report>, Error> {
    let commit = Commit::find(reference, &project.file)?;
    let (found, file) = (baseline::project_at(&commit, project)?, project.file.display());
    let mut old_entries = Vec::new();
    match &found {
        Some(found) => {
            if found.file != project.file {
                say(format_args!(
                    "{reference} has no {file}, so its {} is compared",
                    printable(&found.file.to_string_lossy())
                ));
            }
            old_entries.extend(&found.entries);
        }
        None => {
            say(format_args!("warning: {reference} has no {file}, so its schemas are read with today's options"));
            for entry in &project.entries {
                if baseline::has_schemas(&commit, entry)? {
                    old_entries.push(entry);
                }
            }
        }
    }
    let mut reports = Vec::new();
    for entry in &project.entries {
        let Some(old) = old_entries.iter().find(|old| old.module == entry.module) else {
            reports.push(Report::one_sided(entry.name(), first_file(entry), Verdict::Added));
            continue;
        };
        // With no configuration, nothing says that a file in the output folder was generated.
        let old_code = match &found {
            Some(found) => commit.read_if_present(&found.out_dir.join(old.file()))?,
            None => None,
        };
        let old_code = old_code.map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        let (old, new) =
            (Version { config: &old.config, files: &commit }, Version { config: &entry.config, files: &Disk });
        reports.extend(compare_entry(entry, old, new, old_code, budget)?);
    }
    for old in old_entries.iter().filter(|old| !project.entries.iter().any(|entry| entry.module == old.module)) {
        let accepted: Vec<String> = project.entries.iter().flat_map(|entry| entry.accept.clone()).collect();
        reports.push(Report::one_sided(old.name(), first_file(old), Verdict::Removed).reviewed(&accepted));
    }
    Ok(reports)
}

fn upstream<'p>(project: &'p Project, arguments: &Arguments) -> Result<(Vec<Report>, Option<Update<'p>>), Error> {
    let (mut fetched, mut problems) = (Vec::new(), Vec::<Problem>::new());
    let new_files = if arguments.update { NewFiles::Refuse } else { NewFiles::Fetch };
    for (index, entry) in project.entries.iter().enumerate() {
        if entry.frozen {
            say(format_args!("{} is frozen, and skipped", entry.name()));
            continue;
        }
        match upstream::fetch(project, entry, new_files, arguments.timeout) {
            Ok(files) => fetched.push((index, entry, files)),
            Err(error) => problems.extend_from_slice(error.problems()),
        }
    }
    Error::check(problems)?;

    let mut update = arguments.update.then(|| Update::new(project)).transpose()?;
    let mut reports = Vec::new();
    for (index, entry, files) in fetched {
        let (old, new) =
            (Version { config: &entry.config, files: &Disk }, Version { config: &entry.config, files: &files });
        let found = compare_entry(entry, old, new, None, arguments.time_budget)?;
        if let Some(update) = update.as_mut().filter(|_| !files.replaced.is_empty()) {
            let stale = generate_leniently(new)?.dropped;
            match found.iter().any(|report| report.fails(&BREAKING)) {
                true => update.add_revision(index, files, &stale)?,
                false => update.replace(index, files, &stale)?,
            }
        }
        reports.extend(found);
    }
    Ok((reports, update))
}
