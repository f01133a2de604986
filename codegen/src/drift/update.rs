//! Takes a changed schema in: over the old file, or as a new revision beside it.

use std::path::{Path, PathBuf};

use toml_edit::{DocumentMut, Item, Table, value};

use super::upstream::Overlay;
use crate::config::{SettingKey, Source};
use crate::error::Problem;
use crate::load::{absolute, split_pointer};
use crate::project::Project;

/// The edits that take fetched schemas in. Nothing is written until all of them are known to generate.
pub(crate) struct Update<'p> {
    project: &'p Project,
    manifest: DocumentMut,
    files: Overlay,
    /// What was done, for the user.
    notes: Vec<String>,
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
    pub fn replace(&mut self, index: usize, fetched: Overlay, stale: &[SettingKey]) -> Result<(), Problem> {
        let mut notes = vec![format!("updated {} in place", self.project.entries[index].name())];
        Self::drop_settings(&mut notes, self.table(index)?, stale);
        self.files.replaced.extend(fetched.replaced);
        self.notes.extend(notes);
        Ok(())
    }

    /// Freezes the entry at `index`, and adds the fetched file as its next revision.
    pub fn add_revision(&mut self, index: usize, fetched: Overlay, stale: &[SettingKey]) -> Result<(), Problem> {
        let (project, entry) = (self.project, &self.project.entries[index]);
        // The two revisions share the files that they refer to, so only the input itself may differ.
        let mut replaced = fetched.replaced;
        let input = entry.config.source_names().pop().unwrap_or_default();
        let bytes = replaced.remove(&absolute(split_pointer(input.as_ref()).0));
        let ([Source::File(path)], Some(bytes), true) = (&entry.config.sources[..], bytes, replaced.is_empty()) else {
            return Err(Problem::new(format_args!(
                "{} has several files, and the change would break it",
                entry.name()
            ))
            .help("add its new revision by hand"));
        };
        let (path, pointer) = split_pointer(path);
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
        let name = path.to_string_lossy().replace('\\', "/") + &pointer.map_or(String::new(), |it| format!("#{it}"));
        (new["path"], new["module"]) = (value(name), value(module));
        Self::drop_settings(&mut notes, &mut new, stale);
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
