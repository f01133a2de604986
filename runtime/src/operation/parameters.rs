//! The members of a struct, from the parameters of a request or the headers of a response.

use super::descriptor::{Location, Parameter, Style};
use super::fault::{Fault, Place};
use super::path;
use super::text::undefined;
use crate::value::NodeMember;

/// The members for the parameters that could be read, and the faults of the others.
pub(super) fn members_of(values: Vec<path::Read>) -> (Vec<NodeMember>, Vec<Fault>) {
    let (mut members, mut faults) = (Vec::<NodeMember>::new(), Vec::new());
    let if_absent = |it: &Parameter<'_>| {
        undefined(it.outline, it.explode && it.location != Location::Header && it.style != Style::DeepObject)
            .filter(|_| it.is_required)
    };
    for (parameter, value) in values {
        match value.map(|value| value.or_else(|| if_absent(parameter))) {
            // A template may name one twice.
            Ok(_) if members.iter().any(|(key, _)| key == parameter.key) => {}
            Ok(value) => members.extend(value.map(|value| (parameter.key.into(), value))),
            Err(error) => faults.push(Fault { place: Place::of(parameter), error }),
        }
    }
    (members, faults)
}
