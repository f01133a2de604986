//! Takes a changed schema in: over the old file, or as a new version beside it.

use std::path::PathBuf;
use std::time::Duration;

use toml_edit::{DocumentMut, Item, Table, Value, value};

use super::proposals::Proposals;
use super::stated_version::{Stated, names, stated};
use super::upstream::Replaced;
use super::{Report, Version, compare};
use crate::config::{SettingKey, Source};
use crate::conversion::{Edits, Pair};
use crate::error::{Error, Problem};
use crate::load::{Disk, Files, absolute, load, split_pointer};
use crate::project::Project;
use crate::schema::File;

/// The keys that belong to one module, and are not copied to the next version.
const OWN_KEYS: [&str; 7] = ["doc", "accept", "follows", "renamed", "dropped", "filled", "filled-with-null"];

/// A schema as its publisher has it now.
pub(crate) struct Draft<'a> {
    pub files: Replaced,
    /// Where it came from, if that is a new address.
    pub address: Option<&'a str>,
    /// The settings that no longer fit.
    pub stale: &'a [SettingKey],
    /// How it differs from the stored version.
    pub reports: &'a [Report],
}

/// The edits that take fetched schemas in. Nothing is written until all of them are known to generate.
pub(crate) struct Update<'p> {
    project: &'p Project,
    manifest: DocumentMut,
    files: Replaced,
    /// What was done, for the user.
    notes: Vec<String>,
}

impl<'p> Update<'p> {
    pub fn new(project: &'p Project) -> Result<Self, Problem> {
        let manifest = project.text.parse().map_err(|error| Problem::io("edit", &project.file, error))?;
        Ok(Self { project, manifest, files: Replaced::default(), notes: Vec::new() })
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

    /// Moves each stale setting along with its member, if that is renamed, and else leaves it out.
    fn refit_settings(notes: &mut Vec<String>, table: &mut Table, stale: &[SettingKey], proposals: &Proposals) {
        for SettingKey { option, key } in stale {
            let option = option.name();
            let Some(entries) = table.get_mut(option).and_then(Item::as_table_like_mut) else { continue };
            match entries.remove(key).zip(proposals.moved(key)) {
                Some((setting, moved)) => drop(entries.insert(&moved, setting)),
                None => notes.push(format!("left out {option} `{key}`, which no longer fits")),
            }
        }
    }

    /// Takes in the draft for the entry at `index`: as a new version if it `breaks` or says that it is one.
    pub fn take(&mut self, index: usize, draft: Draft<'_>, breaks: bool) -> Result<(), Error> {
        let entry = &self.project.entries[index];
        let versions = [&Disk as &dyn Files, &draft.files].map(|files| Version { config: &entry.config, files });
        let (both, has_one_root) = Pair::load(versions)?;
        let stated = stated(&both, entry.module.last().map_or("", String::as_str));
        let is_reviewed = draft.reports.iter().any(|report| report.accepted);
        // A description's `info.version` goes up with every edit, and is no new format.
        let is_new_format = stated.is_some() && has_one_root && entry.family().is_some() && !is_reviewed;
        if !draft.files.replaced.is_empty() && (breaks || is_new_format || entry.frozen) {
            let mut proposals = Proposals::default();
            if has_one_root {
                // The questions come from the list of changes, which needs no time for proofs.
                proposals =
                    Proposals::new(&both, &compare("", versions, None, Some(&Edits::default()), Duration::ZERO)?);
            }
            return Ok(self.add_version(index, draft, &proposals, stated.as_ref())?);
        }
        let mut notes = vec![format!("updated {} in place", entry.name())];
        let table = self.table(index)?;
        if let Some(address) = draft.address {
            table["upstream"] = value(address);
        }
        Self::refit_settings(&mut notes, table, draft.stale, &Proposals::default());
        self.files.replaced.extend(draft.files.replaced);
        self.notes.extend(notes);
        Ok(())
    }

    /// Freezes the entry at `index`, and adds the fetched file as the version that follows it.
    fn add_version(
        &mut self,
        index: usize,
        draft: Draft<'_>,
        proposals: &Proposals,
        stated: Option<&Stated>,
    ) -> Result<(), Problem> {
        let (project, entry) = (self.project, &self.project.entries[index]);
        // The two versions share the files that they refer to, so only the input itself may differ.
        let mut replaced = draft.files.replaced;
        let input = entry.config.source_names().pop().unwrap_or_default();
        let old_file = absolute(split_pointer(input.as_ref()).0);
        let bytes = replaced.remove(&old_file);
        let ([Source::File(path)], Some(bytes), true) = (&entry.config.sources[..], bytes, replaced.is_empty()) else {
            return Err(Problem::new(format_args!(
                "{} has several files, and the change would break it",
                entry.name()
            ))
            .help("add its new version by hand"));
        };
        let (path, pointer) = split_pointer(path);
        let is_free = |(module, path): &(String, PathBuf)| {
            !project.entries.iter().any(|other| other.name() == *module) && !entry.config.base.join(path).exists()
        };
        let (module, path) = names(&entry.name(), path, stated).find(is_free).unwrap_or_default();

        let mut moved = entry.config.clone();
        let name = path.to_string_lossy().replace('\\', "/") + &pointer.map_or(String::new(), |it| format!("#{it}"));
        moved.sources = vec![Source::File(name.clone().into())];
        self.files.replaced.insert(absolute(&entry.config.base.join(&path)), bytes);
        let is_old = |file: &File| file.path.as_deref().map(absolute) == Some(old_file.clone());
        if load(&moved, &self.files).is_ok_and(|loaded| loaded.graph.files.iter().any(is_old)) {
            let message = format!(
                "the new draft of {} refers to itself by its file's name, which stays the old one's",
                entry.name()
            );
            return Err(Problem::new(message).help("add its new version by hand, in a folder of its own"));
        }

        let mut notes =
            vec![format!("kept {} and marked it frozen; added {module} from {}", entry.name(), path.display())];
        notes
            .extend(proposals.renamed.iter().map(|(key, to)| format!("took `{key}` as renamed to `{to}`: check that")));
        notes
            .extend(proposals.doubtful.keys().map(|key| format!("`{key}` may have been renamed: say so in `renamed`")));
        notes.extend(
            proposals.unfilled.iter().map(|key| format!("`{key}` is now required: give it a value in `filled`")),
        );
        let old = self.table(index)?;
        let mut new = detached(old);
        old["frozen"] = value(true);
        new.retain(|key, _| !OWN_KEYS.contains(&key));
        (new["path"], new["module"]) = (value(name), value(module));
        if let Some(address) = draft.address {
            new["upstream"] = value(address);
        }
        // The document's model has no comment that stands alone, so the proposals go in as text after this value.
        new["follows"] = value(Value::from(entry.name()).decorated(" ", proposals.text()));
        Self::refit_settings(&mut notes, &mut new, draft.stale, proposals);
        // Comments at the end of the file belong to the table that is last so far.
        let trailing = self.manifest.trailing().as_str().unwrap_or_default().to_owned();
        new.decor_mut().set_prefix(trailing + "\n");
        self.manifest.set_trailing("");
        if let Some(tables) = self.manifest.get_mut("schema").and_then(Item::as_array_of_tables_mut) {
            tables.push(new);
        }
        self.notes.extend(notes);
        Ok(())
    }

    /// The files to store, the configuration among them if it changed.
    pub fn finish(mut self) -> (Replaced, Vec<String>) {
        let (text, unchanged) = (self.manifest.to_string(), self.project.text.replace('\r', ""));
        if text.replace('\r', "") != unchanged {
            let text =
                if self.project.text.contains("\r\n") { text.replace('\r', "").replace('\n', "\r\n") } else { text };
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
