//! Cuts a stream of bytes into JSON Lines or server-sent events, and writes those.

use super::descriptor::{Body, Codec};
use super::fault::misspelled;
use super::text::{json, not_utf8, text, typed};
use crate::error::Error;
use crate::shape::Kinds;
use crate::value::{Node, NodeMember};
use crate::write::text::to_json;

/// The most bytes of one item. An image in an event may take several megabytes.
const MAX_ITEM: usize = 64 << 20;

/// What starts each item of RFC 7464.
const RECORD_SEPARATOR: u8 = 0x1e;

/// The fields of an event besides its data.
const FIELDS: [&str; 3] = ["event", "id", "retry"];

/// The item that has begun.
#[derive(Clone, Default)]
pub(super) struct Frames {
    line: Vec<u8>,
    /// Whether the last byte was a carriage return, so that a line feed next ends no other line.
    is_after_return: bool,
    /// The event's data so far, with a line feed after each line.
    data: Vec<u8>,
    fields: Vec<NodeMember>,
    /// How many bytes it has had. Past the limit they are not kept.
    size: usize,
}

impl Frames {
    /// The items that end in `chunk`.
    pub fn feed(&mut self, body: &Body, mut chunk: &[u8]) -> Vec<Result<Node, Error>> {
        let mut items = Vec::new();
        while !chunk.is_empty() {
            if std::mem::take(&mut self.is_after_return) {
                chunk = chunk.strip_prefix(b"\n").unwrap_or(chunk);
            }
            let end = match body.codec {
                Codec::Lines => memchr::memchr(b'\n', chunk),
                Codec::Sequence => memchr::memchr2(b'\n', RECORD_SEPARATOR, chunk),
                _ => memchr::memchr2(b'\n', b'\r', chunk),
            };
            let (part, rest) = chunk.split_at(end.unwrap_or(chunk.len()));
            self.size = self.size.saturating_add(part.len() + usize::from(!part.is_empty() && end.is_some()));
            // One byte shows that the line is not blank.
            let kept =
                if self.size <= MAX_ITEM { part.len() } else { part.len().min(usize::from(self.line.is_empty())) };
            self.line.extend(&part[..kept]);
            let Some((&mark, rest)) = rest.split_first() else { break };
            (self.is_after_return, chunk) = (mark == b'\r', rest);
            items.extend(self.end_line(body, mark));
        }
        items
    }

    pub fn finish(&mut self, body: &Body) -> Option<Result<Node, Error>> {
        if matches!(body.codec, Codec::Lines | Codec::Sequence) {
            return self.end_line(body, RECORD_SEPARATOR);
        }
        let Self { line, data, .. } = std::mem::take(self);
        let is_end = [&line[..], &data[..]].concat().trim_ascii_end().ends_with(b"[DONE]");
        let is_cut = !data.is_empty() || line.starts_with(b"data");
        (is_cut && !is_end).then(|| Err(misspelled("the stream ends inside an event")))
    }

    fn end_line(&mut self, body: &Body, mark: u8) -> Option<Result<Node, Error>> {
        let is_last = match body.codec {
            Codec::Lines => true,
            // An item there may have several lines, of which only the last starts with no space and opens nothing.
            Codec::Sequence if mark == b'\n' && self.size <= MAX_ITEM && is_open(&self.line) => {
                self.line.push(b'\n');
                return None;
            }
            Codec::Sequence => true,
            _ => self.line.is_empty(),
        };
        let line = std::mem::take(&mut self.line);
        if !is_last {
            return self.add_field(&line).err().map(Err);
        }
        let Self { data, fields, size, .. } =
            std::mem::replace(self, Self { is_after_return: self.is_after_return, ..Self::default() });
        if size > MAX_ITEM {
            return Some(Err(misspelled(format_args!("this item is larger than the limit of {} MiB", MAX_ITEM >> 20))));
        }
        match body.codec {
            Codec::Lines | Codec::Sequence if line.trim_ascii().is_empty() => None,
            Codec::Lines | Codec::Sequence => Some(json(&line)),
            _ => event(body, data.strip_suffix(b"\n")?, fields),
        }
    }

    fn add_field(&mut self, line: &[u8]) -> Result<(), Error> {
        let line = line.strip_prefix(b"\xef\xbb\xbf").unwrap_or(line);
        let (name, value) = line.split_at(memchr::memchr(b':', line).unwrap_or(line.len()));
        let value = value.strip_prefix(b": ").or(value.strip_prefix(b":")).unwrap_or(value);
        if name == b"data" && self.size <= MAX_ITEM {
            self.data.extend(value.iter().chain(b"\n"));
        } else if let Some(name) = FIELDS.into_iter().find(|field| field.as_bytes() == name) {
            let value = std::str::from_utf8(value).map_err(|_| not_utf8())?;
            self.fields.retain(|(other, _)| other != name);
            self.fields.push((name.into(), Node::Str(value.into())));
        }
        Ok(())
    }
}

/// Whether `text` is JSON in several lines, of which more are to come.
fn is_open(text: &[u8]) -> bool {
    let last = &text[memchr::memrchr(b'\n', text).map_or(0, |end| end + 1)..];
    last.first().is_some_and(u8::is_ascii_whitespace)
        || [b",", b"{", b"[", b":"].iter().any(|end| last.trim_ascii_end().ends_with(*end))
}

fn event(body: &Body, data: &[u8], mut fields: Vec<NodeMember>) -> Option<Result<Node, Error>> {
    let text = std::str::from_utf8(data).map(|text| Node::Str(text.into())).map_err(|_| not_utf8());
    Some(match body.codec {
        // Many servers end a stream of JSON with this, and some keep it open with empty events.
        Codec::EventData if data == b"[DONE]" || data.is_empty() => return None,
        Codec::EventData => json(data),
        Codec::EventText => text,
        _ => text.map(|text| {
            let outline = body.outline.member("data");
            let parsed = json(data).ok().filter(|value| value.as_str().is_none() && outline.has(Kinds::of(value)));
            fields = fields
                .drain(..)
                .map(|(name, value)| (name.clone(), typed(value, body.outline.member(&name))))
                .collect();
            fields.push(("data".into(), parsed.unwrap_or(text)));
            Node::Object(fields)
        }),
    })
}

/// One item, with what ends it.
pub(super) fn write(body: &Body, item: &Node) -> Result<String, Error> {
    let data = match body.codec {
        Codec::Lines => return Ok(to_json(item)? + "\n"),
        Codec::Sequence => return Ok(format!("{}{}\n", char::from(RECORD_SEPARATOR), to_json(item)?)),
        Codec::EventData => to_json(item)?,
        Codec::EventText => text(item)?,
        _ => item.get("data").map_or(Ok(String::new()), text)?,
    };
    let (mut head, fields) = (String::new(), if body.codec == Codec::Events { &FIELDS[..] } else { &[] });
    for name in fields {
        let Some(value) = item.get(name).map(text).transpose()? else { continue };
        if value.contains(['\r', '\n']) {
            return Err(misspelled("this cannot have a line end").within(name));
        }
        head += &format!("{name}: {value}\n");
    }
    if data.contains('\r') {
        return Err(misspelled("the data of an event cannot have a carriage return"));
    }
    Ok(format!("{head}data: {}\n\n", data.replace('\n', "\ndata: ")))
}
