//! `exactify drift --upstream`, and its `--update`.

use std::path::Path;
use std::time::Duration;

use super::{Arguments, BREAKING, compare_entry};
use crate::cli::{generate, say};
use crate::drift::update::{Draft, Update};
use crate::drift::upstream::{self, NewFiles, Replaced, is_web};
use crate::drift::{Finding, Report, Version, generate_leniently};
use crate::error::{Error, Problem, printable};
use crate::load::{Disk, absolute, load, split_pointer};
use crate::output;
use crate::project::Project;

/// The files that an update stores, and what it has to say.
pub(super) struct Changes {
    files: Replaced,
    notes: Vec<String>,
}

pub(super) fn reports(project: &Project, arguments: &Arguments) -> Result<(Vec<Report>, Option<Changes>), Error> {
    let mut update = arguments.update.then(|| Update::new(project)).transpose()?;
    let mut reports = Vec::new();
    for (index, address, files) in drafts(project, arguments)? {
        let entry = &project.entries[index];
        let new = Version { config: &entry.config, files: &files };
        let found = compare_entry(entry, [Version { files: &Disk, ..new }, new], None, arguments.time_budget)?;
        if let Some(update) = update.as_mut().filter(|_| !files.replaced.is_empty() || address.is_some()) {
            let stale = &generate_leniently(new)?.dropped;
            let breaks =
                found.iter().any(|it| it.fails(&BREAKING) || project.append_only && it.fails(&[Finding::Wider]));
            update.take(index, Draft { files, address, stale, reports: &found }, breaks)?;
        }
        reports.extend(found);
    }
    let changes = update.map(Update::finish).map(|(files, notes)| Changes { files, notes });
    if let Some(Changes { files, .. }) = &changes {
        expect_no_side_effect(project, files, arguments.time_budget)?;
    }
    Ok((reports, changes.filter(|changes| !changes.files.replaced.is_empty())))
}

/// The index of an entry, the new address of its schema if it has one, and its files as they are published.
type Fetched<'a> = (usize, Option<&'a str>, Replaced);

fn drafts<'a>(project: &Project, arguments: &'a Arguments) -> Result<Vec<Fetched<'a>>, Error> {
    let mut sources: Vec<(usize, Option<&str>)> = Vec::new();
    for text in &arguments.from {
        let (index, source) = source(project, text)?;
        if sources.iter().any(|&(other, _)| other == index) {
            return Err(Problem::new(format_args!("--from names {} twice", project.entries[index].name())).into());
        }
        sources.push((index, Some(source)));
    }
    if arguments.from.is_empty() {
        for (index, entry) in project.entries.iter().enumerate() {
            match entry.frozen {
                true => say(format_args!("{} is frozen, and skipped", entry.name())),
                false => sources.push((index, None)),
            }
        }
    }

    let (mut fetched, mut problems) = (Vec::new(), Vec::new());
    let new_files = if arguments.update { NewFiles::Refuse } else { NewFiles::Fetch };
    for (index, source) in sources {
        let (entry, address) = (&project.entries[index], source.filter(|source| is_web(source)));
        let files = match (source, address) {
            (Some(file), None) => upstream::read_draft(entry, file.as_ref()),
            _ => upstream::fetch(project, entry, address, new_files, arguments.timeout),
        };
        match files {
            Ok(files) => match upstream::earlier_version(project, entry, &files) {
                Some(old) => problems.push(
                    Problem::new(format_args!("the draft for {} is still the one of {}", entry.name(), old.name()))
                        .help("set its `upstream` to where the new draft is published, or `frozen = true` until it is"),
                ),
                None => fetched.push((index, address, files)),
            },
            Err(error) => problems.extend_from_slice(error.problems()),
        }
    }
    Error::check(problems)?;
    Ok(fetched)
}

/// The entry and the file or address that `[MODULE=]SOURCE` names. A module stands for its newest version.
fn source<'t>(project: &Project, text: &'t str) -> Result<(usize, &'t str), Problem> {
    let is_path = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == ':');
    let (module, source) = text.split_once('=').filter(|(name, _)| is_path(name)).unwrap_or(("", text));
    let is_newest = |index: &usize| project.entries.iter().all(|entry| entry.follows != Some(*index));
    let is_named = |index: &usize| {
        module.is_empty() || (project.entries[*index].name() + "::").starts_with(&format!("{module}::"))
    };
    let newest: Vec<usize> = (0..project.entries.len()).filter(is_newest).collect();
    if let [only] = newest.iter().copied().filter(is_named).collect::<Vec<_>>()[..] {
        return Ok((only, source));
    }
    let names: Vec<String> = newest.iter().map(|&index| project.entries[index].name()).collect();
    let message = format!("--from does not say which module {} is the next draft of", printable(source));
    Err(Problem::new(message).help(format_args!("write MODULE=SOURCE, with one of {}", names.join(", "))))
}

/// Fails if storing `files` would break a module that only refers to one of them, or change what a frozen one accepts.
fn expect_no_side_effect(project: &Project, files: &Replaced, budget: Duration) -> Result<(), Error> {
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
        let reports =
            compare_entry(entry, [Version { config, files: &Disk }, Version { config, files }], None, budget)?;
        if reports.iter().any(|report| {
            report.fails(&BREAKING) || (entry.frozen || project.append_only) && report.fails(&[Finding::Wider])
        }) {
            let harm = if entry.frozen { "change the frozen module" } else { "break" };
            let problem =
                Problem::io("update", path, format_args!("that would {harm} {}, which reads it", entry.name()));
            return Err(problem.help("give that module a copy of the file as it is now").into());
        }
    }
    Ok(())
}

/// Stores the changes and regenerates. Nothing is written unless all of it generates.
pub(super) fn store(manifest: &Path, Changes { files, notes }: Changes) -> Result<(), Error> {
    let project = Project::open(manifest, &files)?;
    let outputs = project.outputs(&files)?;
    project.expect_no_foreign_file(&outputs)?;
    for (path, bytes) in &files.replaced {
        output::write_atomically(path, bytes)?;
    }
    notes.iter().for_each(|note| say(printable(note)));
    generate::write(&project, &outputs, &mut |line| {
        say(line);
        Ok(())
    })?;
    Ok(())
}
