//! Checks, before it is written, that a value of a `oneOf` whose branches overlap matches only one of them.
//!
//! The value is read again for that. Doing so covers every union inside it, so those are remembered and passed over.
//! Otherwise a recursive type would cost its size times its depth.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use crate::error::Error;
use crate::read::Exact;
use crate::read::tree::convert;
use crate::view::{Data, View};

/// An array or object of fewer values is not worth remembering.
const SMALL: usize = 64;

/// An array or an object, by its address and size.
type Place = (usize, usize);

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// No walk is in progress, so values may change and nothing is remembered.
    Idle,
    Walking,
    Remembering,
}

thread_local! {
    static STATE: Cell<State> = const { Cell::new(State::Idle) };
    static READ_AGAIN: RefCell<BTreeSet<Place>> = const { RefCell::new(BTreeSet::new()) };
}

/// A walk over one value, which stays borrowed until this is dropped.
pub(crate) struct Walk {
    outer: State,
}

impl Walk {
    #[inline]
    pub(crate) fn start() -> Self {
        Self { outer: STATE.replace(State::Walking) }
    }
}

impl Drop for Walk {
    #[inline]
    fn drop(&mut self) {
        if STATE.replace(self.outer) == State::Remembering {
            // This fails only while the thread ends, when there is nothing left to forget.
            let _ = READ_AGAIN.try_with(RefCell::take);
        }
    }
}

/// Fails if the JSON of `value` also matches another branch, which `oneOf` forbids.
pub fn reads_back<T: Exact>(value: &T) -> Result<(), Error> {
    unless_remembered(value, &|| convert::<T>(value).map(drop))
}

fn unless_remembered(value: &dyn Data, read_again: &dyn Fn() -> Result<(), Error>) -> Result<(), Error> {
    let is_remembered = |place| READ_AGAIN.try_with(|places| places.borrow().contains(&place)) == Ok(true);
    if STATE.get() == State::Remembering && place(value).is_some_and(is_remembered) {
        return Ok(());
    }
    read_again()?;
    if STATE.get() != State::Idle {
        STATE.set(State::Remembering);
        // Listing an object's members checks its strings, which comes back here for a union among them.
        let mut found = Vec::new();
        remember(value, &mut found);
        let _ = READ_AGAIN.try_with(|places| places.borrow_mut().extend(found));
    }
    Ok(())
}

fn place(value: &dyn Data) -> Option<Place> {
    match value.view() {
        View::Array(array) => Some((std::ptr::from_ref(array).addr(), size_of_val(array))),
        View::Object(object) => Some((std::ptr::from_ref(object).addr(), size_of_val(object))),
        _ => None,
    }
}

/// Adds the large arrays and objects of `value` to `places`, and counts its values.
fn remember(value: &dyn Data, places: &mut Vec<Place>) -> usize {
    let mut count = 1;
    match value.view() {
        View::Array(array) => array.iter().for_each(|item| count += remember(item, places)),
        View::Object(object) => object.each(|_, member| count += remember(member, places)),
        _ => {}
    }
    // Values of no size have no address of their own.
    places.extend(place(value).filter(|&(_, size)| count >= SMALL && size > 0));
    count
}
