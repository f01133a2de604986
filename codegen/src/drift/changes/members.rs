//! Changes to the members of an object: which are declared, and which are required.

use indexmap::{IndexMap, IndexSet};

use super::renames::{self, declaration};
use super::walk::{Pair, Walk, all_parts};
use super::{Class, Question, kubernetes};
use crate::conversion::key_of;
use crate::load::ContainerKind;
use crate::schema::{Graph, Keyword, Kinds, Members, NodeId, Origin, RuleId};

/// Each name that `rules` require, and the rule that does.
fn required_names<'g>(graph: &'g Graph, rules: &[RuleId]) -> IndexMap<&'g String, RuleId> {
    let lists = rules
        .iter()
        .filter_map(|&rule| if let Keyword::Required(names) = &graph[rule] { Some((rule, names)) } else { None });
    lists.flat_map(|(rule, names)| names.iter().map(move |name| (name, rule))).collect()
}

pub(super) fn required(walk: &mut Walk<'_>, old: &[RuleId], new: &[RuleId], pair: &Pair) {
    let (before, after) = (required_names(walk.graph, old), required_names(walk.graph, new));
    // Under a condition, the sentence has to say which.
    let context = if pair.is_conditional { format!(" in {}", pair.subject) } else { String::new() };
    let renamed = renames::configured(walk, old, new);
    let was_required = |name: &String| {
        before.contains_key(name) || renamed.iter().any(|(from, to)| *to == name && before.contains_key(from))
    };
    for (name, &rule) in after.iter().filter(|(name, _)| !was_required(name)) {
        let key = declaration(walk.graph, new, name).map(|place| key_of(walk.graph, walk.roots[1], &place));
        let question = key.map(|key| Question::Filled { key, name: (*name).clone() });
        walk.ask(Class::Rule, walk.place(rule, pair), format!("`{name}` is now required{context}"), question);
    }
    for (name, &rule) in before.iter().filter(|(name, _)| !after.contains_key(renamed.get(*name).unwrap_or(name))) {
        walk.note(Class::Rule, walk.former_place(rule, pair), format!("`{name}` is no longer required{context}"));
    }
}

pub(super) fn declared<'g>(walk: &mut Walk<'g>, old: &[RuleId], new: &[RuleId], pair: &Pair) {
    let graph = walk.graph;
    let declaring = |rules: &[RuleId]| -> Vec<(RuleId, &'g Members)> {
        rules
            .iter()
            .filter_map(|&rule| if let Keyword::Members(members) = &graph[rule] { Some((rule, members)) } else { None })
            .collect()
    };
    let (before, after, required) = (declaring(old), declaring(new), required_names(walk.graph, new));
    let Some(&(any_rule, _)) = after.first().or(before.first()) else { return };
    let (subject, object) = (walk.subject(any_rule, pair), walk.former_place(any_rule, pair));
    let object = Origin { pointer: crate::document::parent(&object.pointer).to_owned(), ..object };
    let schemas = |rules: &[(RuleId, &Members)], pick: &dyn Fn(&Members) -> Option<NodeId>| {
        rules.iter().filter_map(|(_, members)| pick(members)).collect::<Vec<_>>()
    };

    let names: IndexSet<&String> = after.iter().chain(&before).flat_map(|(_, members)| members.named.keys()).collect();
    let renamed = renames::configured(walk, old, new);
    // A condition may mention a member that is declared, and renamed, beside it.
    let context = if pair.is_conditional { &pair.old_rules[..] } else { old };
    renames::suspect(walk, [old, new], &renamed, context);
    for name in names {
        let new_name = renamed.get(name).copied();
        // The old member that has become this one speaks for it.
        let is_taken = renamed.values().any(|&to| to == name);
        let old = schemas(&before, &|members| members.named.get(name).copied());
        let new = schemas(&after, &|members| members.named.get(new_name.unwrap_or(name)).copied());
        if let Some((to, place)) = new_name.zip(new.first().and_then(|&node| graph[node].origin.clone())) {
            walk.note(Class::Rule, place, format!("`{name}` is renamed to `{to}` in {subject}"));
        }
        match (old.first(), new.first()) {
            (None, _) if is_taken => {}
            (None, Some(&node)) => {
                let was_free = pair.old_rules.iter().all(|&rule| match &graph[rule] {
                    Keyword::Members(members) if members.named.contains_key(name) => false,
                    Keyword::Members(members) => graph.flatten(&members.schemas(name)).is_empty(),
                    Keyword::Required(names) | Keyword::DependentRequired(_, names) => !names.contains(name),
                    _ => true,
                });
                let (class, need) = match (was_free, required.contains_key(name)) {
                    (true, false) if graph.is_anything(node) => (Class::Annotation, "optional"),
                    (true, false) => (Class::OptionalMember, "optional"),
                    (_, is_required) => (Class::Rule, if is_required { "required" } else { "optional" }),
                };
                let place = graph[node].origin.clone().unwrap_or_else(|| object.clone());
                walk.note(
                    class,
                    place,
                    format!("`{name}` is a new {need} member of {subject}: {}", graph.describe_node(node)),
                );
                // No witness stands for a member that takes anything, and yet it may have a CEL rule or a default.
                if class == Class::Annotation && walk.container == Some(ContainerKind::Crd) {
                    walk.descend((old, new), format!("`{name}`"), pair, all_parts);
                }
            }
            (Some(_), None) if kubernetes::prunes(walk, pair) => {
                let message = format!("`{name}` is no longer declared in {subject}, so the API server prunes it");
                walk.note(Class::Behaviour, object.child("properties").child(name), message);
            }
            (Some(_), None) => {
                let now =
                    graph.flatten(&after.iter().flat_map(|(_, members)| members.schemas(name)).collect::<Vec<_>>());
                let fate = if now.is_empty() {
                    "so it may hold anything"
                } else if now.iter().any(|&rule| graph[rule] == Keyword::Types(Kinds::NONE)) {
                    "so it is refused"
                } else {
                    "so the rules for other members apply"
                };
                walk.note(
                    Class::Rule,
                    object.child("properties").child(name),
                    format!("`{name}` is no longer declared in {subject}, {fate}"),
                );
            }
            _ => walk.descend((old, new), format!("`{name}`"), pair, |keyword| match keyword {
                Keyword::Members(members) => members.schemas(name),
                _ => Vec::new(),
            }),
        }
    }

    let patterns: IndexSet<&str> = after
        .iter()
        .chain(&before)
        .flat_map(|(_, members)| &members.patterns)
        .map(|(pattern, _)| pattern.source())
        .collect();
    for source in patterns {
        let pick = |members: &Members| {
            members.patterns.iter().find(|(pattern, _)| pattern.source() == source).map(|&(_, node)| node)
        };
        let (old, new, place) =
            (schemas(&before, &pick), schemas(&after, &pick), object.child("patternProperties").child(source));
        match (old.first(), new.first()) {
            (None, Some(&node)) => walk.note(
                Class::Rule,
                place,
                format!("{subject} now declares members named like `{source}`: {}", graph.describe_node(node)),
            ),
            (Some(_), None) => {
                walk.note(Class::Rule, place, format!("{subject} no longer declares members named like `{source}`"))
            }
            _ => walk.descend((old, new), format!("each member named like `{source}`"), pair, all_parts),
        }
    }

    let [old, new] = [&before, &after]
        .map(|rules| schemas(rules, &|members| Some(members.rest).filter(|&rest| rest != NodeId::ANYTHING)));
    let [was_closed, is_closed] =
        [&old, &new].map(|nodes| graph.flatten(nodes).iter().any(|&rule| graph[rule] == Keyword::Types(Kinds::NONE)));
    if was_closed != is_closed {
        let verb = if is_closed { "now refuses" } else { "no longer refuses" };
        walk.note(
            Class::Rule,
            object.child("additionalProperties"),
            format!("{subject} {verb} undeclared members by `additionalProperties`"),
        );
    } else if !old.is_empty() && kubernetes::prunes(walk, pair) {
        let message = format!("`additionalProperties` is gone, so the API server prunes the members of {subject}");
        walk.note(Class::Behaviour, object.child("additionalProperties"), message);
    } else if !old.is_empty() || !new.is_empty() {
        walk.descend((old, new), format!("each undeclared member of {subject}"), pair, all_parts);
    }
}
