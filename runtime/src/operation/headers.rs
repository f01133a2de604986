//! Headers and cookies.

use http::header::{AUTHORIZATION, COOKIE, PROXY_AUTHORIZATION, SET_COOKIE};
use http::{HeaderMap, HeaderName, HeaderValue};

use super::descriptor::{Parameter, Style};
use super::fault::misspelled;
use super::pairs::{Pair, Pairs, joined};
use super::text::{Escape, Flat, json, not_utf8, text, typed};
use crate::error::Error;
use crate::shape::Kinds;
use crate::value::Node;
use crate::write::text::to_json;

fn punctuation(parameter: &Parameter<'_>) -> (&'static str, &'static str) {
    match (parameter.style, parameter.explode) {
        (Style::SpaceDelimited, _) => (" ", " "),
        (Style::PipeDelimited, _) => ("|", "|"),
        (Style::TabDelimited, _) => ("\t", "\t"),
        (_, true) => (",", "="),
        (_, false) => (",", ","),
    }
}

/// Its values have commas in them, and so each has a line of its own.
fn is_set_cookie(parameter: &Parameter<'_>) -> bool {
    parameter.name.eq_ignore_ascii_case(SET_COOKIE.as_str())
}

pub(super) fn read(parameter: &Parameter<'_>, headers: &HeaderMap) -> Result<Option<Node>, Error> {
    let lines = headers.get_all(parameter.name).into_iter().map(|line| std::str::from_utf8(line.as_bytes()));
    let lines = lines.collect::<Result<Vec<&str>, _>>().map_err(|_| not_utf8())?;
    let ((separator, assign), outline) = (punctuation(parameter), parameter.outline);
    let value = match parameter.style {
        _ if lines.is_empty() => return Ok(None),
        Style::Json => return json(lines.join(",").as_bytes()).map(Some),
        _ if is_set_cookie(parameter) && outline.has(Kinds::ARRAY) => {
            Node::Array(lines.into_iter().map(|it| Node::Str(it.into())).collect())
        }
        _ => Flat::read(&lines.join(separator), outline, separator, assign, Escape::None)?,
    };
    Ok(Some(typed(value, outline)))
}

pub(super) fn write(
    parameter: &Parameter<'_>,
    value: &Node,
    secrets: &[&str],
    headers: &mut HeaderMap,
) -> Result<(), Error> {
    let (separator, assign) = punctuation(parameter);
    let lines = match value {
        _ if parameter.style == Style::Json => vec![to_json(value)?],
        Node::Null => Vec::new(),
        Node::Array(items) if is_set_cookie(parameter) => items.iter().map(text).collect::<Result<_, _>>()?,
        _ => vec![Flat::of(value)?.write(separator, assign, Escape::None, str::to_owned)?],
    };
    let name =
        HeaderName::from_bytes(parameter.name.as_bytes()).map_err(|_| misspelled("no header can have this name"))?;
    for line in lines {
        let mut value = value_of(&line)?;
        value.set_sensitive(secrets.contains(&parameter.key) || is_secret(&name, &[]));
        headers.try_append(&name, value).map_err(misspelled)?;
    }
    Ok(())
}

/// The error does not show `text`, which may be a secret.
pub(super) fn value_of(text: &str) -> Result<HeaderValue, Error> {
    let value = HeaderValue::from_bytes(text.as_bytes()).ok().filter(|_| text.trim_matches([' ', '\t']) == text);
    value.ok_or_else(|| {
        misspelled("a header cannot have a line end or another control character, nor a space at either end")
    })
}

/// `schemes` are the headers that the description's security schemes name.
pub(super) fn is_secret(name: &HeaderName, schemes: &[&str]) -> bool {
    [AUTHORIZATION, PROXY_AUTHORIZATION, COOKIE, SET_COOKIE].contains(name)
        || schemes.iter().any(|it| name.as_str().eq_ignore_ascii_case(it))
}

/// A line that is not UTF-8 is another program's cookie.
pub(super) fn cookies(headers: &HeaderMap) -> Pairs<'_> {
    let pieces = headers.get_all(COOKIE).into_iter().flat_map(|line| line.as_bytes().split(|&byte| byte == b';'));
    Pairs::parse(pieces.filter_map(|piece| std::str::from_utf8(piece).ok()).map(str::trim_ascii), Escape::Path)
}

pub(super) fn expect_cookies(pairs: &[Pair]) -> Result<(), Error> {
    let is_plain = |text: &str| text.bytes().all(|byte| byte.is_ascii_graphic() && byte != b';');
    match pairs.iter().all(|(name, value)| is_plain(name) && is_plain(value) && !name.contains('=')) {
        true => Ok(()),
        false => Err(misspelled("a cookie cannot have a space, a `;` or a character outside ASCII")),
    }
}

pub(super) fn write_cookies(pairs: &[Pair], headers: &mut HeaderMap) {
    if let (Ok(mut value), false) = (HeaderValue::try_from(joined(pairs, "; ")), pairs.is_empty()) {
        value.set_sensitive(true);
        headers.append(COOKIE, value);
    }
}

/// The parameter `name` of a header's value, such as the `boundary` of `multipart/form-data; boundary="a b"`.
pub(super) fn parameter<'v>(value: &'v str, name: &str) -> Option<&'v str> {
    let mut rest = value.split_once(';')?.1;
    loop {
        let (key, after) = rest.split_once('=')?;
        let (text, after) = match after.trim_start().strip_prefix('"') {
            Some(quoted) => quoted.split_once('"')?,
            None => after.split_at(after.find(';').unwrap_or(after.len())),
        };
        if key.trim().eq_ignore_ascii_case(name) {
            return Some(text);
        }
        rest = after.split_once(';')?.1;
    }
}
