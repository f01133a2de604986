//! An edit of a subschema as the actions of an overlay.

use serde_json::{Map, Value};

/// A target, and the member that says what is done to it.
type Action = (String, (String, Value));

/// The actions that make `after` of `before`, the object at the JSONPath `path`. `copy` needs Overlay 1.1.
pub(super) fn between(path: String, before: &Value, after: &Value, can_copy: bool) -> Vec<Action> {
    let (Value::Object(old), Value::Object(new)) = (before, after) else { return Vec::new() };
    let removal = |target: String| (target, ("remove".to_owned(), Value::Bool(true)));
    let (mut first, mut update, mut last) = (Vec::new(), Map::new(), Vec::new());
    let mut gone: Vec<&String> = old.keys().filter(|&key| !new.contains_key(key)).collect();
    for (key, value) in new.iter().filter(|&(key, value)| old.get(key) != Some(value)) {
        let at = member(&path, key);
        match (old.get(key), value) {
            (Some(was @ Value::Object(_)), Value::Object(_)) => first.extend(between(at, was, value, can_copy)),
            (Some(Value::Array(was)), Value::Array(items)) if items.starts_with(was) => {
                update.insert(key.clone(), items[was.len()..].into());
            }
            (Some(Value::Array(was)), Value::Array(items)) if items.iter().all(|item| was.contains(item)) => {
                let lost = was.iter().filter(|&item| !items.contains(item));
                first.extend(lost.map(|item| removal(format!("{at}[?@ == {}]", literal(item)))));
            }
            (None, Value::Array(_)) if can_copy && gone.iter().any(|&other| old[other] == *value) => {
                // A list that is only renamed is copied, so that its publisher's later changes to it still count.
                let source = gone.remove(gone.iter().position(|&other| old[other] == *value).unwrap_or(0));
                update.insert(key.clone(), Value::Array(Vec::new()));
                last.push((at, ("copy".to_owned(), member(&path, source).into())));
                last.push(removal(member(&path, source)));
            }
            (was, _) => {
                let is_scalar = |value: &Value| !value.is_array() && !value.is_object();
                if was.is_some_and(|was| !is_scalar(was) || !is_scalar(value)) {
                    first.push(removal(at));
                }
                update.insert(key.clone(), value.clone());
            }
        }
    }
    first.extend(gone.into_iter().map(|key| removal(member(&path, key))));
    if !update.is_empty() {
        first.push((path, ("update".to_owned(), update.into())));
    }
    [first, last].concat()
}

/// The JSONPath of the member `name` of the object at `path`.
pub(super) fn member(path: &str, name: &str) -> String {
    let is_plain = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    if is_plain { format!("{path}.{name}") } else { format!("{path}[{}]", literal(&name.into())) }
}

/// A scalar in a JSONPath. Single quotes need no escape in the overlay's own string.
fn literal(value: &Value) -> String {
    match value.as_str() {
        Some(text) if !text.contains(|letter: char| letter.is_control() || "'\\".contains(letter)) => {
            format!("'{text}'")
        }
        _ => value.to_string(),
    }
}
