//! The builder of a struct. It wraps the runtime's, and each setter is one call with the number of its field.

use proc_macro2::TokenStream;
use quote::quote;

use super::literal::{count, tokens};
use crate::lower::{Collection, Content, Docs, Field, Item, Kind, Stored, VariantSetter, field_numbers};
use crate::syntax::ident;

/// A call of the macro `builder`.
pub(crate) struct Builder {
    pub head: TokenStream,
    pub setters: Vec<Setter>,
}

/// A call of one of the macros for setters.
pub(crate) struct Setter {
    pub kind: &'static str,
    pub docs: Docs,
    pub arguments: TokenStream,
}

pub(crate) fn builder(item: &Item) -> Option<Builder> {
    let (name, built) = (ident(item.builder.as_ref()?), tokens(item.path()));
    let setters = match &item.kind {
        Kind::Record(record) => {
            setters(&record.fields).into_iter().chain(record.maps().enumerate().map(entry)).collect()
        }
        Kind::Tuple(tuple) => setters(&tuple.fields).into_iter().chain(tuple.rest.iter().map(rest)).collect(),
        _ => return None,
    };
    Some(Builder { head: quote!(#name => #built), setters })
}

/// An alias of a struct has one of its builder too.
pub(crate) fn builder_alias(item: &Item) -> Option<TokenStream> {
    let (name, original) = (ident(item.builder.as_ref()?), ident(item.original.as_ref()?.builder.as_ref()?));
    Some(quote!(pub type #name = #original;))
}

fn setters(fields: &[Field]) -> Vec<Setter> {
    let mut setters = Vec::new();
    for (field, number) in fields.iter().zip(field_numbers(fields)) {
        setters.extend(setter(field, number));
        if let Content::Cases(cases, variants) = &field.content {
            setters.extend(variants.iter().map(|it| variant(it, cases, number)));
        }
    }
    setters
}

fn setter(field: &Field, number: usize) -> Option<Setter> {
    let (kind, stored) = match &field.content {
        Content::Required { value, is_nullable: true, .. } => ("nullable", value),
        Content::Required { value, .. } | Content::Cases(value, _) => ("required", value),
        Content::Optional(value, _) => ("optional", value),
        Content::Constant(..) | Content::Forbidden => return None,
    };
    let (name, ty, number) = (ident(&field.setter), tokens(stored.held()), count(number));
    let deprecation = if field.is_deprecated { quote!(#[deprecated]) } else { quote!() };
    Some(Setter { kind, docs: field.docs.clone(), arguments: quote!(#deprecation #name: #ty = #number) })
}

fn variant(setter: &VariantSetter, cases: &Stored, number: usize) -> Setter {
    let (name, payload, number) = (ident(&setter.method), tokens(&setter.payload), count(number));
    let (held, ty, variant) = (tokens(cases.held()), tokens(&cases.ty), ident(&setter.variant));
    let key = setter.key.as_ref().map_or(quote!(None), |key| quote!(Some(#key)));
    let docs = vec![format!("Sets the enum of cases to `{variant}`.")];
    Setter { kind: "variant", docs, arguments: quote!(#name: #payload = #number, #held, #ty::#variant, #key) }
}

fn entry((number, map): (usize, &Collection)) -> Setter {
    let (name, element, number) = (ident(&map.setter), tokens(&map.element), count(number));
    Setter { kind: "entry", docs: Docs::new(), arguments: quote!(#name: #element = #number) }
}

fn rest(rest: &Collection) -> Setter {
    let (name, ty) = (ident(&rest.setter), tokens(&rest.ty));
    Setter { kind: "rest", docs: Docs::new(), arguments: quote!(#name: #ty) }
}
