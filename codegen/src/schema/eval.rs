//! Judges a value by the graph, for what the generator must know of constants, defaults and samples.

use std::collections::{HashMap, HashSet};

use exactify_runtime::__private::generator::first_repeat;
use serde_json::{Map, Value};

use super::{ByValue, EvaluatedSet, Graph, Keyword, Kinds, NodeId, Num, RuleId, equal};

pub(super) fn accepts(graph: &Graph, node: NodeId, value: &Value) -> bool {
    Judge { graph, outcomes: HashMap::new() }.accepts(node, value)
}

pub(super) fn holds(graph: &Graph, rule: RuleId, value: &Value) -> bool {
    Judge { graph, outcomes: HashMap::new() }.holds(rule, value)
}

struct Judge<'g> {
    graph: &'g Graph,
    /// Definitions are reached in many ways; each is judged once for each value.
    outcomes: HashMap<(NodeId, *const Value), bool>,
}

impl Judge<'_> {
    fn accepts(&mut self, id: NodeId, value: &Value) -> bool {
        let node = &self.graph[id];
        let key = (id, std::ptr::from_ref(value));
        let remember = node.rules.iter().any(|&rule| self.graph[rule].is_logic());
        if let Some(&outcome) = self.outcomes.get(&key) {
            return outcome;
        }
        let outcome = node.rules.iter().all(|&rule| self.holds(rule, value));
        if remember {
            self.outcomes.insert(key, outcome);
        }
        outcome
    }

    /// Every keyword has an arm of its own, so that a new one cannot pass for true unnoticed.
    fn holds(&mut self, rule: RuleId, value: &Value) -> bool {
        let number = |holds: &dyn Fn(Num) -> bool| value.as_number().is_none_or(|n| Num::from_json(n).is_ok_and(holds));
        let (text, items, members) = (value.as_str(), value.as_array(), value.as_object());
        let has = |name: &String| members.is_some_and(|members| members.contains_key(name));
        match &self.graph[rule] {
            Keyword::Types(kinds) => Kinds::of(value).within(*kinds),
            Keyword::Values(values) => values.iter().any(|allowed| equal(allowed, value)),

            Keyword::Minimum(bound) => number(&|number| bound.admits_above(number)),
            Keyword::Maximum(bound) => number(&|number| bound.admits_below(number)),
            Keyword::MultipleOf(divisor) => number(&|number| number.is_multiple_of(*divisor)),

            Keyword::MinLength(min) => text.is_none_or(|text| text.chars().count() >= *min),
            Keyword::MaxLength(max) => text.is_none_or(|text| text.chars().count() <= *max),
            Keyword::Pattern(pattern) => text.is_none_or(|text| pattern.is_match(text)),
            Keyword::Format(format) => text.is_none_or(format.accepts),

            Keyword::Items { prefix, rest } => (items.into_iter().flatten().enumerate())
                .all(|(index, item)| self.accepts(*prefix.get(index).unwrap_or(rest), item)),
            Keyword::MinItems(min) => items.is_none_or(|items| items.len() >= *min),
            Keyword::MaxItems(max) => items.is_none_or(|items| items.len() <= *max),
            Keyword::UniqueItems => items.is_none_or(|items| first_repeat(items).is_none()),
            Keyword::UniqueBy(keys) => {
                let mut seen = HashSet::new();
                items.into_iter().flatten().filter_map(Value::as_object).all(|item| {
                    let values = keys.iter().map(|(name, default)| ByValue(item.get(name).unwrap_or(default)));
                    seen.insert(values.collect::<Vec<_>>())
                })
            }
            &Keyword::Contains { schema, min, max, .. } => items.is_none_or(|items| {
                (min..=max).contains(&items.iter().filter(|item| self.accepts(schema, item)).count())
            }),
            Keyword::UnevaluatedItems { evaluated, rest } => items.is_none_or(|items| {
                let sets = self.active(evaluated, value);
                items.iter().enumerate().all(|(index, item)| {
                    sets.iter().any(|set| set.everything || index < set.prefix)
                        || sets.iter().flat_map(|set| &set.matching).any(|&node| self.accepts(node, item))
                        || self.accepts(*rest, item)
                })
            }),

            Keyword::Members(rule) => (members.into_iter().flatten())
                .all(|(name, member)| rule.schemas(name).into_iter().all(|node| self.accepts(node, member))),
            Keyword::Required(names) => members.is_none() || names.iter().all(has),
            Keyword::MinProperties(min) => members.is_none_or(|members| members.len() >= *min),
            Keyword::MaxProperties(max) => members.is_none_or(|members| members.len() <= *max),
            Keyword::PropertyNames(node) => {
                members.into_iter().flat_map(Map::keys).all(|name| accepts(self.graph, *node, &name.as_str().into()))
            }
            Keyword::DependentRequired(trigger, names) => !has(trigger) || names.iter().all(has),
            Keyword::DependentSchema(trigger, node) => !has(trigger) || self.accepts(*node, value),
            Keyword::UnevaluatedProperties { evaluated, rest } => members.is_none_or(|members| {
                let sets = self.active(evaluated, value);
                let is_evaluated = |name: &str| sets.iter().any(|set| set.has_name(name));
                members.iter().all(|(name, member)| is_evaluated(name) || self.accepts(*rest, member))
            }),

            Keyword::Cel(rules) => rules.hold_for(value),
            Keyword::All(nodes) => nodes.iter().all(|&node| self.accepts(node, value)),
            Keyword::Any(nodes) => nodes.iter().any(|&node| self.accepts(node, value)),
            Keyword::One(nodes) => nodes.iter().filter(|&&node| self.accepts(node, value)).take(2).count() == 1,
            Keyword::Not(node) => !self.accepts(*node, value),
            &Keyword::If { condition, then, otherwise } => {
                let branch = if self.accepts(condition, value) { then } else { otherwise };
                self.accepts(branch, value)
            }
        }
    }

    /// Those of `sets` whose guard `value` passes.
    fn active<'s>(&mut self, sets: &'s [EvaluatedSet], value: &Value) -> Vec<&'s EvaluatedSet> {
        sets.iter().filter(|set| self.accepts(set.guard, value)).collect()
    }
}
