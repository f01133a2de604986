//! Addresses on a network.

use std::net::IpAddr;

use super::{is_digits, is_hex};

/// An address whose numbers may have leading zeros, as in Go before 1.17. `010` is ten.
pub(crate) fn address(text: &str) -> Option<IpAddr> {
    let mut plain = String::with_capacity(text.len());
    for part in text.split_inclusive(['.', ':']) {
        let trimmed = part.trim_start_matches('0');
        if trimmed.len() < part.len() && !trimmed.starts_with(|c: char| c.is_ascii_hexdigit()) {
            plain.push('0');
        }
        plain += trimmed;
    }
    plain.parse().ok()
}

pub(super) fn is_cidr(text: &str) -> bool {
    let Some((network, prefix)) = text.split_once('/') else { return false };
    let bits = match address(network) {
        Some(IpAddr::V4(_)) => 32,
        Some(IpAddr::V6(_)) => 128,
        None => return false,
    };
    is_digits(prefix) && prefix.parse::<u8>().is_ok_and(|length| length <= bits)
}

pub(super) fn is_mac(text: &str) -> bool {
    [(':', 2), ('-', 2), ('.', 4)].into_iter().any(|(separator, digits)| {
        text.split(separator).all(|group| group.len() == digits && is_hex(group))
            && matches!(text.split(separator).count() * digits / 2, 6 | 8 | 20)
    })
}
