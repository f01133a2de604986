//! Values from a schema as Rust literals.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};
use serde_json::Value;

use crate::error::is_unprintable;
use crate::schema::{Kinds, Num};
use crate::syntax::ident;

/// The tokens of a literal or a type. Should they not lex, the generated code stops the build and says so.
pub(super) fn tokens(source: impl ToString) -> TokenStream {
    source.to_string().parse().unwrap_or_else(|_| quote!(compile_error!("this is a bug in exactify")))
}

pub(super) fn count(count: usize) -> TokenStream {
    Literal::usize_unsuffixed(count).into_token_stream()
}

pub(super) fn number(number: Num) -> TokenStream {
    match number.written_integer() {
        Some(integer) => {
            let integer = Literal::i128_unsuffixed(integer);
            quote!(_rt::Int(#integer))
        }
        None => {
            // `Debug` uses an exponent where plain digits would run to hundreds.
            let float = tokens(format!("{:?}", number.to_f64()));
            quote!(_rt::Float(#float))
        }
    }
}

pub(super) fn json(value: &Value) -> TokenStream {
    match value {
        Value::Null => quote!(_rt::Null),
        Value::Bool(value) => quote!(_rt::Bool(#value)),
        Value::Number(value) => Num::from_json(value).map(number).unwrap_or_default(),
        Value::String(text) => quote!(_rt::Str(#text)),
        Value::Array(items) => {
            let items = items.iter().map(json);
            quote!(_rt::Array(&[#(#items),*]))
        }
        Value::Object(members) => {
            let members = constants(members);
            quote!(_rt::Object(#members))
        }
    }
}

/// Members with their values, as a slice of pairs.
pub(super) fn constants<'a>(members: impl IntoIterator<Item = (&'a String, &'a Value)>) -> TokenStream {
    let (names, values): (Vec<_>, Vec<_>) = members.into_iter().map(|(name, value)| (name, json(value))).unzip();
    quote!(&[#((#names, #values)),*])
}

/// The names of the runtime's constants that make up `kinds`.
fn kind_names(kinds: Kinds) -> Vec<String> {
    let name = |(part, word): (Kinds, &str)| match part {
        Kinds::PLAIN_INTEGER => "PLAIN_INTEGER".to_owned(),
        _ => word.to_uppercase().replace(' ', "_"),
    };
    match kinds {
        Kinds::ALL => vec!["ALL".to_owned()],
        Kinds::NONE => vec!["NONE".to_owned()],
        _ => kinds.parts().into_iter().map(name).collect(),
    }
}

/// `kinds` as a constant expression: its parts, or those that it lacks if they are fewer.
pub(super) fn kinds(kinds: Kinds) -> TokenStream {
    let (parts, lacked) = (kind_names(kinds), kind_names(Kinds::ALL.without(kinds)));
    let joined = |names: &[String]| {
        let mut names = names.iter().map(|name| ident(name));
        let first = names.next();
        quote!(_rt::Kinds::#first #(.or(_rt::Kinds::#names))*)
    };
    if lacked.len() + 1 < parts.len() {
        let lacked = joined(&lacked);
        quote!(_rt::Kinds::ALL.without(#lacked))
    } else {
        joined(&parts)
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
