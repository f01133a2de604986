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

pub(super) fn open(name: &TokenStream, open: &OpenEnum, calls: &mut Calls) {
    let OpenEnum { choices, other, is_tolerant, conversions } = open;
    let (strings, mut sources) =
        (|| listed(choices, |value| value.as_str().into_token_stream()), vec![tokens(&conversions.plain)]);
    let (call, values, driver) = match (conversions.plain == Type::String, is_tolerant) {
        (true, false) => ("open_strings", strings(), quote!(AsOpenEnum)),
        (false, false) => ("open_integers", listed(choices, json), quote!(AsOpenEnum)),
        (true, true) => ("tolerant_strings", strings(), quote!(AsTolerantStrings)),
        (false, true) => ("tolerant_values", listed(choices, json), quote!(AsTolerantValues)),
    };
    calls.call_for(call, name, values);
    if conversions.plain == Type::String {
        sources.push(quote!(&str));
    }
    if !is_tolerant {
        calls.call_for(if conversions.is_checked { "read_from" } else { "listed_from" }, name, sources);
    }

    let places = choices.iter().enumerate().map(|(place, choice)| {
        let (variant, place) = (ident(&choice.name), count(place));
        quote!(#variant = #place)
    });
    let (other, held) = (ident(&other.name), tokens(other.value.held()));
    calls.call("other_variant", [vec![quote!(#name as #driver), quote!(#other(#held))], places.collect()]);
}
