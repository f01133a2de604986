//! Strings, numbers and enums of values.

use serde_json::Value;

use super::simplify::Listed;
use super::{Choice, NameContext, Planned, Planner, Shape, TypeId, words};
use crate::schema::{Bound, Keyword, Kinds, Num, RuleId};

impl Planner<'_> {
    pub(super) fn text(&mut self, rules: &[RuleId]) -> Planned {
        let (mut min, mut max, mut format, mut checks) = (0, usize::MAX, None, Vec::new());
        for &rule in rules {
            match self.graph[rule] {
                Keyword::MinLength(length) => min = min.max(length),
                Keyword::MaxLength(length) => max = max.min(length),
                Keyword::Format(own) if format.is_none_or(|format| format == own) => format = Some(own),
                _ => checks.push(rule),
            }
        }
        if min > max { (Shape::Never, Vec::new()) } else { (Shape::Text { min, max, format }, checks) }
    }

    pub(super) fn number(&mut self, rules: &[RuleId], kinds: Kinds) -> Planned {
        const HELD: std::ops::RangeInclusive<i128> = i64::MIN as i128..=u64::MAX as i128;
        let is_integer = kinds == Kinds::INTEGER || kinds == Kinds::PLAIN_INTEGER;
        // The nearest integer inside a bound, where a type parameter can stand for the bound.
        let parameter = |Bound { limit, exclusive }: Bound, inward: i128| {
            let rounded = if inward > 0 { limit.to_f64().ceil() } else { limit.to_f64().floor() };
            let nearest = limit.written_integer().unwrap_or(rounded as i128);
            let is_on_limit = HELD.contains(&nearest) && Num::from_i128(nearest) == limit;
            match is_integer {
                true => Some(nearest.saturating_add(if exclusive && is_on_limit { inward } else { 0 }))
                    .filter(|value| HELD.contains(value)),
                false => {
                    Some(nearest).filter(|value| is_on_limit && !exclusive && value.unsigned_abs() < i64::MAX as u128)
                }
            }
        };
        let (mut min, mut max, mut checks) = (None::<i128>, None::<i128>, Vec::new());
        for &rule in rules {
            match self.graph[rule] {
                Keyword::Minimum(bound) if parameter(bound, 1).is_some() => min = min.max(parameter(bound, 1)),
                Keyword::Maximum(bound) if parameter(bound, -1).is_some() => {
                    max = max.into_iter().chain(parameter(bound, -1)).min()
                }
                Keyword::MultipleOf(divisor) if is_integer && Num::Unsigned(1).is_multiple_of(divisor) => {}
                _ => checks.push(rule),
            }
        }
        if min.zip(max).is_some_and(|(min, max)| min > max) {
            return (Shape::Never, Vec::new());
        }
        let plain = kinds == Kinds::PLAIN_INTEGER && checks.is_empty();
        if kinds != Kinds::NUMBER && kinds != Kinds::INTEGER && !plain {
            checks.insert(0, self.graph.rule(Keyword::Types(kinds)));
        }
        let narrow = |bound: Option<i128>| bound.and_then(|bound| i64::try_from(bound).ok());
        (
            if is_integer {
                Shape::Integer { min, max, plain }
            } else {
                Shape::Number { min: narrow(min), max: narrow(max) }
            },
            checks,
        )
    }

    /// The shape of `rules`, if they allow only listed values.
    pub(super) fn enumeration(&mut self, id: TypeId, rules: &[RuleId], site: &NameContext) -> Option<Shape> {
        let values = self.listed_values(rules)?;
        let count = |is: fn(&Value) -> bool| values.iter().filter(|(value, _)| is(value)).count();
        let (nulls, booleans, strings) = (count(Value::is_null), count(Value::is_boolean), count(Value::is_string));
        Some(match values.len() - nulls {
            0 if nulls == 0 => Shape::Never,
            0 => Shape::Null,
            2 if booleans == 2 && nulls == 0 => Shape::Bool,
            others if nulls > 0 && (others == strings || (others, booleans) == (2, 2)) => {
                self.nullable(id, rules, site)
            }
            _ => Shape::Enum(self.choices(values)),
        })
    }

    /// `rules` as null or else a type of their own.
    pub(super) fn nullable(&mut self, id: TypeId, rules: &[RuleId], site: &NameContext) -> Shape {
        let not_null = self.graph.rule(Keyword::Types(Kinds::ALL.without(Kinds::NULL)));
        let inner = self.type_of_rules([rules, &[not_null]].concat(), site);
        self.types[inner.0].documented_by = self.types[inner.0].documented_by.or(self.types[id.0].documented_by);
        Shape::Nullable(inner)
    }

    fn choices(&mut self, values: Vec<Listed>) -> Vec<Choice> {
        let chosen: Vec<_> = values.iter().map(|(value, node)| self.overrides.value_name((*node)?, value)).collect();
        let names = words::variant_names(&values.iter().map(|(value, _)| value).collect::<Vec<_>>(), chosen);
        let documents_one = |node: &_| {
            self.graph
                .flatten(&[*node])
                .iter()
                .any(|&rule| matches!(&self.graph[rule], Keyword::Values(all) if all.len() == 1))
        };
        let several = values.len() > 1;
        let choice = |((value, node), name): (Listed, String)| Choice {
            name,
            value,
            node: node.filter(|node| several && documents_one(node)),
        };
        values.into_iter().zip(names).map(choice).collect()
    }
}
