//! Rules out the branches of a union by their shapes, in one lookup for each member of an object.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use super::input::{Members, Peek};
use crate::by_address::ByAddress;
use crate::shape::names::Index;
use crate::shape::{Branch, Form, Kind, Kinds, Role, Shape, Union};
use crate::value::Flow;

/// A set of a union's branches, which gives their indices in order.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Likely(u128);

impl Likely {
    /// Whether these can be told apart: there are some, and each has a bit.
    fn can_hold(branches: &[Branch]) -> bool {
        (1..=128).contains(&branches.len())
    }

    /// The branches that have a part which `keep` takes.
    fn having<T>(parts: &[(usize, T)], keep: impl Fn(&T) -> bool) -> Self {
        Self(parts.iter().fold(0, |set, (branch, part)| set | u128::from(keep(part)) << branch))
    }

    /// Those that are also in `other`. If none is, the value is invalid, and reading one finds that out soonest.
    #[inline]
    fn narrowed(self, other: Self) -> Self {
        Self(if self.0 & other.0 == 0 { self.0 & self.0.wrapping_neg() } else { self.0 & other.0 })
    }

    pub(super) fn has_several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    /// The branches that may accept `text`.
    pub(super) fn for_string(branches: &[Branch], text: &str) -> Option<Self> {
        let kept = branches.iter().rev().map(|it| u128::from(it.kinds.meets(Kinds::STRING) && it.shape().allows(text)));
        Self::can_hold(branches).then(|| Self(kept.fold(0, |set, bit| set << 1 | bit)))
    }
}

impl Iterator for Likely {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let first = (self.0 != 0).then(|| self.0.trailing_zeros() as usize);
        self.0 &= self.0.wrapping_sub(1);
        first
    }
}

/// The branches that may accept the object, if it can be looked at and that rules any out. It looks no further than
/// the member that leaves one.
pub(super) fn likely_for_object(union: &'static Union, members: &mut dyn Members) -> Option<Likely> {
    static TABLES: ByAddress<Union, Box<Table>> = ByAddress::new();
    if !Likely::can_hold(union.branches) {
        return None;
    }
    let table = TABLES.get(union, |union| Box::new(Table::of(union.branches)));
    let (mut likely, mut present) = (table.all, 0);
    members.look_ahead(&mut |name, value| {
        likely = likely.narrowed(match table.keys.find(name) {
            Some(place) => {
                present |= key_bit(place);
                table.row(place).allowing(value, likely)
            }
            None => table.open,
        });
        if likely.has_several() { Flow::Continue(()) } else { Flow::Break(()) }
    })?;
    if likely.has_several() {
        likely = likely.narrowed(Likely::having(&table.required, |keys| keys & !present == 0));
    }
    (likely != table.all).then_some(likely)
}

/// A key in a set of keys. Those past the first 128 count as present.
#[inline]
fn key_bit(place: usize) -> u128 {
    if place < 128 { 1 << place } else { 0 }
}

/// A union's table for objects.
struct Table {
    /// The forms that are no unions, each with its branch.
    leaves: Vec<(usize, Form)>,
    /// The keys that each of those requires.
    required: Vec<(usize, u128)>,
    all: Likely,
    /// The branches that take a key which none names.
    open: Likely,
    /// Every key that a leaf names, the required ones first.
    keys: Index,
    /// One for each key, made when a document first has it.
    rows: Vec<OnceLock<Box<Row>>>,
}

impl Table {
    #[cold]
    fn of(branches: &[Branch]) -> Self {
        let mut leaves = Vec::new();
        for (index, branch) in branches.iter().enumerate() {
            leaves.extend(leaves_of(branch).into_iter().map(|leaf| (index, leaf)));
        }
        let mut named = BTreeMap::new();
        for (key, is_required) in leaves.iter().flat_map(|(_, leaf)| keys_of(leaf)) {
            *named.entry(key).or_default() |= is_required;
        }
        let (required, optional): (Vec<(_, bool)>, _) = named.into_iter().partition(|&(_, is_required)| is_required);
        let keys = Index::of(required.into_iter().chain(optional).map(|(key, _)| key));
        let required_by = |leaf: &Form| {
            let places =
                keys_of(leaf).into_iter().filter_map(|(key, is_required)| keys.find(key).filter(|_| is_required));
            places.fold(0, |set, place| set | key_bit(place))
        };
        Self {
            required: leaves.iter().map(|(branch, leaf)| (*branch, required_by(leaf))).collect(),
            all: Likely::having(&leaves, |_| true),
            open: Likely::having(&leaves, |leaf| member_of(leaf, None).0.kinds != Kinds::NONE),
            rows: keys.entries.iter().map(|_| OnceLock::new()).collect(),
            keys,
            leaves,
        }
    }

    #[inline]
    fn row(&self, place: usize) -> &Row {
        self.rows[place].get_or_init(|| Row::of(&self.leaves, self.keys.entries[place].name))
    }
}

/// The branches that each value of one member leaves.
struct Row {
    by_kind: [Likely; 6],
    /// Every string that a leaf lists for the member.
    listed: Index,
    by_listed: Vec<Likely>,
    /// For other strings: the branches that take any, and the leaves that have a test.
    any_string: Likely,
    tests: Vec<(usize, Shape)>,
}

impl Row {
    #[cold]
    fn of(leaves: &[(usize, Form)], key: &str) -> Box<Self> {
        let mut values: Vec<_> = leaves.iter().map(|(branch, leaf)| (*branch, member_of(leaf, Some(key)))).collect();
        let by_kind = Kind::KINDS.map(|kinds| Likely::having(&values, |(shape, _)| shape.kinds.meets(kinds)));
        values.retain(|(_, (shape, _))| shape.kinds.meets(Kinds::STRING));
        let listed: BTreeSet<&str> =
            values.iter().filter_map(|(_, (_, strings))| strings.as_ref()).flatten().copied().collect();
        let allowing = |text: &str| {
            Likely::having(&values, |(shape, strings)| {
                strings.as_ref().is_none_or(|strings| strings.contains(text)) && shape.allows(text)
            })
        };
        let by_listed = listed.iter().map(|text| allowing(text)).collect();
        values.retain(|(_, (_, strings))| strings.is_none());
        let any_string = Likely::having(&values, |(shape, _)| shape.may_accept.is_none());
        let tests = values.iter().filter(|(_, (shape, _))| shape.may_accept.is_some());
        let tests = tests.map(|&(branch, (shape, _))| (branch, shape)).collect();
        Box::new(Self { by_kind, listed: Index::of(listed.into_iter()), by_listed, any_string, tests })
    }

    /// It runs only the tests of branches that are still `likely`.
    #[inline]
    fn allowing(&self, value: Peek<'_>, likely: Likely) -> Likely {
        match value {
            Peek::Other(kind) => self.by_kind[kind as usize],
            Peek::Str(text) => {
                self.listed.find(text).map_or_else(|| self.tested(text, likely), |it| self.by_listed[it])
            }
        }
    }

    fn tested(&self, text: &str, likely: Likely) -> Likely {
        self.tests.iter().fold(self.any_string, |Likely(set), (branch, shape)| {
            let is_undecided = (likely.0 & !set) >> branch & 1 == 1;
            Likely(set | u128::from(is_undecided && shape.allows(text)) << branch)
        })
    }
}

/// The forms of the objects that `branch` may accept, with nested unions taken apart.
fn leaves_of(branch: &Branch) -> Vec<Form> {
    /// Unions that share their branches have more leaves than the schema has size.
    const MOST_VISITS: usize = 1024;
    let (mut leaves, mut left) = (Vec::new(), vec![branch]);
    for _ in 0..MOST_VISITS {
        match left.pop().map(Branch::shape) {
            None => return leaves,
            Some(shape) if !shape.kinds.meets(Kinds::OBJECT) => {}
            Some(Shape { form: Form::Union(union), .. }) => left.extend(union.branches),
            Some(shape) => leaves.push(shape.form),
        }
    }
    vec![Form::Plain]
}

/// The keys that `leaf` names, each with whether it is required.
fn keys_of(leaf: &Form) -> Vec<(&'static str, bool)> {
    match *leaf {
        Form::Record(record) => record.members.iter().map(|member| (member.key, member.is_required())).collect(),
        Form::Keyed(key) => vec![(key, true)],
        Form::Plain | Form::Strings(_) | Form::Cases(_) | Form::Union(_) => Vec::new(),
    }
}

/// What the member `name` of `leaf` may be, and its strings if they are a list. `None` is any name that it lacks.
fn member_of(leaf: &Form, name: Option<&str>) -> (Shape, Option<BTreeSet<&'static str>>) {
    let any_if = |is_allowed| Shape::of(if is_allowed { Kinds::ALL } else { Kinds::NONE });
    let shape = match *leaf {
        Form::Record(record) => match record.members.iter().find(|member| Some(member.key) == name) {
            None => any_if(!record.is_closed()),
            Some(member) => match (member.role, member.shape.map_or(Shape::ANY, |shape| shape())) {
                (Role::Constant(value), _) => Shape::of_constant(value),
                (Role::Forbidden, _) => any_if(false),
                (Role::Facet, _) => any_if(true),
                (Role::Cases, Shape { form: Form::Cases(cases), .. }) => {
                    return (Shape::of(Kinds::STRING), Some(cases.iter().map(|case| case.name()).collect()));
                }
                (_, shape) => shape,
            },
        },
        Form::Keyed(key) => any_if(Some(key) == name),
        Form::Plain | Form::Strings(_) | Form::Cases(_) | Form::Union(_) => any_if(true),
    };
    let Form::Strings(listed) = shape.form else { return (shape, None) };
    (shape, Some(listed.iter().copied().collect()))
}
