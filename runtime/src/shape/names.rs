//! Finds a name in a fixed list: the keys of a struct, or the strings of an enum.

use crate::hash;

/// A hash table that never changes, so no document can make it slow.
pub struct Index<T = ()> {
    pub(crate) entries: Box<[Entry<T>]>,
    /// Places in `entries`, or else a number past its end. There is a power of two of them, and most are free.
    buckets: Box<[u32]>,
}

pub(crate) struct Entry<T> {
    pub name: &'static str,
    pub value: T,
    ends: Ends,
    /// As it starts a member: quoted, and with a colon.
    pub written: Box<[u8]>,
    /// The first and the last eight bytes of that, padded with zeros, and the bits of a word that they fill.
    head: u64,
    tail: u64,
    mask: u64,
}

impl<T> Entry<T> {
    fn of((name, value): (&'static str, T)) -> Self {
        let written: Box<[u8]> = format!("{}:", serde_json::Value::from(name)).into_bytes().into();
        let word = |bytes: &[u8]| bytes.iter().take(8).rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        let (head, tail) = (word(&written), word(&written[written.len().saturating_sub(8)..]));
        Self { name, value, ends: Ends::of(name), head, tail, mask: word(&vec![u8::MAX; written.len()]), written }
    }

    /// Whether `text` starts with the key and its colon. For a text of under eight bytes it says no.
    #[inline(always)]
    pub fn starts(&self, text: &[u8]) -> bool {
        let Some(text) = text.get(..self.written.len().max(8)) else { return false };
        let (Some(&head), Some(&tail)) = (text.first_chunk(), text.last_chunk()) else { return false };
        u64::from_le_bytes(head) & self.mask == self.head
            && u64::from_le_bytes(tail) & self.mask == self.tail
            && (text.len() <= 16 || same(&self.written, text))
    }
}

impl Index {
    pub(crate) fn of(names: impl Iterator<Item = &'static str>) -> Self {
        Self::with_values(names.map(|name| (name, ())))
    }
}

impl<T> Index<T> {
    pub(crate) fn with_values(names: impl Iterator<Item = (&'static str, T)>) -> Self {
        let entries: Box<[Entry<T>]> = names.map(Entry::of).collect();
        let mut buckets = vec![u32::MAX; (4 * entries.len()).next_power_of_two()].into_boxed_slice();
        for (place, entry) in (0..).zip(&entries) {
            let mut bucket = entry.ends.hash(entry.name) % buckets.len();
            while buckets[bucket] != u32::MAX {
                bucket = (bucket + 1) % buckets.len();
            }
            buckets[bucket] = place;
        }
        Self { entries, buckets }
    }

    /// The place of `name` in the list.
    #[inline(always)]
    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        self.find_by(Ends::of(name), name)
    }

    /// The same, given the `ends` of `name`.
    #[inline(always)]
    pub(crate) fn find_by(&self, ends: Ends, name: &str) -> Option<usize> {
        let mut bucket = ends.hash(name);
        loop {
            let place = *self.buckets.get(bucket & (self.buckets.len() - 1))? as usize;
            let entry = self.entries.get(place)?;
            if entry.ends.equals(ends) && (ends.are_all() || same(entry.name.as_bytes(), name.as_bytes())) {
                return Some(place);
            }
            bucket = bucket.wrapping_add(1);
        }
    }
}

/// A name's length, and its first and last eight bytes. Most names are hashed and compared by these alone, with no
/// branch on their length for the processor to guess wrong.
#[derive(Clone, Copy)]
pub(crate) struct Ends {
    length: usize,
    /// For a name of under eight bytes, both hold the whole name, padded with zeros.
    first: u64,
    last: u64,
}

impl Ends {
    #[inline(always)]
    pub(crate) fn of(name: &str) -> Self {
        let (bytes, length) = (name.as_bytes(), name.len());
        Self::at_start_of(bytes, length).unwrap_or_else(|| {
            let word = match (bytes.first_chunk(), bytes.last_chunk()) {
                (Some(&first), Some(&last)) => {
                    u64::from(u32::from_le_bytes(first)) | u64::from(u32::from_le_bytes(last)) << (8 * (length - 4))
                }
                _ => bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
            };
            Self { length, first: word, last: word }
        })
    }

    /// Those of the first `length` bytes of `text`, if that has eight.
    #[inline(always)]
    pub(crate) fn at_start_of(text: &[u8], length: usize) -> Option<Self> {
        let mask = u64::MAX.checked_shr(8 * 8usize.saturating_sub(length) as u32).unwrap_or(0);
        let word = |at| Some(u64::from_le_bytes(*text.get(at..)?.first_chunk()?) & mask);
        Some(Self { length, first: word(0)?, last: word(length.saturating_sub(8))? })
    }

    /// Whether the name has no bytes between them.
    #[inline(always)]
    fn are_all(self) -> bool {
        self.length <= 16
    }

    #[inline(always)]
    fn equals(self, other: Self) -> bool {
        (self.first ^ other.first) | (self.last ^ other.last) | (self.length ^ other.length) as u64 == 0
    }

    #[inline(always)]
    fn hash(self, name: &str) -> usize {
        let rest = if self.are_all() { self.length as u64 } else { hash::of_bytes(name.as_bytes()) };
        hash::mix(self.first ^ rest, self.last.rotate_left(29)) as usize
    }
}

/// `a == b`. Most names are short, and two blocks that overlap compare them sooner than a call of `memcmp`.
#[inline(always)]
pub(crate) fn same(a: &[u8], b: &[u8]) -> bool {
    #[inline(always)]
    fn ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        (a.first_chunk::<N>() == b.first_chunk()) & (a.last_chunk::<N>() == b.last_chunk())
    }
    a.len() == b.len()
        && match a.len() {
            8..=16 => ends::<8>(a, b),
            4..8 => ends::<4>(a, b),
            17..=32 => ends::<16>(a, b),
            1..4 => (a[0], a[a.len() / 2], a[a.len() - 1]) == (b[0], b[a.len() / 2], b[a.len() - 1]),
            _ => a == b,
        }
}

#[cfg(test)]
mod tests {
    use super::{Ends, Index};

    /// Of each length, one name and those that differ from it in one byte. A zero could pass for padding.
    fn names(odd: &str) -> Vec<&'static str> {
        let spelled =
            |length: usize, place| (0..length).map(|at| if at == place { odd } else { "a" }).collect::<String>();
        (1..40).flat_map(|length| (0..length).map(move |place| &*spelled(length, place).leak())).collect()
    }

    #[test]
    fn a_name_is_found_by_all_its_bytes_and_by_no_others() {
        let listed = [names("\0"), vec!["", "a"]].concat();
        let index = Index::of(listed.iter().copied());
        for name in listed.iter().chain(&names("b")) {
            let expected = listed.iter().position(|it| it == name);
            let in_text = Ends::at_start_of(format!(r#"{name}":"value""#).as_bytes(), name.len()).unwrap();
            assert_eq!((index.find(name), index.find_by(in_text, name)), (expected, expected), "{name:?}");
        }
    }
}
