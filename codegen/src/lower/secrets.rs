//! The members that hold a password. An error about a value that has no type yet can only go by their names.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::schema::{Graph, Keyword, NodeId, PASSWORD};

pub(super) fn keys(graph: &Graph) -> Vec<String> {
    let is_password = |node: &NodeId| graph[*node].rules.iter().any(|&rule| graph[rule] == Keyword::Format(&PASSWORD));
    let mut left: Vec<NodeId> = graph.node_ids().filter(is_password).collect();
    if left.is_empty() {
        return Vec::new();
    }
    // For each subschema, the names of the members that it is for, and the other subschemas that lead to it.
    let mut names: HashMap<NodeId, Vec<&String>> = HashMap::new();
    let mut users: HashMap<NodeId, Vec<NodeId>> = HashMap::new();
    for node in graph.node_ids() {
        for &rule in &graph[node].rules {
            let parts = match &graph[rule] {
                Keyword::Members(members) => {
                    for (name, &member) in &members.named {
                        names.entry(member).or_default().push(name);
                    }
                    members.patterns.iter().map(|&(_, part)| part).chain([members.rest]).collect()
                }
                other => other.subschemas(),
            };
            for part in parts {
                users.entry(part).or_default().push(node);
            }
        }
    }
    let (mut keys, mut seen) = (BTreeSet::new(), HashSet::new());
    while let Some(node) = left.pop() {
        if seen.insert(node) {
            keys.extend(names.remove(&node).into_iter().flatten().cloned());
            left.extend(users.remove(&node).into_iter().flatten());
        }
    }
    keys.into_iter().collect()
}
