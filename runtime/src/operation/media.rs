//! Media types.

use http::HeaderMap;
use http::header::CONTENT_TYPE;

use super::descriptor::{Body, Codec};
use crate::types::binary::{Binary, NO_MEDIA_TYPE};

/// The media type that a message states.
pub(super) fn stated(headers: &HeaderMap) -> Option<&str> {
    std::str::from_utf8(headers.get(CONTENT_TYPE)?.as_bytes()).ok()
}

fn essence(media_type: &str) -> String {
    media_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase()
}

pub(super) fn is_json(media_type: &str) -> bool {
    ["/json", "+json"].iter().any(|end| essence(media_type).ends_with(end))
}

/// How well `body` stands for the media type `stated`, if it does at all. More is better.
pub(super) fn fit(body: &Body, stated: &str) -> Option<u8> {
    let (declared, stated) = (essence(body.media_type), essence(stated));
    match declared.split_once('*') {
        None if declared == stated => Some(4),
        _ if body.codec == Codec::Json && is_json(&stated) => Some(3),
        Some(("", _)) => Some(1),
        Some((start, _)) if stated.starts_with(start) => Some(2),
        _ => None,
    }
}

/// What is sent for `declared`, which may be a range such as `image/*`.
pub(super) fn concrete(declared: &str, codec: Codec) -> &str {
    match codec {
        _ if !declared.contains('*') => declared,
        Codec::Json => "application/json",
        Codec::Text => "text/plain",
        _ => NO_MEDIA_TYPE,
    }
}

/// The media type that `file` is sent with, in a place for `declared`.
pub(super) fn outgoing(file: &Binary, declared: &str) -> String {
    file.media_type().unwrap_or(concrete(declared, Codec::Bytes)).to_owned()
}

/// The other way.
pub(super) fn received(bytes: &[u8], stated: Option<&str>, declared: &str) -> Binary {
    Binary::new(bytes).with_media_type(stated.filter(|&it| it != concrete(declared, Codec::Bytes)).unwrap_or_default())
}
