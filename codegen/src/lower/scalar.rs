//! Which standard types a string, a number or a boolean converts from and to.

use super::context::Context;
use super::model::Conversions;
use super::spelling::bounded_integer;
use super::ty::Type;
use crate::plan::{Shape, TypeId};
use crate::schema::Format;

/// Those of the scalar `id`.
pub(super) fn conversions(cx: Context<'_>, id: TypeId) -> Conversions {
    let base = cx.plan.refined(id);
    let spelled = cx.spelling.expansion(base);
    let (plain, is_checked) = match (&spelled, &cx.plan[base].shape) {
        (Type::String | Type::Bool | Type::Integer(_), _) => (spelled.clone(), false),
        (_, &Shape::Integer { min, max, .. }) => (bounded_integer(min, max).primitive, true),
        (_, Shape::Number { .. }) => (Type::Primitive("f64"), true),
        _ => (Type::String, true),
    };
    let format = match cx.plan[base].shape {
        Shape::Text { format, .. } => format,
        _ => None,
    };
    Conversions {
        borrows_str: plain == Type::String && !format.is_some_and(Format::is_of_instants),
        meaning: format.and_then(Format::meaning),
        takes_any_i64: spelled == Type::runtime("Integer"),
        plain,
        is_checked,
    }
}
