//! Finds an item in a list of unique ones without comparing it with each.

use std::collections::HashMap;
use std::hash::BuildHasher;

use crate::value::{ByValue, Data, equal};

/// Up to here comparing with each is cheaper than hashing.
const FEW: usize = 16;

/// The place of each item by its hash. It is made when an item is first added to a long list, and a clone has none.
#[derive(Default)]
pub(super) struct ItemIndex(Option<Box<Places>>);

/// Every item's hash is a key. A place may be out of date, which only costs a search.
struct Places(HashMap<u64, usize>);

impl Places {
    fn hash(&self, item: &dyn Data) -> u64 {
        self.0.hasher().hash_one(ByValue(item))
    }
}

impl ItemIndex {
    /// Whether `item` differs from all of `items`. If it does, it counts as one of them at `place` from now on.
    pub fn admits<T: Data>(&mut self, items: &[T], item: &T, place: usize) -> bool {
        let is_among = || items.iter().any(|other| equal(other, item));
        if self.0.is_none() && items.len() <= FEW {
            return !is_among();
        }
        let places = self.0.get_or_insert_with(|| {
            let mut places = Places(HashMap::with_capacity(items.len()));
            for (place, item) in items.iter().enumerate() {
                places.0.insert(places.hash(item), place);
            }
            Box::new(places)
        });
        let hash = places.hash(item);
        if let Some(&known) = places.0.get(&hash)
            && (items.get(known).is_some_and(|other| equal(other, item)) || is_among())
        {
            return false;
        }
        places.0.insert(hash, place);
        true
    }

    /// Notes that `item` has been taken out of a list that now has `length` items.
    pub fn remove(&mut self, item: &dyn Data, length: usize) {
        match &mut self.0 {
            // With a key for each item, no other item shares this one's.
            Some(places) if places.0.len() == length + 1 => drop(places.0.remove(&places.hash(item))),
            _ => self.0 = None,
        }
    }
}

/// What a list whose items may repeat has in place of an index.
#[derive(Default)]
pub(super) struct NoIndex;

impl NoIndex {
    pub fn admits<T>(&self, _items: &[T], _item: &T, _place: usize) -> bool {
        true
    }

    pub fn remove(&self, _item: &dyn Data, _length: usize) {}
}
