//! The descriptor of an enum of alternatives.

use super::{Form, Kind, Kinds, Literal, Shape, ShapeOf};

#[derive(Clone, Copy)]
pub struct Union {
    /// One for each variant.
    pub(crate) branches: &'static [Branch],
    /// The member that tells objects apart.
    pub(crate) tag: Option<&'static str>,
    /// The JSON types for which several branches might match, and only one may.
    pub(crate) exclusive: Kinds,
    /// The JSON types of all the branches.
    pub(crate) kinds: Kinds,
    /// Whether it can read a value that departs from the schema. Its last variant is then `Unknown`.
    pub(crate) is_tolerant: bool,
    /// For each [`Kind`], the branch that has it, if just one does.
    pub(crate) only: [Option<usize>; 6],
}

#[derive(Clone, Copy)]
pub struct Branch {
    /// The JSON types that it is chosen for.
    pub(crate) kinds: Kinds,
    /// The values of the union's tag that select it.
    pub(crate) tags: &'static [Literal],
    pub(crate) holds: Holds,
}

/// What a variant holds.
#[derive(Clone, Copy)]
pub(crate) enum Holds {
    /// Nothing: it stands for this value.
    Nothing(&'static Literal),
    Value(ShapeOf),
    /// The value of an object's only member, which has this key.
    Member(&'static str),
    /// Any value of the branch's JSON types.
    Anything,
}

pub const fn alternatives(branches: &'static [Branch]) -> Union {
    let (mut only, mut kinds, mut index) = ([None; 6], Kinds::NONE, 0);
    while index < branches.len() {
        let mut kind = 0;
        while kind < only.len() {
            if branches[index].kinds.meets(Kind::KINDS[kind]) {
                only[kind] = if kinds.meets(Kind::KINDS[kind]) { None } else { Some(index) };
            }
            kind += 1;
        }
        kinds = kinds.or(branches[index].kinds);
        index += 1;
    }
    Union { branches, tag: None, exclusive: Kinds::NONE, kinds, is_tolerant: false, only }
}

pub const fn unit(kinds: Kinds, value: &'static Literal) -> Branch {
    Branch { kinds, tags: &[], holds: Holds::Nothing(value) }
}

pub const fn keyed(kinds: Kinds, key: &'static str) -> Branch {
    Branch { kinds, tags: &[], holds: Holds::Member(key) }
}

pub const fn anything(kinds: Kinds) -> Branch {
    Branch { kinds, tags: &[], holds: Holds::Anything }
}

impl Union {
    pub const fn by_tag(self, tag: &'static str) -> Self {
        Self { tag: Some(tag), ..self }
    }

    pub const fn exclusive(self, exclusive: Kinds) -> Self {
        Self { exclusive, ..self }
    }

    pub const fn tolerant(self) -> Self {
        Self { is_tolerant: true, ..self }
    }

    pub const fn shape(&'static self) -> Shape {
        Shape::new(self.kinds, Form::Union(self))
    }
}

impl Branch {
    pub const fn tags(self, tags: &'static [Literal]) -> Self {
        Self { tags, ..self }
    }

    pub(crate) fn shape(&self) -> Shape {
        let held = match self.holds {
            Holds::Nothing(value) => Shape::of_constant(value),
            Holds::Value(shape) => shape(),
            Holds::Member(key) => Shape::new(Kinds::OBJECT, Form::Keyed(key)),
            Holds::Anything => Shape::ANY,
        };
        Shape { kinds: self.kinds, ..held }
    }
}
