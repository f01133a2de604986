//! Writing and validating: one walk that checks each level before it goes down.

use std::cell::Cell;

use serde_core::ser::{Error as _, Serialize, SerializeMap, SerializeSeq, Serializer};
use serde_json::Value;

use crate::error::{Error, Rule};
use crate::num::Num;
use crate::pattern::Matcher;
use crate::view::{Data, Flow, Kinds, Sink, View};
use crate::{MAX_DEPTH, Map};

/// Writes `value`, or fails at the first part that its schema refuses.
pub fn serialize<S: Serializer>(value: &dyn Data, serializer: S) -> Result<S::Ok, S::Error> {
    let refused = Cell::new(false);
    Writer { value, depth: 0, refused: &refused }.serialize(serializer).map_err(|error| {
        // The walk keeps no path, so a second one finds the pointer.
        match refused.get().then(|| validate(value)) {
            Some(Err(located)) => S::Error::custom(located),
            _ => error,
        }
    })
}

/// The body of every `to_json`.
pub fn to_json(value: &dyn Data) -> Result<String, Error> {
    let written = serde_json::to_string(&Writer { value, depth: 0, refused: &Cell::new(false) });
    written.map_err(|cause| validate(value).err().unwrap_or_else(|| Error::new(Rule::Custom, cause)))
}

struct Writer<'a> {
    value: &'a dyn Data,
    depth: usize,
    refused: &'a Cell<bool>,
}

impl<'a> Writer<'a> {
    #[inline]
    fn child(&self, value: &'a dyn Data) -> Self {
        Self { value, depth: self.depth + 1, refused: self.refused }
    }

    #[cold]
    fn refuse<E: serde_core::ser::Error>(&self, error: Error) -> E {
        self.refused.set(true);
        E::custom(error)
    }
}

impl Serialize for Writer<'_> {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Binary formats put the length first; text formats are spared the count.
        let counted = !serializer.is_human_readable();
        match self.value.checked_view().map_err(|error| self.refuse(error))? {
            View::Null => serializer.serialize_unit(),
            View::Bool(value) => serializer.serialize_bool(value),
            View::Number(Num::Unsigned(value)) => serializer.serialize_u64(value),
            View::Number(Num::Signed(value)) => serializer.serialize_i64(value),
            View::Number(Num::Float(value)) => serializer.serialize_f64(value),
            View::Str(text) => serializer.serialize_str(text),
            _ if self.depth >= MAX_DEPTH => Err(self.refuse(Error::too_deep())),
            View::Array(array) => {
                let mut out = serializer.serialize_seq(counted.then(|| array.iter().count()))?;
                array.iter().try_for_each(|item| out.serialize_element(&self.child(item)))?;
                out.end()
            }
            View::Object(object) => {
                let out = serializer.serialize_map(counted.then(|| object.count()))?;
                let mut entries = Entries { writer: self, out, failure: None };
                let _ = object.members(&mut entries);
                entries.failure.map_or_else(|| entries.out.end(), Err)
            }
        }
    }
}

struct Entries<'w, M: SerializeMap> {
    writer: &'w Writer<'w>,
    out: M,
    failure: Option<M::Error>,
}

impl<M: SerializeMap> Entries<'_, M> {
    #[inline]
    fn write(&mut self, name: &str, value: &(impl Serialize + ?Sized)) -> Flow {
        match self.out.serialize_entry(name, value) {
            Ok(()) => Flow::Continue(()),
            Err(error) => {
                self.failure = Some(error);
                Flow::Break(())
            }
        }
    }
}

impl<'a, M: SerializeMap> Sink<'a> for Entries<'_, M> {
    fn put(&mut self, name: &'a str, value: &'a dyn Data) -> Flow {
        self.write(name, &self.writer.child(value))
    }

    fn put_text(&mut self, name: &'a str, text: &'a str, _: &'a dyn Data) -> Flow {
        self.write(name, text)
    }
}

/// Checks `value` and everything in it.
pub fn validate(value: &dyn Data) -> Result<(), Error> {
    walk(value, &|_| Ok(()))
}

type Visit<'v> = dyn Fn(View<'_>) -> Result<(), Error> + 'v;

/// Validates `value`, and shows each scalar in it to `visit`.
pub(crate) fn walk(value: &dyn Data, visit: &Visit<'_>) -> Result<(), Error> {
    walk_at(value, 0, visit)
}

fn walk_at(value: &dyn Data, depth: usize, visit: &Visit<'_>) -> Result<(), Error> {
    match value.checked_view()? {
        View::Array(_) | View::Object(_) if depth >= MAX_DEPTH => Err(Error::too_deep()),
        View::Array(array) => (array.iter().enumerate())
            .try_for_each(|(index, item)| walk_at(item, depth + 1, visit).map_err(|e| e.at_index(index))),
        View::Object(object) => {
            object.try_each(|name, member| walk_at(member, depth + 1, visit).map_err(|e| e.within(name)))
        }
        scalar => visit(scalar),
    }
}

/// `value`, if it is valid.
pub fn validated<T: Data>(value: T) -> Result<T, Error> {
    validate(&value)?;
    Ok(value)
}

/// `value`, if its own rules hold. Its parts have been checked as they were read.
#[inline]
pub fn checked<T: Data>(value: T) -> Result<T, Error> {
    value.check()?;
    Ok(value)
}

/// The JSON of `value`, valid or not.
pub(crate) fn to_value(value: &dyn Data, depth: usize) -> Result<Value, Error> {
    Ok(match value.view() {
        View::Null => Value::Null,
        View::Bool(value) => value.into(),
        View::Number(number) => number.to_json(),
        View::Str(text) => text.into(),
        _ if depth >= MAX_DEPTH => return Err(Error::too_deep()),
        View::Array(array) => array.iter().map(|item| to_value(item, depth + 1)).collect::<Result<_, _>>()?,
        View::Object(object) => {
            let mut members = serde_json::Map::new();
            object.try_each(|name, member| {
                members.insert(name.to_owned(), to_value(member, depth + 1)?);
                Ok::<_, Error>(())
            })?;
            members.into()
        }
    })
}

/// Places the error of a member's value at that member.
pub fn within<T>(name: &str, result: Result<T, Error>) -> Result<T, Error> {
    result.map_err(|error| error.within(name))
}

/// Refuses a map of undeclared members that holds a declared one, which would be written twice or unchecked.
#[inline]
pub fn undeclared<T>(map: &Map<T>, declared: &[&str]) -> Result<(), Error> {
    if map.is_empty() {
        return Ok(());
    }
    match map.keys().find(|name| declared.contains(&name.as_str())) {
        Some(name) => {
            let message = "this member is declared by the schema, so it cannot be among the undeclared ones";
            Err(Error::new(Rule::Misplaced, message).within(name))
        }
        None => Ok(()),
    }
}

/// Refuses a name in `map` unless `own` is the first of `patterns` that it matches.
pub fn routed<T>(map: &Map<T>, patterns: &[Matcher], own: Option<usize>) -> Result<(), Error> {
    match map.keys().find(|name| patterns.iter().position(|matches| matches(name)) != own) {
        Some(name) => {
            let message = "by the schema's patternProperties, this name does not belong in this map";
            Err(Error::new(Rule::Misplaced, message).within(name))
        }
        None => Ok(()),
    }
}

/// Refuses a tuple in which an absent item comes before a present one.
pub fn no_gaps(present: &[bool]) -> Result<(), Error> {
    match present.windows(2).position(|pair| pair == [false, true]) {
        Some(index) => Err(Error::new(Rule::Misplaced, "this item is absent, but a later one is not").at_index(index)),
        None => Ok(()),
    }
}

/// Refuses a value in the catch-all variant of a union unless its type is one of `allowed`.
pub fn of_kind(value: &Value, allowed: Kinds) -> Result<(), Error> {
    value.check()?;
    if Kinds::of(value).within(allowed) {
        return Ok(());
    }
    Err(Error::about(value, Rule::Misplaced, format_args!("is in the variant for the type {allowed}")))
}
