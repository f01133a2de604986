//! Walks a file for its resources, anchors and definitions, before any reference into it is followed.

use std::rc::Rc;

use serde_json::{Map, Value, json};

use super::{Assumed, Catalog, Target, references};
use crate::config::Draft;
use crate::document::{parent, segments};
use crate::load::dialect::Dialect;
use crate::load::family::{Family, is_container};
use crate::load::files::{fragment, resolve};
use crate::load::keywords::subschemas;
use crate::load::resources::{Resource, ResourceId};
use crate::load::root_of;
use crate::load::translate::{
    REFERABLE, Reading, TRY_LENIENT, foreign_format, is_logic, is_nullable, is_openapi_dialect, misplaced_reference,
    moved_pointer, translate,
};
use crate::schema::{FileId, Origin};

/// `$recursiveAnchor` is a dynamic anchor with no name.
const RECURSIVE: &str = "";

impl Catalog<'_> {
    /// `declared` is what the file says it is, if that is a description or CRDs.
    pub(super) fn index_file(&mut self, file: FileId, declared: Option<Family>, assumed: Assumed) {
        let (root, uri) = (root_of(file), self.files[file.0].uri.clone());
        let names_draft = self.value(&root)["$schema"].as_str().is_some_and(|uri| !is_openapi_dialect(uri));
        let family = declared.unwrap_or(if names_draft { Family::JsonSchema } else { assumed.family });
        self.families.insert(file, family);
        if let Some(home) = assumed.home.filter(|_| declared.is_none() && family.is_description()) {
            self.files[file.0].home = home;
        }
        self.partial.extend((assumed.is_partial || family != Family::JsonSchema).then_some(file));
        let dialect = match declared {
            Some(Family::OpenApi31) => Dialect::of(self.draft_of_description(&root)),
            Some(family) => Dialect::of(family.draft()),
            None if family != Family::JsonSchema => Dialect::of(assumed.draft),
            None => {
                self.repair_declared_draft(&root, &uri, assumed.draft);
                self.dialect(&self.value_of(file), &root, &uri, Dialect::of(assumed.draft))
            }
        };
        self.files[file.0].draft = dialect.draft;
        let resource = self.resources.add(uri.clone(), root.clone(), dialect);
        // OpenAPI 3.2 has `$self` where a schema has `$id`.
        let stated = self.value(&root)["$self"].as_str().filter(|_| declared == Some(Family::OpenApi31));
        if let Some(uri) = stated.and_then(|stated| resolve(&uri, stated)) {
            self.resources.by_uri.entry(uri.clone()).or_insert(resource);
            self.resources[resource].uri = uri;
        }
        // What else a description refers to may be a schema, a map of them, or a path's operations.
        if family == Family::JsonSchema {
            self.index_referenced(&root);
        }
    }

    /// Under an unknown keyword, such as OpenAPI's `components`, a schema is only found by a reference to it.
    pub fn index_referenced(&mut self, origin: &Origin) {
        if self.resources.subschemas.contains_key(origin) {
            return;
        }
        let (family, resource) = (self.family(origin.file), self.resources.id_of(origin));
        if let Some(format) = foreign_format(self.value(origin)).filter(|_| family == Family::AsyncApi) {
            let message = format!("this schema is in {format}, and not in JSON Schema");
            self.report(&origin.child("schemaFormat"), message, "convert it, or leave it out by an overlay");
        }
        if family != Family::JsonSchema || self.config.lenient {
            let reading =
                Reading { family, draft: self.resources[resource].dialect.draft, lenient: self.config.lenient };
            let done = |origin: &Origin| self.resources.subschemas.contains_key(origin);
            if let Some(schema) =
                Rc::make_mut(&mut self.files[origin.file.0].document.value).pointer_mut(&origin.pointer)
            {
                translate(schema, origin, reading, &done, &mut self.remarks);
            }
        }
        let file = self.value_of(origin.file);
        self.index(file.pointer(&origin.pointer).unwrap_or(&Value::Null), origin.clone(), resource, true);
        self.unchecked.extend((!self.is_partial(origin.file)).then(|| origin.clone()));
        // While it is held, an edit would copy the file.
        drop(file);
        for keyword in std::mem::take(&mut self.misplaced) {
            self.fill_in(&keyword);
        }
    }

    /// Puts what the `$ref` in the keyword at `at` refers to in its place. Members stay references, each to its own.
    fn fill_in(&mut self, at: &Origin) {
        let Some(reference) = misplaced_reference(self.value(at)).map(str::to_owned) else { return };
        let Some(Target { origin: source, .. }) = self.locate(at, "$ref", &reference) else { return };
        let filled = match (self.value(&source), self.value(at)) {
            (Value::Object(referred), Value::Object(beside)) if at.pointer.ends_with("/properties") => {
                let member = |name: &String| (name.clone(), json!({ "$ref": self.reference(at, &source.child(name)) }));
                let mut members: Map<String, Value> = referred.keys().map(member).collect();
                members.extend(beside.clone().into_iter().filter(|(name, _)| name != "$ref"));
                members.into()
            }
            (referred, _) => referred.clone(),
        };
        self.edit(at).into_iter().for_each(|value| *value = filled.clone());
    }

    /// Where the place that was `written` is, now that `nullable` may have moved a keyword on the way to it.
    pub(super) fn after_moves(&mut self, written: &Origin) -> Origin {
        if !segments(&written.pointer).any(|segment| is_logic(&segment)) {
            return written.clone();
        }
        let moved = |catalog: &Self, pointer: &str| {
            let pointer = moved_pointer(&catalog.files[written.file.0].document.value, pointer);
            Origin { file: written.file, pointer }
        };
        // What encloses the place is translated first, or it would move the place later.
        let ends = written.pointer.match_indices('/').skip(1).map(|(end, _)| end).chain([written.pointer.len()]);
        for prefix in ends.map(|end| &written.pointer[..end]) {
            if prefix.rsplit('/').next().is_some_and(is_logic) {
                let enclosing = moved(self, parent(prefix));
                if is_nullable(self.value(&enclosing)) {
                    self.index_referenced(&enclosing);
                }
            }
        }
        moved(self, &written.pointer)
    }

    /// A reference to an anchor shows that a file which a description refers to is a schema.
    pub(super) fn index_anchors(&mut self, resource: ResourceId) {
        let root = self.resources[resource].root.clone();
        if !is_container(self.value(&root)) {
            self.index_referenced(&root);
        }
    }

    /// Prepares the subschema that the user's pointer names.
    pub fn take_as_root(&mut self, origin: Origin) -> Origin {
        let origin = self.after_moves(&origin);
        let is_in_a_schema =
            self.resources.subschemas.contains_key(&origin) || self.family(origin.file) != Family::JsonSchema;
        if !is_in_a_schema && self.value(&root_of(origin.file)).get("$schema").is_none() {
            // A schema that is a value in some other document, as an MCP tool's is, has its own draft and definitions.
            let (resource, schema) = (self.resources.id_of(&origin), self.value(&origin));
            let draft = schema["$schema"].as_str().and_then(Draft::from_uri).unwrap_or(self.files[origin.file.0].draft);
            let places = references::self_contained(self.value(&root_of(origin.file)), schema, draft);
            for place in places.into_iter().filter(|_| self.value(&origin).get("$id").is_none()).collect::<Vec<_>>() {
                let at = Origin { file: origin.file, pointer: format!("{}{place}", origin.pointer) };
                if let Some(Value::String(reference)) = self.edit(&at) {
                    reference.replace_range(..1, &fragment(&origin.pointer));
                }
            }
            (self.resources[resource].dialect, self.files[origin.file.0].draft) = (Dialect::of(draft), draft);
        }
        self.index_referenced(&origin);
        self.resources.subschemas.insert(origin.clone(), true);
        origin
    }

    /// The draft of the schemas in a description of OpenAPI 3.1.
    fn draft_of_description(&mut self, root: &Origin) -> Draft {
        let (at, default) = (root.child("jsonSchemaDialect"), Family::OpenApi31.draft());
        let Some(uri) = self.value(&at).as_str().filter(|uri| !is_openapi_dialect(uri)) else { return default };
        let (draft, message) = (Draft::from_uri(uri), format!("{uri} is not a supported dialect"));
        match draft {
            None if self.config.lenient => self.warnings.push(self.problem(&at, message + ", so OpenAPI's is assumed")),
            None => self.report(&at, message, format_args!("name a draft of JSON Schema, {TRY_LENIENT}")),
            Some(_) => {}
        }
        draft.unwrap_or(default)
    }

    /// With `--lenient`, puts a draft in place of a file's `$schema` that cannot be read.
    fn repair_declared_draft(&mut self, root: &Origin, uri: &str, assumed: Draft) {
        let at = root.child("$schema");
        let Some(declared) = self.value(root).get("$schema").filter(|_| self.config.lenient) else { return };
        let text = declared.as_str().unwrap_or_default();
        let address = resolve(uri, text).filter(|address| !text.is_empty() && !address.contains("json-schema.org/"));
        if Draft::from_uri(text).is_some() || address.is_some_and(|it| self.can_retrieve(&it, &it, root.file)) {
            return;
        }
        let hints = [
            (["draft-03", "draft-3"], Draft::Draft4),
            (["draft-04", "draft-4"], Draft::Draft4),
            (["draft-05", "draft-5"], Draft::Draft4),
            (["draft-06", "draft-6"], Draft::Draft6),
            (["draft-07", "draft-7"], Draft::Draft7),
            (["2019-09", "draft-08"], Draft::Draft2019_09),
            (["2020-12", "draft/next"], Draft::Draft2020_12),
        ];
        let hinted = hints.into_iter().find(|(hints, _)| hints.iter().any(|hint| text.contains(hint)));
        let draft = hinted.map_or(assumed, |(_, draft)| draft);
        let warning =
            self.problem(&at, format_args!("{declared} names no supported draft, so draft {draft} is assumed"));
        self.warnings.push(warning);
        self.edit(&at).into_iter().for_each(|declared| *declared = draft.uri().into());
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
        if self.config.lenient {
            let keywords = REFERABLE.into_iter().filter(|&keyword| misplaced_reference(&schema[keyword]).is_some());
            self.misplaced.extend(keywords.map(|keyword| origin.child(keyword)));
        }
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
            let help =
                format!("name draft 4, 6, 7, 2019-09 or 2020-12, as in \"{}\", {TRY_LENIENT}", Draft::default().uri());
            self.report(&at, format_args!("{declared} is not a supported draft"), help);
            return inherited;
        };
        if !self.can_retrieve(&address, &address, origin.file) {
            let folder = address.rsplit_once('/').map_or(&*address, |(folder, _)| folder);
            let help = format!("save the meta-schema in a folder and pass `--map-url {folder}/=FOLDER`, {TRY_LENIENT}");
            self.report(&at, format_args!("no local file is known for {address}"), help);
            return inherited;
        }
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
