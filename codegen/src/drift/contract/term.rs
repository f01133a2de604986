//! What a part of a description or of a CRD promises, one level at a time, in a form that ignores how it is written.

use std::collections::HashSet;

use indexmap::IndexMap;
use serde_json::Value;

use crate::drift::prose::is_prose;
use crate::load::{Container, Place, Written};
use crate::schema::Origin;

/// What pairs a term with that of the other version.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Field(String),
    Item(usize),
    /// A `$ref` that cannot be followed.
    Reference(String),
    /// `section` is `paths`, `webhooks` or the name of a callback.
    Operation {
        section: String,
        path: String,
        method: String,
    },
    Parameter {
        location: String,
        name: String,
    },
    /// By its position in the path, since its name is never sent.
    PathParameter(usize),
    Body,
    Status(String),
    MediaType(String),
    Header(String),
    Encoding(String),
    Link(String),
    SecurityScheme(String),
    Component {
        section: String,
        name: String,
    },
    Version(String),
}

pub(super) struct Term {
    /// What a sentence calls it.
    pub words: String,
    /// Where it is written, or would be if it has its default.
    pub origin: Origin,
    pub content: Content,
    /// Whether an operation has it from the top of the description.
    pub is_inherited: bool,
}

pub(super) enum Content {
    /// No change to it does harm.
    Prose(Value),
    Setting(Value),
    /// Alternatives, such as servers. A new one does no harm.
    Choices(Vec<Value>),
    Schema(Place),
    Part(Part),
    /// Why a file that is referred to cannot be read.
    Unreadable(String),
}

/// An object that has terms of its own.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Part {
    pub kind: Kind,
    pub origin: Origin,
    pub sender: Sender,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Description,
    Operation {
        path_item: Origin,
        path: String,
    },
    Parameter,
    Header,
    Body,
    Response,
    MediaType,
    Encoding,
    SecurityScheme,
    /// Any part of an AsyncAPI or an OpenRPC document.
    Messages,
    Crd,
    Version,
    /// An extension, or anything else that has no rules of its own here.
    Other,
}

/// Who sends a part of an exchange. The request of a webhook or of a callback is the server's.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Sender {
    Client,
    Server,
}

impl Sender {
    /// Its version, where a client of the old one talks to a server of the new.
    pub fn side(self) -> usize {
        usize::from(self == Self::Server)
    }

    pub fn other(self) -> Self {
        if self == Self::Client { Self::Server } else { Self::Client }
    }
}

/// Collects the terms of one part.
pub(super) struct Terms<'w> {
    pub written: &'w Written,
    pub container: &'w Container,
    pub sender: Sender,
    pub all: IndexMap<Key, Term>,
}

impl<'w> Terms<'w> {
    pub fn add(&mut self, key: Key, words: String, origin: &Origin, content: Content) {
        self.all.insert(key, Term { words, origin: origin.clone(), content, is_inherited: false });
    }

    pub fn add_field(&mut self, name: &str, origin: &Origin, content: Content) {
        self.add(Key::Field(name.to_owned()), format!("`{name}`"), origin, content);
    }

    pub fn add_part(&mut self, key: Key, words: String, origin: &Origin, kind: Kind, sender: Sender) {
        // Beside a `$ref` to a parameter, a body or a response, all but prose is ignored.
        let ignores_siblings = matches!(kind, Kind::Parameter | Kind::Header | Kind::Body | Kind::Response);
        let origin = if ignores_siblings { self.resolved(origin) } else { origin.clone() };
        self.add(key, words, &origin, Content::Part(Part { kind, origin: origin.clone(), sender }));
    }

    pub fn add_prose(&mut self, name: &str, origin: &Origin) {
        self.add_field(name, origin, Content::Prose(self.value(origin).clone()));
    }

    /// A list whose order means nothing, and to which more may be added.
    pub fn add_choices(&mut self, name: &str, origin: &Origin) {
        self.add_field(name, origin, Content::Choices(listed(self.value(origin))));
    }

    /// A member that has no rule of its own.
    pub fn add_other(&mut self, name: &str, origin: &Origin) {
        if is_prose(name) {
            self.add_prose(name, origin);
        } else {
            self.add_field(name, origin, self.other(origin));
        }
    }

    /// Gives the member `name` of the object at `origin` its default, unless it has been added.
    pub fn add_default(&mut self, name: &str, origin: &Origin, value: impl Into<Value>) {
        if !self.all.contains_key(&Key::Field(name.to_owned())) {
            self.add_field(name, &origin.child(name), Content::Setting(value.into()));
        }
    }

    fn other(&self, origin: &Origin) -> Content {
        let value = self.value(origin);
        if value.is_object() || self.written.targets_within(&self.resolved(origin)).next().is_some() {
            Content::Part(Part { kind: Kind::Other, origin: origin.clone(), sender: self.sender })
        } else {
            Content::Setting(value.clone())
        }
    }

    /// The terms of a part of [`Kind::Other`].
    pub fn add_all(&mut self, origin: &Origin) {
        for (name, at) in self.members(origin) {
            // Here a `title` that is no text may be anything, such as the name of a parameter.
            if self.value(&at).is_string() {
                self.add_other(&name, &at);
            } else {
                self.add_field(&name, &at, self.other(&at));
            }
        }
        for (index, at) in self.items(origin).into_iter().enumerate() {
            self.add(Key::Item(index), format!("item {index}"), &at, self.other(&at));
        }
    }

    /// The value that the references at `origin` lead to.
    pub fn value(&self, origin: &Origin) -> &'w Value {
        self.written.value(&self.resolved(origin))
    }

    pub fn resolved(&self, origin: &Origin) -> Origin {
        self.chain(origin).pop().unwrap_or_else(|| origin.clone())
    }

    /// `origin`, what it refers to, and so on.
    fn chain(&self, origin: &Origin) -> Vec<Origin> {
        let (mut chain, mut passed, mut next) = (Vec::new(), HashSet::new(), origin);
        while passed.insert(next) {
            chain.push(next.clone());
            let Some(Ok(target)) = self.written.target(next) else { break };
            next = target;
        }
        chain
    }

    /// The members of the object at `origin`, with those of what it refers to.
    pub fn members(&mut self, origin: &Origin) -> IndexMap<String, Origin> {
        let (written, mut members) = (self.written, IndexMap::new());
        for link in self.chain(origin) {
            let target = written.target(&link);
            for key in written.value(&link).as_object().into_iter().flat_map(|it| it.keys()) {
                if key != "$ref" || target.is_none() {
                    members.entry(key.clone()).or_insert_with(|| link.child(key));
                }
            }
            if let (Some(Err(cause)), Some(reference)) = (target, written.value(&link)["$ref"].as_str()) {
                // There is nothing behind a pointer that its own file lacks.
                let is_empty = reference.starts_with("#/");
                let content = if is_empty { Content::Setting(Value::Null) } else { Content::Unreadable(cause.clone()) };
                self.add(Key::Reference(reference.to_owned()), format!("the reference `{reference}`"), &link, content);
            }
        }
        members
    }

    pub fn items(&self, origin: &Origin) -> Vec<Origin> {
        let origin = self.resolved(origin);
        (0..self.written.value(&origin).as_array().map_or(0, Vec::len)).map(|index| origin.child(index)).collect()
    }
}

/// The items of a list. Any other value stands for a list of itself.
pub(super) fn listed(value: &Value) -> Vec<Value> {
    match value {
        Value::Array(items) => items.clone(),
        Value::Null => Vec::new(),
        other => vec![other.clone()],
    }
}
