//! What Go's `url.ParseRequestURI` takes. It is strict about the authority, and about little else.

use std::net::Ipv6Addr;

use super::{is_digits, split_run};

pub(crate) fn is_request_uri(text: &str) -> bool {
    if text.contains(|c: char| c.is_ascii_control()) {
        return false;
    }
    // The query may be anything. A `#` is a character like any other.
    let before_query = text.split_once('?').map_or(text, |(before, _)| before);
    let (scheme, rest) = split_run(before_query, |c| c.is_ascii_alphanumeric() || "+-.".contains(c));
    let path = match rest.strip_prefix(':') {
        Some(rest) if scheme.starts_with(|c: char| c.is_ascii_alphabetic()) => rest,
        _ => return text == "*" || (before_query.starts_with('/') && has_escapes(before_query, |_| true)),
    };
    match path.strip_prefix("//") {
        Some(rest) => {
            let (authority, path) = split_run(rest, |c| c != '/');
            is_authority(authority) && has_escapes(path, |_| true)
        }
        // As in `mailto:…`, what does not start with a slash is not looked at.
        None => !path.starts_with('/') || has_escapes(path, |_| true),
    }
}

fn is_authority(text: &str) -> bool {
    let (user, host) = text.rsplit_once('@').unwrap_or(("", text));
    let is_user = user.chars().all(|c| c.is_ascii_alphanumeric() || "-._:~!$&'()*+,;=%@".contains(c));
    is_user && has_escapes(user, |_| true) && is_host_and_port(host)
}

fn is_host_and_port(text: &str) -> bool {
    let Some((_, literal)) = text.rsplit_once('[') else {
        let port = text.rsplit_once(':').map_or("", |(_, port)| port);
        return is_digits(port) && is_host_text(text, |byte| byte == b'%' || !byte.is_ascii());
    };
    let Some((address, port)) = literal.rsplit_once(']') else { return false };
    let (address, is_zone) = match address.split_once("%25") {
        Some((address, zone)) => {
            (address, !zone.is_empty() && is_host_text(zone, |byte| b"% ".contains(&byte) || is_host_byte(byte)))
        }
        None => (address, true),
    };
    is_zone && address.parse::<Ipv6Addr>().is_ok() && (port.is_empty() || port.strip_prefix(':').is_some_and(is_digits))
}

fn is_host_text(text: &str, may_be_escaped: fn(u8) -> bool) -> bool {
    text.bytes().all(|byte| byte == b'%' || !byte.is_ascii() || is_host_byte(byte)) && has_escapes(text, may_be_escaped)
}

fn is_host_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-_.~!$&'()*+,;=:[]<>\"".contains(&byte)
}

/// Whether each `%` starts the escape of an `allowed` byte.
fn has_escapes(text: &str, allowed: fn(u8) -> bool) -> bool {
    text.split('%').skip(1).all(|rest| match rest.get(..2) {
        Some(digits) => !digits.starts_with('+') && u8::from_str_radix(digits, 16).is_ok_and(allowed),
        None => false,
    })
}
