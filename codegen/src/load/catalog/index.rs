//! Walks a file for its resources, anchors and definitions, before any reference into it is followed.

use serde_json::Value;

use super::Catalog;
use crate::config::Draft;
use crate::load::dialect::Dialect;
use crate::load::files::resolve;
use crate::load::keywords::subschemas;
use crate::load::resources::{Resource, ResourceId};
use crate::load::root_of;
use crate::schema::{FileId, Origin};

/// `$recursiveAnchor` is a dynamic anchor with no name.
const RECURSIVE: &str = "";

impl Catalog<'_> {
    pub(super) fn index_file(&mut self, file: FileId) {
        let (value, root, uri) = (self.value_of(file), root_of(file), self.files[file.0].uri.clone());
        let dialect = self.dialect(&value, &root, &uri, Dialect::of(self.files[file.0].draft));
        self.files[file.0].draft = dialect.draft;
        let resource = self.resources.add(uri, root.clone(), dialect);
        self.index(&value, root.clone(), resource, true);
        self.unchecked.push(root);
    }

    /// Under an unknown keyword, such as OpenAPI's `components`, a schema is only found by a reference to it.
    pub(super) fn index_referenced(&mut self, schema: &Value, origin: &Origin) {
        if !self.resources.subschemas.contains_key(origin) {
            self.index(schema, origin.clone(), self.resources.id_of(origin), true);
            self.unchecked.push(origin.clone());
        }
    }

    fn index(&mut self, schema: &Value, origin: Origin, mut resource: ResourceId, is_definition: bool) {
        let text = |keyword: &str| schema.get(keyword).and_then(Value::as_str);
        let outer = self.resources[resource].dialect;
        let is_root = origin.pointer.is_empty();
        // Up to draft 7 a `$ref` hides its siblings. Authors rely on the `$id` of a file all the same.
        let is_hidden = outer.draft <= Draft::Draft7 && text("$ref").is_some() && !is_root;
        let declared = text("$schema").and_then(Draft::from_uri).unwrap_or(outer.draft);
        let id = text(if declared == Draft::Draft4 { "id" } else { "$id" }).filter(|_| !is_hidden);

        match id.filter(|id| !id.starts_with('#')).and_then(|id| resolve(&self.resources[resource].uri, id)) {
            Some(uri) if is_root => {
                self.resources.by_uri.entry(uri.clone()).or_insert(resource);
                self.resources[resource].uri = uri;
            }
            Some(uri) => {
                let dialect = self.dialect(schema, &origin, &uri, outer);
                resource = self.resources.add(uri, origin.clone(), dialect);
                self.unchecked.extend((dialect.draft != outer.draft).then(|| origin.clone()));
            }
            None => {}
        }
        add_anchors(&mut self.resources[resource], schema, &origin, id);

        self.resources.subschemas.insert(origin.clone(), is_definition);
        for (path, subschema, is_definition) in subschemas(schema, self.resources[resource].dialect.draft) {
            let origin = Origin { file: origin.file, pointer: format!("{}{path}", origin.pointer) };
            self.index(subschema, origin, resource, is_definition);
        }
    }

    /// The dialect of the resource `schema`, whose address is `uri`.
    fn dialect(&mut self, schema: &Value, origin: &Origin, uri: &str, inherited: Dialect) -> Dialect {
        let Some(declared) = schema.get("$schema").and_then(Value::as_str) else { return inherited };
        if let Some(draft) = Draft::from_uri(declared) {
            return Dialect::of(draft);
        }
        let at = origin.child("$schema");
        let Some(address) = resolve(uri, declared).filter(|address| !address.contains("://json-schema.org/")) else {
            let help = format!("name draft 4, 6, 7, 2019-09 or 2020-12, as in \"{}\"", Draft::default().uri());
            self.report(&at, format_args!("{declared} is not a supported draft"), help);
            return inherited;
        };
        let Some(meta_schema) = self.retrieve(&address, &address, &at) else { return inherited };
        let Resource { root, dialect, .. } = &self.resources[meta_schema];
        let file = self.value_of(root.file);
        let Some(Value::Object(vocabularies)) = file.pointer(&root.child("$vocabulary").pointer) else {
            return Dialect::of(dialect.draft);
        };
        let (dialect, unknown) = Dialect::with_vocabularies(dialect.draft, vocabularies);
        for vocabulary in unknown {
            let message = format!("the meta-schema requires the unknown vocabulary {vocabulary}");
            self.report(&at, message, "mark it `false` in `$vocabulary` if its keywords may be ignored");
        }
        dialect
    }
}

/// Up to draft 7 an anchor is the fragment of an `id`.
fn add_anchors(resource: &mut Resource, schema: &Value, origin: &Origin, id: Option<&str>) {
    let text = |keyword: &str| schema.get(keyword).and_then(Value::as_str);
    let (plain, dynamic) = match resource.dialect.draft {
        Draft::Draft2020_12 => (text("$anchor"), text("$dynamicAnchor")),
        Draft::Draft2019_09 => {
            let is_recursive = resource.root == *origin && schema.get("$recursiveAnchor") == Some(&Value::Bool(true));
            (text("$anchor"), is_recursive.then_some(RECURSIVE))
        }
        _ => (id.and_then(|id| Some(id.split_once('#')?.1)), None),
    };
    let here = |name: &str| (name.to_owned(), origin.pointer.clone());
    resource.anchors.extend(plain.into_iter().chain(dynamic).map(here));
    resource.dynamic_anchors.extend(dynamic.map(here));
}
