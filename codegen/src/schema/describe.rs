//! Rules in a few words, for docs, messages and reports. The result is plain text with values in backticks.

use super::{Graph, Keyword, Kinds, NodeId, RuleId};
use crate::error::clipped;

/// Deeper subschemas are left as `…`.
const DEPTH: usize = 3;

pub(super) fn rule(graph: &Graph, rule: RuleId) -> String {
    clipped(&rule_words(graph, rule, 0), 400)
}

pub(super) fn node(graph: &Graph, node: NodeId) -> String {
    clipped(&node_words(graph, node, 1), 160)
}

pub(super) fn branches(graph: &Graph, branches: &[NodeId]) -> String {
    clipped(&branch_words(graph, branches, 1), 200)
}

fn node_words(graph: &Graph, node: NodeId, depth: usize) -> String {
    match graph.flatten(&[node]).as_slice() {
        [] => "anything".to_owned(),
        _ if depth > DEPTH => "…".to_owned(),
        rules => listed(rules.iter().map(|&rule| rule_words(graph, rule, depth)), ", "),
    }
}

fn branch_words(graph: &Graph, branches: &[NodeId], depth: usize) -> String {
    listed(branches.iter().map(|&branch| node_words(graph, branch, depth)), "; or ")
}

fn rule_words(graph: &Graph, rule: RuleId, depth: usize) -> String {
    let inner = |node: &NodeId| node_words(graph, *node, depth + 1);
    let names = |names: &[String]| listed(names.iter().map(|name| format!("`{name}`")), ", ");
    let count = |count: &usize, noun: &str| format!("{count} {noun}{}", if *count == 1 { "" } else { "s" });
    match &graph[rule] {
        Keyword::Types(Kinds::NONE) => "nothing".to_owned(),
        Keyword::Types(kinds) => kinds.to_string(),
        Keyword::Values(values) => match &values[..] {
            [only] => format!("`{only}`"),
            _ => format!(
                "one of {}",
                values.iter().take(40).map(|value| format!("`{value}`")).collect::<Vec<_>>().join(", ")
            ),
        },
        Keyword::Minimum(bound) => {
            format!("{} {}", if bound.exclusive { "above" } else { "at least" }, bound.limit)
        }
        Keyword::Maximum(bound) => format!("{} {}", if bound.exclusive { "below" } else { "at most" }, bound.limit),
        Keyword::MultipleOf(divisor) => format!("a multiple of {divisor}"),
        Keyword::MinLength(min) => format!("at least {}", count(min, "character")),
        Keyword::MaxLength(max) => format!("at most {}", count(max, "character")),
        Keyword::Pattern(pattern) => format!("matches `{}`", pattern.source()),
        Keyword::Format(format) => format!("format `{}`", format.name),
        Keyword::Items { prefix, rest } if prefix.is_empty() => format!("items: {}", inner(rest)),
        Keyword::Items { prefix, .. } => format!("items by position: {}", listed(prefix.iter().map(inner), "; ")),
        Keyword::MinItems(min) => format!("at least {}", count(min, "item")),
        Keyword::MaxItems(max) => format!("at most {}", count(max, "item")),
        Keyword::UniqueItems => "no item twice".to_owned(),
        Keyword::UniqueBy(keys) => {
            format!("no two items with the same {}", listed(keys.iter().map(|(name, _)| format!("`{name}`")), ", "))
        }
        Keyword::Contains { schema, .. } => format!("contains ({})", inner(schema)),
        Keyword::UnevaluatedItems { rest, .. } => format!("unevaluated items: {}", inner(rest)),
        Keyword::Members(members) => {
            let named = members.named.iter().map(|(name, node)| (format!("`{name}`"), node));
            let matching =
                members.patterns.iter().map(|(name, node)| (format!("names like `{}`", name.source()), node));
            let rest = (members.rest != NodeId::ANYTHING).then(|| ("other members".to_owned(), &members.rest));
            listed(named.chain(matching).chain(rest).map(|(name, node)| format!("{name}: {}", inner(node))), "; ")
        }
        Keyword::Required(required) => format!("has {}", names(required)),
        Keyword::MinProperties(min) => format!("at least {}", count(min, "member")),
        Keyword::MaxProperties(max) => format!("at most {}", count(max, "member")),
        Keyword::PropertyNames(node) => format!("member names: {}", inner(node)),
        Keyword::DependentRequired(trigger, required) => format!("`{trigger}` needs {}", names(required)),
        Keyword::DependentSchema(trigger, node) => format!("with `{trigger}`, {}", inner(node)),
        Keyword::UnevaluatedProperties { rest, .. } => format!("unevaluated members: {}", inner(rest)),
        Keyword::Cel(cel) => {
            cel.subject() + &listed(cel.rules.iter().map(|rule| format!("`{}`", clipped(rule, 120))), ", ")
        }
        Keyword::All(nodes) => listed(nodes.iter().map(inner), ", "),
        Keyword::Any(nodes) => format!("any of ({})", branch_words(graph, nodes, depth + 1)),
        Keyword::One(nodes) => format!("exactly one of ({})", branch_words(graph, nodes, depth + 1)),
        Keyword::Not(node) => format!("not ({})", inner(node)),
        Keyword::If { condition, then, otherwise } => {
            let otherwise = (!graph.is_anything(*otherwise)).then(|| format!(" else ({})", inner(otherwise)));
            format!("if ({}) then ({}){}", inner(condition), inner(then), otherwise.unwrap_or_default())
        }
    }
}

fn listed(mut parts: impl Iterator<Item = String>, separator: &str) -> String {
    let mut shown: Vec<String> = parts.by_ref().take(5).collect();
    shown.extend(parts.next().map(|_| "…".to_owned()));
    shown.join(separator)
}
