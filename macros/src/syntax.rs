//! The lists, maps and values that settings are written with.

use proc_macro2::Ident;
use quote::ToTokens;
use serde_json::Value;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Lit, LitStr, Result, Token, braced, bracketed, token};

/// Calls `item` for each of the items that commas separate in all of `input`.
pub fn separated<T>(input: ParseStream<'_>, mut item: impl FnMut(ParseStream<'_>) -> Result<T>) -> Result<Vec<T>> {
    let mut items = Vec::new();
    while !input.is_empty() {
        items.push(item(input)?);
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
    }
    Ok(items)
}

/// `[ITEM, …]`
pub fn list<T>(input: ParseStream<'_>, item: impl FnMut(ParseStream<'_>) -> Result<T>) -> Result<Vec<T>> {
    let items;
    bracketed!(items in input);
    separated(&items, item)
}

/// `{ KEY = VALUE, … }`
pub fn map<K, V>(
    input: ParseStream<'_>,
    key: fn(ParseStream<'_>) -> Result<K>,
    mut value: impl FnMut(&K, ParseStream<'_>) -> Result<V>,
) -> Result<Vec<(K, V)>> {
    let entries;
    braced!(entries in input);
    separated(&entries, |input| {
        let key = key(input)?;
        input.parse::<Token![=]>()?;
        let value = value(&key, input)?;
        Ok((key, value))
    })
}

pub fn text(input: ParseStream<'_>) -> Result<String> {
    Ok(input.parse::<LitStr>()?.value())
}

/// A word, or a string.
pub fn name(input: ParseStream<'_>) -> Result<LitStr> {
    if input.peek(LitStr) {
        return input.parse();
    }
    let word = Ident::parse_any(input)?;
    Ok(LitStr::new(&word.unraw().to_string(), word.span()))
}

/// Rust as the options take it. Tokens print with spaces, which would hide a path's last word.
pub fn rust<T: Parse + ToTokens>(input: ParseStream<'_>) -> Result<String> {
    Ok(input.parse::<T>()?.to_token_stream().to_string().replace(" :: ", "::").replace(":: ", "::"))
}

/// `#[…]`, bare or in quotes.
pub fn attribute(input: ParseStream<'_>) -> Result<String> {
    if input.peek(LitStr) {
        return text(input);
    }
    let attributes = Attribute::parse_outer(input)?;
    if attributes.is_empty() {
        return Err(input.error("expected an attribute such as `#[must_use]`"));
    }
    Ok(quote::quote!(#(#attributes)*).to_string())
}

/// A type, and any `: Trait + ?Other` after it, by which typify learns what that type implements.
pub fn replacement(input: ParseStream<'_>) -> Result<String> {
    let ty = rust::<syn::Type>(input)?;
    if input.parse::<Option<Token![:]>>()?.is_some() {
        syn::punctuated::Punctuated::<syn::TypeParamBound, Token![+]>::parse_separated_nonempty(input)?;
    }
    Ok(ty)
}

/// JSON, with `=` for `:` and with quotes only where a name needs them.
pub fn json(input: ParseStream<'_>) -> Result<Value> {
    if input.peek(token::Brace) {
        let members = map(input, name, |_, input| json(input))?;
        return Ok(members.into_iter().map(|(name, value)| (name.value(), value)).collect());
    } else if input.peek(token::Bracket) {
        return Ok(list(input, json)?.into());
    }
    let number = |digits: &str| digits.parse().map_err(|_| input.error("expected a number that JSON can hold"));
    match input.parse()? {
        Lit::Str(text) => Ok(text.value().into()),
        Lit::Bool(flag) => Ok(flag.value.into()),
        Lit::Int(whole) => number(whole.base10_digits()),
        Lit::Float(float) => number(float.base10_digits()),
        other => Err(syn::Error::new(other.span(), "expected a string, a number or a boolean")),
    }
}
