//! What an update writes about the conversion to a new version: the renames that are sure, and questions for the rest.

use indexmap::IndexMap;
use toml_edit::{Key, Value};

use super::Report;
use super::changes::Question;
use crate::conversion::{Edits, Pair, version_members};
use crate::error::printable;

#[derive(Default)]
pub(super) struct Proposals {
    /// From the key of an old member to its new name.
    pub renamed: IndexMap<String, String>,
    /// The same, for the maintainer to confirm.
    pub doubtful: IndexMap<String, String>,
    /// The keys of the members that need a value.
    pub unfilled: Vec<String>,
}

impl Proposals {
    pub fn new(pair: &Pair, reports: &[Report]) -> Self {
        let questions =
            || reports.iter().flat_map(|report| &report.changes).filter_map(|change| change.question.as_ref());
        let mut proposals = Self::default();
        for question in questions() {
            let Question::Renamed { key, to, is_sure } = question else { continue };
            let edits = Edits { renamed: [(key.clone(), to.clone())].into(), ..Edits::default() };
            let list =
                if *is_sure && pair.tables(&edits).is_ok() { &mut proposals.renamed } else { &mut proposals.doubtful };
            list.insert(key.clone(), to.clone());
        }
        let versions: Vec<String> =
            version_members(&pair.graph, pair.new).iter().map(|it| it.name.to_owned()).collect();
        for question in questions() {
            let Question::Filled { key, name } = question else { continue };
            let is_renamed = proposals.renamed.iter().any(|(old, to)| moved(old, old, to).as_ref() == Some(key));
            let fills_itself = versions.contains(name) && key.matches("/properties/").count() == 1;
            if !is_renamed && !fills_itself && !proposals.unfilled.contains(key) {
                proposals.unfilled.push(key.clone());
            }
        }
        proposals
    }

    /// Where an option's `pointer` leads after the renames, if they move it.
    pub fn moved(&self, pointer: &str) -> Option<String> {
        self.renamed.iter().find_map(|(old, to)| moved(pointer, old, to))
    }

    /// Lines for the new `[[schema]]`, each with a line end before it.
    pub fn text(&self) -> String {
        let entry = |key: &str, to: &str| format!("renamed.{} = {}", Key::new(key), one_line(to));
        let mut text = String::new();
        if !self.renamed.is_empty() {
            text +=
                "\n# One member went, and an equal one came. If that is no rename, write the old name after the `=`.";
        }
        text.extend(self.renamed.iter().map(|(key, to)| format!("\n{}", entry(key, to))));
        if !self.doubtful.is_empty() {
            text += "\n# Is this a rename? Uncomment the line, with the old name after the `=` if it is not.";
        }
        text.extend(self.doubtful.iter().map(|(key, to)| format!("\n# {}", printable(&entry(key, to)))));
        if !self.unfilled.is_empty() {
            text +=
                "\n# This member is now required. An old document that lacks it converts only if you give it a value.";
        }
        text.extend(self.unfilled.iter().map(|key| format!("\n# filled.{} =", printable(&Key::new(key).to_string()))));
        text
    }
}

/// `pointer`, if it is at or below the member `old`, with that member called `to`.
fn moved(pointer: &str, old: &str, to: &str) -> Option<String> {
    let below = pointer.strip_prefix(old).filter(|below| below.is_empty() || below.starts_with('/'))?;
    Some(crate::document::child(crate::document::parent(old), to) + below)
}

/// A TOML string. A key's spelling never takes several lines, as a value's may.
fn one_line(text: &str) -> String {
    match Key::new(text).to_string() {
        bare if bare == text => Value::from(text).to_string(),
        quoted => quoted,
    }
}
