//! The table from which the runtime's `schemars` feature makes each type's `JsonSchema`.
//!
//! An entry is the address of a subschema in the embedded schema wherever it can be, so that nothing is there twice.

use std::collections::{HashMap, HashSet};

use exactify_runtime::__private::generator::{Holds, REFERENCE, holds, subschema, subschemas};
use indexmap::{IndexMap, IndexSet};
use serde_json::{Value, json};

use super::model::Schemas;
use crate::plan::{Form, Plan, TypeId, words};
use crate::schema::{FORMATS, FileId, Graph, NodeId, Origin, Writer};

pub(super) struct Entries<'a> {
    graph: &'a Graph,
    plan: &'a Plan,
    /// What the addresses in each embedded schema start with.
    files: IndexMap<FileId, &'a str>,
    /// The places that were loaded more than once, each time in another dynamic scope. They have no address.
    ambiguous: HashSet<&'a Origin>,
    /// How often each subschema is reached without passing through a type of its own.
    uses: HashMap<NodeId, usize>,
    taken: HashSet<String>,
    /// The subschemas that get a definition though they have no type, with their names.
    shared: IndexMap<NodeId, String>,
    /// The subschemas whose address has been given out.
    addressed: IndexSet<NodeId>,
}

impl<'a> Entries<'a> {
    pub fn new(graph: &'a Graph, plan: &'a Plan) -> Self {
        let types = || plan.modules.iter().flat_map(|module| &module.types).copied();
        let rules = types().flat_map(|id| node_of(plan, id).map_or(&plan[id].rules, |node| &graph[node].rules));
        let rules: HashSet<_> = rules.copied().collect();
        let (origins, mut seen) = (graph.nodes.iter().filter_map(|node| node.origin.as_ref()), HashSet::new());
        let prefix = |index: usize| if index == 0 { "" } else { plan.modules[index].name.as_str() };
        Self {
            graph,
            plan,
            files: plan.modules.iter().enumerate().map(|(index, module)| (module.file, prefix(index))).collect(),
            ambiguous: origins.filter(|origin| !seen.insert(*origin)).collect(),
            uses: graph.count_uses(rules.into_iter(), |node| nominal_type(plan, node).is_some()),
            taken: types().map(|id| path(plan, id)).collect(),
            shared: IndexMap::new(),
            addressed: IndexSet::new(),
        }
    }

    /// The entry for a type: an address, or else JSON.
    pub fn of_type(&mut self, id: TypeId) -> String {
        let (graph, rules) = (self.graph, &self.plan[id].rules);
        match node_of(self.plan, id) {
            Some(node) => self.of_node(node),
            None => {
                let schema = Writer { graph, reference: &mut |node| self.reference(node) }.rules(rules);
                self.text(schema)
            }
        }
    }

    pub fn finish(mut self) -> Schemas {
        let (graph, plan) = (self.graph, self.plan);
        let nominal = plan.modules.iter().flat_map(|module| &module.types).filter(|&&id| is_declared(plan, id));
        let mut schemas = Schemas {
            files: self.files.values().map(|&prefix| prefix.to_owned()).collect(),
            types: nominal.map(|&id| (path(plan, id), self.of_type(id))).collect(),
            ..Schemas::default()
        };
        // Each entry may call for more.
        let mut compared = 0;
        loop {
            if let Some((&node, name)) = self.shared.get_index(schemas.shared.len()) {
                schemas.shared.push((name.clone(), self.of_node(node)));
            } else if let Some(&node) = self.addressed.get_index(compared) {
                compared += 1;
                let (written, place) = (self.written(node), graph[node].origin.as_ref().zip(self.address(node)));
                let differs = |(origin, address): &(&Origin, String)| {
                    normal_form(subschema(graph.source(origin), address)) != normal_form(written.clone())
                };
                schemas.rewritten.extend(place.filter(differs).map(|(_, address)| (address, self.text(written))));
            } else {
                return schemas;
            }
        }
    }

    fn of_node(&mut self, node: NodeId) -> String {
        self.address(node).unwrap_or_else(|| {
            let schema = self.written(node);
            self.text(schema)
        })
    }

    fn address(&mut self, node: NodeId) -> Option<String> {
        let origin = self.graph[node].origin.as_ref().filter(|origin| !self.ambiguous.contains(origin))?;
        let address = format!("{}#{}", self.files.get(&origin.file)?, origin.pointer);
        self.addressed.insert(node);
        Some(address)
    }

    /// What the subschema means, in 2020-12.
    fn written(&mut self, node: NodeId) -> Value {
        Writer { graph: self.graph, reference: &mut |node| self.reference(node) }.node(node)
    }

    fn text(&self, mut schema: Value) -> String {
        self.shorten(&mut schema);
        schema.to_string()
    }

    /// Writes each reference under `schema` as a string, and those to all the subschemas of one keyword as one.
    fn shorten(&self, schema: &mut Value) {
        let shorten = |inner: &mut Value| match inner.get_mut(REFERENCE) {
            Some(key) => *inner = key.take(),
            None => self.shorten(inner),
        };
        for (keyword, value) in schema.as_object_mut().into_iter().flatten() {
            match (holds(keyword), self.common_address(value), value) {
                (Some(Holds::Schema), _, inner) => shorten(inner),
                (Some(Holds::Schemas), Some(address), all) => *all = address.into(),
                (Some(Holds::Schemas), _, Value::Array(list)) => list.iter_mut().for_each(shorten),
                (Some(Holds::Schemas), _, Value::Object(map)) => map.values_mut().for_each(shorten),
                _ => {}
            }
        }
    }

    /// The address of the array or object that has just the subschemas which `references` name.
    fn common_address(&self, references: &Value) -> Option<String> {
        let first = references.get(0).or_else(|| references.as_object()?.values().next())?;
        let (address, _) = first.get(REFERENCE)?.as_str()?.rsplit_once('/')?;
        let (prefix, pointer) = address.split_once('#')?;
        let (&file, _) = self.files.iter().find(|&(_, &other)| other == prefix)?;
        (subschemas(self.graph[file].document.value.pointer(pointer)?, address) == *references)
            .then(|| address.to_owned())
    }

    /// What stands for a subschema in another, unless it is written in place.
    fn reference(&mut self, id: NodeId) -> Option<Value> {
        let node = &self.graph[id];
        let has_parts = || node.rules.iter().any(|&rule| !self.graph[rule].subschemas().is_empty());
        let name = match nominal_type(self.plan, id) {
            Some(ty) => Some(path(self.plan, ty)),
            None if (node.is_definition || self.uses.get(&id).is_some_and(|&uses| uses > 1)) && has_parts() => {
                let place = node.origin.as_ref().and_then(|origin| origin.pointer.rsplit('/').next());
                let name = || words::claim(&mut self.taken, [words::type_name(place.unwrap_or("part"))], "");
                Some(self.shared.entry(id).or_insert_with(name).clone())
            }
            None => None,
        };
        Some(json!({ REFERENCE: self.address(id).or(name)? }))
    }
}

/// A type's path from where the table is.
fn path(plan: &Plan, id: TypeId) -> String {
    match plan.modules.iter().find(|module| plan.modules.len() > 1 && module.file == plan[id].file) {
        Some(module) => format!("{}::{}", module.name, plan[id].path()),
        None => plan[id].path(),
    }
}

/// The one subschema that `id` is the type of.
fn node_of(plan: &Plan, id: TypeId) -> Option<NodeId> {
    plan[id].node.filter(|node| plan.by_node.get(node) == Some(&id))
}

/// The struct or enum of just this subschema.
fn nominal_type(plan: &Plan, node: NodeId) -> Option<TypeId> {
    let id = *plan.by_node.get(&node)?;
    (is_declared(plan, id) && plan[id].node == Some(node)).then_some(id)
}

/// Whether `id` is a struct or an enum, and no alias.
fn is_declared(plan: &Plan, id: TypeId) -> bool {
    matches!(plan[id].form, Form::Declared | Form::Newtype) && plan[id].same_as.is_none()
}

/// One level of a schema, less the differences of spelling that change nothing.
fn normal_form(schema: Value) -> Value {
    let Value::Object(mut schema) = schema else { return schema };
    schema.retain(|keyword, value| match keyword.as_str() {
        "minLength" | "minItems" | "minProperties" => *value != 0,
        "uniqueItems" | "deprecated" => *value != false,
        "required" | "properties" | "patternProperties" => *value != json!([]) && *value != json!({}),
        "format" => FORMATS.iter().any(|format| *value == format.name),
        _ => true,
    });
    if let Some(constant) = (!schema.contains_key("enum")).then(|| schema.shift_remove("const")).flatten() {
        schema.insert("enum".to_owned(), json!([constant]));
    }
    match schema.get_mut("type") {
        Some(Value::Array(names)) => names.sort_by_key(Value::to_string),
        Some(name) => *name = json!([name.take()]),
        None => {}
    }
    match schema.get("allOf").and_then(Value::as_array).map(Vec::as_slice) {
        Some([only]) if schema.len() == 1 => only.clone(),
        _ if schema.is_empty() => true.into(),
        _ => schema.into(),
    }
}
