//! The public face of a type, besides what typify declares: aliases, constants and defaults.

use proc_macro2::TokenStream;
use quote::quote;
use serde_json::Value;

use super::literal::{json, tokens};
use crate::lower::{Content, DefaultAccessor, DefaultValue, Field, Item, Kind};
use crate::syntax::{deprecation, doc, docs, ident};

pub(crate) fn alias(item: &Item) -> Option<TokenStream> {
    let Kind::Alias(ty, _) = &item.kind else { return None };
    let (docs, name, path) = (docs(&item.docs), ident(&item.name), ty.seen_from(&item.scope).to_string());
    let ty = tokens(&path);
    if item.is_reexport {
        // Without `self`, a module could be taken for a crate of its name.
        let start = if path.starts_with("super::") { quote!() } else { quote!(self::) };
        return Some(quote!(#(#docs)* pub use #start #ty as #name;));
    }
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
    let (name, value) = (tokens(item.path()), json(value));
    Some(quote! {
        impl Default for #name {
            #[inline]
            fn default() -> Self {
                _rt::default_value(&#value)
            }
        }
    })
}

/// `Debug`, for an enum that is too wide to derive it.
pub(crate) fn debug(item: &Item) -> Option<TokenStream> {
    if !item.is_wide_enum() {
        return None;
    }
    let (name, members) = (tokens(item.path()), item.members());
    let variants = members.iter().filter(|member| member.ty.is_none()).map(|member| ident(member.name));
    let body = match &item.kind {
        Kind::OpenEnum(open) => {
            let other = &open.other.name;
            quote! {
                match _rt::OpenEnum::place(self) {
                    Ok(place) => _rt::debug_by_index!(f, place; #(#variants),*),
                    Err(value) => f.debug_tuple(#other).field(value).finish(),
                }
            }
        }
        _ => quote!(_rt::debug_by_index!(f, *self as usize; #(#variants),*)),
    };
    Some(quote! {
        impl ::core::fmt::Debug for #name {
            fn fmt(&self, f: &mut _rt::Formatter<'_>) -> ::core::fmt::Result {
                #body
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
            let (name, method, ty, value) = (ident(&field.name), ident(method), tokens(stored.held()), json(value));
            let docs = doc(&format!("[`Self::{name}`], or the schema's default if it is absent."));
            let copy = (!is_copy).then(|| quote!(.clone()));
            let deprecation = deprecation(field.is_deprecated);
            Some(quote! {
                #docs
                #deprecation
                #[inline]
                pub fn #method(&self) -> #ty {
                    self.#name #copy.unwrap_or_else(|| _rt::default_value(&#value))
                }
            })
        }
        _ => None,
    }
}
