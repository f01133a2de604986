//! What a type states about the outermost level of its values, so that a union can rule it out at a look.
//!
//! What a type states here is necessary and need not be sufficient: a branch that is left is still read.

use super::Exact;
use super::names::Index;
use crate::pattern::unless_too_costly;
use crate::view::{Kind, Kinds, Literal};

/// What is known of a value that has not been read.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub enum Peek<'a> {
    Str(&'a str),
    Other(Kind),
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
    Indexed(fn() -> &'static Index),
    Passing(fn(&str) -> bool),
}

impl Strings {
    /// All of them, if they are a list.
    pub(super) fn listed(self) -> Vec<&'static str> {
        match self {
            Self::Only(only) => vec![only],
            Self::Among(listed) => listed.to_vec(),
            Self::Indexed(index) => index().entries.iter().map(|entry| entry.name).collect(),
            Self::Any | Self::Passing(_) => Vec::new(),
        }
    }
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
            (Peek::Other(kind), _) => self.kinds.meets(Kind::KINDS[kind as usize]),
            _ if !self.kinds.meets(Kinds::STRING) => false,
            (_, Strings::Any) => true,
            (Peek::Str(text), Strings::Only(only)) => text == only,
            (Peek::Str(text), Strings::Among(listed)) => listed.contains(&text),
            (Peek::Str(text), Strings::Indexed(index)) => index().find(text).is_some(),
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
    pub(super) surface: Surface,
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

    /// The outlines of the objects that it may accept, with nested unions taken apart.
    pub(super) fn leaves(&self) -> Vec<Outline> {
        /// Unions that share their branches have more leaves than the schema has size.
        const MOST_VISITS: usize = 1024;
        let (mut leaves, mut left) = (Vec::new(), vec![self]);
        for _ in 0..MOST_VISITS {
            match left.pop() {
                None => return leaves,
                Some(branch) if !branch.surface.kinds.meets(Kinds::OBJECT) => {}
                Some(Self { outline: Outline::Union(branches), .. }) => left.extend(*branches),
                Some(branch) => leaves.push(branch.outline),
            }
        }
        vec![Outline::Any]
    }
}

impl Outline {
    /// The keys that it names, each with whether it is required.
    pub(super) fn keys(self) -> Vec<(&'static str, bool)> {
        match self {
            Self::Record { members, .. } => members.iter().map(|&(key, is_required, _)| (key, is_required)).collect(),
            Self::Keyed(key) => vec![(key, true)],
            Self::Any | Self::Union(_) => Vec::new(),
        }
    }

    /// What the member `name` may be. `None` stands for any name that is not among the [`keys`](Self::keys).
    pub(super) fn member(self, name: Option<&str>) -> Surface {
        let any_if = |is_allowed| Surface::of(if is_allowed { Kinds::ALL } else { Kinds::NONE });
        match self {
            Self::Record { members, facets, is_closed } => match members.iter().find(|(key, ..)| Some(*key) == name) {
                Some((key, _, surface)) if !facets.contains(key) => *surface,
                declared => any_if(declared.is_some() || !is_closed),
            },
            Self::Keyed(key) => any_if(Some(key) == name),
            Self::Any | Self::Union(_) => any_if(true),
        }
    }
}
