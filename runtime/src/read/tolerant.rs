//! Reading a document that departs from its schema. Each part is read as far as it fits, and the rest is kept as it came.

use super::context::Context;
use super::exact::Exact;
use super::fields::Keys;
use super::input::{Input, Reader};
use super::object::Places;
use super::tree::{convert, give, give_member};
use crate::check::validate;
use crate::error::{Error, Rule};
use crate::number::Num;
use crate::shape::{Record, Role, Route};
use crate::value::layout::Layout;
use crate::value::{Data, Node, NodeMember, equal};

/// Reads `document` exactly if it can be, and else tolerantly.
pub(crate) fn read<T: Exact>(document: &Node) -> Result<T, Error> {
    let mut cx = Context::new();
    let read = give(document, &mut cx, T::read).or_else(|_| {
        cx.tolerance = Some(Box::default());
        give(document, &mut cx, T::read)
    });
    read.map_err(|error| error.without_secrets(T::SECRET_KEYS))
}

/// Reads the JSON that `value` stands for as `from_json` would.
pub(crate) fn from_data<T: Exact>(value: &dyn Data) -> Result<T, Error> {
    if const { T::IS_TOLERANT } { read(&Node::of(value, 0)?) } else { convert(value) }
}

/// Fails unless the schema accepts `value`. A tolerant type writes whatever it holds, so only reading it again can tell.
#[inline]
pub fn expect_valid<T: Exact>(value: &T) -> Result<(), Error> {
    validate(value)?;
    if const { T::IS_TOLERANT } { convert::<T>(value).map(drop) } else { Ok(()) }
}

/// Hands `input` to `reader`. If that refuses it, gives the value and the reason.
pub(crate) fn attempt(
    input: Input<'_>,
    reader: &mut dyn Reader,
    cx: &mut Context,
) -> Result<Option<(Node, Error)>, Error> {
    match input.node() {
        Some(node) => attempt_node(node, reader, cx),
        None => attempt_node(&Node::read(input, cx)?, reader, cx),
    }
}

fn attempt_node(node: &Node, reader: &mut dyn Reader, cx: &mut Context) -> Result<Option<(Node, Error)>, Error> {
    match give(node, cx, |input, cx| reader.accept(input, cx)) {
        Ok(()) => Ok(None),
        Err(error) if error.rule() == Rule::Depth => Err(error),
        Err(error) => {
            cx.tolerates(node.size());
            Ok(Some((node.clone(), error)))
        }
    }
}

/// Reads the `members` of an object into a tolerant struct.
pub(crate) fn read_record(
    record: &'static Record,
    places: Places<'_, '_>,
    members: &[NodeMember],
    cx: &mut Context,
) -> Result<(), Error> {
    let (Places { slots, rest }, keys) = (places, Keys::of(record));
    let Some((unfit, maps)) = rest.split_last_mut() else { return Ok(()) };
    for member @ (name, value) in members {
        let fits = match (keys.slot_of(name).and_then(|field| slots.get_mut(field)), keys.role(name)) {
            (Some(slot), _) => attempt_node(value, *slot, cx).map_err(|error| error.within(name))?.is_none(),
            (None, Some(Role::Constant(constant))) => equal(value, constant),
            (None, Some(_)) => false,
            (None, None) => match record
                .route(name)
                .ok()
                .and_then(|route| if let Route::Map(map) = route { maps.get_mut(map) } else { None })
            {
                Some(map) if !has_long_number(value) || !map.is_free_form() => {
                    give_member(member, cx, |input, cx| map.take(input, cx))?;
                    true
                }
                _ => false,
            },
        };
        if !fits {
            cx.tolerates(1);
            unfit.keep(name, Some(value));
        }
    }
    let is_absent = |key: &str| members.iter().all(|(name, _)| name != key);
    for member in record.members.iter().filter(|member| member.is_required()) {
        match keys.slot_of(member.key).and_then(|field| slots.get_mut(field)) {
            Some(slot) if slot.is_filled() => continue,
            Some(slot) => slot.note_key(member.key),
            None if is_absent(member.key) => unfit.keep(member.key, None),
            None => continue,
        }
        cx.tolerates(1);
    }
    if record.keeps_order
        && let Some(keeper) = maps.first_mut()
    {
        keeper.set_layout(Layout(members.iter().map(|(name, _)| name.clone()).collect()));
    }
    Ok(())
}

/// Whether `value` has a number that a free-form value refuses.
fn has_long_number(value: &Node) -> bool {
    match value {
        Node::Number(number @ Num::Decimal(_)) => number.to_value().is_err(),
        Node::Array(items) => items.iter().any(has_long_number),
        Node::Object(members) => members.iter().any(|(_, value)| has_long_number(value)),
        _ => false,
    }
}
