//! The public face of a type: its declaration, its constants and its defaults.

use proc_macro2::TokenStream;
use quote::quote;
use serde_json::Value;

use super::literal;
use crate::lower::{Content, DefaultAccessor, Field, Item, Kind};
use crate::syntax::{doc, docs, ident};

/// `declared` is typify's, for all but an alias.
pub(crate) fn declaration(item: &Item, declared: Option<syn::Item>) -> TokenStream {
    let name = ident(&item.name);
    match &item.kind {
        Kind::Alias(ty, _) => {
            let docs = docs(&item.docs);
            quote!(#(#docs)* pub type #name = #ty;)
        }
        Kind::Record(record) => {
            let accessors: Vec<_> = record.fields.iter().filter_map(accessor).collect();
            let accessors = (!accessors.is_empty()).then(|| quote!(impl #name { #(#accessors)* }));
            quote!(#declared #accessors)
        }
        _ => quote!(#declared),
    }
}

fn accessor(field: &Field) -> Option<TokenStream> {
    match &field.content {
        Content::Constant(Value::String(text), Some(name)) => {
            let (docs, name) = (docs(&field.docs), ident(name));
            Some(quote!(#(#docs)* pub const #name: &'static str = #text;))
        }
        Content::Optional(stored, Some(DefaultAccessor { method, value, is_copy })) => {
            let (name, method, ty, value) = (ident(&field.name), ident(method), stored.held(), literal::json(value));
            let docs = doc(&format!("[`Self::{name}`], or the schema's default if it is absent."));
            let copy = (!is_copy).then(|| quote!(.clone()));
            Some(quote! {
                #docs
                pub fn #method(&self) -> #ty {
                    self.#name #copy.unwrap_or_else(|| v1::default_value(&#value))
                }
            })
        }
        _ => None,
    }
}
