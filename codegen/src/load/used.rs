//! Of a file that is not one schema, only the parts that are used are checked, warned of and embedded.

use std::collections::HashSet;
use std::rc::Rc;

use serde_json::{Map, Value, json};

use super::catalog::Catalog;
use super::family::Family;
use crate::document::{parent, segments};
use crate::schema::{FileId, Origin};

/// The subschemas that are used, and are not inside another that is.
pub(super) struct Used<'r> {
    pub outermost: Vec<&'r Origin>,
    all: HashSet<(FileId, &'r str)>,
}

impl<'r> Used<'r> {
    pub fn new(reached: &'r [Origin]) -> Self {
        let all = reached.iter().map(|origin| (origin.file, origin.pointer.as_str())).collect();
        let mut used = Self { outermost: Vec::new(), all };
        let is_outermost = |it: &&Origin| it.pointer.is_empty() || !used.covers(it.file, parent(&it.pointer));
        used.outermost = reached.iter().filter(is_outermost).collect();
        used
    }

    /// Whether the place is in a subschema that is used.
    pub fn covers(&self, file: FileId, pointer: &str) -> bool {
        let mut enclosing = std::iter::successors(Some(pointer), |it| (!it.is_empty()).then(|| parent(it)));
        enclosing.any(|pointer| self.all.contains(&(file, pointer)))
    }

    /// Drops all else from descriptions and CRDs. What is kept stays at its pointer.
    pub fn prune(&self, catalog: &mut Catalog<'_>) {
        let files: Vec<FileId> = catalog.ids().filter(|&file| catalog.family(file) != Family::JsonSchema).collect();
        let mut kept: Vec<Value> = vec![json!({}); catalog.files.len()];
        for origin in self.outermost.iter().filter(|origin| catalog.family(origin.file) != Family::JsonSchema) {
            let path: Vec<String> = segments(&origin.pointer).collect();
            copy(&catalog.files[origin.file.0].document.value, &path, &mut kept[origin.file.0]);
        }
        for file in files {
            catalog.files[file.0].document.value = Rc::new(kept[file.0].take());
        }
    }
}

/// Puts what is at `path` in `from` at the same place in `to`.
fn copy(from: &Value, path: &[String], to: &mut Value) {
    let Some((segment, path)) = path.split_first() else { return *to = from.clone() };
    let index = segment.parse::<usize>().ok().filter(|_| from.is_array());
    let inner = index.map_or_else(|| &from[segment], |index| &from[index]);
    let empty = if inner.is_array() { json!([]) } else { Value::Object(Map::new()) };
    match (to, index) {
        (Value::Array(items), Some(index)) => {
            items.resize(items.len().max(index + 1), json!({}));
            if !items[index].is_array() && inner.is_array() {
                items[index] = empty;
            }
            copy(inner, path, &mut items[index]);
        }
        // A stream's documents go by their numbers, since a schema has to be an object.
        (Value::Object(members), _) => copy(inner, path, members.entry(segment).or_insert(empty)),
        _ => {}
    }
}
