//! How a file lays out its JSON, and new values in that layout.

use jsonc_parser::ast::Value as Node;
use jsonc_parser::common::Ranged;

use super::source::{Source, has_line_end};
use crate::number::Num;
use crate::value::{Data, View};

pub(super) struct Style<'a> {
    pub newline: &'static str,
    /// One level of indentation.
    pub step: &'a str,
    /// What stands between a name and its value.
    pub colon: &'a str,
    /// What follows a comma within a line.
    pub gap: &'a str,
}

/// The first example of each part of a style.
#[derive(Default)]
struct Examples<'a> {
    step: Option<&'a str>,
    colon: Option<&'a str>,
    gap: Option<&'a str>,
}

impl<'a> Examples<'a> {
    /// `outer` is the indentation of the line that `node` starts on.
    fn find(&mut self, source: &Source<'a>, node: &Node<'_>, outer: &str) {
        let entries: Vec<(usize, &Node<'_>)> = match node {
            Node::Object(object) => {
                let between = object.properties.iter().map(|it| &source.text[it.name.end()..it.value.start()]);
                self.colon = self.colon.or(between.into_iter().find(|text| text.trim_matches(' ') == ":"));
                object.properties.iter().map(|member| (member.start(), &member.value)).collect()
            }
            Node::Array(array) => array.elements.iter().map(|item| (item.start(), item)).collect(),
            _ => return,
        };
        for (start, value) in entries {
            let start = source.comments_before(start);
            let (indentation, spaces) = (source.indentation(start), source.before_spaces(start));
            self.step = self.step.or(indentation.and_then(|text| text.strip_prefix(outer)));
            self.gap = self.gap.or(source.text[..spaces].ends_with(',').then(|| &source.text[spaces..start]));
            self.find(source, value, indentation.unwrap_or(outer));
        }
    }
}

impl<'a> Style<'a> {
    pub fn of(source: &Source<'a>, root: &Node<'_>) -> Self {
        let mut found = Examples::default();
        found.find(source, root, "");
        let is_compact =
            found.colon.map_or(found.gap.map_or(!has_line_end(source.text), str::is_empty), |it| it == ":");
        Self {
            newline: match source.text.find(['\r', '\n']).map(|at| &source.text.as_bytes()[at..]) {
                Some([b'\r', b'\n', ..]) => "\r\n",
                Some([b'\r', ..]) => "\r",
                _ => "\n",
            },
            step: found.step.unwrap_or("  "),
            colon: found.colon.unwrap_or(if is_compact { ":" } else { ": " }),
            gap: found.gap.unwrap_or(if is_compact { "" } else { " " }),
        }
    }

    /// A member or an item. With an `indentation`, which is that of its first line, each of its parts gets a line.
    pub fn entry(&self, name: Option<&str>, value: &dyn Data, indentation: Option<&str>) -> String {
        let name = name.map(|name| format!("{}{}", serde_json::Value::from(name), self.colon)).unwrap_or_default();
        let inner = indentation.map(|outer| format!("{outer}{}", self.step));
        let (inner, mut parts) = (inner.as_deref(), Vec::new());
        let (open, close) = match value.view() {
            View::Null => return name + "null",
            View::Bool(value) => return format!("{name}{value}"),
            View::Number(Num::Decimal(decimal)) => return format!("{name}{decimal}"),
            View::Number(number) => return format!("{name}{}", number.to_json()),
            View::Str(text) => return format!("{name}{}", serde_json::Value::from(text)),
            View::Array(array) => {
                parts.extend(array.iter().map(|item| self.entry(None, item, inner)));
                ('[', ']')
            }
            View::Object(object) => {
                object.each(|name, member| parts.push(self.entry(Some(name), member, inner)));
                ('{', '}')
            }
        };
        let Self { newline, gap, .. } = self;
        match indentation.zip(inner).filter(|_| !parts.is_empty()) {
            Some((outer, inner)) => {
                let parts = parts.join(&format!(",{newline}{inner}"));
                format!("{name}{open}{newline}{inner}{parts}{newline}{outer}{close}")
            }
            None => format!("{name}{open}{}{close}", parts.join(&format!(",{gap}"))),
        }
    }
}
