//! Structs, for objects and for arrays by position, with their builders and accessors.

use std::collections::HashSet;

use serde_json::Value;

use super::check::Checks;
use super::contested::may_rule_out;
use super::context::Context;
use super::docs;
use super::model::{
    Collection, Content, DefaultAccessor, Dependency, Field, MemberOrder, OtherMembers, Record, Tuple, VariantSetter,
};
use super::ty::Type;
use crate::plan::{self, CasePayload, Form, Shape, TypeId, stated_tag, words};
use crate::schema::Keyword;

pub(super) fn record(cx: Context<'_>, checks: &mut Checks<'_>, id: TypeId, shape: &plan::Struct) -> Record {
    let names = shape.fields.iter().map(|field| &field.name).chain(shape.rest.iter().map(|rest| &rest.name));
    let mut setters: HashSet<String> = names.cloned().collect();
    let mut fields: Vec<Field> = shape.fields.iter().map(|planned| field(cx, planned)).collect();
    let is_request = cx.plan[id].is_request;
    for ((field, planned), accessor) in fields.iter_mut().zip(&shape.fields).zip(accessor_names(&shape.fields)) {
        if field.content.stored().is_some() {
            field.setter = setter(&field.name, &mut setters);
        }
        field.shows_shape = cx.contested.contains(&id) && may_rule_out(cx, planned);
        match (&mut field.content, &planned.content) {
            (Content::Required { has_preset, is_expected, .. }, _) => {
                *is_expected &= !is_request;
                *has_preset = cx.presets.get(&id).is_some_and(|keys| keys.contains(&field.key));
            }
            (Content::Optional(_, default), &plan::Content::Optional(ty, Some(ref value)))
                if !cx.traits.holds_custom(ty) =>
            {
                *default =
                    Some(DefaultAccessor { method: accessor, value: value.clone(), is_copy: cx.traits.is_copy(ty) });
            }
            (Content::Cases(cases, methods), _) => *methods = variant_setters(cx, &field.name, cases.id, &mut setters),
            _ => {}
        }
    }
    let others = shape.rest.iter().map(|rest| OtherMembers {
        pattern: rest.pattern.as_ref().map(|pattern| checks.matcher(pattern, &cx.plan[id].flat_name)),
        map: rest.value.map(|value| Collection {
            name: rest.name.clone(),
            setter: setter(&rest.name, &mut setters),
            docs: docs::of_map(rest),
            ty: cx.spelling.map_of(value),
            element: cx.spelling.part(value),
        }),
    });
    let others = others.collect();
    let mut unfit = None;
    if cx.plan.config.tolerant && !is_request {
        let (name, ty) = (words::claim(&mut setters, ["unfit".to_owned()], "_"), Type::runtime("Unfit"));
        let docs = vec!["The members that do not fit, which are written back as they came.".to_owned()];
        unfit = Some(Collection { setter: name.clone(), name, docs, element: ty.clone(), ty });
    }

    let (mut rules, mut dependencies) = (cx.plan[id].checks.clone(), Vec::new());
    rules.retain(|&rule| between_fields(&cx.graph[rule], &fields).map(|found| dependencies.extend(found)).is_none());
    Record {
        fields,
        others,
        unfit,
        holds_tolerant: cx.plan.config.tolerant && is_request,
        order: member_order(cx, shape),
        tags: shape.fields.iter().enumerate().filter_map(|(index, it)| Some((index, usual_tag(cx, it)?))).collect(),
        dependencies,
        check: checks.function(rules, &cx.plan[id].flat_name),
    }
}

/// An object that has a rule for undeclared members is a map with some well-known names, so all of its order counts.
fn member_order(cx: Context<'_>, shape: &plan::Struct) -> MemberOrder {
    let maps = || shape.rest.iter().filter_map(|rest| Some((&rest.pattern, &cx.plan[rest.value?].shape)));
    let is_map_like = maps().any(|(pattern, value)| pattern.is_some() || !matches!(value, Shape::Any));
    match cx.plan.config.ordered_maps {
        false => MemberOrder::SortedMaps,
        true if is_map_like && shape.fields.len() + maps().count() > 1 => MemberOrder::AsRead,
        true => MemberOrder::OrderedMaps,
    }
}

pub(super) fn tuple(cx: Context<'_>, checks: &mut Checks<'_>, id: TypeId, shape: &plan::Tuple) -> Tuple {
    let mut setters: HashSet<String> = shape.fields.iter().map(|field| field.name.clone()).collect();
    let fields = (shape.fields.iter()).map(|planned| Field {
        setter: setter(&planned.name, &mut setters),
        docs: docs::of_field(cx, planned, None),
        content: item(cx, planned),
        ..field(cx, planned)
    });
    let rest = shape.rest.map(|item| Collection {
        name: "rest".to_owned(),
        setter: "rest".to_owned(),
        docs: vec!["The items after those.".to_owned()],
        ty: cx.spelling.vec_of(item),
        element: cx.spelling.of(item),
    });
    Tuple {
        fields: fields.collect(),
        rest,
        is_tolerant: cx.plan.config.tolerant,
        check: checks.function(cx.plan[id].checks.clone(), &cx.plan[id].flat_name),
    }
}

/// What a tuple holds for an item. A tolerant one needs no item to fit, but it needs them to be there.
fn item(cx: Context<'_>, planned: &plan::Field) -> Content {
    let mut content = field(cx, planned).content;
    if let Content::Required { is_expected, is_nullable, .. } = &mut content
        && *is_expected
    {
        (*is_expected, *is_nullable) = (false, false);
    }
    if let (Some(stored), Some(id)) = (content.stored_mut(), planned.content.stored()) {
        stored.ty = cx.spelling.part(id);
    }
    content
}

/// The value that usually selects the struct, if `field` is the tag of a discriminator.
fn usual_tag(cx: Context<'_>, field: &plan::Field) -> Option<Value> {
    let (plan::Content::Required(id) | plan::Content::Optional(id, _)) = field.content else { return None };
    let usual = stated_tag(cx.graph, &cx.plan[id].rules)?;
    let is_valid = cx.plan[id].rules.iter().all(|&rule| cx.graph.holds(rule, usual));
    (is_valid && !cx.traits.holds_custom(id)).then(|| usual.clone())
}

/// A field, less what depends on the other fields of its struct.
pub(super) fn field(cx: Context<'_>, field: &plan::Field) -> Field {
    let content = match field.content {
        plan::Content::Required(id) => {
            let ty = &cx.plan[cx.plan.underlying(id)];
            let is_nullable = matches!(ty.shape, Shape::Nullable(_)) && ty.form != Form::Newtype;
            Content::Required {
                value: cx.spelling.stored(id),
                is_nullable,
                has_preset: false,
                is_expected: cx.plan.config.tolerant,
            }
        }
        plan::Content::Optional(id, _) => Content::Optional(cx.spelling.stored(id), None),
        plan::Content::Constant(ref value) => {
            Content::Constant(value.clone(), matches!(value, Value::String(_)).then(|| constant_name(&field.name)))
        }
        plan::Content::Forbidden => Content::Forbidden,
        plan::Content::Cases(id) => Content::Cases(cx.spelling.stored(id), Vec::new()),
    };
    let (key, name) = (field.key.clone(), field.name.clone());
    Field {
        key,
        setter: name.clone(),
        name,
        docs: docs::of_field(cx, field, Some(&field.key)),
        is_deprecated: cx.is_deprecated(field.node),
        is_facet: field.is_of_facet,
        shows_shape: false,
        content,
    }
}

/// A setter has its field's name, unless that is the builder's own `build`.
fn setter(field: &str, taken: &mut HashSet<String>) -> String {
    if field == "build" { words::claim(taken, ["build_".to_owned()], "_") } else { field.to_owned() }
}

/// A setter for each variant that holds something, so that its builder can go in unbuilt.
fn variant_setters(cx: Context<'_>, field: &str, cases: TypeId, taken: &mut HashSet<String>) -> Vec<VariantSetter> {
    let Shape::Cases(shape) = &cx.plan[cases].shape else { return Vec::new() };
    let setters = shape.cases.iter().filter_map(|case| {
        let payload = cx.spelling.of(case.payload.stored()?);
        let member = case.fields.iter().find(|field| field.content.stored().is_some());
        Some(VariantSetter {
            method: words::claim(taken, [words::snake(&format!("{field} {}", case.name))], "_"),
            variant: case.name.clone(),
            payload,
            key: member.filter(|_| matches!(case.payload, CasePayload::Member(_))).map(|member| member.key.clone()),
        })
    });
    setters.collect()
}

/// For each field, the name of its `_or_default` method.
fn accessor_names(fields: &[plan::Field]) -> Vec<String> {
    // Two underscores in a row would not be snake case. A field with none at its end has the first claim.
    let stem = |field: &plan::Field| format!("{}_or_default", field.name.trim_end_matches('_'));
    let wishes = fields.iter().map(|field| vec![stem(field), stem(field) + "_"]);
    let chosen = fields.iter().map(|field| (!field.name.ends_with('_')).then(|| stem(field)));
    words::unique_names(wishes.collect(), chosen.collect(), &[], "_")
}

/// The associated constant of a member that is always one string.
fn constant_name(field: &str) -> String {
    field.strip_suffix('_').filter(|stem| words::is_keyword(stem)).unwrap_or(field).to_uppercase()
}

/// A `dependentRequired` that only asks which optional fields are present, and so can look at them directly.
fn between_fields(keyword: &Keyword, fields: &[Field]) -> Option<Vec<Dependency>> {
    let Keyword::DependentRequired(trigger, names) = keyword else { return None };
    let optional = |key: &String| {
        // A facet's member may be in the map, where its field does not show it.
        fields.iter().position(|it| it.key == *key && matches!(it.content, Content::Optional(..)) && !it.is_facet)
    };
    names.iter().map(|name| Some(Dependency { trigger: optional(trigger)?, required: optional(name)? })).collect()
}

/// The required fields and the optional ones. The runtime numbers a struct's fields in that order.
pub(crate) fn by_number(fields: &[Field]) -> (Vec<&Field>, Vec<&Field>) {
    let stored = fields.iter().filter(|field| field.content.stored().is_some());
    stored.partition(|field| !matches!(field.content, Content::Optional(..)) && !field.content.is_expected())
}

/// The number of each of `fields`. That of a member which stores nothing is not used.
pub(crate) fn field_numbers(fields: &[Field]) -> Vec<usize> {
    let (mut required, mut optional) = (0.., by_number(fields).0.len()..);
    let numbers = fields.iter().map(|field| match field.content {
        Content::Required { is_expected: false, .. } | Content::Cases(..) => required.next(),
        Content::Required { .. } | Content::Optional(..) => optional.next(),
        Content::Constant(..) | Content::Forbidden => None,
    });
    numbers.map(Option::unwrap_or_default).collect()
}
