//! `multipart/form-data`, by RFC 7578.

use std::hash::{BuildHasher, RandomState};

use indexmap::IndexMap;
use memchr::memmem;

use super::descriptor::{Body, Outline, Parameter, Style};
use super::fault::misspelled;
use super::headers::{parameter, value_of};
use super::media::{is_json, outgoing, received};
use super::text::{Escape, Flat, json, not_utf8, text, typed};
use crate::error::Error;
use crate::shape::Kinds;
use crate::types::binary::{Binary, NO_MEDIA_TYPE, NO_NAME};
use crate::value::{Node, NodeMember};
use crate::write::text::to_json;

/// The most headers of one part.
const MAX_HEADERS: usize = 32;

/// What a browser puts for the characters that would end a name.
const ESCAPES: [(&str, &str); 3] = [("\"", "%22"), ("\r", "%0D"), ("\n", "%0A")];

struct Part<'b> {
    file_name: Option<String>,
    media_type: Option<&'b str>,
    bytes: &'b [u8],
}

/// The boundary, and the body.
pub(super) fn write(body: &Body, members: &[NodeMember]) -> Result<(String, Vec<u8>), Error> {
    let mut parts: Vec<Vec<u8>> = Vec::new();
    for (name, value) in members {
        let member = body.member(name);
        let values = match value {
            Node::Null => continue,
            _ if member.style == Style::Json => vec![(value.clone(), member.outline)],
            Node::Array(items) if member.explode => {
                items.iter().map(|item| (item.clone(), member.outline.item())).collect()
            }
            Node::Array(_) => {
                vec![(Node::Str(Flat::of(value)?.write(",", ",", Escape::None, str::to_owned)?.into()), member.outline)]
            }
            _ => vec![(value.clone(), member.outline)],
        };
        for (value, outline) in values {
            parts.push(write_part(&member, &value, outline).map_err(|error| error.within(name))?);
        }
    }
    let random = RandomState::new();
    let mut candidates =
        (0_u32..).map(|attempt| format!("{:016x}{:016x}", random.hash_one(attempt), random.hash_one(!attempt)));
    let boundary =
        candidates.find(|it| parts.iter().all(|part| memmem::find(part, it.as_bytes()).is_none())).unwrap_or_default();
    let mut bytes = Vec::new();
    for part in parts {
        bytes.extend([b"--", boundary.as_bytes(), b"\r\n", &part, b"\r\n"].concat());
    }
    bytes.extend(format!("--{boundary}--\r\n").into_bytes());
    Ok((boundary, bytes))
}

fn write_part(member: &Parameter<'_>, value: &Node, outline: &Outline) -> Result<Vec<u8>, Error> {
    let mut head = format!("Content-Disposition: form-data; name={}", quoted(member.name)?);
    let (media_type, bytes) = match value {
        Node::Str(text) if outline.is_binary => {
            let file = Binary::from_text(text);
            head += &format!("; filename={}", quoted(file.name().unwrap_or(NO_NAME))?);
            (Some(outgoing(&file, member.media_type.unwrap_or(NO_MEDIA_TYPE))), file.into_bytes())
        }
        _ if member.style == Style::Json || matches!(value, Node::Array(_) | Node::Object(_)) => (
            Some(member.media_type.filter(|it| is_json(it)).unwrap_or("application/json").to_owned()),
            to_json(value)?.into_bytes(),
        ),
        _ => (member.media_type.filter(|it| !it.contains('*')).map(str::to_owned), text(value)?.into_bytes()),
    };
    if let Some(media_type) = media_type {
        value_of(&media_type)?;
        head += &format!("\r\nContent-Type: {media_type}");
    }
    Ok([head.as_bytes(), b"\r\n\r\n", &bytes].concat())
}

fn quoted(name: &str) -> Result<String, Error> {
    let escaped = ESCAPES.iter().fold(name.to_owned(), |name, (plain, escape)| name.replace(plain, escape));
    // Servers differ on whether a backslash escapes the quote after it.
    if unescaped(&escaped) != name || escaped.contains(char::is_control) || escaped.ends_with('\\') {
        return Err(misspelled("a part or a file cannot have this name"));
    }
    Ok(format!("\"{escaped}\""))
}

fn unescaped(name: &str) -> String {
    ESCAPES.iter().fold(name.to_owned(), |name, (plain, escape)| name.replace(escape, plain))
}

pub(super) fn read(body: &Body, media_type: &str, bytes: &[u8]) -> Result<Node, Error> {
    let boundary = parameter(media_type, "boundary").filter(|it| !it.is_empty());
    let boundary = boundary.ok_or_else(|| misspelled("its Content-Type has no boundary"))?;
    let mut by_name: IndexMap<String, Vec<Part<'_>>> = IndexMap::new();
    for raw in split(boundary, bytes).ok_or_else(|| misspelled("it does not start and end with its boundary"))? {
        let (name, part) =
            read_part(raw).ok_or_else(|| misspelled("a part has no name, or a header that cannot be read"))?;
        let plain = name.strip_suffix("[]").filter(|_| body.outline.declared(&name).is_none());
        by_name.entry(plain.unwrap_or(&name).to_owned()).or_default().push(part);
    }
    let members = by_name.into_iter().map(|(name, parts)| {
        let value = read_member(&body.member(&name), &parts).map_err(|error| error.within(&name))?;
        Ok((name.into(), value))
    });
    members.collect::<Result<_, _>>().map(Node::Object)
}

/// Each part with its headers.
fn split<'b>(boundary: &str, bytes: &'b [u8]) -> Option<Vec<&'b [u8]>> {
    let delimiter = format!("\r\n--{boundary}");
    let (finder, mut parts) = (memmem::Finder::new(&delimiter), Vec::new());
    let mut rest = bytes
        .strip_prefix(&delimiter.as_bytes()[2..])
        .or_else(|| Some(&bytes[finder.find(bytes)? + delimiter.len()..]))?;
    while !rest.starts_with(b"--") {
        let end = finder.find(rest)?;
        parts.push(rest[..end].trim_ascii_start());
        rest = &rest[end + delimiter.len()..];
    }
    Some(parts)
}

fn read_part(raw: &[u8]) -> Option<(String, Part<'_>)> {
    let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
    let httparse::Status::Complete((length, headers)) = httparse::parse_headers(raw, &mut headers).ok()? else {
        return None;
    };
    let header =
        |name: &str| std::str::from_utf8(headers.iter().find(|it| it.name.eq_ignore_ascii_case(name))?.value).ok();
    let disposition = header("content-disposition")?;
    let part = Part {
        file_name: parameter(disposition, "filename").map(unescaped),
        media_type: header("content-type"),
        bytes: &raw[length..],
    };
    Some((unescaped(parameter(disposition, "name")?), part))
}

fn read_member(member: &Parameter<'_>, parts: &[Part<'_>]) -> Result<Node, Error> {
    let outline = member.outline;
    let is_list = outline.has(Kinds::ARRAY) && !outline.may_be_scalar();
    match parts {
        [only] if !is_list || member.style == Style::Json => read_value(member, only, outline),
        [only] if !member.explode => {
            let raw = std::str::from_utf8(only.bytes).map_err(|_| not_utf8())?;
            Ok(typed(Flat::read(raw, outline, ",", ",", Escape::None)?, outline))
        }
        _ if !outline.kinds.meets(Kinds::ARRAY) => Err(misspelled("this is given more than once")),
        _ => {
            let mut items =
                parts.iter().map(|part| read_value(member, part, outline.item())).collect::<Result<Vec<_>, _>>()?;
            // Some clients send the whole array as one part of JSON.
            let is_whole = matches!(items[..], [Node::Array(_)]) && !outline.item().has(Kinds::ARRAY);
            Ok(if is_whole { items.swap_remove(0) } else { Node::Array(items) })
        }
    }
}

fn read_value(member: &Parameter<'_>, part: &Part<'_>, outline: &Outline) -> Result<Node, Error> {
    let is_undeclared_file = outline.kinds == Kinds::ALL && part.file_name.is_some();
    if outline.is_binary || is_undeclared_file {
        let file = received(part.bytes, part.media_type, member.media_type.unwrap_or(NO_MEDIA_TYPE));
        return Ok(Node::Str(file.with_name(part.file_name.as_deref().unwrap_or(NO_NAME)).url().into()));
    }
    if member.style == Style::Json || part.media_type.is_some_and(is_json) && outline.kinds != Kinds::STRING {
        return json(part.bytes);
    }
    Ok(typed(Node::Str(std::str::from_utf8(part.bytes).map_err(|_| not_utf8())?.into()), outline))
}
