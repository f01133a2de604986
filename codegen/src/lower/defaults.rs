//! `Default` for a type, from what its schema calls the default.

use serde_json::{Map, Value};

use super::context::Context;
use super::model::DefaultValue;
use crate::plan::{Content, Form, OpenEnum, Shape, Struct, TypeId, stated_default};
use crate::schema::equal;

pub(super) fn of(cx: Context<'_>, id: TypeId) -> Option<DefaultValue> {
    let is_valid_empty = cx.plan[id].checks.is_empty() && needs_no_value(&cx.plan[id].shape);
    by_schema(cx, id).or(is_valid_empty.then_some(DefaultValue::Empty))
}

fn needs_no_value(shape: &Shape) -> bool {
    let Shape::Struct(shape) = shape else { return false };
    !shape.fields.iter().any(|field| matches!(field.content, Content::Required(_) | Content::Cases(_)))
}

fn by_schema(cx: Context<'_>, id: TypeId) -> Option<DefaultValue> {
    let ty = &cx.plan[id];
    // A shared type is of several places, which may not agree.
    if ty.form == Form::Alias || ty.is_shared || cx.traits.holds_custom(id) {
        return None;
    }
    let is_valid = |value: &Value| ty.rules.iter().all(|&rule| cx.graph.holds(rule, value));
    let least = if let Shape::Struct(shape) = &ty.shape { least_object(cx, shape) } else { None };
    let stated = stated_default(cx.graph, ty.documented_by).filter(|value| is_valid(value));
    let value = stated.or(least.as_ref().filter(|value| is_valid(value)))?;
    match &ty.shape {
        Shape::Enum(choices) | Shape::OpenEnum(OpenEnum { choices, .. }) => {
            let listed = choices.iter().position(|it| equal(&it.value, value));
            Some(listed.map_or_else(|| DefaultValue::Json(value.clone()), DefaultValue::Variant))
        }
        shape if needs_no_value(shape) && Some(value) == least.as_ref() => Some(DefaultValue::Empty),
        _ => Some(DefaultValue::Json(value.clone())),
    }
}

/// The object of just the required members, if each is constant or has a default.
fn least_object(cx: Context<'_>, shape: &Struct) -> Option<Value> {
    let mut members = Map::new();
    for field in &shape.fields {
        let value = match &field.content {
            Content::Constant(value) => value,
            &Content::Required(id) => {
                stated_default(cx.graph, field.node.into_iter().chain(cx.plan[id].documented_by))?
            }
            Content::Cases(_) => return None,
            _ => continue,
        };
        members.insert(field.key.clone(), value.clone());
    }
    Some(members.into())
}
