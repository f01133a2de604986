//! Where and why a subschema refuses a value. It serves the meta-schemas, whose keywords it looks into.

use serde_json::Value;

use super::{Graph, Keyword, NodeId, RuleId};
use crate::document::child;
use crate::error::clipped;

pub(crate) struct Fault {
    pub pointer: String,
    rule: RuleId,
}

impl Graph {
    /// Empty if and only if `node` accepts `value`.
    pub fn faults(&self, node: NodeId, value: &Value) -> Vec<Fault> {
        self[node].rules.iter().flat_map(|&rule| self.faults_of_rule(rule, value)).collect()
    }

    fn faults_of_rule(&self, rule: RuleId, value: &Value) -> Vec<Fault> {
        match (&self[rule], value) {
            (Keyword::All(parts), _) => parts.iter().flat_map(|&part| self.faults(part, value)).collect(),
            (Keyword::Members(own), Value::Object(members)) => (members.iter())
                .flat_map(|(name, member)| {
                    own.schemas(name).into_iter().flat_map(move |node| self.faults_under(name, node, member))
                })
                .collect(),
            (Keyword::Items { prefix, rest }, Value::Array(items)) => (items.iter().enumerate())
                .flat_map(|(index, item)| self.faults_under(index, *prefix.get(index).unwrap_or(rest), item))
                .collect(),
            // In place of "no branch matches", the complaints of the branch that got furthest.
            (Keyword::Any(branches), _) if !branches.is_empty() => {
                let progress =
                    |fault: &Fault| (!fault.pointer.is_empty(), !matches!(self[fault.rule], Keyword::Types(_)));
                let outcomes = branches.iter().rev().map(|&branch| self.faults(branch, value));
                outcomes.max_by_key(|faults| (faults.is_empty(), faults.iter().map(progress).max())).unwrap_or_default()
            }
            _ if self.holds(rule, value) => Vec::new(),
            _ => vec![Fault { pointer: String::new(), rule }],
        }
    }

    fn faults_under(&self, segment: impl std::fmt::Display, node: NodeId, value: &Value) -> Vec<Fault> {
        let mut faults = self.faults(node, value);
        faults.iter_mut().for_each(|fault| fault.pointer.insert_str(0, &child("", &segment)));
        faults
    }

    /// What is wrong, for a fault that was found in `whole`.
    pub fn describe_fault(&self, fault: &Fault, whole: &Value) -> String {
        let verb = match self[fault.rule] {
            Keyword::Types(_) => "is not of type",
            Keyword::Values(_) | Keyword::Minimum(_) => "is not",
            _ => "breaks the rule:",
        };
        let value = whole.pointer(&fault.pointer).unwrap_or(whole);
        format!("{} {verb} {}", clipped(&value.to_string(), 60), self.describe_rule(fault.rule))
    }
}
