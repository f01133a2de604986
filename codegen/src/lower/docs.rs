//! Doc comments: what the schema says of a value, then its rules.

use serde_json::Value;

use super::context::Context;
use super::model::Docs;
use super::prose;
use super::ty::Type;
use crate::error::clipped;
use crate::plan::{BINARY, Case, Choice, Content, Field, Form, Payload, Rest, Shape, TypeId, Variant};
use crate::schema::{Graph, Keyword, Kinds, NodeId, RuleId};

pub(super) fn of_type(cx: Context<'_>, id: TypeId) -> Docs {
    let ty = &cx.plan[id];
    let origin = ty.documented_by.and_then(|node| cx.graph[node].origin.as_ref());
    let mut paragraphs = notes(cx.graph, ty.documented_by, &ty.name, || {
        Some(match origin {
            Some(origin) if origin.pointer.is_empty() => "A whole document.".to_owned(),
            Some(origin) => format!("The schema's `#{}`.", origin.pointer),
            None if ty.is_shared => format!("Any {}.", kinds_of(cx.graph, &ty.rules)),
            None => "A value under several of the schema's rules at once.".to_owned(),
        })
    });
    paragraphs.extend(match &ty.shape {
        Shape::Cases(cases) => {
            Some(format!("The variant is the member `{}`, and it holds the members that depend on it.", cases.tag))
        }
        shape if shape.is_declared() => {
            summary(cx.graph, &ty.checks).map(|rules| format!("Checked when it is read, built or written: {rules}."))
        }
        _ => rules_of(cx, id),
    });
    escaped(&paragraphs)
}

/// `key` is absent for the item of a tuple.
pub(super) fn of_field(cx: Context<'_>, field: &Field, key: Option<&str>) -> Docs {
    let mut paragraphs = notes(cx.graph, field.node, &field.name, || match field.content {
        Content::Constant(_) => Some(format!("The value of the member `{}`, which fills itself in.", field.key)),
        _ => key.filter(|key| !repeats(key, &field.name)).map(|key| format!("The member `{key}`.")),
    });
    match &field.content {
        Content::Cases(id) => paragraphs.push(match &cx.plan[*id].shape {
            Shape::Cases(cases) if cases.tag != field.key => format!("Its variant is the member `{}`.", cases.tag),
            _ => "Each variant holds the members that depend on it.".to_owned(),
        }),
        content => paragraphs.extend(content.stored().and_then(|id| rules_of(cx, id))),
    }
    if field.is_of_facet {
        paragraphs
            .push("A value of any other type is kept among the undeclared members, if the whole is valid.".to_owned());
    }
    if let Content::Optional(_, Some(default)) = &field.content {
        paragraphs.push(format!("The schema's default is {}.", shown(default)));
    }
    escaped(&paragraphs)
}

pub(super) fn of_map(rest: &Rest) -> Docs {
    match &rest.pattern {
        Some(pattern) => escaped(&[format!("The undeclared members whose names match `{}`.", pattern.source())]),
        None => vec!["The members that the schema does not declare. A declared name here is refused.".to_owned()],
    }
}

pub(super) fn of_choice(graph: &Graph, choice: &Choice) -> Docs {
    escaped(&notes(graph, choice.node, &choice.name, || unless_named(&choice.value, &choice.name)))
}

pub(super) fn of_case(tag: &str, case: &Case) -> Docs {
    let mut text = format!("`{tag}` is {}.", shown(&case.tag.as_str().into()));
    for Field { key, content, .. } in &case.fields {
        if let Content::Constant(value) = content {
            text += &format!(" `{key}` is {}.", shown(value));
        }
    }
    let stored = case.fields.iter().filter(|field| field.content.stored().is_some());
    let keys: Vec<String> = stored.map(|field| format!("`{}`", field.key)).collect();
    if !keys.is_empty() {
        text += &format!(" It holds {}.", keys.join(", "));
    }
    escaped(&[text])
}

pub(super) fn of_variant(cx: Context<'_>, variant: &Variant) -> Docs {
    escaped(&notes(cx.graph, variant.node, &variant.name, || match &variant.payload {
        Payload::Constant(value) => unless_named(value, &variant.name),
        Payload::Other(kinds) => Some(format!("Any {kinds}: the schema has no rule for these.")),
        Payload::Member(key, _) => (!repeats(key, &variant.name)).then(|| format!("An object of just `{key}`.")),
        Payload::Value(id) => {
            let rules = cx.plan[*id].rules.iter().take(3).map(|&rule| cx.graph.describe_rule(rule));
            Some(clipped(&format!("The alternative: {}.", rules.collect::<Vec<_>>().join("; ")), 160))
        }
    }))
}

/// A doc comment of paragraphs that may hold text from a schema.
pub(super) fn escaped(paragraphs: &[String]) -> Docs {
    prose::lines(&paragraphs.join("\n\n"))
}

fn kinds_of(graph: &Graph, rules: &[RuleId]) -> Kinds {
    rules
        .iter()
        .fold(Kinds::ALL, |all, &rule| if let Keyword::Types(kinds) = graph[rule] { all.and(kinds) } else { all })
}

fn shown(value: &Value) -> String {
    format!("`{}`", clipped(&value.to_string(), 100))
}

/// Whether `text` says no more than `name` does: it differs only in case and in what separates its words.
fn repeats(text: &str, name: &str) -> bool {
    let letters = |text: &str| text.trim_end_matches('.').replace([' ', '-', '_'], "").to_lowercase();
    letters(text) == letters(name)
}

/// The value of the variant `name`, unless the name tells it.
fn unless_named(value: &Value, name: &str) -> Option<String> {
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    (!repeats(&text, name)).then(|| shown(value))
}

/// What `node` says in words beyond `name`, or else what it refers to does.
fn notes(graph: &Graph, node: Option<NodeId>, name: &str, or_else: impl FnOnce() -> Option<String>) -> Vec<String> {
    let chain = || std::iter::successors(node, |&node| graph.forwards_to(node)).map(|node| &graph[node].notes);
    let mut said = chain().map(|notes| {
        let texts = [&notes.title, &notes.description].into_iter().flatten();
        texts.filter(|text| !text.trim().is_empty() && !repeats(text, name)).cloned().collect::<Vec<_>>()
    });
    let mut paragraphs = said.find(|said| !said.is_empty()).unwrap_or_else(|| or_else().into_iter().collect());
    paragraphs.dedup();
    if let Some(notes) = chain().next() {
        paragraphs.extend(notes.deprecated.then(|| "The schema marks this as deprecated.".to_owned()));
        let text = |value: &Value| value.as_str().map_or_else(|| shown(value), str::to_owned);
        paragraphs.extend(notes.extensions.iter().map(|(keyword, value)| format!("`{keyword}`: {}", text(value))));
    }
    paragraphs
}

/// The rules of a type that has no page of fields or variants to show them.
fn rules_of(cx: Context<'_>, id: TypeId) -> Option<String> {
    let ty = &cx.plan[id];
    let counted = |min: usize, max: usize, unit| {
        range(Some(min).filter(|&min| min > 0), Some(max).filter(|&max| max != usize::MAX), unit)
    };
    let mut parts: Vec<Option<String>> = match ty.shape {
        _ if ty.form == Form::Declared => return None,
        Shape::Refined(inner) | Shape::Nullable(inner) if ty.checks.is_empty() && cx.traits.is_finite(id) => {
            return rules_of(cx, inner);
        }
        Shape::Custom { ref path, .. } if path == BINARY => return None,
        Shape::Custom { .. } => return Some("The type inside decides what is accepted, not the schema.".to_owned()),
        Shape::Text { min, max, format } => {
            vec![counted(min, max, "character"), format.map(|format| format!("format `{}`", format.name))]
        }
        // The name of the type says it.
        Shape::Integer { .. } if matches!(cx.spelling.expansion(id), Type::Integer(_)) => Vec::new(),
        Shape::Integer { min, max, .. } => vec![range(min, max, "")],
        Shape::Number { min, max } => vec![range(min, max, "")],
        Shape::List { min, max, unique, .. } => vec![counted(min, max, "item"), unique.then(|| "no item twice".into())],
        _ => Vec::new(),
    };
    parts.push(summary(cx.graph, &ty.checks));
    let parts: Vec<String> = parts.into_iter().flatten().collect();
    (!parts.is_empty()).then(|| format!("Rules: {}.", parts.join("; ")))
}

fn summary(graph: &Graph, rules: &[RuleId]) -> Option<String> {
    let described: Vec<String> = rules.iter().take(12).map(|&rule| graph.describe_rule(rule)).collect();
    let more = if rules.len() > described.len() { "; and more" } else { "" };
    (!rules.is_empty()).then(|| format!("{}{more}", described.join("; ")))
}

/// Such as "1 to 64 characters".
fn range(min: Option<impl ToString>, max: Option<impl ToString>, unit: &str) -> Option<String> {
    let text = match (min.map(|min| min.to_string()), max.map(|max| max.to_string())) {
        (Some(min), Some(max)) if min == max => format!("exactly {min}"),
        (Some(min), Some(max)) => format!("{min} to {max}"),
        (Some(min), None) => format!("at least {min}"),
        (None, Some(max)) => format!("at most {max}"),
        (None, None) => return None,
    };
    Some(if unit.is_empty() { text } else { format!("{text} {unit}{}", if text.ends_with(" 1") { "" } else { "s" }) })
}
