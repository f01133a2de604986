//! A response, to and from a variant of its operation's enum.

use http::header::CONTENT_TYPE;
use http::{HeaderMap, Response, StatusCode};

use super::descriptor::{Body, Codec, Reply};
use super::fault::{Fault, HttpError, Place, misspelled};
use super::items::Items;
use super::parameters::members_of;
use super::{body, headers, media};
use crate::check::validate;
use crate::error::Error;
use crate::read::text::from_json;
use crate::read::{Exact, survey, tolerant};
use crate::value::{Data, Node};
use crate::write::text::to_json;

/// The enum of any operation's responses.
pub trait OperationResponse: Sized {
    /// Writes the response.
    ///
    /// # Errors
    ///
    /// If a value breaks its schema or cannot be sent in its place, or a status is not of its variant.
    fn to_http(&self) -> Result<Response<Vec<u8>>, HttpError>;

    /// Reads a response, as the variant for its status and its media type.
    ///
    /// # Errors
    ///
    /// If its headers or its body are not as the description has them. With `--tolerant` it never fails: what is not even
    /// of the right JSON type is the variant `Other`.
    fn from_http(response: Response<impl AsRef<[u8]>>) -> Result<Self, HttpError>;
}

/// A generated enum of responses.
pub trait Replies: Sized {
    /// One for each variant but `Other`, the most specific first.
    const REPLIES: &'static [Reply];
    const IS_TOLERANT: bool = false;

    /// The headers that the description's security schemes name.
    const SECRET_HEADERS: &'static [&'static str] = &[];

    /// Makes the variant `index`, which past the last is `Other`.
    fn read(index: usize, from: &Received<'_>) -> Result<Self, HttpError>;

    fn write(&self, to: Sending) -> Result<Sending, HttpError>;
}

impl<T: Replies> OperationResponse for T {
    fn to_http(&self) -> Result<Response<Vec<u8>>, HttpError> {
        Ok(self.write(Sending { replies: T::REPLIES, index: 0, response: Response::default() })?.response)
    }

    fn from_http(response: Response<impl AsRef<[u8]>>) -> Result<Self, HttpError> {
        let (status, headers) = (response.status(), response.headers());
        let (index, body) = choose(T::REPLIES, status, media::stated(headers));
        let (reply, bytes) = (T::REPLIES.get(index), response.body().as_ref());
        let received = Received {
            reply,
            body,
            status,
            headers,
            bytes,
            secret_headers: T::SECRET_HEADERS,
            is_tolerant: T::IS_TOLERANT,
        };
        match T::read(index, &received) {
            Err(_) if T::IS_TOLERANT => T::read(T::REPLIES.len(), &received),
            outcome => outcome,
        }
    }
}

/// The narrowest range of statuses that has `status`.
fn range_of(replies: &[Reply], status: StatusCode) -> Option<(u16, u16)> {
    replies.iter().map(|reply| reply.statuses).find(|&(first, last)| (first..=last).contains(&status.as_u16()))
}

/// Servers misname their media types, so if none fits, the status's first is tried.
fn choose(replies: &'static [Reply], status: StatusCode, stated: Option<&str>) -> (usize, Option<&'static Body>) {
    let range = range_of(replies, status);
    let candidates = replies.iter().enumerate().filter(|(_, reply)| Some(reply.statuses) == range);
    let bodies = candidates.clone().flat_map(|(index, reply)| reply.bodies.iter().map(move |body| (index, body)));
    match bodies.rev().max_by_key(|(_, body)| stated.and_then(|stated| media::fit(body, stated))) {
        Some((index, body)) => (index, Some(body)),
        None => (candidates.map(|(index, _)| index).next().unwrap_or(replies.len()), None),
    }
}

/// A response on its way in. Each method gives one field of its variant.
pub struct Received<'r> {
    reply: Option<&'static Reply>,
    body: Option<&'static Body>,
    status: StatusCode,
    headers: &'r HeaderMap,
    bytes: &'r [u8],
    secret_headers: &'static [&'static str],
    is_tolerant: bool,
}

impl Received<'_> {
    pub fn status(&self) -> Result<StatusCode, HttpError> {
        Ok(self.status)
    }

    pub fn all_headers(&self) -> Result<HeaderMap, HttpError> {
        let mut all = self.headers.clone();
        for (_, value) in all.iter_mut().filter(|(name, _)| headers::is_secret(name, self.secret_headers)) {
            value.set_sensitive(true);
        }
        Ok(all)
    }

    pub fn headers<T: Exact>(&self) -> Result<T, HttpError> {
        let declared = self.reply.map_or(&[][..], |reply| reply.headers);
        let (members, faults) = members_of(declared.iter().map(|it| (it, headers::read(it, self.headers))).collect());
        match self.typed(&Node::Object(members)) {
            Ok(headers) if faults.is_empty() => Ok(headers),
            outcome => Err(HttpError::of_struct(faults, outcome.err().unwrap_or_default(), declared)),
        }
    }

    pub fn bytes(&self) -> Result<Vec<u8>, HttpError> {
        Ok(self.bytes.to_vec())
    }

    pub fn body<T: Exact>(&self) -> Result<T, HttpError> {
        let read = match self.body {
            Some(body) if body.codec != Codec::Json => body::read(body, media::stated(self.headers), self.bytes)
                .map_err(|error| vec![error])
                .and_then(|it| self.typed(&it)),
            _ => from_json(self.bytes).map_err(|_| survey::errors::<T>(self.bytes)),
        };
        let faults = |errors: Vec<Error>| errors.into_iter().map(|error| Fault { place: Place::Body, error }).collect();
        read.map_err(|errors| HttpError::of_struct(faults(errors), Vec::new(), &[]))
    }

    pub fn items<T: Exact>(&self) -> Result<Items<T>, HttpError> {
        let mut items = Items::of(self.body.copied());
        items.feed(self.bytes);
        Ok(items)
    }

    fn typed<T: Exact>(&self, value: &Node) -> Result<T, Vec<Error>> {
        if self.is_tolerant { tolerant::read(value).map_err(|error| vec![error]) } else { survey::read_or_list(value) }
    }
}

/// A response on its way out. Each method takes one field of its variant.
pub struct Sending {
    replies: &'static [Reply],
    index: usize,
    response: Response<Vec<u8>>,
}

impl Sending {
    /// Starts the variant `index`, with the first status that it has.
    pub fn variant(mut self, index: usize) -> Result<Self, HttpError> {
        self.index = index;
        let first = self.replies.get(index).and_then(|reply| StatusCode::from_u16(reply.statuses.0).ok());
        *self.response.status_mut() = first.unwrap_or_default();
        Ok(self)
    }

    pub fn status(mut self, &status: &StatusCode) -> Result<Self, HttpError> {
        if self.replies.get(self.index).is_some_and(|reply| range_of(self.replies, status) != Some(reply.statuses)) {
            return Err(HttpError::at(Place::Start)(misspelled(format_args!(
                "the status {status} is not of this variant"
            ))));
        }
        *self.response.status_mut() = status;
        Ok(self)
    }

    pub fn all_headers(mut self, headers: &HeaderMap) -> Result<Self, HttpError> {
        self.response.headers_mut().clone_from(headers);
        Ok(self)
    }

    pub fn headers<T: Exact>(mut self, headers: &T) -> Result<Self, HttpError> {
        let declared = self.replies.get(self.index).map_or(&[][..], |reply| reply.headers);
        let members = node(headers).map_err(|error| HttpError::of_struct(Vec::new(), vec![error], declared))?;
        for header in declared {
            let Some(value) = members.get(header.key) else { continue };
            headers::write(header, value, T::SECRET_KEYS, self.response.headers_mut())
                .map_err(HttpError::at(Place::of(header)))?;
        }
        Ok(self)
    }

    pub fn bytes(self, bytes: &[u8]) -> Result<Self, HttpError> {
        let media_type = self.declared().map(|body| media::concrete(body.media_type, body.codec));
        self.with(media_type, bytes.to_vec())
    }

    pub fn body<T: Exact>(self, value: &T) -> Result<Self, HttpError> {
        let written = match self.declared() {
            Some(body) if body.codec != Codec::Json => node(value).and_then(|value| body::write(body, &value)),
            json => {
                let media_type = media::concrete(json.map_or("*/*", |body| body.media_type), Codec::Json);
                to_json(value).map(|text| (media_type.to_owned(), text.into_bytes()))
            }
        };
        let (media_type, bytes) = written.map_err(HttpError::at(Place::Body))?;
        self.with(Some(&media_type), bytes)
    }

    pub fn items<T: Exact>(self, items: &Items<T>) -> Result<Self, HttpError> {
        let bytes = self
            .declared()
            .map_or(Ok(Vec::new()), |body| items.written_as(body))
            .map_err(HttpError::at(Place::Body))?;
        self.bytes(&bytes)
    }

    fn declared(&self) -> Option<&'static Body> {
        self.replies.get(self.index)?.bodies.first()
    }

    fn with(mut self, media_type: Option<&str>, bytes: Vec<u8>) -> Result<Self, HttpError> {
        if let Some(media_type) = media_type {
            self.response
                .headers_mut()
                .insert(CONTENT_TYPE, headers::value_of(media_type).map_err(HttpError::at(Place::Body))?);
        }
        *self.response.body_mut() = bytes;
        Ok(self)
    }
}

fn node(value: &dyn Data) -> Result<Node, Error> {
    validate(value)?;
    Node::of(value, 0)
}
