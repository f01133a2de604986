//! Rules out the branches of a union by their outlines, in one lookup for each member of an object.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use super::Members;
use super::names::Index;
use super::outline::{Candidate, Outline, Peek, Strings, Surface};
use crate::view::{Flow, Kind, Kinds};

/// A set of a union's branches, which gives their indices in order.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Likely(u128);

impl Likely {
    /// Whether these can be told apart: there are some, and each has a bit.
    fn can_hold(candidates: &[Candidate]) -> bool {
        (1..=128).contains(&candidates.len())
    }

    /// The branches that have a part which `keep` takes.
    fn having<T>(parts: &[(usize, T)], keep: impl Fn(&T) -> bool) -> Self {
        Self(parts.iter().fold(0, |set, (branch, part)| set | u128::from(keep(part)) << branch))
    }

    /// Those that are also in `other`. If none is, the value is invalid, and reading one finds that out soonest.
    #[inline]
    fn narrowed(self, other: Self) -> Self {
        Self(if self.0 & other.0 == 0 { self.0 & self.0.wrapping_neg() } else { self.0 & other.0 })
    }

    pub(super) fn has_several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    /// The branches that may accept `text`.
    pub(super) fn for_string(candidates: &[Candidate], text: &str) -> Option<Self> {
        let kept = candidates.iter().rev().map(|it| u128::from(it.surface.allows(Peek::Str(text))));
        Self::can_hold(candidates).then(|| Self(kept.fold(0, |set, bit| set << 1 | bit)))
    }
}

impl Iterator for Likely {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let first = (self.0 != 0).then(|| self.0.trailing_zeros() as usize);
        self.0 &= self.0.wrapping_sub(1);
        first
    }
}

/// A union's table for objects. It is made on first use, as [`Names`](super::names::Names) is.
pub struct BranchTable(OnceLock<Box<Table>>);

impl BranchTable {
    /// One that has not been made yet.
    #[expect(clippy::new_without_default, reason = "it only initializes statics")]
    pub const fn new() -> Self {
        Self(OnceLock::new())
    }

    /// The branches that may accept the object, if it can be looked at and that rules any out. It looks no further than
    /// the member that leaves one. Every call has to give the same `candidates`.
    pub(super) fn for_object(&self, candidates: &[Candidate], members: &mut dyn Members) -> Option<Likely> {
        let table = Likely::can_hold(candidates).then(|| self.0.get_or_init(|| Table::of(candidates)))?;
        let (mut likely, mut present) = (table.all, 0);
        members.look_ahead(&mut |name, value| {
            likely = likely.narrowed(match table.keys.find(name) {
                Some(place) => {
                    present |= key_bit(place);
                    table.row(place).allowing(value, likely)
                }
                None => table.open,
            });
            if likely.has_several() { Flow::Continue(()) } else { Flow::Break(()) }
        })?;
        if likely.has_several() {
            likely = likely.narrowed(Likely::having(&table.required, |keys| keys & !present == 0));
        }
        (likely != table.all).then_some(likely)
    }
}

/// A key in a set of keys. Those past the first 128 count as present.
#[inline]
fn key_bit(place: usize) -> u128 {
    if place < 128 { 1 << place } else { 0 }
}

struct Table {
    /// The outlines that are no unions, each with its branch.
    leaves: Vec<(usize, Outline)>,
    /// The keys that each of those requires.
    required: Vec<(usize, u128)>,
    all: Likely,
    /// The branches that take a key which none names.
    open: Likely,
    /// Every key that a leaf names, the required ones first.
    keys: Index,
    /// One for each key, made when a document first has it.
    rows: Vec<OnceLock<Box<Row>>>,
}

impl Table {
    #[cold]
    fn of(candidates: &[Candidate]) -> Box<Self> {
        let mut leaves = Vec::new();
        for (branch, candidate) in candidates.iter().enumerate() {
            leaves.extend(candidate.leaves().into_iter().map(|leaf| (branch, leaf)));
        }
        let mut named = BTreeMap::new();
        for (key, is_required) in leaves.iter().flat_map(|(_, leaf)| leaf.keys()) {
            *named.entry(key).or_default() |= is_required;
        }
        let (required, optional): (Vec<(_, bool)>, _) = named.into_iter().partition(|&(_, is_required)| is_required);
        let keys = Index::of(required.into_iter().chain(optional).map(|(key, _)| key));
        let required_by = |leaf: &Outline| {
            let places =
                leaf.keys().into_iter().filter_map(|(key, is_required)| keys.find(key).filter(|_| is_required));
            places.fold(0, |set, place| set | key_bit(place))
        };
        Box::new(Self {
            required: leaves.iter().map(|(branch, leaf)| (*branch, required_by(leaf))).collect(),
            all: Likely::having(&leaves, |_| true),
            open: Likely::having(&leaves, |leaf| leaf.member(None).kinds != Kinds::NONE),
            rows: keys.entries.iter().map(|_| OnceLock::new()).collect(),
            keys,
            leaves,
        })
    }

    #[inline]
    fn row(&self, place: usize) -> &Row {
        self.rows[place].get_or_init(|| Row::of(&self.leaves, self.keys.entries[place].name))
    }
}

/// The branches that each value of one member leaves.
struct Row {
    by_kind: [Likely; 6],
    /// Every string that a leaf lists for the member.
    listed: Index,
    by_listed: Vec<Likely>,
    /// For other strings: the branches that take any, and the leaves that have a test.
    any_string: Likely,
    tests: Vec<(usize, Surface)>,
}

impl Row {
    #[cold]
    fn of(leaves: &[(usize, Outline)], key: &str) -> Box<Self> {
        let mut surfaces: Vec<_> = leaves.iter().map(|(branch, leaf)| (*branch, leaf.member(Some(key)))).collect();
        let by_kind = Kind::KINDS.map(|kinds| Likely::having(&surfaces, |it| it.kinds.meets(kinds)));
        surfaces.retain(|(_, it)| it.kinds.meets(Kinds::STRING));
        let listed: BTreeSet<_> = surfaces.iter().flat_map(|(_, it)| it.strings.listed()).collect();
        let by_listed = listed.iter().map(|text| Likely::having(&surfaces, |it| it.allows(Peek::Str(text)))).collect();
        let any_string = Likely::having(&surfaces, |it| matches!(it.strings, Strings::Any));
        surfaces.retain(|(_, it)| matches!(it.strings, Strings::Passing(_)));
        Box::new(Self { by_kind, listed: Index::of(listed.into_iter()), by_listed, any_string, tests: surfaces })
    }

    /// It runs only the tests of branches that are still `likely`.
    #[inline]
    fn allowing(&self, value: Peek<'_>, likely: Likely) -> Likely {
        match value {
            Peek::Other(kind) => self.by_kind[kind as usize],
            Peek::Str(text) => {
                self.listed.find(text).map_or_else(|| self.tested(text, likely), |it| self.by_listed[it])
            }
        }
    }

    fn tested(&self, text: &str, likely: Likely) -> Likely {
        self.tests.iter().fold(self.any_string, |Likely(set), (branch, surface)| {
            let is_undecided = (likely.0 & !set) >> branch & 1 == 1;
            Likely(set | u128::from(is_undecided && surface.allows(Peek::Str(text))) << branch)
        })
    }
}
