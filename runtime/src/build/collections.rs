//! Lists and maps from iterators of plain values.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{Each, FromJson, FromPlain};
use crate::error::{Error, within};
use crate::read::Exact;
use crate::read::tree::convert;

impl<I: IntoIterator, T: FromPlain<I::Item, M>, M> FromPlain<I, (Each, M)> for Vec<T> {
    fn from_plain(items: I) -> Result<Self, Error> {
        let items = items.into_iter().enumerate();
        items.map(|(index, item)| T::from_plain(item).map_err(|error| error.at_index(index))).collect()
    }
}

impl<I, K, V, T, M> FromPlain<I, (Each, M)> for BTreeMap<String, T>
where
    I: IntoIterator<Item = (K, V)>,
    K: Into<String>,
    T: FromPlain<V, M>,
{
    fn from_plain(members: I) -> Result<Self, Error> {
        map_of(members)
    }
}

/// Either kind of map, from names and plain values.
pub(crate) fn map_of<C: FromIterator<(String, T)>, T: FromPlain<V, M>, V, M>(
    members: impl IntoIterator<Item = (impl Into<String>, V)>,
) -> Result<C, Error> {
    let members = members.into_iter().map(|(name, value)| (name.into(), value));
    members.map(|(name, value)| within(&name, T::from_plain(value)).map(|value| (name, value))).collect()
}

impl<T: Exact> FromPlain<Value, FromJson> for BTreeMap<String, T> {
    fn from_plain(value: Value) -> Result<Self, Error> {
        convert(&value)
    }

    fn is_null(value: &Value) -> bool {
        value.is_null()
    }
}
