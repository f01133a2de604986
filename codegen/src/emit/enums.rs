//! The descriptors of enums whose variants are values.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::call::Calls;
use super::literal::{count, json, tokens};
use crate::lower::{Choice, OpenEnum, Type};
use crate::syntax::ident;

/// Each variant with its value, as `spell` writes that.
pub(super) fn listed<T>(choices: &[Choice<T>], spell: fn(&T) -> TokenStream) -> Vec<TokenStream> {
    let variants = choices.iter().map(|choice| {
        let (variant, value) = (ident(&choice.name), spell(&choice.value));
        quote!(#variant = #value)
    });
    variants.collect()
}

pub(super) fn open(name: &TokenStream, OpenEnum { choices, other, conversions }: &OpenEnum, calls: &mut Calls) {
    let mut sources = vec![tokens(&conversions.plain)];
    if conversions.plain == Type::String {
        sources.push(quote!(&str));
        calls.call_for("open_strings", name, listed(choices, |value| value.as_str().into_token_stream()));
    } else {
        calls.call_for("open_integers", name, listed(choices, json));
    }
    calls.call_for(if conversions.is_checked { "read_from" } else { "listed_from" }, name, sources);

    let places = choices.iter().enumerate().map(|(place, choice)| {
        let (variant, place) = (ident(&choice.name), count(place));
        quote!(#variant = #place)
    });
    let (other, held) = (ident(&other.name), tokens(other.value.held()));
    calls.call("other_variant", [vec![name.clone(), quote!(#other(#held))], places.collect()]);
}
