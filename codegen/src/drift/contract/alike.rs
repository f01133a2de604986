//! Tells which schemas of a description need no comparison: those that are written alike, and those that have a type.

use std::collections::HashSet;

use serde_json::Value;

use crate::document::parent;
use crate::load::{Place, Written};
use crate::schema::Origin;

/// A file's name, and a pointer into it.
pub(in crate::drift) type Address = (String, String);

pub(super) struct Alike<'w> {
    pub written: [&'w Written; 2],
    /// The pairs of schemas that have a report as types.
    pub typed: &'w HashSet<[Address; 2]>,
    /// The pairs that have been found alike, with all that they refer to.
    pub known: HashSet<[Origin; 2]>,
}

pub(super) fn address(written: &Written, origin: &Origin) -> Address {
    (written.file(origin).document.name.clone(), origin.pointer.clone())
}

impl Alike<'_> {
    /// Whether the two have a report as types. Media types with equal schemas share one type.
    pub fn has_type(&self, [old, new]: [&Place; 2]) -> bool {
        let (before, after) = (equals(self.written[0], &old.origin), equals(self.written[1], &new.origin));
        before.iter().any(|old| after.iter().any(|new| self.is_typed([old, new])))
    }

    fn is_typed(&self, [old, new]: [&Origin; 2]) -> bool {
        self.typed.contains(&[address(self.written[0], old), address(self.written[1], new)])
    }

    /// Whether they have the same text, as has all that they refer to, short of the schemas with a type.
    pub fn are_alike(&mut self, [old, new]: [&Place; 2]) -> bool {
        let (mut left, mut met) = (Vec::new(), HashSet::new());
        let origins = [old.origin.clone(), new.origin.clone()];
        let own = |side: usize, place: &Place| match self.written[side].value(&place.origin) {
            Value::Object(members) => members.clone().into_iter().filter(|(key, _)| place.has(key)).collect(),
            other => other.clone(),
        };
        let schema = own(0, old);
        if schema != own(1, new) || !self.follow(&schema, &origins, &mut left) {
            return false;
        }
        while let Some(pair) = left.pop() {
            if self.known.contains(&pair) || self.is_typed(pair.each_ref()) || !met.insert(pair.clone()) {
                continue;
            }
            let schema = self.written[0].value(&pair[0]);
            if schema != self.written[1].value(&pair[1]) || !self.follow(schema, &pair, &mut left) {
                return false;
            }
        }
        self.known.extend(met);
        true
    }

    /// Adds to `left` the targets of the references in `value`, which both versions have at `origins`. False if only
    /// the loader can tell where one leads.
    fn follow(&self, value: &Value, origins: &[Origin; 2], left: &mut Vec<[Origin; 2]>) -> bool {
        let below = |segment: &str| origins.each_ref().map(|origin| origin.child(segment));
        match value {
            Value::Object(members) => {
                if let Some(reference) = value["$ref"].as_str() {
                    match [0, 1].map(|side| self.written[side].target(&origins[side])) {
                        [Some(Ok(old)), Some(Ok(new))] => left.push([old.clone(), new.clone()]),
                        // There is nothing behind it in either version.
                        [Some(Err(_)), Some(Err(_))] if reference.starts_with("#/") => {}
                        _ => return false,
                    }
                }
                let has_scope = ["$id", "$dynamicRef"].iter().any(|&keyword| value[keyword].is_string());
                !has_scope && members.iter().all(|(key, member)| self.follow(member, &below(key), left))
            }
            Value::Array(items) => {
                items.iter().enumerate().all(|(index, item)| self.follow(item, &below(&index.to_string()), left))
            }
            _ => true,
        }
    }
}

/// `origin`, and the equal schemas of the media types beside it.
fn equals(written: &Written, origin: &Origin) -> Vec<Origin> {
    let content = Origin { file: origin.file, pointer: parent(parent(&origin.pointer)).to_owned() };
    let mut found = vec![origin.clone()];
    if content.pointer.ends_with("/content") {
        let media_types = written.value(&content).as_object().into_iter().flat_map(|it| it.keys());
        let schemas = media_types.map(|name| content.child(name).child("schema"));
        found.extend(schemas.filter(|other| other != origin && written.value(other) == written.value(origin)));
    }
    found
}
