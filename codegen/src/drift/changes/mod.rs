//! Says what changed and where. It walks both versions side by side with references resolved, so that moving a
//! subschema into a definition is no change. The verdict does not depend on this list.

mod annotations;
mod members;
mod rules;
mod walk;

use std::collections::HashSet;
use std::rc::Rc;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use self::walk::{Pair, Walk};
use crate::error::clipped;
use crate::schema::{Graph, NodeId, Origin};

/// The list stops after this many places.
const MAX_PAIRS: usize = 200_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Class {
    Rule,
    /// An open object declares a member that it does not require.
    OptionalMember,
    Annotation,
}

#[derive(Serialize)]
pub(crate) struct Change {
    pub class: Class,
    pub file: String,
    /// In the new file. For something that was removed, where it would be.
    pub pointer: String,
    pub line: usize,
    pub message: String,
    #[serde(skip)]
    pub origin: Origin,
}

/// `elsewhere` has the pairs of definitions whose changes are listed by themselves.
pub(super) fn between(
    graph: &Graph,
    (old, new): (NodeId, NodeId),
    elsewhere: &HashSet<(NodeId, NodeId)>,
) -> Vec<Change> {
    let Some(fallback) = graph[new].origin.clone() else { return Vec::new() };
    let root = Pair {
        old: vec![old],
        new: vec![new],
        subject: "the document".to_owned(),
        is_conditional: false,
        old_rules: Rc::new(graph.in_place_closure(&graph.flatten(&[old]))),
        fallback,
    };
    let mut walk = Walk { graph, pending: vec![root], changes: IndexMap::new() };
    let mut seen = HashSet::new();
    while let Some(mut pair) = walk.pending.pop().filter(|_| seen.len() < MAX_PAIRS) {
        let target = |nodes: &[NodeId]| {
            let &[node] = nodes else { return None };
            std::iter::successors(graph.forwards_to(node), |&it| graph.forwards_to(it))
                .find(|&it| graph[it].is_definition)
        };
        if !seen.is_empty() && target(&pair.old).zip(target(&pair.new)).is_some_and(|it| elsewhere.contains(&it)) {
            continue;
        }
        if seen.insert((pair.old.clone(), pair.new.clone(), pair.old_rules.clone())) {
            pair.fallback = pair.new.iter().find_map(|&node| graph[node].origin.clone()).unwrap_or(pair.fallback);
            annotations::compare(&mut walk, &pair);
            rules::compare(&mut walk, &pair);
        }
    }
    let changes = walk.changes.into_iter().map(|((origin, message), class)| {
        let document = &graph[origin.file].document;
        Change {
            class,
            file: document.name.clone(),
            pointer: origin.pointer.clone(),
            line: document.position(&origin.pointer).0,
            message,
            origin,
        }
    });
    let mut changes: Vec<Change> = changes.collect();
    changes.sort_by(|a, b| (a.origin.file, a.line, &a.pointer).cmp(&(b.origin.file, b.line, &b.pointer)));
    changes
}

fn quoted(value: &Value) -> String {
    format!("`{}`", clipped(&value.to_string(), 120))
}
