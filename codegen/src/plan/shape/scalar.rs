//! Strings, numbers and enums of values.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use serde_json::Value;

use super::Planned;
use crate::plan::labels;
use crate::plan::logic::{Listed, Logic, listed_values};
use crate::plan::model::{Choice, Shape};
use crate::plan::table::{Subject, Table};
use crate::schema::{Bound, Graph, Keyword, Kinds, NodeId, Num, PASSWORD, RuleId};

/// The integers that generated types can hold.
const INTEGERS: RangeInclusive<i128> = i64::MIN as i128..=u64::MAX as i128;

pub(super) fn text(graph: &Graph, rules: &[RuleId]) -> Planned {
    let (mut min, mut max, mut format, mut checks) = (0, usize::MAX, None, Vec::new());
    // Only the type can hide a password, so any other format is then a check.
    if rules.iter().any(|&rule| graph[rule] == Keyword::Format(&PASSWORD)) {
        format = Some(&PASSWORD);
    }
    for &rule in rules {
        match graph[rule] {
            Keyword::MinLength(length) => min = min.max(length),
            Keyword::MaxLength(length) => max = max.min(length),
            Keyword::Format(stated) if format.is_none_or(|format| format == stated) => format = Some(stated),
            _ => checks.push(rule),
        }
    }
    if min > max { (Shape::Never, Vec::new()) } else { (Shape::Text { min, max, format }, checks) }
}

pub(super) fn number(graph: &mut Graph, rules: &[RuleId], kinds: Kinds) -> Planned {
    let is_integer = kinds == Kinds::INTEGER || kinds == Kinds::PLAIN_INTEGER;
    let (mut min, mut max, mut checks) = (None::<i128>, None::<i128>, Vec::new());
    for &rule in rules {
        let is_held = match graph[rule] {
            Keyword::Minimum(bound) => {
                whole_bound(bound, 1, is_integer).inspect(|&limit| min = min.max(Some(limit))).is_some()
            }
            Keyword::Maximum(bound) => whole_bound(bound, -1, is_integer)
                .inspect(|&limit| max = max.into_iter().chain([limit]).min())
                .is_some(),
            Keyword::MultipleOf(divisor) => is_integer && Num::Unsigned(1).is_multiple_of(divisor),
            _ => false,
        };
        checks.extend((!is_held).then_some(rule));
    }
    if min.zip(max).is_some_and(|(min, max)| min > max) {
        return (Shape::Never, Vec::new());
    }
    let plain = kinds == Kinds::PLAIN_INTEGER && checks.is_empty();
    if kinds != Kinds::NUMBER && kinds != Kinds::INTEGER && !plain {
        checks.insert(0, graph.rule(Keyword::Types(kinds)));
    }
    if is_integer {
        return (Shape::Integer { min, max, plain }, checks);
    }
    let [min, max] = [min, max].map(|bound| i64::try_from(bound?).ok());
    (Shape::Number { min, max }, checks)
}

/// An inclusive, whole bound that means the same, if there is one. `inward` is 1 for a minimum and -1 for a maximum.
fn whole_bound(Bound { limit, exclusive }: Bound, inward: i128, is_integer: bool) -> Option<i128> {
    let rounded = if inward > 0 { limit.to_f64().ceil() } else { limit.to_f64().floor() };
    let nearest = limit.written_integer().unwrap_or(rounded as i128);
    let is_on_limit = INTEGERS.contains(&nearest) && Num::from_i128(nearest) == limit;
    if is_integer {
        let step = if exclusive && is_on_limit { inward } else { 0 };
        Some(nearest.saturating_add(step)).filter(|value| INTEGERS.contains(value))
    } else {
        (is_on_limit && !exclusive && nearest.unsigned_abs() < i64::MAX as u128).then_some(nearest)
    }
}

/// The shape of `rules`, if they allow only listed values.
pub(super) fn enumeration(logic: &mut Logic, table: &mut Table, rules: &[RuleId], subject: &Subject) -> Option<Shape> {
    let values = listed_values(logic, rules)?;
    let count = |is: fn(&Value) -> bool| values.iter().filter(|(value, _)| is(value)).count();
    let (nulls, booleans, strings) = (count(Value::is_null), count(Value::is_boolean), count(Value::is_string));
    Some(match values.len() - nulls {
        0 if nulls == 0 => Shape::Never,
        0 => Shape::Null,
        2 if booleans == 2 && nulls == 0 => Shape::Bool,
        others if nulls > 0 && (others == strings || (others, booleans) == (2, 2)) => {
            let not_null = logic.graph.rule(Keyword::Types(Kinds::ALL.without(Kinds::NULL)));
            let documented_by = table[subject.id].documented_by;
            Shape::Nullable(table.documented_type([rules, &[not_null]].concat(), &subject.context, documented_by))
        }
        _ => Shape::Enum(choices(&logic.graph, table, values)),
    })
}

/// Each has a name only if the user chose one.
pub(super) fn choices(graph: &Graph, table: &Table, values: Vec<Listed>) -> Vec<Choice> {
    // A subschema that lists one of several values documents that value. Any other documents the enum.
    let has_several = values.len() > 1;
    let lists_one = |&node: &NodeId| {
        graph.flatten(&[node]).iter().any(|&rule| matches!(&graph[rule], Keyword::Values(all) if all.len() == 1))
    };
    let mut listed_names = HashMap::new();
    let choice = |(value, listing): Listed| {
        let node = listing.filter(|node| has_several && lists_one(node));
        let label = listing.and_then(|listing| {
            let names = listed_names.entry(listing).or_insert_with(|| labels::of_listed(graph, listing));
            names.get(&value).cloned().or_else(|| labels::of_constant(graph, node?, &value))
        });
        let name = listing.and_then(|node| table.overrides.value_name(node, &value)).unwrap_or_default();
        Choice { name, label, value, node }
    };
    values.into_iter().map(choice).collect()
}
