//! Looks at an object's members before they are read. It checks little, since all of them are read afterwards.

use super::tokens::{self, Step};
use crate::MAX_DEPTH;
use crate::read::Visit;
use crate::read::outline::Peek;
use crate::view::Kinds;

/// The start and the end of each array and object that has been skipped, in the text's order. Without them, a text
/// whose tags come last would cost its size times its depth.
#[derive(Default)]
pub(super) struct Skipped(Vec<(usize, usize)>);

impl Skipped {
    /// Shows `visit` the members of the object whose brace is just before `at`.
    pub(super) fn members(&mut self, text: &str, mut at: usize, visit: &mut Visit<'_>) -> Option<()> {
        let (bytes, mut is_first) = (text.as_bytes(), true);
        while let Step::Part(first, start) = tokens::step(bytes, at, std::mem::take(&mut is_first), b'}')? {
            let (name, end) = (first == b'"').then(|| tokens::string(text, start))??;
            let (first, start) = tokens::next(bytes, tokens::colon(bytes, end)?)?;
            let string = if first == b'"' { Some(tokens::string(text, start)?) } else { None };
            let value = match (&string, first) {
                (Some((string, _)), _) => Peek::Str(string),
                (_, b'{') => Peek::Other(Kinds::OBJECT),
                (_, b'[') => Peek::Other(Kinds::ARRAY),
                (_, b't' | b'f') => Peek::Other(Kinds::BOOLEAN),
                (_, b'n') => Peek::Other(Kinds::NULL),
                _ => Peek::Other(Kinds::NUMBER),
            };
            if visit(&name, value).is_break() {
                break;
            }
            at = match (string, first) {
                (Some((_, end)), _) => end,
                (_, b'{' | b'[') => self.container(bytes, start)?,
                _ => start + bytes.get(start..)?.iter().position(|byte| matches!(byte, b',' | b'}'))?,
            };
        }
        Some(())
    }

    /// The end of the array or object at `start`.
    fn container(&mut self, text: &[u8], start: usize) -> Option<usize> {
        match self.0.binary_search_by_key(&start, |&(start, _)| start) {
            Ok(known) => Some(self.0[known].1),
            Err(_) => {
                self.0.reserve(32);
                self.skip(text, start, 0)
            }
        }
    }

    fn skip(&mut self, text: &[u8], start: usize, depth: usize) -> Option<usize> {
        let (place, mut at) = (self.0.len(), start + 1);
        self.0.push((start, text.len()));
        loop {
            at = match text.get(at)? {
                b'"' => tokens::string_end(text, at)?,
                b'{' | b'[' if depth < MAX_DEPTH => self.skip(text, at, depth + 1)?,
                b'{' | b'[' => return None,
                b'}' | b']' => break,
                _ => at + 1,
            };
        }
        self.0[place].1 = at + 1;
        Some(at + 1)
    }
}
