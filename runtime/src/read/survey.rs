//! Finds every fault of a document, by a read that notes each and goes on.
//!
//! A faulty member or item is left out or half read, so the rules of the object or array around it cannot be judged
//! on the typed value. They are judged on the JSON instead, before it is read.

use super::buffer::{Repeats, buffer};
use super::context::Context;
use super::exact::Exact;
use super::input::{Input, Reader};
use super::locate::in_text;
use super::reader::With;
use super::text::{exactly, read_text, without_mark};
use super::tree::{convert, read_on};
use crate::check::faults::Faults;
use crate::error::Error;
use crate::value::Node;

/// The body of every `errors`.
pub fn errors<T: Exact>(json: &[u8]) -> Vec<Error> {
    let Err(first) = exactly::<T>(json) else { return Vec::new() };
    let reader = &mut With(|input: Input<'_>, cx: &mut Context| T::read(input, cx).map(drop));
    with_the_others(first, json, reader).into_iter().map(|error| error.without_secrets(T::SECRET_KEYS)).collect()
}

/// The body of every `departures`: the faults of the JSON that `value` stands for.
pub fn departures<T: Exact>(value: &T) -> Vec<Error> {
    let Err(first) = convert::<T>(value) else { return Vec::new() };
    let reader = &mut With(|input: Input<'_>, cx: &mut Context| T::read(input, cx).map(drop));
    let faults = in_node(first, Node::of(value, 0).as_ref().map_err(Error::clone), reader);
    faults.into_iter().map(|error| error.without_secrets(T::SECRET_KEYS)).collect()
}

/// Reads only what the schema accepts, or else gives all the faults.
#[cfg(feature = "http")]
pub(crate) fn read_or_list<T: Exact>(value: &Node) -> Result<T, Vec<Error>> {
    super::tree::give(value, &mut Context::new(), T::read).map_err(|first| {
        let reader = &mut With(|input: Input<'_>, cx: &mut Context| T::read(input, cx).map(drop));
        in_node(first, Ok(value), reader).into_iter().map(|error| error.without_secrets(T::SECRET_KEYS)).collect()
    })
}

fn in_node(first: Error, root: Result<&Node, Error>, reader: &mut dyn Reader) -> Vec<Error> {
    let faults = Box::<Faults>::default();
    faults.note(first);
    let (outcome, faults) = Context::new().with_faults(Some(faults), |cx| read_on(root?, reader, cx));
    let faults = faults.unwrap_or_default();
    outcome.unwrap_or_else(|error| faults.note(error));
    faults.into_list()
}

fn with_the_others(first: Error, json: &[u8], reader: &mut dyn Reader) -> Vec<Error> {
    let mut root = Node::Null;
    let buffered = read_text(
        json,
        &mut With(|input: Input<'_>, cx: &mut Context| buffer(input, Repeats::Kept, cx).map(|it| root = it)),
    );
    let locate = |error: Error| if error.line().is_some() { error } else { in_text(error, without_mark(json)) };
    let mut errors: Vec<Error> = in_node(first, buffered.map(|()| &root), reader).into_iter().map(locate).collect();
    errors.sort_by_key(|error| (error.line(), error.column()));
    errors
}
