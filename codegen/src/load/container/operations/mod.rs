//! The operations of a description, for the option `operations`.
//!
//! Each gets a schema of its own: an object with a member for each parameter and for the body. Its struct, builder and
//! checks then come about as any other's. What is left is how each member travels, which is an [`Operation`].

mod binary;
mod media;
mod media_type;
mod parameters;
mod request;
mod responses;
mod statuses;

use std::collections::HashSet;

use serde_json::{Map, Value, json};

pub(crate) use self::statuses::has_no_body;
use super::description::operations_of;
use super::walk::{Walk, plain_reference};
use crate::document::Edit;
use crate::load::catalog::Catalog;
use crate::load::family::Family;
use crate::load::root_of;
use crate::schema::operation::Operation;
use crate::schema::{FileId, Origin};

/// Where in the description the schemas that are written here go.
const HOME: &str = "x-exactify-operations";

/// The module of their types.
pub(crate) const MODULE: &str = "operations";

/// What has been found in all descriptions.
#[derive(Default)]
pub(in crate::load) struct Found {
    pub operations: Vec<Operation>,
    /// The subschemas that stand for bytes.
    pub binaries: HashSet<Origin>,
    /// The values of `only` that name an operation or a tag.
    pub named: HashSet<String>,
}

/// One description, while its operations are read.
struct Describer<'d, 'w, 'c> {
    walk: Walk<'w, 'c>,
    root: Origin,
    is_swagger: bool,
    /// Where each security scheme has its secret, and under which name.
    secrets: Vec<(String, String)>,
    binaries: &'d mut HashSet<Origin>,
}

/// One operation, as it is written.
struct Written {
    origin: Origin,
    /// The parameters of its path.
    shared: Option<Origin>,
    method: String,
    path: String,
    /// The words of its struct's name, which no other operation's has.
    name: String,
}

pub(in crate::load) fn find(catalog: &mut Catalog<'_>, file: FileId, only: &[String], found: &mut Found) {
    let (root, is_swagger) = (root_of(file), catalog.family(file) == Family::Swagger);
    let mut describer =
        Describer { walk: Walk::new(catalog), root, is_swagger, secrets: Vec::new(), binaries: &mut found.binaries };
    describer.find_secrets();
    let (mut names, mut ids) = (HashSet::new(), HashSet::new());
    for (path, item) in describer.walk.members(describer.root.child("paths")) {
        let (operations, shared) =
            if path.starts_with("x-") { continue } else { operations_of(&mut describer.walk, item) };
        for (method, origin) in operations {
            let origin = describer.walk.resolved(origin);
            let value = describer.value(&origin);
            let method = if origin.pointer.contains("/additionalOperations/") { method } else { method.to_uppercase() };
            let stated = value["operationId"].as_str().filter(|&id| ids.insert(id.to_owned()));
            let id = stated.map_or_else(|| format!("{method} {path}"), str::to_owned);
            let name = unique_name(
                &stated.map_or_else(|| format!("{} {path}", method.to_lowercase()), str::to_owned),
                &method,
                &mut names,
            );

            let is_named = |wanted: &&String| names_operation(wanted, value) || letters(wanted) == letters(&id);
            let naming: Vec<&String> = only.iter().filter(is_named).collect();
            if value.is_object() && (only.is_empty() || !naming.is_empty()) {
                found.named.extend(naming.into_iter().cloned());
                let written = Written { origin, shared: shared.clone(), method, path: path.clone(), name };
                found.operations.push(describer.operation(&written, id));
            }
        }
    }
}

/// Whether `wanted`, a value of the option `only`, is the id or a tag of `operation`.
pub(crate) fn names_operation(wanted: &str, operation: &Value) -> bool {
    let labels = operation["tags"].as_array().into_iter().flatten().chain([&operation["operationId"]]);
    labels.filter_map(Value::as_str).any(|label| letters(label) == letters(wanted))
}

fn letters(text: &str) -> String {
    deunicode::deunicode(text).replace(|letter: char| !letter.is_ascii_alphanumeric(), "").to_lowercase()
}

/// `text` as one part of a name such as `operations::list_pets::state`.
fn word(text: &str) -> String {
    /// A type's name is cut off a little later, which must not make two alike.
    const MAX_LETTERS: usize = 68;
    let plain = deunicode::deunicode(text).replace(|letter: char| !letter.is_ascii_alphanumeric(), " ");
    let mut word = plain.split_whitespace().collect::<Vec<_>>().join("_");
    word.truncate(MAX_LETTERS);
    if word.starts_with(|first: char| first.is_ascii_alphabetic()) { word } else { format!("v{word}") }
}

fn unique_name(text: &str, method: &str, taken: &mut HashSet<String>) -> String {
    // The module has an enum `Request`, a module for the parameters that are shared, and these from the prelude.
    const RESERVED: [&str; 9] = ["request", "parameters", "box", "option", "self", "string", "vec", "rt", "rule"];
    let name = word(text);
    let wishes = [name.clone(), format!("{name}_{}", word(&method.to_lowercase()))].into_iter();
    let mut wishes = wishes.chain((2..).map(|number| format!("{name}_v{number}")));
    wishes.find(|wish| !RESERVED.contains(&&*letters(wish)) && taken.insert(letters(wish))).unwrap_or_default()
}

impl Describer<'_, '_, '_> {
    fn value(&self, origin: &Origin) -> &Value {
        self.walk.catalog.value(origin)
    }

    fn warn(&mut self, origin: &Origin, message: impl std::fmt::Display) {
        let warning = self.walk.catalog.problem(origin, message);
        if !self.walk.catalog.warnings.contains(&warning) {
            self.walk.catalog.warnings.push(warning);
        }
    }

    fn find_secrets(&mut self) {
        let components = self.walk.resolved(self.root.child("components"));
        let schemes =
            if self.is_swagger { self.root.child("securityDefinitions") } else { components.child("securitySchemes") };
        for origin in self.walk.members(schemes).into_values() {
            let scheme = self.walk.resolved(origin);
            let [location, name] = ["in", "name"].map(|key| self.value(&scheme)[key].as_str().map(str::to_lowercase));
            self.secrets.extend(location.zip(name));
        }
    }

    fn operation(&mut self, written: &Written, id: String) -> Operation {
        let request = request::describe(self, written);
        let headers = self.secrets.iter().filter(|(location, _)| location == "header");
        Operation {
            id,
            secret_headers: headers.map(|(_, name)| name.clone()).collect(),
            replies: responses::describe(self, written),
            ..request
        }
    }

    /// A schema for the description's root file that refers to the one at `origin`.
    fn reference(&mut self, origin: &Origin) -> Value {
        // One that only refers to another would need a name for its type.
        let reference = plain_reference(self.value(origin)).map(str::to_owned);
        let target = reference.and_then(|reference| self.walk.catalog.follow(origin, "$ref", &reference));
        json!({ "$ref": self.walk.catalog.reference(&self.root, target.as_ref().map_or(origin, |it| &it.origin)) })
    }

    /// Gives the schema at `origin` a name for its type, if it needs one and has none.
    fn suggest_name(&mut self, origin: &Origin, name: &str) {
        let catalog = &mut *self.walk.catalog;
        if !catalog.resources.subschemas.contains_key(origin) {
            catalog.index_referenced(origin);
            catalog.resources.subschemas.insert(origin.clone(), false);
            catalog.files[origin.file.0].names.insert(origin.pointer.clone(), format!("{MODULE}::{name}"));
        }
    }

    /// Where [`add_schema`](Self::add_schema) puts the one called `name`.
    fn place(&self, name: &str) -> Origin {
        self.root.child(HOME).child(format_args!("{MODULE}::{name}"))
    }

    /// Puts `schema` in the description, under a `name` such as `list_pets::OkHeaders`.
    fn add_schema(&mut self, name: &str, schema: Value) -> Origin {
        let (origin, key) = (self.place(name), format!("{MODULE}::{name}"));
        if let Some(Value::Object(root)) = self.walk.catalog.edit(&self.root)
            && let Value::Object(home) = root.entry(HOME).or_insert_with(|| Map::new().into())
        {
            home.insert(key, schema);
        }
        self.suggest_name(&origin, name);
        origin
    }

    /// Has a message about what is at `place` point to `source`.
    fn note_source(&mut self, place: &Origin, source: &Origin) {
        if place.file == source.file {
            let edit = Edit::Derived { pointer: place.pointer.clone(), from: source.pointer.clone() };
            self.walk.catalog.files[place.file.0].document.edits.push(edit);
        }
    }
}
