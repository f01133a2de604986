//! Finds the configuration that a commit had, which may have moved since.

use super::git::Commit;
use crate::error::{Error, Problem};
use crate::load::{Files, absolute, relative, split_pointer};
use crate::project::{Entry, Project};

/// The configuration at `project`'s own path, or else the one that the commit has and the working tree has lost.
pub(crate) fn project_at(commit: &Commit, project: &Project) -> Result<Option<Project>, Error> {
    if commit.read_if_present(&project.file)?.is_some() {
        return Project::open(&project.file, commit).map(Some);
    }
    let here = dunce::canonicalize(".").unwrap_or_else(|_| absolute(".".as_ref()));
    let mut candidates = Vec::new();
    for path in commit.files()? {
        let has_usual_name = path.file_name() == project.file.file_name() || path.ends_with("exactify.toml");
        if path.exists() || !has_usual_name && path.extension().is_none_or(|extension| extension != "toml") {
            continue;
        }
        match Project::open(relative(&path, &here).as_ref(), commit) {
            Ok(candidate) => candidates.push(candidate),
            Err(error) if has_usual_name => return Err(error),
            // Another tool's file.
            Err(_) => {}
        }
    }
    let shares_a_module =
        |old: &Project| old.entries.iter().any(|old| project.entries.iter().any(|it| it.module == old.module));
    if candidates.len() > 1 && candidates.iter().any(shares_a_module) {
        candidates.retain(shares_a_module);
    }
    if let [first, second, ..] = &candidates[..] {
        let [file, first, second] = [project, first, second].map(|it| it.file.display());
        let message = format!("the commit has no {file}, which may have been {first} or {second}");
        return Err(Problem::new(message).help("move one configuration in each commit").into());
    }
    Ok(candidates.pop())
}

/// Whether the commit has any of `entry`'s schemas, at the paths that they have now.
pub(crate) fn has_schemas(commit: &Commit, entry: &Entry) -> Result<bool, Problem> {
    for name in entry.config.source_names() {
        let path = split_pointer(name.as_ref()).0;
        if commit.list(path).is_some() || commit.read_if_present(path)?.is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}
