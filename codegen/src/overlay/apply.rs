//! Carries out one action, and notes in the document where each new value is written.

use std::cmp::Reverse;
use std::rc::Rc;

use serde_json::Value;
use serde_json_path::{JsonPath, PathElement};

use super::{Action, Effect, Overlay};
use crate::document::{Document, Edit, child, parent, segments};
use crate::error::Problem;

/// How many values the overlays of one file may put into it. A `copy` can double the file.
const MAX_ADDED: usize = 2_000_000;

/// How deep a value may then be, as in a file.
const MAX_DEPTH: usize = 127;

pub(super) fn action(overlay: &Overlay, action: &Action, document: &mut Document) -> Result<(), Problem> {
    let fault = |key, message: String| overlay.problem(action, key, message);
    let targets = select(&action.target, &document.value);
    if targets.is_empty() {
        let help = "if its publisher has mended the fault, remove the action; if the place has moved, follow it";
        return Err(fault("target", format!("this target matches nothing in {}", document.name)).help(help));
    }
    let (key, update) = match &action.effect {
        Effect::Remove if targets.iter().any(String::is_empty) => {
            return Err(fault("target", "the whole file cannot be removed".to_owned()));
        }
        Effect::Remove => {
            targets.iter().for_each(|pointer| remove(document, pointer));
            return Ok(());
        }
        Effect::Update(value) => ("update", value.clone()),
        Effect::Copy(source) => match &select(source, &document.value)[..] {
            [pointer] => ("copy", document.value.pointer(pointer).cloned().unwrap_or_default()),
            all => return Err(fault("copy", format!("`copy` has to match one value, and matches {}", all.len()))),
        },
    };

    let (size, depth) = measure(&update);
    document.added = document.added.saturating_add(size.saturating_mul(targets.len()));
    if document.added > MAX_ADDED || targets.iter().any(|pointer| segments(pointer).count() + depth > MAX_DEPTH) {
        let limit = format!("{MAX_ADDED} added values, or of {MAX_DEPTH} levels of nesting");
        return Err(fault(key, format!("this takes {} past the limit of {limit}", document.name)));
    }
    let (mut merger, from) = (Merger { overlay, edits: &mut document.edits }, child(&action.pointer, key));
    for pointer in &targets {
        if let Some(target) = Rc::make_mut(&mut document.value).pointer_mut(pointer) {
            merger.at_target(target, &update, pointer, &from)?;
        }
    }
    Ok(())
}

/// The pointers of what `query` matches. Later and inner ones come first, so that an edit moves none that is left.
fn select(query: &JsonPath, value: &Value) -> Vec<String> {
    let found = query.query_located(value);
    let mut paths: Vec<Vec<(usize, &str)>> = Vec::new();
    for location in found.locations() {
        let steps = location.iter().map(|step| match *step {
            PathElement::Name(name) => (usize::MAX, name),
            PathElement::Index(index) => (index, ""),
        });
        paths.push(steps.collect());
    }
    paths.sort_by_key(|path| Reverse(path.clone()));
    paths.dedup();
    let step = |pointer: String, &(index, name): &(usize, &str)| match index {
        usize::MAX => child(&pointer, name),
        index => child(&pointer, index),
    };
    paths.iter().map(|path| path.iter().fold(String::new(), step)).collect()
}

fn remove(document: &mut Document, pointer: &str) {
    let (holder, key) = (parent(pointer), segments(pointer).last().unwrap_or_default());
    match (Rc::make_mut(&mut document.value).pointer_mut(holder), key.parse::<usize>()) {
        (Some(Value::Object(members)), _) => drop(members.shift_remove(&key)),
        (Some(Value::Array(items)), Ok(index)) if index < items.len() => {
            items.remove(index);
            document.edits.push(Edit::RemovedItem { array: holder.to_owned(), index });
        }
        _ => {}
    }
}

/// How many values `value` is made of, and how deep they nest.
fn measure(value: &Value) -> (usize, usize) {
    let members = value.as_object().into_iter().flat_map(|members| members.values());
    let parts = value.as_array().into_iter().flatten().chain(members).map(measure);
    parts.fold((1, 0), |(size, depth), part| (size + part.0, depth.max(part.1 + 1)))
}

struct Merger<'m> {
    overlay: &'m Overlay,
    edits: &'m mut Vec<Edit>,
}

/// In these methods `at` is the pointer of `target`, and `from` that of `update` in the overlay.
impl Merger<'_> {
    fn at_target(&mut self, target: &mut Value, update: &Value, at: &str, from: &str) -> Result<(), Problem> {
        match target {
            Value::Array(items) if !update.is_array() => {
                self.note(child(at, items.len()), from);
                items.push(update.clone());
                Ok(())
            }
            _ if sort(target) != sort(update) => Err(self.mismatch(target, update, at, from)),
            _ => self.merge(target, update, at, from),
        }
    }

    fn merge(&mut self, target: &mut Value, update: &Value, at: &str, from: &str) -> Result<(), Problem> {
        match (target, update) {
            (Value::Object(members), Value::Object(updates)) => {
                for (name, update) in updates {
                    let (at, from) = (child(at, name), child(from, name));
                    if let Some(member) = members.get_mut(name) {
                        self.merge(member, update, &at, &from)?;
                    } else {
                        members.insert(name.clone(), update.clone());
                        self.note(at, &from);
                    }
                }
            }
            (Value::Array(items), Value::Array(more)) => {
                for (index, item) in more.iter().enumerate() {
                    self.note(child(at, items.len()), &child(from, index));
                    items.push(item.clone());
                }
            }
            (target, _) if sort(target) == sort(update) || self.overlay.replaces_any_member => {
                *target = update.clone();
                self.note(at.to_owned(), from);
            }
            (target, _) => return Err(self.mismatch(target, update, at, from)),
        }
        Ok(())
    }

    fn note(&mut self, pointer: String, from: &str) {
        self.edits.push(Edit::Put { pointer, overlay: self.overlay.document.clone(), from: from.to_owned() });
    }

    fn mismatch(&self, target: &Value, update: &Value, at: &str, from: &str) -> Problem {
        let message = format!("`#{at}` is {}, and cannot be updated with {}", sort(target), sort(update));
        self.overlay.document.problem(from, message).help("remove it by an action before this one")
    }
}

fn sort(value: &Value) -> &'static str {
    match value {
        Value::Object(_) => "an object",
        Value::Array(_) => "an array",
        _ => "a scalar",
    }
}
