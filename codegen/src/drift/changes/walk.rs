//! The state of a walk over both versions, side by side.

use std::collections::HashMap;
use std::rc::Rc;

use indexmap::IndexMap;
use serde_json::Value;

use super::{Class, Question};
use crate::conversion::Edits;
use crate::document::segments;
use crate::load::ContainerKind;
use crate::schema::{Graph, Keyword, NodeId, Origin, RuleId};

/// The subschemas that apply at one place, in each version, and what a sentence calls that place.
pub(super) struct Pair {
    pub old: Vec<NodeId>,
    pub new: Vec<NodeId>,
    pub subject: String,
    /// Whether the subject names a condition, which a sentence then must not leave out.
    pub is_conditional: bool,
    /// Every rule of the old version that may apply to this value, under any branch or condition.
    pub old_rules: Rc<Vec<RuleId>>,
    /// Where a change is shown if the new version has nothing closer.
    pub fallback: Origin,
}

/// Each value that a keyword has in a subschema and its `allOf`, and the subschema that says so.
pub(super) type Values<'g> = [(&'g Value, &'g Origin)];

/// The places that are left to compare, and the changes found so far.
pub(super) struct Walk<'g> {
    pub graph: &'g Graph,
    /// The old root, and the new.
    pub roots: [NodeId; 2],
    pub edits: &'g Edits,
    /// What has the schema, unless that is plain JSON Schema.
    pub container: Option<ContainerKind>,
    pub pending: Vec<Pair>,
    pub changes: IndexMap<(Origin, String), Class>,
    pub questions: HashMap<(Origin, String), Question>,
}

impl Walk<'_> {
    pub fn note(&mut self, class: Class, origin: Origin, message: String) {
        // A definition may be reached twice, and be harmless only one of the times.
        let noted = self.changes.entry((origin, message)).or_insert(class);
        if matches!(class, Class::Rule | Class::Behaviour) {
            *noted = class;
        }
    }

    pub fn ask(&mut self, class: Class, origin: Origin, message: String, question: Option<Question>) {
        self.questions.extend(question.map(|question| ((origin.clone(), message.clone()), question)));
        self.note(class, origin, message);
    }

    /// Where a rule of the new version is written.
    pub fn place(&self, rule: RuleId, pair: &Pair) -> Origin {
        let source = self.graph.rules[rule.0]
            .source
            .and_then(|(node, keyword)| Some(self.graph[node].origin.as_ref()?.child(keyword)));
        source.unwrap_or_else(|| pair.fallback.clone())
    }

    /// Where a rule of the old version would be in the new.
    pub fn former_place(&self, rule: RuleId, pair: &Pair) -> Origin {
        let last = self
            .graph
            .flatten(&pair.new)
            .into_iter()
            .find_map(|rule| self.graph[self.graph.rules[rule.0].source?.0].origin.clone());
        last.unwrap_or_else(|| pair.fallback.clone())
            .child(self.graph.rules[rule.0].source.map_or("", |(_, keyword)| keyword))
    }

    /// What a sentence about `rule` calls the value: a definition by its own name, since many places may share it.
    pub fn subject(&self, rule: RuleId, pair: &Pair) -> String {
        let owner =
            self.graph.rules[rule.0].source.map(|(node, _)| &self.graph[node]).filter(|node| node.is_definition);
        let name = owner.and_then(|node| segments(&node.origin.as_ref()?.pointer).last());
        name.map_or_else(|| pair.subject.clone(), |name| format!("the definition `{name}`"))
    }

    /// Goes on to a member or an item, whose old subschemas `pick` finds in each rule that may apply here.
    pub fn descend(
        &mut self,
        (old, new): (Vec<NodeId>, Vec<NodeId>),
        subject: String,
        pair: &Pair,
        pick: impl Fn(&Keyword) -> Vec<NodeId>,
    ) {
        let nodes: Vec<NodeId> = pair.old_rules.iter().flat_map(|&rule| pick(&self.graph[rule])).collect();
        let old_rules = Rc::new(self.graph.in_place_closure(&self.graph.flatten(&nodes)));
        self.pending.push(Pair {
            old,
            new,
            subject,
            is_conditional: false,
            old_rules,
            fallback: pair.fallback.clone(),
        });
    }
}

/// The subschemas of a keyword for any member or item.
pub(super) fn all_parts(keyword: &Keyword) -> Vec<NodeId> {
    if keyword.is_logic() { Vec::new() } else { keyword.subschemas() }
}
