//! The overlay that `fit` writes. New actions go after those that the file has, whose text and comments stay.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::{Map, Value, json};

use crate::document::Document;
use crate::error::{Problem, is_unprintable};
use crate::load::{Disk, Files, absolute, relative};
use crate::schema::File;

pub(crate) struct OverlayFile {
    pub path: PathBuf,
    old: Option<Document>,
    new: Vec<Value>,
}

impl OverlayFile {
    /// The overlay at `path`, or a new one if there is no such file.
    pub fn open(path: &Path) -> Result<Self, Problem> {
        let mut overlay = Self::unsaved(path);
        if path.is_file() {
            let bytes = Disk.read(path).map_err(|cause| Problem::io("read", path, cause))?;
            overlay.old = Some(Document::parse(&path.to_string_lossy(), &bytes)?);
        }
        Ok(overlay)
    }

    pub fn unsaved(path: &Path) -> Self {
        Self { path: path.to_owned(), old: None, new: Vec::new() }
    }

    pub fn exists(&self) -> bool {
        self.old.is_some()
    }

    pub fn added(&self) -> usize {
        self.new.len()
    }

    pub(super) fn push(&mut self, action: Map<String, Value>) {
        self.new.push(action.into());
    }

    pub(super) fn can_copy(&self) -> bool {
        self.old.as_ref().is_none_or(|old| !old.value["overlay"].to_string().trim_matches('"').starts_with("1.0"))
    }

    /// How an action names `file`, or else the `first` schema's, unless the overlay is for that one anyway.
    pub(super) fn address_of(&self, file: Option<&PathBuf>, first: &File) -> Option<String> {
        const ESCAPED: &AsciiSet = &CONTROLS.add(b'%');
        let folder = self.path.parent().unwrap_or(Path::new(""));
        let extends = self.old.as_ref().and_then(|old| old.value["extends"].as_str()).map(|it| folder.join(it));
        let is_for_another =
            |path: &&PathBuf| extends.as_ref().is_some_and(|it| it.is_file() && absolute(it) != absolute(path));
        let file = file.or(first.path.as_ref().filter(is_for_another))?;
        Some(utf8_percent_encode(&relative(file, folder), ESCAPED).to_string())
    }

    fn value(&self) -> Value {
        let empty = json!({ "overlay": "1.1.0", "info": { "title": TITLE, "version": "1" }, "actions": [] });
        let mut value = self.old.as_ref().map_or(empty, |old| Value::clone(&old.value));
        if let Some(Value::Array(actions)) = value.get_mut("actions") {
            actions.extend(self.actions());
        }
        value
    }

    /// An overlay has to have an action.
    fn actions(&self) -> Vec<Value> {
        match self.old.is_none() && self.new.is_empty() {
            true => vec![json!({ "target": "$", "description": "No document departs", "update": {} })],
            false => self.new.clone(),
        }
    }

    pub(super) fn as_json(&self) -> String {
        escaped(&format!("{:#}\n", self.value()))
    }

    pub fn text(&self) -> Result<String, Problem> {
        let old = self.old.as_ref().map(|old| old.text.as_str());
        let is_json = self.path.extension().is_some_and(|it| it == "json")
            || old.is_some_and(|it| it.trim_start().starts_with('{'));
        let head = format!("overlay: 1.1.0\ninfo:\n  title: {TITLE}\n  version: \"1\"\nactions:\n");
        let text = match is_json {
            true => self.as_json(),
            false => with_actions(&old.map_or(head, |old| old.replace("\r\n", "\n")), &self.actions()),
        };
        let read_back = Document::parse(&self.path.to_string_lossy(), text.as_bytes());
        if !read_back.is_ok_and(|document| *document.value == self.value()) {
            let help =
                "write its `actions` as a block of `- target:` lines, or pass it by `--overlay` and write another";
            return Err(Problem::io("add to", &self.path, "its layout would be lost").help(help));
        }
        Ok(if old.is_some_and(|old| old.contains("\r\n")) { text.replace('\n', "\r\n") } else { text })
    }
}

const TITLE: &str = "Where documents depart from the schema";

/// The YAML `text` with `actions` at the end of its block of actions.
fn with_actions(text: &str, actions: &[Value]) -> String {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let start = lines.iter().position(|line| line.starts_with("actions:")).unwrap_or(0);
    if let Some(line) = lines.get_mut(start) {
        *line = line.replacen("actions: []", "actions:", 1);
    }
    let is_outside = |line: &&String| line.starts_with(|first: char| first.is_alphanumeric() || "\"'.".contains(first));
    let block: Vec<&String> = lines.iter().skip(start + 1).take_while(|line| !is_outside(line)).collect();
    let first_item = block.iter().find(|line| line.trim_start().starts_with('-'));
    let indent = first_item.map_or("  ", |line| &line[..line.len() - line.trim_start().len()]).to_owned();
    let end = start + 1 + block.iter().rposition(|line| line.starts_with([' ', '-'])).map_or(0, |last| last + 1);

    let members = actions.iter().filter_map(Value::as_object).flat_map(|action| action.iter().enumerate());
    let new = members.map(|(index, (key, value))| {
        format!("{indent}{} {key}: {}", if index == 0 { '-' } else { ' ' }, escaped(&value.to_string()))
    });
    lines.splice(end.min(lines.len())..end.min(lines.len()), new);
    lines.join("\n") + "\n"
}

/// JSON as it can stand in YAML too, which allows no control character in a string.
fn escaped(json: &str) -> String {
    let escape = |letter: char| match letter {
        '\n' => letter.to_string(),
        _ if is_unprintable(letter) || matches!(letter, '\u{feff}' | '\u{fffe}' | '\u{ffff}') => {
            format!("\\u{:04x}", u32::from(letter))
        }
        _ => letter.to_string(),
    };
    json.chars().map(escape).collect()
}
