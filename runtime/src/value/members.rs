//! Goes through the members of an object, be it a struct or a map.

use std::collections::HashSet;
use std::convert::Infallible;
use std::slice::Iter;

use super::layout::Layout;
use super::view::{Data, Flow, Lent, Object, Sink, Values, View};
use crate::shape::names::same;
use crate::shape::{Literal, Member, Record, Role};

/// The most members for which a struct gets code of its own to hand them over. A wider one uses the sink's loop.
const UNROLLED: usize = 32;

/// The fields of a struct that have not been handed over yet.
struct Left<'v, 'a> {
    required: Iter<'v, Lent<'a>>,
    optional: Iter<'v, Option<Lent<'a>>>,
}

impl<'a> Left<'_, 'a> {
    /// The value of the next member, unless it is absent.
    #[inline(always)]
    fn next(&mut self, member: &'static Member) -> Option<Lent<'a>> {
        match member.role {
            Role::Required | Role::Cases => self.required.next().copied(),
            Role::Expected | Role::Optional | Role::Facet => self.optional.next().copied().flatten(),
            Role::Constant(value @ Literal::Str(text)) => Some(Lent { value, text: Some(text) }),
            Role::Constant(value) => Some(Lent { value, text: None }),
            Role::Forbidden => None,
        }
    }

    #[inline]
    fn put_next(&mut self, member: &'static Member, out: &mut dyn Sink<'a>) -> Flow {
        match self.next(member) {
            Some(cases) if matches!(member.role, Role::Cases) => put_members_of(cases.value, out),
            Some(Lent { value, text: Some(text) }) => out.put_text(member, text, value),
            Some(Lent { value, text: None }) => out.put_declared(member, value),
            None => Flow::Continue(()),
        }
    }
}

/// Hands `out` each member of a struct: the declared ones in their order, and then those of its maps.
#[inline(always)]
pub(crate) fn put_each<'a>(members: &'static [Member], values: Values<'_, 'a>, out: &mut impl Sink<'a>) -> Flow {
    let mut left = Left { required: values.required.iter(), optional: values.optional.iter() };
    // A wide struct mostly has only optional members, and few of them. This loop passes over the others sooner.
    let all_are_optional = members.len() == values.optional.len();
    let mut members = members.iter();
    loop {
        if all_are_optional {
            let absent = left.optional.as_slice().iter().take_while(|field| field.is_none()).count();
            (members, left.optional) = (members.as_slice()[absent..].iter(), left.optional.as_slice()[absent..].iter());
        }
        let Some(member) = members.next() else { break };
        left.put_next(member, out)?;
    }
    values.rest.iter().flatten().try_for_each(|&map| put_members_of(map, out))
}

/// The same with no loop. Where `members` is a constant, all that is left is one call for each field.
#[inline(always)]
fn put_unrolled<'a>(members: &'static [Member], values: Values<'_, 'a>, out: &mut dyn Sink<'a>) -> Flow {
    let mut left = Left { required: values.required.iter(), optional: values.optional.iter() };
    macro_rules! put {
        ($($index:literal)*) => {$(
            if let Some(member) = members.get($index) {
                left.put_next(member, out)?;
            }
        )*};
    }
    put!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31);
    values.rest.iter().flatten().try_for_each(|&map| put_members_of(map, out))
}

#[inline]
fn put_members_of<'a>(field: &'a dyn Data, out: &mut dyn Sink<'a>) -> Flow {
    if let View::Object(object) = field.view() { object.members(out) } else { Flow::Continue(()) }
}

/// Hands `out` each member of a map.
#[inline]
pub(crate) fn put_map<'a, T: Data + 'a>(
    mut members: impl ExactSizeIterator<Item = (&'a String, &'a T)>,
    out: &mut dyn Sink<'a>,
) -> Flow {
    if members.len() > 0 {
        out.start_map();
    }
    members.try_for_each(|(name, value)| out.put(name, value))
}

/// Hands `out` each member of a struct, in the order in which they were read if it keeps that.
#[inline(always)]
pub(crate) fn put_record<'a>(record: &Record, values: Values<'_, 'a>, out: &mut dyn Sink<'a>) -> Flow {
    if record.is_tolerant && values.rest.last().is_some_and(Option::is_some) {
        return put_with_unfit(record, values, out);
    }
    if record.keeps_order
        && let Some(View::Object(keeper)) = values.rest.first().copied().flatten().map(Data::view)
        && let Some(layout) = keeper.layout().filter(|layout| !layout.is_empty())
    {
        return put_rearranged(layout, record.members, values, out);
    }
    if record.members.len() <= UNROLLED {
        put_unrolled(record.members, values, out)
    } else {
        out.put_all(record.members, values)
    }
}

/// For a tolerant struct that has kept members. A field or a map that has been given such a member since comes first.
#[cold]
fn put_with_unfit<'a>(record: &Record, values: Values<'_, 'a>, out: &mut dyn Sink<'a>) -> Flow {
    let Some((Some(View::Object(unfit)), rest)) =
        values.rest.split_last().map(|(last, rest)| (last.map(Data::view), rest))
    else {
        return Flow::Continue(());
    };
    let mut listed = Listed::default();
    put_record(&Record { is_tolerant: false, ..*record }, Values { rest, ..values }, &mut listed)?;
    for member in record.members.iter().filter(|it| matches!(it.role, Role::Constant(_)) && unfit.declares(it.key)) {
        listed.members.retain(|&(name, _)| name != member.key);
    }
    listed.members.iter().try_for_each(|&(name, value)| out.put(name, value))?;
    let written: HashSet<&str> = listed.members.iter().map(|&(name, _)| name).collect();
    unfit.members(&mut Visit(&mut |name, value| {
        if written.contains(name) { Flow::Continue(()) } else { out.put(name, value) }
    }))
}

fn put_rearranged<'a>(
    layout: &Layout,
    members: &'static [Member],
    values: Values<'_, 'a>,
    out: &mut dyn Sink<'a>,
) -> Flow {
    let mut listed = Listed::default();
    listed.put_all(members, values)?;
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

    fn put_all(&mut self, members: &'static [Member], values: Values<'_, 'a>) -> Flow {
        put_each(members, values, self)
    }

    fn start_map(&mut self) {
        self.map_starts.push(self.members.len());
    }
}

/// Shows a function each member that is present.
struct Visit<'v, 'a>(&'v mut dyn FnMut(&'a str, &'a dyn Data) -> Flow);

impl<'a> Sink<'a> for Visit<'_, 'a> {
    #[inline]
    fn put(&mut self, name: &'a str, value: &'a dyn Data) -> Flow {
        self.0(name, value)
    }

    fn put_all(&mut self, members: &'static [Member], values: Values<'_, 'a>) -> Flow {
        put_each(members, values, self)
    }
}

/// Looks for one member, and at no other's value.
struct Search<'n, 'a> {
    wanted: &'n str,
    found: Option<&'a dyn Data>,
}

impl<'a> Sink<'a> for Search<'_, 'a> {
    #[inline]
    fn put(&mut self, name: &'a str, value: &'a dyn Data) -> Flow {
        if same(name.as_bytes(), self.wanted.as_bytes()) {
            self.found = Some(value);
        }
        if self.found.is_some() { Flow::Break(()) } else { Flow::Continue(()) }
    }

    #[inline]
    fn put_all(&mut self, members: &'static [Member], values: Values<'_, 'a>) -> Flow {
        put_each(members, values, self)
    }
}

impl dyn Object + '_ {
    #[inline]
    pub(crate) fn try_each<'a, E>(
        &'a self,
        mut visit: impl FnMut(&'a str, &'a dyn Data) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut failure = None;
        let _ = self.members(&mut Visit(&mut |name, value| match visit(name, value) {
            Ok(()) => Flow::Continue(()),
            Err(error) => {
                failure = Some(error);
                Flow::Break(())
            }
        }));
        failure.map_or(Ok(()), Err)
    }

    pub(crate) fn each<'a>(&'a self, mut visit: impl FnMut(&'a str, &'a dyn Data)) {
        let Ok(()) = self.try_each::<Infallible>(|name, value| {
            visit(name, value);
            Ok(())
        });
    }

    #[inline]
    pub(crate) fn get(&self, wanted: &str) -> Option<&dyn Data> {
        let mut search = Search { wanted, found: None };
        let _ = self.members(&mut search);
        search.found
    }

    pub(crate) fn count(&self) -> usize {
        let mut count = 0;
        self.each(|_, _| count += 1);
        count
    }

    pub(crate) fn sorted(&self) -> Vec<(&str, &dyn Data)> {
        let mut members = Vec::new();
        self.each(|name, value| members.push((name, value)));
        members.sort_by_key(|&(name, _)| name);
        members
    }
}
