//! Lists and maps from iterators of plain values.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{Each, FromJson, FromPlain};
use crate::check::validate;
use crate::error::{Error, PartialJson, within};
use crate::read::Exact;
use crate::read::tree::convert;
use crate::value::Data;
use crate::write::to_value;

/// The JSON of a complete part of a partial value.
pub(crate) fn partial_of(part: &dyn Data) -> PartialJson {
    validate(part).and_then(|()| to_value(part, 0))
}

/// The JSON of the whole of `item`, or of as much as its builder has.
fn partial_item<T: Data>(item: Result<T, Error>) -> PartialJson {
    item.map_or_else(Error::into_partial, |value| partial_of(&value))
}

/// The first error is that of the list. If an incomplete builder gave it, the other items join its partial JSON.
pub(crate) fn list_of<T: Data>(mut items: impl Iterator<Item = Result<T, Error>>) -> Result<Vec<T>, Error> {
    let mut list = Vec::with_capacity(items.size_hint().0.min(1024));
    while let Some(item) = items.next() {
        match item {
            Ok(item) => list.push(item),
            Err(error) if error.has_partial() => {
                let first = error.clone().at_index(list.len());
                let all = list.into_iter().map(Ok).chain([Err(error)]).chain(items).map(partial_item).enumerate();
                return Err(
                    first.with_partial(all.map(|(index, it)| it.map_err(|error| error.at_index(index))).collect())
                );
            }
            Err(error) => return Err(error.at_index(list.len())),
        }
    }
    Ok(list)
}

impl<I: IntoIterator, T: Data + FromPlain<I::Item, M>, M> FromPlain<I, (Each, M)> for Vec<T> {
    fn from_plain(items: I) -> Result<Self, Error> {
        list_of(items.into_iter().map(T::from_plain))
    }
}

impl<I, K, V, T, M> FromPlain<I, (Each, M)> for BTreeMap<String, T>
where
    I: IntoIterator<Item = (K, V)>,
    K: Into<String>,
    T: Data + FromPlain<V, M>,
{
    fn from_plain(members: I) -> Result<Self, Error> {
        map_of(members)
    }
}

/// Either kind of map, from names and plain values.
pub(crate) fn map_of<C: FromIterator<(String, T)>, T: Data + FromPlain<V, M>, V, M>(
    members: impl IntoIterator<Item = (impl Into<String>, V)>,
) -> Result<C, Error> {
    let members: Vec<(String, _)> = members.into_iter().map(|(name, it)| (name.into(), T::from_plain(it))).collect();
    let Some((name, error)) = members.iter().find_map(|(name, it)| Some((name, it.as_ref().err()?))) else {
        return members.into_iter().map(|(name, value)| Ok((name, value?))).collect();
    };
    let first = error.clone().within(name);
    if !error.has_partial() {
        return Err(first);
    }
    let all = members.into_iter().map(|(name, value)| within(&name, partial_item(value)).map(|json| (name, json)));
    Err(first.with_partial(all.collect()))
}

impl<T: Exact> FromPlain<Value, FromJson> for BTreeMap<String, T> {
    fn from_plain(value: Value) -> Result<Self, Error> {
        convert(&value)
    }

    fn is_null(value: &Value) -> bool {
        value.is_null()
    }
}
