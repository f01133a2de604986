//! The public face of a type: its declaration with docs and attributes, its constants and its defaults.

use proc_macro2::TokenStream;
use quote::quote;
use serde_json::Value;
use syn::parse::Parser;
use syn::{Attribute, parse_quote};

use super::docs::{markdown, plain, shown};
use super::{Emitter, ident, literal};
use crate::plan::{Content, Field, Form, Payload, Shape, TypeId, words};

impl Emitter<'_> {
    pub(super) fn declaration(&mut self, item: Option<syn::Item>) {
        let own = &self.plan[self.current];
        let (name, docs) = (ident(&own.name), self.type_docs(self.current));
        self.note_features(self.current);
        let Some(mut item) = item else {
            let expansion = self.spelling.expansion(self.current);
            self.out.types.push(quote!(#(#docs)* pub type #name = #expansion;));
            return;
        };
        let (attributes, members): (_, Vec<&mut Vec<Attribute>>) = match &mut item {
            syn::Item::Struct(item) => {
                if self.context.non_exhaustive && own.form == Form::Declared {
                    item.attrs.push(parse_quote!(#[non_exhaustive]));
                }
                (&mut item.attrs, item.fields.iter_mut().map(|field| &mut field.attrs).collect())
            }
            syn::Item::Enum(item) => {
                (&mut item.attrs, item.variants.iter_mut().map(|variant| &mut variant.attrs).collect())
            }
            _ => return,
        };
        attributes.splice(0..0, docs);
        attributes.extend(
            own.attributes.iter().flat_map(|attribute| Attribute::parse_outer.parse_str(attribute).unwrap_or_default()),
        );
        members.into_iter().zip(self.member_docs()).for_each(|(attributes, docs)| *attributes = docs);
        let accessors = self.accessors();
        let accessors = (!accessors.is_empty()).then(|| quote!(impl #name { #(#accessors)* }));
        self.out.types.push(quote!(#item #accessors));
    }

    /// The runtime features that the formats in the type's own spelling need.
    fn note_features(&mut self, id: TypeId) {
        if let Shape::Text { format: Some(format), .. } = self.plan[id].shape {
            self.out.features.extend(format.feature);
        }
        for part in self.plan[id].shape.parts().into_iter().filter(|&part| self.plan[part].form == Form::Inline) {
            self.note_features(part);
        }
    }

    fn member_docs(&self) -> Vec<Vec<Attribute>> {
        let stored = |fields: &[Field], noun: &str| -> Vec<_> {
            fields
                .iter()
                .filter(|field| field.content.stored().is_some())
                .map(|field| self.field_docs(field, noun))
                .collect()
        };
        match &self.plan[self.current].shape {
            Shape::Struct(own) => {
                let maps = own.rest.iter().filter(|rest| rest.value.is_some()).map(|rest| match &rest.pattern {
                    Some(pattern) => {
                        plain(&[format!("The undeclared members whose names match `{}`.", pattern.source())])
                    }
                    None => {
                        vec![markdown("The members that the schema does not declare. A declared name here is refused.")]
                    }
                });
                stored(&own.fields, "member").into_iter().chain(maps).collect()
            }
            Shape::Tuple(own) => {
                [stored(&own.fields, "item at index"), vec![vec![markdown("The items after those.")]]].concat()
            }
            Shape::Enum(choices) => {
                choices.iter().map(|choice| plain(&self.notes(choice.node, || shown(&choice.value)))).collect()
            }
            Shape::Cases(own) => {
                let docs = own.cases.iter().map(|case| {
                    let fixed = case.fields.iter().filter_map(|field| match &field.content {
                        Content::Constant(value) => Some(format!(" `{}` is {}.", field.key, shown(value))),
                        _ => None,
                    });
                    let held: Vec<String> = case
                        .fields
                        .iter()
                        .filter(|field| field.content.stored().is_some())
                        .map(|field| format!("`{}`", field.key))
                        .collect();
                    let held = (!held.is_empty()).then(|| format!(" It holds {}.", held.join(", ")));
                    plain(&[format!(
                        "`{}` is {}.{}",
                        own.tag,
                        shown(&case.tag.as_str().into()),
                        fixed.chain(held).collect::<String>()
                    )])
                });
                docs.collect()
            }
            Shape::Union(own) => {
                let docs = own.variants.iter().map(|variant| {
                    plain(&self.notes(variant.node, || match &variant.payload {
                        Payload::Constant(value) => shown(value),
                        Payload::Other(kinds) => format!("Any {kinds}: the schema has no rule for these."),
                        Payload::Value(id) => {
                            let rules = self.plan[*id].rules.iter().take(3).map(|&rule| self.graph.describe_rule(rule));
                            crate::error::clipped(
                                &format!("The alternative: {}.", rules.collect::<Vec<_>>().join("; ")),
                                160,
                            )
                        }
                    }))
                });
                docs.collect()
            }
            _ => Vec::new(),
        }
    }

    fn accessors(&self) -> Vec<TokenStream> {
        let Shape::Struct(own) = &self.plan[self.current].shape else { return Vec::new() };
        // Two underscores in a row would not be snake case. A field with none at its end has the first claim.
        let stem = |field: &Field| format!("{}_or_default", field.name.trim_end_matches('_'));
        let wishes = own.fields.iter().map(|field| vec![stem(field), stem(field) + "_"]);
        let chosen = own.fields.iter().map(|field| (!field.name.ends_with('_')).then(|| stem(field)));
        let methods = words::unique_names(wishes.collect(), chosen.collect(), &[], "_");
        let accessor = |(field, method): (&Field, String)| match &field.content {
            Content::Constant(Value::String(text)) => {
                let docs =
                    plain(&self.notes(field.node, || {
                        format!("The value of the member `{}`, which fills itself in.", field.key)
                    }));
                let name = constant_name(field);
                Some(quote!(#(#docs)* pub const #name: &'static str = #text;))
            }
            &Content::Optional(id, Some(ref default)) if !self.context.traits.holds_custom(id) => {
                let (name, method, default_value) = (ident(&field.name), ident(&method), literal::json(default));
                let (docs, spelled) =
                    (markdown(&format!("[`Self::{name}`], or the schema's default if it is absent.")), self.part(id));
                let copy = (!self.context.traits.is_copy(id)).then(|| quote!(.clone()));
                Some(quote! {
                    #docs
                    pub fn #method(&self) -> #spelled {
                        self.#name #copy.unwrap_or_else(|| v1::default_value(&#default_value))
                    }
                })
            }
            _ => None,
        };
        own.fields.iter().zip(methods).filter_map(accessor).collect()
    }
}

/// The associated constant of a member that is always one string.
pub(super) fn constant_name(field: &Field) -> proc_macro2::Ident {
    let keyword = field.name.strip_suffix('_').filter(|stem| words::is_keyword(stem));
    ident(&keyword.unwrap_or(&field.name).to_uppercase())
}
