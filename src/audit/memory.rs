//! How much memory is left for reading a record, and for what has to be kept of earlier ones.

/// What a record may take beyond the limit, so that ordinary ones are still checked once that is reached.
pub(super) const RESERVE: usize = 8 << 20;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Memory {
    pub limit: usize,
    used: usize,
    is_full: bool,
}

impl Memory {
    pub const DEFAULT_LIMIT: usize = 1 << 30;

    pub const fn new(limit: usize) -> Self {
        Self { limit, used: 0, is_full: false }
    }

    /// Whether `bytes` more may be kept. After one refusal nothing may, so that what is kept has no gaps.
    pub fn take(&mut self, bytes: usize) -> bool {
        self.is_full |= bytes > self.limit.saturating_sub(self.used);
        if !self.is_full {
            self.used += bytes;
        }
        !self.is_full
    }

    /// The bytes that the next record may take while it is read.
    pub const fn room(&self) -> usize {
        self.limit.saturating_sub(self.used).saturating_add(RESERVE)
    }

    pub const fn is_full(&self) -> bool {
        self.is_full
    }
}

/// The most that one `T` costs in a hash table: while that doubles it has three places for each, an eighth of them free.
pub(super) const fn in_table<T>() -> usize {
    (size_of::<T>() + 1) * 3 * 8 / 7
}

/// The most that a copy of `text` takes from the allocator.
pub(super) const fn on_heap(text: &str) -> usize {
    const INLINE: usize = 24;
    const OVERHEAD: usize = 24;
    if text.len() <= INLINE { 0 } else { text.len() + OVERHEAD }
}
