//! The differences that are known to do no harm. Any other fails.

use serde_json::Value;

use super::term::{Content, Key, Kind, Part, Sender, Term};
use crate::drift::changes::Class;
use crate::load::Written;

/// Whether the report of a type says all about a term that only one version has. One change should need only one id.
pub(super) fn shows_as_type(written: &Written, key: &Key, added: Option<&Term>) -> bool {
    matches!(key, Key::Version(_)) && added.is_none_or(|version| written.value(&version.origin)["storage"] != true)
}

/// A term that only the new version of `parent` has.
pub(super) fn added(written: &Written, parent: &Part, key: &Key, term: &Term) -> Class {
    let is_request = parent.sender == Sender::Client;
    let is_harmless = match (key, &term.content) {
        (_, Content::Prose(_)) => return Class::Annotation,
        (Key::Parameter { .. } | Key::Body, _) => is_optional(written, term),
        (Key::Header(_), _) => !is_request || is_optional(written, term),
        // A client may not be able to read a new media type, or know what a new status means.
        (Key::MediaType(_), _) => is_request && parent.kind == Kind::Body,
        (Key::Link(_) | Key::SecurityScheme(_) | Key::Component { .. }, _) => true,
        (_, Content::Choices(_)) => true,
        _ => false,
    };
    if is_harmless { Class::Harmless } else { Class::Behaviour }
}

pub(super) fn is_optional(written: &Written, term: &Term) -> bool {
    let part = written.value(&term.origin);
    let is_unread = part.get("$ref").is_some();
    !is_unread && part["in"] != "path" && part.get("required").is_none_or(|required| required == false)
}

/// A term that only the old version has.
pub(super) fn removed(term: &Term) -> Class {
    match &term.content {
        Content::Prose(_) => Class::Annotation,
        Content::Choices(choices) if choices.is_empty() => Class::Annotation,
        _ => Class::Behaviour,
    }
}

/// A setting of `parent` that had another value.
pub(super) fn changed(parent: &Part, key: &Key, now: &Value) -> Class {
    let is_harmless = match (key, now) {
        (Key::Field(name), &Value::Bool(is_set)) => match (&parent.kind, &**name) {
            // The client has to send less, or is sure to get more.
            (Kind::Parameter | Kind::Header | Kind::Body, "required") => is_set == (parent.sender == Sender::Server),
            (Kind::Version, "served") => is_set,
            _ => false,
        },
        _ => false,
    };
    if is_harmless { Class::Harmless } else { Class::Behaviour }
}

/// Whether it does no harm that the schema of `parent` accepts more. A program reads a body as one type, or writes it.
pub(super) fn may_widen(parent: &Part) -> bool {
    parent.sender == Sender::Client && matches!(parent.kind, Kind::Parameter | Kind::Header)
}
