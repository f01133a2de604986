//! Objects: a struct with cases, an enum of structs, a map or a plain struct, whichever fits first.

use indexmap::IndexMap;

use super::layout::{Layout, layout};
use super::{Planned, cases, facets, fields, parts, split, tag, union};
use crate::plan::context::NameContext;
use crate::plan::limits::MAX_CASES;
use crate::plan::logic::Logic;
use crate::plan::model::{Rest, Shape, Struct};
use crate::plan::table::Table;
use crate::schema::{Keyword, Kinds, Members, NodeId, RuleId};

pub(super) fn object(logic: &mut Logic, table: &mut Table, rules: &[RuleId], context: &NameContext) -> Planned {
    let tags = tag::find(logic, rules, MAX_CASES);
    // An enum of cases has no place for a member that departs, nor for a tag that is absent.
    let usable = if table.is_tolerant { None } else { tags.usable };
    if let Some(splits) = usable.and_then(|tag| split::by_tag(logic, table, tag, rules)) {
        return cases::struct_with_cases(logic, table, &splits, context);
    }
    let facets = facets::find(logic, table, rules);
    let shape = union::of_shaping_branches(logic, table, (Kinds::OBJECT, rules), &facets.unions, context);
    if let Some(shape) = shape.or_else(|| union::of_conditions(logic, table, rules, context)) {
        return (shape, Vec::new());
    }

    let Layout { members, rest, mut checks } = layout(logic, &table.overrides, rules);
    if let Some(tag) = tags.oversized {
        tag::warn_of_oversized(logic, &mut table.gaps, tag, rules, MAX_CASES);
    }
    let unsplit: Vec<RuleId> = checks.iter().copied().filter(|rule| !facets.unions.contains(rule)).collect();
    parts::warn_of_unsplit(logic, &mut table.gaps, rules, &unsplit);
    let has_fields = !members.is_empty() || !facets.unions.is_empty();
    let rest = fields::maps(logic, table, &rest, context);
    let shape = match rest.as_slice() {
        [Rest { value: Some(value), .. }] if !has_fields => Shape::Map(*value),
        [Rest { value: Some(value), pattern: Some(pattern), .. }, Rest { value: None, .. }] if !has_fields => {
            let patterns = vec![(pattern.clone(), NodeId::ANYTHING)];
            let keys = Members { named: IndexMap::new(), patterns, rest: NodeId::NOTHING };
            checks.push(logic.graph.rule(Keyword::Members(keys)));
            Shape::Map(*value)
        }
        _ => {
            let mut fields: Vec<_> =
                members.iter().map(|(key, member)| fields::field(logic, table, key, member, context)).collect();
            fields.extend(facets.fields(logic, table, context));
            Shape::Struct(Struct { fields, rest })
        }
    };
    (shape, checks)
}
