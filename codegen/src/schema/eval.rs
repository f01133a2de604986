//! Judges a value by the graph, for what the generator must know of constants, defaults and samples.

use std::collections::HashMap;

use exactify_runtime::__private::generator::first_repeat;
use serde_json::{Map, Value};

use super::{Bound, EvaluatedSet, Graph, Keyword, Kinds, NodeId, Num, RuleId, equal};

impl Graph {
    pub fn accepts(&self, node: NodeId, value: &Value) -> bool {
        Judge { graph: self, outcomes: HashMap::new() }.accepts(node, value)
    }

    pub fn holds(&self, rule: RuleId, value: &Value) -> bool {
        Judge { graph: self, outcomes: HashMap::new() }.holds(rule, value)
    }
}

impl Bound {
    pub fn admits_above(self, number: Num) -> bool {
        number > self.limit || (number == self.limit && !self.exclusive)
    }

    pub fn admits_below(self, number: Num) -> bool {
        number < self.limit || (number == self.limit && !self.exclusive)
    }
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

    fn holds(&mut self, rule: RuleId, value: &Value) -> bool {
        let keyword = &self.graph[rule];
        match (keyword, value) {
            (Keyword::Types(kinds), _) => Kinds::of(value).within(*kinds),
            (Keyword::Values(values), _) => values.iter().any(|allowed| equal(allowed, value)),
            (Keyword::All(nodes), _) => nodes.iter().all(|&node| self.accepts(node, value)),
            (Keyword::Any(nodes), _) => nodes.iter().any(|&node| self.accepts(node, value)),
            (Keyword::One(nodes), _) => nodes.iter().filter(|&&node| self.accepts(node, value)).take(2).count() == 1,
            (Keyword::Not(node), _) => !self.accepts(*node, value),
            (&Keyword::If { condition, then, otherwise }, _) => {
                let branch = if self.accepts(condition, value) { then } else { otherwise };
                self.accepts(branch, value)
            }
            (_, Value::Number(number)) => Num::from_json(number).is_ok_and(|number| match keyword {
                Keyword::Minimum(bound) => bound.admits_above(number),
                Keyword::Maximum(bound) => bound.admits_below(number),
                Keyword::MultipleOf(divisor) => number.is_multiple_of(*divisor),
                _ => true,
            }),
            (Keyword::MinLength(min), Value::String(text)) => text.chars().count() >= *min,
            (Keyword::MaxLength(max), Value::String(text)) => text.chars().count() <= *max,
            (Keyword::Pattern(pattern), Value::String(text)) => pattern.is_match(text),
            (Keyword::Format(format), Value::String(text)) => (format.accepts)(text),
            (_, Value::Array(items)) => self.holds_for_array(keyword, value, items),
            (_, Value::Object(members)) => self.holds_for_object(keyword, value, members),
            _ => true,
        }
    }

    fn holds_for_array(&mut self, keyword: &Keyword, value: &Value, items: &Vec<Value>) -> bool {
        match keyword {
            Keyword::Items { prefix, rest } => {
                items.iter().enumerate().all(|(index, item)| self.accepts(*prefix.get(index).unwrap_or(rest), item))
            }
            Keyword::MinItems(min) => items.len() >= *min,
            Keyword::MaxItems(max) => items.len() <= *max,
            Keyword::UniqueItems => first_repeat(items).is_none(),
            &Keyword::Contains { schema, min, max, .. } => {
                (min..=max).contains(&items.iter().filter(|item| self.accepts(schema, item)).count())
            }
            Keyword::UnevaluatedItems { covers, rest } => {
                let covers = self.active(covers, value);
                items.iter().enumerate().all(|(index, item)| {
                    let mut matching = covers.iter().flat_map(|cover| &cover.matching);
                    covers.iter().any(|cover| cover.everything || index < cover.prefix)
                        || matching.any(|&node| self.accepts(node, item))
                        || self.accepts(*rest, item)
                })
            }
            _ => true,
        }
    }

    fn holds_for_object(&mut self, keyword: &Keyword, value: &Value, members: &Map<String, Value>) -> bool {
        let has_all = |names: &[String]| names.iter().all(|name| members.contains_key(name));
        match keyword {
            Keyword::Members(rule) => members
                .iter()
                .all(|(name, member)| rule.schemas(name).into_iter().all(|node| self.accepts(node, member))),
            Keyword::Required(names) => has_all(names),
            Keyword::MinProperties(min) => members.len() >= *min,
            Keyword::MaxProperties(max) => members.len() <= *max,
            Keyword::PropertyNames(node) => members.keys().all(|name| self.graph.accepts(*node, &name.as_str().into())),
            Keyword::DependentRequired(trigger, names) => !members.contains_key(trigger) || has_all(names),
            Keyword::DependentSchema(trigger, node) => !members.contains_key(trigger) || self.accepts(*node, value),
            Keyword::UnevaluatedProperties { covers, rest } => {
                let covers = self.active(covers, value);
                let evaluated = |name: &str| covers.iter().any(|cover| cover.covers_name(name));
                members.iter().all(|(name, member)| evaluated(name) || self.accepts(*rest, member))
            }
            _ => true,
        }
    }

    fn active<'c>(&mut self, covers: &'c [EvaluatedSet], value: &Value) -> Vec<&'c EvaluatedSet> {
        covers.iter().filter(|cover| self.accepts(cover.guard, value)).collect()
    }
}
