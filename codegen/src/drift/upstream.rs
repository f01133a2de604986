//! Fetches schemas from their publishers.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;

use super::download::download;
use crate::document::Document;
use crate::error::{Error, Problem, clipped};
use crate::load::{Disk, Files, absolute, is_container, is_structural, load};
use crate::output::without_carriage_returns;
use crate::project::Entry;

/// Some files replaced, and the rest as on disk.
#[derive(Default)]
pub(crate) struct Overlay {
    pub replaced: HashMap<PathBuf, Vec<u8>>,
    /// If given, the only other files that may be read: a fetched schema must not choose files on this machine.
    allowed: Option<Vec<PathBuf>>,
}

impl Files for Overlay {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.replaced.get(&absolute(path)) {
            Some(bytes) => Ok(bytes.clone()),
            None if self.allowed.as_ref().is_none_or(|allowed| allowed.contains(&absolute(path))) => Disk.read(path),
            None => Err(io::Error::other("the stored version does not refer to it; take this change in by hand")),
        }
    }
}

/// An entry's files as their publisher has them now. Only those that differ are replaced.
pub(crate) fn fetch(entry: &Entry, timeout: Duration) -> Result<Overlay, Error> {
    let loaded = load(&entry.config, &Disk)?;
    let allowed = loaded.graph.files.iter().filter_map(|file| file.path.as_deref()).map(absolute).collect();
    let mut overlay = Overlay { replaced: HashMap::new(), allowed: Some(allowed) };
    let files = loaded.roots.iter().filter_map(|&root| Some(&loaded.graph[loaded.graph[root].origin.as_ref()?.file]));
    for (index, file) in files.enumerate() {
        let Some(path) = &file.path else { continue };
        let id = ["$id", "id"].into_iter().find_map(|keyword| file.document.value.get(keyword)?.as_str());
        let address = entry.upstream.as_deref().filter(|_| index == 0).or(id);
        let Some(address) = address.filter(|address| address.starts_with("https://") || address.starts_with("http://"))
        else {
            let help = "set `upstream` for it in the configuration, or `frozen = true` if it has no publisher";
            return Err(Problem::new("the schema has no web address as its `$id`")
                .in_file(&file.document.name)
                .help(help)
                .into());
        };
        let failed = |cause: String| Problem::new(format_args!("cannot fetch {address} for {}: {cause}", entry.name()));
        let bytes = download(address, timeout).map_err(failed)?;
        // Parsed under its address, so that a fault is not blamed on the stored file.
        let syntax =
            path.extension().map(|extension| format!(" as .{}", extension.to_string_lossy())).unwrap_or_default();
        let answer = Document::parse(&format!("{address}{syntax}"), &bytes)?.value;
        if answer != file.document.value && !is_schema(&answer) {
            return Err(failed(format!("the answer is not a schema: {}", clipped(&answer.to_string(), 200))).into());
        }
        if Disk.read(path).is_ok_and(|stored| without_carriage_returns(&stored) != without_carriage_returns(&bytes)) {
            overlay.replaced.insert(absolute(path), bytes);
        }
    }
    Ok(overlay)
}

/// Whether `answer` is meant as a schema. Nearly any object is a valid one, even `{"message": "Not Found"}`.
fn is_schema(answer: &Value) -> bool {
    let mut keys = answer.as_object().into_iter().flat_map(|keywords| keywords.keys());
    is_container(answer) || keys.any(|key| is_structural(key) || ["$schema", "$id", "format"].contains(&key.as_str()))
}
