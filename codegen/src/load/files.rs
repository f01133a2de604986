//! Finds the file behind a reference. Nothing here touches the network.

use std::io;
use std::path::{Component, Path, PathBuf};

use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::Loader;
use super::index::ResourceId;
use crate::config::Source;
use crate::document::{Document, read_limited};
use crate::error::Problem;
use crate::schema::{File, FileId, Origin};

/// Where schema files come from: the disk, or another version of it.
pub(crate) trait Files {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;
}

pub(crate) struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        read_limited(std::fs::File::open(path)?)
    }
}

/// `path` from the root, with no `.` or `..`.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for part in std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).components() {
        match part {
            Component::ParentDir => drop(clean.pop()),
            part => clean.push(part),
        }
    }
    clean
}

fn file_uri(path: &Path) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b':');
    let path = absolute(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED))
}

fn decoded(text: &str) -> PathBuf {
    PathBuf::from(&*percent_decode_str(text).decode_utf8_lossy())
}

/// `reference` without its fragment, resolved against `base`. Characters that authors leave unescaped are allowed.
pub(super) fn resolve(base: &str, reference: &str) -> Option<String> {
    const ESCAPED: &AsciiSet =
        &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'{').add(b'}').add(b'|').add(b'^');
    let address = reference.split('#').next().unwrap_or_default();
    if address.is_empty() {
        return Some(base.to_owned());
    }
    let base = referencing::uri::from_str(base).ok()?;
    let address = utf8_percent_encode(address, ESCAPED).to_string();
    Some(referencing::uri::resolve_against(&base.borrow(), &address).ok()?.as_str().to_owned())
}

impl Loader<'_> {
    pub(super) fn open_source(&mut self, source: &Source) -> Option<FileId> {
        match source {
            Source::File(path) => {
                let path = self.config.base.join(path);
                self.open_path(&path, file_uri(&path)).unwrap_or_else(|cause| {
                    self.problems.push(Problem::io("read", &path, cause));
                    None
                })
            }
            Source::Memory { name, bytes } => {
                self.open_bytes(name, bytes, None, file_uri(&self.config.base.join(name)))
            }
        }
    }

    /// `None` for a file whose problems have been reported.
    fn open_path(&mut self, path: &Path, uri: String) -> io::Result<Option<FileId>> {
        let key = absolute(path);
        if let Some(&file) = self.by_path.get(&key) {
            return Ok(file);
        }
        let bytes = self.files.read(path)?;
        // Marked first, since a meta-schema may name itself.
        self.by_path.insert(key.clone(), None);
        let file = self.open_bytes(&path.to_string_lossy(), &bytes, Some(path.to_owned()), uri);
        self.by_path.insert(key, file);
        Ok(file)
    }

    fn open_bytes(&mut self, name: &str, bytes: &[u8], path: Option<PathBuf>, uri: String) -> Option<FileId> {
        let document = Document::parse(name, bytes).map_err(|problem| self.problems.push(problem)).ok()?;
        Some(self.add_file(document, path, uri))
    }

    pub(super) fn add_file(&mut self, document: Document, path: Option<PathBuf>, uri: String) -> FileId {
        let file = FileId(self.graph.files.len());
        self.graph.files.push(File { document, path, uri, draft: self.inherited_draft });
        self.index_file(file);
        file
    }

    /// The resource at `uri`, which `reference` at `site` led to. `None` once a problem has been reported.
    pub(super) fn retrieve(&mut self, uri: &str, reference: &str, site: &Origin) -> Option<ResourceId> {
        if let Some(&resource) = self.by_uri.get(uri) {
            return Some(resource);
        }
        let file = if let Some(value) = super::meta::built_in(uri) {
            self.add_file(Document::built_in(uri, value), None, uri.to_owned())
        } else {
            let Some(path) = self.path_for(uri, reference, site) else {
                let folder = uri.rsplit_once('/').map_or(uri, |(folder, _)| folder);
                let help = format!(
                    "exactify does not use the network: save the file in a folder, and pass `--map-url {folder}/=FOLDER`"
                );
                self.report(site, format_args!("no local file is known for {uri}"), help);
                return None;
            };
            // A file that names no draft is read in that of the schema which refers to it.
            let outer = std::mem::replace(&mut self.inherited_draft, self.graph[site.file].draft);
            let opened = self.open_path(&path, uri.to_owned());
            self.inherited_draft = outer;
            opened.unwrap_or_else(|cause| {
                let message = format!("cannot read {}, which {reference} refers to: {cause}", path.display());
                self.report(
                    site,
                    message,
                    "correct the reference, or say where its file is with `--map-url PREFIX=FOLDER`",
                );
                None
            })?
        };
        let resource = *self.by_root.get(&Origin { file, pointer: String::new() })?;
        self.by_uri.insert(uri.to_owned(), resource);
        self.retrieved.insert(uri.to_owned(), file);
        Some(resource)
    }

    fn path_for(&self, uri: &str, reference: &str, site: &Origin) -> Option<PathBuf> {
        // In reverse order the longest prefix comes first.
        let mut prefixes = self.config.map_url.iter().rev();
        if let Some((rest, folder)) = prefixes.find_map(|(prefix, folder)| Some((uri.strip_prefix(prefix)?, folder))) {
            let (folder, rest) = (self.config.base.join(folder), decoded(rest.trim_start_matches('/')));
            let inside = rest.components().all(|part| matches!(part, Component::Normal(_)));
            return inside.then(|| if rest.as_os_str().is_empty() { folder } else { folder.join(rest) });
        }
        if let Some(path) = uri.strip_prefix(if cfg!(windows) { "file:///" } else { "file://" }) {
            let path = decoded(path);
            let relative = std::env::current_dir().ok().and_then(|here| Some(path.strip_prefix(here).ok()?.to_owned()));
            return Some(relative.unwrap_or(path));
        }
        // A schema with a web address as its `$id` usually has its neighbours beside it on disk too.
        let address = reference.split('#').next()?;
        let folder = self.graph[site.file].path.as_ref()?.parent()?;
        (!address.contains(':') && !address.starts_with('/')).then(|| folder.join(decoded(address)))
    }
}
