//! Descriptors: what a type says of itself, as constant data.

mod kinds;
mod literal;
pub(crate) mod names;
mod record;
mod union;

pub use self::kinds::{Kind, Kinds};
pub use self::literal::{Constants, Literal};
pub use self::record::*;
pub use self::union::*;

/// What a type accepts at the outermost level of a value. It is necessary and need not be sufficient: a union rules
/// branches out by it, and still reads those that are left.
#[derive(Clone, Copy)]
pub struct Shape {
    pub kinds: Kinds,
    /// False only for a string that the type refuses.
    pub may_accept: Option<fn(&str) -> bool>,
    pub form: Form,
}

#[derive(Clone, Copy)]
pub enum Form {
    /// Nothing more is known.
    Plain,
    /// Its strings are among these.
    Strings(&'static [&'static str]),
    Record(&'static Record),
    Cases(&'static [Case]),
    /// An object that has this member and no other.
    Keyed(&'static str),
    Union(&'static Union),
}

/// Gives a type's shape. A recursive type cannot name its own in a constant.
pub type ShapeOf = fn() -> Shape;

impl Shape {
    pub const ANY: Self = Self::of(Kinds::ALL);

    pub const fn of(kinds: Kinds) -> Self {
        Self { kinds, may_accept: None, form: Form::Plain }
    }

    pub const fn new(kinds: Kinds, form: Form) -> Self {
        Self { kinds, may_accept: None, form }
    }

    pub const fn record(record: &'static Record) -> Self {
        Self::new(Kinds::OBJECT, Form::Record(record))
    }

    pub(crate) fn of_constant(value: &'static Literal) -> Self {
        match value {
            Literal::Str(text) => Self::new(Kinds::STRING, Form::Strings(std::slice::from_ref(text))),
            _ => Self::of(Kinds::ALL.without(Kinds::STRING)),
        }
    }

    /// False only for a string that the type refuses.
    #[inline]
    pub(crate) fn allows(&self, text: &str) -> bool {
        /// Past here, reading the string is sooner than comparing it with each.
        const FEW: usize = 32;
        let is_listed = match self.form {
            Form::Strings(listed) => listed.len() > FEW || listed.contains(&text),
            _ => true,
        };
        self.kinds.meets(Kinds::STRING) && is_listed && self.may_accept.is_none_or(|test| test(text))
    }
}
