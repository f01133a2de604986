//! Support for `pattern`. Most patterns become plain code; these are its helpers and the two engines for the rest.

#[cfg(feature = "backtracking")]
pub mod ecma;
mod overrun;

use std::ops::{RangeBounds, RangeInclusive};

pub use self::overrun::guarded;
pub(crate) use self::overrun::unless_too_costly;
use crate::error::{Error, Rule};

/// A compiled pattern.
pub type Matcher = fn(&str) -> bool;

/// Fails unless `text` matches.
#[inline]
pub fn expect_match(text: &str, source: &str, matcher: impl FnOnce(&str) -> bool) -> Result<(), Error> {
    if overrun::try_match(text, matcher)? {
        return Ok(());
    }
    Err(Error::about(&text, Rule::Pattern, format_args!("does not match the pattern {source}")))
}

/// Whether `is` holds for any of `bytes`. Blocks of a fixed size, the last overlapping, become vector instructions.
#[inline(always)]
pub(crate) fn any_byte(bytes: &[u8], is: impl Fn(u8) -> bool) -> bool {
    let in_block = |block: &[u8]| block.iter().fold(false, |any, &byte| any | is(byte));
    if let Some(last) = bytes.last_chunk::<16>() {
        bytes.as_chunks::<16>().0.iter().any(|block| in_block(block)) || in_block(last)
    } else if let (Some(first), Some(last)) = (bytes.first_chunk::<8>(), bytes.last_chunk::<8>()) {
        in_block([*first, *last].as_flattened())
    } else if let (Some(first), Some(last)) = (bytes.first_chunk::<4>(), bytes.last_chunk::<4>()) {
        in_block([*first, *last].as_flattened())
    } else {
        bytes.iter().any(|&byte| is(byte))
    }
}

/// Whether `text` is a run of ASCII bytes from one class.
#[inline(always)]
pub fn all_bytes<const N: usize>(text: &str, length: impl RangeBounds<usize>, class: [RangeInclusive<u8>; N]) -> bool {
    // With no branch in the test of a byte, sixteen are tested at once.
    let is_outside = |byte: u8| {
        class
            .iter()
            .fold(true, |outside, range| outside & (byte.wrapping_sub(*range.start()) > range.end() - range.start()))
    };
    length.contains(&text.len()) && !any_byte(text.as_bytes(), is_outside)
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
    let compile = || regex::RegexBuilder::new(translated).size_limit(1 << 28).nest_limit(1000).build().ok();
    if nesting(translated) <= 16 {
        return compile();
    }
    // The compiler recurses, and in a debug build a hundred groups take more stack than a thread usually has.
    std::thread::scope(|scope| match std::thread::Builder::new().stack_size(64 << 20).spawn_scoped(scope, compile) {
        Ok(thread) => thread.join().ok()?,
        // Some targets have no threads.
        Err(_) => compile(),
    })
}

/// How deeply the groups of a translated pattern nest. Every other parenthesis in it is escaped.
#[cfg(feature = "regex")]
fn nesting(translated: &str) -> usize {
    let (mut depth, mut deepest, mut bytes) = (0usize, 0, translated.bytes());
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'(' => depth += 1,
            b')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}

/// A pattern that is matched by the `regex` crate, compiled on first use.
#[cfg(feature = "regex")]
pub struct Linear {
    source: &'static str,
    compiled: std::sync::OnceLock<Option<regex::Regex>>,
}

#[cfg(feature = "regex")]
#[doc(hidden)]
impl Linear {
    pub const fn new(source: &'static str) -> Self {
        Self { source, compiled: std::sync::OnceLock::new() }
    }

    /// The generator has compiled the same source, so it cannot fail here.
    pub fn is_match(&self, text: &str) -> bool {
        self.compiled.get_or_init(|| linear_regex(self.source)).as_ref().is_some_and(|regex| regex.is_match(text))
    }
}

/// A pattern with look-around or back-references, compiled on first use.
#[cfg(feature = "backtracking")]
pub struct Backtracking {
    source: &'static str,
    compiled: std::sync::OnceLock<Option<ecma::Regex>>,
}

#[cfg(feature = "backtracking")]
#[doc(hidden)]
impl Backtracking {
    pub const fn new(source: &'static str) -> Self {
        Self { source, compiled: std::sync::OnceLock::new() }
    }

    /// False if it gives up, which [`guarded`] turns into an error.
    pub fn is_match(&self, text: &str) -> bool {
        let compiled = self.compiled.get_or_init(|| ecma::Regex::new(self.source).ok());
        overrun::recorded(self.source, || compiled.as_ref()?.is_match(text).ok())
    }
}
