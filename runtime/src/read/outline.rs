//! Rules out the branches of a union by a look at the outermost level of a value.
//!
//! What a type states here is necessary and need not be sufficient: a branch that is left is still read.

use compact_str::CompactString;

use super::names::same;
use super::{Exact, Members};
use crate::pattern::unless_too_costly;
use crate::view::{Flow, Kinds, Literal};

/// What is known of a value that has not been read.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub enum Peek<'a> {
    Str(&'a str),
    Other(Kinds),
}

/// The JSON types and the strings that a type may accept.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub struct Surface {
    pub kinds: Kinds,
    pub strings: Strings,
}

#[derive(Clone, Copy)]
#[doc(hidden)]
pub enum Strings {
    Any,
    Only(&'static str),
    Among(&'static [&'static str]),
    Passing(fn(&str) -> bool),
}

impl Surface {
    pub const fn of(kinds: Kinds) -> Self {
        Self { kinds, strings: Strings::Any }
    }

    pub const fn text(strings: Strings) -> Self {
        Self { kinds: Kinds::STRING, strings }
    }

    pub const fn constant(value: &Literal) -> Self {
        match value {
            Literal::Str(text) => Self::text(Strings::Only(text)),
            _ => Self::of(Kinds::ALL.without(Kinds::STRING)),
        }
    }

    #[inline]
    pub(crate) fn allows(&self, value: Peek<'_>) -> bool {
        match (value, self.strings) {
            (Peek::Other(kinds), _) => self.kinds.meets(kinds),
            _ if !self.kinds.meets(Kinds::STRING) => false,
            (_, Strings::Any) => true,
            (Peek::Str(text), Strings::Only(only)) => text == only,
            (Peek::Str(text), Strings::Among(listed)) => listed.contains(&text),
            (Peek::Str(text), Strings::Passing(test)) => unless_too_costly(|| test(text)).unwrap_or(true),
        }
    }
}

/// The members that a type's objects may and must have. It names the [`Surface`] of each and no outline, so the
/// constant of a recursive type is finite.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub enum Outline {
    Any,
    Record {
        members: &'static [Declared],
        /// The keys whose members may have any value after all.
        facets: &'static [&'static str],
        is_closed: bool,
    },
    /// It has this member and no other.
    Keyed(&'static str),
    Union(&'static [Candidate]),
}

/// A key, whether it is required, and its value.
pub type Declared = (&'static str, bool, Surface);

/// One branch of a union.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub struct Candidate {
    surface: Surface,
    outline: Outline,
}

impl Candidate {
    /// The branch that `variant` wraps. It is only there to name `T`.
    pub const fn of<T: Exact, U>(kinds: Kinds, _variant: fn(T) -> U) -> Self {
        Self { surface: Surface { kinds, ..T::SURFACE }, outline: T::OUTLINE }
    }

    pub const fn new(surface: Surface, outline: Outline) -> Self {
        Self { surface, outline }
    }

    fn takes_objects(&self) -> bool {
        self.surface.kinds.meets(Kinds::OBJECT)
    }
}

impl Outline {
    fn allows(&self, name: &str, value: Peek<'_>) -> bool {
        match *self {
            Self::Any => true,
            Self::Record { members, facets, is_closed } => {
                match members.iter().find(|(key, ..)| same(key.as_bytes(), name.as_bytes())) {
                    Some((.., surface)) => surface.allows(value) || facets.contains(&name),
                    None => !is_closed,
                }
            }
            Self::Keyed(key) => key == name,
            Self::Union(branches) => branches.iter().any(|it| it.takes_objects() && it.outline.allows(name, value)),
        }
    }

    fn is_complete_with(&self, names: &[CompactString]) -> bool {
        let has = |key: &str| names.iter().any(|name| name == key);
        match *self {
            Self::Any => true,
            Self::Record { members, .. } => members.iter().all(|&(key, is_required, _)| !is_required || has(key)),
            Self::Keyed(key) => has(key),
            Self::Union(branches) => branches.iter().any(|it| it.takes_objects() && it.outline.is_complete_with(names)),
        }
    }
}

/// A set of a union's branches, which gives their indices in order.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Likely(u128);

impl Likely {
    /// Nothing for a union that has too many branches, or states none.
    fn among(candidates: &[Candidate], keep: impl Fn(&Candidate) -> bool) -> Option<Self> {
        let kept = candidates.iter().rev().map(|candidate| u128::from(keep(candidate)));
        (1..=128).contains(&candidates.len()).then(|| Self(kept.fold(0, |set, bit| set << 1 | bit)))
    }

    #[inline]
    fn keeping(self, keep: impl Fn(usize) -> bool) -> Self {
        let mut kept = self;
        for index in self {
            // The last one left is read in any case.
            if kept.has_several() && !keep(index) {
                kept.0 ^= 1 << index;
            }
        }
        kept
    }

    pub(super) fn has_several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    /// The branches that may accept `text`.
    pub(super) fn for_string(candidates: &[Candidate], text: &str) -> Option<Self> {
        Self::among(candidates, |it| it.surface.allows(Peek::Str(text)))
    }

    /// The branches that may accept the object, if it can be looked at and that rules any out. It looks no further than
    /// the member that leaves one.
    pub(super) fn for_object(candidates: &[Candidate], members: &mut dyn Members) -> Option<Self> {
        let all = Self::among(candidates, Candidate::takes_objects)?;
        let mut likely = all;
        members.look_ahead(&mut |name, value| {
            likely = likely.keeping(|index| candidates[index].outline.allows(name, value));
            if likely.has_several() { Flow::Continue(()) } else { Flow::Break(()) }
        })?;
        if likely.has_several() {
            let mut names = Vec::new();
            members.look_ahead(&mut |name, _| {
                names.push(name.into());
                Flow::Continue(())
            })?;
            likely = likely.keeping(|index| candidates[index].outline.is_complete_with(&names));
        }
        (likely != all).then_some(likely)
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
