//! Support for `pattern`. Most patterns become plain code; these are its helpers and the two engines for the rest.

use std::ops::RangeBounds;

use crate::error::{Error, Rule};

/// A compiled pattern.
pub type Matcher = fn(&str) -> bool;

/// Fails unless `text` matches.
#[inline]
pub fn expect_match(text: &str, source: &str, matcher: impl FnOnce(&str) -> bool) -> Result<(), Error> {
    if matcher(text) {
        return Ok(());
    }
    Err(Error::about(&text, Rule::Pattern, format_args!("does not match the pattern {source}")))
}

/// Whether `text` is a run of ASCII bytes from one class. With no early exit, the loop vectorises.
#[inline]
pub fn all_bytes(text: &str, length: impl RangeBounds<usize>, class: impl Fn(u8) -> bool) -> bool {
    length.contains(&text.len()) && text.bytes().fold(true, |all, byte| all & class(byte))
}

/// Runs an automaton from state 0. A step gives the next state, or `Err` with the outcome if that is settled.
#[inline]
pub fn walk<U>(
    mut units: impl Iterator<Item = U>,
    accepting: &[u16],
    step: impl Fn(u16, U) -> Result<u16, bool>,
) -> bool {
    units.try_fold(0, step).map_or_else(|outcome| outcome, |state| accepting.contains(&state))
}

/// Compiles a pattern that the generator has translated for the `regex` crate.
#[cfg(feature = "regex")]
pub fn linear_regex(translated: &str) -> Option<regex::Regex> {
    regex::RegexBuilder::new(translated).size_limit(1 << 28).nest_limit(1000).build().ok()
}

/// Compiles an ECMA-262 pattern: with the `u` flag, or without it if only that parses. Also says which.
#[cfg(feature = "backtracking")]
pub fn ecma_regex(source: &str) -> Result<(regress::Regex, bool), regress::Error> {
    match regress::Regex::with_flags(source, "u") {
        Ok(regex) => Ok((regex, true)),
        Err(_) => Ok((regress::Regex::new(source)?, false)),
    }
}

macro_rules! engine {
    ($(#[$attribute:meta])* $name:ident($regex:ty), $compile:expr, $matches:expr) => {
        $(#[$attribute])*
        pub struct $name {
            source: &'static str,
            compiled: std::sync::OnceLock<Option<$regex>>,
        }

        $(#[$attribute])*
        impl $name {
            pub const fn new(source: &'static str) -> Self {
                Self { source, compiled: std::sync::OnceLock::new() }
            }

            /// The generator has compiled the same source, so it cannot fail here.
            pub fn is_match(&self, text: &str) -> bool {
                let matches: fn(&$regex, &str) -> bool = $matches;
                self.compiled.get_or_init(|| $compile(self.source)).as_ref().is_some_and(|regex| matches(regex, text))
            }
        }
    };
}

engine! {
    /// A pattern that is matched in linear time, compiled on first use.
    #[cfg(feature = "regex")]
    Linear(regex::Regex), linear_regex, regex::Regex::is_match
}

engine! {
    /// A pattern with look-around or back-references, compiled on first use.
    #[cfg(feature = "backtracking")]
    Backtracking(regress::Regex), |source| ecma_regex(source).ok().map(|(regex, _)| regex), |regex, text| regex.find(text).is_some()
}
