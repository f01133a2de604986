//! Breaks terms down into plain facts and open choices.

use std::collections::BTreeSet;

use serde_json::Value;

use super::Term;
use crate::schema::{Graph, Keyword, Kinds, NodeId, RuleId};

/// One of these must hold; each is a list of terms.
type Choice = Vec<Vec<Term>>;

#[derive(Clone, Default)]
pub(super) struct Branch {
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
                Term::NoOtherBranch(rule, index) => Some(vec![others(graph, rule, index).map(Term::IsNot).collect()]),
                Term::EarlierBranch(rule, index) => {
                    Some(others(graph, rule, index).take(index).map(|node| vec![Term::Is(node)]).collect())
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

/// The branches of `rule` but the one at `index`.
fn others(graph: &Graph, rule: RuleId, index: usize) -> impl Iterator<Item = NodeId> {
    graph[rule].in_place().into_iter().enumerate().filter(move |&(at, _)| at != index).map(|(_, node)| node)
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

impl Term {
    fn opposite(&self) -> Option<Self> {
        Some(match self {
            Self::Is(node) => Self::IsNot(*node),
            Self::IsNot(node) => Self::Is(*node),
            Self::Holds(rule) => Self::Fails(*rule),
            Self::Fails(rule) => Self::Holds(*rule),
            Self::Has(name) => Self::Lacks(name.clone()),
            Self::Lacks(name) => Self::Has(name.clone()),
            _ => return None,
        })
    }

    /// The kinds of value that can meet this fact.
    pub(super) fn kinds(&self, graph: &Graph) -> Kinds {
        match self {
            Self::Holds(rule) => match graph[*rule] {
                Keyword::Types(kinds) => kinds,
                _ => Kinds::ALL,
            },
            Self::Fails(rule) => graph[*rule].applies_to(),
            Self::Kinds(kinds) => *kinds,
            Self::Has(_) | Self::BadMember(..) | Self::BadOther(..) => Kinds::OBJECT,
            Self::Is(_) | Self::IsNot(_) | Self::NoOtherBranch(..) | Self::EarlierBranch(..) | Self::Lacks(_) => {
                Kinds::ALL
            }
        }
    }

    pub(super) fn is_met_by(&self, graph: &Graph, value: &Value) -> bool {
        match self {
            Self::Is(node) => graph.accepts(*node, value),
            Self::IsNot(node) => !graph.accepts(*node, value),
            Self::Holds(rule) => graph.holds(*rule, value),
            Self::Fails(rule) => !graph.holds(*rule, value),
            Self::NoOtherBranch(rule, index) => !others(graph, *rule, *index).any(|node| graph.accepts(node, value)),
            Self::EarlierBranch(rule, index) => {
                others(graph, *rule, *index).take(*index).any(|node| graph.accepts(node, value))
            }
            Self::Kinds(kinds) => Kinds::of(value).within(*kinds),
            Self::Has(name) => value.get(&**name).is_some(),
            Self::Lacks(name) => value.get(&**name).is_none(),
            Self::BadMember(name, node) => value.get(&**name).is_some_and(|member| !graph.accepts(*node, member)),
            Self::BadOther(rule, pattern) => value.as_object().into_iter().flatten().any(|(name, member)| {
                super::object::other_schema(&graph[*rule], *pattern, name)
                    .is_some_and(|node| !graph.accepts(node, member))
            }),
        }
    }
}
