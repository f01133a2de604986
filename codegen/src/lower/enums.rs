//! Enums: of values, of the cases of a tag, and of alternatives.

use std::collections::HashMap;

use serde_json::Value;

use super::context::Context;
use super::identity::{Identity, identity};
use super::model::{
    Case, CasePayload, Cases, Choice, Conversions, Field, Kind, OpenEnum, Payload, PlainInput, Stored, Union, Variant,
};
use super::spelling::VALUE_SIZE;
use super::ty::Type;
use super::{docs, record};
use crate::plan::{self, Dispatch, Shape, TypeId, words};
use crate::schema::{Kinds, Width};

fn choice<T>(cx: Context<'_>, choice: &plan::Choice, value: T) -> Choice<T> {
    let (docs, is_deprecated) = (docs::of_choice(cx.graph, choice), cx.is_deprecated(choice.node));
    Choice { name: choice.name.clone(), docs, is_deprecated, value }
}

pub(super) fn of_values(cx: Context<'_>, id: TypeId, choices: &[plan::Choice]) -> Kind {
    if cx.plan.config.tolerant {
        Kind::OpenEnum(tolerant(cx, id, choices))
    } else if choices.iter().all(|choice| choice.value.is_string()) {
        let strings = choices.iter().filter_map(|it| Some(choice(cx, it, it.value.as_str()?.to_owned())));
        Kind::StringEnum(strings.collect())
    } else {
        Kind::ValueEnum(choices.iter().map(|it| choice(cx, it, it.value.clone())).collect())
    }
}

/// The listed values, and a variant for one that came after the schema.
fn tolerant(cx: Context<'_>, id: TypeId, choices: &[plan::Choice]) -> OpenEnum {
    let ty = if choices.iter().all(|it| it.value.is_string()) { Type::String } else { Type::runtime("Value") };
    let (name, docs) =
        (unknown(choices.iter().map(|it| &it.name)), vec!["A value that the schema does not list.".to_owned()]);
    let value = Stored { id, ty: ty.clone(), contains: None, size: VALUE_SIZE, boxed: false };
    OpenEnum {
        choices: choices.iter().map(|it| choice(cx, it, it.value.clone())).collect(),
        other: Choice { name, docs, is_deprecated: false, value },
        is_tolerant: true,
        conversions: Conversions {
            plain: ty,
            is_checked: true,
            takes_any_i64: false,
            borrows_str: false,
            meaning: None,
        },
    }
}

/// The name of a tolerant enum's last variant, which gives way to the `others`.
fn unknown<'n>(others: impl Iterator<Item = &'n String>) -> String {
    words::claim(&mut others.cloned().collect(), ["Unknown".to_owned(), "Unlisted".to_owned()], "")
}

pub(super) fn open(cx: Context<'_>, plan::OpenEnum { choices, other }: &plan::OpenEnum) -> OpenEnum {
    let (name, value) = (plan::OpenEnum::OTHER.to_owned(), cx.spelling.stored(*other));
    let plain = if choices.iter().all(|it| it.value.is_string()) { Type::String } else { Type::Integer(Width::I64) };
    let conversions = match &value.ty {
        Type::String | Type::Integer(_) => Conversions {
            plain: value.ty.clone(),
            is_checked: false,
            takes_any_i64: false,
            borrows_str: false,
            meaning: None,
        },
        other => Conversions {
            plain,
            is_checked: *other != Type::runtime("Integer"),
            takes_any_i64: false,
            borrows_str: false,
            meaning: None,
        },
    };
    let docs = vec!["Any value that is not listed.".to_owned()];
    OpenEnum {
        choices: choices.iter().map(|it| choice(cx, it, it.value.clone())).collect(),
        other: Choice { name, docs, is_deprecated: false, value },
        is_tolerant: false,
        conversions,
    }
}

pub(super) fn cases(cx: Context<'_>, shape: &plan::Cases) -> Cases {
    let cases = shape.cases.iter().map(|case| Case {
        name: case.name.clone(),
        docs: docs::of_case(&shape.tag, case),
        tag: case.tag.clone(),
        fields: case_fields(cx, case),
        payload: match case.payload {
            plan::CasePayload::Unit => CasePayload::Unit,
            plan::CasePayload::Member(id) => CasePayload::Member(cx.spelling.stored(id)),
            plan::CasePayload::Struct(id) => CasePayload::Struct(cx.spelling.stored(id)),
        },
    });
    Cases { tag: shape.tag.clone(), uniform: uniform_members(cx, shape), cases: cases.collect() }
}

/// A case's fields, each with a name. The plan has one only for those of a payload struct.
fn case_fields(cx: Context<'_>, case: &plan::Case) -> Vec<Field> {
    let keys: Vec<&str> = case.fields.iter().map(|field| field.key.as_str()).collect();
    let chosen = case
        .fields
        .iter()
        .map(|field| Some(field.name.clone()).filter(|name| !name.is_empty() && field.content.stored().is_some()));
    let names = words::field_names(&keys, chosen.collect(), &[]);
    case.fields.iter().zip(names).map(|(field, name)| Field { name, ..record::field(cx, field) }).collect()
}

/// The members of the first case with their types, if every case has just those, each of that type or else null.
fn uniform_members(cx: Context<'_>, shape: &plan::Cases) -> Option<Vec<(String, Type)>> {
    let first = &shape.cases.first()?.fields;
    if shape.cases.iter().any(|case| case.fields.len() != first.len()) {
        return None;
    }
    first.iter().map(|field| Some((field.key.clone(), one_type_or_null(cx, shape, &field.key)?))).collect()
}

/// The type of the member `key`, if every case requires it and has it be either that type or null.
fn one_type_or_null(cx: Context<'_>, shape: &plan::Cases, key: &str) -> Option<Type> {
    let mut found = None;
    for case in &shape.cases {
        match case.fields.iter().find(|field| field.key == key)?.content {
            plan::Content::Required(id) if found.is_none_or(|found| found == id) => found = Some(id),
            plan::Content::Constant(Value::Null) => {}
            _ => return None,
        }
    }
    let refuses_null = |&id: &TypeId| {
        !cx.traits.holds_custom(id) && cx.plan[id].rules.iter().any(|&rule| !cx.graph.holds(rule, &Value::Null))
    };
    found.filter(refuses_null).map(|id| cx.spelling.of(id))
}

pub(super) fn union(cx: Context<'_>, id: TypeId, shape: &plan::Union) -> Union {
    let payloads = shape.variants.iter().filter_map(|variant| variant.payload.stored());
    let (mut uses, mut alike, mut lists) = (HashMap::new(), HashMap::from([(Identity::Unique(id), 1)]), 0);
    let underlying = |payload| cx.plan.original(cx.plan.underlying(payload));
    for payload in payloads.map(underlying) {
        *uses.entry(payload).or_insert(0) += 1;
        *alike.entry(identity(cx.plan, payload)).or_insert(0) += 1;
        lists += usize::from(matches!(cx.plan[payload].shape, Shape::List { .. }));
    }
    let value = |payload: TypeId, key: Option<&String>| {
        let underlying = underlying(payload);
        let ty = &cx.plan[underlying];
        let is_unambiguous = underlying != id && uses[&underlying] == 1;
        let input = match ty.shape {
            _ if !is_unambiguous || key.is_some() => None,
            Shape::Struct(_) | Shape::Tuple(_) => Some(PlainInput::Struct),
            Shape::List { item, .. } if lists == 1 && cx.traits.is_finite(underlying) => {
                let holds_unions = matches!(cx.plan[cx.plan.underlying(item)].shape, Shape::Union(_));
                if holds_unions { None } else { Some(PlainInput::Items) }
            }
            _ => None,
        };
        Payload::Value {
            value: cx.spelling.stored(payload),
            key: key.cloned(),
            has_from: alike[&identity(cx.plan, payload)] == 1,
            takes_plain: input,
        }
    };
    let variants = shape.variants.iter().map(|variant| Variant {
        name: variant.name.clone(),
        docs: docs::of_variant(cx, variant),
        is_deprecated: cx.is_deprecated(variant.node),
        kinds: Kinds::NONE,
        tags: Vec::new(),
        payload: match &variant.payload {
            plan::Payload::Constant(constant) => Payload::Constant(constant.clone()),
            &plan::Payload::Value(payload) => value(payload, None),
            plan::Payload::Member(key, payload) => value(*payload, Some(key)),
            plan::Payload::Other(_) => Payload::Other,
        },
    });
    let mut union =
        Union { variants: variants.collect(), tag: None, exclusive: Kinds::NONE, is_tolerant: cx.plan.config.tolerant };
    shape.dispatch.iter().for_each(|(kinds, way)| add_dispatch(&mut union, *kinds, way));
    if union.is_tolerant {
        let (name, docs) = (
            unknown(shape.variants.iter().map(|it| &it.name)),
            vec!["A value that fits no alternative, such as one with a new tag.".to_owned()],
        );
        union.variants.push(Variant {
            name,
            docs,
            is_deprecated: false,
            kinds: Kinds::NONE,
            tags: Vec::new(),
            payload: Payload::Other,
        });
    }
    union
}

/// Notes in each variant that `way` may choose it for a value of these `kinds`.
fn add_dispatch(union: &mut Union, kinds: Kinds, way: &Dispatch) {
    let candidates = match way {
        Dispatch::Only(index) => vec![*index],
        Dispatch::First(candidates) => candidates.clone(),
        Dispatch::Sole(candidates) => {
            union.exclusive = union.exclusive | kinds;
            candidates.clone()
        }
        Dispatch::Tag { name, arms } => {
            union.tag = Some(name.clone());
            arms.iter().for_each(|(value, index)| union.variants[*index].tags.push(value.clone()));
            arms.iter().map(|&(_, index)| index).collect()
        }
    };
    for index in candidates {
        union.variants[index].kinds = union.variants[index].kinds | kinds;
    }
}
