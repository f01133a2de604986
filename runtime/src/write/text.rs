//! JSON text: the bytes that serde_json gives, and also the digits that it would round.
//!
//! serde_json spends half its time looking for escapes a byte at a time. Here a string with none is copied whole;
//! it still writes the others, and the numbers.

use std::convert::identity;

use serde_core::Serialize;

use crate::MAX_DEPTH;
use crate::error::Error;
use crate::num::Num;
use crate::overlap::Walk;
use crate::pattern::guarded;
use crate::view::{Data, Flow, Sink, View};

/// The body of every `to_json`.
pub fn to_json(value: &dyn Data) -> Result<String, Error> {
    write::<false>(value)
}

/// The body of every `to_json_pretty`.
pub(crate) fn to_json_pretty(value: &dyn Data) -> Result<String, Error> {
    write::<true>(value)
}

fn write<const PRETTY: bool>(value: &dyn Data) -> Result<String, Error> {
    let _walk = Walk::start();
    let mut text = TextSink::<PRETTY> { bytes: Vec::with_capacity(512), depth: 0 };
    let flow = guarded(|| Ok(text.value(value)), identity).ok();
    let written = flow.and_then(Flow::continue_value).and_then(|()| String::from_utf8(text.bytes).ok());
    written.ok_or_else(|| super::refusal(value))
}

struct TextSink<const PRETTY: bool> {
    bytes: Vec<u8>,
    depth: usize,
}

impl<const PRETTY: bool> TextSink<PRETTY> {
    fn value(&mut self, value: &dyn Data) -> Flow {
        let Ok(view) = value.checked_view() else { return Flow::Break(()) };
        match view {
            View::Null => self.by_serde_json(&()),
            View::Bool(value) => self.by_serde_json(&value),
            View::Number(Num::Unsigned(value)) => self.by_serde_json(&value),
            View::Number(Num::Signed(value)) => self.by_serde_json(&value),
            View::Number(Num::Float(value)) => self.by_serde_json(&value),
            View::Number(Num::Decimal(decimal)) => {
                self.bytes.extend_from_slice(decimal.to_string().as_bytes());
                Flow::Continue(())
            }
            View::Str(text) => self.string(text),
            View::Array(array) => self.enclosed(b'[', b']', |text| {
                array.iter().try_for_each(|item| {
                    text.new_line();
                    text.value(item).map_continue(|()| text.bytes.push(b','))
                })
            }),
            View::Object(object) => self.enclosed(b'{', b'}', |text| object.members(text)),
        }
    }

    /// `content` puts a comma after each item or member.
    #[inline]
    fn enclosed(&mut self, open: u8, close: u8, content: impl FnOnce(&mut Self) -> Flow) -> Flow {
        if self.depth >= MAX_DEPTH {
            return Flow::Break(());
        }
        self.bytes.push(open);
        self.depth += 1;
        content(self)?;
        self.depth -= 1;
        if self.bytes.pop_if(|last| *last == b',').is_some() {
            self.new_line();
        }
        self.bytes.push(close);
        Flow::Continue(())
    }

    #[inline(always)]
    fn new_line(&mut self) {
        if PRETTY {
            self.bytes.push(b'\n');
            self.bytes.resize(self.bytes.len() + 2 * self.depth, b' ');
        }
    }

    #[inline(always)]
    fn string(&mut self, text: &str) -> Flow {
        if has_escapes(text.as_bytes()) {
            return self.by_serde_json(text);
        }
        self.bytes.push(b'"');
        self.bytes.extend_from_slice(text.as_bytes());
        self.bytes.push(b'"');
        Flow::Continue(())
    }

    #[inline(never)]
    fn by_serde_json(&mut self, value: &(impl Serialize + ?Sized)) -> Flow {
        serde_json::to_writer(&mut self.bytes, value).map_or(Flow::Break(()), Flow::Continue)
    }

    #[inline(always)]
    fn member(&mut self, name: &str, value: impl FnOnce(&mut Self) -> Flow) -> Flow {
        self.new_line();
        self.string(name)?;
        self.bytes.push(b':');
        if PRETTY {
            self.bytes.push(b' ');
        }
        value(self)?;
        self.bytes.push(b',');
        Flow::Continue(())
    }
}

impl<'a, const PRETTY: bool> Sink<'a> for TextSink<PRETTY> {
    fn put(&mut self, name: &'a str, value: &'a dyn Data) -> Flow {
        self.member(name, |out| out.value(value))
    }

    fn put_text(&mut self, name: &'a str, text: &'a str, _: &'a dyn Data) -> Flow {
        self.member(name, |out| out.string(text))
    }
}

#[inline(always)]
fn has_escapes(bytes: &[u8]) -> bool {
    crate::pattern::any_byte(bytes, |byte| (byte < b' ') | (byte == b'"') | (byte == b'\\'))
}
