//! The schemas that get a type whether or not anything refers to them.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::catalog::Catalog;
use super::container::{self, Entry, Role, is_map_of_schemas, operations};
use super::family::Family;
use super::inputs::Input;
use super::root_of;
use crate::config::Config;
use crate::document::parent;
use crate::error::Problem;
use crate::schema::operation::Operation;
use crate::schema::{FileId, Origin};

/// What `--kube` makes of a resource's `metadata`.
const OBJECT_META: &str = "::k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta";

#[derive(Default)]
pub(super) struct Wanted {
    /// One for each file that was asked for.
    pub roots: Vec<Origin>,
    pub definitions: IndexSet<Origin>,
    /// Each input's label, with a schema that stands for it and that schema's name if the input has several.
    pub subjects: Vec<(String, Option<String>, Origin)>,
    /// All that the inputs' descriptions and CRDs have, wanted or not.
    pub entries: Vec<Entry>,
    /// The roots that are no schemas, and only stand for their files.
    pub placeholders: HashSet<Origin>,
    /// The roots that the option `only` does not name.
    pub left_out: HashSet<Origin>,
    pub operations: operations::Found,
}

pub(super) fn find(catalog: &mut Catalog<'_>, inputs: &[Input], config: &mut Config) -> Wanted {
    let (mut wanted, mut roots) = (Wanted::default(), IndexMap::<FileId, Origin>::new());
    let mut whole = HashSet::new();
    for (index, Input { label, file, pointer }) in inputs.iter().enumerate() {
        if pointer.is_none() && !whole.insert(*file) {
            continue;
        }
        let entries = container::entries(catalog, *file, pointer.as_deref());
        let is_named = index == 0 && config.root_type.is_some();
        let (root, is_alone) = match (pointer, catalog.family(*file), &entries[..]) {
            (Some(pointer), ..) if is_map_of_schemas(pointer) && entries.iter().any(|it| is_in(it, *file, pointer)) => {
                (root_of(*file), false)
            }
            (Some(pointer), ..) => (catalog.take_as_root(Origin { file: *file, pointer: pointer.clone() }), true),
            (None, Family::JsonSchema, _) => (root_of(*file), true),
            (None, Family::Kubernetes, [first, others @ ..]) => (first.origin.clone(), is_named && others.is_empty()),
            _ => (root_of(*file), false),
        };
        if is_alone {
            wanted.subjects.push((label.clone(), None, root.clone()));
        } else {
            add_contents(&mut wanted, catalog, label, &root, &entries);
            if entries.is_empty() && !config.operations {
                expect_contents(catalog, &root);
            }
            if is_named {
                config.root_type = None;
                let message = "root-type is ignored, since this file has several schemas: name one as `FILE#/POINTER`";
                catalog.warnings.push(catalog.problem(&root_of(*file), message));
            }
        }
        for Entry { origin, .. } in entries.iter().filter(|it| config.kube && matches!(it.role, Role::Resource(_))) {
            let is_wanted = pointer.is_none() || *origin == root;
            let metadata = is_wanted.then(|| container::use_object_meta(catalog, origin)).flatten();
            config.replace.extend(metadata.map(|metadata| (catalog.option_key(&metadata), OBJECT_META.to_owned())));
        }
        wanted.entries.extend(entries);
        if *roots.entry(*file).or_insert_with(|| root.clone()) != root {
            wanted.definitions.insert(root);
        }
    }
    if config.kube && !wanted.entries.iter().any(|entry| matches!(entry.role, Role::Resource(_))) {
        catalog.warnings.push(Problem::new("the option kube has no effect, since no CRD was given"));
    }
    wanted.roots = roots.into_values().collect();
    let defined = catalog.resources.definitions().filter(|origin| whole.contains(&origin.file));
    wanted.definitions.extend(defined.cloned());
    wanted.definitions.retain(|origin| !wanted.roots.contains(origin) && !wanted.placeholders.contains(origin));
    if config.operations {
        find_operations(&mut wanted, catalog, &whole, config);
    }
    wanted
}

/// Those of the descriptions that were asked for `whole`.
fn find_operations(wanted: &mut Wanted, catalog: &mut Catalog<'_>, whole: &HashSet<FileId>, config: &Config) {
    for file in catalog.ids().filter(|file| whole.contains(file)) {
        if catalog.family(file).is_openapi() {
            operations::find(catalog, file, &config.only, &mut wanted.operations);
        }
    }
    if wanted.operations.operations.is_empty() {
        catalog
            .warnings
            .push(Problem::new("the option operations has no effect, since no operation was given or chosen"));
    }
}

/// Whether `entry` is a member of the map at `pointer`, or what one refers to in another file.
fn is_in(entry: &Entry, file: FileId, pointer: &str) -> bool {
    entry.origin.file != file || parent(&entry.origin.pointer) == pointer
}

fn expect_contents(catalog: &mut Catalog<'_>, root: &Origin) {
    if catalog.problems.is_empty() {
        let place = if catalog.family(root.file) == Family::Swagger { "definitions" } else { "components/schemas" };
        let message =
            format!("this description has no schemas: none in `{place}`, and none for a request or a response");
        catalog.report(root, message, "name any other schema in it as `FILE#/POINTER`");
    }
}

fn add_contents(wanted: &mut Wanted, catalog: &mut Catalog<'_>, label: &str, root: &Origin, entries: &[Entry]) {
    if root.pointer.is_empty() {
        wanted.placeholders.insert(root.clone());
    }
    let mut names = HashSet::new();
    for Entry { origin, name, .. } in entries {
        let is_new = wanted.definitions.insert(origin.clone());
        let place = || catalog.option_key(origin);
        // A schema that a body only refers to has no name here, unless no component has it.
        if name.is_some() || is_new {
            let name = name.clone().filter(|name| names.insert(name.clone())).unwrap_or_else(place);
            wanted.subjects.push((label.to_owned(), Some(name), origin.clone()));
        }
    }
}

impl Wanted {
    pub fn origins(&self) -> Vec<Origin> {
        let of_operations = self.operations.operations.iter().flat_map(Operation::schemas);
        self.roots.iter().chain(&self.definitions).chain(of_operations).cloned().collect()
    }

    /// Wants the union of a parent's children in place of that parent. False if no parent is wanted.
    pub fn prefer(&mut self, unions: &IndexMap<Origin, Origin>) -> bool {
        let before = self.origins();
        let preferred = |origin: &Origin| unions.get(origin).unwrap_or(origin).clone();
        self.roots = self.roots.iter().map(preferred).collect();
        self.definitions = self.definitions.iter().map(preferred).collect();
        self.subjects.iter_mut().for_each(|(.., origin)| *origin = preferred(origin));
        self.origins() != before
    }
}

/// Fails if the only input is a file that has nothing to do with JSON Schema, and so would accept anything.
pub(super) fn expect_a_schema(catalog: &mut Catalog<'_>, inputs: &[Input], config: &Config) {
    if let [Input { file, pointer: Some(pointer), .. }] = inputs {
        return expect_no_collection(catalog, &Origin { file: *file, pointer: pointer.clone() }, config);
    }
    let [Input { file, pointer: None, .. }] = inputs else { return };
    let (root, value) = (root_of(*file), catalog.value_of(*file));
    if catalog.family(*file) != Family::JsonSchema || config.root_type.is_some() {
        return;
    }
    let is_manifest = ["apiVersion", "kind"].iter().all(|&key| value[key].is_string());
    let (at, message) = match value.as_object() {
        Some(members) if members.keys().any(|key| super::keywords::is_structural(key) || key.starts_with('$')) => {
            return;
        }
        Some(_) if is_manifest => {
            (root.child("kind"), format!("this is a Kubernetes {}, and not a CRD", value["kind"]))
        }
        Some(members)
            if !members.keys().all(|key| is_annotation(key, &members[key])) && !members.contains_key("format") =>
        {
            let message =
                "this is no JSON Schema, OpenAPI description or CRD: it has no keyword, so it would accept anything";
            (root, message.to_owned())
        }
        _ => return,
    };
    catalog.report(&at, message, "name a schema inside it as `FILE#/POINTER`, or pass `--root-type` if it is one");
}

/// Fails if what a pointer leads to has only objects under names that are no keywords, as `#/paths` has.
fn expect_no_collection(catalog: &mut Catalog<'_>, origin: &Origin, config: &Config) {
    let is_foreign = |(key, value): (&String, &Value)| {
        let is_of_openapi = ["example", "xml", "externalDocs", "discriminator"].contains(&key.as_str());
        value.is_object() && super::keywords::lookup(key).is_none() && !is_annotation(key, value) && !is_of_openapi
    };
    let is_collection = catalog.value(origin).as_object().is_some_and(|it| !it.is_empty() && it.iter().all(is_foreign));
    if is_collection && config.root_type.is_none() && !is_map_of_schemas(&origin.pointer) {
        let help = "name a schema inside it, or pass `--root-type` if it is one";
        catalog.report(origin, "this has no keyword of a schema, so it would accept anything", help);
    }
}

/// Whether a schema that asserts nothing might have this member.
fn is_annotation(key: &str, value: &Value) -> bool {
    #[rustfmt::skip]
    const KNOWN: &[&str] = &[
        "id", "title", "description", "default", "examples", "deprecated", "readOnly", "writeOnly", "contentEncoding",
        "contentMediaType", "contentSchema", "nullable",
    ];
    KNOWN.contains(&key) || key.starts_with("x-") || key == "extends" && value.is_object()
}
