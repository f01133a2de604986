//! The descriptor of a struct, and of an enum of cases.
//!
//! A struct's fields are numbered: first the required ones and then the optional ones, each in the order of its members.

use super::{Constants, Literal, ShapeOf};
use crate::pattern::{GaveUp, Matcher};

/// An object with declared members. A tuple is described by one too, whose keys are its indexes.
#[derive(Clone, Copy)]
pub struct Record {
    pub(crate) members: &'static [Member],
    /// An undeclared member goes by the first that matches its name.
    pub(crate) patterns: &'static [(Matcher, Undeclared)],
    /// Whether a last map takes the members that no pattern matches.
    pub(crate) is_open: bool,
    /// Whether the first map keeps the order of all the members.
    pub(crate) keeps_order: bool,
    /// Whether it can read an object that departs from the schema. One more map, the last, then keeps what does not fit.
    pub(crate) is_tolerant: bool,
    /// Whether it is exact, as a request is, and its fields may be tolerant.
    pub(crate) holds_tolerant: bool,
    /// `dependentRequired` between optional fields: the number of one, and of one that it needs.
    pub(crate) dependencies: &'static [(usize, usize)],
    /// The members that `builder()` starts with, by which a discriminator knows the struct.
    pub(crate) presets: Constants,
}

/// What becomes of the members whose names match a pattern.
#[derive(Clone, Copy, PartialEq)]
pub enum Undeclared {
    /// They go into a map of their own.
    Kept,
    Refused,
}

/// Where an undeclared member belongs.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Route {
    /// In the map with this number.
    Map(usize),
    /// Its name matches a pattern that allows no value.
    Forbidden,
    /// The object is closed.
    Unknown,
}

#[derive(Clone, Copy)]
pub struct Member {
    pub(crate) key: &'static str,
    /// Whether JSON has to escape a character of the key.
    pub(crate) has_escapes: bool,
    pub(crate) role: Role,
    /// The shape of its value, where a union has use for it.
    pub(crate) shape: Option<ShapeOf>,
}

#[derive(Clone, Copy)]
pub(crate) enum Role {
    Required,
    /// Required, in a tolerant struct. Its field may be empty, and so is numbered among the optional ones.
    Expected,
    Optional,
    /// Optional, and kept in the last map if its value does not fit its field.
    Facet,
    /// A required field that is an enum of cases. The key is that of the tag.
    Cases,
    /// Always there and always this, so it has no field.
    Constant(&'static Literal),
    Forbidden,
}

/// One variant of an enum of cases.
#[derive(Clone, Copy)]
pub struct Case {
    /// The value of the tag.
    pub(crate) tag: &'static Literal,
    /// The members that depend on it.
    pub(crate) members: &'static [Member],
}

/// An object that refuses undeclared members.
pub const fn closed(members: &'static [Member]) -> Record {
    Record {
        members,
        patterns: &[],
        is_open: false,
        keeps_order: false,
        is_tolerant: false,
        holds_tolerant: false,
        dependencies: &[],
        presets: &[],
    }
}

/// An object that keeps undeclared members in a map.
pub const fn open(members: &'static [Member]) -> Record {
    Record { is_open: true, ..closed(members) }
}

pub const fn required(key: &'static str) -> Member {
    Member::new(key, Role::Required)
}

pub const fn expected(key: &'static str) -> Member {
    Member::new(key, Role::Expected)
}

pub const fn optional(key: &'static str) -> Member {
    Member::new(key, Role::Optional)
}

pub const fn facet(key: &'static str) -> Member {
    Member::new(key, Role::Facet)
}

pub const fn constant(key: &'static str, value: &'static Literal) -> Member {
    Member::new(key, Role::Constant(value))
}

pub const fn forbidden(key: &'static str) -> Member {
    Member::new(key, Role::Forbidden)
}

pub const fn case(tag: &'static Literal, members: &'static [Member]) -> Case {
    Case { tag, members }
}

impl Record {
    pub const fn patterns(self, patterns: &'static [(Matcher, Undeclared)]) -> Self {
        Self { patterns, ..self }
    }

    pub const fn keeping_order(self) -> Self {
        Self { keeps_order: true, ..self }
    }

    pub const fn tolerant(self) -> Self {
        Self { is_tolerant: true, ..self }
    }

    pub const fn holding_tolerant(self) -> Self {
        Self { holds_tolerant: true, ..self }
    }

    pub const fn dependencies(self, dependencies: &'static [(usize, usize)]) -> Self {
        Self { dependencies, ..self }
    }

    pub const fn presets(self, presets: Constants) -> Self {
        Self { presets, ..self }
    }

    /// Whether each declared member only has to be read into its slot.
    pub(crate) const fn is_plain(&self) -> bool {
        let mut members = self.members;
        while let [first, others @ ..] = members {
            if matches!(first.role, Role::Facet) {
                return false;
            }
            members = others;
        }
        !self.keeps_order
    }

    /// Whether it accepts no member that it does not declare.
    pub(crate) fn is_closed(&self) -> bool {
        let has_cases = self.members.iter().any(|member| matches!(member.role, Role::Cases));
        !self.is_open && !has_cases && self.patterns.iter().all(|&(_, fate)| fate == Undeclared::Refused)
    }

    #[inline]
    pub(crate) fn route(&self, name: &str) -> Result<Route, GaveUp> {
        let mut map = 0;
        for &(matches, fate) in self.patterns {
            match (matches(name)?, fate) {
                (true, Undeclared::Kept) => return Ok(Route::Map(map)),
                (true, Undeclared::Refused) => return Ok(Route::Forbidden),
                (false, _) => map += usize::from(fate == Undeclared::Kept),
            }
        }
        Ok(if self.is_open { Route::Map(map) } else { Route::Unknown })
    }

    /// The members that have a field, each with that field's number.
    pub(crate) fn fields(&self) -> impl Iterator<Item = (&'static Member, usize)> {
        numbered(self.members).filter_map(|(member, field)| Some((member, field?)))
    }

    /// The key of the field with the number `field`.
    pub(crate) fn key_of(&self, field: usize) -> &'static str {
        self.fields().find(|&(_, number)| number == field).map_or("", |(member, _)| member.key)
    }
}

/// Each of `members`, with the number of its field if it has one.
pub(crate) fn numbered(members: &'static [Member]) -> impl Iterator<Item = (&'static Member, Option<usize>)> {
    let is_required = |member: &&Member| matches!(member.role, Role::Required | Role::Cases);
    let (mut required, mut optional) = (0.., members.iter().filter(is_required).count()..);
    members.iter().map(move |member| match member.role {
        Role::Required | Role::Cases => (member, required.next()),
        Role::Expected | Role::Optional | Role::Facet => (member, optional.next()),
        Role::Constant(_) | Role::Forbidden => (member, None),
    })
}

impl Member {
    pub(crate) const fn new(key: &'static str, role: Role) -> Self {
        let (mut bytes, mut has_escapes) = (key.as_bytes(), false);
        while let [byte, others @ ..] = bytes {
            has_escapes |= matches!(byte, ..b' ' | b'"' | b'\\');
            bytes = others;
        }
        Self { key, has_escapes, role, shape: None }
    }

    /// Lets a union look at the member's value before it chooses a branch.
    pub const fn of(self, shape: ShapeOf) -> Self {
        Self { shape: Some(shape), ..self }
    }

    pub(crate) fn is_required(&self) -> bool {
        matches!(self.role, Role::Required | Role::Expected | Role::Cases | Role::Constant(_))
    }
}

impl Case {
    pub(crate) fn name(&self) -> &'static str {
        if let Literal::Str(text) = self.tag { text } else { "" }
    }
}
