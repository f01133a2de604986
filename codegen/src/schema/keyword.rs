//! The assertions of all five drafts, each in one spelling.

use std::hash::{Hash, Hasher};

use indexmap::IndexMap;
use serde_json::Value;

use super::{CelRules, Format, Kinds, NodeId, Num};
use crate::pattern::Pattern;

/// How a schema says [`Keyword::UniqueBy`], for which no draft has a keyword: an object of the members and their values.
pub(crate) const UNIQUE_BY: &str = "x-exactify-unique-by";

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Keyword {
    Types(Kinds),
    /// `enum` and `const`.
    Values(Vec<Value>),

    Minimum(Bound),
    Maximum(Bound),
    MultipleOf(Num),

    MinLength(usize),
    MaxLength(usize),
    Pattern(Pattern),
    Format(&'static Format),

    Items {
        prefix: Vec<NodeId>,
        rest: NodeId,
    },
    MinItems(usize),
    MaxItems(usize),
    UniqueItems,
    /// No two objects agree in all of these members. Each comes with the value that stands for it where it is absent.
    UniqueBy(Vec<(String, Value)>),
    /// `evaluates` is whether `unevaluatedItems` passes over the items that match.
    Contains {
        schema: NodeId,
        min: usize,
        max: usize,
        evaluates: bool,
    },
    UnevaluatedItems {
        evaluated: Vec<EvaluatedSet>,
        rest: NodeId,
    },

    Members(Members),
    Required(Vec<String>),
    MinProperties(usize),
    MaxProperties(usize),
    PropertyNames(NodeId),
    DependentRequired(String, Vec<String>),
    DependentSchema(String, NodeId),
    UnevaluatedProperties {
        evaluated: Vec<EvaluatedSet>,
        rest: NodeId,
    },

    #[cfg_attr(not(feature = "cel"), expect(dead_code))]
    Cel(CelRules),
    /// `allOf`, and every kind of reference.
    All(Vec<NodeId>),
    Any(Vec<NodeId>),
    One(Vec<NodeId>),
    Not(NodeId),
    If {
        condition: NodeId,
        then: NodeId,
        otherwise: NodeId,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Bound {
    pub limit: Num,
    pub exclusive: bool,
}

/// `properties`, `patternProperties` and `additionalProperties`, which only make sense together.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Members {
    pub named: IndexMap<String, NodeId>,
    pub patterns: Vec<(Pattern, NodeId)>,
    /// [`NodeId::ANYTHING`] only where the schema does not say, which `unevaluatedProperties` can tell from `true`.
    pub rest: NodeId,
}

/// The members or items that count as evaluated when the value passes `guard`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct EvaluatedSet {
    pub guard: NodeId,
    pub everything: bool,
    pub names: Vec<String>,
    pub patterns: Vec<Pattern>,
    pub prefix: usize,
    pub matching: Vec<NodeId>,
}

impl Bound {
    pub fn admits_above(self, number: Num) -> bool {
        number > self.limit || (number == self.limit && !self.exclusive)
    }

    pub fn admits_below(self, number: Num) -> bool {
        number < self.limit || (number == self.limit && !self.exclusive)
    }
}

impl Hash for Members {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let mut named: Vec<_> = self.named.iter().collect();
        named.sort();
        (named, &self.patterns, self.rest).hash(state);
    }
}

impl Members {
    /// A rule for the one member `name`.
    pub fn only(name: &str, schema: NodeId) -> Self {
        Self { named: IndexMap::from([(name.to_owned(), schema)]), patterns: Vec::new(), rest: NodeId::ANYTHING }
    }

    /// The subschemas that apply to the member `name`.
    pub fn schemas(&self, name: &str) -> Vec<NodeId> {
        let matching = self.patterns.iter().filter(|(pattern, _)| pattern.is_match(name)).map(|&(_, schema)| schema);
        let schemas: Vec<_> = self.named.get(name).copied().into_iter().chain(matching).collect();
        if schemas.is_empty() { vec![self.rest] } else { schemas }
    }
}

impl EvaluatedSet {
    /// `additionalProperties` or `items` in place of an `unevaluated` keyword whose `sets` are all known to apply.
    pub fn plain_form(sets: &[&Self], rest: NodeId, for_items: bool) -> Option<Keyword> {
        if sets.iter().any(|set| set.everything) {
            return Some(Keyword::All(Vec::new()));
        }
        if for_items {
            let prefix = vec![NodeId::ANYTHING; sets.iter().map(|set| set.prefix).max().unwrap_or(0)];
            return sets.iter().all(|set| set.matching.is_empty()).then_some(Keyword::Items { prefix, rest });
        }
        let named = sets.iter().flat_map(|set| &set.names).map(|name| (name.clone(), NodeId::ANYTHING)).collect();
        let patterns = sets.iter().flat_map(|set| &set.patterns).map(|pattern| (pattern.clone(), NodeId::ANYTHING));
        Some(Keyword::Members(Members { named, patterns: patterns.collect(), rest }))
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.everything
            || self.names.iter().any(|listed| listed == name)
            || self.patterns.iter().any(|pattern| pattern.is_match(name))
    }
}

impl Keyword {
    /// The values that can fail this keyword.
    pub fn applies_to(&self) -> Kinds {
        use Keyword::*;
        match self {
            Minimum(_) | Maximum(_) | MultipleOf(_) => Kinds::NUMBER,
            MinLength(_) | MaxLength(_) | Pattern(_) | Format(_) => Kinds::STRING,
            Items { .. } | MinItems(_) | MaxItems(_) | Contains { .. } | UnevaluatedItems { .. } => Kinds::ARRAY,
            UniqueItems | UniqueBy(_) => Kinds::ARRAY,
            Members(_) | Required(_) | MinProperties(_) | MaxProperties(_) | PropertyNames(_) => Kinds::OBJECT,
            DependentRequired(..) | DependentSchema(..) | UnevaluatedProperties { .. } => Kinds::OBJECT,
            Types(allowed) => Kinds::ALL.without(*allowed),
            Values(_) | Cel(_) | All(_) | Any(_) | One(_) | Not(_) | If { .. } => Kinds::ALL,
        }
    }

    /// The subschemas that apply to the same value.
    pub fn in_place(&self) -> Vec<NodeId> {
        match self {
            Self::All(nodes) | Self::Any(nodes) | Self::One(nodes) => nodes.clone(),
            Self::Not(node) | Self::DependentSchema(_, node) => vec![*node],
            Self::If { condition, then, otherwise } => vec![*condition, *then, *otherwise],
            _ => Vec::new(),
        }
    }

    /// Whether the keyword combines subschemas of the same value.
    pub fn is_logic(&self) -> bool {
        matches!(
            self,
            Self::All(_) | Self::Any(_) | Self::One(_) | Self::Not(_) | Self::If { .. } | Self::DependentSchema(..)
        )
    }

    /// Every subschema that the keyword names.
    pub fn subschemas(&self) -> Vec<NodeId> {
        let mut nodes = Vec::new();
        self.clone().for_each_subschema(|node| nodes.push(*node));
        nodes
    }

    pub fn for_each_subschema(&mut self, mut visit: impl FnMut(&mut NodeId)) {
        match self {
            Self::All(nodes) | Self::Any(nodes) | Self::One(nodes) => nodes.iter_mut().for_each(visit),
            Self::Not(node) | Self::DependentSchema(_, node) | Self::PropertyNames(node) => visit(node),
            Self::Contains { schema, .. } => visit(schema),
            Self::If { condition, then, otherwise } => [condition, then, otherwise].into_iter().for_each(visit),
            Self::Items { prefix, rest } => prefix.iter_mut().chain([rest]).for_each(visit),
            Self::Members(Members { named, patterns, rest }) => {
                named.values_mut().chain(patterns.iter_mut().map(|(_, node)| node)).chain([rest]).for_each(visit);
            }
            Self::UnevaluatedItems { evaluated, rest } | Self::UnevaluatedProperties { evaluated, rest } => {
                let guards = evaluated.iter_mut().flat_map(|set| set.matching.iter_mut().chain([&mut set.guard]));
                guards.chain([rest]).for_each(visit);
            }
            _ => {}
        }
    }
}
