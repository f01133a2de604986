//! ECMA-262 patterns with look-around and back-references, at a bounded cost.
//!
//! `regress` recurses over a pattern and cannot be stopped, and the `regex` family gives back-references another
//! meaning, so the parsing and the matching are done here.

mod automaton;
mod backtrack;
mod parse;
mod scan;
mod tree;
mod unicode;

use std::fmt;
use std::sync::OnceLock;

use self::automaton::Automaton;
use self::backtrack::{Backtracker, Limits};
pub(crate) use self::parse::is_pattern;
pub use self::tree::{Assertion, Class, Item, Node, Repeat, Tree};
use self::unicode::Sets;

/// Backtracking may take this many steps for any text,
const BASE_STEPS: usize = 1_000_000;
/// and for each byte of the text this many more, plus one for each byte of the pattern.
const STEPS_PER_BYTE: usize = 1_000;
/// It may keep this many things to go back to for any text,
const BASE_MEMORY: usize = 250_000;
/// and this many more for each byte.
const MEMORY_PER_BYTE: usize = 32;

/// Why a text is not a pattern.
#[derive(Debug)]
pub struct SyntaxError(&'static str);

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

/// Backtracking reached its limit before it had a verdict.
#[derive(Debug, PartialEq, Eq)]
pub struct Overrun;

#[doc(hidden)]
pub struct Regex {
    tree: Tree,
    source_length: usize,
    sets: Sets,
    backtracker: Backtracker,
    automaton: OnceLock<Option<Automaton>>,
}

#[doc(hidden)]
impl Regex {
    /// Reads `source` with the `u` flag, or without it if only that parses.
    pub fn new(source: &str) -> Result<Self, SyntaxError> {
        let tree = parse::parse(source)?;
        let (sets, backtracker) = (Sets::new(&tree, source), Backtracker::new(&tree));
        Ok(Self { tree, source_length: source.len(), sets, backtracker, automaton: OnceLock::new() })
    }

    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// Whether matching takes linear time, and so never gives up.
    pub fn is_linear(&self) -> bool {
        self.automaton().is_some()
    }

    pub fn is_match(&self, text: &str) -> Result<bool, Overrun> {
        // Backtracking is the faster on most texts, so it has the first try, for about as long as the automaton takes.
        let steps = (self.tree.nodes.len() + 16).saturating_mul(text.len() + 2);
        (self.backtracker.is_match(&self.tree, &self.sets, text, Limits { steps, memory: BASE_MEMORY }))
            .or_else(|Overrun| self.match_by_automaton(text).map_or_else(|| self.match_by_backtracking(text), Ok))
    }

    /// `None` unless it [`is_linear`](Self::is_linear).
    pub fn match_by_automaton(&self, text: &str) -> Option<bool> {
        Some(self.automaton()?.is_match(&self.sets, text))
    }

    pub fn match_by_backtracking(&self, text: &str) -> Result<bool, Overrun> {
        let steps = (STEPS_PER_BYTE + self.source_length).saturating_mul(text.len()).saturating_add(BASE_STEPS);
        let memory = MEMORY_PER_BYTE.saturating_mul(text.len()).saturating_add(BASE_MEMORY);
        self.backtracker.is_match(&self.tree, &self.sets, text, Limits { steps, memory })
    }

    fn automaton(&self) -> Option<&Automaton> {
        self.automaton.get_or_init(|| Automaton::new(&self.tree)).as_ref()
    }
}

/// The character after the offset `at`, or before it, and the offset on its other side.
#[inline]
fn step(text: &str, at: usize, backward: bool) -> Option<(char, usize)> {
    if backward {
        text[..at].chars().next_back().map(|c| (c, at - c.len_utf8()))
    } else {
        text[at..].chars().next().map(|c| (c, at + c.len_utf8()))
    }
}
