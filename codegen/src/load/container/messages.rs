//! The schemas of the messages in an AsyncAPI document, and of the methods in an OpenRPC one.

use super::walk::Walk;
use crate::schema::Origin;

pub(super) fn of_asyncapi(walk: &mut Walk<'_, '_>, root: &Origin, components: &Origin) {
    for (name, origin) in walk.members(components.child("messages")) {
        message(walk, origin, &name);
    }
    for channels in [root.child("channels"), components.child("channels")] {
        for (channel, origin) in walk.members(channels) {
            let members = walk.members(origin);
            for (name, origin) in members.get("messages").map(|it| walk.members(it.clone())).unwrap_or_default() {
                message(walk, origin, &format!("{channel} {name}"));
            }
            // Before version 3 a message belongs to an operation.
            for (verb, operation) in
                members.iter().filter(|(verb, _)| ["publish", "subscribe"].contains(&verb.as_str()))
            {
                let id = text(walk, operation, &["operationId"]).unwrap_or_else(|| format!("{verb} {channel}"));
                let origin = walk.resolved(operation.child("message"));
                let alternatives = walk.items(&origin.child("oneOf"));
                for (number, origin) in (1..).zip(alternatives) {
                    let name = text(walk, &origin, &["messageId", "name"]).unwrap_or_else(|| format!("{id} {number}"));
                    message(walk, origin, &name);
                }
                let name = text(walk, &origin, &["messageId", "name"]).unwrap_or(id);
                message(walk, origin, &name);
            }
        }
    }
}

fn message(walk: &mut Walk<'_, '_>, origin: Origin, name: &str) {
    let Some(origin) = walk.unseen(origin) else { return };
    for part in ["payload", "headers"] {
        let schema = origin.child(part);
        let target = walk.resolved(schema.clone());
        let is_foreign = part == "payload" && walk.is_foreign(&origin) || walk.is_foreign(&target);
        if !is_foreign && !walk.catalog.value(&schema).is_null() {
            walk.inline(schema, &format!("{name} {part}"));
        }
    }
}

pub(super) fn of_openrpc(walk: &mut Walk<'_, '_>, root: &Origin, components: &Origin) {
    for (name, origin) in walk.members(components.child("contentDescriptors")) {
        content(walk, origin, &name);
    }
    for method in walk.items(&root.child("methods")) {
        let method = walk.resolved(method);
        let name = text(walk, &method, &["name"]).unwrap_or_default();
        for parameter in walk.items(&method.child("params")) {
            let own = text(walk, &parameter, &["name"]).unwrap_or_default();
            content(walk, parameter, &format!("{name} {own}"));
        }
        content(walk, method.child("result"), &format!("{name} result"));
    }
}

/// A Content Descriptor: a parameter or a result.
fn content(walk: &mut Walk<'_, '_>, origin: Origin, name: &str) {
    let Some(schema) = walk.unseen(origin).map(|origin| origin.child("schema")) else { return };
    if !walk.catalog.value(&schema).is_null() {
        walk.inline(schema, name);
    }
}

/// The first of `keys` that the object at `origin` has a string for.
fn text(walk: &Walk<'_, '_>, origin: &Origin, keys: &[&str]) -> Option<String> {
    keys.iter().find_map(|key| walk.catalog.value(origin)[key].as_str()).map(str::to_owned)
}
