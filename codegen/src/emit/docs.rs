//! Doc comments: what the schema says of a value, then its rules.

use proc_macro2::Span;
use serde_json::Value;
use syn::Attribute;

use super::{Emitter, prose};
use crate::error::clipped;
use crate::plan::{Content, Field, Form, Shape, TypeId};
use crate::schema::{NodeId, RuleId};

/// A doc comment of the generator's own Markdown.
pub(super) fn markdown(line: &str) -> Attribute {
    let text = if line.is_empty() { String::new() } else { format!(" {line}") };
    let lit = syn::Lit::Str(syn::LitStr::new(&text, Span::call_site()));
    let value = syn::Expr::Lit(syn::ExprLit { attrs: Vec::new(), lit });
    let meta = syn::MetaNameValue { path: super::ident("doc").into(), eq_token: Default::default(), value };
    Attribute {
        pound_token: Default::default(),
        style: syn::AttrStyle::Outer,
        bracket_token: Default::default(),
        meta: meta.into(),
    }
}

/// A doc comment of paragraphs that may hold text from a schema.
pub(super) fn plain(paragraphs: &[String]) -> Vec<Attribute> {
    prose::lines(&paragraphs.join("\n\n")).iter().map(|line| markdown(line)).collect()
}

pub(super) fn shown(value: &Value) -> String {
    format!("`{}`", clipped(&value.to_string(), 100))
}

impl Emitter<'_> {
    /// What `node` says in words, or else what it refers to does.
    pub(super) fn notes(&self, node: Option<NodeId>, or_else: impl FnOnce() -> String) -> Vec<String> {
        let chain =
            || std::iter::successors(node, |&node| self.graph.forwards_to(node)).map(|node| &self.graph[node].notes);
        let said = chain().map(|notes| {
            [&notes.title, &notes.description]
                .into_iter()
                .flatten()
                .filter(|text| !text.trim().is_empty())
                .cloned()
                .collect()
        });
        let mut paragraphs: Vec<String> =
            said.into_iter().find(|said: &Vec<String>| !said.is_empty()).unwrap_or_else(|| vec![or_else()]);
        paragraphs.dedup();
        if let Some(notes) = chain().next() {
            paragraphs.extend(notes.deprecated.then(|| "The schema marks this as deprecated.".to_owned()));
            let text = |value: &Value| value.as_str().map_or_else(|| shown(value), str::to_owned);
            paragraphs.extend(notes.extensions.iter().map(|(keyword, value)| format!("`{keyword}`: {}", text(value))));
        }
        paragraphs
    }

    pub(super) fn type_docs(&self, id: TypeId) -> Vec<Attribute> {
        let own = &self.plan[id];
        let origin = own.documented_by.and_then(|node| self.graph[node].origin.as_ref());
        let mut paragraphs = self.notes(own.documented_by, || match origin {
            Some(origin) if origin.pointer.is_empty() => "A whole document.".to_owned(),
            Some(origin) => format!("The schema's `#{}`.", origin.pointer),
            None => "A value under several of the schema's rules at once.".to_owned(),
        });
        match &own.shape {
            Shape::Cases(cases) => paragraphs.push(format!(
                "The variant is the member `{}`, and it holds the members that depend on it.",
                cases.tag
            )),
            shape if shape.is_declared() => {
                paragraphs.extend(
                    self.summary(&own.checks)
                        .map(|rules| format!("Checked when it is read, built or written: {rules}.")),
                );
            }
            _ => paragraphs.extend(self.rules_of(id)),
        }
        plain(&paragraphs)
    }

    pub(super) fn field_docs(&self, field: &Field, noun: &str) -> Vec<Attribute> {
        let mut paragraphs = self.notes(field.node, || format!("The {noun} `{}`.", field.key));
        match &field.content {
            Content::Cases(id) => paragraphs.push(match &self.plan[*id].shape {
                Shape::Cases(cases) if cases.tag != field.key => format!("Its variant is the member `{}`.", cases.tag),
                _ => "Each variant holds the members that depend on it.".to_owned(),
            }),
            content => paragraphs.extend(content.stored().and_then(|id| self.rules_of(id))),
        }
        if let Content::Optional(_, Some(default)) = &field.content {
            paragraphs.push(format!("The schema's default is {}.", shown(default)));
        }
        plain(&paragraphs)
    }

    /// The rules of a type that has no page of fields or variants to show them.
    fn rules_of(&self, id: TypeId) -> Option<String> {
        let own = &self.plan[id];
        let limited = |max: usize| Some(max).filter(|&max| max != usize::MAX);
        let mut parts: Vec<Option<String>> = match own.shape {
            _ if own.form == Form::Declared => return None,
            Shape::Refined(inner) | Shape::Nullable(inner)
                if own.checks.is_empty() && self.context.traits.is_finite(id) =>
            {
                return self.rules_of(inner);
            }
            Shape::Custom { .. } => {
                return Some("The type inside decides what is accepted, not the schema.".to_owned());
            }
            Shape::Text { min, max, format } => {
                vec![
                    range(Some(min).filter(|&min| min > 0), limited(max), "character"),
                    format.map(|format| format!("format `{}`", format.name)),
                ]
            }
            Shape::Integer { min, max, .. } => vec![range(min, max, "")],
            Shape::Number { min, max } => vec![range(min, max, "")],
            Shape::List { min, max, unique, .. } => {
                vec![
                    range(Some(min).filter(|&min| min > 0), limited(max), "item"),
                    unique.then(|| "no item twice".to_owned()),
                ]
            }
            _ => Vec::new(),
        };
        parts.extend(self.summary(&own.checks).map(Some));
        let parts: Vec<String> = parts.into_iter().flatten().collect();
        (!parts.is_empty()).then(|| format!("Rules: {}.", parts.join("; ")))
    }

    fn summary(&self, rules: &[RuleId]) -> Option<String> {
        let described: Vec<String> = rules.iter().take(12).map(|&rule| self.graph.describe_rule(rule)).collect();
        let more = if rules.len() > described.len() { "; and more" } else { "" };
        (!rules.is_empty()).then(|| format!("{}{more}", described.join("; ")))
    }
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
