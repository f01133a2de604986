//! Values from a schema as Rust literals.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};
use serde_json::Value;

use crate::error::is_unprintable;
use crate::schema::{Kinds, Num};

pub(super) fn count(count: usize) -> TokenStream {
    Literal::usize_unsuffixed(count).into_token_stream()
}

pub(super) fn integer(value: i128) -> TokenStream {
    Literal::i128_unsuffixed(value).into_token_stream()
}

pub(super) fn number(number: Num) -> TokenStream {
    match number.written_integer().map(integer) {
        Some(value) => quote!(v1::Literal::Int(#value)),
        None => {
            // `Debug` uses an exponent where plain digits would run to hundreds.
            let value: TokenStream = format!("{:?}", number.to_f64()).parse().unwrap_or_default();
            quote!(v1::Literal::Float(#value))
        }
    }
}

pub(super) fn json(value: &Value) -> TokenStream {
    match value {
        Value::Null => quote!(v1::Literal::Null),
        Value::Bool(value) => quote!(v1::Literal::Bool(#value)),
        Value::Number(value) => Num::from_json(value).map(number).unwrap_or_default(),
        Value::String(text) => quote!(v1::Literal::Str(#text)),
        Value::Array(items) => {
            let items = items.iter().map(json);
            quote!(v1::Literal::Array(&[#(#items),*]))
        }
        Value::Object(members) => {
            let (names, values) = (members.keys(), members.values().map(json));
            quote!(v1::Literal::Object(&[#((#names, #values)),*]))
        }
    }
}

/// The runtime's constants for `kinds`.
pub(super) fn kinds(kinds: Kinds) -> TokenStream {
    let constant = |(part, word): (Kinds, &str)| {
        let name = if part == Kinds::PLAIN_INTEGER {
            "PLAIN_INTEGER".to_owned()
        } else {
            word.to_uppercase().replace(' ', "_")
        };
        let name = crate::syntax::ident(&name);
        quote!(v1::Kinds::#name)
    };
    let (parts, others) = (kinds.parts(), Kinds::ALL.without(kinds).parts());
    let shorter = if others.len() + 1 < parts.len() { &others } else { &parts }.iter().copied().map(constant);
    match () {
        _ if kinds == Kinds::ALL => quote!(v1::Kinds::ALL),
        _ if kinds == Kinds::NONE => quote!(v1::Kinds::NONE),
        _ if others.len() + 1 < parts.len() => quote!(v1::Kinds::ALL.without(#(#shorter)|*)),
        _ => quote!(#(#shorter)|*),
    }
}

/// Compact JSON as a raw string.
pub(crate) fn raw_string(json: &str) -> String {
    let mut text = String::new();
    for c in json.chars() {
        // The compiler and clippy object to these even in a string. They can only be inside a JSON string.
        match is_unprintable(c) || matches!(c, '\u{ad}' | '\u{200b}' | '\u{2060}') {
            true => text += &format!("\\u{:04x}", u32::from(c)),
            false if c == '#' && text.ends_with("\"#") => text += "\\u0023",
            false => text.push(c),
        }
    }
    let hashes = if text.contains("\"#") { "##" } else { "#" };
    format!("r{hashes}\"{text}\"{hashes}")
}
