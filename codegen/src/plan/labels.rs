//! What a branch or a listed value says of itself that can name its variant.

use std::collections::HashMap;

use serde_json::Value;

use super::logic::{Logic, listed_members, listed_values};
use super::words;
use crate::document::segments;
use crate::schema::{Graph, Keyword, Kinds, NodeId, RuleId};

/// A longer title is a sentence, not a name.
const MAX_TITLE_WORDS: usize = 5;

/// How many members are offered to tell a branch from one with the same label.
const MAX_MEMBERS: usize = 16;

/// The keywords that list a name for each value of an `enum`.
const VALUE_NAMES: [&str; 3] = ["x-enum-varnames", "x-enumNames", "x-enum-names"];

pub(super) fn short_title(schema: &Value) -> Option<&str> {
    let title = schema.get("title")?.as_str()?;
    (title.split_whitespace().count() <= MAX_TITLE_WORDS && title.contains(char::is_alphanumeric)).then_some(title)
}

/// The branch's constant, or else that of a member, its first required member or its JSON type.
pub(super) fn by_rules(logic: &Logic, branch: NodeId) -> String {
    let rules = logic.graph.flatten(&[branch]);
    if let Some([(value, _)]) = listed_values(logic, &rules).as_deref() {
        return words::value_name(value);
    }
    let label = tags(logic, &rules).next().or_else(|| required(&logic.graph, &rules).next());
    label.unwrap_or_else(|| kind(logic, &rules).to_owned())
}

/// The first member that a condition looks at, under `not` too.
pub(super) fn tested_member(graph: &Graph, condition: NodeId) -> Option<String> {
    let rules = graph.flatten(&[condition]);
    let negated =
        rules.iter().filter_map(|&rule| if let Keyword::Not(inner) = graph[rule] { Some(inner) } else { None });
    let negated = graph.flatten(&negated.collect::<Vec<_>>());
    rules.iter().chain(&negated).find_map(|&rule| match &graph[rule] {
        Keyword::Members(members) => members.named.keys().next().map(|key| words::type_name(key)),
        _ => None,
    })
}

/// What else tells a branch from a sibling that has its `label`, the best first.
pub(super) fn distinctions(logic: &Logic, branch: NodeId, label: &str) -> Vec<String> {
    let (graph, rules) = (&logic.graph, logic.graph.flatten(&[branch]));
    let traits = rules.iter().flat_map(|&rule| match &graph[rule] {
        Keyword::Members(members) if members.named.is_empty() => vec!["Map".to_owned()],
        Keyword::Members(members) => members.named.keys().take(MAX_MEMBERS).map(|key| words::type_name(key)).collect(),
        Keyword::Items { prefix, .. } if !prefix.is_empty() => vec!["Tuple".to_owned()],
        &Keyword::Items { rest, .. } => vec![format!("{}Array", kind(logic, &graph.flatten(&[rest])))],
        Keyword::Format(format) => vec![words::type_name(format.name)],
        Keyword::Pattern(_) => vec!["Pattern".to_owned()],
        Keyword::Values(_) => vec!["Listed".to_owned()],
        _ => Vec::new(),
    });
    let found = tags(logic, &rules).chain(required(graph, &rules)).take(MAX_MEMBERS).chain(traits);
    let found = found.chain([kind(logic, &rules).to_owned()]).filter(|word| word != label);
    found.map(|word| if words::is_kind_label(label) { word } else { format!("{label}{word}") }).collect()
}

/// A name for each member that has only one value.
fn tags(logic: &Logic, rules: &[RuleId]) -> impl Iterator<Item = String> {
    listed_members(logic, rules).into_iter().filter_map(|(name, values)| match &values[..] {
        [value @ Value::String(_)] => Some(words::value_name(value)),
        [value] => Some(words::join(&words::type_name(&name), &words::value_name(value))),
        _ => None,
    })
}

fn required(graph: &Graph, rules: &[RuleId]) -> impl Iterator<Item = String> {
    let names =
        rules.iter().flat_map(|&rule| if let Keyword::Required(names) = &graph[rule] { &names[..] } else { &[] });
    names.map(|name| words::type_name(name))
}

fn kind(logic: &Logic, rules: &[RuleId]) -> &'static str {
    let mut subjects = rules.iter().map(|&rule| logic.graph[rule].applies_to());
    let implied = subjects.find(|kinds| [Kinds::OBJECT, Kinds::ARRAY].contains(kinds));
    let kinds = logic.kinds(rules);
    words::kind_label(implied.filter(|_| kinds == Kinds::ALL).unwrap_or(kinds))
}

/// The names that `node` gives to the values of its `enum`.
pub(super) fn of_listed(graph: &Graph, node: NodeId) -> HashMap<&Value, String> {
    let schema = graph[node].origin.as_ref().map_or(&Value::Null, |origin| graph.source(origin));
    let list = |keyword: &str| schema.get(keyword)?.as_array();
    let names = VALUE_NAMES.into_iter().find_map(list).into_iter().flatten();
    let pairs = list("enum").into_iter().flatten().zip(names);
    pairs.filter_map(|(value, name)| Some((value, words::type_name(name.as_str()?)))).collect()
}

/// The name of a branch that has only `value`: its definition's, or else its title.
pub(super) fn of_constant(graph: &Graph, node: NodeId, value: &Value) -> Option<String> {
    let origin = graph[node].origin.as_ref()?;
    let by_definition = segments(&origin.pointer).last().filter(|_| graph[node].is_definition);
    // A number says nothing of itself, so a description of one word is better.
    let is_word = |text: &&str| !value.is_string() && words::is_identifier(text);
    let by_description = || graph[node].notes.description.as_deref().filter(is_word);
    let name = by_definition.as_deref().or_else(|| short_title(graph.source(origin))).or_else(by_description);
    name.map(words::type_name)
}
