//! Keeps the order of an object whose members are spread over fields and maps. One of its maps holds that order.

use compact_str::CompactString;

use crate::error::Error;
use crate::read::fields::Fields;
use crate::read::tree::Tree;
use crate::read::{Members, Reader, Visit};
use crate::types::member_map::MemberMap;
use crate::view::{Data, Flow, Object, Sink};

/// The names of an object's members, as they were read.
#[derive(Debug, Clone, Default)]
pub struct Layout(Vec<CompactString>);

impl Layout {
    /// Whether it has no names.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The place of each of `names`. A new member goes last.
    fn places<'n>(&self, names: impl Iterator<Item = &'n str>) -> Vec<usize> {
        let mut sorted: Vec<(&str, usize)> = self.0.iter().map(CompactString::as_str).zip(0..).collect();
        sorted.sort_unstable();
        let place = |name| sorted.binary_search_by_key(&name, |&(known, _)| known).map(|index| sorted[index].1);
        names.map(|name| place(name).unwrap_or(usize::MAX)).collect()
    }
}

/// An object on its way in, which lists its names.
pub struct Recorder<'a> {
    source: &'a mut dyn Members,
    names: Vec<CompactString>,
}

impl<'a> Recorder<'a> {
    /// The map's name is only there because a macro can repeat nothing without naming something.
    #[inline]
    pub fn new(source: &'a mut dyn Members, _keeper: &str) -> Self {
        Self { source, names: Vec::with_capacity(16) }
    }

    /// Leaves the order in the map that `keeper` gives, unless `record` would be written in that order anyway.
    #[inline]
    pub fn finish<T: Object, M: MemberMap>(self, record: &mut T, keeper: fn(&mut T) -> &mut M) {
        if let Some(layout) = unless_natural(self.names, record) {
            keeper(record).set_layout(layout);
        }
    }
}

fn unless_natural(names: Vec<CompactString>, record: &dyn Object) -> Option<Layout> {
    let mut read = names.iter();
    record.try_each(|name, _| read.next().filter(|it| *it == name).map(drop).ok_or(())).err()?;
    Some(Layout(names))
}

impl Members for Recorder<'_> {
    fn key(&mut self) -> Option<&str> {
        let name = self.source.key()?;
        self.names.push(name.into());
        Some(name)
    }

    fn current(&self) -> &str {
        self.source.current()
    }

    fn value(&mut self, reader: &mut dyn Reader) -> Result<(), Error> {
        self.source.value(reader)
    }

    fn tree(&self) -> Option<Tree<'_>> {
        self.source.tree()
    }

    fn read_fields(&mut self, fields: &mut Fields<'_, '_>) -> Result<bool, Error> {
        let has_more = self.source.read_and_list_fields(fields, &mut self.names)?;
        if has_more {
            self.names.push(self.source.current().into());
        }
        Ok(has_more)
    }

    fn look_ahead(&mut self, visit: &mut Visit<'_>) -> Option<()> {
        self.source.look_ahead(visit)
    }

    fn guess(&mut self) -> bool {
        self.source.guess()
    }
}

/// Hands `out` the members that `list` gives, in the order that `keeper` holds.
#[inline]
pub fn in_layout<'a>(
    keeper: &impl MemberMap,
    out: &mut dyn Sink<'a>,
    list: impl Fn(&mut dyn Sink<'a>) -> Flow,
) -> Flow {
    match keeper.layout() {
        Some(layout) => rearranged(layout, out, &list),
        None => list(out),
    }
}

fn rearranged<'a>(layout: &Layout, out: &mut dyn Sink<'a>, list: &dyn Fn(&mut dyn Sink<'a>) -> Flow) -> Flow {
    let mut listed = Listed::default();
    list(&mut listed)?;
    let mut places = layout.places(listed.members.iter().map(|&(name, _)| name));
    // A map may have been reordered since. Its members take their places in the order that they have now.
    let ends = listed.map_starts.iter().copied().skip(1).chain([places.len()]);
    listed.map_starts.iter().zip(ends).for_each(|(&start, end)| places[start..end].sort_unstable());
    let mut members: Vec<_> = places.into_iter().zip(listed.members).collect();
    members.sort_by_key(|&(place, _)| place);
    members.into_iter().try_for_each(|(_, (name, value))| out.put(name, value))
}

/// The fields of a struct, and then the members of each of its maps.
#[derive(Default)]
struct Listed<'a> {
    members: Vec<(&'a str, &'a dyn Data)>,
    map_starts: Vec<usize>,
}

impl<'a> Sink<'a> for Listed<'a> {
    fn put(&mut self, name: &'a str, value: &'a dyn Data) -> Flow {
        self.members.push((name, value));
        Flow::Continue(())
    }

    fn start_map(&mut self) {
        self.map_starts.push(self.members.len());
    }
}
