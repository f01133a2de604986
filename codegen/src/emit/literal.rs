//! Values from a schema as Rust literals.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};
use serde_json::Value;

use super::table::list;
use crate::error::is_unprintable;
use crate::schema::{Kinds, Num};

/// The tokens of a literal or a type. Should they not lex, the generated code stops the build and says so.
pub(super) fn tokens(source: impl ToString) -> TokenStream {
    source.to_string().parse().unwrap_or_else(|_| quote!(compile_error!("this is a bug in exactify")))
}

pub(super) fn count(count: usize) -> TokenStream {
    Literal::usize_unsuffixed(count).into_token_stream()
}

pub(super) fn string(text: &str) -> String {
    Literal::string(text).to_string()
}

pub(super) fn number(number: Num) -> String {
    match number.written_integer() {
        Some(integer) => format!("v2::Int({integer})"),
        // `Debug` uses an exponent where plain digits would run to hundreds.
        None => format!("v2::Float({:?})", number.to_f64()),
    }
}

pub(super) fn json(value: &Value) -> String {
    match value {
        Value::Null => "v2::Null".to_owned(),
        Value::Bool(value) => format!("v2::Bool({value})"),
        Value::Number(value) => Num::from_json(value).map(number).unwrap_or_default(),
        Value::String(text) => format!("v2::Str({})", string(text)),
        Value::Array(items) => format!("v2::Array(&[{}])", list(items.iter().map(json))),
        Value::Object(members) => {
            let members = members.iter().map(|(name, value)| format!("({}, {})", string(name), json(value)));
            format!("v2::Object(&[{}])", list(members))
        }
    }
}

/// The names of the runtime's constants that make up `kinds`.
pub(super) fn kind_names(kinds: Kinds) -> Vec<String> {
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

/// `kinds` as an expression: its parts, or those that it lacks if they are fewer.
pub(super) fn kinds(kinds: Kinds) -> String {
    let (parts, lacked) = (kind_names(kinds), kind_names(Kinds::ALL.without(kinds)));
    let joined =
        |names: &[String]| names.iter().map(|name| format!("v2::Kinds::{name}")).collect::<Vec<_>>().join(" | ");
    if lacked.len() + 1 < parts.len() { format!("v2::Kinds::ALL.without({})", joined(&lacked)) } else { joined(&parts) }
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
