//! The public face of a type, besides what typify declares: aliases, constants and defaults.

use proc_macro2::TokenStream;
use quote::quote;
use serde_json::Value;

use super::literal::{json, tokens};
use crate::lower::{Content, DefaultAccessor, DefaultValue, Field, Item, Kind};
use crate::syntax::{deprecation, doc, docs, ident};

pub(crate) fn alias(item: &Item) -> Option<TokenStream> {
    let Kind::Alias(ty, _) = &item.kind else { return None };
    let (docs, name, ty) = (docs(&item.docs), ident(&item.name), tokens(ty.seen_from(&item.scope)));
    let deprecation = deprecation(item.is_deprecated);
    Some(quote!(#(#docs)* #deprecation pub type #name = #ty;))
}

/// A struct's constants and `_or_default` methods, if it has any.
pub(crate) fn accessors(item: &Item) -> Option<TokenStream> {
    let Kind::Record(record) = &item.kind else { return None };
    let (name, accessors) = (tokens(item.path()), record.fields.iter().filter_map(accessor).collect::<Vec<_>>());
    (!accessors.is_empty()).then(|| quote!(impl #name { #(#accessors)* }))
}

/// `Default`, where no derive gives it.
pub(crate) fn default(item: &Item) -> Option<TokenStream> {
    let Some(DefaultValue::Json(value)) = &item.default else { return None };
    let (name, value) = (tokens(item.path()), tokens(json(value)));
    Some(quote! {
        impl Default for #name {
            fn default() -> Self {
                v2::default_value(&#value)
            }
        }
    })
}

fn accessor(field: &Field) -> Option<TokenStream> {
    match &field.content {
        Content::Constant(Value::String(text), Some(name)) => {
            let (docs, name) = (docs(&field.docs), ident(name));
            Some(quote!(#(#docs)* pub const #name: &'static str = #text;))
        }
        Content::Optional(stored, Some(DefaultAccessor { method, value, is_copy })) => {
            let (name, method, ty, value) =
                (ident(&field.name), ident(method), tokens(stored.held()), tokens(json(value)));
            let docs = doc(&format!("[`Self::{name}`], or the schema's default if it is absent."));
            let copy = (!is_copy).then(|| quote!(.clone()));
            let deprecation = deprecation(field.is_deprecated);
            Some(quote! {
                #docs
                #deprecation
                pub fn #method(&self) -> #ty {
                    self.#name #copy.unwrap_or_else(|| v2::default_value(&#value))
                }
            })
        }
        _ => None,
    }
}
