//! The files that the arguments name.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::failure::Failure;
use super::folder;
use super::limit::Limit;
use super::progress::Progress;
use crate::audit::input::{Arrays, Input, Record};
use crate::audit::{Finding, Location};

/// In the order that they are read in, which gives each [`Location`] its `file`.
pub(super) struct Files(Vec<Source>);

pub(super) struct Source {
    pub name: String,
    /// `None` for standard input.
    path: Option<PathBuf>,
    /// `None` for a pipe or the like, whose records may be slow to come.
    pub size: Option<u64>,
}

impl Files {
    /// Finds them all before any is read. A file that is named twice is read once, lest its ids seem to repeat.
    pub fn find(arguments: &[PathBuf], limit: &Limit) -> Result<Self, Failure> {
        let mut sources = Vec::new();
        for path in arguments {
            if path.as_os_str() == "-" {
                sources.push(Source { name: "<stdin>".to_owned(), path: None, size: None });
            } else if path.is_dir() {
                for log in folder::logs(path, limit.memory().room())? {
                    sources.push(Source::at(&log)?);
                }
            } else {
                folder::refuse_if_packed(path)?;
                sources.push(Source::at(path)?);
            }
        }
        let mut seen = HashSet::new();
        let identity = |path: &PathBuf| fs::canonicalize(path).unwrap_or_else(|_| path.clone());
        sources.retain(|source| seen.insert(source.path.as_ref().map(identity)));
        Ok(Self(sources))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Source> {
        self.0.iter()
    }

    pub fn progress(&self) -> Progress {
        Progress::new(self.iter().map(|source| source.size).sum())
    }

    /// Hands `take` what `parse` makes of each record of each file.
    ///
    /// The first record may take `room` bytes of memory, and each other what `take` has returned before it.
    pub fn read<T>(
        &self,
        arrays: Arrays,
        progress: &Progress,
        mut room: usize,
        parse: impl Fn(&[u8], Location) -> Result<T, Finding>,
        mut take: impl FnMut(Record<T>) -> Result<usize, Failure>,
    ) -> Result<(), Failure> {
        for (file, source) in (0..).zip(self.iter()) {
            let mut input = Input::new(progress.follow(source.open()?), file, arrays);
            while let Some(record) = input.next_with(room, &parse) {
                room = take(record.map_err(|error| Failure::of(&source.name, error))?)?;
            }
        }
        Ok(())
    }

    pub fn name(&self, at: Location) -> &str {
        self.0.get(at.file as usize).map_or("", |source| &source.name)
    }

    /// `log.jsonl:7`, or `log.json:7[2]` for an item of an array.
    pub fn place(&self, at: Location) -> String {
        format!("{}:{}{}", self.name(at), at.line, at.item.map(|item| format!("[{item}]")).unwrap_or_default())
    }

    pub fn describe(&self, finding: &Finding) -> String {
        let mut line = String::new();
        // Writing to a string cannot fail.
        let _ = finding.write(&mut line, |at| self.place(at));
        line
    }
}

impl Source {
    fn at(path: &Path) -> Result<Self, Failure> {
        let name = path.display().to_string();
        let metadata = fs::metadata(path).map_err(|error| Failure::of(&name, error))?;
        Ok(Self { name, path: Some(path.to_owned()), size: metadata.is_file().then_some(metadata.len()) })
    }

    pub fn open(&self) -> Result<Box<dyn Read>, Failure> {
        Ok(match &self.path {
            Some(path) => Box::new(File::open(path).map_err(|error| Failure::of(&self.name, error))?),
            None => Box::new(io::stdin().lock()),
        })
    }
}
