//! Members that have another name now: those that the configuration names, and those that look so.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::walk::Walk;
use super::{Class, MAX_PAIRS, Question};
use crate::conversion::{Part, key_of, parts, schemas_of};
use crate::schema::{Graph, Keyword, NodeId, Origin, RuleId};

/// From old names to new ones.
pub(super) type Renamed<'g> = IndexMap<&'g String, &'g String>;

/// How much two members resemble each other. The first field weighs most.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    has_equal_rules: bool,
    /// As `actionClass` and `action_class` do.
    has_same_letters: bool,
    has_same_description: bool,
}

fn named<'g>(graph: &'g Graph, rules: &[RuleId]) -> IndexMap<&'g String, NodeId> {
    let mut all = IndexMap::new();
    for &rule in rules {
        if let Keyword::Members(members) = &graph[rule] {
            for (name, &node) in &members.named {
                all.entry(name).or_insert(node);
            }
        }
    }
    all
}

/// Where `rules` declare the member `name`.
pub(super) fn declaration(graph: &Graph, rules: &[RuleId], name: &str) -> Option<Origin> {
    let declares =
        |rule: &&RuleId| matches!(&graph[**rule], Keyword::Members(members) if members.named.contains_key(name));
    let (owner, _) = graph.rules[rules.iter().find(declares)?.0].source?;
    Some(graph[owner].origin.as_ref()?.child("properties").child(name))
}

pub(super) fn configured<'g>(walk: &Walk<'g>, old: &[RuleId], new: &[RuleId]) -> Renamed<'g> {
    if walk.edits.renamed.is_empty() {
        return Renamed::new();
    }
    let (graph, after) = (walk.graph, named(walk.graph, new));
    let renamed = named(graph, old).into_keys().filter_map(|name| {
        let to = walk.edits.renaming(graph, walk.roots[0], &declaration(graph, old, name)?)?;
        Some((name, *after.keys().find(|&&key| key == to && key != name)?))
    });
    renamed.collect()
}

/// Notes each member that has gone with no word in the configuration, while one like it has come.
/// A setting counts if it names the member in any rule of `context`.
pub(super) fn suspect(walk: &mut Walk<'_>, [old, new]: [&[RuleId]; 2], renamed: &Renamed<'_>, context: &[RuleId]) {
    let (graph, root) = (walk.graph, walk.roots[0]);
    let (before, after) = (named(graph, old), named(graph, new));
    let is_new = |name: &String| !before.contains_key(name) && renamed.values().all(|&to| to != name);
    let came: Vec<(&String, NodeId)> =
        after.iter().filter(|(name, _)| is_new(name)).map(|(&name, &node)| (name, node)).collect();

    // For each member that has gone, the new ones that it resembles most.
    let mut suspects = Vec::new();
    for (&name, &node) in before.iter().filter(|(name, _)| !after.contains_key(*name) && !renamed.contains_key(*name)) {
        let Some(place) = declaration(graph, old, name) else { continue };
        // To rename a member to its own name says that it is to stay as it is.
        let is_settled = |place| {
            walk.edits.drops(graph, root, &place)
                || walk
                    .edits
                    .renaming(graph, root, &place)
                    .is_some_and(|to| to == name || after.keys().any(|key| *key == to))
        };
        if context.iter().filter_map(|&rule| declaration(graph, &[rule], name)).any(is_settled) {
            continue;
        }
        let scores: Vec<Likeness> = came.iter().map(|&other| likeness(graph, (name, node), other)).collect();
        let best = scores.iter().copied().max().unwrap_or_default();
        let likeliest: Vec<&String> =
            came.iter().zip(scores).filter(|&(_, it)| it == best).map(|(it, _)| it.0).collect();
        if best != Likeness::default() {
            suspects.push((name, place, best, likeliest));
        }
    }
    for (name, place, best, likeliest) in &suspects {
        let to = likeliest[0];
        let has_rival =
            suspects.iter().any(|(other, _, score, theirs)| other != name && theirs.contains(&to) && score >= best);
        let is_sure = best.has_equal_rules && likeliest.len() == 1 && !has_rival;
        let question = Question::Renamed { key: key_of(graph, root, place), to: to.clone(), is_sure };
        let shown: Vec<String> = likeliest.iter().take(5).map(|name| format!("`{name}`")).collect();
        let message = format!("`{name}` may have been renamed to {}", shown.join(" or "));
        if let Some(place) = declaration(graph, new, to) {
            walk.ask(Class::Rename, place, message, Some(question));
        }
    }
}

/// The same at each place of a document, whatever branches lead there. An object may have become one branch of a union.
pub(super) fn suspect_across_branches(walk: &mut Walk<'_>) {
    let graph = walk.graph;
    let (mut left, mut seen) = (vec![walk.roots.map(|root| vec![root])], HashSet::new());
    while let Some(nodes) = left.pop().filter(|_| seen.len() < MAX_PAIRS) {
        if nodes.iter().any(Vec::is_empty) || !seen.insert(nodes.clone()) {
            continue;
        }
        let rules = nodes.map(|nodes| graph.in_place_closure(&graph.flatten(&nodes)));
        let renamed = configured(walk, &rules[0], &rules[1]);
        suspect(walk, [&rules[0], &rules[1]], &renamed, &rules[0]);
        for part in parts(graph, &rules) {
            let new_part = match part {
                Part::Member(name) => {
                    renamed.iter().find(|(from, _)| **from == name).map_or(part, |(_, to)| Part::Member(to))
                }
                _ => part,
            };
            left.push([schemas_of(graph, &rules[0], part), schemas_of(graph, &rules[1], new_part)]);
        }
    }
}

fn likeness(graph: &Graph, (old_name, old): (&String, NodeId), (new_name, new): (&String, NodeId)) -> Likeness {
    let letters = |name: &str| name.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase();
    let description = |node: NodeId| graph[node].notes.description.as_deref();
    Likeness {
        has_equal_rules: is_equal(graph, [old, new], &mut HashSet::new()),
        has_same_letters: letters(old_name) == letters(new_name),
        has_same_description: description(old).is_some() && description(old) == description(new),
    }
}

/// Whether two subschemas are written alike. A definition counts as itself, though it may have changed inside.
fn is_equal(graph: &Graph, nodes: [NodeId; 2], assumed: &mut HashSet<[NodeId; 2]>) -> bool {
    let definitions = nodes.map(|node| {
        let target = &graph[graph.forwards_to(node)?];
        Some(&target.origin.as_ref()?.pointer)
    });
    if definitions[0].is_some() && definitions[0] == definitions[1] || !assumed.insert(nodes) {
        return true;
    }
    let [old, new] = nodes.map(|node| graph.flatten(&[node]));
    let is_same_rule = |(&old, &new): (&RuleId, &RuleId)| {
        let [(old, old_parts), (new, new_parts)] = [old, new].map(|rule| taken_apart(&graph[rule]));
        old == new && old_parts.into_iter().zip(new_parts).all(|(old, new)| is_equal(graph, [old, new], assumed))
    };
    old.len() == new.len() && old.iter().zip(&new).all(is_same_rule)
}

/// The keyword without its subschemas, and those. The order of its members makes no difference.
fn taken_apart(keyword: &Keyword) -> (Keyword, Vec<NodeId>) {
    let (mut keyword, mut parts) = (keyword.clone(), Vec::new());
    match &mut keyword {
        Keyword::Members(members) => members.named.sort_keys(),
        Keyword::Required(names) => names.sort(),
        _ => {}
    }
    keyword.for_each_subschema(|node| parts.push(std::mem::replace(node, NodeId::ANYTHING)));
    (keyword, parts)
}
