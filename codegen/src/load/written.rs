//! Descriptions and CRDs as they are written, for a reader that needs more of them than the schemas of their types.

use std::collections::{BTreeMap, HashSet};

use serde_json::Value;

use super::catalog::Catalog;
use super::family::{Family, is_crd, manifests};
use super::files::Files;
use super::inputs::{self, Input};
use super::keywords::is_structural;
use super::{Loaded, load_adjusted, root_of};
use crate::config::Config;
use crate::error::Error;
use crate::schema::{File, FileId, Graph, Origin};

/// The inputs, and every file that their descriptions refer to. Nothing in them has been translated.
pub(crate) struct Written {
    files: Vec<File>,
    pub containers: Vec<Container>,
    references: References,
}

/// For each object with a `$ref`, where that leads, or why it leads nowhere.
type References = BTreeMap<(FileId, String), Result<Origin, String>>;

/// One description, or one CRD.
pub(crate) struct Container {
    /// The label of the input that has it.
    pub input: String,
    /// Whether that input is only one schema in it, as `FILE#/POINTER` is.
    pub has_pointer: bool,
    pub kind: ContainerKind,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ContainerKind {
    Swagger,
    OpenApi30,
    OpenApi31,
    /// AsyncAPI or OpenRPC.
    Messages,
    Crd,
}

/// A schema that need not have a type, such as a parameter's.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Place {
    pub origin: Origin,
    /// Whether it is a parameter or a header of Swagger, which has a schema's keywords among its own.
    pub is_mixed: bool,
}

impl Place {
    /// Whether the member `key` of the object here is a part of the schema.
    pub fn has(&self, key: &str) -> bool {
        !self.is_mixed || ["format", "default"].contains(&key) || key != "required" && is_structural(key)
    }
}

impl Written {
    /// What is wrong with the inputs themselves is left for [`super::load`] to report.
    pub fn read(config: &Config, files: &dyn Files) -> Self {
        let mut catalog = Catalog::new(config, files, Vec::new());
        let inputs = inputs::open(&mut catalog, config, files);
        let containers = inputs.iter().flat_map(|input| containers(&catalog, input)).collect();
        let references = follow_references(&mut catalog, &inputs);
        Self { files: catalog.files, containers, references }
    }

    pub fn files(&self) -> &[File] {
        &self.files
    }

    pub fn file(&self, origin: &Origin) -> &File {
        &self.files[origin.file.0]
    }

    /// What is at `origin`, or else null.
    pub fn value(&self, origin: &Origin) -> &Value {
        self.file(origin).document.value.pointer(&origin.pointer).unwrap_or(&Value::Null)
    }

    /// Where the `$ref` of the object at `origin` leads, or why it cannot be followed. `None` if it has none.
    pub fn target(&self, origin: &Origin) -> Option<&Result<Origin, String>> {
        self.references.get(&(origin.file, origin.pointer.clone()))
    }

    /// Where the references at `origin` and below it lead.
    pub fn targets_within(&self, origin: &Origin) -> impl Iterator<Item = &Origin> {
        // `0` is the character after `/`.
        let [first, end] = ['/', '0'].map(|mark| (origin.file, format!("{}{mark}", origin.pointer)));
        let below = self.references.range(first..end).map(|(_, target)| target);
        self.target(origin).into_iter().chain(below).flatten()
    }

    /// Where `origin` leads, through objects that are only a `$ref`.
    pub fn behind_references(&self, origin: &Origin) -> Origin {
        let (mut origin, mut passed) = (origin, HashSet::new());
        while let Some(Ok(target)) = self.target(origin)
            && self.value(origin).as_object().is_some_and(|members| members.len() == 1)
            && passed.insert(origin)
        {
            origin = target;
        }
        origin.clone()
    }

    /// Adds to `graph` the schemas at `places`, which are then the subjects, in that order.
    pub fn load(&self, graph: Graph, config: &Config, files: &dyn Files, places: &[&Place]) -> Result<Loaded, Error> {
        load_adjusted(
            graph,
            &Config { operations: false, cel: false, only: Vec::new(), ..config.clone() },
            files,
            |catalog, inputs, wanted| {
                follow_references(catalog, inputs);
                wanted.definitions.clear();
                wanted.subjects.clear();
                for place in places {
                    let name = &self.file(&place.origin).document.name;
                    let Some(file) = catalog.ids().find(|file| catalog.files[file.0].document.name == *name) else {
                        continue;
                    };
                    let origin = Origin { file, pointer: place.origin.pointer.clone() };
                    if let Some(Value::Object(members)) = catalog.edit(&origin) {
                        members.retain(|key, _| place.has(key));
                    }
                    let origin = catalog.take_as_root(origin);
                    wanted.definitions.insert(origin.clone());
                    wanted.subjects.push((String::new(), None, origin));
                }
            },
        )
    }
}

fn containers(catalog: &Catalog<'_>, input: &Input) -> Vec<Container> {
    let container = |kind, pointer| Container {
        input: input.label.clone(),
        has_pointer: input.pointer.is_some(),
        kind,
        origin: Origin { file: input.file, pointer },
    };
    match kind_of(catalog.family(input.file)) {
        None => Vec::new(),
        Some(ContainerKind::Crd) => {
            let crds = manifests(catalog.value(&root_of(input.file))).into_iter().filter(|(_, it)| is_crd(it));
            crds.map(|(pointer, _)| container(ContainerKind::Crd, pointer)).collect()
        }
        Some(kind) => vec![container(kind, String::new())],
    }
}

/// What `file` says it is, unless that is a schema.
pub(crate) fn container_kind(file: &Value) -> Option<ContainerKind> {
    kind_of(Family::declared_by(file).ok()??)
}

fn kind_of(family: Family) -> Option<ContainerKind> {
    Some(match family {
        Family::JsonSchema => return None,
        Family::Swagger => ContainerKind::Swagger,
        Family::OpenApi30 => ContainerKind::OpenApi30,
        Family::OpenApi31 => ContainerKind::OpenApi31,
        Family::AsyncApi | Family::OpenRpc => ContainerKind::Messages,
        Family::Kubernetes => ContainerKind::Crd,
    })
}

/// Follows every `$ref` of the descriptions among `inputs`, and every one in what those lead to.
fn follow_references(catalog: &mut Catalog<'_>, inputs: &[Input]) -> References {
    let descriptions = inputs.iter().filter(|it| it.pointer.is_none() && catalog.family(it.file).is_description());
    let mut left: Vec<Origin> = descriptions.map(|input| root_of(input.file)).collect();
    let whole: HashSet<FileId> = left.iter().map(|root| root.file).collect();
    let (mut references, mut walked) = (References::new(), HashSet::new());
    while let Some(start) = left.pop() {
        let mut found = Vec::new();
        find_references(catalog.value(&start), start.clone(), &mut found);
        for (origin, reference) in found {
            // One in an example may well lead nowhere, so it is for the reader to say whether that matters.
            let earlier = std::mem::take(&mut catalog.problems);
            let target = catalog.locate(&origin, "$ref", &reference).map(|target| target.origin);
            let problems = std::mem::replace(&mut catalog.problems, earlier);
            let cause = || problems.first().map_or("its file has an error", |it| it.message()).to_owned();
            if let Some(target) = &target
                && !whole.contains(&target.file)
                && walked.insert(target.clone())
            {
                left.push(target.clone());
            }
            references.entry((origin.file, origin.pointer)).or_insert_with(|| target.ok_or_else(cause));
        }
    }
    references
}

fn find_references(value: &Value, origin: Origin, found: &mut Vec<(Origin, String)>) {
    let has_parts = |value: &Value| value.is_object() || value.is_array();
    match value {
        Value::Object(members) => {
            for (key, member) in members.iter().filter(|(_, member)| has_parts(member)) {
                find_references(member, origin.child(key), found);
            }
            if let Some(Value::String(reference)) = members.get("$ref") {
                found.push((origin, reference.clone()));
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate().filter(|(_, item)| has_parts(item)) {
                find_references(item, origin.child(index), found);
            }
        }
        _ => {}
    }
}
