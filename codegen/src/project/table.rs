//! Reads a `[[schema]]` table: a key for each option of [`Config`], and the keys that only the file has.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::sync::LazyLock;

use serde::de::{DeserializeSeed, EnumAccess, Error as _, MapAccess, VariantAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Number, Value};

use crate::config::{Config, Named, OPTIONS, OptionId, Slot};
use crate::conversion::Edits;
use crate::retired;

/// [`Entry`](super::Entry) explains the fields.
#[derive(Default)]
pub(super) struct Table {
    pub paths: Vec<PathBuf>,
    /// The options alone, with no schema yet.
    pub config: Config,
    pub retired_switches: Vec<&'static str>,
    pub module: Option<String>,
    pub feature: Option<String>,
    pub doc: Option<PathBuf>,
    pub upstream: Option<String>,
    pub frozen: bool,
    pub accept: Vec<String>,
    pub follows: Option<String>,
    pub edits: Edits,
}

#[derive(Clone, Copy)]
enum Key {
    Path,
    Option(OptionId),
    RetiredSwitch(&'static str),
    Module,
    Feature,
    Doc,
    Upstream,
    Frozen,
    Accept,
    Follows,
    Renamed,
    Dropped,
    Filled,
    FilledWithNull,
}

fn keys() -> impl Iterator<Item = (&'static str, Key)> {
    let options = OPTIONS.iter().map(|option| (option.id.name(), Key::Option(option.id)));
    [("path", Key::Path)].into_iter().chain(options).chain([
        ("module", Key::Module),
        ("feature", Key::Feature),
        ("doc", Key::Doc),
        ("upstream", Key::Upstream),
        ("frozen", Key::Frozen),
        ("accept", Key::Accept),
        ("follows", Key::Follows),
        ("renamed", Key::Renamed),
        ("dropped", Key::Dropped),
        ("filled", Key::Filled),
        ("filled-with-null", Key::FilledWithNull),
    ])
}

impl<'de> Deserialize<'de> for Key {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        static NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| keys().map(|(name, _)| name).collect());
        let name = String::deserialize(deserializer)?;
        if let Some(switch) = retired::SWITCHES.into_iter().find(|&switch| switch == name) {
            return Ok(Key::RetiredSwitch(switch));
        }
        let key = keys().find_map(|(known, key)| (known == name).then_some(key));
        key.ok_or_else(|| D::Error::unknown_field(&name, &NAMES))
    }
}

impl<'de> Deserialize<'de> for Table {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Table {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("struct Table")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(key) = map.next_key()? {
            match key {
                Key::Path => self.paths = map.next_value::<OneOrMore<_>>()?.into_vec(),
                Key::Option(option) => fill(self.config.slot(option), &mut map)?,
                Key::RetiredSwitch(name) => {
                    map.next_value::<bool>()?;
                    self.retired_switches.push(name);
                }
                Key::Module => self.module = map.next_value()?,
                Key::Feature => self.feature = map.next_value()?,
                Key::Doc => self.doc = map.next_value()?,
                Key::Upstream => self.upstream = map.next_value()?,
                Key::Frozen => self.frozen = map.next_value()?,
                Key::Accept => self.accept = map.next_value::<OneOrMore<_>>()?.into_vec(),
                Key::Follows => self.follows = map.next_value()?,
                Key::Renamed => self.edits.renamed = map.next_value()?,
                Key::Dropped => self.edits.dropped = map.next_value::<OneOrMore<_>>()?.into_vec(),
                Key::Filled => {
                    for (key, value) in map.next_value::<toml::Table>()? {
                        self.edits.filled.insert(key, json(value).map_err(A::Error::custom)?);
                    }
                }
                // TOML has no null.
                Key::FilledWithNull => {
                    let keys = map.next_value::<OneOrMore<String>>()?.into_vec();
                    self.edits.filled.extend(keys.into_iter().map(|key| (key, Value::Null)));
                }
            }
        }
        Ok(self)
    }
}

fn json(value: toml::Value) -> Result<Value, &'static str> {
    Ok(match value {
        toml::Value::String(text) => text.into(),
        toml::Value::Integer(number) => number.into(),
        toml::Value::Float(number) => Number::from_f64(number).ok_or("JSON has no `nan` or `inf`")?.into(),
        toml::Value::Boolean(truth) => truth.into(),
        toml::Value::Datetime(time) => time.to_string().into(),
        toml::Value::Array(items) => items.into_iter().map(json).collect::<Result<_, _>>()?,
        toml::Value::Table(members) => {
            members.into_iter().map(|(name, value)| Ok((name, json(value)?))).collect::<Result<_, &str>>()?
        }
    })
}

/// Stores the value of the current key of `table`.
fn fill<'de, A: MapAccess<'de>>(slot: Slot<'_>, table: &mut A) -> Result<(), A::Error> {
    match slot {
        Slot::Switch(switch) => *switch = table.next_value()?,
        Slot::Number(number) => *number = table.next_value()?,
        Slot::Text(text) => *text = table.next_value()?,
        Slot::Choice(choice) => table.next_value_seed(Choose(choice))?,
        Slot::List(list) => *list = table.next_value::<OneOrMore<_>>()?.into_vec(),
        Slot::PathList(list) => *list = table.next_value::<OneOrMore<_>>()?.into_vec(),
        Slot::Map(map) => *map = table.next_value()?,
        Slot::PathMap(map) => *map = table.next_value()?,
        Slot::ListMap(map) => {
            let lists: BTreeMap<String, OneOrMore<String>> = table.next_value()?;
            map.extend(lists.into_iter().map(|(key, list)| (key, list.into_vec())));
        }
    }
    Ok(())
}

/// A list, or one value in place of it.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
enum OneOrMore<T> {
    One(T),
    More(Vec<T>),
}

impl<T> OneOrMore<T> {
    fn into_vec(self) -> Vec<T> {
        match self {
            Self::One(only) => vec![only],
            Self::More(all) => all,
        }
    }
}

/// Reads the name of a value into the enum.
struct Choose<'a>(&'a mut dyn Named);

impl<'de> DeserializeSeed<'de> for Choose<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_enum("Choice", self.0.names(), self)
    }
}

impl<'de> Visitor<'de> for Choose<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "one of {}", self.0.names().join(", "))
    }

    fn visit_enum<A: EnumAccess<'de>>(self, data: A) -> Result<(), A::Error> {
        let (name, variant) = data.variant::<String>()?;
        if self.0.choose(&name) {
            variant.unit_variant()
        } else {
            Err(A::Error::unknown_variant(&name, self.0.names()))
        }
    }
}
