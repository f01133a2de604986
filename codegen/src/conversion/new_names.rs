//! Checks that the new schema declares each renamed member wherever it arrives. A slip would put it in `extra`.

use std::collections::{HashMap, HashSet};

use exactify_runtime::__private::conversion::{START, Step, new_name};

use super::parts::{Part, schemas_of};
use super::tables::EditTable;
use crate::error::Problem;
use crate::schema::{Graph, Keyword, NodeId};

const EVERY_USE: &str = "an edit to a definition holds at each place that uses it";

pub(super) fn expect_declared(graph: &Graph, new: NodeId, table: &EditTable) -> Result<(), Problem> {
    let rows = table.rows();
    // For each dropped member, whether the new schema still declares it at the first place that it is met.
    let mut dropped = HashMap::new();
    let (mut left, mut seen) = (vec![(START, vec![new])], HashSet::new());
    while let Some((state, nodes)) = left.pop() {
        let Some(steps) = rows.get(state).filter(|_| seen.insert((state, nodes.clone()))) else { continue };
        let rules = graph.in_place_closure(&graph.flatten(&nodes));
        let declares = |name: &str| {
            rules
                .iter()
                .any(|&rule| matches!(&graph[rule], Keyword::Members(members) if members.named.contains_key(name)))
        };
        for step in *steps {
            match step {
                Step::Member(name, next) => {
                    let name = new_name(&rows, &[state], name).unwrap_or(name);
                    left.push((*next, schemas_of(graph, &rules, Part::Member(name))));
                }
                Step::Others(next) => left.push((*next, schemas_of(graph, &rules, Part::OtherMembers))),
                Step::Item(index, next) | Step::Items(index, next) => {
                    left.push((*next, schemas_of(graph, &rules, Part::Item(*index))))
                }
                Step::Also(other) => left.push((*other, nodes.clone())),
                Step::If(_, then, otherwise) => left.extend([(*then, nodes.clone()), (*otherwise, nodes.clone())]),
                // If the object itself is no longer declared, it is kept as it comes.
                Step::Rename(from, to)
                    if !declares(to) && rules.iter().any(|&rule| matches!(graph[rule], Keyword::Members(_))) =>
                {
                    let message = format!("renamed: the new schema has no member `{to}` where the old has `{from}`");
                    return Err(Problem::new(message).help(EVERY_USE));
                }
                Step::Remove(name) if *dropped.entry((state, name)).or_insert(declares(name)) != declares(name) => {
                    let message = format!("dropped: the new schema still has `{name}` at some of its places");
                    return Err(Problem::new(message).help(EVERY_USE));
                }
                _ => {}
            }
        }
    }
    Ok(())
}
