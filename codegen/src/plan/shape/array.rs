//! Lists and tuples.

use super::{Planned, parts, union};
use crate::plan::context::NameContext;
use crate::plan::logic::Logic;
use crate::plan::model::{Content, Field, Shape, Tuple};
use crate::plan::places::first_written;
use crate::plan::table::Table;
use crate::plan::words;
use crate::schema::{Graph, Keyword, Kinds, NodeId, RuleId};

pub(super) fn array(logic: &mut Logic, table: &mut Table, rules: &[RuleId], context: &NameContext) -> Planned {
    if let Some(shape) = union::of_shaping_branches(logic, table, (Kinds::ARRAY, rules), &[], context) {
        return (shape, Vec::new());
    }
    parts::warn_of_unsplit(logic, &mut table.gaps, rules, rules);
    let (mut min, mut max, mut item_rules) = (0, usize::MAX, Vec::new());
    for &rule in rules {
        match &logic.graph[rule] {
            Keyword::MinItems(count) => min = min.max(*count),
            Keyword::MaxItems(count) => max = max.min(*count),
            Keyword::Items { prefix, rest } => item_rules.push((prefix.clone(), *rest)),
            _ => {}
        }
    }
    let schemas_at = |index: usize| -> Vec<NodeId> {
        item_rules.iter().map(|(prefix, rest)| *prefix.get(index).unwrap_or(rest)).collect()
    };
    let positions = item_rules.iter().map(|(prefix, _)| prefix.len()).max().unwrap_or(0);
    // A position that no value fits ends the array.
    if let Some(blocked) = (0..=positions).find(|&index| logic.kinds_of(&schemas_at(index)) == Kinds::NONE) {
        max = max.min(blocked);
    }
    if min > max {
        return (Shape::Never, Vec::new());
    }

    let positions = positions.min(max);
    if positions == 0 {
        let unique = rules.iter().any(|&rule| logic.graph[rule] == Keyword::UniqueItems);
        let checks = left_over(&logic.graph, rules, |keyword| {
            matches!(keyword, Keyword::MinItems(_) | Keyword::MaxItems(_) | Keyword::UniqueItems)
        });
        return (Shape::List { item: table.type_of(logic, &schemas_at(0), &context.item()), min, max, unique }, checks);
    }

    let fields = (0..positions).map(|index| {
        let schemas = schemas_at(index);
        let node = first_written(&logic.graph, &schemas);
        let name = node.and_then(|node| table.overrides.field_name(node)).unwrap_or_default();
        let item = table.type_of(logic, &schemas, &context.variant(&words::ordinal(index), 1));
        let content = if index < min { Content::Required(item) } else { Content::Optional(item, None) };
        Field { key: index.to_string(), name, node, content, is_of_facet: false }
    });
    let fields = fields.collect();
    let rest = (max > positions).then(|| table.type_of(logic, &schemas_at(positions), &context.item()));
    let checks = left_over(&logic.graph, rules, |keyword| match *keyword {
        Keyword::MinItems(count) => count <= positions,
        Keyword::MaxItems(_) => rest.is_none(),
        _ => false,
    });
    (Shape::Tuple(Tuple { fields, rest }), checks)
}

/// The `rules` that are neither the items' types nor held by the shape.
fn left_over(graph: &Graph, rules: &[RuleId], is_held: impl Fn(&Keyword) -> bool) -> Vec<RuleId> {
    rules
        .iter()
        .copied()
        .filter(|&rule| !matches!(graph[rule], Keyword::Items { .. }) && !is_held(&graph[rule]))
        .collect()
}
