//! What can be asked of a value. A goal is a list of terms, and a fact is a term that leaves no choice.

use std::rc::Rc;

use serde_json::Value;

use crate::schema::{Graph, Keyword, Kinds, NodeId, RuleId};

/// Something that must be true of a value.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Term {
    Is(NodeId),
    IsNot(NodeId),
    Holds(RuleId),
    Fails(RuleId),
    /// Of the branches of this `oneOf`, none but the one at the index. Spelled out for each, these would be quadratic.
    NoOtherBranch(RuleId, usize),
    /// Of the branches of this `oneOf`, one before the index.
    EarlierBranch(RuleId, usize),
    Kinds(Kinds),
    /// An object with this member.
    Has(Rc<str>),
    /// Anything but an object with this member.
    Lacks(Rc<str>),
    /// An object that has this member, with a value that the subschema refuses.
    BadMember(Rc<str>, NodeId),
    /// An object with a member that this `Members` rule refuses: by its pattern at the index, or else as undeclared.
    BadOther(RuleId, Option<usize>),
}

impl Term {
    pub(super) fn opposite(&self) -> Option<Self> {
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
            Self::NoOtherBranch(rule, index) => {
                !other_branches(graph, *rule, *index).any(|node| graph.accepts(node, value))
            }
            Self::EarlierBranch(rule, index) => {
                other_branches(graph, *rule, *index).take(*index).any(|node| graph.accepts(node, value))
            }
            Self::Kinds(kinds) => Kinds::of(value).within(*kinds),
            Self::Has(name) => value.get(&**name).is_some(),
            Self::Lacks(name) => value.get(&**name).is_none(),
            Self::BadMember(name, node) => value.get(&**name).is_some_and(|member| !graph.accepts(*node, member)),
            Self::BadOther(rule, pattern) => value.as_object().into_iter().flatten().any(|(name, member)| {
                other_schema(&graph[*rule], *pattern, name).is_some_and(|node| !graph.accepts(node, member))
            }),
        }
    }
}

/// The branches of `rule` but the one at `index`.
pub(super) fn other_branches(graph: &Graph, rule: RuleId, index: usize) -> impl Iterator<Item = NodeId> {
    graph[rule].in_place().into_iter().enumerate().filter(move |&(at, _)| at != index).map(|(_, node)| node)
}

/// The subschema that a [`Term::BadOther`] has the member `name` fail, if it can be that member.
fn other_schema(keyword: &Keyword, pattern: Option<usize>, name: &str) -> Option<NodeId> {
    let Keyword::Members(members) = keyword else { return None };
    match pattern.and_then(|index| members.patterns.get(index)) {
        Some((pattern, node)) => pattern.is_match(name).then_some(*node),
        None => (!members.named.contains_key(name)
            && !members.patterns.iter().any(|(pattern, _)| pattern.is_match(name)))
        .then_some(members.rest),
    }
}

/// The keywords that must hold.
pub(crate) fn holding<'g>(graph: &'g Graph, facts: &[Term]) -> impl Iterator<Item = &'g Keyword> {
    facts.iter().filter_map(|fact| if let Term::Holds(rule) = fact { Some(&graph[*rule]) } else { None })
}

/// The keywords that must fail.
pub(super) fn failing<'g>(graph: &'g Graph, facts: &[Term]) -> impl Iterator<Item = &'g Keyword> {
    facts.iter().filter_map(|fact| if let Term::Fails(rule) = fact { Some(&graph[*rule]) } else { None })
}

/// The range of a count that keywords such as `minItems` and `maxItems` leave, by their holding or failing.
pub(super) fn count_range(
    graph: &Graph,
    facts: &[Term],
    limit: fn(&Keyword) -> Option<std::ops::RangeInclusive<usize>>,
) -> (usize, usize) {
    let held = holding(graph, facts).filter_map(limit).map(|range| range.into_inner());
    let failed = failing(graph, facts).filter_map(limit).map(|range| match range.into_inner() {
        (0, max) => (max.saturating_add(1), usize::MAX),
        (min, _) => (0, min - 1),
    });
    held.chain(failed).fold((0, usize::MAX), |(min, max), (low, high)| (min.max(low), max.min(high)))
}

/// The kinds of value that can meet all of `facts`.
pub(crate) fn kinds_of(graph: &Graph, facts: &[Term]) -> Kinds {
    facts.iter().fold(Kinds::ALL, |kinds, fact| kinds.and(fact.kinds(graph)))
}

/// The shortest `enum` or `const` that must hold.
pub(crate) fn listed_values<'g>(graph: &'g Graph, facts: &[Term]) -> Option<&'g [Value]> {
    holding(graph, facts)
        .filter_map(|keyword| if let Keyword::Values(values) = keyword { Some(&values[..]) } else { None })
        .min_by_key(|values| values.len())
}
