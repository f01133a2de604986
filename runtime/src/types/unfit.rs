//! The members that a tolerant struct has no place for.

use std::fmt;
use std::hash::{Hash, Hasher};

use compact_str::CompactString;
use serde_json::Value;

use crate::error::Error;
use crate::read::object::Rest;
use crate::read::{Context, Input};
use crate::value::{Data, Flow, Node, Object, Sink, View, equal};
use crate::write::to_value;

/// What a struct that was generated with `--tolerant` has kept, to write it back: an optional member that does not fit
/// its field, one that the schema does not allow, and a constant that has another value or is absent.
///
/// A field that is set afterwards is written in place of what was kept for it.
#[derive(Clone, Default)]
pub struct Unfit(Vec<(CompactString, Option<Node>)>);

impl Unfit {
    /// Whether nothing was kept.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The names of the members, in the order in which they came.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    /// The value of the member `name`, unless a number in it has more digits than a [`Value`] holds.
    pub fn get(&self, name: &str) -> Option<Value> {
        to_value(self.0.iter().find(|(key, _)| key == name)?.1.as_ref()?, 0).ok()
    }

    /// Forgets the member `name`. A constant then has its own value again.
    pub fn remove(&mut self, name: &str) {
        self.0.retain(|(key, _)| key != name);
    }

    /// Forgets them all.
    pub fn clear(&mut self) {
        self.0.clear();
    }
}

/// It shows only the names, since a value may be a password.
impl fmt::Debug for Unfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.names()).finish()
    }
}

impl PartialEq for Unfit {
    fn eq(&self, other: &Self) -> bool {
        self.0.len() == other.0.len()
            && equal(self, other)
            && self.0.iter().all(|(name, value)| value.is_some() || other.declares(name))
    }
}

impl Eq for Unfit {}

impl Hash for Unfit {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.len().hash(state);
    }
}

impl Data for Unfit {
    #[inline]
    fn view(&self) -> View<'_> {
        View::Object(self)
    }
}

impl Object for Unfit {
    fn members<'a>(&'a self, out: &mut dyn Sink<'a>) -> Flow {
        self.0
            .iter()
            .filter_map(|(name, value)| Some((name, value.as_ref()?)))
            .try_for_each(|(name, value)| out.put(name, value))
    }

    #[inline]
    fn is_blank(&self) -> bool {
        self.is_empty()
    }

    fn declares(&self, name: &str) -> bool {
        self.names().any(|key| key == name)
    }
}

impl Rest for Unfit {
    /// No name is routed here.
    fn take(&mut self, source: Input<'_>, _: &mut Context) -> Result<(), Error> {
        Err(crate::check::messages::unknown_member().within(source.object()?.current()))
    }

    fn keep(&mut self, name: &str, value: Option<&Node>) {
        self.0.push((name.into(), value.cloned()));
    }
}
