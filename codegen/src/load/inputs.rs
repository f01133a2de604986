//! What the user names as a schema: a file, a place in one, or a folder of them.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::catalog::Catalog;
use super::family::is_container;
use super::files::{Files, absolute, split_pointer};
use crate::config::{Config, Source};
use crate::document::Document;
use crate::error::Problem;
use crate::schema::{FileId, Origin};

pub(super) struct Input {
    /// What tells it from the others: its name as given, or for a file in a folder its path from there.
    pub label: String,
    pub file: FileId,
    /// Absent for a whole file.
    pub pointer: Option<String>,
}

/// Opens them all, and follows no reference yet.
pub(super) fn open(catalog: &mut Catalog<'_>, config: &Config, storage: &dyn Files) -> Vec<Input> {
    let mut inputs = Vec::new();
    for source in &config.sources {
        let (label, file, pointer) = match source {
            Source::Memory { name, bytes } => {
                let (path, pointer) = split_pointer(name.as_ref());
                (name.clone(), catalog.open_text(&path.to_string_lossy(), bytes, pointer.is_some()), pointer)
            }
            Source::File(name) => {
                let whole = config.base.join(name);
                if let Some(files) = storage.list(&whole) {
                    inputs.extend(open_folder(catalog, storage, config, &whole, files));
                    continue;
                }
                // A folder's own name may end in `#`.
                let (path, pointer) = match split_pointer(name) {
                    (path, _) if path != name && storage.read(&whole).is_ok() => (name.as_path(), None),
                    split => split,
                };
                let file = catalog.open_input(&config.base.join(path), pointer.is_some());
                (whole.to_string_lossy().into_owned(), file, pointer)
            }
        };
        let Some(file) = file else { continue };
        match pointer.map(|pointer| schema_at(catalog, file, pointer)) {
            Some(None) => {}
            pointer => inputs.push(Input { label, file, pointer: pointer.flatten() }),
        }
    }
    inputs
}

/// `pointer`, which may be escaped as in a reference, if it leads to a schema.
fn schema_at(catalog: &mut Catalog<'_>, file: FileId, pointer: &str) -> Option<String> {
    let value = catalog.value_of(file);
    let spellings = [pointer.to_owned(), percent_decode_str(pointer).decode_utf8_lossy().into_owned()];
    let found = spellings.into_iter().find_map(|pointer| Some((value.pointer(&pointer)?, pointer)));
    let (message, help) = match found {
        Some((Value::Object(_) | Value::Bool(_), pointer)) => return Some(pointer),
        Some(_) => (format!("`#{pointer}` is not a schema"), "point at an object or a boolean"),
        None => (format!("the file has no `#{pointer}`"), "in a pointer, a `/` in a name is `~1` and a `~` is `~0`"),
    };
    catalog.report(&Origin { file, pointer: pointer.to_owned() }, message, help);
    None
}

fn open_folder(
    catalog: &mut Catalog<'_>,
    storage: &dyn Files,
    config: &Config,
    folder: &Path,
    entries: Vec<PathBuf>,
) -> Vec<Input> {
    let overlays: Vec<PathBuf> = config.overlay_paths().map(|path| absolute(&path)).collect();
    let (mut paths, mut left) = (Vec::new(), entries);
    while let Some(path) = left.pop() {
        let extension = path.extension().and_then(|extension| extension.to_str());
        match storage.list(&path) {
            _ if path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")) => {}
            // A link to a folder may lead back here.
            Some(_) if path.is_symlink() => {}
            Some(entries) => left.extend(entries),
            None => paths.extend(matches!(extension, Some("json" | "yaml" | "yml")).then_some(path)),
        }
    }
    paths.retain(|path| !overlays.contains(&absolute(path)));
    paths.sort();
    // Beside a description or CRDs, a file that does not say that it is a schema is a part of those, or none at all.
    let says = |path: &PathBuf| {
        let document = Document::parse(&path.to_string_lossy(), &storage.read(path).ok()?).ok()?;
        Some((is_container(&document.value), document.value.get("$schema").is_some()))
    };
    let said: Vec<Option<(bool, bool)>> = paths.iter().map(says).collect();
    let has_container = said.iter().flatten().any(|&(is_container, _)| is_container);
    if paths.is_empty() {
        catalog.problems.push(Problem::io("read", folder, "it has no `.json`, `.yaml` or `.yml` file"));
    }
    let wanted = paths.iter().zip(said).filter(|(_, said)| !has_container || *said != Some((false, false)));
    let inputs = wanted.filter_map(|(path, _)| {
        let label = path.strip_prefix(folder).unwrap_or(path).to_string_lossy().replace('\\', "/");
        Some(Input { label, file: catalog.open_input(path, false)?, pointer: None })
    });
    inputs.collect()
}
