//! Fetches schemas from their publishers, and takes a changed one in.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;
use toml_edit::{DocumentMut, Item, Table, value};

use super::download::download;
use crate::config::{SettingKey, Source};
use crate::document::Document;
use crate::error::{Error, Problem, clipped};
use crate::load::{Disk, Files, absolute, load};
use crate::output::without_carriage_returns;
use crate::project::{Entry, Project};
use crate::schema::NOT_ANNOTATIONS;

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
    NOT_ANNOTATIONS.iter().chain(&["$schema", "$id", "format"]).any(|keyword| answer.get(keyword).is_some())
}

/// The edits that take fetched schemas in. Nothing is written until all of them are known to generate.
pub(crate) struct Update<'p> {
    project: &'p Project,
    manifest: DocumentMut,
    files: Overlay,
    /// What was done, for the user.
    pub notes: Vec<String>,
}

impl<'p> Update<'p> {
    pub fn new(project: &'p Project) -> Result<Self, Problem> {
        let manifest = project.text.parse().map_err(|error| Problem::io("edit", &project.file, error))?;
        Ok(Self { project, manifest, files: Overlay::default(), notes: Vec::new() })
    }

    fn table(&mut self, index: usize) -> Result<&mut Table, Problem> {
        let table = self
            .manifest
            .get_mut("schema")
            .and_then(Item::as_array_of_tables_mut)
            .and_then(|tables| tables.get_mut(index));
        table.ok_or_else(|| {
            Problem::io("edit", &self.project.file, "its schemas are not written as `[[schema]]` tables")
        })
    }

    fn drop_settings(notes: &mut Vec<String>, table: &mut Table, settings: &[SettingKey]) {
        for SettingKey { option, key } in settings {
            let option = option.name();
            if let Some(entries) = table.get_mut(option).and_then(Item::as_table_like_mut) {
                entries.remove(key);
            }
            notes.push(format!("left out {option} `{key}`, which no longer fits"));
        }
    }

    /// Stores the fetched files of the entry at `index` over the old ones.
    pub fn replace(&mut self, index: usize, fetched: Overlay, unfit: &[SettingKey]) -> Result<(), Problem> {
        let mut notes = vec![format!("updated {} in place", self.project.entries[index].name())];
        Self::drop_settings(&mut notes, self.table(index)?, unfit);
        self.files.replaced.extend(fetched.replaced);
        self.notes.extend(notes);
        Ok(())
    }

    /// Freezes the entry at `index`, and adds the fetched file as its next revision.
    pub fn add_revision(&mut self, index: usize, fetched: Overlay, unfit: &[SettingKey]) -> Result<(), Problem> {
        let (project, entry) = (self.project, &self.project.entries[index]);
        let ([Source::File(path)], Some(bytes)) = (&entry.config.sources[..], fetched.replaced.into_values().next())
        else {
            return Err(Problem::new(format_args!(
                "{} has several files, and the change would break it",
                entry.name()
            ))
            .help("add its new revision by hand"));
        };
        let revision = |number: u32| (format!("{}_r{number}", unnumbered(&entry.name(), "_r")), revised(path, number));
        let is_free = |(module, path): &(String, PathBuf)| {
            !project.entries.iter().any(|other| other.name() == *module) && !entry.config.base.join(path).exists()
        };
        let (module, path) = (2..u32::MAX).map(revision).find(is_free).unwrap_or_default();

        let mut notes =
            vec![format!("kept {} and marked it frozen; added {module} from {}", entry.name(), path.display())];
        let old = self.table(index)?;
        let mut new = detached(old);
        old["frozen"] = value(true);
        // The front page and the accepted changes belong to the old module.
        new.retain(|key, _| !["doc", "accept"].contains(&key));
        (new["path"], new["module"]) = (value(path.to_string_lossy().replace('\\', "/")), value(module));
        Self::drop_settings(&mut notes, &mut new, unfit);
        if let Some(tables) = self.manifest.get_mut("schema").and_then(Item::as_array_of_tables_mut) {
            tables.push(new);
        }
        self.files.replaced.insert(absolute(&entry.config.base.join(path)), bytes);
        self.notes.extend(notes);
        Ok(())
    }

    /// The files to store, the configuration among them if it changed.
    pub fn finish(mut self) -> (Overlay, Vec<String>) {
        let (text, unchanged) = (self.manifest.to_string(), self.project.text.replace('\r', ""));
        if text.replace('\r', "") != unchanged {
            self.files.replaced.insert(absolute(&self.project.file), text.into_bytes());
        }
        (self.files, self.notes)
    }
}

/// A copy of `table` that has no place in the document yet, and so is written at its end.
fn detached(table: &Table) -> Table {
    let items = table
        .iter()
        .map(|(key, item)| (key, item.as_table().map_or_else(|| item.clone(), |inner| Item::Table(detached(inner)))));
    items.collect()
}

/// `name` without a revision such as `_r2` at its end.
fn unnumbered<'n>(name: &'n str, mark: &str) -> &'n str {
    name.rsplit_once(mark).filter(|(_, number)| number.parse::<u32>().is_ok()).map_or(name, |(stem, _)| stem)
}

/// `0.1.schema.json` as `0.1-r2.schema.json`.
fn revised(path: &Path, number: u32) -> PathBuf {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let stem = crate::plan::words::file_stem(&name);
    path.with_file_name(format!("{}-r{number}{}", unnumbered(stem, "-r"), &name[stem.len()..]))
}
