//! The list of a document's faults, for a read or a check that goes on after the first.

use std::cell::{Cell, RefCell};

use crate::MAX_ERRORS;
use crate::error::{Error, escape_segment};

#[derive(Default)]
pub(crate) struct Faults {
    /// The pointer of the value that is being looked at.
    place: RefCell<String>,
    listed: RefCell<Vec<Error>>,
    /// How many were noted, listed or not.
    count: Cell<usize>,
}

impl Faults {
    /// Runs `look` at the member or item `name` of the current value.
    pub fn within<T>(&self, name: &str, look: impl FnOnce() -> T) -> T {
        let length = self.place.borrow().len();
        self.place.borrow_mut().extend(["/", &escape_segment(name)]);
        let outcome = look();
        self.place.borrow_mut().truncate(length);
        outcome
    }

    /// Lists a fault of the current value, unless the list is full or has that rule at that place.
    pub fn note(&self, error: Error) {
        self.count.set(self.count.get() + 1);
        let mut listed = self.listed.borrow_mut();
        if listed.len() < MAX_ERRORS {
            let error = error.under(&self.place.borrow());
            if !listed.iter().any(|other| other.rule() == error.rule() && other.pointer() == error.pointer()) {
                listed.push(error);
            }
        }
    }

    pub fn count(&self) -> usize {
        self.count.get()
    }

    pub fn into_list(self) -> Vec<Error> {
        self.listed.into_inner()
    }
}
