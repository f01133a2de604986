//! The formats whose whole grammar is a few lines.

use std::net::{Ipv4Addr, Ipv6Addr};

pub(super) fn is_uuid(text: &str) -> bool {
    let fits = |(index, byte): (usize, u8)| match index {
        8 | 13 | 18 | 23 => byte == b'-',
        _ => byte.is_ascii_hexdigit(),
    };
    text.len() == 36 && text.bytes().enumerate().fold(true, |all, byte| all & fits(byte))
}

pub(super) fn is_base64(text: &str) -> bool {
    let digits = text.strip_suffix("==").or_else(|| text.strip_suffix('=')).unwrap_or(text);
    text.len().is_multiple_of(4) && digits.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(&byte))
}

pub(super) fn is_email(text: &str) -> bool {
    let Some((local, domain)) = text.rsplit_once('@') else { return false };
    let is_atom = |atom: &str| {
        !atom.is_empty() && atom.bytes().all(|b| b.is_ascii_alphanumeric() || b"!#$%&'*+-/=?^_`{|}~".contains(&b))
    };
    let local_fits = match enclosed(local, '"', '"') {
        Some(quoted) => is_quoted_text(quoted),
        None => local.split('.').all(is_atom),
    };
    let domain_fits = match enclosed(domain, '[', ']') {
        Some(address) => match address.strip_prefix("IPv6:") {
            Some(address) => address.parse::<Ipv6Addr>().is_ok(),
            None => address.parse::<Ipv4Addr>().is_ok(),
        },
        None => domain.len() <= 253 && domain.split('.').all(is_label),
    };
    local.len() <= 64 && local_fits && domain_fits
}

fn enclosed(text: &str, open: char, close: char) -> Option<&str> {
    text.strip_prefix(open)?.strip_suffix(close)
}

fn is_quoted_text(text: &str) -> bool {
    let mut bytes = text.bytes();
    while let Some(byte) = bytes.next() {
        let quoted = if byte == b'\\' { bytes.next() } else { Some(byte).filter(|&byte| byte != b'"') };
        if !matches!(quoted, Some(b' '..=b'~')) {
            return false;
        }
    }
    true
}

fn is_label(label: &str) -> bool {
    (1..=63).contains(&label.len())
        && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
        && !label.starts_with('-')
        && !label.ends_with('-')
}

pub(super) fn is_json_pointer(text: &str) -> bool {
    (text.is_empty() || text.starts_with('/')) && text.split('~').skip(1).all(|rest| rest.starts_with(['0', '1']))
}

pub(super) fn is_relative_json_pointer(text: &str) -> bool {
    let (levels, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    (levels == "0" || levels.starts_with(|c| c != '0')) && (rest == "#" || is_json_pointer(rest))
}

pub(super) fn is_uri_template(text: &str) -> bool {
    let is_literal = |text: &str| is_encoded(text, |c| !c.is_control() && !" \"<>\\^`{|}".contains(c));
    let mut parts = text.split('{');
    parts.next().is_some_and(is_literal)
        && parts.all(|part| {
            part.split_once('}').is_some_and(|(expression, literal)| {
                let operators = ['+', '#', '.', '/', ';', '?', '&', '=', ',', '!', '@', '|'];
                let variables = expression.strip_prefix(operators).unwrap_or(expression);
                variables.split(',').all(is_variable) && is_literal(literal)
            })
        })
}

fn is_variable(text: &str) -> bool {
    let (name, length) = text.split_once(':').unwrap_or((text.strip_suffix('*').unwrap_or(text), "1"));
    (1..=4).contains(&length.len())
        && !length.starts_with('0')
        && length.bytes().all(|byte| byte.is_ascii_digit())
        && name.split('.').all(|part| !part.is_empty() && is_encoded(part, |c| c.is_ascii_alphanumeric() || c == '_'))
}

/// Whether `text` is `allowed` characters and percent escapes.
fn is_encoded(text: &str, allowed: fn(char) -> bool) -> bool {
    let escaped = |rest: &str| matches!(rest.as_bytes(), [a, b, ..] if a.is_ascii_hexdigit() && b.is_ascii_hexdigit());
    text.chars().all(|c| c == '%' || allowed(c)) && text.split('%').skip(1).all(escaped)
}
