//! What an operation says of its messages, as constant data.

use crate::shape::Kinds;

pub struct Route {
    pub id: &'static str,
    pub method: &'static str,
    /// A template, such as `/pets/{id}`.
    pub path: &'static str,
    pub parameters: &'static [Parameter<'static>],
    /// The first is for a request that names no media type.
    pub bodies: &'static [Body],
    pub needs_body: bool,
}

/// A parameter, a header of a response, or a member of a form.
#[derive(Clone, Copy)]
pub struct Parameter<'n> {
    pub(super) name: &'n str,
    /// Its member in the struct.
    pub(super) key: &'n str,
    pub(super) location: Location,
    pub(super) style: Style,
    pub(super) explode: bool,
    pub(super) outline: &'static Outline,
    pub(super) is_required: bool,
    /// In a path its `/` stays, and in a query all that cannot end the value.
    pub(super) keeps_reserved: bool,
    /// For a part of a multipart body.
    pub(super) media_type: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Location {
    Path,
    Query,
    Header,
    Cookie,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Simple,
    Label,
    Matrix,
    Form,
    /// A form's, with no percent-encoding.
    Cookie,
    SpaceDelimited,
    PipeDelimited,
    TabDelimited,
    DeepObject,
    /// The whole value as JSON.
    Json,
    /// A member of a form that has no style: an array is repeated, and an object is JSON.
    Repeated,
}

/// Which JSON types a value and its parts have, since text does not say.
pub struct Outline {
    pub(super) kinds: Kinds,
    pub(super) members: &'static [(&'static str, &'static Outline)],
    pub(super) items: Option<&'static Outline>,
    /// For the members that are not declared. `None` if the schema says nothing of them.
    pub(super) others: Option<&'static Outline>,
    pub(super) is_binary: bool,
}

/// One media type of a request's body or of a response.
#[derive(Clone, Copy)]
pub struct Body {
    pub(super) media_type: &'static str,
    /// For a request, its member in the struct.
    pub(super) key: &'static str,
    pub(super) codec: Codec,
    pub(super) outline: &'static Outline,
    /// The members of a form that have an encoding of their own.
    pub(super) encodings: &'static [Parameter<'static>],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Codec {
    Json,
    Form,
    Multipart,
    Text,
    Bytes,
    /// JSON Lines.
    Lines,
    /// RFC 7464.
    Sequence,
    /// Server-sent events, whose `data` is the item as JSON.
    EventData,
    /// The same, where it is text.
    EventText,
    /// Server-sent events, each as an object of its fields.
    Events,
}

/// One variant of an operation's responses.
pub struct Reply {
    pub(super) statuses: (u16, u16),
    pub(super) headers: &'static [Parameter<'static>],
    /// The media types that it is for. With none, its body is whatever bytes come.
    pub(super) bodies: &'static [Body],
}

pub const TEXT: &Outline = &of(Kinds::STRING);
pub const ANY: &Outline = &of(Kinds::ALL);
pub const BINARY: &Outline = &of(Kinds::STRING).binary();

pub const fn of(kinds: Kinds) -> Outline {
    Outline { kinds, members: &[], items: None, others: None, is_binary: false }
}

impl Outline {
    pub const fn members(self, members: &'static [(&'static str, &'static Self)]) -> Self {
        Self { members, ..self }
    }

    pub const fn items(self, items: &'static Self) -> Self {
        Self { items: Some(items), ..self }
    }

    pub const fn others(self, others: &'static Self) -> Self {
        Self { others: Some(others), ..self }
    }

    pub const fn binary(self) -> Self {
        Self { is_binary: true, ..self }
    }

    pub(super) fn declared(&self, name: &str) -> Option<&'static Self> {
        self.members.iter().find_map(|&(key, outline)| (key == name).then_some(outline))
    }

    pub(super) fn member(&self, name: &str) -> &'static Self {
        self.declared(name).or(self.others).unwrap_or(ANY)
    }

    pub(super) fn item(&self) -> &'static Self {
        self.items.unwrap_or(ANY)
    }

    /// Whether the schema says that it may be of these types. One that says nothing stands for text.
    pub(super) fn has(&self, kinds: Kinds) -> bool {
        self.kinds != Kinds::ALL && self.kinds.meets(kinds)
    }

    pub(super) fn may_be_scalar(&self) -> bool {
        self.kinds.meets(Kinds::STRING.or(Kinds::NUMBER).or(Kinds::BOOLEAN))
    }
}

const fn parameter(name: &str, location: Location, style: Style, explode: bool) -> Parameter<'_> {
    Parameter {
        name,
        key: name,
        location,
        style,
        explode,
        outline: TEXT,
        is_required: false,
        keeps_reserved: false,
        media_type: None,
    }
}

pub const fn path(name: &str) -> Parameter<'_> {
    parameter(name, Location::Path, Style::Simple, false).required()
}

pub const fn query(name: &str) -> Parameter<'_> {
    parameter(name, Location::Query, Style::Form, true)
}

pub const fn header(name: &str) -> Parameter<'_> {
    parameter(name, Location::Header, Style::Simple, false)
}

pub const fn cookie(name: &str) -> Parameter<'_> {
    parameter(name, Location::Cookie, Style::Form, true)
}

/// A member of a form.
pub const fn member(name: &str) -> Parameter<'_> {
    parameter(name, Location::Query, Style::Repeated, true)
}

impl<'n> Parameter<'n> {
    pub const fn key(self, key: &'n str) -> Self {
        Self { key, ..self }
    }

    pub const fn style(self, style: Style, explode: bool) -> Self {
        Self { style, explode, ..self }
    }

    pub const fn of(self, outline: &'static Outline) -> Self {
        Self { outline, ..self }
    }

    pub const fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    pub const fn keeping_reserved(self) -> Self {
        Self { keeps_reserved: true, ..self }
    }

    pub const fn media_type(self, media_type: &'static str) -> Self {
        Self { media_type: Some(media_type), ..self }
    }
}

pub const fn body(media_type: &'static str, codec: Codec) -> Body {
    Body { media_type, key: "body", codec, outline: ANY, encodings: &[] }
}

impl Body {
    pub const fn key(self, key: &'static str) -> Self {
        Self { key, ..self }
    }

    pub const fn of(self, outline: &'static Outline) -> Self {
        Self { outline, ..self }
    }

    pub const fn encodings(self, encodings: &'static [Parameter<'static>]) -> Self {
        Self { encodings, ..self }
    }

    /// How the member `name` of a form is written.
    pub(super) fn member<'n>(&self, name: &'n str) -> Parameter<'n> {
        let own = self.encodings.iter().find(|encoding| encoding.name == name).copied();
        own.unwrap_or(member(name)).of(self.outline.member(name))
    }
}

/// For the statuses from `first` to `last`.
pub const fn reply(first: u16, last: u16, bodies: &'static [Body]) -> Reply {
    Reply { statuses: (first, last), headers: &[], bodies }
}

impl Reply {
    pub const fn headers(self, headers: &'static [Parameter<'static>]) -> Self {
        Self { headers, ..self }
    }
}
