//! The files that have been opened, and the way from a reference to the subschema that it names.

mod index;

use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::files::{Files, absolute, built_in, file_uri, path_for, resolve};
use super::resources::{Resource, ResourceId, Resources};
use super::{MAX_PROBLEMS, root_of};
use crate::config::{Config, Draft, Source};
use crate::document::Document;
use crate::error::Problem;
use crate::schema::{File, FileId, Origin};

pub(super) struct Catalog<'a> {
    config: &'a Config,
    storage: &'a dyn Files,
    pub files: Vec<File>,
    /// `None` for a file that is still being opened, or that could not be parsed.
    by_path: HashMap<PathBuf, Option<FileId>>,
    pub retrieved: BTreeMap<String, FileId>,
    pub resources: Resources,
    /// The schemas that have yet to be checked against their meta-schema.
    pub unchecked: Vec<Origin>,
    pub problems: Vec<Problem>,
}

/// Where a reference leads.
pub(super) struct Target {
    pub origin: Origin,
    /// The dynamic anchor that it names, which a dynamic reference looks up in its scope first.
    pub dynamic_anchor: Option<String>,
}

impl<'a> Catalog<'a> {
    /// New files are numbered after `earlier` ones, which no reference finds.
    pub fn new(config: &'a Config, storage: &'a dyn Files, earlier: Vec<File>) -> Self {
        Self {
            config,
            storage,
            files: earlier,
            by_path: HashMap::new(),
            retrieved: BTreeMap::new(),
            resources: Resources::default(),
            unchecked: Vec::new(),
            problems: Vec::new(),
        }
    }

    pub fn problem(&self, origin: &Origin, message: impl Display) -> Problem {
        self.files[origin.file.0].document.problem(&origin.pointer, message)
    }

    pub fn report(&mut self, origin: &Origin, message: impl Display, help: impl Display) {
        match self.problems.len() {
            ..MAX_PROBLEMS => self.problems.push(self.problem(origin, message).help(help)),
            MAX_PROBLEMS => self.problems.push(Problem::new(format_args!("stopped after {MAX_PROBLEMS} problems"))),
            _ => {}
        }
    }

    /// The file's value, held apart from the catalog so that it can be walked while the catalog changes.
    pub fn value_of(&self, file: FileId) -> Rc<Value> {
        self.files[file.0].document.value.clone()
    }

    /// `None` once a problem has been reported, here and below.
    pub fn open_source(&mut self, source: &Source) -> Option<FileId> {
        let Config { base, draft, .. } = self.config;
        match source {
            Source::File(path) => {
                let path = base.join(path);
                self.open_path(&path, file_uri(&path), *draft).unwrap_or_else(|cause| {
                    self.problems.push(Problem::io("read", &path, cause));
                    None
                })
            }
            Source::Memory { name, bytes } => {
                let document = self.parse(name, bytes)?;
                Some(self.add_file(File { document, path: None, uri: file_uri(&base.join(name)), draft: *draft }))
            }
        }
    }

    /// Opens the published meta-schema at `uri`, if there is one.
    pub fn open_built_in(&mut self, uri: &str) -> Option<FileId> {
        let document = Document::built_in(uri, built_in(uri)?);
        Some(self.add_file(File { document, path: None, uri: uri.to_owned(), draft: self.config.draft }))
    }

    /// `draft` is for a file that names none.
    fn open_path(&mut self, path: &Path, uri: String, draft: Draft) -> io::Result<Option<FileId>> {
        let key = absolute(path);
        if let Some(&file) = self.by_path.get(&key) {
            return Ok(file);
        }
        let bytes = self.storage.read(path)?;
        // Marked first, since a meta-schema may name itself.
        self.by_path.insert(key.clone(), None);
        let document = self.parse(&path.to_string_lossy(), &bytes);
        let file = document.map(|document| self.add_file(File { document, path: Some(path.to_owned()), uri, draft }));
        self.by_path.insert(key, file);
        Ok(file)
    }

    fn parse(&mut self, name: &str, bytes: &[u8]) -> Option<Document> {
        Document::parse(name, bytes).map_err(|problem| self.problems.push(problem)).ok()
    }

    fn add_file(&mut self, file: File) -> FileId {
        let id = FileId(self.files.len());
        self.files.push(file);
        self.index_file(id);
        id
    }

    /// The resource at `uri`, which the `reference` written at `at` led to.
    fn retrieve(&mut self, uri: &str, reference: &str, at: &Origin) -> Option<ResourceId> {
        if let Some(&resource) = self.resources.by_uri.get(uri) {
            return Some(resource);
        }
        let file = self.open_built_in(uri).or_else(|| self.open_referenced(uri, reference, at))?;
        let resource = self.resources.rooted_at(&root_of(file))?;
        self.resources.by_uri.insert(uri.to_owned(), resource);
        self.retrieved.insert(uri.to_owned(), file);
        Some(resource)
    }

    fn open_referenced(&mut self, uri: &str, reference: &str, at: &Origin) -> Option<FileId> {
        let referrer = &self.files[at.file.0];
        let Some(path) = path_for(self.config, uri, reference, referrer.path.as_deref()) else {
            let folder = uri.rsplit_once('/').map_or(uri, |(folder, _)| folder);
            let help = format!(
                "exactify does not use the network: save the file in a folder, and pass `--map-url {folder}/=FOLDER`"
            );
            self.report(at, format_args!("no local file is known for {uri}"), help);
            return None;
        };
        // A file that names no draft is read in that of the schema which refers to it.
        self.open_path(&path, uri.to_owned(), referrer.draft).unwrap_or_else(|cause| {
            let message = format!("cannot read {}, which {reference} refers to: {cause}", path.display());
            self.report(at, message, "correct the reference, or say where its file is with `--map-url PREFIX=FOLDER`");
            None
        })
    }

    /// Where the `reference` under `keyword` of the subschema at `origin` leads.
    pub fn follow(&mut self, origin: &Origin, keyword: &str, reference: &str) -> Option<Target> {
        let (at, here) = (origin.child(keyword), self.resources.id_of(origin));
        let resource = if reference.starts_with('#') {
            here
        } else if let Some(uri) = resolve(&self.resources[here].uri, reference) {
            self.retrieve(&uri, reference, &at)?
        } else {
            let help = "percent-encode its special characters";
            self.report(&at, format_args!("{reference} is not a URI reference"), help);
            return None;
        };
        let fragment =
            percent_decode_str(reference.split_once('#').map_or("", |(_, fragment)| fragment)).decode_utf8_lossy();
        let Resource { root, anchors, dynamic_anchors, .. } = &self.resources[resource];
        let dynamic_anchor = dynamic_anchors.contains_key(&*fragment).then(|| fragment.clone().into_owned());
        let pointer = match anchors.get(&*fragment) {
            _ if fragment.is_empty() || fragment.starts_with('/') => Some(format!("{}{fragment}", root.pointer)),
            anchor => anchor.cloned(),
        };
        let (file, value) = (root.file, self.value_of(root.file));
        match pointer.and_then(|pointer| Some((value.pointer(&pointer)?, Origin { file, pointer }))) {
            Some((schema @ (Value::Object(_) | Value::Bool(_)), origin)) => {
                self.index_referenced(schema, &origin);
                return Some(Target { origin, dynamic_anchor });
            }
            Some(_) => self.report(&at, format_args!("{reference} is not a schema"), "refer to an object or a boolean"),
            None => {
                let name = &self.files[file.0].document.name;
                let message = format!("the reference {reference} leads nowhere: {name} has no `#{fragment}`");
                self.report(&at, message, "correct the reference, or add what it refers to");
            }
        }
        None
    }
}
