//! Where and why a subschema refuses a value, for checking a schema against its meta-schema.
//!
//! It looks inside only the keywords that meta-schemas nest by.

use serde_json::Value;

use super::{Graph, Keyword, NodeId, RuleId};
use crate::document::child;
use crate::error::{Problem, clipped};
use crate::pattern::{Overrun, Pattern};

pub(crate) struct Fault {
    pub pointer: String,
    rule: RuleId,
}

/// Empty if and only if `node` accepts `value`.
pub(super) fn faults(graph: &Graph, node: NodeId, value: &Value) -> Vec<Fault> {
    graph[node].rules.iter().flat_map(|&rule| faults_of_rule(graph, rule, value)).collect()
}

fn faults_of_rule(graph: &Graph, rule: RuleId, value: &Value) -> Vec<Fault> {
    match (&graph[rule], value) {
        (Keyword::All(parts), _) => parts.iter().flat_map(|&part| faults(graph, part, value)).collect(),
        (Keyword::Members(declared), Value::Object(members)) => (members.iter())
            .flat_map(|(name, member)| {
                declared.schemas(name).into_iter().flat_map(move |node| faults_under(graph, name, node, member))
            })
            .collect(),
        (Keyword::Items { prefix, rest }, Value::Array(items)) => (items.iter().enumerate())
            .flat_map(|(index, item)| faults_under(graph, index, *prefix.get(index).unwrap_or(rest), item))
            .collect(),
        // In place of "no branch matches", the complaints of the branch that got furthest.
        (Keyword::Any(branches), _) if !branches.is_empty() => {
            let progress = |fault: &Fault| (!fault.pointer.is_empty(), !matches!(graph[fault.rule], Keyword::Types(_)));
            let outcomes = branches.iter().rev().map(|&branch| faults(graph, branch, value));
            outcomes.max_by_key(|faults| (faults.is_empty(), faults.iter().map(progress).max())).unwrap_or_default()
        }
        _ if graph.holds(rule, value) => Vec::new(),
        _ => vec![Fault { pointer: String::new(), rule }],
    }
}

fn faults_under(graph: &Graph, segment: impl std::fmt::Display, node: NodeId, value: &Value) -> Vec<Fault> {
    let mut faults = faults(graph, node, value);
    faults.iter_mut().for_each(|fault| fault.pointer.insert_str(0, &child("", &segment)));
    faults
}

/// What is wrong, for a fault that was found in `whole`.
pub(super) fn describe(graph: &Graph, fault: &Fault, whole: &Value) -> String {
    let verb = match graph[fault.rule] {
        Keyword::Types(_) => "is not of type",
        Keyword::Values(_) | Keyword::Minimum(_) => "is not",
        _ => "breaks the rule:",
    };
    let value = whole.pointer(&fault.pointer).unwrap_or(whole);
    format!("{} {verb} {}", clipped(&value.to_string(), 60), graph.describe_rule(fault.rule))
}

/// The error for a string in the schema that a pattern gave up on, at the pattern's place.
pub(super) fn overrun_problem(graph: &Graph, overrun: &Overrun) -> Problem {
    let is_culprit = |pattern: &Pattern| pattern.source() == overrun.pattern;
    let origin = graph.rules.iter().find_map(|rule| {
        let (node, _) = rule.source?;
        let origin = graph[node].origin.as_ref()?;
        match &*rule.keyword {
            Keyword::Pattern(pattern) if is_culprit(pattern) => Some(origin.child("pattern")),
            Keyword::Members(members) if members.patterns.iter().any(|(pattern, _)| is_culprit(pattern)) => {
                Some(origin.child("patternProperties").child(&overrun.pattern))
            }
            _ => None,
        }
    });
    let message = format!(
        "the string {:?} in the schema needs more backtracking than the limit allows to be matched against `{}`",
        clipped(&overrun.text, 60),
        clipped(&overrun.pattern, 200)
    );
    let problem = origin.map_or_else(|| Problem::new(&message), |origin| graph.problem(&origin, &message));
    problem.help("a pattern with no back-reference and no very large count is matched in linear time")
}
