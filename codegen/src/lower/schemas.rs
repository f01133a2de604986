//! Each type's own schema as text, which the runtime's `schemars` feature turns into `JsonSchema`.

use std::collections::{HashMap, HashSet};

use exactify_runtime::__private::generator::REFERENCE;
use indexmap::IndexMap;
use serde_json::{Value, json};

use super::model::Schemas;
use crate::plan::{Form, Plan, TypeId, words};
use crate::schema::{Graph, NodeId, Writer};

/// A type's key in the table, which is also its path from where the table is.
pub(super) fn schema_key(plan: &Plan, id: TypeId) -> String {
    match plan.modules.iter().find(|module| plan.modules.len() > 1 && module.file == plan[id].file) {
        Some(module) => format!("{}::{}", module.name, plan[id].name),
        None => plan[id].name.clone(),
    }
}

pub(super) fn schemas(graph: &Graph, plan: &Plan) -> Schemas {
    let named: Vec<TypeId> = plan.modules.iter().flat_map(|module| &module.types).copied().collect();
    let is_nominal = |id: TypeId| matches!(plan[id].form, Form::Declared | Form::Newtype);
    let own_node = |id: TypeId| plan[id].node.filter(|node| plan.by_node.get(node) == Some(&id));
    let rules = named.iter().flat_map(|&id| own_node(id).map_or(&plan[id].rules, |node| &graph[node].rules));
    let uses: HashMap<NodeId, usize> = graph.count_uses(rules.copied().collect::<HashSet<_>>().into_iter(), |node| {
        plan.by_node.get(&node).is_some_and(|&id| is_nominal(id) && own_node(id) == Some(node))
    });

    let mut taken: HashSet<String> = named.iter().map(|&id| schema_key(plan, id)).collect();
    let mut shared: IndexMap<NodeId, String> = IndexMap::new();
    let mut write = |subject: Result<TypeId, NodeId>, shared: &mut IndexMap<NodeId, String>| {
        let reference = &mut |node: NodeId| {
            let has_parts = graph[node].rules.iter().any(|&rule| !graph[rule].subschemas().is_empty());
            let key = match plan.by_node.get(&node).filter(|&&id| own_node(id) == Some(node)) {
                Some(&id) if is_nominal(id) => schema_key(plan, id),
                _ if has_parts && (graph[node].is_definition || uses.get(&node).is_some_and(|&uses| uses > 1)) => {
                    let name = || {
                        words::type_name(
                            graph[node]
                                .origin
                                .as_ref()
                                .and_then(|origin| origin.pointer.rsplit('/').next())
                                .unwrap_or("part"),
                        )
                    };
                    shared.entry(node).or_insert_with(|| words::claim(&mut taken, [name()], "")).clone()
                }
                _ => return None,
            };
            Some(json!({ REFERENCE: key }))
        };
        let mut writer = Writer { graph, reference };
        let schema: Value = match subject.map(|id| (id, own_node(id))) {
            Ok((_, Some(node))) | Err(node) => writer.node(node),
            Ok((id, None)) => writer.rules(&plan[id].rules),
        };
        schema.to_string()
    };

    let mut schemas = Schemas::default();
    for id in named {
        if is_nominal(id) {
            schemas.types.push((schema_key(plan, id), write(Ok(id), &mut shared)));
        } else if !plan[id].checks.is_empty() {
            schemas.parts.push((schema_key(plan, id), write(Ok(id), &mut shared)));
        }
    }
    let mut done = 0;
    while let Some((&node, key)) = shared.get_index(done) {
        schemas.parts.push((key.clone(), write(Err(node), &mut shared)));
        done += 1;
    }
    schemas
}
