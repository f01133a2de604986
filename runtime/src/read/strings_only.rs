//! Serde formats that have only strings, such as a query or the parameters of a path.
//!
//! Serde has no way to ask a format whether it has numbers, so these are known by their error types. Asking every format
//! for the wanted type instead would have YAML refuse `1.0` as an integer, and round a large number.

use std::any::{TypeId, type_name};

use super::input::Input;
use crate::number::Num;
use crate::shape::Kinds;

/// Crates with an error type of their own. axum's is private, so only its name can tell.
const CRATES: [&str; 3] = ["axum::", "envy::", "serde_qs::"];

/// `serde_urlencoded`, `serde_html_form`, actix's `Path` and serde's own wrappers of a string have serde's error type.
#[inline(always)]
pub(super) fn has_only_strings<E>() -> bool {
    typeid::of::<E>() == TypeId::of::<serde_core::de::value::Error>()
        || CRATES.iter().any(|name| type_name::<E>().starts_with(name))
}

/// What `text` from such a format is to a type that takes `kinds`.
pub(super) fn input(text: &str, kinds: Kinds) -> Input<'_> {
    let number = || text.parse::<serde_json::Number>().ok().and_then(|_| Num::parse_json(text).ok());
    match text {
        _ if kinds.meets(Kinds::STRING) => Input::Str(text),
        "true" | "false" if kinds.meets(Kinds::BOOLEAN) => Input::Bool(text == "true"),
        _ if kinds.meets(Kinds::NUMBER) => number().map_or(Input::Str(text), Input::Number),
        _ => Input::Str(text),
    }
}
