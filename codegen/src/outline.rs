//! The subschemas of a run, for `exactify-macros`, whose settings name them by type or by content. Not a stable API.

use serde_json::Value;

use crate::config::Config;
use crate::error::Error;
use crate::generate::{analyse, with_deep_stack};
use crate::load::{Disk, is_structural};
use crate::plan::Form;
use crate::schema::Origin;

/// A subschema that is in use.
pub struct Subschema {
    /// As an option takes it.
    pub pointer: String,
    /// The path of its type, if that has a name.
    pub path: Option<String>,
    /// What it says of values. Null if it has subschemas of its own.
    pub keywords: Value,
}

/// Every subschema of `config` that is in use.
pub fn outline(config: &Config) -> Result<Vec<Subschema>, Error> {
    with_deep_stack(|| {
        let (loaded, plan) = analyse(config, &Disk)?;
        let graph = &loaded.graph;
        let subschemas = graph.node_ids().filter_map(|node| {
            let origin @ Origin { file, pointer } = graph[node].origin.as_ref()?;
            let name = if file.0 == 0 { "" } else { graph[*file].document.name.trim_start_matches('/') };
            let ty = plan.by_node.get(&node).filter(|&&id| plan[id].form != Form::Inline);
            let is_leaf = graph[node].rules.iter().all(|&rule| graph[rule].subschemas().is_empty());
            let keywords = graph.source(origin).as_object().filter(|_| is_leaf).map(|keywords| {
                let asserting = keywords.iter().filter(|(key, _)| is_structural(key) || *key == "format");
                asserting.map(|(key, value)| (key.clone(), value.clone())).collect()
            });
            let (pointer, path) = (format!("{name}#{pointer}"), ty.and_then(|&id| plan.path_of(id)));
            Some(Subschema { pointer, path, keywords: keywords.unwrap_or_default() })
        });
        Ok(subschemas.collect())
    })
}
