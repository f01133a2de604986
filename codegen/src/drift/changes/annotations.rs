//! Changes to the keywords that decide no verdict, such as `description`.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::walk::{Pair, Walk};
use super::{Class, quoted};
use crate::load::is_structural;
use crate::schema::{Keyword, NodeId};

pub(super) fn compare(walk: &mut Walk<'_>, pair: &Pair) {
    let graph = walk.graph;
    let collect = |nodes: &[NodeId]| {
        let (mut found, mut left, mut seen) = (IndexMap::new(), nodes.to_vec(), HashSet::new());
        while let Some(node) = left.pop() {
            let Some(origin) = graph[node].origin.as_ref().filter(|_| seen.insert(node)) else { continue };
            let is_rule = |keyword: &str| {
                keyword == "format" && graph[node].rules.iter().any(|&rule| matches!(graph[rule], Keyword::Format(_)))
            };
            let keywords = graph.source(origin).as_object().into_iter().flatten();
            // `load` keeps a parent's union of its children there, and that is compared as a type.
            let keywords = keywords.filter(|&(keyword, value)| {
                keyword != "discriminator" || ["oneOf", "anyOf"].iter().all(|&list| value.get(list).is_none())
            });
            for (keyword, value) in keywords.filter(|(keyword, _)| !is_structural(keyword) && !is_rule(keyword)) {
                found.entry(keyword).or_insert_with(Vec::new).push((value, origin));
            }
            left.extend(
                graph[node]
                    .rules
                    .iter()
                    .filter(|&&rule| matches!(graph[rule], Keyword::All(_)))
                    .flat_map(|&rule| graph[rule].in_place()),
            );
        }
        found
    };
    let (old, new) = (collect(&pair.old), collect(&pair.new));
    for (keyword, values) in &new {
        let earlier = old.get(keyword).map(Vec::as_slice).unwrap_or_default();
        for (value, origin) in values.iter().filter(|(value, _)| !earlier.iter().any(|(earlier, _)| earlier == value)) {
            let verb = if earlier.is_empty() { "is new:" } else { "is now" };
            walk.note(Class::Annotation, origin.child(keyword), format!("`{keyword}` {verb} {}", quoted(value)));
        }
    }
    for keyword in old.keys().filter(|keyword| !new.contains_key(*keyword)) {
        walk.note(Class::Annotation, pair.fallback.child(keyword), format!("`{keyword}` is gone"));
    }
}
