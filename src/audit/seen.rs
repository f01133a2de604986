//! What a log has had before, for the rules against repeats.

use std::collections::HashMap;

use super::memory::{Memory, in_table};
use crate::canonical::Digest;

/// The first half of a SHA-256, so that an id or a record of any length costs the same.
type Fingerprint = [u8; 16];

/// A `T`, such as its place, for the first of each thing.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Seen<T>(HashMap<Fingerprint, T>);

impl<T: Copy> Seen<T> {
    /// What was kept when `digest` was first seen. If that is now, `value` is kept, as far as `memory` allows.
    pub fn earlier(&mut self, digest: Digest, value: T, memory: &mut Memory) -> Option<T> {
        let fingerprint = std::array::from_fn(|index| digest.as_bytes()[index]);
        let earlier = self.0.get(&fingerprint).copied();
        if earlier.is_none() && memory.take(in_table::<(Fingerprint, T)>()) {
            self.0.insert(fingerprint, value);
        }
        earlier
    }
}

impl<T> Default for Seen<T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}
