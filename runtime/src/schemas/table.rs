//! Makes a type's `JsonSchema` from its file's table.

use std::collections::HashMap;
use std::sync::OnceLock;

use schemars::{Schema, SchemaGenerator};
use serde_json::Value;

use super::embedded::parse;
use super::entry::{Holds, REFERENCE, holds, subschema, subschemas};

/// How a generated type is referred to in a schema.
type Refer = fn(&mut SchemaGenerator) -> Schema;

type Rows = &'static [(&'static str, &'static str)];

/// The table of one generated file.
pub struct Schemas {
    /// The module's path, which tells definitions of one name apart.
    module: &'static str,
    files: Rows,
    types: &'static [(&'static str, &'static str, Refer)],
    shared: Rows,
    rewritten: Rows,
    index: OnceLock<Index>,
}

struct Index {
    files: HashMap<&'static str, Value>,
    /// The types and shared subschemas, by name and by address.
    definitions: HashMap<String, Definition>,
    rewritten: HashMap<&'static str, &'static str>,
}

#[derive(Clone, Copy)]
struct Definition {
    name: &'static str,
    entry: &'static str,
    /// Absent if it has no type.
    refer: Option<Refer>,
}

#[doc(hidden)]
impl Schemas {
    pub const fn new(
        module: &'static str,
        files: Rows,
        types: &'static [(&'static str, &'static str, Refer)],
        shared: Rows,
        rewritten: Rows,
    ) -> Self {
        Self { module, files, types, shared, rewritten, index: OnceLock::new() }
    }

    /// The schema of an entry or of a definition's name, with what it refers to added to `generator`.
    pub fn schema(&self, key: &str, generator: &mut SchemaGenerator) -> Schema {
        Schema::try_from(self.value(key, generator)).unwrap_or_else(|_| false.into())
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let types = self.types.iter().map(|&(name, entry, refer)| Definition { name, entry, refer: Some(refer) });
            let shared = self.shared.iter().map(|&(name, entry)| Definition { name, entry, refer: None });
            Index {
                files: self.files.iter().filter_map(|&(file, text)| Some((file, parse(text)?))).collect(),
                definitions: types
                    .chain(shared)
                    .flat_map(|it| [(unspaced(it.name), it), (it.entry.to_owned(), it)])
                    .collect(),
                rewritten: self.rewritten.iter().copied().collect(),
            }
        })
    }

    fn value(&self, key: &str, generator: &mut SchemaGenerator) -> Value {
        let Index { definitions, rewritten, .. } = self.index();
        let entry = definitions.get(key).map_or(key, |definition| definition.entry);
        let entry = rewritten.get(entry).copied().unwrap_or(entry);
        let mut schema =
            self.source(entry).map(|source| subschema(source, entry)).or_else(|| parse(entry)).unwrap_or(false.into());
        self.resolve(&mut schema, generator);
        schema
    }

    /// What the embedded schemas have at `address`.
    fn source(&self, address: &str) -> Option<&Value> {
        let (file, pointer) = address.split_once('#')?;
        self.index().files.get(file)?.pointer(pointer)
    }

    fn resolve(&self, schema: &mut Value, generator: &mut SchemaGenerator) {
        if let Some(key) = schema.get(REFERENCE).unwrap_or(schema).as_str() {
            *schema = match self.index().definitions.get(key) {
                Some(Definition { refer: Some(refer), .. }) => refer(generator).to_value(),
                Some(Definition { name, .. }) => self.refer_to_shared(name, generator).to_value(),
                None => self.value(key, generator),
            };
            return;
        }
        for (keyword, value) in schema.as_object_mut().into_iter().flatten() {
            if let (Some(Holds::Schemas), Some(address)) = (holds(keyword), value.as_str()) {
                *value = subschemas(self.source(address).unwrap_or(&Value::Null), address);
            }
            match (holds(keyword), value) {
                (Some(Holds::Schema), inner) => self.resolve(inner, generator),
                (Some(Holds::Schemas), Value::Array(list)) => {
                    list.iter_mut().for_each(|it| self.resolve(it, generator))
                }
                (Some(Holds::Schemas), Value::Object(map)) => {
                    map.values_mut().for_each(|it| self.resolve(it, generator))
                }
                _ => {}
            }
        }
    }

    fn refer_to_shared(&self, key: &str, generator: &mut SchemaGenerator) -> Schema {
        let name = format!("{}.{key}", self.module).replace("::", ".");
        // The placeholder ends its references to itself.
        if !generator.definitions().contains_key(&name) {
            generator.definitions_mut().insert(name.clone(), true.into());
            let schema = self.value(key, generator);
            generator.definitions_mut().insert(name.clone(), schema);
        }
        let path = generator.settings().definitions_path.trim_start_matches('#').trim_end_matches('/');
        Schema::new_ref(format!("#{path}/{name}"))
    }
}

/// The compiler may put spaces and line ends into a path that it gives as text.
fn unspaced(path: &str) -> String {
    path.split_whitespace().collect()
}

/// The name at the end of `path`.
pub fn last_name(path: &str) -> &str {
    path.rsplit(':').next().unwrap_or(path).trim()
}
