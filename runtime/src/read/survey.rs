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
use super::text::{from_json, read_text, without_mark};
use super::tree::read_on;
use crate::check::faults::Faults;
use crate::error::Error;
use crate::value::Node;

/// The body of every `errors`.
pub fn errors<T: Exact>(json: &[u8]) -> Vec<Error> {
    let Err(first) = from_json::<T>(json) else { return Vec::new() };
    let reader = &mut With(|input: Input<'_>, cx: &mut Context| T::read(input, cx).map(drop));
    with_the_others(first, json, reader).into_iter().map(|error| error.without_secrets(T::SECRET_KEYS)).collect()
}

fn with_the_others(first: Error, json: &[u8], reader: &mut dyn Reader) -> Vec<Error> {
    let (faults, mut root) = (Box::<Faults>::default(), Node::Null);
    faults.note(first);
    let buffered = read_text(
        json,
        &mut With(|input: Input<'_>, cx: &mut Context| buffer(input, Repeats::Kept, cx).map(|it| root = it)),
    );
    let (outcome, faults) =
        Context::new().with_faults(Some(faults), |cx| buffered.and_then(|()| read_on(&root, reader, cx)));
    let faults = faults.unwrap_or_default();
    outcome.unwrap_or_else(|error| faults.note(error));

    let locate = |error: Error| if error.line().is_some() { error } else { in_text(error, without_mark(json)) };
    let mut errors: Vec<Error> = faults.into_list().into_iter().map(locate).collect();
    errors.sort_by_key(|error| (error.line(), error.column()));
    errors
}
