//! Inputs straight from JSON text.
//!
//! The scanner explains nothing. Where the text is not JSON it gives up, no later than serde_json would stop.

use super::ahead::Ahead;
use super::tokens::{self, Step};
use crate::MAX_DEPTH;
use crate::error::Error;
use crate::number::Num;
use crate::read::context::Context;
use crate::read::fields::Key;
use crate::read::input::{Fields, Input, Items, Members, Reader, Visit, unreadable};
use crate::shape::names::{Ends, Entry};

/// Most strings with an escape fit so many bytes, so that their buffer is allocated once.
const ROOM_FOR_ESCAPED: usize = 1000;

/// Why a scan has no outcome.
pub(super) enum Unsettled {
    /// The text is not JSON, or is nested too deep.
    GaveUp,
    /// It failed after a guess, which may be the cause.
    Guessed,
}

/// Hands the one value in `text` to `reader`.
#[inline]
pub(super) fn scan(text: &str, may_guess: bool, reader: &mut dyn Reader) -> Result<Result<(), Error>, Unsettled> {
    let mut scanner = Scanner { text, may_guess, ..Scanner::default() };
    let outcome = scanner.value(0, reader, &mut Context::new());
    let is_space = |byte: &u8| matches!(byte, b' ' | b'\n' | b'\r' | b'\t');
    let is_at_end = || text.as_bytes().get(scanner.at..).is_some_and(|rest| rest.iter().all(is_space));
    match outcome {
        _ if scanner.has_given_up => Err(Unsettled::GaveUp),
        Ok(()) if !is_at_end() => Err(Unsettled::GaveUp),
        Err(_) if scanner.has_guessed => Err(Unsettled::Guessed),
        settled => Ok(settled),
    }
}

#[derive(Default)]
struct Scanner<'t> {
    text: &'t str,
    at: usize,
    depth: usize,
    has_given_up: bool,
    may_guess: bool,
    has_guessed: bool,
    ahead: Ahead,
    unescaped: String,
}

impl Scanner<'_> {
    #[cold]
    fn give_up(&mut self) -> Error {
        (self.has_given_up, self.at) = (true, self.text.len());
        unreadable()
    }

    #[inline(always)]
    fn value(&mut self, at: usize, reader: &mut dyn Reader, cx: &mut Context) -> Result<(), Error> {
        match tokens::next(self.text.as_bytes(), at) {
            Some((first, at)) => self.value_at(first, at, reader, cx),
            None => Err(self.give_up()),
        }
    }

    /// Most values are plain strings or booleans, so only those are read in line.
    #[inline(always)]
    fn value_at(&mut self, first: u8, at: usize, reader: &mut dyn Reader, cx: &mut Context) -> Result<(), Error> {
        if first == b'"'
            && let Some((text, end)) = tokens::plain_string(self.text, at)
        {
            self.at = end;
            return reader.accept(Input::Str(text), cx);
        }
        if let Some((value, end)) = tokens::boolean(self.text.as_bytes(), first, at) {
            self.at = end;
            return reader.accept(Input::Bool(value), cx);
        }
        match first {
            b'{' => self.object(at, reader, cx),
            b'[' => self.array(at, reader, cx),
            _ => self.scalar(first, at, reader, cx),
        }
    }

    #[inline(never)]
    fn scalar(&mut self, first: u8, at: usize, reader: &mut dyn Reader, cx: &mut Context) -> Result<(), Error> {
        let bytes = self.text.as_bytes();
        let scalar = match first {
            b'"' => return self.escaped_string(at, reader, cx),
            b'n' => tokens::word(bytes, at, b"null").map(|end| (Input::Null, end)),
            _ => match tokens::number(self.text, at) {
                Some((Some(short), end)) => Some((Input::Number(short), end)),
                Some((None, end)) => Some((Input::Number(Num::parse_json(&self.text[at..end])?), end)),
                None => None,
            },
        };
        let Some((input, end)) = scalar else { return Err(self.give_up()) };
        self.at = end;
        reader.accept(input, cx)
    }

    #[inline(never)]
    fn escaped_string(&mut self, at: usize, reader: &mut dyn Reader, cx: &mut Context) -> Result<(), Error> {
        self.unescaped.clear();
        self.unescaped.reserve(ROOM_FOR_ESCAPED.min(self.text.len() - at));
        let Some(end) = tokens::unescape(self.text, at, &mut self.unescaped) else { return Err(self.give_up()) };
        self.at = end;
        reader.accept(Input::Str(&self.unescaped), cx)
    }

    #[inline(never)]
    fn object(&mut self, at: usize, reader: &mut dyn Reader, cx: &mut Context) -> Result<(), Error> {
        self.nested(at, cx, |scanner, cx| {
            reader.accept(Input::Object(&mut TextMembers { scanner, name: Name::default(), is_first: true }), cx)
        })
    }

    #[inline(never)]
    fn array(&mut self, at: usize, reader: &mut dyn Reader, cx: &mut Context) -> Result<(), Error> {
        self.nested(at, cx, |scanner, cx| reader.accept(Input::Array(&mut TextItems { scanner, index: Some(0) }), cx))
    }

    #[inline(always)]
    fn nested(
        &mut self,
        bracket: usize,
        cx: &mut Context,
        read: impl FnOnce(&mut Self, &mut Context) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if let Err(error) = cx.expect_room_at(self.depth) {
            return Err(if self.depth >= MAX_DEPTH { self.give_up() } else { error });
        }
        (self.at, self.depth) = (bracket + 1, self.depth + 1);
        let outcome = read(self, cx);
        self.depth -= 1;
        outcome
    }

    /// The first byte and the offset of the next member or item, if there is one.
    #[inline(always)]
    fn part(&mut self, is_first: bool, closing: u8) -> Option<(u8, usize)> {
        match tokens::step(self.text.as_bytes(), self.at, is_first, closing) {
            Some(Step::Part(first, at)) => return Some((first, at)),
            Some(Step::End(end)) => self.at = end,
            None => drop(self.give_up()),
        }
        None
    }
}

struct TextItems<'s, 't> {
    scanner: &'s mut Scanner<'t>,
    /// `None` past the end.
    index: Option<usize>,
}

impl Items for TextItems<'_, '_> {
    #[inline(always)]
    fn next(&mut self, reader: &mut dyn Reader, cx: &mut Context) -> Result<bool, Error> {
        let Some(index) = self.index.take() else { return Ok(false) };
        let Some((first, at)) = self.scanner.part(index == 0, b']') else { return Ok(false) };
        self.index = Some(index + 1);
        self.scanner.value_at(first, at, reader, cx).map_err(|error| error.at_index(index))?;
        Ok(true)
    }
}

struct TextMembers<'s, 't> {
    scanner: &'s mut Scanner<'t>,
    name: Name<'t>,
    is_first: bool,
}

/// The current key. A `Cow` would be tested for a buffer to free at every member.
#[derive(Default)]
struct Name<'t> {
    plain: Option<&'t str>,
    unescaped: String,
}

impl<'t> Name<'t> {
    /// Reads the key at `at`, and gives it with the offset after its colon.
    #[inline(always)]
    fn read(&mut self, text: &'t str, first: u8, at: usize) -> Option<(&str, usize)> {
        let (name, end) = match (first == b'"').then(|| tokens::plain_string(text, at))? {
            Some((plain, end)) => (*self.plain.insert(plain), end),
            None => self.unescape(text, at)?,
        };
        Some((name, tokens::colon(text.as_bytes(), end)?))
    }

    #[cold]
    fn unescape(&mut self, text: &str, at: usize) -> Option<(&str, usize)> {
        self.plain = None;
        self.unescaped.clear();
        let end = tokens::unescape(text, at, &mut self.unescaped)?;
        Some((&self.unescaped, end))
    }

    #[inline]
    fn as_str(&self) -> &str {
        self.plain.unwrap_or(&self.unescaped)
    }
}

impl Members for TextMembers<'_, '_> {
    fn key(&mut self) -> Option<&str> {
        let (first, at) = self.scanner.part(std::mem::take(&mut self.is_first), b'}')?;
        let Some((name, colon)) = self.name.read(self.scanner.text, first, at) else {
            self.scanner.give_up();
            return None;
        };
        self.scanner.at = colon;
        Some(name)
    }

    fn current(&self) -> &str {
        self.name.as_str()
    }

    #[inline]
    fn value(&mut self, reader: &mut dyn Reader, cx: &mut Context) -> Result<(), Error> {
        self.scanner.value(self.scanner.at, reader, cx).map_err(|error| error.within(self.name.as_str()))
    }

    /// The expected key is compared with the text, and need not be scanned.
    fn read_fields(&mut self, fields: &mut Fields<'_, '_>, cx: &mut Context) -> Result<bool, Error> {
        // Locals stay in registers, or at least need no chain of loads.
        let Self { scanner, name, is_first } = self;
        let (scanner, mut is_first) = (&mut **scanner, std::mem::take(is_first));
        let (text, index, mut expected) = (scanner.text, &fields.progress.keys.index, fields.progress.expected);
        let entries = &*index.entries;
        while let Some((first, at)) = scanner.part(std::mem::take(&mut is_first), b'}') {
            let (place, entry, colon) = match entries.get(expected) {
                Some(entry) if entry.starts(text.as_bytes().get(at..).unwrap_or_default()) => {
                    (expected, entry, at + entry.written.len())
                }
                _ => {
                    let Some((key, colon)) = name.read(text, first, at) else { return Err(scanner.give_up()) };
                    // With no escape and no space, the key is in the text as it is.
                    let in_text = text.as_bytes().get(at + 1..).filter(|_| colon == at + key.len() + 3);
                    let ends = in_text.and_then(|it| Ends::at_start_of(it, key.len()));
                    let Some(place) = index.find_by(ends.unwrap_or_else(|| Ends::of(key)), key) else {
                        scanner.at = colon;
                        return Ok(true);
                    };
                    (place, &entries[place], colon)
                }
            };
            expected = place + 1;
            scanner.value(colon, fields.reader_of(entry, place), cx).map_err(|error| error.within(entry.name))?;
        }
        Ok(false)
    }

    /// As `read_fields`, for two lists of keys. Nothing says where the few keys of the cases come among the others.
    fn read_fields_beside(
        &mut self,
        cases: &mut Fields<'_, '_>,
        record: &mut Fields<'_, '_>,
        cx: &mut Context,
    ) -> Result<bool, Error> {
        if !cases.progress.keys.are_few() {
            return Ok(self.key().is_some());
        }
        let Self { scanner, name, is_first } = self;
        let (scanner, mut is_first) = (&mut **scanner, std::mem::take(is_first));
        let (of_cases, of_record) = (&*cases.progress.keys.index.entries, &*record.progress.keys.index.entries);
        let text = scanner.text;
        while let Some((first, at)) = scanner.part(std::mem::take(&mut is_first), b'}') {
            let (rest, expected) = (text.as_bytes().get(at..).unwrap_or_default(), record.progress.expected);
            let is_next = |entry: &Entry<Key>| entry.starts(rest);
            let (entry, reader) = if of_record.get(expected).is_some_and(is_next) {
                (&of_record[expected], record.reader_of(&of_record[expected], expected))
            } else if let Some(place) = of_cases.iter().position(is_next) {
                (&of_cases[place], cases.reader_of(&of_cases[place], place))
            } else {
                let Some((_, colon)) = name.read(text, first, at) else { return Err(scanner.give_up()) };
                scanner.at = colon;
                return Ok(true);
            };
            scanner.value(at + entry.written.len(), reader, cx).map_err(|error| error.within(entry.name))?;
        }
        Ok(false)
    }

    fn look_ahead(&mut self, visit: &mut Visit<'_>) -> Option<()> {
        if !self.guess() {
            return None;
        }
        let scanner = &mut *self.scanner;
        scanner.ahead.members(scanner.text, scanner.at, visit).or_else(|| {
            scanner.give_up();
            None
        })
    }

    fn guess(&mut self) -> bool {
        self.scanner.has_guessed = self.scanner.may_guess;
        self.scanner.may_guess
    }
}
