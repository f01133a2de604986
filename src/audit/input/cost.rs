//! The most memory that a record takes while it is parsed and checked, told from its text.
//!
//! The figures are peaks measured on records of each shape, with a margin. They cover every copy that any command
//! holds at once, and `tests/audit/memory.rs` holds the command to them.

const PER_BYTE: usize = 10;
const PER_VALUE: usize = 320;
/// A `Vec` with one item has room for four.
const PER_ARRAY: usize = 1024;
/// A `BTreeMap` with one member has room for eleven.
const PER_OBJECT: usize = 2560;

/// The bytes that `text` may take, if that is more than `room`.
pub(super) fn beyond(text: &[u8], room: usize) -> Option<usize> {
    // A record of an ordinary size fits whatever is in it, and need not be scanned.
    if text.len().saturating_mul(PER_BYTE + PER_OBJECT) <= room {
        return None;
    }
    let mut cost = text.len().saturating_mul(PER_BYTE);
    let (mut bytes, mut is_in_string) = (text.iter(), false);
    while let Some(byte) = bytes.next() {
        match (byte, is_in_string) {
            (b'"', _) => is_in_string = !is_in_string,
            (b'\\', true) => _ = bytes.next(),
            (b'{', false) => cost = cost.saturating_add(PER_OBJECT),
            (b'[', false) => cost = cost.saturating_add(PER_ARRAY),
            (b',' | b':', false) => cost = cost.saturating_add(PER_VALUE),
            _ => {}
        }
    }
    if cost > room { Some(cost) } else { None }
}
