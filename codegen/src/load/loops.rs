//! Refuses subschemas that apply to the same value in a circle, or too many deep. Later stages recurse on them.

use crate::error::Problem;
use crate::schema::{Graph, NodeId};

/// How many references, `allOf`s and the like may follow one another with no property or item between.
const MAX_CHAIN: usize = 256;

#[derive(Clone, Copy)]
enum Visit {
    New,
    Open,
    Height(usize),
}

pub(super) fn find(graph: &Graph) -> Vec<Problem> {
    let children =
        |node: NodeId| -> Vec<NodeId> { graph[node].rules.iter().flat_map(|&rule| graph[rule].in_place()).collect() };
    let mut problems = Vec::new();
    let mut report = |node: NodeId, message: String, help: &str| {
        if let (Some(origin), ..super::MAX_PROBLEMS) = (&graph[node].origin, problems.len()) {
            problems.push(graph.problem(&origin.child("$ref"), message).help(help));
        }
    };
    let mut visits = vec![Visit::New; graph.nodes.len()];
    for start in graph.node_ids() {
        let mut path = Vec::new();
        if let Visit::New = visits[start.0] {
            visits[start.0] = Visit::Open;
            path.push((start, children(start), 1));
        }
        while let Some((node, left, height)) = path.last_mut() {
            match left.last().map(|&child| (child, visits[child.0])) {
                Some((child, Visit::New)) => {
                    visits[child.0] = Visit::Open;
                    path.push((child, children(child), 1));
                }
                Some((_, Visit::Open)) => {
                    let message = "reference loop: this schema leads back to itself for the same value".to_owned();
                    report(*node, message, "a schema may refer to itself only from under a property or an item");
                    left.pop();
                }
                Some((_, Visit::Height(below))) => {
                    *height = (*height).max(below + 1);
                    left.pop();
                }
                None => {
                    if *height == MAX_CHAIN + 1 {
                        let message =
                            format!("more than the limit of {MAX_CHAIN} schemas apply to one value in a chain");
                        report(*node, message, "refer to the end of the chain directly");
                    }
                    visits[node.0] = Visit::Height(*height);
                    path.pop();
                }
            }
        }
    }
    problems
}
