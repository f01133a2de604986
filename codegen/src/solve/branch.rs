//! Breaks terms down into plain facts and open choices.

use std::collections::BTreeSet;

use serde_json::Value;

use super::term::{Term, other_branches};
use crate::schema::{Graph, Keyword, Kinds, NodeId, RuleId};

/// One of these must hold; each is a list of terms.
type Choice = Vec<Vec<Term>>;

/// One line of the search: what has been assumed so far.
#[derive(Clone, Default)]
pub(crate) struct Branch {
    /// Terms that involve no choice and no subschema of the same value.
    pub facts: Vec<Term>,
    pub choices: Vec<Choice>,
    seen: BTreeSet<Term>,
}

impl Branch {
    pub fn size(&self) -> usize {
        self.seen.len() + self.choices.iter().flatten().map(Vec::len).sum::<usize>()
    }

    pub fn without_choices(&self) -> Self {
        Self { facts: self.facts.clone(), choices: Vec::new(), seen: self.seen.clone() }
    }

    /// Whether `value` meets an option of every open choice.
    pub fn is_settled_by(&self, graph: &Graph, value: &Value) -> bool {
        let is_met = |option: &Vec<Term>| option.iter().all(|term| term.is_met_by(graph, value));
        self.choices.iter().all(|choice| choice.iter().any(is_met))
    }

    /// False if the terms contradict the branch outright.
    pub fn add(&mut self, graph: &Graph, terms: &[Term]) -> bool {
        let mut left: Vec<Term> = terms.iter().rev().cloned().collect();
        while let Some(term) = left.pop() {
            if term.opposite().is_some_and(|opposite| self.seen.contains(&opposite)) {
                return false;
            }
            if !self.seen.insert(term.clone()) {
                continue;
            }
            let choice = match term {
                Term::Is(node) => Some(vec![graph[node].rules.iter().copied().map(Term::Holds).collect()]),
                Term::IsNot(node) => Some(graph[node].rules.iter().map(|&rule| vec![Term::Fails(rule)]).collect()),
                Term::Holds(rule) => ways_to_hold(&graph[rule], rule),
                Term::Fails(rule) => ways_to_fail(&graph[rule], rule),
                Term::NoOtherBranch(rule, index) => {
                    Some(vec![other_branches(graph, rule, index).map(Term::IsNot).collect()])
                }
                Term::EarlierBranch(rule, index) => {
                    Some(other_branches(graph, rule, index).take(index).map(|node| vec![Term::Is(node)]).collect())
                }
                _ => None,
            };
            match choice {
                None => self.facts.push(term),
                Some(options) if options.is_empty() => return false,
                Some(mut options) if options.len() == 1 => left.extend(options.remove(0).into_iter().rev()),
                Some(options) => self.choices.push(options),
            }
        }
        true
    }
}

fn has(name: &str) -> Term {
    Term::Has(name.into())
}

fn lacks(name: &str) -> Term {
    Term::Lacks(name.into())
}

fn ways_to_hold(keyword: &Keyword, rule: RuleId) -> Option<Choice> {
    Some(match keyword {
        Keyword::All(nodes) => vec![nodes.iter().copied().map(Term::Is).collect()],
        Keyword::Any(nodes) => nodes.iter().map(|&node| vec![Term::Is(node)]).collect(),
        Keyword::One(nodes) => nodes
            .iter()
            .enumerate()
            .map(|(index, &node)| vec![Term::Is(node), Term::NoOtherBranch(rule, index)])
            .collect(),
        Keyword::Not(node) => vec![vec![Term::IsNot(*node)]],
        &Keyword::If { condition, then, otherwise } => {
            vec![vec![Term::IsNot(condition), Term::Is(otherwise)], vec![Term::Is(condition), Term::Is(then)]]
        }
        Keyword::DependentRequired(trigger, names) => {
            vec![vec![lacks(trigger)], std::iter::once(trigger).chain(names).map(|name| has(name)).collect()]
        }
        Keyword::DependentSchema(trigger, node) => vec![vec![lacks(trigger)], vec![has(trigger), Term::Is(*node)]],
        _ => return None,
    })
}

fn ways_to_fail(keyword: &Keyword, rule: RuleId) -> Option<Choice> {
    Some(match keyword {
        Keyword::All(nodes) => nodes.iter().map(|&node| vec![Term::IsNot(node)]).collect(),
        Keyword::Any(nodes) => vec![nodes.iter().copied().map(Term::IsNot).collect()],
        Keyword::One(nodes) => {
            let pairs = nodes.iter().enumerate().skip(1);
            let pairs = pairs.map(|(index, &node)| vec![Term::Is(node), Term::EarlierBranch(rule, index)]);
            std::iter::once(nodes.iter().copied().map(Term::IsNot).collect()).chain(pairs).collect()
        }
        Keyword::Not(node) => vec![vec![Term::Is(*node)]],
        &Keyword::If { condition, then, otherwise } => {
            vec![vec![Term::Is(condition), Term::IsNot(then)], vec![Term::IsNot(condition), Term::IsNot(otherwise)]]
        }
        Keyword::Required(names) => names.iter().map(|name| vec![Term::Kinds(Kinds::OBJECT), lacks(name)]).collect(),
        Keyword::DependentRequired(trigger, names) => {
            names.iter().map(|name| vec![has(trigger), lacks(name)]).collect()
        }
        Keyword::DependentSchema(trigger, node) => vec![vec![has(trigger), Term::IsNot(*node)]],
        Keyword::Members(members) => {
            let named = members.named.iter().map(|(name, &node)| Term::BadMember(name.as_str().into(), node));
            let matching = (0..members.patterns.len()).map(|index| Term::BadOther(rule, Some(index)));
            let rest = (members.rest != NodeId::ANYTHING).then_some(Term::BadOther(rule, None));
            named.chain(matching).chain(rest).map(|term| vec![term]).collect()
        }
        _ => return None,
    })
}
