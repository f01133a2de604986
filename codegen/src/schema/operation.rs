//! The operations of a description: how the members of their structs travel in HTTP.

use std::collections::HashMap;

use super::{NodeId, Origin};

#[derive(Clone, Default)]
pub(crate) struct Operations {
    pub all: Vec<Operation>,
    /// The node of each of their [`Operation::schemas`].
    pub nodes: HashMap<Origin, NodeId>,
}

#[derive(Clone)]
pub(crate) struct Operation {
    /// Its `operationId`, or else its method and its path.
    pub id: String,
    pub method: String,
    pub path: String,
    /// The schema that was written for its struct, with a member for each parameter and body.
    pub request: Origin,
    pub parameters: Vec<Parameter>,
    pub bodies: Vec<Body>,
    pub needs_body: bool,
    /// The most specific first.
    pub replies: Vec<Reply>,
    /// The headers that the description's security schemes name.
    pub secret_headers: Vec<String>,
}

/// A parameter, a header of a response, or a member of a form.
#[derive(Clone)]
pub(crate) struct Parameter {
    pub name: String,
    /// Its member in the struct.
    pub key: String,
    pub location: Location,
    pub style: Style,
    pub explode: bool,
    pub is_required: bool,
    pub keeps_reserved: bool,
    pub media_type: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Location {
    Path,
    Query,
    Header,
    Cookie,
    /// In a form or a multipart body.
    Member,
}

/// The runtime has the same variants, and says what each means.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Style {
    Simple,
    Label,
    Matrix,
    Form,
    Cookie,
    SpaceDelimited,
    PipeDelimited,
    TabDelimited,
    DeepObject,
    Json,
    Repeated,
}

/// One media type of a request or a response.
#[derive(Clone)]
pub(crate) struct Body {
    pub media_type: String,
    /// For a request, its member in the struct.
    pub key: String,
    pub codec: Codec,
    pub encodings: Vec<Parameter>,
}

/// Likewise. They are in the order in which one is preferred to another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Codec {
    Json,
    Form,
    Multipart,
    Lines,
    Sequence,
    EventData,
    Events,
    EventText,
    Text,
    Bytes,
}

/// One variant of an operation's responses.
#[derive(Clone)]
pub(crate) struct Reply {
    /// The words of its name.
    pub name: String,
    pub description: Option<String>,
    /// The first and the last that it is for.
    pub statuses: (u16, u16),
    pub headers: Vec<Parameter>,
    /// The schema that was written for the struct of its headers, if it has any.
    pub headers_schema: Option<Origin>,
    pub bodies: Vec<Body>,
    /// That of its body, or of an item of its stream. `None` for bytes.
    pub schema: Option<Origin>,
}

impl Location {
    /// The style of a parameter here that names none, and whether that is exploded.
    pub fn usual_style(self) -> (Style, bool) {
        match self {
            Self::Path | Self::Header => (Style::Simple, false),
            Self::Query | Self::Cookie => (Style::Form, true),
            Self::Member => (Style::Repeated, true),
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Path => "path",
            Self::Query => "query",
            Self::Header => "header",
            Self::Cookie => "cookie",
            Self::Member => "member",
        }
    }
}

impl Codec {
    pub fn is_stream(self) -> bool {
        matches!(self, Self::Lines | Self::Sequence | Self::EventData | Self::Events | Self::EventText)
    }
}

impl Operation {
    /// Those that need a type.
    pub fn schemas(&self) -> impl Iterator<Item = &Origin> {
        let of_replies = self.replies.iter().flat_map(|reply| reply.headers_schema.iter().chain(&reply.schema));
        std::iter::once(&self.request).chain(of_replies)
    }
}
