//! Finds the least changes that make a document's text stand for a new value.

use std::collections::HashMap;
use std::ops::Range;

use jsonc_parser::ast::Value as Node;
use jsonc_parser::common::Ranged;

use super::pairing::{Origin, pair};
use super::source::{Source, has_line_end};
use super::style::Style;
use crate::error::{Error, Rule};
use crate::read::text::from_json;
use crate::value::Node as Json;
use crate::value::{Data, View, equal};

pub(super) fn rewrite(source: &Source<'_>, new: &dyn Data) -> Result<String, Error> {
    let old: Json = from_json(source.plain_json().as_bytes())?;
    let parsed = jsonc_parser::parse_to_ast(source.text, &Default::default(), &Default::default());
    let root = parsed.ok().and_then(|parsed| parsed.value);
    let root = root.ok_or_else(|| Error::new(Rule::Syntax, "the text of the document cannot be read again"))?;

    let mut editor = Editor { source, style: &Style::of(source, &root), edits: Vec::new() };
    // A file of one line stays so, unless that is an empty array or object with a line end.
    let is_empty = match &old {
        Json::Array(items) => items.is_empty(),
        Json::Object(members) => members.is_empty(),
        _ => false,
    };
    let lines = if is_empty { source.text } else { &source.text[root.start()..root.end()] };
    editor.value(&root, &old, new, has_line_end(lines).then_some(""));

    Ok(format!("{}{}", source.mark, editor.finish(0..source.text.len())))
}

struct Editor<'a> {
    source: &'a Source<'a>,
    style: &'a Style<'a>,
    /// Each range of the text that changes, and what it becomes.
    edits: Vec<(Range<usize>, String)>,
}

/// A member or an item in the text.
struct Old<'a> {
    range: Range<usize>,
    comma: Option<usize>,
    node: &'a Node<'a>,
    value: &'a Json,
}

/// A member or an item of the new value.
struct New<'a> {
    name: Option<&'a str>,
    value: &'a dyn Data,
    origin: Origin,
}

impl New<'_> {
    /// The index of the old one that it takes the place of.
    fn kept(&self) -> Option<usize> {
        if let Origin::Kept(index) = self.origin { Some(index) } else { None }
    }
}

/// The text of a member or an item that is inserted. Its comma goes between the two parts.
struct Insertion {
    body: String,
    /// The comments that end its line.
    comments: String,
}

impl Insertion {
    fn text(&self, needs_comma: bool) -> String {
        format!("{}{}{}", self.body, if needs_comma { "," } else { "" }, self.comments)
    }
}

impl Old<'_> {
    /// Where its comma is, or would go: after a comment such as that of `[1 /* one */]`.
    fn comma_place(&self, source: &Source<'_>) -> usize {
        match self.comma {
            Some(comma) => comma,
            None if source.end_of_line(self.range.end).is_some() => self.range.end,
            None => source.comments_after(self.range.end),
        }
    }

    /// Its end, with its comma.
    fn end(&self, source: &Source<'_>) -> usize {
        self.comma_place(source) + usize::from(self.comma.is_some())
    }

    /// Its end, with the comments that end its line.
    fn end_with_comments(&self, source: &Source<'_>) -> usize {
        let end = self.end(source);
        if source.end_of_line(end).is_some() { source.comments_after(end) } else { end }
    }
}

impl Editor<'_> {
    /// `indentation` is that of the line that the value starts on, if it has that line to itself.
    fn value(&mut self, node: &Node<'_>, old: &Json, new: &dyn Data, indentation: Option<&str>) {
        let source = self.source;
        let entry = |start, node: &'_ Node<'_>| (start..node.end(), source.comma_after(node.end()));
        let (old_entries, mut new_entries): (Vec<Old<'_>>, Vec<New<'_>>);
        match (node, old, new.view()) {
            (Node::Array(written), Json::Array(items), View::Array(array)) => {
                let olds =
                    written.elements.iter().zip(items).map(|(node, value)| (entry(node.start(), node), node, value));
                old_entries = olds.map(|((range, comma), node, value)| Old { range, comma, node, value }).collect();
                let values: Vec<&dyn Data> = array.iter().collect();
                let pairs = pair(&items.iter().map(|item| item as _).collect::<Vec<_>>(), &values);
                new_entries =
                    values.into_iter().zip(pairs).map(|(value, origin)| New { name: None, value, origin }).collect();
            }
            (Node::Object(written), Json::Object(members), View::Object(object)) => {
                let olds = written
                    .properties
                    .iter()
                    .zip(members)
                    .map(|(it, (_, value))| (entry(it.start(), &it.value), &it.value, value));
                old_entries = olds.map(|((range, comma), node, value)| Old { range, comma, node, value }).collect();
                let places: HashMap<&str, usize> =
                    written.properties.iter().map(|it| it.name.as_str()).zip(0..).collect();
                new_entries = Vec::new();
                object.each(|name, value| {
                    new_entries.push(New {
                        name: Some(name),
                        value,
                        origin: places.get(name).copied().map_or(Origin::New, Origin::Kept),
                    })
                });
                if !(object.layout().is_some() && new_entries.iter().filter_map(New::kept).is_sorted()) {
                    new_entries.sort_by_key(|entry| entry.kept().unwrap_or(usize::MAX));
                }
            }
            _ if equal(old, new) => return,
            _ => return self.replace(node, new, indentation),
        }

        let inside = node.start() + 1..node.end() - 1;
        if new_entries.iter().any(|entry| entry.kept().is_some()) || source.has_comment(inside.clone()) {
            self.entries(inside, &old_entries, &new_entries, indentation);
        } else if !old_entries.is_empty() || !new_entries.is_empty() {
            let stays_on_one_line = !old_entries.is_empty() && !has_line_end(&source.text[inside]);
            self.replace(node, new, indentation.filter(|_| !stays_on_one_line));
        }
    }

    fn replace(&mut self, node: &Node<'_>, new: &dyn Data, indentation: Option<&str>) {
        self.edits.push((node.start()..node.end(), self.style.entry(None, new, indentation)));
    }

    /// The text of `range`, which holds every edit, with those made.
    fn finish(mut self, range: Range<usize>) -> String {
        self.edits.sort_by_key(|(range, _)| (range.start, !range.is_empty()));
        let (mut text, mut done) = (String::new(), range.start);
        for (range, replacement) in self.edits {
            // Two removals may both take the spaces between them.
            text += self.source.text.get(done..range.start).unwrap_or_default();
            text += &replacement;
            done = done.max(range.end);
        }
        text + &self.source.text[done..range.end]
    }

    /// Edits the members or items that lie in the range `inside`.
    fn entries(&mut self, inside: Range<usize>, old: &[Old<'_>], new: &[New<'_>], indentation: Option<&str>) {
        let has_trailing_comma = old.last().is_some_and(|last| last.comma.is_some());
        let first_kept = new.iter().find_map(New::kept).map(|index| &old[index]);
        let (mut origins, mut previous) = (vec![Origin::New; old.len()], None);
        for (place, entry) in new.iter().enumerate() {
            let needs_comma = has_trailing_comma || place + 1 < new.len();
            if let Origin::Kept(index) | Origin::Moved(index) = entry.origin {
                origins[index] = entry.origin;
            }
            let Some(index) = entry.kept() else {
                match (previous, first_kept) {
                    (Some(previous), _) => self.insert_after(previous, entry, old, needs_comma),
                    (None, Some(first)) => self.insert_before(first, entry, old),
                    (None, None) => self.insert_last(inside.end, old.first(), entry, needs_comma, indentation),
                }
                continue;
            };
            let kept = &old[index];
            self.value(kept.node, kept.value, entry.value, self.source.indentation(kept.range.start));
            match kept.comma {
                None if needs_comma => self.insert(kept.comma_place(self.source), ",".to_owned()),
                Some(comma) if !needs_comma => self.edits.push((comma..comma + 1, String::new())),
                _ => {}
            }
            previous = Some(kept);
        }
        let last_kept = new.iter().rev().find_map(New::kept);
        for (index, (gone, origin)) in old.iter().zip(origins).enumerate() {
            if !matches!(origin, Origin::Kept(_)) {
                self.remove(gone, matches!(origin, Origin::Moved(_)), Some(index) < last_kept);
            }
        }
    }

    fn insert(&mut self, at: usize, text: String) {
        self.edits.push((at..at, text));
    }

    /// A new entry in the file's style, or a moved one as it stood, with its comments.
    fn insertion(&self, new: &New<'_>, old: &[Old<'_>], indentation: Option<&str>) -> Insertion {
        let Origin::Moved(index) = new.origin else {
            return Insertion { body: self.style.entry(new.name, new.value, indentation), comments: String::new() };
        };
        let (source, moved) = (self.source, &old[index]);
        let mut editor = Editor { source, style: self.style, edits: Vec::new() };
        editor.value(moved.node, moved.value, new.value, source.indentation(moved.range.start));
        Insertion {
            body: editor.finish(source.comments_above(moved.range.start)..moved.comma_place(source)),
            comments: source.text[moved.end(source)..moved.end_with_comments(source)].to_owned(),
        }
    }

    fn insert_after(&mut self, previous: &Old<'_>, new: &New<'_>, old: &[Old<'_>], needs_comma: bool) {
        let (source, Style { newline, gap, .. }) = (self.source, self.style);
        let (start, end) = (source.comments_before(previous.range.start), previous.end(source));
        let (indentation, line_end) = (source.indentation(start), source.end_of_line(end));
        let insertion = self.insertion(new, old, indentation);
        // A comment at the end of the line stays with what it is about.
        let (at, before) = if indentation.is_some() || previous.end_with_comments(source) > end {
            (line_end.unwrap_or(end), format!("{newline}{}", source.margin(start)))
        } else {
            (end, (*gap).to_owned())
        };
        let is_line_ended = before.starts_with(newline) && line_end.is_some();
        let after = if insertion.comments.is_empty() || is_line_ended {
            String::new()
        } else {
            format!("{newline}{}", source.margin(start))
        };
        self.insert(at, format!("{before}{}{after}", insertion.text(needs_comma)));
    }

    fn insert_before(&mut self, first: &Old<'_>, new: &New<'_>, old: &[Old<'_>]) {
        let (source, Style { newline, gap, .. }) = (self.source, self.style);
        let start = source.comments_above(first.range.start);
        let indentation = source.indentation(start);
        let insertion = self.insertion(new, old, indentation);
        let after = if indentation.is_some() || !insertion.comments.is_empty() {
            format!("{newline}{}", source.margin(start))
        } else {
            (*gap).to_owned()
        };
        self.insert(start, insertion.text(true) + &after);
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
        let (Style { newline, gap, step, .. }, comma) = (self.style, if needs_comma { "," } else { "" });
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

    /// Removes the lines that `gone` has to itself, or else it and the spaces on the side of what is kept. The comments
    /// above it stay, unless it takes them elsewhere: they may head a whole section.
    fn remove(&mut self, gone: &Old<'_>, is_moved: bool, is_before_kept: bool) {
        let (source, at) = (self.source, gone.range.start);
        let start = if is_moved { source.comments_above(at) } else { source.comments_before(at) };
        let end =
            if is_moved || source.is_first_on_line(at) { gone.end_with_comments(source) } else { gone.end(source) };
        let range = match source.end_of_line_before(start).zip(source.end_of_line(end)) {
            Some((before, after)) => before..after,
            None if is_before_kept => start..source.after_spaces(end),
            None => source.before_spaces(start)..end,
        };
        self.edits.push((range, String::new()));
    }
}
