//! The types of JSON, and sets of them.

use std::ops::BitOr;

/// The six types of JSON.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[doc(hidden)]
pub enum Kind {
    Null,
    Boolean,
    Number,
    String,
    Array,
    Object,
}

impl Kind {
    /// The values of each, in order.
    pub(crate) const KINDS: [Kinds; 6] =
        [Kinds::NULL, Kinds::BOOLEAN, Kinds::NUMBER, Kinds::STRING, Kinds::ARRAY, Kinds::OBJECT];
}

/// A set of values by type, fine enough for every draft's idea of an integer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Kinds(u8);

#[doc(hidden)]
impl Kinds {
    pub const NONE: Self = Self(0);
    pub const NULL: Self = Self(1);
    pub const BOOLEAN: Self = Self(2);
    /// `1`: all that draft 4 calls an integer.
    pub const PLAIN_INTEGER: Self = Self(4);
    /// `1.0`
    pub const WHOLE_FLOAT: Self = Self(8);
    /// `1.5`
    pub const FRACTION: Self = Self(16);
    pub const INTEGER: Self = Self(4 | 8);
    pub const NUMBER: Self = Self(4 | 8 | 16);
    pub const STRING: Self = Self(32);
    pub const ARRAY: Self = Self(64);
    pub const OBJECT: Self = Self(128);
    pub const ALL: Self = Self(255);

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub const fn within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }

    /// The fewest named sets that make up this one, with the `type` keyword's word for each.
    pub fn parts(self) -> Vec<(Self, &'static str)> {
        const NAMED: [(Kinds, &str); 10] = [
            (Kinds::BOOLEAN, "boolean"),
            (Kinds::NUMBER, "number"),
            (Kinds::INTEGER, "integer"),
            (Kinds::PLAIN_INTEGER, "integer"),
            (Kinds::WHOLE_FLOAT, "whole float"),
            (Kinds::FRACTION, "fraction"),
            (Kinds::STRING, "string"),
            (Kinds::ARRAY, "array"),
            (Kinds::OBJECT, "object"),
            (Kinds::NULL, "null"),
        ];
        let mut left = self;
        let mut parts = NAMED.to_vec();
        parts.retain(|&(part, _)| {
            let wanted = part.within(left);
            left = if wanted { left.without(part) } else { left };
            wanted
        });
        parts
    }
}

impl BitOr for Kinds {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.or(other)
    }
}

impl std::fmt::Display for Kinds {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let words: Vec<_> = self.parts().into_iter().map(|(_, word)| word).collect();
        f.write_str(&words.join(" or "))
    }
}
