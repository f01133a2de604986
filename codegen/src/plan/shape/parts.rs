//! Which members and items a set of rules gives a type, and which get one only under a condition or in a branch.

use std::collections::HashSet;

use crate::plan::gaps::{Gap, Gaps, Part};
use crate::plan::logic::Logic;
use crate::schema::{Graph, Keyword, Kinds, Members, NodeId, RuleId};

/// Whether `node` has subschemas, for its members, items or alternatives.
pub(super) fn has_parts(graph: &Graph, node: NodeId) -> bool {
    graph.flatten(&[node]).iter().any(|&rule| !graph[rule].subschemas().is_empty())
}

/// Whether `node` says what type a value has, or that there is no value.
pub(super) fn is_typed(logic: &Logic, node: NodeId) -> bool {
    logic.kinds_of(&[node]) != Kinds::ALL || has_parts(&logic.graph, node)
}

pub(super) fn member_rules<'g>(graph: &'g Graph, rules: &[RuleId]) -> impl Iterator<Item = &'g Members> {
    rules.iter().filter_map(|&rule| if let Keyword::Members(members) = &graph[rule] { Some(members) } else { None })
}

/// The members to which `rules` give a type, or which they forbid.
pub(super) fn typed_members<'g>(logic: &'g Logic, rules: &[RuleId]) -> HashSet<&'g String> {
    let named = member_rules(&logic.graph, rules).flat_map(|members| &members.named);
    named.filter(|&(_, &node)| is_typed(logic, node)).map(|(name, _)| name).collect()
}

/// The subschemas of a union or a condition, of which some apply and some do not.
pub(super) fn outcomes(keyword: &Keyword) -> Vec<NodeId> {
    match keyword {
        Keyword::Any(branches) | Keyword::One(branches) => branches.clone(),
        &Keyword::If { then, otherwise, .. } => vec![then, otherwise],
        _ => Vec::new(),
    }
}

/// What a set of rules says of the parts of a value, whichever way its conditions and unions go.
pub(super) struct Settled<'g> {
    logic: &'g Logic,
    typed: HashSet<&'g String>,
    declared: HashSet<&'g String>,
    types_items: bool,
    types_other_members: bool,
}

impl<'g> Settled<'g> {
    pub fn by(logic: &'g Logic, rules: &[RuleId]) -> Self {
        let graph = &logic.graph;
        let types_items = rules.iter().any(|&rule| {
            matches!(&graph[rule], Keyword::Items { prefix, rest } if !prefix.is_empty() || !graph.is_anything(*rest))
        });
        Self {
            logic,
            typed: typed_members(logic, rules),
            declared: member_rules(graph, rules).flat_map(|members| members.named.keys()).collect(),
            types_items,
            types_other_members: member_rules(graph, rules).any(|members| !graph.is_anything(members.rest)),
        }
    }

    /// Whether `rule` is a union or a condition that gives a type to a part which is still open.
    pub fn is_extended_by(&self, rule: RuleId) -> bool {
        self.added_parts(&[rule]).next().is_some()
    }

    /// The open parts to which the unions and conditions among `rules` give a type, each with the subschema that does.
    fn added_parts(&self, rules: &[RuleId]) -> impl Iterator<Item = (NodeId, Part)> {
        let graph = &self.logic.graph;
        let under = move |rule: RuleId| graph.flatten(&outcomes(&graph[rule]));
        let (mut left, mut seen): (Vec<RuleId>, _) =
            (rules.iter().flat_map(|&rule| under(rule)).collect(), HashSet::new());
        let reached = std::iter::from_fn(move || {
            let rule = std::iter::from_fn(|| left.pop()).find(|&rule| seen.insert(rule))?;
            left.extend(under(rule));
            Some(rule)
        });
        reached.flat_map(move |rule| {
            let stated_by = graph.rules[rule.0].source.map_or(NodeId::ANYTHING, |(node, _)| node);
            match &graph[rule] {
                Keyword::Items { .. } if !self.types_items => vec![(stated_by, Part::Items)],
                Keyword::Members(members) => self.added_members(members, stated_by),
                _ => Vec::new(),
            }
        })
    }

    fn added_members(&self, members: &Members, stated_by: NodeId) -> Vec<(NodeId, Part)> {
        let graph = &self.logic.graph;
        let makes_a_map = self.typed.is_empty()
            && !self.types_other_members
            && (!members.patterns.is_empty() || !graph.is_anything(members.rest));
        let is_open =
            |name: &String| !self.typed.contains(name) && (!self.types_other_members || self.declared.contains(name));
        let forbids =
            |node: NodeId| graph.flatten(&[node]).iter().any(|&rule| graph[rule] == Keyword::Types(Kinds::NONE));
        let named =
            members.named.iter().filter(|&(name, &node)| is_open(name) && is_typed(self.logic, node) && !forbids(node));
        let others = makes_a_map.then_some((stated_by, Part::OtherMembers));
        others.into_iter().chain(named.map(|(name, &node)| (node, Part::Member(name.clone())))).collect()
    }
}

/// Warns of the parts that get a type only from the unions and conditions that `rules` leave as `checks`.
pub(super) fn warn_of_unsplit(logic: &Logic, gaps: &mut Gaps, rules: &[RuleId], checks: &[RuleId]) {
    if checks.iter().any(|&rule| logic.graph[rule].is_logic()) {
        gaps.add_parts(&logic.graph, Settled::by(logic, rules).added_parts(checks).collect(), Gap::Split);
    }
}

/// How many members `rules` declare.
pub(super) fn member_count(graph: &Graph, rules: &[RuleId]) -> usize {
    member_rules(graph, rules).map(|members| members.named.len()).sum()
}
