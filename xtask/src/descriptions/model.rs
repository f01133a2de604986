//! What a random description says, apart from how it is written.

use serde_json::Value;

/// An index into [`Description::schemas`].
pub type Id = usize;

/// The schema that documents are judged by.
pub const ROOT: Id = 0;

pub struct Description {
    pub schemas: Vec<Schema>,
}

/// An object, or a union of objects.
#[derive(Default)]
pub struct Schema {
    /// One that has none is written in place.
    pub name: Option<String>,
    /// Its `x-ms-discriminator-value`.
    pub own_value: Option<String>,
    pub base: Option<Id>,
    pub members: Vec<Member>,
    pub branches: Vec<Id>,
    /// Whether those are a `oneOf`, and not an `anyOf`.
    pub is_exclusive: bool,
    /// A schema that a value must not fit.
    pub not: Option<Id>,
    pub discriminator: Option<Discriminator>,
}

pub struct Discriminator {
    pub tag: &'static str,
    pub mapping: Vec<(Value, Id)>,
}

#[derive(Clone)]
pub struct Member {
    pub name: String,
    pub ty: Type,
    /// The only value that it may have, but for null.
    pub constant: Option<Value>,
    pub is_nullable: bool,
    pub presence: Presence,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    String,
    Integer,
    Boolean,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Presence {
    Optional,
    Required,
    /// Required, and `readOnly`.
    ReadOnly,
    /// Required, and `writeOnly`.
    WriteOnly,
}

impl Description {
    /// `id`, its base, and so on.
    pub fn line(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(id), |&id| self.schemas[id].base)
    }

    /// `id`, and all that extend it.
    pub fn family(&self, id: Id) -> impl Iterator<Item = Id> {
        (0..self.schemas.len()).filter(move |&other| self.line(other).any(|it| it == id))
    }
}
