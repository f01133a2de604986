//! How the strings of a format are ordered.

use std::cmp::Ordering;

use super::time::Instant;

pub trait Order {
    fn compare(a: &str, b: &str) -> Ordering;
}

/// As a `str` is. Only such strings can be looked up by a `&str`.
pub enum ByText {}

/// By the instant, and two spellings of one instant by their text.
pub enum ByInstant {}

/// As [`ByInstant`], for times that all have the same date.
pub enum ByTimeOfDay {}

/// Lets a macro leave the order out.
pub type OrByText<T = ByText> = T;

impl Order for ByText {
    #[inline]
    fn compare(a: &str, b: &str) -> Ordering {
        a.cmp(b)
    }
}

impl Order for ByInstant {
    fn compare(a: &str, b: &str) -> Ordering {
        (Instant::of_date_time(a.as_bytes()), a).cmp(&(Instant::of_date_time(b.as_bytes()), b))
    }
}

impl Order for ByTimeOfDay {
    fn compare(a: &str, b: &str) -> Ordering {
        (Instant::of_time(a.as_bytes()), a).cmp(&(Instant::of_time(b.as_bytes()), b))
    }
}
