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
use crate::error::{Error, Rule};
use crate::read::node::Node;
use crate::read::{Exact, Input};
use crate::view::{Data, View};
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
    json: Value,
    lent: Option<Box<Lent<T>>>,
}

/// What stands for the JSON once the value has been lent for any change. It is written when it is next needed.
#[derive(Clone)]
struct Lent<T> {
    write: fn(&T) -> Result<Value, Error>,
    json: OnceLock<Result<Value, Error>>,
}

impl<T: Serialize> Custom<T> {
    /// Wraps `value`, unless it does not serialize as JSON.
    pub fn new(value: T) -> Result<Self, Error> {
        let json = serde_json::to_value(&value).map_err(|error| Error::new(Rule::Custom, error))?;
        Ok(Self { value, json, lent: None })
    }

    /// The value, for an interface that demands `&mut T`. The JSON is what the `T` writes from then on, so whatever it
    /// does not keep is lost. It is no method, so that it hides none of the `T`'s.
    pub fn get_mut(this: &mut Self) -> &mut T {
        let write = |value: &T| serde_json::to_value(value).map_err(|error| Error::new(Rule::Custom, error));
        (this.json, this.lent) = (Value::Null, Some(Box::new(Lent { write, json: OnceLock::new() })));
        &mut this.value
    }
}

impl<T: Serialize + DeserializeOwned + Clone + 'static> Custom<T> {
    /// Makes any change to a copy of the value, and keeps it if the `T` can write it and read it again.
    ///
    /// The JSON keeps its spelling unless the change makes a difference to what the `T` writes.
    pub fn try_edit(&mut self, edit: impl FnOnce(&mut T)) -> Result<(), Error> {
        let mut value = self.value.clone();
        edit(&mut value);
        let Self { value, json, .. } = Self::new(value)?;
        if serde_json::to_value(&self.value).is_ok_and(|before| before == json) {
            self.value = value;
        } else {
            *self = Self { value, ..Self::read_from(json)? };
        }
        Ok(())
    }
}

impl<T: DeserializeOwned + 'static> Custom<T> {
    fn read_from(json: Value) -> Result<Self, Error> {
        match from_value(&json) {
            Ok(value) => Ok(Self { value, json, lent: None }),
            Err(error) => Err(Error::about(&json, Rule::Custom, format_args!("is refused: {error}"))),
        }
    }
}

/// By the `T`'s own `FromStr`.
impl<T: Serialize + FromStr<Err: fmt::Display>> FromStr for Custom<T> {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::new(text.parse().map_err(|error| Error::about(&text, Rule::Custom, format_args!("is refused: {error}")))?)
    }
}

impl<T> Custom<T> {
    /// The value.
    pub fn into_inner(self) -> T {
        self.value
    }

    fn json(&self) -> Result<&Value, &Error> {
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
        self.json().unwrap_or(&Value::Null).view()
    }

    fn check(&self) -> Result<(), Error> {
        self.json().map_err(Error::clone)?.check()
    }
}

impl<T: DeserializeOwned + 'static> Exact for Custom<T> {
    fn read(input: Input<'_>) -> Result<Self, Error> {
        // Read as a `Value`, its members would count as untyped when a union chooses.
        Self::read_from(to_value(&Node::read(input)?, 0)?)
    }
}

/// `json` as a `T`. A `Value` is copied, because its `Deserialize` misreads the keys that serde_json's features reserve.
fn from_value<T: DeserializeOwned + 'static>(json: &Value) -> serde_json::Result<T> {
    let mut copy = None::<T>;
    if let Some(copy) = <dyn Any>::downcast_mut::<Option<Value>>(&mut copy) {
        *copy = Some(json.clone());
    }
    copy.map_or_else(|| T::deserialize(json), Ok)
}

impl<T: Serialize> FromPlain<T, Via<0>> for Custom<T> {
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
        self.json().ok() == other.json().ok()
    }
}

impl<T> Eq for Custom<T> {}

impl<T> Hash for Custom<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.json().ok().hash(state);
    }
}

crate::__serde!([T: DeserializeOwned + 'static] Custom<T>);
