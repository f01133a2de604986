//! JSON text: the bytes that serde_json gives, and also the digits that it would round.
//!
//! serde_json spends half its time looking for escapes a byte at a time. Here a string with none is copied whole;
//! it still writes the others, and the floats.

use std::fmt;

use serde_core::Serialize;

use crate::check::validate;
use crate::error::{Error, Rule};
use crate::number::Num;
use crate::shape::Member;
use crate::value::{Data, Flow, Sink, Values, View, Walk, put_each};

/// The body of every `to_json`.
pub fn to_json(value: &dyn Data) -> Result<String, Error> {
    write::<false>(value)
}

/// The body of every `to_json_pretty`.
pub fn to_json_pretty(value: &dyn Data) -> Result<String, Error> {
    write::<true>(value)
}

/// Shows a string with no quotes, and any other scalar as JSON has it.
pub fn display_scalar(value: &dyn Data, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    match value.view() {
        View::Str(text) => f.pad(text),
        View::Number(number) => fmt::Display::fmt(&number, f),
        View::Bool(value) => fmt::Display::fmt(&value, f),
        _ => f.write_str(&to_json(value).unwrap_or_default()),
    }
}

fn write<const PRETTY: bool>(value: &dyn Data) -> Result<String, Error> {
    let mut sink = TextSink::<PRETTY> { text: String::with_capacity(512), scratch: Vec::new(), walk: Walk::default() };
    if sink.item(value).is_continue() { Ok(sink.text) } else { Err(refusal(value)) }
}

/// Why `value` could not be written.
#[cold]
fn refusal(value: &dyn Data) -> Error {
    validate(value).err().unwrap_or_else(|| Error::new(Rule::Custom, "the value changed while it was written"))
}

struct TextSink<const PRETTY: bool> {
    text: String,
    /// What serde_json has written last.
    scratch: Vec<u8>,
    /// At the members or items that are being written.
    walk: Walk,
}

impl<const PRETTY: bool> TextSink<PRETTY> {
    #[inline(always)]
    fn item(&mut self, value: &dyn Data) -> Flow {
        let mut walk = self.walk;
        match value.checked_view(&mut walk) {
            Ok(View::Str(text)) => self.string(text),
            Ok(ref view) => self.value(view, walk),
            Err(_) => Flow::Break(()),
        }
    }

    fn value(&mut self, view: &View<'_>, walk: Walk) -> Flow {
        match *view {
            View::Null => self.word("null"),
            View::Bool(value) => self.word(if value { "true" } else { "false" }),
            View::Number(Num::Unsigned(value)) => self.word(itoa::Buffer::new().format(value)),
            View::Number(Num::Signed(value)) => self.word(itoa::Buffer::new().format(value)),
            View::Number(Num::Float(value)) => self.by_serde_json(&value),
            View::Number(Num::Decimal(decimal)) => self.word(&decimal.to_string()),
            View::Str(text) => self.string(text),
            View::Array(array) => self.enclosed(['[', ']'], walk, |text| {
                array.iter().try_for_each(|item| {
                    text.new_line();
                    text.item(item)?;
                    text.word(",")
                })
            }),
            View::Object(object) => self.enclosed(['{', '}'], walk, |text| object.members(text)),
        }
    }

    #[inline(always)]
    fn member(&mut self, name: &str, has_escapes: bool, value: impl FnOnce(&mut Self) -> Flow) -> Flow {
        self.new_line();
        if has_escapes {
            self.by_serde_json(name)?;
            self.word(if PRETTY { ": " } else { ":" })?;
        } else {
            self.text.push('"');
            self.text.push_str(name);
            self.word(if PRETTY { "\": " } else { "\":" })?;
        }
        value(self)?;
        self.word(",")
    }

    #[inline]
    fn word(&mut self, word: &str) -> Flow {
        self.text.push_str(word);
        Flow::Continue(())
    }

    /// `content` puts a comma after each item or member.
    #[inline]
    fn enclosed(&mut self, [open, close]: [char; 2], walk: Walk, content: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let Ok(inner) = walk.inner() else { return Flow::Break(()) };
        let outer = std::mem::replace(&mut self.walk, inner);
        self.text.push(open);
        content(self)?;
        self.walk = outer;
        if self.text.ends_with(',') {
            self.text.truncate(self.text.len() - 1);
            self.new_line();
        }
        self.text.push(close);
        Flow::Continue(())
    }

    #[inline(always)]
    fn new_line(&mut self) {
        if PRETTY {
            self.text.push('\n');
            self.text.extend(std::iter::repeat_n("  ", self.walk.depth as usize));
        }
    }

    #[inline(always)]
    fn string(&mut self, text: &str) -> Flow {
        if has_escapes(text.as_bytes()) {
            return self.by_serde_json(text);
        }
        self.text.push('"');
        self.text.push_str(text);
        self.text.push('"');
        Flow::Continue(())
    }

    #[inline(never)]
    fn by_serde_json(&mut self, value: &(impl Serialize + ?Sized)) -> Flow {
        self.scratch.clear();
        let Ok(()) = serde_json::to_writer(&mut self.scratch, value) else { return Flow::Break(()) };
        let Ok(written) = std::str::from_utf8(&self.scratch) else { return Flow::Break(()) };
        self.text.push_str(written);
        Flow::Continue(())
    }
}

impl<'a, const PRETTY: bool> Sink<'a> for TextSink<PRETTY> {
    #[inline(always)]
    fn put(&mut self, name: &'a str, value: &'a dyn Data) -> Flow {
        self.member(name, has_escapes(name.as_bytes()), |sink| sink.item(value))
    }

    #[inline(always)]
    fn put_declared(&mut self, member: &'static Member, value: &'a dyn Data) -> Flow {
        self.member(member.key, member.has_escapes, |sink| sink.item(value))
    }

    #[inline(always)]
    fn put_text(&mut self, member: &'static Member, text: &'a str, _: &'a dyn Data) -> Flow {
        self.member(member.key, member.has_escapes, |sink| sink.string(text))
    }

    fn put_all(&mut self, members: &'static [Member], values: Values<'_, 'a>) -> Flow {
        put_each(members, values, self)
    }
}

#[inline(always)]
fn has_escapes(bytes: &[u8]) -> bool {
    crate::pattern::any_byte(bytes, |byte| (byte < b' ') | (byte == b'"') | (byte == b'\\'))
}
