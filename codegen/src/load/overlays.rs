//! Gives each file the actions of the overlays that are for it, as it is opened.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::MAX_PROBLEMS;
use super::files::{Files, absolute, split_pointer};
use crate::config::{Config, Source};
use crate::document::Document;
use crate::error::Problem;
use crate::overlay::{FILE, Overlay};

#[derive(Default)]
pub(super) struct Overlays {
    /// Each with the file that it is for, once the first input has been opened.
    all: Vec<(Overlay, Option<PathBuf>)>,
    /// The files and folders that the user has named as schemas.
    inputs: Vec<PathBuf>,
    opened: HashSet<PathBuf>,
}

impl Overlays {
    pub fn read(config: &Config, storage: &dyn Files, problems: &mut Vec<Problem>) -> Self {
        let mut overlays = Self::default();
        for path in config.overlay_paths() {
            let bytes = storage.read(&path).map_err(|cause| vec![Problem::io("read", &path, cause)]);
            match bytes.and_then(|bytes| Overlay::parse(&path, &bytes)) {
                Ok(overlay) => overlays.all.push((overlay, None)),
                Err(found) => problems.extend(found),
            }
        }
        for source in &config.sources {
            let name = match source {
                Source::File(path) => path.as_path(),
                Source::Memory { name, .. } => name.as_ref(),
            };
            overlays.inputs.push(absolute(&config.base.join(split_pointer(name).0)));
        }
        overlays
    }

    /// Edits `document`, which is the file at `path`.
    pub fn apply(&mut self, path: &Path, document: &mut Document) -> Result<(), Vec<Problem>> {
        let (path, mut problems, mut is_edited) = (absolute(path), Vec::new(), false);
        for (overlay, file) in &mut self.all {
            let file = file.get_or_insert_with(|| file_for(overlay, &self.inputs, &path, document));
            for action in &overlay.actions {
                if action.file.as_deref().map_or_else(|| file.clone(), absolute) == path
                    && problems.len() < MAX_PROBLEMS
                {
                    problems.extend(overlay.apply(action, document).err());
                    is_edited = true;
                }
            }
        }
        if is_edited {
            document.overlaid = Some(document.value.clone());
        }
        self.opened.insert(path);
        if problems.is_empty() { Ok(()) } else { Err(problems) }
    }

    /// Once all files have been opened: a problem for each action that has not reached the file which it is for.
    pub fn misdirected(&self, storage: &dyn Files) -> Vec<Problem> {
        let mut problems = Vec::new();
        for (overlay, file) in &self.all {
            let extends = overlay.extends.as_deref().map(absolute);
            let is_missed = extends.as_ref().is_some_and(|it| Some(it) != file.as_ref() && self.opened.contains(it));
            for action in &overlay.actions {
                // A file that is there may only be left out of this run, as by `FILE#/POINTER`.
                match action.file.as_ref().or(file.as_ref()) {
                    Some(path) if !self.opened.contains(&absolute(path)) && storage.read(path).is_err() => {
                        let message = format!("there is no file {} for this action", path.display());
                        problems.push(overlay.problem(action, FILE, message));
                    }
                    _ if is_missed && action.file.is_none() => {
                        let problem = overlay.problem(action, "target", "`extends` names a file that is no input");
                        problems.push(problem.help(format_args!("name it in each action, by `{FILE}`")));
                    }
                    _ => {}
                }
            }
        }
        problems
    }
}

/// The file that `extends` names, if that is an input or the `first` one mentions it, and else that first one. So an
/// overlay still serves a copy of its description under another name, as drift needs.
fn file_for(overlay: &Overlay, inputs: &[PathBuf], first: &Path, document: &Document) -> PathBuf {
    let is_read = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_referred_to = |line: &str| line.contains("$ref") && line.contains(&*name);
        inputs.iter().any(|input| path.starts_with(input)) || document.text.lines().any(is_referred_to)
    };
    overlay.extends.as_deref().map(absolute).filter(is_read).unwrap_or_else(|| first.to_owned())
}
