//! Finds the resources, anchors and definitions of a file, and follows references among them.

use std::collections::{BTreeMap, HashMap};

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::files::resolve;
use super::meta::Dialect;
use super::vocabulary::subschemas;
use super::{Loader, Scope};
use crate::Draft;
use crate::document::parent;
use crate::schema::{FileId, NodeId, Origin};

/// `$recursiveAnchor` is a dynamic anchor with no name.
const RECURSIVE: &str = "";

#[derive(Clone, Copy)]
pub(super) struct ResourceId(usize);

/// A schema with an address of its own: a file, or a subschema with an `$id`.
pub(super) struct Resource {
    uri: String,
    root: Origin,
    pub dialect: Dialect,
    anchors: HashMap<String, String>,
    pub dynamic_anchors: BTreeMap<String, String>,
}

impl Loader<'_> {
    pub(super) fn index_file(&mut self, file: FileId) {
        let (value, root) = (self.value_of(file), Origin { file, pointer: String::new() });
        let uri = self.graph[file].uri.clone();
        let dialect = self.dialect(&value, &root, &uri, Dialect::of(self.graph[file].draft));
        self.graph.files[file.0].draft = dialect.draft;
        let resource = self.add_resource(uri, root.clone(), dialect);
        self.index(&value, root.clone(), resource, true);
        self.check_against_meta_schema(&value, &root);
    }

    fn add_resource(&mut self, uri: String, root: Origin, dialect: Dialect) -> ResourceId {
        let id = ResourceId(self.resources.len());
        self.by_uri.entry(uri.clone()).or_insert(id);
        self.by_root.insert(root.clone(), id);
        self.resources.push(Resource { uri, root, dialect, anchors: HashMap::new(), dynamic_anchors: BTreeMap::new() });
        id
    }

    fn index(&mut self, schema: &Value, origin: Origin, mut resource: ResourceId, is_definition: bool) {
        let text = |keyword: &str| schema.get(keyword).and_then(Value::as_str);
        let outer = self.resources[resource.0].dialect;
        let is_root = origin.pointer.is_empty();
        // Up to draft 7 a `$ref` hides its siblings. Authors rely on a file's own `$id` all the same.
        let hidden = outer.draft <= Draft::Draft7 && text("$ref").is_some() && !is_root;
        let own_draft = text("$schema").and_then(Draft::from_uri).unwrap_or(outer.draft);
        let id = text(if own_draft == Draft::Draft4 { "id" } else { "$id" }).filter(|_| !hidden);

        if let Some(uri) =
            id.filter(|id| !id.starts_with('#')).and_then(|id| resolve(&self.resources[resource.0].uri, id))
        {
            if is_root {
                self.by_uri.entry(uri.clone()).or_insert(resource);
                self.resources[resource.0].uri = uri;
            } else {
                let dialect = self.dialect(schema, &origin, &uri, outer);
                resource = self.add_resource(uri, origin.clone(), dialect);
                if dialect.draft != outer.draft {
                    self.check_against_meta_schema(schema, &origin);
                }
            }
        }

        let own = &mut self.resources[resource.0];
        let draft = own.dialect.draft;
        let (plain, dynamic) = match draft {
            Draft::Draft2020_12 => (text("$anchor"), text("$dynamicAnchor")),
            Draft::Draft2019_09 => {
                let recursive = own.root == origin && schema.get("$recursiveAnchor") == Some(&Value::Bool(true));
                (text("$anchor"), recursive.then_some(RECURSIVE))
            }
            _ => (id.and_then(|id| Some(id.split_once('#')?.1)), None),
        };
        own.anchors.extend(plain.into_iter().chain(dynamic).map(|name| (name.to_owned(), origin.pointer.clone())));
        own.dynamic_anchors.extend(dynamic.map(|name| (name.to_owned(), origin.pointer.clone())));

        self.indexed.insert(origin.clone(), is_definition);
        for (path, sub, is_definition) in subschemas(schema, draft) {
            self.index(
                sub,
                Origin { file: origin.file, pointer: format!("{}{path}", origin.pointer) },
                resource,
                is_definition,
            );
        }
    }

    fn resource_id_of(&self, origin: &Origin) -> ResourceId {
        let mut enclosing = origin.clone();
        loop {
            match self.by_root.get(&enclosing) {
                Some(&id) => return id,
                // Every file's root is a resource, so this ends there.
                None => enclosing.pointer.truncate(parent(&enclosing.pointer).len()),
            }
        }
    }

    pub(super) fn resource_of(&self, origin: &Origin) -> &Resource {
        &self.resources[self.resource_id_of(origin).0]
    }

    /// The root of the resource at `uri`, as a `$schema` at `site` names it.
    pub(super) fn meta_schema(&mut self, uri: &str, site: &Origin) -> Option<Origin> {
        let resource = self.retrieve(uri, uri, site)?;
        Some(self.resources[resource.0].root.clone())
    }

    /// The node that the reference under `keyword` of the subschema at `origin` leads to.
    pub(super) fn follow(&mut self, origin: &Origin, keyword: &str, reference: &str, scope: &Scope) -> Option<NodeId> {
        let site = origin.child(keyword);
        let here = self.resource_id_of(origin);
        let resource = if reference.starts_with('#') {
            here
        } else if let Some(uri) = resolve(&self.resources[here.0].uri, reference) {
            self.retrieve(&uri, reference, &site)?
        } else {
            self.report(
                &site,
                format_args!("{reference} is not a URI reference"),
                "percent-encode its special characters",
            );
            return None;
        };
        let fragment =
            percent_decode_str(reference.split_once('#').map_or("", |(_, fragment)| fragment)).decode_utf8_lossy();
        let Resource { root, anchors, dynamic_anchors, .. } = &self.resources[resource.0];
        if keyword != "$ref" && dynamic_anchors.contains_key(&*fragment) {
            self.lookups.push((origin.clone(), fragment.clone().into_owned()));
            if let Some(target) = scope.get(&*fragment) {
                return Some(self.node_at(target.clone(), scope));
            }
        }
        let pointer = match anchors.get(&*fragment) {
            _ if fragment.is_empty() || fragment.starts_with('/') => Some(format!("{}{fragment}", root.pointer)),
            anchor => anchor.cloned(),
        };
        let (file, value) = (root.file, self.value_of(root.file));
        let found = pointer.and_then(|pointer| Some((value.pointer(&pointer)?, Origin { file, pointer })));
        match found {
            Some((schema @ (Value::Object(_) | Value::Bool(_)), target)) => {
                // Under an unknown keyword, such as OpenAPI's `components`, a schema is only found by its references.
                if !self.indexed.contains_key(&target) {
                    self.index(schema, target.clone(), self.resource_id_of(&target), true);
                    self.check_against_meta_schema(schema, &target);
                }
                return Some(self.node_at(target, scope));
            }
            Some(_) => {
                self.report(&site, format_args!("{reference} is not a schema"), "refer to an object or a boolean")
            }
            None => {
                let message = format!(
                    "the reference {reference} leads nowhere: {} has no `#{fragment}`",
                    self.graph[file].document.name
                );
                self.report(&site, message, "correct the reference, or add what it refers to");
            }
        }
        None
    }
}
