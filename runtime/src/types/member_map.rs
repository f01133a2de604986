//! What the two kinds of map have in common.

use crate::Map;
use crate::layout::Layout;

/// A map of an object's members.
#[doc(hidden)]
pub trait MemberMap: IntoIterator<Item = (String, Self::Value)> + FromIterator<(String, Self::Value)> {
    type Value;

    fn entries(&self) -> impl ExactSizeIterator<Item = (&String, &Self::Value)>;

    /// The order of the whole object that it is a part of, if it keeps that.
    fn layout(&self) -> Option<&Layout> {
        None
    }

    fn set_layout(&mut self, _layout: Layout) {}
}

impl<T> MemberMap for Map<T> {
    type Value = T;

    #[inline]
    fn entries(&self) -> impl ExactSizeIterator<Item = (&String, &T)> {
        self.iter()
    }
}
