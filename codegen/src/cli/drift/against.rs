//! `exactify drift --against`.

use std::time::Duration;

use super::compare_entry;
use crate::cli::say;
use crate::drift::git::Commit;
use crate::drift::succession::{self, Module};
use crate::drift::{Report, Verdict, Version, baseline};
use crate::error::{Error, printable};
use crate::load::Disk;
use crate::project::{Conversions, Entry, Project};

fn first_file(entry: &Entry) -> String {
    entry.config.source_names().into_iter().next().unwrap_or_default()
}

pub(super) fn reports(project: &Project, reference: &str, budget: Duration) -> Result<Vec<Report>, Error> {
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
    let conversions = Conversions::of(project, &Disk)?;
    // If the commit's own conversions were at fault, this change may be the one that mends them.
    let old_conversions = found.as_ref().and_then(|found| Some((found, Conversions::of(found, &commit).ok()?)));
    for (index, entry) in project.entries.iter().enumerate() {
        let Some(old) = old_entries.iter().find(|old| old.module == entry.module) else {
            let added = Report::one_sided(entry.name(), first_file(entry), Verdict::Added);
            let mut following = succession::reports(project, &conversions, index, budget)?;
            match following.first_mut() {
                Some(first) => first.api = added.api,
                None => following.push(added),
            }
            reports.extend(following);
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
        let mut own = compare_entry(entry, [old, new], old_code, budget)?;
        if let Some(((old_project, old_conversions), first)) = old_conversions.as_ref().zip(own.first_mut())
            && let Some(old_index) = old_project.entries.iter().position(|old| old.module == entry.module)
        {
            let before = Module { project: old_project, conversions: old_conversions, index: old_index };
            succession::compare_conversions(first, [before, Module { project, conversions: &conversions, index }]);
            first.accepted = entry.accept.contains(&first.id);
            let followed =
                |project: &Project, index: usize| project.entries[index].follows.map(|it| project.entries[it].name());
            if followed(old_project, old_index) != followed(project, index)
                || old_project.entries[old_index].edits != entry.edits
            {
                own.extend(succession::reports(project, &conversions, index, budget)?);
            }
        }
        reports.extend(own);
    }
    for old in old_entries.iter().filter(|old| !project.entries.iter().any(|entry| entry.module == old.module)) {
        let accepted: Vec<String> = project.entries.iter().flat_map(|entry| entry.accept.clone()).collect();
        reports.push(Report::one_sided(old.name(), first_file(old), Verdict::Removed).reviewed(&accepted));
    }
    Ok(reports)
}
