//! Choosing the variant of a union: by JSON type, then by a tag or by outlines, then by trying each that is left.

use std::any::TypeId;

use super::enums::not_among;
use super::likely::{BranchTable, Likely};
use super::names::same;
use super::node::{Member, Node};
use super::outline::{Candidate, Outline};
use super::tree::{Leftovers, Notes, Replay, Tree};
use super::{Exact, Input, Members, Reader, required, trial};
use crate::error::{Error, Rule};
use crate::view::{Data, Kind, Kinds, Literal, equal};

/// Reads one branch, and wraps it in its variant.
pub type Reading<T> = fn(Input<'_>) -> Result<T, Error>;

/// Reads the branch with an index, and keeps the result for the caller.
type Attempt<'a> = dyn FnMut(usize, Input<'_>) -> Result<(), Error> + 'a;

/// What tells the values of one variant from those of the others.
#[doc(hidden)]
pub struct Branch {
    pub kinds: Kinds,
    /// The values of the union's tag that select it.
    pub tags: &'static [Literal],
}

impl Branch {
    #[inline]
    fn has_tag(&self, text: &str) -> bool {
        self.tags.iter().any(|tag| matches!(tag, Literal::Str(tag) if same(tag.as_bytes(), text.as_bytes())))
    }
}

/// How a union chooses. It does not depend on the union's type, so its code is compiled once.
pub struct Dispatch {
    branches: &'static [Branch],
    /// The member that tells objects apart.
    tag: Option<&'static str>,
    /// The JSON types for which several branches might match, and only one may.
    exclusive: Kinds,
    /// For each [`Kind`], the branch that has it, if just one does.
    only: [Option<usize>; 6],
    /// One for each branch, or none if they would never be asked.
    outlines: &'static [Candidate],
}

impl Dispatch {
    /// `tag` has one name or none, which is how a macro passes an `Option`.
    pub const fn new(branches: &'static [Branch], tag: &[&'static str], exclusive: Kinds, outline: Outline) -> Self {
        let (mut only, mut once, mut index) = ([None; 6], Kinds::NONE, 0);
        while index < branches.len() {
            let mut kind = 0;
            while kind < only.len() {
                if branches[index].kinds.meets(Kind::KINDS[kind]) {
                    only[kind] = if once.meets(Kind::KINDS[kind]) { None } else { Some(index) };
                }
                kind += 1;
            }
            once = once.or(branches[index].kinds);
            index += 1;
        }
        let tries_strings = once.meets(Kinds::STRING) && only[Kind::String as usize].is_none();
        let tries_objects = once.meets(Kinds::OBJECT) && only[Kind::Object as usize].is_none() && tag.is_empty();
        // Leaving them out spares the build their tests.
        let outlines = match outline {
            Outline::Union(outlines) if tries_strings || tries_objects => outlines,
            _ => &[],
        };
        Self { branches, tag: tag.first().copied(), exclusive, only, outlines }
    }

    /// The one branch that may accept `input`, where that is plain without reading it.
    #[inline]
    fn branch_at_a_look(&self, input: &mut Input<'_>, table: &BranchTable) -> Option<usize> {
        self.only[input.kind() as usize].or_else(|| self.sole_branch(input, table))
    }

    /// The only branch that may accept an object in a text, which then needs no buffer.
    fn sole_branch(&self, input: &mut Input<'_>, table: &BranchTable) -> Option<usize> {
        let Input::Object(members) = input else { return None };
        members.guess().then_some(())?;
        match self.tag {
            Some(name) => members.find_tag(name, |text| self.branches.iter().position(|branch| branch.has_tag(text))),
            None => table.for_object(self.outlines, *members).filter(|it| !it.has_several())?.next(),
        }
    }

    fn choose(
        &self,
        input: Input<'_>,
        union: TypeId,
        table: &'static BranchTable,
        attempt: &mut Attempt<'_>,
    ) -> Result<(), Error> {
        let kinds = Kind::KINDS[input.kind() as usize];
        let mut candidates = (0..self.branches.len()).filter(|&index| self.branches[index].kinds.meets(kinds));
        match self.tag {
            _ if candidates.clone().next().is_none() => {
                Err(input.wrong_type(self.branches.iter().fold(Kinds::NONE, |all, branch| all | branch.kinds)))
            }
            Some(name) if kinds == Kinds::OBJECT => {
                let tags = candidates.flat_map(|index| self.branches[index].tags.iter().map(move |tag| (tag, index)));
                by_tag(input, name, tags, attempt)
            }
            _ => {
                let choice = Choice { union, exclusive: self.exclusive.meets(kinds), outlines: self.outlines, table };
                match input {
                    Input::Str(text) if choice.takes_string(text, attempt) => Ok(()),
                    input => by_trial(input, choice, &mut candidates, attempt),
                }
            }
        }
    }
}

/// How to choose among branches that share a JSON type.
#[derive(Clone, Copy)]
struct Choice {
    union: TypeId,
    /// Whether a value that two branches accept is refused.
    exclusive: bool,
    outlines: &'static [Candidate],
    table: &'static BranchTable,
}

impl Choice {
    /// Whether the first branch that may accept `text` does, and no other matters.
    fn takes_string(self, text: &str, attempt: &mut Attempt<'_>) -> bool {
        let likely = Likely::for_string(self.outlines, text).filter(|it| !(self.exclusive && it.has_several()));
        likely.and_then(|mut it| it.next()).is_some_and(|index| attempt(index, Input::Str(text)).is_ok())
    }

    /// The choice among the branches that are not ruled out, if there is one. An error has to weigh all branches.
    fn among_likely(self, tree: Tree<'_>, attempt: &mut Attempt<'_>) -> Option<usize> {
        let Node::Object(_) = tree.value else { return None };
        let mut likely = tree.give(|input| Ok(self.table.for_object(self.outlines, input.object()?))).ok()??;
        let before = tree.notes.leftovers.get();
        search(tree, &mut likely, self.exclusive, attempt).inspect_err(|_| tree.notes.leftovers.set(before)).ok()
    }
}

/// Reads the variant that `dispatch` chooses. `readers` has one for each of its branches.
#[inline]
pub fn read_union<T: Exact>(
    mut input: Input<'_>,
    dispatch: &Dispatch,
    table: &'static BranchTable,
    readers: &[Reading<T>],
) -> Result<T, Error> {
    match dispatch.branch_at_a_look(&mut input, table) {
        Some(index) => readers[index](input),
        None => with_readers(readers, |attempt| dispatch.choose(input, TypeId::of::<T>(), table, attempt)),
    }
}

/// What the last successful attempt of `choose` has read.
#[inline]
fn with_readers<T>(
    readers: &[Reading<T>],
    choose: impl FnOnce(&mut Attempt<'_>) -> Result<(), Error>,
) -> Result<T, Error> {
    let mut chosen = None;
    choose(&mut |index, input| {
        chosen = Some(readers[index](input)?);
        Ok(())
    })?;
    chosen.ok_or_else(no_branch)
}

/// Reads an object that has the member `key` and no other, and gives that member's value.
#[inline]
pub fn read_keyed<T: Exact>(input: Input<'_>, key: &str) -> Result<T, Error> {
    let mut slot = None;
    read_only_member(input.object()?, key, &mut slot)?;
    required(slot, key)
}

fn read_only_member(members: &mut dyn Members, key: &str, slot: &mut dyn Reader) -> Result<(), Error> {
    while let Some(name) = members.key() {
        if name == key { members.value(slot) } else { members.unknown_field() }?;
    }
    Ok(())
}

/// Reads the branch that the member `name` selects among `tags`. Unless the object is in memory, the members before
/// that one are buffered.
fn by_tag<'t, B, T>(
    input: Input<'_>,
    name: &str,
    tags: impl Iterator<Item = (&'t Literal, B)> + Clone,
    read: impl FnOnce(B, Input<'_>) -> Result<T, Error>,
) -> Result<T, Error> {
    let select = |tag: Option<&Node>| {
        let tag = required(tag, name)?;
        let (_, branch) = tags.clone().find(|(value, _)| equal(*value, tag)).ok_or_else(|| {
            not_among(tag, &tags.clone().map(|(value, _)| value as &dyn Data).collect::<Vec<_>>()).within(name)
        })?;
        Ok::<_, Error>(branch)
    };
    let members = input.object()?;
    if let Some(tree) = members.tree() {
        let branch = select(tree.value.get(name))?;
        return tree.give(|input| read(branch, input));
    }
    let buffered = read_through(members, name)?;
    read(select(buffered.last().map(|(_, tag)| tag))?, Input::Object(&mut Replay::in_order(&buffered, members)))
}

/// The members up to and including `name`.
fn read_through(members: &mut dyn Members, name: &str) -> Result<Vec<Member>, Error> {
    let mut buffered: Vec<Member> = Vec::new();
    while buffered.last().is_none_or(|(key, _)| key != name) {
        buffered.push((required(members.key(), name)?.into(), members.take()?));
    }
    Ok(buffered)
}

/// Reads the best of the `candidates` that accept the value or, if they are `exclusive`, the only one.
fn by_trial(
    input: Input<'_>,
    choice: Choice,
    candidates: &mut dyn Iterator<Item = usize>,
    attempt: &mut Attempt<'_>,
) -> Result<(), Error> {
    match input.tree() {
        Some(tree) if tree.faults.is_some() => survey(tree, choice, &candidates.collect::<Vec<_>>(), attempt),
        Some(tree) => decide(tree, choice, candidates, attempt),
        None => decide(Tree::new(&Node::read(input)?, &Notes::default()), choice, candidates, attempt),
    }
}

fn decide(
    tree: Tree<'_>,
    choice: Choice,
    candidates: &mut dyn Iterator<Item = usize>,
    attempt: &mut Attempt<'_>,
) -> Result<(), Error> {
    let key = (std::ptr::from_ref(tree.value).addr(), choice.union, trial::is_running());
    let earlier = tree.notes.decisions.borrow().get(&key).cloned();
    if let Some(decision) = earlier {
        return tree.give(|input| attempt(decision?, input));
    }
    let decision =
        choice.among_likely(tree, attempt).map_or_else(|| search(tree, candidates, choice.exclusive, attempt), Ok);
    let decision = trial::if_sure(decision);
    tree.notes.decisions.borrow_mut().insert(key, decision.clone());
    decision.map(drop)
}

/// The choice is made as ever. If no branch matches, the closest is read again for all its faults.
#[cold]
fn survey(tree: Tree<'_>, choice: Choice, candidates: &[usize], attempt: &mut Attempt<'_>) -> Result<(), Error> {
    let strict = Tree { faults: None, ..tree };
    decide(strict, choice, &mut candidates.iter().copied(), attempt).or_else(|error| {
        let gave_it = |&&index: &&usize| strict.give(|input| attempt(index, input)).as_ref().err() == Some(&error);
        let &closest = candidates.iter().find(gave_it).ok_or_else(|| error.clone())?;
        tree.give(|input| attempt(closest, input))
    })
}

/// The best branch is the one that leaves the fewest members over, and the first among equals. It is read last.
fn search(
    tree: Tree<'_>,
    candidates: &mut dyn Iterator<Item = usize>,
    exclusive: bool,
    attempt: &mut Attempt<'_>,
) -> Result<usize, Error> {
    let (leftovers, before) = (&tree.notes.leftovers, tree.notes.leftovers.get());
    let mut attempt = |index| {
        leftovers.set(before);
        tree.give(|input| attempt(index, input)).map(|()| leftovers.get())
    };
    let (mut best, mut last_read) = (None::<(Leftovers, usize)>, 0);
    let mut closest: Option<Error> = None;
    for index in candidates {
        match attempt(index) {
            // None can be better, or it makes no difference which is.
            Ok(left) if !exclusive && (left == before || trial::is_running()) => return Ok(index),
            Ok(_) if exclusive && best.is_some() => {
                return Err(Error::about(tree.value, Rule::OneOf, "matches more than one branch of oneOf"));
            }
            Ok(left) => (best, last_read) = (best.into_iter().chain([(left, index)]).min(), index),
            Err(_) if !exclusive && best.is_some() => {}
            Err(error) => match true_cause(error, || attempt(index).map(drop)) {
                error if error.rule() == Rule::Depth => return Err(error),
                // The branch matches and its type cannot hold the value, so no other may take it.
                error if exclusive && error.rule() == Rule::NumberRange => return Err(error),
                error if closest.as_ref().is_none_or(|best| progress(&error) > progress(best)) => closest = Some(error),
                _ => {}
            },
        }
    }
    let (left, index) = best.ok_or_else(|| closest.unwrap_or_else(no_branch))?;
    leftovers.set(if index == last_read { left } else { attempt(index)? });
    Ok(index)
}

/// `error`, unless it is of an integer that lacks room, in a branch that the value does not match anyway.
fn true_cause(error: Error, read_again: impl FnOnce() -> Result<(), Error>) -> Error {
    if error.rule() != Rule::NumberRange || trial::is_running() {
        error
    } else {
        trial::refusal(read_again).unwrap_or(error)
    }
}

fn no_branch() -> Error {
    Error::new(Rule::AnyOf, "the value matches no branch of anyOf")
}

/// How far a branch got. The one that got furthest is most likely the one that the document's author meant.
///
/// One that matches, but cannot hold the value, comes first: an enclosing `oneOf` has to know of it.
fn progress(error: &Error) -> (bool, usize, u8) {
    let likeness = match error.rule() {
        Rule::Const | Rule::False => 0,
        Rule::AdditionalProperties => 1,
        Rule::Required => 2,
        Rule::Type => 3,
        Rule::Enum => 4,
        _ => 5,
    };
    (error.rule() == Rule::NumberRange, error.pointer().matches('/').count(), likeness)
}
