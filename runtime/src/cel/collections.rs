//! The values that behave otherwise in Kubernetes than in plain CEL.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use cel::ExecutionError;
use cel::common::traits::{Adder, Container, Indexer, Iterable, Sizer, Zeroer};
use cel::common::types::{CelInt, CelList, CelNull, CelString, ERROR_TYPE, Kind, LIST_TYPE, MAP_TYPE, Type};
use cel::common::value::{CowVal, Val};

type Boxed<'v> = Box<dyn Val + 'v>;

/// An object with declared members, by name. One that is null counts as absent. A loop clones each item, so it is shared.
#[derive(Debug, Clone)]
pub(super) struct Object<'v>(Arc<[(&'v str, Boxed<'v>)]>);

impl<'v> Object<'v> {
    pub fn new(mut members: Vec<(&'v str, Boxed<'v>)>) -> Self {
        members.sort_unstable_by_key(|&(name, _)| name);
        Self(members.into())
    }

    fn member(&self, wanted: &str) -> Option<&(dyn Val + 'v)> {
        let index = self.0.binary_search_by_key(&wanted, |&(name, _)| name).ok()?;
        Some(&*self.0[index].1).filter(|&value| !is_null(value))
    }
}

fn is_null(value: &dyn Val) -> bool {
    value.downcast_ref::<CelNull>().is_some()
}

/// The member that a rule means by `field`, as `x-y` by `x__dash__y` and `in` by `__in__`.
pub fn unescape(field: &str) -> Cow<'_, str> {
    const ESCAPES: [(&str, &str); 4] =
        [("__underscores__", "__"), ("__dot__", "."), ("__dash__", "-"), ("__slash__", "/")];
    #[rustfmt::skip]
    const RESERVED: [&str; 21] = [
        "true", "false", "null", "in", "as", "break", "const", "continue", "else", "for", "function", "if", "import",
        "let", "loop", "package", "namespace", "return", "var", "void", "while",
    ];
    if !field.contains("__") {
        return field.into();
    }
    if let Some(word) = field.strip_prefix("__").and_then(|it| it.strip_suffix("__")).filter(|it| RESERVED.contains(it))
    {
        return word.into();
    }
    let (mut name, mut rest) = (String::new(), field);
    while let Some(first) = rest.chars().next() {
        let plain = &rest[..first.len_utf8()];
        let (written, meant) = ESCAPES.into_iter().find(|(it, _)| rest.starts_with(it)).unwrap_or((plain, plain));
        name += meant;
        rest = &rest[written.len()..];
    }
    name.into()
}

/// A field for which [`unescape`] gives `name`.
fn field(name: &str) -> CelString<'_> {
    if name.contains("__") { name.replace("__", "__underscores__").into() } else { name.into() }
}

impl<'v> Val for Object<'v> {
    fn get_type(&self) -> &Type {
        Self::cel_type()
    }

    fn cel_type() -> &'static Type {
        const { &MAP_TYPE }
    }

    fn as_indexer<'b, 'w>(&'b self) -> Option<&'b (dyn Indexer + 'w)>
    where
        Self: 'w,
    {
        Some(self)
    }

    fn as_sizer(&self) -> Option<&dyn Sizer> {
        Some(self)
    }

    fn as_zeroer(&self) -> Option<&dyn Zeroer> {
        Some(self)
    }

    /// A value that borrows cannot be downcast, so `other` is asked for each member.
    fn equals(&self, other: &dyn Val) -> bool {
        let (Some(size), Some(other)) = (other.as_sizer().map(Sizer::size), other.as_indexer()) else { return false };
        size == self.size()
            && self.0.iter().all(|(name, value)| match other.get(&field(name)) {
                Ok(theirs) => value.equals(&*theirs),
                Err(_) => is_null(&**value),
            })
    }

    fn clone_as_boxed<'w>(&self) -> Boxed<'w>
    where
        Self: 'w,
    {
        Box::new(self.clone())
    }
}

impl Indexer for Object<'_> {
    fn get<'b, 'w>(&'b self, key: &dyn Val) -> Result<CowVal<'b, 'w>, ExecutionError>
    where
        Self: 'w,
    {
        let field = key.downcast_ref::<CelString>().map_or("", CelString::inner);
        match self.member(&unescape(field)) {
            Some(value) => Ok(CowVal::Borrowed(value)),
            None => Err(ExecutionError::no_such_key(field)),
        }
    }

    fn steal<'w>(self: Box<Self>, key: &dyn Val) -> Result<Boxed<'w>, ExecutionError>
    where
        Self: 'w,
    {
        self.get(key).map(CowVal::into_owned)
    }
}

impl Sizer for Object<'_> {
    fn size(&self) -> CelInt {
        CelInt::from(self.0.len() as i64)
    }
}

impl Zeroer for Object<'_> {
    fn is_zero_value(&self) -> bool {
        self.0.is_empty()
    }
}

/// A list of the type `set` or `map`. Its order does not count for `==`, and `+` adds no item twice.
#[derive(Debug, Clone)]
pub(super) struct Unordered<'v> {
    pub items: CelList<'v>,
    /// The members by which two items are the same. With none, they are compared whole.
    pub keys: &'v [String],
}

pub(super) fn items<'b, 'v>(list: &'b (dyn Val + 'v)) -> Option<Vec<&'b (dyn Val + 'v)>> {
    let mut items = list.as_iterable().filter(|_| LIST_TYPE.is_assignable(list))?.iter();
    Some(std::iter::from_fn(|| items.next()).collect())
}

impl Unordered<'_> {
    /// What makes `item` the same as another: its keys, or else the whole of it.
    fn identity<'i>(&self, item: &'i (dyn Val + 'i)) -> Vec<Option<CowVal<'i, 'i>>> {
        match item.as_indexer() {
            Some(object) if !self.keys.is_empty() => self.keys.iter().map(|key| object.get(&field(key)).ok()).collect(),
            _ => vec![Some(CowVal::Borrowed(item))],
        }
    }

    /// Text that is equal for items of one identity, by which to look them up. It tells only scalars apart.
    fn fingerprint(&self, item: &dyn Val) -> String {
        let is_scalar = |part: &CowVal<'_, '_>| matches!(part.get_type().kind(), Kind::String | Kind::Int);
        self.identity(item).into_iter().flatten().filter(is_scalar).map(|part| format!("{:?}", &*part)).collect()
    }

    /// The indexes of its items, by their fingerprints.
    fn lookup(&self) -> HashMap<String, Vec<usize>> {
        let mut lookup: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, item) in self.items.inner().iter().enumerate() {
            lookup.entry(self.fingerprint(&**item)).or_default().push(index);
        }
        lookup
    }
}

impl<'v> Val for Unordered<'v> {
    fn get_type(&self) -> &Type {
        Self::cel_type()
    }

    fn cel_type() -> &'static Type {
        const { &LIST_TYPE }
    }

    fn as_adder<'b, 'w>(&'b self) -> Option<&'b (dyn Adder + 'w)>
    where
        Self: 'w,
    {
        Some(self)
    }

    fn as_container(&self) -> Option<&dyn Container> {
        Some(&self.items)
    }

    fn as_indexer<'b, 'w>(&'b self) -> Option<&'b (dyn Indexer + 'w)>
    where
        Self: 'w,
    {
        Some(&self.items)
    }

    fn as_iterable<'b, 'w>(&'b self) -> Option<&'b (dyn Iterable + 'w)>
    where
        Self: 'w,
    {
        Some(&self.items)
    }

    fn as_sizer(&self) -> Option<&dyn Sizer> {
        Some(&self.items)
    }

    fn as_zeroer(&self) -> Option<&dyn Zeroer> {
        Some(&self.items)
    }

    fn equals(&self, other: &dyn Val) -> bool {
        let Some(theirs) = items(other).filter(|theirs| theirs.len() == self.items.len()) else { return false };
        let lookup = self.lookup();
        theirs.into_iter().enumerate().all(|(index, item)| {
            let mut alike = lookup.get(&self.fingerprint(item)).into_iter().flatten();
            self.items[index].equals(item) || alike.any(|&own| self.items[own].equals(item))
        })
    }

    fn clone_as_boxed<'w>(&self) -> Boxed<'w>
    where
        Self: 'w,
    {
        Box::new(self.clone())
    }
}

impl Adder for Unordered<'_> {
    fn add<'b, 'w>(&'b self, other: &(dyn Val + 'w)) -> Result<CowVal<'b, 'w>, ExecutionError>
    where
        Self: 'w,
    {
        let added = items(other).ok_or_else(|| ExecutionError::function_error("_+_", "only a list adds to a list"))?;
        let mut all: Vec<Boxed<'w>> = self.items.inner().iter().map(|item| item.clone_as_boxed()).collect();
        let mut lookup = self.lookup();
        for item in added {
            let alike = lookup.entry(self.fingerprint(item)).or_default();
            match alike.iter().copied().find(|&own| self.identity(&*all[own]) == self.identity(item)) {
                Some(own) => all[own] = item.clone_as_boxed(),
                None => {
                    alike.push(all.len());
                    all.push(item.clone_as_boxed());
                }
            }
        }
        Ok(CowVal::owned(Unordered { items: all.into(), keys: self.keys }))
    }
}

/// A string that passes for its format, and that the server cannot parse all the same. No operator takes it.
#[derive(Debug)]
pub(super) struct Unreadable;

impl Val for Unreadable {
    fn get_type(&self) -> &Type {
        Self::cel_type()
    }

    fn cel_type() -> &'static Type {
        const { &ERROR_TYPE }
    }

    fn clone_as_boxed<'w>(&self) -> Boxed<'w> {
        Box::new(Self)
    }
}
