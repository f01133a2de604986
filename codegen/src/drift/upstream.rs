//! Fetches schemas from their publishers, with the files that they refer to.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use indexmap::IndexMap;
use serde_json::Value;

use super::addresses::Addresses;
pub(crate) use super::addresses::is_web;
use super::download::download;
use crate::config::Config;
use crate::document::Document;
use crate::error::{Error, Problem, clipped};
use crate::load::{Disk, Files, Written, absolute, is_container, is_structural, load, split_pointer};
use crate::output::without_carriage_returns;
use crate::project::{Entry, Project};

/// How many files that the stored version lacks are asked for. A publisher's references could go on for ever.
const MAX_NEW_FILES: usize = 1_000;

/// Some files replaced, and the rest as on disk.
#[derive(Default)]
pub(crate) struct Replaced {
    pub replaced: HashMap<PathBuf, Vec<u8>>,
    /// If given, the only other files that may be read: a fetched schema must not choose files on this machine.
    allowed: Option<HashSet<PathBuf>>,
}

impl Files for Replaced {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.replaced.get(&absolute(path)) {
            Some(bytes) => Ok(bytes.clone()),
            None if self.allowed.as_ref().is_none_or(|allowed| allowed.contains(&absolute(path))) => Disk.read(path),
            None => Err(not_stored()),
        }
    }
}

fn not_stored() -> io::Error {
    io::Error::other("the stored version does not refer to it; take this change in by hand")
}

/// Whether to fetch a file that only the published version refers to.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum NewFiles {
    Fetch,
    /// For an update, in which the publisher would choose where a file is written.
    Refuse,
}

/// An entry's files as their publisher has them now. Only those that differ are replaced.
/// `new_address` is where the first one has moved to.
pub(crate) fn fetch(
    project: &Project,
    entry: &Entry,
    new_address: Option<&str>,
    new_files: NewFiles,
    timeout: Duration,
) -> Result<Replaced, Error> {
    let stored = Stored::default();
    let (loaded, written) = (load(&entry.config, &stored)?, Written::read(&entry.config, &stored));
    let publisher = Publisher {
        module: entry.name(),
        addresses: Addresses::new(project, entry, new_address.or(entry.upstream.as_deref()), &loaded, &written)?,
        asked_for: stored.asked_for.into_inner(),
        new_files,
        timeout,
        answers: RefCell::default(),
    };
    publisher.ask_for_all(&entry.config);

    let (mut replaced, mut problems) = (HashMap::new(), Vec::new());
    for (path, answer) in publisher.answers.into_inner() {
        let is_stored = publisher.addresses.of_stored(&path).is_some();
        match answer {
            Ok(bytes) if is_stored && Disk.read(&path).is_ok_and(|stored| has_same_text(&stored, &bytes)) => {}
            Ok(bytes) => drop(replaced.insert(path, bytes)),
            Err(problem) if is_stored => problems.push(problem),
            // It may be one of the spellings that are tried. If it is needed, the comparison says so.
            Err(_) => {}
        }
    }
    Error::check(problems)?;
    Ok(Replaced { replaced, allowed: Some(publisher.asked_for) })
}

/// An entry's files with the first replaced by `draft`, and each that it refers to by its like beside `draft`.
pub(crate) fn read_draft(entry: &Entry, draft: &Path) -> Result<Replaced, Error> {
    let stored = Stored::default();
    load(&entry.config, &stored)?;
    Written::read(&entry.config, &stored);
    let input = absolute(split_pointer(entry.config.source_names().first().map_or("", String::as_str).as_ref()).0);
    let bytes = Disk.read(draft).map_err(|cause| Problem::io("read", draft, cause))?;
    // It will be stored under the old file's extension.
    let syntax = input.extension().map(|extension| format!(" as .{}", extension.to_string_lossy())).unwrap_or_default();
    let is_yaml = |path: &Path| path.extension().is_some_and(|extension| extension == "yaml" || extension == "yml");
    if is_yaml(draft) && !is_yaml(&input) {
        return Err(Problem::io("take in", draft, "it is YAML, and the stored schema is JSON")
            .help("convert it first")
            .into());
    }
    if !is_schema(&Document::parse(&format!("{}{syntax}", draft.display()), &bytes)?.value) {
        return Err(Problem::io("take in", draft, "it has no keyword of a schema").into());
    }
    let (allowed, mut replaced) = (stored.asked_for.into_inner(), HashMap::from([(input.clone(), bytes)]));
    for path in allowed.iter().filter(|&path| *path != input) {
        let beside =
            input.parent().and_then(|folder| path.strip_prefix(folder).ok()).map(|name| draft.with_file_name(name));
        if let Some(beside) = beside.filter(|beside| beside.is_file()) {
            replaced.insert(path.clone(), Disk.read(&beside).map_err(|cause| Problem::io("read", &beside, cause))?);
        }
    }
    replaced.retain(|path, bytes| !Disk.read(path).is_ok_and(|stored| has_same_text(&stored, bytes)));
    Ok(Replaced { replaced, allowed: Some(allowed) })
}

/// The earlier version of `entry` whose file the fetched one is, if it is one.
pub(crate) fn earlier_version<'p>(project: &'p Project, entry: &Entry, fetched: &Replaced) -> Option<&'p Entry> {
    let file = |entry: &Entry| Some(absolute(split_pointer(entry.config.source_names().first()?.as_ref()).0));
    let bytes = fetched.replaced.get(&file(entry)?)?;
    let mut earlier = std::iter::successors(entry.follows, |&index| project.entries[index].follows)
        .map(|index| &project.entries[index]);
    earlier.find(|old| {
        file(old).and_then(|path| Disk.read(&path).ok()).is_some_and(|stored| has_same_text(&stored, bytes))
    })
}

fn has_same_text(a: &[u8], b: &[u8]) -> bool {
    without_carriage_returns(a) == without_carriage_returns(b)
}

/// The disk, with a note of each path that was tried.
#[derive(Default)]
struct Stored {
    asked_for: RefCell<HashSet<PathBuf>>,
}

impl Files for Stored {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.asked_for.borrow_mut().insert(absolute(path));
        Disk.read(path)
    }
}

/// Downloads each file when it is first read, so that one which is no longer referred to may be gone.
struct Publisher {
    module: String,
    addresses: Addresses,
    /// The paths that the stored version reads, or looks for in vain.
    asked_for: HashSet<PathBuf>,
    new_files: NewFiles,
    timeout: Duration,
    answers: RefCell<IndexMap<PathBuf, Result<Vec<u8>, Problem>>>,
}

impl Files for Publisher {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let (path, mut answers) = (absolute(path), self.answers.borrow_mut());
        let may_be_new = self.new_files == NewFiles::Fetch
            && (answers.len() < self.asked_for.len() + MAX_NEW_FILES || answers.contains_key(&path));
        let address = match self.addresses.of_stored(&path) {
            Some(address) => address.to_owned(),
            None if self.asked_for.contains(&path) => return Disk.read(&path),
            None if may_be_new => self.addresses.of_new(&path).ok_or_else(not_stored)?,
            None => return Err(not_stored()),
        };
        let answer = answers.entry(path).or_insert_with_key(|path| self.download(path, &address));
        answer.clone().map_err(|problem| io::Error::other(problem.to_string()))
    }
}

impl Publisher {
    /// Reads every file that a comparison will. What is wrong in them is for that to report.
    fn ask_for_all(&self, config: &Config) {
        let _ = load(config, self);
        Written::read(config, self);
    }

    fn download(&self, path: &Path, address: &str) -> Result<Vec<u8>, Problem> {
        let failed = |cause: String| Problem::new(format_args!("cannot fetch {address} for {}: {cause}", self.module));
        let bytes = download(address, self.timeout).map_err(failed)?;
        // Parsed under its address, so that a fault is not blamed on the stored file.
        let syntax =
            path.extension().map(|extension| format!(" as .{}", extension.to_string_lossy())).unwrap_or_default();
        let parse = |bytes: &[u8]| Document::parse(&format!("{address}{syntax}"), bytes).map(|it| it.value);
        let answer = parse(&bytes)?;
        let stored = match self.addresses.of_stored(path) {
            Some(_) => Disk.read(path).ok().and_then(|stored| parse(&stored).ok()),
            None => None,
        };
        let is_expected = match stored {
            Some(stored) if self.addresses.is_input(path) || is_schema(&stored) => {
                stored == answer || is_schema(&answer)
            }
            // A file that is referred to may be a map of schemas, a parameter, or a page of prose.
            Some(stored) => {
                stored == answer || is_schema(&answer) || shares_a_key(&stored, &answer) || !stored.is_object()
            }
            None => is_schema(&answer) || answer.as_object().is_some_and(|it| it.values().any(Value::is_object)),
        };
        match is_expected {
            true => Ok(bytes),
            false => Err(failed(format!("the answer is not a schema: {}", clipped(&answer.to_string(), 200)))),
        }
    }
}

/// Whether `answer` is meant as a schema. Nearly any object is a valid one, even `{"message": "Not Found"}`.
fn is_schema(answer: &Value) -> bool {
    let mut keys = answer.as_object().into_iter().flat_map(|keywords| keywords.keys());
    is_container(answer) || keys.any(|key| is_structural(key) || ["$schema", "$id", "format"].contains(&key.as_str()))
}

fn shares_a_key(stored: &Value, answer: &Value) -> bool {
    stored.as_object().is_some_and(|members| members.keys().any(|key| answer.get(key).is_some()))
}
