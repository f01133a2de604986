//! A whole body, to and from JSON.

use super::descriptor::{Body, Codec, Parameter, Style};
use super::fault::misspelled;
use super::pairs::{self, Pairs};
use super::text::{Escape, json, not_utf8, text, typed};
use super::{media, multipart};
use crate::error::Error;
use crate::types::binary::Binary;
use crate::value::Node;
use crate::write::text::to_json;

/// Its media type, and its bytes.
pub(super) fn write(body: &Body, value: &Node) -> Result<(String, Vec<u8>), Error> {
    let media_type = media::concrete(body.media_type, body.codec).to_owned();
    match (body.codec, value) {
        (Codec::Json, _) => Ok((media_type, to_json(value)?.into_bytes())),
        (Codec::Text, _) => Ok((media_type, text(value)?.into_bytes())),
        (Codec::Form, Node::Object(members)) => {
            let (declared, mut all) = (declared(body), Vec::new());
            for (name, value) in members {
                let mut member = body.member(name);
                if body.outline.declared(name).is_none() {
                    if name.contains('[') {
                        return Err(misspelled("this name would be read as a part of another member").within(name));
                    }
                    member = member.style(Style::DeepObject, true);
                }
                pairs::write(&member, value, &declared, &mut all).map_err(|error| error.within(name))?;
            }
            Ok((media_type, pairs::joined(&all, "&").into_bytes()))
        }
        (Codec::Multipart, Node::Object(members)) => {
            let (boundary, bytes) = multipart::write(body, members)?;
            Ok((format!("{}; boundary={boundary}", body.media_type.split(';').next().unwrap_or_default()), bytes))
        }
        (Codec::Bytes, Node::Str(text)) => {
            let file = Binary::from_text(text);
            Ok((media::outgoing(&file, body.media_type), file.into_bytes()))
        }
        _ => Err(misspelled(format_args!("this cannot be sent as {media_type}"))),
    }
}

/// `stated` is the media type that came with it.
pub(super) fn read(body: &Body, stated: Option<&str>, bytes: &[u8]) -> Result<Node, Error> {
    let text = || std::str::from_utf8(bytes).map_err(|_| not_utf8());
    match body.codec {
        Codec::Json => json(bytes),
        Codec::Text => Ok(typed(Node::Str(text()?.into()), body.outline)),
        Codec::Form => read_form(body, text()?),
        Codec::Multipart => multipart::read(body, stated.unwrap_or_default(), bytes),
        _ => Ok(Node::Str(media::received(bytes, stated, body.media_type).url().into())),
    }
}

fn declared(body: &Body) -> Vec<Parameter<'static>> {
    body.outline.members.iter().map(|&(name, _)| body.member(name)).collect()
}

fn read_form(body: &Body, text: &str) -> Result<Node, Error> {
    let (mut pairs, mut declared, mut members) =
        (Pairs::parse(text.split('&'), Escape::Query), declared(body), Vec::new());
    // A member called `tags[]` comes before one called `tags`.
    declared.sort_by_key(|member| !member.name.contains('['));
    for (member, value) in declared.iter().zip(pairs.read(&Vec::from_iter(&declared))) {
        members.extend(value.map_err(|error| error.within(member.name))?.map(|value| (member.name.into(), value)));
    }
    members.extend(pairs.into_others(body.outline)?.into_iter().map(|(name, value)| (name.into(), value)));
    Ok(Node::Object(members))
}
