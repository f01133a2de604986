//! The descriptor of an enum of alternatives.

use proc_macro2::TokenStream;
use quote::quote;

use super::call::Calls;
use super::literal::{count, json, kinds};
use crate::lower::{Payload, Union, Variant};
use crate::schema::Kinds;
use crate::syntax::ident;

pub(super) fn union(name: &TokenStream, Union { variants, tag, exclusive, is_tolerant }: &Union, calls: &mut Calls) {
    let branches = variants.iter().map(branch);
    let mut union = quote!(alternatives(&[#(#branches),*]));
    if let Some(tag) = tag {
        union.extend(quote!(.by_tag(#tag)));
    }
    if *exclusive != Kinds::NONE {
        let exclusive = kinds(*exclusive);
        union.extend(quote!(.exclusive(#exclusive)));
    }
    if *is_tolerant {
        union.extend(quote!(.tolerant()));
        calls.enlist("tolerant", name.clone());
    }

    let (mut holders, mut units) = (Vec::new(), Vec::new());
    for (index, variant) in variants.iter().enumerate() {
        let (index, name) = (count(index), ident(&variant.name));
        let list = if matches!(variant.payload, Payload::Constant(_)) { &mut units } else { &mut holders };
        list.push(quote!(#name = #index));
    }
    calls.call("union", [vec![quote!(#name = #union)], holders, units]);
}

fn branch(variant: &Variant) -> TokenStream {
    let (name, kinds) = (ident(&variant.name), kinds(variant.kinds));
    let branch = match &variant.payload {
        Payload::Constant(value) => {
            let value = json(value);
            quote!(unit(#kinds, &#value))
        }
        Payload::Value { key: Some(key), .. } => quote!(keyed(#kinds, #key)),
        Payload::Value { key: None, .. } => quote!(holding(#kinds, Self::#name)),
        Payload::Other => quote!(anything(#kinds)),
    };
    if variant.tags.is_empty() {
        return branch;
    }
    let tags = variant.tags.iter().map(json);
    quote!(#branch.tags(&[#(#tags),*]))
}
