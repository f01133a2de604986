//! What Go's `mail.ParseAddress` takes: one address of RFC 5322, with UTF-8 wherever there may be a letter.
//!
//! A function that gives a string takes one part off the start of its text, and gives what is left.

use std::net::IpAddr;

use super::{is_hex, split_run};
use crate::format::syntax::is_base64;

const SPACE: [char; 2] = [' ', '\t'];

pub(super) fn is_address(text: &str) -> bool {
    mailbox(text).or_else(|| group(text)).and_then(comments) == Some("")
}

/// `Team: ada@example.com;`
fn group(text: &str) -> Option<&str> {
    let members = display_name(text)?.strip_prefix(':')?;
    comments(mailbox(members)?)?.strip_prefix(';')
}

/// `ada@example.com (Ada)` or `Ada <ada@example.com>`
fn mailbox(text: &str) -> Option<&str> {
    let text = text.trim_start_matches(SPACE);
    let Some(rest) = bare_address(text) else {
        let bracketed = if text.starts_with('<') { text } else { display_name(text)? };
        return bare_address(bracketed.strip_prefix('<')?)?.strip_prefix('>');
    };
    let rest = rest.trim_start_matches(SPACE);
    if !rest.starts_with('(') {
        return Some(rest);
    }
    let after = comment(rest)?;
    let name = &rest[1..rest.len() - after.len() - 1];
    if name.split(SPACE).any(has_unknown_charset) { None } else { Some(after) }
}

fn bare_address(text: &str) -> Option<&str> {
    let text = text.trim_start_matches(SPACE);
    let after_local = match text.strip_prefix('"') {
        Some(quoted) if quoted.starts_with('"') => return None,
        Some(quoted) => closing_quote(quoted)?,
        None => dotted_atoms(text)?,
    };
    let domain = after_local.strip_prefix('@')?.trim_start_matches(SPACE);
    let Some(literal) = domain.strip_prefix('[') else { return dotted_atoms(domain) };
    let (address, rest) = literal.split_once(']')?;
    address.parse::<IpAddr>().ok()?;
    Some(rest)
}

/// One word or more, and the spaces after them.
fn display_name(text: &str) -> Option<&str> {
    let (mut rest, mut has_word) = (text.trim_start_matches(SPACE), false);
    loop {
        let after = match rest.strip_prefix('"') {
            Some(quoted) => closing_quote(quoted)?,
            None => {
                let (word, after) = split_run(rest, is_atom_or_dot);
                // A word that cannot be decoded ends the name, and does not count.
                if word.is_empty() || has_unknown_charset(word) {
                    return if has_word { Some(after.trim_start_matches(SPACE)) } else { None };
                }
                after
            }
        };
        (rest, has_word) = (comments(after)?, true);
    }
}

fn dotted_atoms(text: &str) -> Option<&str> {
    let (atoms, rest) = split_run(text, is_atom_or_dot);
    if atoms.split('.').any(str::is_empty) { None } else { Some(rest) }
}

fn is_atom_or_dot(c: char) -> bool {
    c != ' ' && !c.is_ascii_control() && !"()<>[]:;@\\,\"".contains(c)
}

/// `text` follows an opening quote.
fn closing_quote(text: &str) -> Option<&str> {
    let mut chars = text.chars();
    loop {
        let quoted = match chars.next()? {
            '"' => return Some(chars.as_str()),
            '\\' => chars.next()?,
            c => c,
        };
        if quoted.is_ascii_control() && quoted != '\t' {
            return None;
        }
    }
}

/// Any spaces and comments.
fn comments(text: &str) -> Option<&str> {
    let mut rest = text.trim_start_matches(SPACE);
    while rest.starts_with('(') {
        rest = comment(rest)?.trim_start_matches(SPACE);
    }
    Some(rest)
}

/// `text` starts with a `(`. Comments nest.
fn comment(text: &str) -> Option<&str> {
    let (mut chars, mut depth) = (text.chars(), 0_usize);
    loop {
        match chars.next()? {
            '\\' => drop(chars.next()),
            '(' => depth += 1,
            ')' if depth <= 1 => return Some(chars.as_str()),
            ')' => depth -= 1,
            _ => {}
        }
    }
}

fn has_unknown_charset(word: &str) -> bool {
    let is_known =
        |charset: &str| ["utf-8", "iso-8859-1", "us-ascii"].iter().any(|it| it.eq_ignore_ascii_case(charset));
    charset_of(word).is_some_and(|charset| !is_known(charset))
}

/// The character set of an RFC 2047 word, such as `=?utf-8?q?Zo=C3=AB?=`.
fn charset_of(word: &str) -> Option<&str> {
    let (charset, rest) = word.strip_prefix("=?")?.strip_suffix("?=")?.split_once('?')?;
    let (encoding, content) = rest.split_once('?')?;
    let is_encoded = match encoding {
        "B" | "b" => is_base64(content),
        "Q" | "q" => {
            content.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\r' | b'\n'))
                && content.split('=').skip(1).all(|rest| rest.get(..2).is_some_and(is_hex))
        }
        _ => false,
    };
    if is_encoded && !charset.is_empty() && !content.contains('?') { Some(charset) } else { None }
}
