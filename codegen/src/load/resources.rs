//! The table of schemas that have an address, and of the subschemas that have been found in them.

use std::collections::{BTreeMap, HashMap};
use std::ops::{Index, IndexMut};

use indexmap::IndexMap;

use super::dialect::Dialect;
use crate::document::parent;
use crate::schema::Origin;

#[derive(Clone, Copy)]
pub(super) struct ResourceId(usize);

/// A schema with an address: a file, or a subschema with an `$id`.
pub(super) struct Resource {
    pub uri: String,
    pub root: Origin,
    pub dialect: Dialect,
    /// The pointer of each anchor, dynamic ones included.
    pub anchors: HashMap<String, String>,
    pub dynamic_anchors: BTreeMap<String, String>,
}

#[derive(Default)]
pub(super) struct Resources {
    all: Vec<Resource>,
    pub by_uri: HashMap<String, ResourceId>,
    by_root: HashMap<Origin, ResourceId>,
    /// Every subschema that has been found, and whether it is a definition or a file's root.
    pub subschemas: IndexMap<Origin, bool>,
}

impl Resources {
    pub fn add(&mut self, uri: String, root: Origin, dialect: Dialect) -> ResourceId {
        let id = ResourceId(self.all.len());
        self.by_uri.entry(uri.clone()).or_insert(id);
        self.by_root.insert(root.clone(), id);
        self.all.push(Resource { uri, root, dialect, anchors: HashMap::new(), dynamic_anchors: BTreeMap::new() });
        id
    }

    pub fn rooted_at(&self, origin: &Origin) -> Option<ResourceId> {
        self.by_root.get(origin).copied()
    }

    /// The innermost resource that `origin` is in.
    pub fn id_of(&self, origin: &Origin) -> ResourceId {
        let mut enclosing = origin.clone();
        loop {
            match self.rooted_at(&enclosing) {
                Some(id) => return id,
                // Every file's root is a resource, so this ends there.
                None => enclosing.pointer.truncate(parent(&enclosing.pointer).len()),
            }
        }
    }

    pub fn of(&self, origin: &Origin) -> &Resource {
        &self[self.id_of(origin)]
    }

    /// The definitions found so far, in the order written.
    pub fn definitions(&self) -> impl Iterator<Item = &Origin> {
        let named = self.subschemas.iter().filter_map(|(origin, is_definition)| is_definition.then_some(origin));
        named.filter(|origin| !origin.pointer.is_empty())
    }
}

impl Index<ResourceId> for Resources {
    type Output = Resource;

    fn index(&self, id: ResourceId) -> &Resource {
        &self.all[id.0]
    }
}

impl IndexMut<ResourceId> for Resources {
    fn index_mut(&mut self, id: ResourceId) -> &mut Resource {
        &mut self.all[id.0]
    }
}
