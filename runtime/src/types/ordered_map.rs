//! A map that keeps its order.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher, RandomState};
use std::ops::{Deref, DerefMut};
use std::sync::LazyLock;

use foldhash::SharedSeed;
use foldhash::fast::FoldHasher;
use indexmap::IndexMap;
use indexmap::map::{Entry, IntoIter, Iter, IterMut};
use serde_json::Value;

use crate::build::{Each, FromJson, FromPlain, map_of};
use crate::error::Error;
use crate::read::object::Rest;
use crate::read::reader::{filled, read_undeclared};
use crate::read::tree::convert;
use crate::read::{Context, Exact, Input, Members};
use crate::shape::{Kinds, Shape};
use crate::value::layout::Layout;
use crate::value::{Data, Flow, Object, Sink, View, put_map};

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

/// A fast hasher, with one random key for the whole process. Unlike `RandomState`, it can be a constant.
#[derive(Debug, Clone, Copy, Default)]
pub struct SharedState;

impl BuildHasher for SharedState {
    type Hasher = FoldHasher<'static>;

    #[inline]
    fn build_hasher(&self) -> FoldHasher<'static> {
        // The standard library takes its key from the system, where foldhash would go by addresses.
        static KEY: LazyLock<(u64, SharedSeed)> = LazyLock::new(|| {
            let random = RandomState::new();
            (random.hash_one(0), SharedSeed::from_u64(random.hash_one(1)))
        });
        let (seed, shared) = &*KEY;
        FoldHasher::with_seed(*seed, shared)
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
fn keep<V: Exact>(members: &mut dyn Members, map: &mut OrderedMap<V>, cx: &mut Context) -> Result<(), Error> {
    // Left to itself, the map would allocate twice more on its way to 7 members. Allocators are quick up to 1 KiB.
    let capacity = (1024 / size_of::<(usize, String, V)>()).clamp(1, 7);
    let filled = map.0.get_or_insert_with(|| {
        let members = IndexMap::with_capacity_and_hasher(capacity, SharedState);
        Box::new(Filled { members, layout: Layout::default() })
    });
    match filled.members.entry(members.current().to_owned()) {
        Entry::Occupied(entry) => cx.fail(Error::duplicate_key().within(entry.key())),
        Entry::Vacant(entry) => read_undeclared(members, cx, |value| entry.insert(value)),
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

impl<V: Exact> Rest for OrderedMap<V> {
    fn is_free_form(&self) -> bool {
        std::any::TypeId::of::<V>() == std::any::TypeId::of::<Value>()
    }

    fn take(&mut self, source: Input<'_>, cx: &mut Context) -> Result<(), Error> {
        keep(source.object()?, self, cx)
    }

    fn set_layout(&mut self, layout: Layout) {
        self.filled().layout = layout;
    }
}

impl<V: Data> Object for OrderedMap<V> {
    fn members<'a>(&'a self, out: &mut dyn Sink<'a>) -> Flow {
        self.0.as_ref().map_or(Flow::Continue(()), |filled| put_map(filled.members.iter(), out))
    }

    #[inline]
    fn is_blank(&self) -> bool {
        self.0.is_none()
    }

    fn layout(&self) -> Option<&Layout> {
        Some(self.0.as_ref().map_or(const { &Layout(Vec::new()) }, |filled| &filled.layout))
    }
}

impl<V: Data> Data for OrderedMap<V> {
    #[inline]
    fn view(&self) -> View<'_> {
        View::Object(self)
    }
}

impl<V: Exact> Exact for OrderedMap<V> {
    const SECRET_KEYS: &'static [&'static str] = V::SECRET_KEYS;
    const IS_TOLERANT: bool = V::IS_TOLERANT;
    const SHAPE: Shape = Shape::of(Kinds::OBJECT);
    const BLANK: Option<fn() -> Self> = Some(Self::new);

    #[inline]
    fn read(input: Input<'_>, cx: &mut Context) -> Result<Self, Error> {
        filled(input, cx)
    }

    fn read_into(blank: &mut Self, input: Input<'_>, cx: &mut Context) -> Result<(), Error> {
        let members = input.object()?;
        while members.key().is_some() {
            keep(members, blank, cx)?;
        }
        Ok(())
    }
}

impl<I, K, V, T, M> FromPlain<I, (Each, M)> for OrderedMap<T>
where
    I: IntoIterator<Item = (K, V)>,
    K: Into<String>,
    T: Data + FromPlain<V, M>,
{
    fn from_plain(members: I) -> Result<Self, Error> {
        map_of(members)
    }
}

impl<T: Exact> FromPlain<Value, FromJson> for OrderedMap<T> {
    fn from_plain(value: Value) -> Result<Self, Error> {
        convert(&value)
    }

    fn is_null(value: &Value) -> bool {
        value.is_null()
    }
}

with_serde!([V: Exact] OrderedMap<V>);
