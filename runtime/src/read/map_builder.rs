//! The members that go into a map, on their way in.

use std::collections::btree_map::Entry;

use compact_str::CompactString;

use super::place::pushed;
use super::{Exact, Members};
use crate::Map;
use crate::error::Error;

/// Up to here each member goes straight into the map.
const FEW: usize = 64;

/// A [`Map`] that is being read.
///
/// Inserting into a tree that has outgrown the cache waits for memory at every level, so the members of a large
/// object are listed, sorted, and made a tree in one go.
pub struct MapBuilder<T> {
    few: Map<T>,
    more: Vec<(CompactString, T)>,
}

impl<T> Default for MapBuilder<T> {
    #[inline]
    fn default() -> Self {
        Self { few: Map::new(), more: Vec::new() }
    }
}

/// Reads the current member into a map.
pub fn keep<T: Exact>(members: &mut dyn Members, builder: &mut MapBuilder<T>) -> Result<(), Error> {
    if builder.few.len() >= FEW {
        let name = members.current().into();
        return members.undeclared(|value| &mut pushed(&mut builder.more, (name, value)).1);
    }
    match builder.few.entry(members.current().to_owned()) {
        Entry::Occupied(entry) => members.fail(Error::duplicate_key().within(entry.key())),
        Entry::Vacant(entry) => members.undeclared(|value| entry.insert(value)),
    }
}

impl<T> MapBuilder<T> {
    /// The map, unless a name came twice.
    #[inline]
    pub fn finish(mut self) -> Result<Map<T>, Error> {
        if self.more.capacity() > 0 {
            self.merge()?;
        }
        // It owns no memory by now, so there is nothing to drop.
        std::mem::forget(self.more);
        Ok(self.few)
    }

    #[cold]
    fn merge(&mut self) -> Result<(), Error> {
        let mut all = std::mem::take(&mut self.more);
        all.extend(std::mem::take(&mut self.few).into_iter().map(|(name, value)| (name.into(), value)));
        all.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
        if let Some([(name, _), _]) = all.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(Error::duplicate_key().within(name));
        }
        self.few = all.into_iter().map(|(name, value)| (name.into(), value)).collect();
        Ok(())
    }
}
