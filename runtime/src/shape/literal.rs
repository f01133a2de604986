//! A value from a schema, such as a `const` or a `default`.

/// JSON in a constant.
#[derive(Debug, Clone, Copy)]
#[doc(hidden)]
pub enum Literal {
    Null,
    Bool(bool),
    Int(i128),
    Float(f64),
    Str(&'static str),
    Array(&'static [Literal]),
    Object(&'static [(&'static str, Literal)]),
}

/// Members, each with the one value that it has.
pub type Constants = &'static [(&'static str, Literal)];
