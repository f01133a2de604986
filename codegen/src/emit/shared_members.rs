//! The methods by which a union gives the members that all its variants have.

use proc_macro2::TokenStream;
use quote::quote;

use super::literal::tokens;
use crate::lower::{Item, Lent, Reach, SharedMember, SharedValue};
use crate::syntax::{docs, ident};

pub(crate) fn shared_members(item: &Item) -> Option<TokenStream> {
    let shared = Some(&item.methods.shared).filter(|shared| !shared.is_empty())?;
    let (name, methods) = (tokens(item.path()), shared.iter().map(method));
    let allow = shared.iter().any(|it| it.method == "len").then(|| quote!(#[allow(clippy::len_without_is_empty)]));
    Some(quote!(#allow impl #name { #(#methods)* }))
}

fn method(member: &SharedMember) -> TokenStream {
    let SharedMember { key, is_optional, .. } = member;
    let (lent, body) = match &member.value {
        SharedValue::Text if *is_optional => (&Lent::Str, quote!(_rt::text_member(self, #key))),
        SharedValue::Text => (&Lent::Str, quote!(_rt::text_member(self, #key).unwrap_or_default())),
        SharedValue::Typed(lent, reaches) => {
            let arms = reaches.iter().map(|reach| arm(reach, lent, *is_optional));
            (lent, quote!(match self { #(#arms,)* }))
        }
    };
    let (docs, name, ty) = (docs(&member.docs), ident(&member.method), tokens(lent));
    let ty = if *is_optional { quote!(Option<#ty>) } else { ty };
    quote!(#(#docs)* #[inline] pub fn #name(&self) -> #ty { #body })
}

fn arm(reach: &Reach, lent: &Lent, gives_option: bool) -> TokenStream {
    let (variant, name) = (ident(&reach.variant), ident(&reach.name));
    let value = match lent {
        _ if reach.is_method => quote!(it.#name()),
        Lent::Copied(_) => quote!(it.#name),
        _ if reach.is_optional => quote!(_rt::lend(&it.#name)),
        _ => quote!(&it.#name),
    };
    let value = if gives_option && !reach.is_optional { quote!(Some(#value)) } else { value };
    quote!(Self::#variant(it) => #value)
}
