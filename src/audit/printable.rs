//! Text from a record, made safe for a terminal.

use std::borrow::Cow;

use exactify_runtime::Value;

/// The most characters of a value that a message shows.
const SHOWN_VALUE: usize = 128;

/// Whether `c` could command a terminal, break a line or reorder one.
fn is_control(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` with each control code as JSON escapes it. Compact JSON therefore keeps its value.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if is_control(c) {
            escaped.push_str(&format!("\\u{:04x}", u32::from(c)));
        } else {
            escaped.push(c);
        }
    }
    escaped.into()
}

pub(super) fn shortened(text: &str, characters: usize) -> Cow<'_, str> {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// The start of `text`, as a JSON string.
pub(super) fn quoted(text: &str) -> Value {
    shortened(text, SHOWN_VALUE).into()
}

/// `count` and `noun`, in the plural if need be.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
