//! Changes to the keywords that no validator looks at, such as `description`. A server may act on some all the same.

use std::collections::HashSet;

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::walk::{Pair, Values, Walk};
use super::{Class, kubernetes, quoted};
use crate::drift::prose::is_prose;
use crate::load::is_structural;
use crate::schema::{Graph, Keyword, NodeId, Origin};

/// The keywords whose whole effect shows in the documents that are accepted, or in the Rust API.
#[rustfmt::skip]
const COMPARED_ELSEWHERE: &[&str] = &[
    "$id", "id", "$schema", "discriminator", "nullable", "x-nullable", "x-ms-discriminator-value",
    "x-discriminator-value", "x-kubernetes-int-or-string", "x-enum-varnames", "x-enumNames", "x-rust-type",
];

/// The definitions in `skipped` have a list of changes of their own.
pub(super) fn compare(walk: &mut Walk<'_>, pair: &Pair, skipped: &[NodeId]) {
    let (old, new) = (collect(walk.graph, &pair.old, skipped), collect(walk.graph, &pair.new, skipped));
    for &keyword in new.keys().chain(old.keys().filter(|&keyword| !new.contains_key(keyword))) {
        let [before, after] = [&old, &new].map(|side| side.get(keyword).map(Vec::as_slice).unwrap_or_default());
        if walk.container.is_some() && kubernetes::compare(walk, pair, keyword, before, after) {
            continue;
        }
        let is_harmless = walk.container.is_none() || is_prose(keyword) || COMPARED_ELSEWHERE.contains(&keyword);
        let class = |value: &Value| match is_harmless || is_as_if_absent(keyword, value) {
            true => Class::Annotation,
            false => Class::Behaviour,
        };
        let lacks = |values: &Values<'_>, value: &Value| values.iter().all(|&(other, _)| other != value);
        let lost: Vec<&Value> = before.iter().map(|&(value, _)| value).filter(|value| lacks(after, value)).collect();
        let loses_meaning = lost.iter().any(|value| class(value) == Class::Behaviour);
        let of_loss = if loses_meaning { Class::Behaviour } else { Class::Annotation };

        let gained: Vec<_> = after.iter().filter(|(value, _)| lacks(before, value)).collect();
        for (value, origin) in &gained {
            let verb = if before.is_empty() { "is new:" } else { "is now" };
            let class = if loses_meaning { of_loss } else { class(value) };
            walk.note(class, origin.child(keyword), format!("`{keyword}` {verb} {}", quoted(value)));
        }
        if after.is_empty() {
            walk.note(of_loss, pair.fallback.child(keyword), format!("`{keyword}` is gone"));
        } else if loses_meaning
            && gained.is_empty()
            && let Some(value) = lost.first()
        {
            walk.note(of_loss, pair.fallback.child(keyword), format!("`{keyword}` is no longer {}", quoted(value)));
        }
    }
}

fn is_as_if_absent(keyword: &str, value: &Value) -> bool {
    let default = match keyword {
        "readOnly" | "writeOnly" | "x-kubernetes-embedded-resource" => json!(false),
        "x-kubernetes-list-type" => json!("atomic"),
        "x-kubernetes-map-type" => json!("granular"),
        _ => return false,
    };
    *value == default
}

fn collect<'g>(
    graph: &'g Graph,
    nodes: &[NodeId],
    skipped: &[NodeId],
) -> IndexMap<&'g str, Vec<(&'g Value, &'g Origin)>> {
    let (mut found, mut left) = (IndexMap::<_, Vec<_>>::new(), nodes.to_vec());
    let mut seen: HashSet<NodeId> = skipped.iter().copied().collect();
    while let Some(node) = left.pop() {
        let (Some(origin), true) = (&graph[node].origin, seen.insert(node)) else { continue };
        let rules = &graph[node].rules;
        let is_rule = |keyword: &str| {
            rules.iter().any(|rule| graph.rules[rule.0].source.is_some_and(|(_, name)| name == keyword))
        };
        for (keyword, value) in graph.source(origin).as_object().into_iter().flatten() {
            // `load` keeps a parent's union of its children there, and that is compared as a type.
            let is_union = keyword == "discriminator" && ["oneOf", "anyOf"].iter().any(|&it| value.get(it).is_some());
            if !is_structural(keyword) && !is_rule(keyword) && !is_union {
                found.entry(keyword.as_str()).or_default().push((value, origin));
            }
        }
        let parts = rules.iter().filter(|&&rule| matches!(graph[rule], Keyword::All(_)));
        left.extend(parts.flat_map(|&rule| graph[rule].in_place()));
    }
    found
}
