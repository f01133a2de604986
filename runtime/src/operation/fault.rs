//! What is wrong with a request or a response, and where.

use std::fmt;

use http::StatusCode;
use serde_json::json;

use super::descriptor::{Location, Parameter};
use crate::error::{Error, Rule, escape_segment};

/// A request or a response that its description does not allow.
///
/// It displays as one line: ``the query's `limit`: 0 is below the minimum 1; the body: /name: this required member is missing``.
#[derive(Clone, PartialEq, Eq)]
pub struct HttpError {
    status: StatusCode,
    faults: Vec<Fault>,
}

/// One thing that is wrong with a message.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// The part of the message.
    pub place: Place,
    /// What is wrong with it. The pointer starts from that part's value.
    pub error: Error,
}

/// A part of a message.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// The method and the path of a request, or the status of a response.
    Start,
    /// The path's parameter of this name.
    Path(&'static str),
    /// The query's.
    Query(&'static str),
    /// A header.
    Header(&'static str),
    /// A cookie.
    Cookie(&'static str),
    /// The body.
    Body,
}

impl HttpError {
    /// One at least, and up to [`MAX_ERRORS`](crate::MAX_ERRORS).
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// What a server answers a request with: 404, 405, 415, or else 400.
    pub fn status(&self) -> StatusCode {
        self.status
    }

    /// That answer, with the faults as the problem details of RFC 9457.
    pub fn to_http(&self) -> http::Response<Vec<u8>> {
        let errors = self.faults.iter().map(|Fault { place, error }| {
            let (location, name) = place.words();
            json!({ "in": location, "name": name, "pointer": error.pointer(), "rule": error.rule().as_str(), "detail": error.message() })
        });
        let (title, errors) = (self.status.canonical_reason(), Vec::from_iter(errors));
        let problem =
            json!({ "title": title, "status": self.status.as_u16(), "detail": self.to_string(), "errors": errors });
        let mut response = http::Response::new(problem.to_string().into_bytes());
        *response.status_mut() = self.status;
        response
            .headers_mut()
            .insert(http::header::CONTENT_TYPE, http::HeaderValue::from_static("application/problem+json"));
        response
    }

    pub(super) fn new(status: StatusCode, place: Place, error: Error) -> Self {
        Self { status, faults: vec![Fault { place, error }] }
    }

    pub(super) fn at(place: Place) -> impl Fn(Error) -> Self {
        move |error| Self::new(StatusCode::BAD_REQUEST, place, error)
    }

    /// The faults of a struct whose members are `parameters` and a body, after those that were found before it was read.
    pub(super) fn of_struct(mut faults: Vec<Fault>, errors: Vec<Error>, parameters: &[Parameter<'static>]) -> Self {
        let unread: Vec<Place> = faults.iter().map(|fault| fault.place).collect();
        for error in errors {
            let key = error.pointer().split('/').nth(1).unwrap_or_default();
            let place = parameters.iter().find(|it| escape_segment(it.key) == key).map_or(Place::Body, Place::of);
            if !unread.contains(&place) {
                faults.push(Fault { place, error: error.one_level_up() });
            }
        }
        faults.truncate(crate::MAX_ERRORS);
        Self { status: StatusCode::BAD_REQUEST, faults }
    }
}

/// The error for a value that its place cannot carry, or for text that is not as its place has it.
#[cold]
pub(super) fn misspelled(message: impl fmt::Display) -> Error {
    Error::new(Rule::Encoding, message)
}

impl Place {
    pub(super) fn of(parameter: &Parameter<'static>) -> Self {
        match parameter.location {
            Location::Path => Self::Path(parameter.name),
            Location::Query => Self::Query(parameter.name),
            Location::Header => Self::Header(parameter.name),
            Location::Cookie => Self::Cookie(parameter.name),
        }
    }

    fn words(self) -> (&'static str, Option<&'static str>) {
        match self {
            Self::Start => ("start line", None),
            Self::Path(name) => ("path", Some(name)),
            Self::Query(name) => ("query", Some(name)),
            Self::Header(name) => ("header", Some(name)),
            Self::Cookie(name) => ("cookie", Some(name)),
            Self::Body => ("body", None),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.words() {
            (part @ ("path" | "query"), Some(name)) => write!(f, "the {part}'s `{}`", name.escape_debug()),
            (part, Some(name)) => write!(f, "the {part} `{}`", name.escape_debug()),
            (part, None) => write!(f, "the {part}"),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.place == Place::Start { self.error.fmt(f) } else { write!(f, "{}: {}", self.place, self.error) }
    }
}

impl fmt::Display for HttpError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.faults.iter().map(Fault::to_string)).join("; "))
    }
}

/// The displayed line, since this is what `main` and `unwrap` print.
impl fmt::Debug for HttpError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "HttpError({self})")
    }
}

impl std::error::Error for HttpError {}

/// The first fault's rule, with all of them as the message.
impl From<HttpError> for Error {
    fn from(error: HttpError) -> Self {
        Self::new(error.faults.first().map_or(Rule::Encoding, |fault| fault.error.rule()), error)
    }
}
