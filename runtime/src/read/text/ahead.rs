//! Looks at an object's members before they are read. It checks little, since all of them are read afterwards.

use std::ops::ControlFlow;

use super::tokens::{self, Step};
use crate::MAX_DEPTH;
use crate::read::input::{Peek, Visit};
use crate::shape::Kind;

/// What earlier looks have found.
#[derive(Default)]
pub(super) struct Ahead {
    /// The start and the end of each array and object that has been skipped, in the text's order. Without them, a text
    /// whose tags come last would cost its size times its depth.
    skipped: Vec<(usize, usize)>,
    /// The object of the last look, and the member that ended it. Nested unions mostly go by the same one.
    last: (usize, usize),
}

impl Ahead {
    /// Shows `visit` the members of the object whose brace is just before `object`.
    pub(super) fn members(&mut self, text: &str, object: usize, visit: &mut Visit<'_>) -> Option<()> {
        if self.last.0 == object && show(text, self.last.1, visit)?.is_break() {
            return Some(());
        }
        let (bytes, mut at) = (text.as_bytes(), object);
        while let Step::Part(first, member) = tokens::step(bytes, at, at == object, b'}')? {
            at = match (first == b'"').then(|| show(text, member, visit))?? {
                ControlFlow::Break(()) => {
                    self.last = (object, member);
                    break;
                }
                ControlFlow::Continue(Resume::After(end)) => end,
                ControlFlow::Continue(Resume::Container(start)) => self.container(bytes, start)?,
                ControlFlow::Continue(Resume::Word(start)) => {
                    start + bytes.get(start..)?.iter().position(|byte| matches!(byte, b',' | b'}'))?
                }
            };
        }
        Some(())
    }

    /// The end of the array or object at `start`.
    fn container(&mut self, text: &[u8], start: usize) -> Option<usize> {
        match self.skipped.binary_search_by_key(&start, |&(start, _)| start) {
            Ok(known) => Some(self.skipped[known].1),
            Err(_) => {
                self.skipped.reserve(32);
                self.skip(text, start, 0)
            }
        }
    }

    fn skip(&mut self, text: &[u8], start: usize, depth: usize) -> Option<usize> {
        let (place, mut at) = (self.skipped.len(), start + 1);
        self.skipped.push((start, text.len()));
        loop {
            at = match text.get(at)? {
                b'"' => tokens::string_end(text, at)?,
                b'{' | b'[' if depth < MAX_DEPTH => self.skip(text, at, depth + 1)?,
                b'{' | b'[' => return None,
                b'}' | b']' => break,
                _ => at + 1,
            };
        }
        self.skipped[place].1 = at + 1;
        Some(at + 1)
    }
}

/// Where a look goes on after a member has been shown: at the end of a string, or at a value to be skipped.
enum Resume {
    After(usize),
    Container(usize),
    Word(usize),
}

/// Shows `visit` the member whose key starts at `quote`.
#[inline(always)]
fn show(text: &str, quote: usize, visit: &mut Visit<'_>) -> Option<ControlFlow<(), Resume>> {
    let (name, end) = tokens::string(text, quote)?;
    let (first, start) = tokens::next(text.as_bytes(), tokens::colon(text.as_bytes(), end)?)?;
    let (kind, rest) = match first {
        b'"' => {
            let (string, end) = tokens::string(text, start)?;
            return Some(visit(&name, Peek::Str(&string)).map_continue(|()| Resume::After(end)));
        }
        b'{' => (Kind::Object, Resume::Container(start)),
        b'[' => (Kind::Array, Resume::Container(start)),
        b't' | b'f' => (Kind::Boolean, Resume::Word(start)),
        b'n' => (Kind::Null, Resume::Word(start)),
        _ => (Kind::Number, Resume::Word(start)),
    };
    Some(visit(&name, Peek::Other(kind)).map_continue(|()| rest))
}
