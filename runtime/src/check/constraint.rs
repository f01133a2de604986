//! The rules of an alias or a newtype, which a marker type carries.

use super::instance::{Check, check, passes};
use super::strings::expect_match;
use crate::error::Error;
use crate::pattern::Patterns;
use crate::schemas::SchemaKey;
use crate::shape::Constants;
use crate::value::{Data, View};

/// The rules of a schema that a type's other parameters cannot express. `()` has none.
///
/// The generator implements this trait. Its items are not part of the API.
pub trait Constraint: 'static {
    /// The patterns of a string.
    #[doc(hidden)]
    const PATTERNS: Patterns = &[];

    /// The other rules.
    #[doc(hidden)]
    const CHECK: Option<Check> = None;

    /// The members whose value the rules fix, which a builder fills in.
    #[doc(hidden)]
    const PRESETS: Constants = &[];

    /// Whether it is of a module that was generated with `--tolerant`.
    #[doc(hidden)]
    const IS_TOLERANT: bool = false;

    /// The schema of the whole type that the constraint is for.
    #[doc(hidden)]
    const SCHEMA: SchemaKey = None;
}

impl Constraint for () {}

/// A constraint on a list or a map that an empty one meets.
pub trait AcceptsEmpty {}

#[inline(always)]
pub(crate) fn check_constraint<C: Constraint>(value: &impl Data) -> Result<(), Error> {
    if const { !C::PATTERNS.is_empty() }
        && let View::Str(text) = value.view()
    {
        for &(source, matcher) in C::PATTERNS {
            expect_match(text, source, matcher)?;
        }
    }
    match C::CHECK {
        Some(rules) => check(value, rules),
        None => Ok(()),
    }
}

/// False only if the rules refuse `text`. It spends nothing on an error.
#[inline]
pub(crate) fn may_meet<C: Constraint>(text: &str) -> bool {
    C::PATTERNS.iter().all(|(_, matches)| matches(text) != Ok(false))
        && C::CHECK.is_none_or(|rules| passes(&text, rules))
}
