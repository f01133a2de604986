//! Makes one type of the anonymous unions of scalars that are equal.

use std::collections::HashMap;

use serde_json::Value;

use crate::plan::model::{Dispatch, NamePriority, Payload, Plan, Shape, Type, TypeId, Union, Variant};
use crate::plan::overrides::Overrides;
use crate::plan::words;
use crate::schema::{FileId, Format, Keyword, Kinds};

/// What a variant holds, in a form that is equal where the Rust types are.
#[derive(PartialEq, Eq, Hash)]
enum Scalar {
    Constant(Value),
    Named(TypeId),
    Bool,
    Text(usize, usize, Option<&'static Format>),
    Integer(Option<i128>, Option<i128>, bool),
    Number(Option<i64>, Option<i64>),
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    /// Any value of some JSON types.
    Kinds(Kinds),
    Variants(Vec<(String, Scalar)>, Vec<(Kinds, Dispatch)>),
}

/// A union of whole JSON types is named after them, as `BooleanOrString`. Of any others the first stays, and the rest,
/// which are returned, are to be its aliases.
pub(super) fn share_scalar_unions(plan: &mut Plan, overrides: &Overrides) -> Vec<TypeId> {
    let (mut shared, mut aliases): (HashMap<(FileId, Key), TypeId>, _) = (HashMap::new(), Vec::new());
    for id in plan.ids() {
        let ty = &plan[id];
        let is_anonymous = ty.priority == NamePriority::Derived && !overrides.decorates(ty.documented_by);
        let Some(key) = key_of(plan, ty).filter(|_| is_anonymous) else { continue };
        let kinds = if let Key::Kinds(kinds) = key { Some(kinds) } else { None };
        let target = *shared.entry((ty.file, key)).or_insert_with(|| kinds.map_or(id, |kinds| add(plan, id, kinds)));
        if target != id {
            plan.types[id.0].shape = Shape::Refined(target);
            aliases.extend(kinds.is_none().then_some(id));
        }
        plan.types[target.0].is_shared = true;
    }
    aliases
}

fn key_of(plan: &Plan, ty: &Type) -> Option<Key> {
    let Shape::Union(Union { variants, dispatch }) = &ty.shape else { return None };
    let scalars = variants.iter().map(|variant| Some((variant.name.clone(), scalar(plan, &variant.payload)?)));
    let scalars: Vec<(String, Scalar)> = scalars.collect::<Option<_>>()?;
    let whole = scalars.iter().try_fold(Kinds::NONE, |all, (name, scalar)| {
        Some(all | whole_kind(scalar).filter(|&kind| !kind.meets(all) && words::kind_label(kind) == name)?)
    });
    Some(whole.map_or_else(|| Key::Variants(scalars, dispatch.clone()), Key::Kinds))
}

fn scalar(plan: &Plan, payload: &Payload) -> Option<Scalar> {
    let id = match payload {
        Payload::Constant(value) => return Some(Scalar::Constant(value.clone())),
        &Payload::Value(id) => id,
        _ => return None,
    };
    Some(match plan[id].shape {
        _ if plan[id].priority != NamePriority::Derived => return plan.is_scalar(id).then_some(Scalar::Named(id)),
        _ if !plan[id].checks.is_empty() => return None,
        Shape::Bool => Scalar::Bool,
        Shape::Text { min, max, format } => Scalar::Text(min, max, format),
        Shape::Integer { min, max, plain } => Scalar::Integer(min, max, plain),
        Shape::Number { min, max } => Scalar::Number(min, max),
        _ => return None,
    })
}

/// The JSON type, if `scalar` is any value of one.
fn whole_kind(scalar: &Scalar) -> Option<Kinds> {
    match *scalar {
        Scalar::Constant(Value::Null) => Some(Kinds::NULL),
        Scalar::Bool => Some(Kinds::BOOLEAN),
        Scalar::Text(0, usize::MAX, None) => Some(Kinds::STRING),
        Scalar::Integer(None, None, plain) => Some(if plain { Kinds::PLAIN_INTEGER } else { Kinds::INTEGER }),
        Scalar::Number(None, None) => Some(Kinds::NUMBER),
        _ => None,
    }
}

/// Moves the union `from` to a type at the top of its file, with its variants in an order that no schema decides.
fn add(plan: &mut Plan, from: TypeId, kinds: Kinds) -> TypeId {
    let Shape::Union(union) = &mut plan.types[from.0].shape else { return from };
    let mut variants: Vec<(Kinds, Variant)> = Vec::new();
    for (index, variant) in std::mem::take(&mut union.variants).into_iter().enumerate() {
        let chosen_for = union.dispatch.iter().find(|(_, way)| *way == Dispatch::Only(index));
        variants.push((chosen_for.map_or(Kinds::NONE, |&(kinds, _)| kinds), Variant { node: None, ..variant }));
    }
    // Whether a fraction is refused by the union or by its integer must not depend on which place came first.
    variants.iter_mut().filter(|(it, _)| it.meets(Kinds::NUMBER)).for_each(|(it, _)| *it = Kinds::NUMBER);
    variants.sort_by_key(|&(kinds, _)| (kinds == Kinds::NULL, kinds));
    let dispatch = variants.iter().enumerate().map(|(index, &(kinds, _))| (kinds, Dispatch::Only(index))).collect();
    let variants: Vec<Variant> = variants.into_iter().map(|(_, variant)| variant).collect();
    let name = variants.iter().map(|variant| variant.name.as_str()).collect::<Vec<_>>().join("Or");
    let mut ty = Type::new(name, plan[from].file, Shape::Union(Union { variants, dispatch }));
    ty.rules = vec![plan.graph.rule(Keyword::Types(kinds))];
    plan.types.push(ty);
    TypeId(plan.types.len() - 1)
}
