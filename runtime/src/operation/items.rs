//! A body that is a stream of items.

use std::collections::VecDeque;
use std::fmt;

use super::descriptor::{Body, Codec, body};
use super::fault::misspelled;
use super::frames::{self, Frames};
use crate::check::validate;
use crate::error::Error;
use crate::read::{Exact, tolerant};
use crate::value::Node;

/// Server-sent events or JSON Lines, as typed items.
///
/// A client makes the response from its status and headers, and then [`feed`](Self::feed)s in the body's chunks, cut
/// anywhere. As an iterator this gives the items that are complete so far, and more after the next chunk. A bad item is
/// an error, and the next ones still come. A server collects items into one.
#[derive(Clone)]
pub struct Items<T> {
    body: Body,
    frames: Frames,
    ready: VecDeque<Result<T, Error>>,
}

impl<T: Exact> Items<T> {
    pub(super) fn of(declared: Option<Body>) -> Self {
        Self { body: declared.unwrap_or(body("", Codec::Lines)), frames: Frames::default(), ready: VecDeque::new() }
    }

    /// Takes the next bytes of the body.
    pub fn feed(&mut self, chunk: impl AsRef<[u8]>) {
        let values = self.frames.feed(&self.body, chunk.as_ref());
        self.ready.extend(values.into_iter().map(|value| read(&value?)));
    }

    /// Says that the body has ended. A last line with no line end is then an item, and an event that is cut off an error.
    pub fn finish(&mut self) {
        let last = self.frames.finish(&self.body);
        self.ready.extend(last.map(|value| read(&value?)));
    }

    pub(super) fn written_as(&self, body: &Body) -> Result<Vec<u8>, Error> {
        let mut rest = self.frames.clone();
        let (mut text, last) = (String::new(), rest.finish(&self.body));
        for (index, item) in self.ready.iter().enumerate() {
            let item = item.as_ref().map_err(Error::clone)?;
            let written = validate(item).and_then(|()| frames::write(body, &Node::of(item, 0)?));
            text += &written.map_err(|error| error.at_index(index))?;
        }
        if let Some(last) = last {
            text += &frames::write(body, &last.map_err(|_| misspelled("its last item is not complete"))?)?;
        }
        Ok(text.into_bytes())
    }
}

fn read<T: Exact>(value: &Node) -> Result<T, Error> {
    tolerant::from_data(value)
}

impl<T> Iterator for Items<T> {
    type Item = Result<T, Error>;

    fn next(&mut self) -> Option<Result<T, Error>> {
        self.ready.pop_front()
    }
}

impl<T: Exact> FromIterator<T> for Items<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self { ready: items.into_iter().map(Ok).collect(), ..Self::of(None) }
    }
}

impl<T: Exact> Default for Items<T> {
    fn default() -> Self {
        Self::of(None)
    }
}

/// By the items that are complete.
impl<T: PartialEq> PartialEq for Items<T> {
    fn eq(&self, other: &Self) -> bool {
        self.ready == other.ready
    }
}

impl<T: Eq> Eq for Items<T> {}

impl<T: fmt::Debug> fmt::Debug for Items<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(&self.ready).finish()
    }
}
