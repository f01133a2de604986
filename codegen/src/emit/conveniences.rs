//! The calls that only make a type easier to use: conversions, `Display` and the like.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::call::Calls;
use super::literal::tokens;
use crate::lower::{Conversions, EnumMethods, Item, Kind, Lent, Newtype, Payload, PlainInput, Type, Union};
use crate::schema::Kinds;
use crate::syntax::ident;

pub(crate) fn conveniences(item: &Item, calls: &mut Calls) {
    let name = &tokens(item.path());
    match &item.kind {
        Kind::Newtype(newtype) => of_newtype(name, newtype, calls),
        Kind::Union(union) => of_union(name, union, &item.methods, calls),
        _ => {}
    }
    of_variants(name, &item.methods, calls);
    if item.methods.has_display {
        calls.enlist("displays", name.clone());
    }
}

fn of_newtype(name: &TokenStream, Newtype { inner, takes_plain, scalar, .. }: &Newtype, calls: &mut Calls) {
    let inner = inner.held();
    if *takes_plain {
        let inner = tokens(&inner);
        calls.enlist("takes_plain", quote!(#name: Self => #inner));
    }
    let Some(Conversions { plain, is_checked, takes_any_i64, borrows_str, meaning }) = scalar else { return };
    calls.call("scalar", [vec![name.clone(), tokens(plain)]]);
    // It is `From` its inner type already.
    let mut sources = Vec::new();
    if *takes_any_i64 {
        calls.call_for("made_from", name, vec![quote!(i64)]);
    } else if *plain != inner {
        sources.push(tokens(plain));
    }
    if *plain == Type::String {
        sources.push(quote!(&str));
    }
    calls.call_for(if *is_checked { "read_from" } else { "made_from" }, name, sources);
    if *borrows_str {
        calls.enlist("borrows_str", name.clone());
    }
    if let Some(meaning) = meaning {
        calls.call("stands_for", [vec![name.clone(), tokens(format!("{meaning:?}"))]]);
    }
}

fn of_union(name: &TokenStream, union: &Union, methods: &EnumMethods, calls: &mut Calls) {
    let accepted = union.variants.iter().fold(Kinds::NONE, |all, variant| all | variant.kinds);
    for (kinds, marker) in [(Kinds::STRING, "textual"), (Kinds::NUMBER, "numeric"), (Kinds::BOOLEAN, "boolean")] {
        if accepted.meets(kinds) {
            calls.enlist(marker, name.clone());
        }
    }

    let (mut sources, mut structs) = (Vec::new(), Vec::new());
    for variant in &union.variants {
        let Payload::Value { value, has_from, takes_plain, .. } = &variant.payload else { continue };
        let (variant, ty, held) = (ident(&variant.name), tokens(&value.ty), tokens(value.held()));
        if *has_from {
            sources.push(quote!(#variant(#ty)));
        }
        match takes_plain {
            Some(PlainInput::Struct) => structs.push(quote!(#variant(#held))),
            Some(PlainInput::Items) => calls.enlist("takes_plain", quote!(#name: Self::#variant => #held)),
            None => {}
        }
    }
    for (source, variant) in &methods.plain_sources {
        let (variant, source) = (ident(variant), tokens(source));
        sources.push(quote!(#variant(#source)));
    }
    calls.call_for("from_variants", name, sources);
    calls.call_for("from_structs", name, structs);
}

fn of_variants(name: &TokenStream, methods: &EnumMethods, calls: &mut Calls) {
    if methods.variants.is_empty() {
        return;
    }
    let (mut lenders, mut copiers, mut units) = (Vec::new(), Vec::new(), Vec::new());
    for methods in &methods.variants {
        let variant = ident(&methods.variant);
        let (is, give) = (format_ident!("is_{}", methods.stem), format_ident!("as_{}", methods.stem));
        let Some(lent) = &methods.lent else {
            units.push(quote!(#variant: #is));
            continue;
        };
        let (list, ty) = (if matches!(lent, Lent::Copied(_)) { &mut copiers } else { &mut lenders }, tokens(lent));
        list.push(quote!(#variant: #is #give -> #ty));
    }
    calls.call("methods", [vec![name.clone()], lenders, copiers, units]);
}
