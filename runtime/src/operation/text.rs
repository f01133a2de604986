//! JSON values as the text of a URL, a header or a form, which has no types and at most one level.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::descriptor::Outline;
use super::fault::misspelled;
use crate::error::Error;
use crate::read::text::exactly;
use crate::shape::Kinds;
use crate::value::Node;
use crate::write::text::to_json;

/// All but what RFC 3986 leaves unreserved.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// For `allowReserved`. `&`, `+`, `=` and `#` would still end or change the value.
const ESCAPED_BESIDE_RESERVED: &AsciiSet = &ESCAPED
    .remove(b':')
    .remove(b'/')
    .remove(b'?')
    .remove(b'[')
    .remove(b']')
    .remove(b'@')
    .remove(b'!')
    .remove(b'$')
    .remove(b'\'')
    .remove(b'(')
    .remove(b')')
    .remove(b'*')
    .remove(b',')
    .remove(b';');

/// How a place keeps its own punctuation apart from a value's.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Escape {
    Path,
    /// There a `+` is a space too.
    Query,
    ReservedQuery,
    /// A header has no way to.
    None,
}

impl Escape {
    pub fn encode(self, text: &str) -> String {
        match self {
            Self::Path | Self::Query => utf8_percent_encode(text, ESCAPED).to_string(),
            Self::ReservedQuery => utf8_percent_encode(text, ESCAPED_BESIDE_RESERVED).to_string(),
            Self::None => text.to_owned(),
        }
    }

    pub fn decode(self, raw: &str) -> Result<String, Error> {
        let raw = match self {
            Self::Path => raw,
            Self::Query | Self::ReservedQuery => &raw.replace('+', " "),
            Self::None => return Ok(raw.to_owned()),
        };
        percent_decode_str(raw).decode_utf8().map(Into::into).map_err(|_| not_utf8())
    }
}

pub(super) fn not_utf8() -> Error {
    misspelled("this is not UTF-8")
}

/// One level of a value.
#[derive(PartialEq)]
pub(super) enum Flat {
    Scalar(String),
    List(Vec<String>),
    Pairs(Vec<(String, String)>),
}

/// A string as it is, and any other value as JSON.
pub(super) fn text(value: &Node) -> Result<String, Error> {
    value.as_str().map_or_else(|| to_json(value), |text| Ok(text.to_owned()))
}

impl Flat {
    /// A member that is null counts as absent, as in RFC 6570.
    pub fn of(value: &Node) -> Result<Self, Error> {
        Ok(match value {
            Node::Array(items) => Self::List(items.iter().map(text).collect::<Result<_, _>>()?),
            Node::Object(members) => {
                let defined = members.iter().filter(|(_, member)| !matches!(member, Node::Null));
                Self::Pairs(defined.map(|(name, it)| Ok((name.to_string(), text(it)?))).collect::<Result<_, Error>>()?)
            }
            scalar => Self::Scalar(text(scalar)?),
        })
    }

    /// With `separator` between items, and `assign` between a name and its value.
    pub fn joined(&self, separator: &str, assign: &str, encode: impl Fn(&str) -> String) -> String {
        match self {
            Self::Scalar(text) => encode(text),
            Self::List(items) => Vec::from_iter(items.iter().map(|item| encode(item))).join(separator),
            Self::Pairs(pairs) => {
                Vec::from_iter(pairs.iter().map(|(name, value)| encode(name) + assign + &encode(value))).join(separator)
            }
        }
    }

    /// The other way. `kinds` says whether it is an array or an object.
    pub fn split(raw: &str, kinds: Kinds, separator: &str, assign: &str, escape: Escape) -> Result<Self, Error> {
        if kinds != Kinds::ARRAY && kinds != Kinds::OBJECT {
            return escape.decode(raw).map(Self::Scalar);
        }
        let mut pieces: Vec<&str> = if raw.is_empty() { Vec::new() } else { raw.split(separator).collect() };
        if escape == Escape::None {
            pieces.iter_mut().for_each(|piece| *piece = piece.trim_matches([' ', '\t']));
        }
        if kinds == Kinds::ARRAY {
            return pieces.into_iter().map(|piece| escape.decode(piece)).collect::<Result<_, _>>().map(Self::List);
        }
        let pairs: Option<Vec<(&str, &str)>> = match separator == assign {
            true => pieces.chunks(2).map(|pair| Some((pair[0], *pair.get(1)?))).collect(),
            false => pieces.into_iter().map(|piece| piece.split_once(assign)).collect(),
        };
        let pairs = pairs.ok_or_else(|| misspelled("this has to be names with their values, and one has none"))?;
        let decoded = pairs.into_iter().map(|(name, value)| Ok((escape.decode(name)?, escape.decode(value)?)));
        decoded.collect::<Result<_, Error>>().map(Self::Pairs)
    }

    /// [`split`](Self::split) as the schema has it. Of several types, the first that the text can be.
    pub fn read(raw: &str, outline: &Outline, separator: &str, assign: &str, escape: Escape) -> Result<Node, Error> {
        let split = |kinds| Self::split(raw, kinds, separator, assign, escape);
        let flat = if outline.has(Kinds::ARRAY) && (!outline.may_be_scalar() || raw.contains(separator)) {
            split(Kinds::ARRAY)
        } else if outline.has(Kinds::OBJECT) && !outline.may_be_scalar() {
            split(Kinds::OBJECT)
        } else if outline.has(Kinds::OBJECT) && !raw.is_empty() {
            split(Kinds::OBJECT).or_else(|_| split(Kinds::STRING))
        } else {
            split(Kinds::STRING)
        };
        let string = |text: String| Node::Str(text.into());
        Ok(match flat? {
            Self::Scalar(text) => string(text),
            Self::List(items) => Node::Array(items.into_iter().map(string).collect()),
            Self::Pairs(pairs) => {
                Node::Object(pairs.into_iter().map(|(name, value)| (name.into(), string(value))).collect())
            }
        })
    }

    /// [`joined`](Self::joined), unless that would be read back as another value.
    pub fn write(
        &self,
        separator: &str,
        assign: &str,
        escape: Escape,
        encode: impl Fn(&str) -> String,
    ) -> Result<String, Error> {
        let kinds = match self {
            Self::Scalar(_) => Kinds::STRING,
            Self::List(_) => Kinds::ARRAY,
            Self::Pairs(_) => Kinds::OBJECT,
        };
        let raw = self.joined(separator, assign, encode);
        if Self::split(&raw, kinds, separator, assign, escape).as_ref() == Ok(self) {
            return Ok(raw);
        }
        Err(misspelled(format_args!("this cannot be sent in its style, where `{separator}` parts the items")))
    }
}

/// `value`, whose scalars are all strings, with the types that `outline` has for them.
pub(super) fn typed(value: Node, outline: &Outline) -> Node {
    match value {
        Node::Str(text) => from_text(&text, outline).unwrap_or(Node::Str(text)),
        Node::Array(items) => Node::Array(items.into_iter().map(|item| typed(item, outline.item())).collect()),
        Node::Object(members) => {
            let members = members.into_iter().map(|(name, member)| (typed(member, outline.member(&name)), name));
            Node::Object(members.map(|(member, name)| (name, member)).collect())
        }
        other => other,
    }
}

/// `None` if it stays a string, which its type may then refuse.
fn from_text(text: &str, outline: &Outline) -> Option<Node> {
    let may_be_string = outline.kinds.meets(Kinds::STRING);
    if outline.kinds == Kinds::ALL || outline.kinds.without(Kinds::NULL) == Kinds::STRING {
        return None;
    }
    let as_json = exactly::<Node>(text.as_bytes()).ok().filter(|value| value.as_str().is_none() && text.trim() == text);
    match as_json {
        // Beside a string, only what would be written back the same is taken for something else.
        Some(value) if may_be_string => {
            let is_faithful = !matches!(value, Node::Null) && to_json(&value).is_ok_and(|written| written == text);
            Some(value).filter(|value| is_faithful && outline.kinds.meets(Kinds::of(value)))
        }
        Some(value @ Node::Number(_)) if outline.has(Kinds::NUMBER) => Some(value),
        Some(value) if outline.has(Kinds::of(&value)) => Some(value),
        _ if may_be_string => None,
        _ if text.is_empty() && outline.has(Kinds::ARRAY) => Some(Node::Array(Vec::new())),
        _ if text.is_empty() && outline.has(Kinds::OBJECT) => Some(Node::Object(Vec::new())),
        _ if text.is_empty() && outline.has(Kinds::NULL) => Some(Node::Null),
        _ => None,
    }
}

/// What a required parameter that is absent stands for, since these values are not written.
pub(super) fn undefined(outline: &Outline, is_exploded: bool) -> Option<Node> {
    let empty = [(Kinds::ARRAY, Node::Array(Vec::new())), (Kinds::OBJECT, Node::Object(Vec::new()))];
    let mut values = [(Kinds::NULL, Node::Null)].into_iter().chain(empty.into_iter().filter(|_| is_exploded));
    values.find(|&(kinds, _)| outline.has(kinds)).map(|(_, value)| value)
}

pub(super) fn json(text: &[u8]) -> Result<Node, Error> {
    exactly(text)
}
