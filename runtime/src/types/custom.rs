//! A type of the user's own in a generated one.

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::str::FromStr;
use std::sync::OnceLock;

use serde_core::Serialize;
use serde_core::de::DeserializeOwned;
use serde_json::Value;

use crate::build::{FromPlain, Via, Whole};
use crate::capture;
use crate::error::{Error, Rule};
use crate::number::{ARBITRARY_PRECISION, Num};
use crate::read::{Context, Exact, Input};
use crate::value::preview::error_about;
use crate::value::{ByValue, Data, Node, View, Walk, equal};
use crate::write::text::to_json;
use crate::write::to_value;

/// A type of your own where a generated one would be. Its `Deserialize` decides what is accepted, not the schema.
///
/// It dereferences to the `T`, and keeps the JSON beside it: that is what it compares and writes back, so a `T`
/// that respells its input loses nothing.
///
/// ```
/// use std::net::Ipv6Addr;
///
/// use exactify_runtime::Custom;
///
/// let mut hosts = Custom::<Vec<Ipv6Addr>>::from_json(r#"["0:0::1"]"#)?;
/// hosts.try_edit(|hosts| hosts.sort())?;
/// assert_eq!(hosts.to_json()?, r#"["0:0::1"]"#);
/// hosts.try_edit(|hosts| hosts.push(Ipv6Addr::UNSPECIFIED))?;
/// assert_eq!(hosts.to_json()?, r#"["::1","::"]"#);
///
/// Custom::get_mut(&mut hosts).truncate(1);
/// assert_eq!(hosts.to_json()?, r#"["::1"]"#);
///
/// let host: Custom<Ipv6Addr> = "::1".parse()?;
/// assert_eq!(host, Custom::new(Ipv6Addr::LOCALHOST)?);
/// # Ok::<(), exactify_runtime::Error>(())
/// ```
#[derive(Clone)]
pub struct Custom<T> {
    value: T,
    json: Node,
    lent: Option<Box<Lent<T>>>,
}

/// What stands for the JSON once the value has been lent for any change. It is written when it is next needed.
#[derive(Clone)]
struct Lent<T> {
    write: fn(&T) -> Result<Node, Error>,
    json: OnceLock<Result<Node, Error>>,
}

impl<T: Serialize + DeserializeOwned + 'static> Custom<T> {
    /// Wraps `value`, unless it does not serialize as JSON, as with NaN, or the `T` refuses what it has written.
    pub fn new(value: T) -> Result<Self, Error> {
        Ok(Self { json: write_and_read_back(&value)?, value, lent: None })
    }

    /// The value, for an interface that demands `&mut T`. The JSON is what the `T` writes from then on, so whatever it
    /// does not keep is lost. It is no method, so that it hides none of the `T`'s.
    pub fn get_mut(this: &mut Self) -> &mut T {
        let lent = Lent { write: write_and_read_back, json: OnceLock::new() };
        (this.json, this.lent) = (Node::Null, Some(Box::new(lent)));
        &mut this.value
    }

    /// Makes any change to a copy of the value, and keeps it if the `T` can write it and read it again.
    ///
    /// The JSON keeps its spelling unless the change makes a difference to what the `T` writes.
    pub fn try_edit(&mut self, edit: impl FnOnce(&mut T)) -> Result<(), Error>
    where
        T: Clone,
    {
        let mut value = self.value.clone();
        edit(&mut value);
        let edited = Self::new(value)?;
        if capture::to_value(&self.value).is_ok_and(|before| equal(&before, &edited.json)) {
            self.value = edited.value;
        } else {
            *self = edited;
        }
        Ok(())
    }
}

fn write_and_read_back<T: Serialize + DeserializeOwned + 'static>(value: &T) -> Result<Node, Error> {
    let json = Node::of(&capture::to_value(value)?, 0)?;
    from_node::<T>(&json)?;
    Ok(json)
}

/// By the `T`'s own `FromStr`.
impl<T: Serialize + DeserializeOwned + FromStr<Err: fmt::Display> + 'static> FromStr for Custom<T> {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::new(text.parse().map_err(|error| error_about(&text, Rule::Custom, format_args!("is refused: {error}")))?)
    }
}

impl<T> Custom<T> {
    /// The value.
    pub fn into_inner(self) -> T {
        self.value
    }

    fn json(&self) -> Result<&Node, &Error> {
        self.lent.as_ref().map_or(Ok(&self.json), |lent| lent.json.get_or_init(|| (lent.write)(&self.value)).as_ref())
    }
}

impl<T> Deref for Custom<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> Data for Custom<T> {
    fn view(&self) -> View<'_> {
        self.json().unwrap_or(&Node::Null).view()
    }

    fn check(&self, _: &mut Walk) -> Result<(), Error> {
        self.json().map(drop).map_err(Error::clone)
    }
}

impl<T: DeserializeOwned + 'static> Exact for Custom<T> {
    fn read(input: Input<'_>, cx: &mut Context) -> Result<Self, Error> {
        let json = Node::read(input, cx)?;
        Ok(Self { value: from_node(&json)?, json, lent: None })
    }
}

fn from_node<T: DeserializeOwned + 'static>(json: &Node) -> Result<T, Error> {
    // A `Value` is copied, because its `Deserialize` misreads the keys that serde_json's features reserve.
    let mut copy = None::<T>;
    if let Some(copy) = <dyn Any>::downcast_mut::<Option<Value>>(&mut copy) {
        *copy = Some(to_value(json, 0)?);
    }
    if let Some(copy) = copy {
        return Ok(copy);
    }
    let refused = |error| error_about(json, Rule::Custom, format_args!("is refused: {error}"));
    if ARBITRARY_PRECISION || !has_long_number(json) {
        return T::deserialize(to_value(json, 0)?).map_err(refused);
    }
    // From text, a `u128` gets all its digits.
    let value = serde_json::from_str(&to_json(json)?).map_err(refused)?;
    // serde has no other way to hand over a long number than as a string. A decimal type parses that, and so refuses a
    // word in its place. A type that takes the word too would keep a string where the document has a number.
    let with = |spell: &dyn Fn(Num) -> String| T::deserialize(to_value(&spelled(json, spell), 0).ok()?).ok();
    match with(&|number| number.to_string()) {
        Some(exact) if with(&|_| "no number".to_owned()).is_none() => Ok(exact),
        _ => Ok(value),
    }
}

fn has_long_number(json: &Node) -> bool {
    match json {
        Node::Number(number) => matches!(number, Num::Decimal(_)),
        Node::Array(items) => items.iter().any(has_long_number),
        Node::Object(members) => members.iter().any(|(_, member)| has_long_number(member)),
        Node::Null | Node::Bool(_) | Node::Str(_) => false,
    }
}

/// `json` with a string for each long number.
fn spelled(json: &Node, spell: &dyn Fn(Num) -> String) -> Node {
    match json {
        Node::Number(number @ Num::Decimal(_)) => Node::Str(spell(*number).into()),
        Node::Array(items) => Node::Array(items.iter().map(|item| spelled(item, spell)).collect()),
        Node::Object(members) => {
            Node::Object(members.iter().map(|(name, member)| (name.clone(), spelled(member, spell))).collect())
        }
        scalar => scalar.clone(),
    }
}

impl<T: Serialize + DeserializeOwned + 'static> FromPlain<T, Via<0>> for Custom<T> {
    fn from_plain(value: T) -> Result<Self, Error> {
        Self::new(value)
    }
}

impl<T: Clone> Whole for Custom<T> {}

impl<T: fmt::Debug> fmt::Debug for Custom<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

impl<T: fmt::Display> fmt::Display for Custom<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

impl<T> PartialEq for Custom<T> {
    fn eq(&self, other: &Self) -> bool {
        equal(self, other)
    }
}

impl<T> Eq for Custom<T> {}

impl<T> Hash for Custom<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        ByValue(self).hash(state);
    }
}

with_serde!([T: DeserializeOwned + 'static] Custom<T>);
