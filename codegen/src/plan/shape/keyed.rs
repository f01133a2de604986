//! A branch that is a closed object of one member, as serde writes a variant. Its variant holds that member's value.

use super::fields::field;
use super::layout::layout;
use crate::plan::context::NameContext;
use crate::plan::logic::Logic;
use crate::plan::model::{Content, Payload};
use crate::plan::table::Table;
use crate::schema::{Keyword, Kinds, NodeId, RuleId};

/// The payload for `branch`, whose simplified rules are `rules`. `context` is that of the variant.
pub(super) fn payload(
    logic: &mut Logic,
    table: &mut Table,
    branch: NodeId,
    rules: &[RuleId],
    context: &NameContext,
) -> Option<Payload> {
    let overrides = &table.overrides;
    let target = overrides.resolve(&logic.graph, branch);
    let has_own_type = overrides.has_named_type(&logic.graph, target) || overrides.decorates(Some(target));
    let is_open = !rules.iter().any(|&rule| may_close(&logic.graph[rule]));
    if has_own_type || is_open || logic.kinds(rules) != Kinds::OBJECT {
        return None;
    }
    let mut layout = layout(logic, overrides, rules);
    layout.members.retain(|_, member| member.required || logic.kinds_of(&member.nodes) != Kinds::NONE);
    let (key, member) = layout.members.first().filter(|(_, member)| member.required && layout.members.len() == 1)?;
    let mut is_closed = layout.rest.iter().all(|group| logic.kinds_of(&group.nodes) == Kinds::NONE);
    for &rule in &layout.checks {
        match logic.graph[rule] {
            Keyword::Types(_) => {}
            Keyword::MaxProperties(1) => is_closed = true,
            _ => return None,
        }
    }
    match is_closed.then(|| field(logic, table, key, member, &context.keyed()))?.content {
        Content::Required(id) => Some(Payload::Member(key.clone(), id)),
        _ => None,
    }
}

fn may_close(keyword: &Keyword) -> bool {
    match keyword {
        Keyword::Members(members) => members.rest != NodeId::ANYTHING,
        other => *other == Keyword::MaxProperties(1),
    }
}
