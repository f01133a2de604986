//! The terms of an AsyncAPI or an OpenRPC document. All but its schemas and its prose are settings.

use super::term::{Content, Key, Kind, Terms};
use crate::load::Place;
use crate::schema::Origin;

pub(super) fn part(terms: &mut Terms<'_>, origin: &Origin) {
    let (sender, is_root) = (terms.sender, origin.pointer.is_empty());
    for (name, at) in terms.members(origin) {
        let value = terms.written.value(&at);
        let is_schema = ["payload", "headers", "schema"].contains(&&*name) && !origin.pointer.ends_with("/messages");
        match &*name {
            "asyncapi" | "openrpc" | "info" if is_root => terms.add_prose(&name, &at),
            // They are compared as types.
            "schemas" if origin.pointer == "/components" => {}
            "examples" | "tags" | "externalDocs" => terms.add_prose(&name, &at),
            _ if is_schema && value.is_object() => {
                terms.add_field(&name, &at, Content::Schema(Place { origin: at.clone(), is_mixed: false }));
            }
            _ if value.is_object() || value.get(0).is_some_and(|first| first.is_object()) => {
                terms.add_part(Key::Field(name.clone()), format!("`{name}`"), &at, Kind::Messages, sender);
            }
            _ => terms.add_other(&name, &at),
        }
    }
    for (index, at) in terms.items(origin).into_iter().enumerate() {
        // Methods have no order. Parameters may be passed by position.
        let (key, words) = match terms.value(&at)["name"].as_str() {
            Some(name) if origin.pointer == "/methods" => {
                (Key::Component { section: "methods".to_owned(), name: name.to_owned() }, format!("`{name}`"))
            }
            _ => (Key::Item(index), format!("item {index}")),
        };
        terms.add_part(key, words, &at, Kind::Messages, sender);
    }
}
