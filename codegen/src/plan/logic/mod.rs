//! What can be shown about sets of rules: the kinds and values that they allow, and what they imply.

mod prover;
mod simplify;
mod values;

use std::cell::RefCell;
use std::collections::HashMap;

use self::prover::Prover;
pub(super) use self::values::{Listed, listed_members, listed_values};
use crate::schema::{Graph, Keyword, Kinds, NodeId, RuleId};
use crate::solve::Term;

pub(super) struct Logic {
    /// The loaded graph, which grows by the rules that are derived from it.
    pub graph: Graph,
    /// For a rule that was rewritten, the one that it came from.
    pub derived_from: HashMap<RuleId, RuleId>,
    prover: Prover,
    simplified: HashMap<Vec<RuleId>, Vec<RuleId>>,
    union_kinds: RefCell<HashMap<RuleId, Kinds>>,
}

impl Logic {
    pub fn new(graph: Graph, max_wasted_fuel: usize) -> Self {
        Self {
            graph,
            derived_from: HashMap::new(),
            prover: Prover::new(max_wasted_fuel),
            simplified: HashMap::new(),
            union_kinds: RefCell::default(),
        }
    }

    /// Whether so much effort has been spent that questions now get less.
    pub fn is_rationed(&self) -> bool {
        self.prover.is_rationed()
    }

    #[cfg(test)]
    pub fn fuel_spent(&self) -> usize {
        self.prover.spent()
    }

    /// Whether it can be shown that no value meets both `rules` and `terms`.
    pub fn is_impossible(&mut self, rules: &[RuleId], terms: &[Term]) -> bool {
        let goal: Vec<Term> = rules.iter().copied().map(Term::Holds).chain(terms.iter().cloned()).collect();
        self.prover.is_impossible(&self.graph, &goal)
    }

    /// Whether it can be shown that `other` accepts all that `node` does.
    pub fn implies(&mut self, node: NodeId, other: NodeId) -> bool {
        self.prover.implies(&self.graph, node, other)
    }

    /// A rule that stands for all or part of the rule `from`.
    pub fn derive(&mut self, from: RuleId, keyword: Keyword) -> RuleId {
        let rule = self.graph.rule(keyword);
        self.derived_from.entry(rule).or_insert(from);
        rule
    }

    /// Rules that accept the same values as `rules`, with as little logic as can be shown to be needed.
    pub fn simplify(&mut self, rules: &[RuleId]) -> Vec<RuleId> {
        if !rules.iter().any(|&rule| simplify::may_change(&self.graph[rule])) {
            return rules.to_vec();
        }
        if let Some(known) = self.simplified.get(rules) {
            return known.clone();
        }
        let simpler = simplify::reduce_all(self, rules);
        self.simplified.insert(rules.to_vec(), simpler.clone());
        simpler
    }

    /// The kinds of value that `rules` may allow, judged by `type`, `enum` and the branches of unions.
    pub fn kinds(&self, rules: &[RuleId]) -> Kinds {
        rules.iter().fold(Kinds::ALL, |kinds, &rule| kinds.and(self.kinds_of_rule(rule)))
    }

    /// The kinds of value that all of `nodes` may allow.
    pub fn kinds_of(&self, nodes: &[NodeId]) -> Kinds {
        self.kinds(&self.graph.flatten(nodes))
    }

    fn kinds_of_rule(&self, rule: RuleId) -> Kinds {
        match &self.graph[rule] {
            Keyword::Types(kinds) => *kinds,
            // A listed `1` is also `1.0`.
            Keyword::Values(values) => values.iter().map(|value| Kinds::of(value)).fold(Kinds::NONE, |kinds, kind| {
                kinds | if kind.meets(Kinds::INTEGER) { Kinds::INTEGER } else { kind }
            }),
            Keyword::Any(branches) | Keyword::One(branches) => {
                if let Some(&kinds) = self.union_kinds.borrow().get(&rule) {
                    return kinds;
                }
                let kinds = branches.iter().fold(Kinds::NONE, |kinds, &branch| kinds | self.kinds_of(&[branch]));
                self.union_kinds.borrow_mut().insert(rule, kinds);
                kinds
            }
            _ => Kinds::ALL,
        }
    }
}

/// Whether one of `rules` says outright that the member `name` is required.
pub(super) fn requires(graph: &Graph, rules: &[RuleId], name: &String) -> bool {
    rules.iter().any(|&rule| matches!(&graph[rule], Keyword::Required(names) if names.contains(name)))
}
