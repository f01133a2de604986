//! A map that keeps its order.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{BuildHasher, DefaultHasher, Hash, Hasher, RandomState};
use std::ops::{Deref, DerefMut};
use std::sync::LazyLock;

use indexmap::IndexMap;
use indexmap::map::{Entry, IntoIter, Iter, IterMut};
use serde_json::Value;

use super::member_map::MemberMap;
use crate::build::{Each, FromJson, FromPlain, map_of};
use crate::error::Error;
use crate::layout::Layout;
use crate::read::outline::Surface;
use crate::read::tree::convert;
use crate::read::{Exact, Input, Members};
use crate::view::{Data, Flow, Kinds, Object, Sink, View, put_map};

/// The members of a JSON object, in the order in which they were read or inserted.
///
/// It dereferences to an [`IndexMap`]. As in JSON, the order makes no difference to equality, nor to `Hash` and `Ord`.
///
/// ```
/// use exactify_runtime::OrderedMap;
///
/// let mut scripts = OrderedMap::<String>::from_json(r#"{"test": "t", "lint": "l", "build": "b"}"#)?;
/// scripts.remove("test");
/// scripts.insert("clean".into(), "c".into());
/// assert_eq!(scripts.to_json()?, r#"{"lint":"l","build":"b","clean":"c"}"#);
/// # Ok::<(), exactify_runtime::Error>(())
/// ```
// Every open struct has one, and most stay empty. So it is one word, and allocates when it is first changed.
#[derive(Clone)]
pub struct OrderedMap<V = Value>(Option<Box<Filled<V>>>);

#[derive(Clone)]
struct Filled<V> {
    members: IndexMap<String, V, SharedState>,
    layout: Layout,
}

/// The standard hasher, with one random key for the whole process. Unlike `RandomState`, it can be a constant.
#[derive(Debug, Clone, Copy, Default)]
pub struct SharedState;

impl BuildHasher for SharedState {
    type Hasher = DefaultHasher;

    #[inline]
    fn build_hasher(&self) -> DefaultHasher {
        static STATE: LazyLock<RandomState> = LazyLock::new(RandomState::new);
        STATE.build_hasher()
    }
}

impl<V> OrderedMap<V> {
    /// An empty map.
    pub const fn new() -> Self {
        Self(None)
    }

    /// Removes the member `name`, and leaves the others in their order.
    pub fn remove(&mut self, name: &str) -> Option<V> {
        self.shift_remove(name)
    }

    /// The names, in order.
    pub fn into_keys(self) -> impl ExactSizeIterator<Item = String> {
        self.into_iter().map(|(name, _)| name)
    }

    /// The values, in order.
    pub fn into_values(self) -> impl ExactSizeIterator<Item = V> {
        self.into_iter().map(|(_, value)| value)
    }

    fn filled(&mut self) -> &mut Filled<V> {
        self.0.get_or_insert_with(|| Box::new(Filled { members: IndexMap::default(), layout: Layout::default() }))
    }

    fn sorted(&self) -> Vec<(&String, &V)> {
        let mut members: Vec<_> = self.iter().collect();
        members.sort_unstable_by_key(|&(name, _)| name);
        members
    }
}

/// Reads the current member into `map`.
pub fn keep<V: Exact>(members: &mut dyn Members, map: &mut OrderedMap<V>) -> Result<(), Error> {
    /// Left to itself, the map would allocate twice more on its way to so many members.
    const FIRST_CAPACITY: usize = 7;
    if map.0.is_none() {
        map.reserve(FIRST_CAPACITY);
    }
    match map.entry(members.current().to_owned()) {
        Entry::Occupied(entry) => members.fail(Error::duplicate_key().within(entry.key())),
        Entry::Vacant(entry) => members.undeclared(|value| entry.insert(value)),
    }
}

impl<V> Deref for OrderedMap<V> {
    type Target = IndexMap<String, V, SharedState>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        self.0.as_ref().map_or(const { &IndexMap::with_hasher(SharedState) }, |filled| &filled.members)
    }
}

impl<V> DerefMut for OrderedMap<V> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.filled().members
    }
}

impl<V> Default for OrderedMap<V> {
    fn default() -> Self {
        Self::new()
    }
}

impl<V: fmt::Debug> fmt::Debug for OrderedMap<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self).finish()
    }
}

impl<V: PartialEq> PartialEq for OrderedMap<V> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<V: Eq> Eq for OrderedMap<V> {}

impl<V: Hash> Hash for OrderedMap<V> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.sorted().hash(state);
    }
}

impl<V: PartialOrd> PartialOrd for OrderedMap<V> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.sorted().partial_cmp(&other.sorted())
    }
}

impl<V: Ord> Ord for OrderedMap<V> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.sorted().cmp(&other.sorted())
    }
}

impl<K: Into<String>, V> Extend<(K, V)> for OrderedMap<V> {
    fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, members: I) {
        members.into_iter().for_each(|(name, value)| drop(self.insert(name.into(), value)));
    }
}

impl<K: Into<String>, V> FromIterator<(K, V)> for OrderedMap<V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(members: I) -> Self {
        let mut map = Self::new();
        map.extend(members);
        map
    }
}

impl<V, const N: usize> From<[(String, V); N]> for OrderedMap<V> {
    fn from(members: [(String, V); N]) -> Self {
        Self::from_iter(members)
    }
}

impl<V> IntoIterator for OrderedMap<V> {
    type Item = (String, V);
    type IntoIter = IntoIter<String, V>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.map(|filled| filled.members.into_iter()).unwrap_or_default()
    }
}

impl<'a, V> IntoIterator for &'a OrderedMap<V> {
    type Item = (&'a String, &'a V);
    type IntoIter = Iter<'a, String, V>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, V> IntoIterator for &'a mut OrderedMap<V> {
    type Item = (&'a String, &'a mut V);
    type IntoIter = IterMut<'a, String, V>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

impl<V> MemberMap for OrderedMap<V> {
    type Value = V;

    #[inline]
    fn entries(&self) -> impl ExactSizeIterator<Item = (&String, &V)> {
        self.iter()
    }

    fn layout(&self) -> Option<&Layout> {
        self.0.as_ref().map(|filled| &filled.layout).filter(|layout| !layout.is_empty())
    }

    fn set_layout(&mut self, layout: Layout) {
        self.filled().layout = layout;
    }
}

impl<V: Data> Object for OrderedMap<V> {
    fn members<'a>(&'a self, out: &mut dyn Sink<'a>) -> Flow {
        put_map(out, self)
    }

    fn is_ordered(&self) -> bool {
        true
    }
}

impl<V: Data> Data for OrderedMap<V> {
    fn view(&self) -> View<'_> {
        View::Object(self)
    }
}

impl<V: Exact> Exact for OrderedMap<V> {
    const SECRET_KEYS: &'static [&'static str] = V::SECRET_KEYS;
    const SURFACE: Surface = Surface::of(Kinds::OBJECT);

    fn read(input: Input<'_>) -> Result<Self, Error> {
        let (members, mut map) = (input.object()?, Self::new());
        while members.key().is_some() {
            keep(members, &mut map)?;
        }
        Ok(map)
    }
}

impl<I, K, V, T, M> FromPlain<I, (Each, M)> for OrderedMap<T>
where
    I: IntoIterator<Item = (K, V)>,
    K: Into<String>,
    T: FromPlain<V, M>,
{
    fn from_plain(members: I) -> Result<Self, Error> {
        map_of(members)
    }
}

impl<T: Exact> FromPlain<Value, FromJson> for OrderedMap<T> {
    fn from_plain(value: Value) -> Result<Self, Error> {
        convert(&value)
    }
}

crate::__serde!([V: Exact] OrderedMap<V>);
