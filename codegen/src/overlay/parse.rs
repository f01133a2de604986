//! Reads an overlay's actions, and checks them as far as that can be done without their target.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use percent_encoding::percent_decode_str;
use serde_json::Value;
use serde_json_path::JsonPath;

use super::{Action, Effect, FILE, Overlay};
use crate::document::{Document, child};
use crate::error::Problem;

/// How deep brackets may nest in a query. The parser's time doubles with each level.
const MAX_NESTING: usize = 8;

/// How many `..` a query may have. Each multiplies the matches by the document's depth.
const MAX_DESCENTS: usize = 3;

const MEMBERS: [&str; 5] = ["target", "description", "update", "copy", "remove"];

/// `folder` is where its relative addresses start.
pub(super) fn overlay(document: Rc<Document>, folder: &Path) -> Result<Overlay, Vec<Problem>> {
    let replaces_any_member = is_version_1_0(&document).map_err(|problem| vec![problem])?;
    let Some(listed) = document.value["actions"].as_array() else {
        return Err(vec![document.problem("/actions", "an overlay needs a list of `actions`")]);
    };
    let (mut actions, mut problems) = (Vec::new(), Vec::new());
    for (index, written) in listed.iter().enumerate() {
        match action(&document, child("/actions", index), written, folder) {
            Ok(action) => actions.push(action),
            Err(problem) => problems.push(problem),
        }
    }
    let extends = document.value["extends"].as_str().filter(|address| !address.contains("://"));
    let extends = extends.map(|address| local_file(folder, address));
    if problems.is_empty() { Ok(Overlay { document, extends, replaces_any_member, actions }) } else { Err(problems) }
}

fn is_version_1_0(document: &Document) -> Result<bool, Problem> {
    // YAML makes a number of `1.0`.
    let version = match &document.value["overlay"] {
        Value::String(text) => text.clone(),
        Value::Number(number) => number.to_string(),
        _ => return Err(document.problem("", "this is no overlay").help("start it with `overlay: 1.1.0`")),
    };
    match version.split('.').collect::<Vec<_>>()[..] {
        ["1", "0", ..] => Ok(true),
        ["1", "1", ..] => Ok(false),
        _ => Err(document
            .problem("/overlay", format_args!("`overlay: {version}` is not a supported version"))
            .help("write it as 1.0.0 or 1.1.0")),
    }
}

fn local_file(folder: &Path, address: &str) -> PathBuf {
    folder.join(&*percent_decode_str(address).decode_utf8_lossy())
}

fn action(document: &Document, pointer: String, written: &Value, folder: &Path) -> Result<Action, Problem> {
    let Value::Object(members) = written else { return Err(document.problem(&pointer, "an action is an object")) };
    let fault = |key: &str, message: &str| document.problem(&child(&pointer, key), message);
    if let Some(key) = members.keys().find(|key| !MEMBERS.contains(&key.as_str()) && !key.starts_with("x-")) {
        return Err(fault(key, &format!("an action has no `{key}`")).help(format_args!("use {}", MEMBERS.join(", "))));
    }
    let query = |key: &str| match written[key].as_str() {
        Some(text) => query(text).map_err(|cause| {
            fault(key, &format!("`{key}` is no JSONPath of RFC 9535: {cause}"))
                .help("a name with other characters than letters goes in brackets, as in `$.paths['/pets']`")
        }),
        None => Err(fault(key, &format!("an action needs a JSONPath as its `{key}`"))),
    };
    let effect = match (members.get("remove"), members.get("update"), members.get("copy")) {
        (Some(Value::Bool(true)), ..) => Effect::Remove,
        (Some(remove), ..) if !remove.is_boolean() => return Err(fault("remove", "`remove` is true or false")),
        (_, Some(_), Some(_)) => return Err(fault("copy", "an action has `update` or `copy`, and not both")),
        (_, Some(update), None) => Effect::Update(update.clone()),
        (_, None, Some(_)) => Effect::Copy(query("copy")?),
        (_, None, None) => return Err(fault("target", "this action has no `update`, `copy` or `remove: true`")),
    };
    let file = match members.get(FILE) {
        Some(Value::String(address)) => Some(local_file(folder, address)),
        Some(_) => return Err(fault(FILE, "this has to be the name of a file")),
        None => None,
    };
    Ok(Action { target: query("target")?, file, effect, pointer })
}

fn query(text: &str) -> Result<JsonPath, String> {
    let (mut depth, mut descents, mut quote) = (0_usize, 0, None);
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        match (quote, character) {
            (Some(_), '\\') => drop(characters.next()),
            (Some(opening), _) if character == opening => quote = None,
            (None, '"' | '\'') => quote = Some(character),
            (None, '[' | '(') => depth += 1,
            (None, ']' | ')') => depth = depth.saturating_sub(1),
            (None, '.') if characters.peek() == Some(&'.') => descents += 1,
            _ => {}
        }
        if depth > MAX_NESTING || descents > MAX_DESCENTS {
            return Err(format!("it passes the limit of {MAX_NESTING} levels of brackets, or of {MAX_DESCENTS} `..`"));
        }
    }
    JsonPath::parse(text).map_err(|error| error.to_string())
}
