//! A parsed pattern. It is flat, so that no pattern is too deep to walk or to drop.

use std::ops::Range;

/// An index into [`Tree::nodes`].
pub type NodeId = usize;

#[derive(Default)]
#[doc(hidden)]
pub struct Tree {
    /// Each node comes after its parts, and the last is the whole pattern.
    pub nodes: Vec<Node>,
    /// Whether the pattern was read with the `u` flag.
    pub unicode: bool,
    /// How deeply its groups nest.
    pub depth: usize,
    /// How many groups capture.
    pub captures: usize,
    /// For each name or number, the groups that it stands for, counted from 0.
    pub targets: Vec<Vec<usize>>,
    /// Whether it has a group with flags, or an escape with a digit, `c`, `k`, `u` or `x` that the `u` flag would
    /// refuse or read otherwise.
    pub has_rare_syntax: bool,
}

#[doc(hidden)]
pub enum Node {
    /// One character.
    Class(Class),
    Assertion(Assertion),
    /// `target` is an index into [`Tree::targets`].
    BackReference {
        target: usize,
        ignore_case: bool,
    },
    Sequence(Vec<NodeId>),
    Alternatives(Vec<NodeId>),
    Capture {
        group: usize,
        body: NodeId,
    },
    LookAround {
        behind: bool,
        negated: bool,
        body: NodeId,
    },
    Repeat(Repeat),
}

#[doc(hidden)]
pub struct Repeat {
    pub body: NodeId,
    pub min: usize,
    pub max: Option<usize>,
    pub greedy: bool,
    /// The groups in the body, which each round forgets.
    pub captures: Range<usize>,
}

#[doc(hidden)]
pub struct Class {
    pub items: Vec<Item>,
    pub negated: bool,
    pub ignore_case: bool,
    /// Where it is in the pattern.
    pub span: Range<usize>,
}

#[doc(hidden)]
pub enum Item {
    /// The first and last code point. Either may be a surrogate, which no text has.
    Range(u32, u32),
    /// `\p{name}`, or `\P{name}`.
    Property { name: String, negated: bool },
}

#[derive(Clone, Copy)]
#[doc(hidden)]
pub enum Assertion {
    Start {
        multiline: bool,
    },
    End {
        multiline: bool,
    },
    /// `folded` is whether the `i` and `u` flags are both on.
    WordBoundary {
        negated: bool,
        folded: bool,
    },
}

/// Sorted ranges of code points.
pub(super) type Ranges = &'static [(u32, u32)];

pub(super) const DIGIT: Ranges = &[(0x30, 0x39)];
pub(super) const LINE_END: Ranges = &[(0xa, 0xa), (0xd, 0xd), (0x2028, 0x2029)];
pub(super) const SPACE: Ranges = &[
    (0x9, 0xd),
    (0x20, 0x20),
    (0xa0, 0xa0),
    (0x1680, 0x1680),
    (0x2000, 0x200a),
    (0x2028, 0x2029),
    (0x202f, 0x202f),
    (0x205f, 0x205f),
    (0x3000, 0x3000),
    (0xfeff, 0xfeff),
];

/// The characters of `\w`. Case folding adds the long s and the Kelvin sign.
pub(super) fn word(folded: bool) -> Ranges {
    const ALL: Ranges = &[(0x30, 0x39), (0x41, 0x5a), (0x5f, 0x5f), (0x61, 0x7a), (0x17f, 0x17f), (0x212a, 0x212a)];
    if folded { ALL } else { &ALL[..4] }
}

/// Whether sorted `ranges` that do not overlap have `c`.
pub(super) fn contains(ranges: &[(u32, u32)], c: char) -> bool {
    let c = u32::from(c);
    ranges.get(ranges.partition_point(|&(_, last)| last < c)).is_some_and(|&(first, _)| first <= c)
}

#[doc(hidden)]
impl Tree {
    pub fn root(&self) -> NodeId {
        self.nodes.len() - 1
    }

    pub(super) fn has_back_reference(&self) -> bool {
        self.nodes.iter().any(|node| matches!(node, Node::BackReference { .. }))
    }
}

impl Assertion {
    /// Whether it holds at the byte `at` of `text`.
    pub(super) fn holds(self, text: &str, at: usize) -> bool {
        let (before, after) = (text[..at].chars().next_back(), text[at..].chars().next());
        match self {
            Self::Start { multiline } => before.is_none_or(|c| multiline && contains(LINE_END, c)),
            Self::End { multiline } => after.is_none_or(|c| multiline && contains(LINE_END, c)),
            Self::WordBoundary { negated, folded } => {
                let [before, after] = [before, after].map(|c| c.is_some_and(|c| contains(word(folded), c)));
                (before != after) != negated
            }
        }
    }
}
