//! Support for `pattern`. Most patterns become plain code; these are its helpers and the two engines for the rest.

#[cfg(feature = "backtracking")]
pub mod ecma;

use std::ops::{RangeBounds, RangeInclusive};

/// Backtracking reached its limit on the pattern with this source. Taken for a no, that would accept a value under `not`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct GaveUp(pub &'static str);

/// Whether a string matches a pattern.
pub type Match = Result<bool, GaveUp>;

/// A compiled pattern.
pub type Matcher = fn(&str) -> Match;

/// Compiled patterns, each with its source.
pub type Patterns = &'static [(&'static str, Matcher)];

/// Whether `is` holds for any of `bytes`. Blocks of a fixed size, the last overlapping, become vector instructions.
#[inline(always)]
pub(crate) fn any_byte(bytes: &[u8], is: impl Fn(u8) -> bool) -> bool {
    #[inline(always)]
    fn in_block(block: &[u8], is: &impl Fn(u8) -> bool) -> bool {
        let mut any = false;
        for &byte in block {
            any |= is(byte);
        }
        any
    }
    if let Some(last) = bytes.last_chunk::<16>() {
        // `Iterator::any` would be left out of line, without the class.
        for block in bytes.as_chunks::<16>().0 {
            if in_block(block, &is) {
                return true;
            }
        }
        in_block(last, &is)
    } else if let (Some(first), Some(last)) = (bytes.first_chunk::<8>(), bytes.last_chunk::<8>()) {
        in_block([*first, *last].as_flattened(), &is)
    } else if let (Some(first), Some(last)) = (bytes.first_chunk::<4>(), bytes.last_chunk::<4>()) {
        in_block([*first, *last].as_flattened(), &is)
    } else {
        in_block(bytes, &is)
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
) -> Match {
    Ok(units.try_fold(0, step).map_or_else(|outcome| outcome, |state| accepting.contains(&state)))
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

    pub fn is_match(&self, text: &str) -> Match {
        let compiled = self.compiled.get_or_init(|| ecma::Regex::new(self.source).ok());
        compiled.as_ref().and_then(|regex| regex.is_match(text).ok()).ok_or(GaveUp(self.source))
    }
}
