//! The structs that a union with no tag has to choose among. It looks at some of their members before it reads one.

use std::collections::HashSet;

use super::context::Context;
use crate::plan::{Content, Dispatch, Field, Payload, Plan, Shape, TypeId};
use crate::schema::Kinds;

/// Those structs, and the unions and wrappers on the way to them.
pub(super) fn contested(plan: &Plan) -> HashSet<TypeId> {
    let has_to_try = |(kinds, way): &(Kinds, Dispatch)| {
        kinds.meets(Kinds::OBJECT) && matches!(way, Dispatch::First(_) | Dispatch::Sole(_))
    };
    let is_untagged = |&id: &TypeId| matches!(&plan[id].shape, Shape::Union(it) if it.dispatch.iter().any(has_to_try));
    let (mut left, mut found): (Vec<TypeId>, _) = (plan.ids().filter(is_untagged).collect(), HashSet::new());
    while let Some(id) = left.pop() {
        if !found.insert(plan.original(id)) {
            continue;
        }
        match &plan[id].shape {
            &Shape::Refined(inner) | &Shape::Nullable(inner) => left.push(inner),
            Shape::Union(union) => left.extend(union.variants.iter().filter_map(|variant| match variant.payload {
                Payload::Value(value) => Some(value),
                _ => None,
            })),
            _ => {}
        }
    }
    found
}

/// Whether the value of a member is likely to tell its struct from another: it is required, or one of a list.
pub(super) fn may_rule_out(cx: Context<'_>, field: &Field) -> bool {
    match field.content {
        Content::Required(_) => true,
        Content::Optional(id, _) => matches!(cx.plan[cx.plan.refined(id)].shape, Shape::Enum(_)),
        _ => false,
    }
}
