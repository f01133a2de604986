//! The list of a document's faults, for a read or a check that goes on after the first.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::hash::{BuildHasher, DefaultHasher, Hasher, RandomState};

use crate::MAX_ERRORS;
use crate::error::{Error, Rule, escape_segment};

pub(crate) struct Faults {
    /// The pointer of the value that is being looked at.
    place: RefCell<String>,
    /// A hasher that has taken `place`. With it a fault is known for a repeat in time that does not depend on how long
    /// the names above it are.
    place_hash: RefCell<DefaultHasher>,
    listed: RefCell<Vec<Error>>,
    /// The rule of each, and the hash of its pointer.
    seen: RefCell<HashSet<(Rule, u64)>>,
    /// How many were noted, listed or not.
    count: Cell<usize>,
}

/// The place to go back to: the length of its pointer, and its hash.
pub(crate) struct Outer(usize, DefaultHasher);

impl Default for Faults {
    fn default() -> Self {
        Self {
            place: RefCell::default(),
            place_hash: RefCell::new(RandomState::new().build_hasher()),
            listed: RefCell::default(),
            seen: RefCell::default(),
            count: Cell::new(0),
        }
    }
}

impl Faults {
    /// Moves to the member or item `name` of the current value.
    pub fn enter(&self, name: &str) -> Outer {
        let outer = Outer(self.place.borrow().len(), self.place_hash.borrow().clone());
        self.place.borrow_mut().extend(["/", &escape_segment(name)]);
        self.place_hash.borrow_mut().write(&self.place.borrow().as_bytes()[outer.0..]);
        outer
    }

    pub fn leave(&self, Outer(length, hash): &Outer) {
        self.place.borrow_mut().truncate(*length);
        self.place_hash.replace(hash.clone());
    }

    /// Runs `look` at the member or item `name` of the current value.
    pub fn within<T>(&self, name: &str, look: impl FnOnce() -> T) -> T {
        let outer = self.enter(name);
        let outcome = look();
        self.leave(&outer);
        outcome
    }

    /// Lists a fault of the current value, unless the list is full or has that rule at that place.
    pub fn note(&self, error: Error) {
        self.count.set(self.count.get() + 1);
        let (mut listed, mut hasher) = (self.listed.borrow_mut(), self.place_hash.borrow().clone());
        hasher.write(error.pointer().as_bytes());
        if listed.len() < MAX_ERRORS && self.seen.borrow_mut().insert((error.rule(), hasher.finish())) {
            listed.push(error.under(&self.place.borrow()));
        }
    }

    pub fn count(&self) -> usize {
        self.count.get()
    }

    pub fn into_list(self) -> Vec<Error> {
        self.listed.into_inner()
    }
}
