//! Overlays: files of edits to an input, in the OpenAPI Overlay format 1.0 or 1.1.

mod apply;
mod parse;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::Value;
use serde_json_path::JsonPath;

use crate::document::Document;
use crate::error::Problem;

/// The member of an action that names the file which it edits, where that is not the overlay's own.
pub(crate) const FILE: &str = "x-exactify-file";

pub(crate) struct Overlay {
    document: Rc<Document>,
    /// The local file that `extends` names.
    pub extends: Option<PathBuf>,
    /// In 1.1 a member cannot be updated with a value of another sort. 1.0 does not say, and its tools replace it.
    replaces_any_member: bool,
    pub actions: Vec<Action>,
}

pub(crate) struct Action {
    /// Its place in the overlay.
    pointer: String,
    pub file: Option<PathBuf>,
    target: JsonPath,
    effect: Effect,
}

enum Effect {
    Update(Value),
    Copy(JsonPath),
    Remove,
}

impl Overlay {
    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Self, Vec<Problem>> {
        let document = Document::parse(&path.to_string_lossy(), bytes).map_err(|problem| vec![problem])?;
        parse::overlay(Rc::new(document), path.parent().unwrap_or(Path::new("")))
    }

    /// An action that fails may leave `document` half edited.
    pub fn apply(&self, action: &Action, document: &mut Document) -> Result<(), Problem> {
        apply::action(self, action, document)
    }

    /// A problem with the member `key` of `action`.
    pub fn problem(&self, action: &Action, key: &str, message: impl std::fmt::Display) -> Problem {
        self.document.problem(&format!("{}/{key}", action.pointer), message)
    }
}
