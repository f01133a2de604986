//! Which files of a folder belong to the log, and in what order.

use std::cmp::Reverse;
use std::fs::File;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::failure::Failure;
use super::output::tell;
use crate::audit::RuleId;
use crate::audit::input::{Arrays, Input};
use crate::{Evidence, EvidenceError};

/// A file with one of these is read whatever it holds, so that one with no good record is not passed over.
const EXTENSIONS: [&str; 3] = ["json", "jsonl", "ndjson"];

/// Files that may hold records where they cannot be seen.
const PACKED: [&str; 14] =
    ["7z", "age", "br", "bz2", "gpg", "lz", "lz4", "lzma", "tar", "tgz", "xz", "z", "zip", "zst"];

/// A rotation's place among those of one log, oldest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Age {
    /// `audit.jsonl-20260304`
    Dated(String),
    /// `audit.jsonl.2`, which is older than `audit.jsonl.1`.
    Numbered(Reverse<u16>),
    Current,
}

/// The logs at any depth of `folder`, in the order of their names, and the rotations of each from the oldest.
///
/// A file is left out only after it has been read through, with `room` bytes for a record, and no record was found.
pub(super) fn logs(folder: &Path, room: usize) -> Result<Vec<PathBuf>, Failure> {
    let order = |path: &Path| (rotation(path), path.to_owned());
    let mut logs = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).sort_by(move |a, b| order(a.path()).cmp(&order(b.path()))) {
        let entry = entry.map_err(|error| Failure::Because(error.to_string()))?;
        let path = entry.path();
        if entry.file_type().is_dir() {
            continue;
        }
        refuse_if_packed(path)?;
        if !entry.file_type().is_file() {
            tell(&format!("{}: skipped, as it is not a regular file", path.display()));
        } else if has_extension(&rotation(path).0, &EXTENSIONS) || holds_a_record(path, room)? {
            logs.push(entry.into_path());
        } else {
            tell(&format!("{}: skipped, as it holds no record", path.display()));
        }
    }
    if logs.is_empty() {
        return Err(Failure::of(folder.display(), "no file in this folder holds a record"));
    }
    Ok(logs)
}

pub(super) fn refuse_if_packed(path: &Path) -> Result<(), Failure> {
    if has_extension(&rotation(path).0, &PACKED) {
        return Err(Failure::of(path.display(), "only plain text and gzip are read; unpack this file first"));
    }
    Ok(())
}

/// The file's name without what rotating it has added, and its age.
fn rotation(path: &Path) -> (String, Age) {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let name = name.strip_suffix(".gz").or_else(|| name.strip_suffix(".GZ")).unwrap_or(&name);
    // A counter or a timestamp has no letters but those of `2026-03-04T05Z`, and starts with punctuation.
    let letters = name.trim_end_matches(|c: char| !c.is_alphabetic() || matches!(c, 'T' | 'Z')).len();
    // It follows an extension, so `2026-03` and `part-2` are only names.
    let has_dot = name[..letters].contains('.');
    match name[letters..].split_once(['.', '-', '_']) {
        Some((before, suffix)) if has_dot && suffix.starts_with(|c: char| c.is_ascii_digit()) => {
            let age = suffix.parse().map_or_else(|_| Age::Dated(suffix.to_owned()), |it| Age::Numbered(Reverse(it)));
            (name[..letters + before.len()].to_owned(), age)
        }
        _ => (name.to_owned(), Age::Current),
    }
}

fn has_extension(name: &str, extensions: &[&str]) -> bool {
    name.rsplit_once('.').is_some_and(|(_, own)| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

/// Whether anything in the file resembles evidence, or could not be looked at.
fn holds_a_record(path: &Path, room: usize) -> Result<bool, Failure> {
    let failure = |error| Failure::of(path.display(), error);
    let mut input = Input::new(File::open(path).map_err(failure)?, 0, Arrays::Split);
    while let Some(record) = input.next_with(room, |text, _| Ok(resembles_evidence(text))) {
        match record.map_err(failure)? {
            Ok((_, true)) => return Ok(true),
            Err(finding) if finding.rule != RuleId::LogJson => return Ok(true),
            _ => {}
        }
    }
    Ok(false)
}

fn resembles_evidence(text: &[u8]) -> bool {
    text.trim_ascii_start().starts_with(b"{")
        && !matches!(Evidence::from_json(text), Err(EvidenceError::NotJson(_) | EvidenceError::Unrecognized))
}
