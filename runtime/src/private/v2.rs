//! What generated modules name.

pub use super::guards::*;
pub use crate::__impl::variants::{lend, text_member};
pub use crate::check::{Evaluated, Instance, Verdict};
#[cfg(feature = "backtracking")]
pub use crate::pattern::Backtracking;
#[cfg(feature = "regex")]
pub use crate::pattern::Linear;
pub use crate::pattern::{all_bytes, walk};
pub use crate::read::tree::default_value;
pub use crate::view::Kinds;
pub use crate::view::Literal::{Array, Bool, Float, Int, Null, Object, Str};
pub use crate::{
    __borrows_str as borrows_str, __cases as cases, __display as display, __methods as methods, __newtype as newtype,
    __open_enum as open_enum, __record as record, __rules as rules, __scalar as scalar, __schemas as schemas,
    __stands_for as stands_for, __string_enum as string_enum, __tuple as tuple, __union as union,
    __value_enum as value_enum, __variants as variants,
};

/// Goes up by one in each release that adds to this module.
pub const REVISION: u32 = 1;

/// Stops the build of a module that is newer than this crate.
pub const fn needs_revision(revision: u32) {
    super::expect_revision(revision, REVISION);
}
