//! What a valid schema is allowed to say, but probably does not mean.

use std::collections::HashSet;

use crate::error::Problem;
use crate::schema::{Graph, NOT_ANNOTATIONS, NodeId, Origin};

/// Locating a warning reads its file.
const MAX_WARNINGS: usize = 200;

pub(super) fn find(graph: &Graph) -> Vec<Problem> {
    let mut seen = HashSet::new();
    let is_users =
        |origin: &Origin| graph[origin.file].path.is_some() || !graph[origin.file].uri.contains("://json-schema.org/");
    let nodes = graph.node_ids().filter_map(|node| Some((node, graph[node].origin.as_ref()?)));
    let found = nodes
        .filter(|&(_, origin)| is_users(origin) && seen.insert(origin))
        .flat_map(|(node, origin)| of_node(graph, node, origin));
    found.take(MAX_WARNINGS).map(|(origin, message)| graph.problem(&origin, message)).collect()
}

fn of_node(graph: &Graph, node: NodeId, origin: &Origin) -> Vec<(Origin, String)> {
    let mut found = Vec::new();
    if graph[node].notes.default.as_ref().is_some_and(|default| !graph.accepts(node, default)) {
        found.push((
            origin.child("default"),
            "this `default` is not valid for its own schema, so it gets no accessor".to_owned(),
        ));
    }
    let keys = || graph.source(origin).as_object().into_iter().flat_map(|keywords| keywords.keys());
    for key in keys() {
        if let Some(known) = NOT_ANNOTATIONS.iter().find(|known| *known != key && known.eq_ignore_ascii_case(key)) {
            found.push((
                origin.child(key),
                format!("`{key}` is not a keyword, and has no effect: did you mean `{known}`?"),
            ));
        }
    }
    let is_keyword = |key: &String| {
        key.starts_with('$')
            || NOT_ANNOTATIONS.iter().chain(&["title", "description", "format"]).any(|known| known == key)
    };
    if origin.pointer.is_empty() && keys().next().is_some() && !keys().any(is_keyword) {
        found.push((
            origin.clone(),
            "this has no keyword of JSON Schema, so it accepts anything: is it a document, and not a schema?"
                .to_owned(),
        ));
    }
    found
}
