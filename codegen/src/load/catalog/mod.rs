//! The files that have been opened, and the way from a reference to the subschema that it names.

mod index;
mod references;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use percent_encoding::percent_decode_str;
use serde_json::Value;

use self::references::Replacement;
use super::family::Family;
#[cfg(feature = "harness")]
pub(crate) use super::files::fragment;
use super::files::{Files, absolute, built_in, file_uri, path_for, resolve, spellings};
use super::overlays::Overlays;
use super::resources::{Resource, ResourceId, Resources};
use super::translate::Remark;
use super::{MAX_PROBLEMS, root_of};
use crate::config::{Config, Draft};
use crate::document::Document;
use crate::error::Problem;
use crate::schema::{File, FileId, Origin};

pub(super) struct Catalog<'a> {
    config: &'a Config,
    storage: &'a dyn Files,
    overlays: Overlays,
    pub files: Vec<File>,
    /// `None` for a file that is still being opened, or that could not be parsed.
    by_path: HashMap<PathBuf, Option<FileId>>,
    pub retrieved: BTreeMap<String, FileId>,
    pub resources: Resources,
    /// The schemas that have yet to be checked against their meta-schema.
    pub unchecked: Vec<Origin>,
    pub problems: Vec<Problem>,
    pub warnings: Vec<Problem>,
    pub remarks: Vec<Remark>,
    /// Each reference that leads to a missing file, with the key of `replace` that names its target.
    pub replaced: Vec<(Origin, String)>,
    first_file: FileId,
    families: HashMap<FileId, Family>,
    /// The files that are not taken as one schema, so that only what is used of them counts.
    partial: HashSet<FileId>,
    /// Each keyword whose value is a `$ref` that `--lenient` has yet to follow.
    misplaced: Vec<Origin>,
}

/// How a file is read unless it says otherwise.
#[derive(Clone, Copy)]
struct Assumed {
    family: Family,
    draft: Draft,
    /// Whether only a part of it was asked for.
    is_partial: bool,
    /// The home of the file that refers to it.
    home: Option<FileId>,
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
        let mut problems = Vec::new();
        Self {
            config,
            storage,
            overlays: Overlays::read(config, storage, &mut problems),
            first_file: FileId(earlier.len()),
            files: earlier,
            by_path: HashMap::new(),
            retrieved: BTreeMap::new(),
            resources: Resources::default(),
            unchecked: Vec::new(),
            problems,
            warnings: Vec::new(),
            remarks: Vec::new(),
            replaced: Vec::new(),
            families: HashMap::new(),
            partial: HashSet::new(),
            misplaced: Vec::new(),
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

    /// A warning that is given if the subschema at `origin` is used.
    pub fn remark(&mut self, origin: Origin, message: impl Display) {
        self.remarks.push(Remark { origin, message: message.to_string(), help: None });
    }

    /// What is at `origin`, or else null.
    pub fn value(&self, origin: &Origin) -> &Value {
        self.files[origin.file.0].document.value.pointer(&origin.pointer).unwrap_or(&Value::Null)
    }

    pub fn edit(&mut self, origin: &Origin) -> Option<&mut Value> {
        Rc::make_mut(&mut self.files[origin.file.0].document.value).pointer_mut(&origin.pointer)
    }

    /// The files that this catalog has opened.
    pub fn ids(&self) -> impl Iterator<Item = FileId> + use<> {
        (self.first_file.0..self.files.len()).map(FileId)
    }

    pub fn family(&self, file: FileId) -> Family {
        self.families.get(&file).copied().unwrap_or(Family::JsonSchema)
    }

    pub fn is_for_kube(&self) -> bool {
        self.config.kube
    }

    pub fn is_lenient(&self) -> bool {
        self.config.lenient
    }

    pub fn is_partial(&self, file: FileId) -> bool {
        self.partial.contains(&file)
    }

    /// What a `$ref` at `from` has to say to lead to `to`.
    pub fn reference(&self, from: &Origin, to: &Origin) -> String {
        references::between(&self.resources, from, to)
    }

    /// How an option names the place `origin`.
    pub fn option_key(&self, origin: &Origin) -> String {
        let name = if origin.file == self.first_file { "" } else { &self.files[origin.file.0].document.name };
        format!("{}#{}", name.trim_start_matches('/'), origin.pointer)
    }

    fn assumed(&self, is_partial: bool) -> Assumed {
        Assumed { family: Family::JsonSchema, draft: self.config.draft, is_partial, home: None }
    }

    /// `None` once a problem has been reported, here and below.
    pub fn open_input(&mut self, path: &Path, is_partial: bool) -> Option<FileId> {
        self.open_path(path, file_uri(path), self.assumed(is_partial)).unwrap_or_else(|cause| {
            self.problems.push(Problem::io("read", path, cause));
            None
        })
    }

    pub fn open_text(&mut self, name: &str, bytes: &[u8], is_partial: bool) -> Option<FileId> {
        let document = self.parse(name, &self.config.base.join(name), bytes)?;
        self.add_file(document, None, file_uri(&self.config.base.join(name)), self.assumed(is_partial))
    }

    /// Opens the published meta-schema at `uri`, if there is one.
    pub fn open_built_in(&mut self, uri: &str) -> Option<FileId> {
        self.add_file(Document::built_in(uri, built_in(uri)?), None, uri.to_owned(), self.assumed(false))
    }

    fn open_path(&mut self, path: &Path, uri: String, assumed: Assumed) -> io::Result<Option<FileId>> {
        let key = absolute(path);
        if let Some(&file) = self.by_path.get(&key) {
            return Ok(file);
        }
        let bytes = self.storage.read(path)?;
        // Marked first, since a meta-schema may name itself.
        self.by_path.insert(key.clone(), None);
        let document = self.parse(&path.to_string_lossy(), path, &bytes);
        let file = document.and_then(|document| self.add_file(document, Some(path.to_owned()), uri, assumed));
        self.by_path.insert(key, file);
        Ok(file)
    }

    fn parse(&mut self, name: &str, path: &Path, bytes: &[u8]) -> Option<Document> {
        let mut document = Document::parse(name, bytes).map_err(|problem| self.problems.push(problem)).ok()?;
        self.overlays.apply(path, &mut document).map_err(|problems| self.problems.extend(problems)).ok()?;
        Some(document)
    }

    /// For when all files have been opened.
    pub fn check_overlays(&mut self) {
        self.problems.extend(self.overlays.misdirected(self.storage));
    }

    fn add_file(&mut self, document: Document, path: Option<PathBuf>, uri: String, assumed: Assumed) -> Option<FileId> {
        let declared = match Family::declared_by(&document.value) {
            Ok(None) if document.is_stream && !assumed.is_partial => {
                let help = "name one of its documents by its number, as in `FILE#/0`";
                Err(document.problem("/1", "this YAML stream has several documents, and no CRD").help(help))
            }
            other => other.map_err(|refusal| document.problem(refusal.pointer, refusal.message).help(refusal.help)),
        };
        let declared = declared.map_err(|problem| self.problems.push(problem)).ok()?;
        let id = FileId(self.files.len());
        self.files.push(File { document, path, uri, draft: assumed.draft, names: HashMap::new(), home: id });
        self.index_file(id, declared, assumed);
        Some(id)
    }

    /// The file that `reference`, in the file `referrer`, names by `uri`, if it is there.
    fn find_file(&self, uri: &str, reference: &str, referrer: FileId) -> Option<PathBuf> {
        let path = path_for(self.config, uri, reference, self.files[referrer.0].path.as_deref())?;
        spellings(&path).find(|path| self.by_path.contains_key(&absolute(path)) || self.storage.read(path).is_ok())
    }

    /// Whether `uri` is known, or can be read.
    fn can_retrieve(&self, uri: &str, reference: &str, referrer: FileId) -> bool {
        self.resources.by_uri.contains_key(uri)
            || built_in(uri).is_some()
            || self.find_file(uri, reference, referrer).is_some()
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
        let assumed = Assumed {
            family: self.family(at.file),
            draft: referrer.draft,
            is_partial: false,
            home: Some(referrer.home),
        };
        let path = self.find_file(uri, reference, at.file).unwrap_or(path);
        self.open_path(&path, uri.to_owned(), assumed).unwrap_or_else(|cause| {
            let message = format!("cannot read {}, which {reference} refers to: {cause}", path.display());
            self.report(at, message, "correct the reference, or say where its file is with `--map-url PREFIX=FOLDER`");
            None
        })
    }

    /// The subschema that the `reference` under `keyword` of the subschema at `origin` leads to.
    pub fn follow(&mut self, origin: &Origin, keyword: &str, reference: &str) -> Option<Target> {
        if keyword == "$ref" && self.spare(origin, reference).is_some() {
            return None;
        }
        let target = self.locate(origin, keyword, reference)?;
        if !matches!(self.value(&target.origin), Value::Object(_) | Value::Bool(_)) {
            let help = "refer to an object or a boolean";
            self.report(&origin.child(keyword), format_args!("{reference} is not a schema"), help);
            return None;
        }
        self.index_referenced(&target.origin);
        Some(target)
    }

    /// Like [`Self::follow`], for a subschema that may turn out not to be used. If it is, the reader will report it.
    pub fn follow_quietly(&mut self, origin: &Origin, keyword: &str, reference: &str) -> Option<Origin> {
        let reported = self.problems.len();
        let target = self.follow(origin, keyword, reference);
        // A file is parsed once, so its problems could not be found again.
        if target.is_none() && reference.starts_with('#') {
            self.problems.truncate(reported);
        }
        Some(target?.origin)
    }

    /// Takes out the reference at `origin` if its file is missing, and the user has a type of their own for it.
    fn spare(&mut self, origin: &Origin, reference: &str) -> Option<()> {
        let is_candidate = !self.config.replace.is_empty() && !reference.starts_with('#');
        let uri = is_candidate.then(|| resolve(&self.resources.of(origin).uri, reference))??;
        let fragment = reference.split_once('#').map_or("", |(_, fragment)| fragment);
        let file = (&self.files[origin.file.0], origin.file == self.first_file);
        let replacement = references::replacement(self.config, file, origin, (&uri, fragment))
            .filter(|_| !self.can_retrieve(&uri, reference, origin.file))?;
        if let Replacement::Target(key) = replacement {
            self.replaced.push((origin.clone(), key));
        }
        let keywords = self.edit(origin)?.as_object_mut()?;
        let reference = keywords.shift_remove("$ref")?;
        keywords.insert("x-replaced-ref".to_owned(), reference);
        Some(())
    }

    /// Where a reference leads, be that a schema or not.
    pub fn locate(&mut self, origin: &Origin, keyword: &str, reference: &str) -> Option<Target> {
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
        if !fragment.is_empty() && !fragment.starts_with('/') {
            self.index_anchors(resource);
        }
        let Resource { root, anchors, dynamic_anchors, .. } = &self.resources[resource];
        let dynamic_anchor = dynamic_anchors.contains_key(&*fragment).then(|| fragment.clone().into_owned());
        let pointer = match anchors.get(&*fragment) {
            _ if fragment.is_empty() || fragment.starts_with('/') => Some(format!("{}{fragment}", root.pointer)),
            anchor => anchor.cloned(),
        };
        let file = root.file;
        let written = pointer.map(|pointer| Origin { file, pointer });
        let found = written.as_ref().map(|written| self.after_moves(written));
        let File { document, .. } = &self.files[file.0];
        let Some(found) = found.filter(|found| document.value.pointer(&found.pointer).is_some()) else {
            let message = format!("the reference {reference} leads nowhere: {} has no `#{fragment}`", document.name);
            self.report(&at, message, "correct the reference, or add what it refers to");
            return None;
        };
        if keyword == "$ref" && written.as_ref() != Some(&found) {
            // The schema is embedded as it now is, so the reference has to hold there.
            let reference = self.reference(origin, &found);
            self.edit(&at).into_iter().for_each(|written| *written = reference.as_str().into());
        }
        Some(Target { origin: found, dynamic_anchor })
    }
}
