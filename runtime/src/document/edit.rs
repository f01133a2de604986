//! Finds the least changes that make a document's text stand for a new value.

use std::collections::HashMap;
use std::ops::Range;

use jsonc_parser::ast::Value as Node;
use jsonc_parser::common::Ranged;
use serde_json::Value;

use super::pairing::pair;
use super::source::Source;
use super::style::Style;
use crate::error::{Error, Rule};
use crate::read::text::from_json;
use crate::view::{Data, View, equal};

pub(super) fn rewrite(source: &Source<'_>, new: &dyn Data) -> Result<String, Error> {
    let old: Value = from_json(source.plain_json().as_bytes())?;
    let parsed = jsonc_parser::parse_to_ast(source.text, &Default::default(), &Default::default());
    let root = parsed.ok().and_then(|parsed| parsed.value);
    let root = root.ok_or_else(|| Error::new(Rule::Syntax, "the text of the document cannot be read again"))?;

    let mut editor = Editor { source, style: Style::of(source, &root), edits: Vec::new() };
    // A file of one line stays so, unless that is an empty array or object with a line end.
    let is_empty =
        old.as_array().is_some_and(Vec::is_empty) || old.as_object().is_some_and(|members| members.is_empty());
    let lines = if is_empty { source.text } else { &source.text[root.start()..root.end()] };
    editor.value(&root, &old, new, lines.contains('\n').then_some(""));

    editor.edits.sort_by_key(|(range, _)| (range.start, !range.is_empty()));
    let (mut text, mut done) = (source.mark.to_owned(), 0);
    for (range, replacement) in editor.edits {
        // Two removals may both take the spaces between them.
        text += source.text.get(done..range.start).unwrap_or_default();
        text += &replacement;
        done = done.max(range.end);
    }
    Ok(text + &source.text[done..])
}

struct Editor<'a> {
    source: &'a Source<'a>,
    style: Style<'a>,
    /// Each range of the text that changes, and what it becomes.
    edits: Vec<(Range<usize>, String)>,
}

/// A member or an item in the text.
struct Old<'a> {
    range: Range<usize>,
    comma: Option<usize>,
    node: &'a Node<'a>,
    value: &'a Value,
}

/// A member or an item of the new value.
struct New<'a> {
    name: Option<&'a str>,
    value: &'a dyn Data,
    /// The index of the old one that it takes the place of. They come in the old order.
    old: Option<usize>,
}

impl Old<'_> {
    /// Its end, with its comma.
    fn end(&self) -> usize {
        self.comma.map_or(self.range.end, |comma| comma + 1)
    }
}

impl Editor<'_> {
    /// `indentation` is that of the line that the value starts on, if it has that line to itself.
    fn value(&mut self, node: &Node<'_>, old: &Value, new: &dyn Data, indentation: Option<&str>) {
        let source = self.source;
        let entry = |start, node: &'_ Node<'_>| (start..node.end(), source.comma_after(node.end()));
        let (old_entries, mut new_entries): (Vec<Old<'_>>, Vec<New<'_>>);
        match (node, old, new.view()) {
            (Node::Array(written), Value::Array(items), View::Array(array)) => {
                let olds =
                    written.elements.iter().zip(items).map(|(node, value)| (entry(node.start(), node), node, value));
                old_entries = olds.map(|((range, comma), node, value)| Old { range, comma, node, value }).collect();
                let values: Vec<&dyn Data> = array.iter().collect();
                let pairs = pair(&items.iter().map(|item| item as _).collect::<Vec<_>>(), &values);
                new_entries =
                    values.into_iter().zip(pairs).map(|(value, old)| New { name: None, value, old }).collect();
            }
            (Node::Object(written), Value::Object(_), View::Object(object)) => {
                let olds = written
                    .properties
                    .iter()
                    .map(|it| (entry(it.start(), &it.value), &it.value, &old[it.name.as_str()]));
                old_entries = olds.map(|((range, comma), node, value)| Old { range, comma, node, value }).collect();
                let places: HashMap<&str, usize> =
                    written.properties.iter().map(|it| it.name.as_str()).zip(0..).collect();
                new_entries = Vec::new();
                object.each(|name, value| {
                    new_entries.push(New { name: Some(name), value, old: places.get(name).copied() })
                });
                if !(object.is_ordered() && new_entries.iter().filter_map(|entry| entry.old).is_sorted()) {
                    new_entries.sort_by_key(|entry| entry.old.unwrap_or(usize::MAX));
                }
            }
            _ if equal(old, new) => return,
            _ => return self.replace(node, new, indentation),
        }

        let inside = node.start() + 1..node.end() - 1;
        if new_entries.iter().any(|entry| entry.old.is_some()) || source.has_comment(inside.clone()) {
            self.entries(inside, &old_entries, &new_entries, indentation);
        } else if !old_entries.is_empty() || !new_entries.is_empty() {
            let stays_on_one_line = !old_entries.is_empty() && !source.text[inside].contains('\n');
            self.replace(node, new, indentation.filter(|_| !stays_on_one_line));
        }
    }

    fn replace(&mut self, node: &Node<'_>, new: &dyn Data, indentation: Option<&str>) {
        self.edits.push((node.start()..node.end(), self.style.entry(None, new, indentation)));
    }

    /// Edits the members or items that lie in the range `inside`.
    fn entries(&mut self, inside: Range<usize>, old: &[Old<'_>], new: &[New<'_>], indentation: Option<&str>) {
        let has_trailing_comma = old.last().is_some_and(|last| last.comma.is_some());
        let first_kept = new.iter().find_map(|entry| entry.old).map(|index| &old[index]);
        let (mut next, mut previous) = (0, None);
        for (place, entry) in new.iter().enumerate() {
            let needs_comma = has_trailing_comma || place + 1 < new.len();
            let Some(index) = entry.old else {
                match (previous, first_kept) {
                    (Some(previous), _) => self.insert_after(previous, entry, needs_comma),
                    (None, Some(first)) => self.insert_before(first, entry),
                    (None, None) => self.insert_last(inside.end, old.first(), entry, needs_comma, indentation),
                }
                continue;
            };
            old[next..index].iter().for_each(|gone| self.remove(gone, true));
            let kept = &old[index];
            self.value(kept.node, kept.value, entry.value, self.source.indentation(kept.range.start));
            match kept.comma {
                None if needs_comma => self.insert(kept.range.end, ",".to_owned()),
                Some(comma) if !needs_comma => self.edits.push((comma..comma + 1, String::new())),
                _ => {}
            }
            (next, previous) = (index + 1, Some(kept));
        }
        old[next..].iter().for_each(|gone| self.remove(gone, false));
    }

    fn insert(&mut self, at: usize, text: String) {
        self.edits.push((at..at, text));
    }

    fn insert_after(&mut self, previous: &Old<'_>, new: &New<'_>, needs_comma: bool) {
        let (Style { newline, gap, .. }, comma) = (&self.style, if needs_comma { "," } else { "" });
        let indentation = self.source.indentation(previous.range.start);
        let text = self.style.entry(new.name, new.value, indentation);
        match indentation {
            // A comment at the end of the line stays with what it is about.
            Some(indentation) => self.insert(
                self.source.end_of_line(previous.end()).unwrap_or(previous.end()),
                format!("{newline}{indentation}{text}{comma}"),
            ),
            None => self.insert(previous.end(), format!("{gap}{text}{comma}")),
        }
    }

    fn insert_before(&mut self, first: &Old<'_>, new: &New<'_>) {
        let Style { newline, gap, .. } = &self.style;
        let indentation = self.source.indentation(first.range.start);
        let after = indentation.map_or((*gap).to_owned(), |indentation| format!("{newline}{indentation}"));
        self.insert(first.range.start, format!("{},{after}", self.style.entry(new.name, new.value, indentation)));
    }

    /// Adds to an array or object that keeps nothing but comments. `close` is where its bracket is.
    fn insert_last(
        &mut self,
        close: usize,
        gone: Option<&Old<'_>>,
        new: &New<'_>,
        needs_comma: bool,
        outer: Option<&str>,
    ) {
        let (Style { newline, gap, step, .. }, comma) = (&self.style, if needs_comma { "," } else { "" });
        match self.source.indentation(close).zip(self.source.end_of_line_before(close)) {
            Some((bracket, at)) => {
                let inner = format!("{}{step}", outer.unwrap_or(bracket));
                let inner = gone.and_then(|gone| self.source.indentation(gone.range.start)).unwrap_or(&inner);
                self.insert(
                    at,
                    format!("{newline}{inner}{}{comma}", self.style.entry(new.name, new.value, Some(inner))),
                );
            }
            None => {
                let text = format!("{gap}{}{comma}", self.style.entry(new.name, new.value, None));
                self.insert(self.source.before_whitespace(close), text);
            }
        }
    }

    /// Removes the lines that `gone` has to itself, or else it and the spaces on the side of what is kept.
    fn remove(&mut self, gone: &Old<'_>, is_before_kept: bool) {
        let (source, start, end) = (self.source, gone.range.start, gone.end());
        let range = match source.end_of_line_before(start).zip(source.end_of_line(end)) {
            Some((before, after)) => before..after,
            None if is_before_kept => start..source.after_spaces(end),
            None => source.before_spaces(start)..end,
        };
        self.edits.push((range, String::new()));
    }
}
