//! Tells which types the compiler may take for one, since two `From` of one type do not compile.

use crate::plan::{Form, Plan, Shape, TypeId};
use crate::schema::Format;

/// Equal for two types whenever their Rust types are, and for a few others.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Identity {
    /// A struct, an enum, or a type with a marker of its own.
    Unique(TypeId),
    Text(usize, usize, Option<&'static Format>),
    Integer(i128, i128),
    Number(i64, i64),
    List(Box<Identity>, usize, usize, bool),
    Map(Box<Identity>),
    Nullable(Box<Identity>),
    /// One of the user's, which may be another's alias.
    Custom,
    Any,
    Never,
    Null,
    Bool,
}

pub(super) fn identity(plan: &Plan, id: TypeId) -> Identity {
    let id = plan.original(id);
    let (ty, of) = (&plan[id], |part| Box::new(identity(plan, part)));
    match ty.shape {
        _ if matches!(ty.form, Form::Declared | Form::Newtype) || !ty.checks.is_empty() => Identity::Unique(id),
        Shape::Refined(inner) => identity(plan, inner),
        Shape::Text { min, max, format } => Identity::Text(min, max, format),
        Shape::Integer { min, max, .. } => {
            Identity::Integer(min.unwrap_or(i64::MIN.into()), max.unwrap_or(u64::MAX.into()))
        }
        Shape::Number { min, max } => Identity::Number(min.unwrap_or(i64::MIN), max.unwrap_or(i64::MAX)),
        Shape::List { item, min, max, unique } => Identity::List(of(item), min, max, unique),
        Shape::Map(value) => Identity::Map(of(value)),
        Shape::Nullable(inner) => Identity::Nullable(of(inner)),
        Shape::Custom { .. } => Identity::Custom,
        Shape::Any => Identity::Any,
        Shape::Never => Identity::Never,
        Shape::Null => Identity::Null,
        Shape::Bool => Identity::Bool,
        Shape::Enum(_)
        | Shape::OpenEnum(_)
        | Shape::Struct(_)
        | Shape::Tuple(_)
        | Shape::Cases(_)
        | Shape::Union(_) => Identity::Unique(id),
    }
}
