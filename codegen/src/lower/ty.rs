//! A Rust type, as it is written in one module.

use std::fmt;

use crate::plan::TypeId;
use crate::schema::Width;

#[derive(Clone, PartialEq)]
pub(crate) enum Type {
    Unit,
    Bool,
    Integer(&'static Width),
    /// Any other primitive, by its name.
    Primitive(&'static str),
    String,
    Vec(Box<Type>),
    Box(Box<Type>),
    /// A generated struct, enum or alias.
    Item(Reference),
    /// The marker in `rule` that carries the checks of a generated alias.
    Marker(Reference),
    /// A type of the runtime, by its path there, with its generic arguments.
    Runtime(String, Vec<Type>),
    /// A type of the user's, as the user wrote it, with its generic arguments.
    User(String, Vec<Type>),
    /// A number as a generic argument.
    Number(i128),
    /// A named constant as a generic argument.
    Constant(&'static str),
}

#[derive(Clone, PartialEq)]
pub(crate) struct Reference {
    pub id: TypeId,
    /// The modules on the way to it from the top of the file's module, or else from where it was [`Type::seen_from`].
    pub modules: Vec<String>,
    pub name: String,
}

impl Type {
    /// A type of the runtime that has no arguments.
    pub fn runtime(path: &str) -> Self {
        Self::Runtime(path.to_owned(), Vec::new())
    }

    /// The type in a place where a tolerant read may find something else.
    pub fn expected(self) -> Self {
        Self::Runtime("Expected".to_owned(), vec![self])
    }

    /// The type as it is written in the nested module `scope`, which imports `rt` and `rule`.
    pub fn seen_from(&self, scope: &[String]) -> Self {
        let each = |arguments: &[Self]| arguments.iter().map(|argument| argument.seen_from(scope)).collect();
        match self {
            Self::Vec(item) => Self::Vec(Box::new(item.seen_from(scope))),
            Self::Box(inner) => Self::Box(Box::new(inner.seen_from(scope))),
            Self::Runtime(path, arguments) => Self::Runtime(path.clone(), each(arguments)),
            Self::User(path, arguments) => Self::User(path.clone(), each(arguments)),
            Self::Item(item) => {
                let shared = scope.iter().zip(&item.modules).take_while(|(a, b)| a == b).count();
                let up = std::iter::repeat_n("super".to_owned(), scope.len() - shared);
                Self::Item(Reference { modules: up.chain(item.modules[shared..].to_vec()).collect(), ..item.clone() })
            }
            _ => self.clone(),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unit => f.write_str("()"),
            Self::Bool => f.write_str("bool"),
            Self::Integer(width) => f.write_str(width.primitive),
            Self::Primitive(name) => f.write_str(name),
            Self::String => f.write_str("String"),
            Self::Vec(item) => write!(f, "Vec<{item}>"),
            Self::Box(inner) => write!(f, "Box<{inner}>"),
            Self::Item(item) => write!(f, "{}{}", Prefix(item), item.name),
            Self::Marker(item) => write!(f, "{}rule::{}", Prefix(item), item.name),
            Self::Runtime(path, arguments) => write!(f, "rt::{path}{}", Arguments(arguments)),
            Self::User(path, arguments) => write!(f, "{path}{}", Arguments(arguments)),
            Self::Number(number) => write!(f, "{number}"),
            Self::Constant(path) => write!(f, "{{ {path} }}"),
        }
    }
}

struct Prefix<'a>(&'a Reference);

impl fmt::Display for Prefix<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.modules.iter().try_for_each(|module| write!(f, "{module}::"))
    }
}

struct Arguments<'a>(&'a [Type]);

impl fmt::Display for Arguments<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((first, others)) = self.0.split_first() else { return Ok(()) };
        write!(f, "<{first}")?;
        others.iter().try_for_each(|argument| write!(f, ", {argument}"))?;
        f.write_str(">")
    }
}
