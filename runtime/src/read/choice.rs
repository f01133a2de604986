//! Choosing the variant of a union: by JSON type, then by a tag or by shapes, then by trying each that is left.

use std::any::TypeId;

use super::buffer::{Repeats, buffer_member};
use super::context::{Context, Leftovers};
use super::exact::Exact;
use super::input::{Input, Members};
use super::likely::{Likely, likely_for_object};
use super::reader::With;
use super::tree::{Replay, give, read_on};
use crate::check::messages::not_among;
use crate::error::{Error, Rule};
use crate::shape::names::same;
use crate::shape::{Kind, Kinds, Literal, Union};
use crate::value::preview::error_about;
use crate::value::{Data, Node, NodeMember, equal};

/// Reads the branch with an index, and keeps the result for the caller.
pub(crate) type Attempt<'a> = dyn FnMut(usize, Input<'_>, &mut Context) -> Result<(), Error> + 'a;

/// One union. This does not depend on its type, so the code is compiled once.
#[derive(Clone, Copy)]
pub(crate) struct Choice {
    pub union: &'static Union,
    pub ty: TypeId,
}

impl Choice {
    /// The only branch that may accept an object in a text, which then needs no buffer.
    pub fn sole_branch(union: &'static Union, input: &mut Input<'_>) -> Option<usize> {
        let Input::Object(members) = input else { return None };
        if !members.guess() {
            return None;
        }
        let Some(name) = union.tag else {
            return likely_for_object(union, *members).filter(|likely| !likely.has_several())?.next();
        };
        members.find_tag(name, |text| {
            let is_it = |tag: &Literal| matches!(tag, Literal::Str(tag) if same(tag.as_bytes(), text.as_bytes()));
            union.branches.iter().position(|branch| branch.tags.iter().any(is_it))
        })
    }

    /// Reads `input` by one `attempt` after another. The last that succeeds is of the chosen branch.
    pub fn choose(&self, input: Input<'_>, cx: &mut Context, attempt: &mut Attempt<'_>) -> Result<(), Error> {
        let kinds = Kind::KINDS[input.kind() as usize];
        match (&input, self.union.tag) {
            _ if !self.union.kinds.meets(kinds) => return Err(input.wrong_type(self.union.kinds)),
            (Input::Object(_), Some(name)) => return self.by_tag(input.object()?, name, cx, attempt),
            (&Input::Str(text), _) if self.takes_string(text, cx, attempt)? => return Ok(()),
            _ => {}
        }
        match input.node() {
            Some(node) if cx.faults.is_some() => self.survey(node, cx, attempt),
            Some(node) => self.decide(node, cx, attempt),
            None => {
                let node = Node::read(input, cx)?;
                cx.afresh(|cx| cx.strictly(|cx| self.decide(&node, cx, attempt)))
            }
        }
    }

    /// The branches that are chosen for the JSON type of `node`.
    fn candidates(&self, node: &Node) -> impl Iterator<Item = usize> + use<> {
        let (branches, kinds) = (self.union.branches, Kind::KINDS[node.kind() as usize]);
        (0..branches.len()).filter(move |&index| branches[index].kinds.meets(kinds))
    }

    /// Whether the first branch that may accept `text` does, and no other matters.
    fn takes_string(&self, text: &str, cx: &mut Context, attempt: &mut Attempt<'_>) -> Result<bool, Error> {
        let is_exclusive = self.union.exclusive.meets(Kinds::STRING);
        let likely = Likely::for_string(self.union.branches, text).filter(|it| !(is_exclusive && it.has_several()));
        let Some(index) = likely.and_then(|mut likely| likely.next()) else { return Ok(false) };
        match attempt(index, Input::Str(text), cx) {
            Err(error) if error.is_fatal() => Err(error),
            outcome => Ok(outcome.is_ok()),
        }
    }

    /// Reads the branch that the member `name` selects. Unless the object is in memory, the members before that one are
    /// buffered.
    fn by_tag(
        &self,
        members: &mut dyn Members,
        name: &str,
        cx: &mut Context,
        attempt: &mut Attempt<'_>,
    ) -> Result<(), Error> {
        let select = |tag: Option<&Node>| {
            let (branches, tag) = (self.union.branches, tag.ok_or_else(|| Error::missing(name))?);
            branches.iter().position(|branch| branch.tags.iter().any(|value| equal(value, tag))).ok_or_else(|| {
                let tags: Vec<&dyn Data> = branches.iter().flat_map(|branch| branch.tags).map(|it| it as _).collect();
                not_among(tag, &tags).within(name)
            })
        };
        if let Some(node) = members.node() {
            return attempt(select(node.get(name))?, Input::Object(members), cx);
        }
        let mut buffered: Vec<NodeMember> = Vec::new();
        while buffered.last().is_none_or(|(key, _)| key != name) {
            members.key().ok_or_else(|| Error::missing(name))?;
            buffered.push(buffer_member(members, Repeats::Refused, cx)?);
        }
        let index = select(buffered.last().map(|(_, tag)| tag))?;
        attempt(index, Input::Object(&mut Replay::new(&buffered, members)), cx)
    }

    /// Reads the best branch, and remembers which it was.
    fn decide(&self, node: &Node, cx: &mut Context, attempt: &mut Attempt<'_>) -> Result<(), Error> {
        let key = (std::ptr::from_ref(node).addr(), self.ty);
        if let Some(decision) = cx.decisions.as_ref().and_then(|decisions| decisions.get(&key)).cloned() {
            return give(node, cx, |input, cx| attempt(decision?, input, cx));
        }
        let decision = match self.among_likely(node, cx, attempt) {
            Some(decision) => decision,
            None => self.search(node, &mut self.candidates(node), cx, attempt),
        };
        cx.decisions.get_or_insert_default().insert(key, decision.clone());
        decision.map(drop)
    }

    /// The choice among the branches that are not ruled out, if there is one. An error has to weigh all branches.
    fn among_likely(&self, node: &Node, cx: &mut Context, attempt: &mut Attempt<'_>) -> Option<Result<usize, Error>> {
        let Node::Object(_) = node else { return None };
        let look = |input: Input<'_>, _: &mut Context| Ok(likely_for_object(self.union, input.object()?));
        let (mut likely, before) = (give(node, cx, look).ok()??, cx.leftovers);
        match self.search(node, &mut likely, cx, attempt) {
            Err(error) if !error.is_fatal() => {
                cx.leftovers = before;
                None
            }
            decision => Some(decision),
        }
    }

    /// Chooses as outside a survey. If no branch matches, the closest is read again for all its faults.
    #[cold]
    fn survey(&self, node: &Node, cx: &mut Context, attempt: &mut Attempt<'_>) -> Result<(), Error> {
        let Err(error) = cx.strictly(|cx| self.decide(node, cx, attempt)) else { return Ok(()) };
        let mut read = |index, cx: &mut Context| give(node, cx, |input, cx| attempt(index, input, cx));
        let gave_it =
            |&index: &usize| !error.is_fatal() && cx.strictly(|cx| read(index, cx)).as_ref().err() == Some(&error);
        match self.candidates(node).find(gave_it) {
            // Its other faults, if it has any, have been looked for already.
            Some(closest) if error.rule() != Rule::NumberRange => read(closest, cx),
            _ => Err(error),
        }
    }

    /// The best branch is the one that leaves the fewest members over, and the first among equals. It is read last.
    fn search(
        &self,
        node: &Node,
        candidates: &mut dyn Iterator<Item = usize>,
        cx: &mut Context,
        attempt: &mut Attempt<'_>,
    ) -> Result<usize, Error> {
        let (before, is_exclusive) = (cx.leftovers, self.union.exclusive.meets(Kind::KINDS[node.kind() as usize]));
        let read = |index, cx: &mut Context, attempt: &mut Attempt<'_>| {
            cx.leftovers = before;
            give(node, cx, |input, cx| attempt(index, input, cx)).map(|()| cx.leftovers)
        };
        let (mut best, mut last_read) = (None::<(Leftovers, usize)>, 0);
        let mut closest: Option<Error> = None;
        for index in candidates {
            match read(index, cx, attempt) {
                // None can be better.
                Ok(left) if !is_exclusive && left == before => return Ok(index),
                Ok(_) if is_exclusive && best.is_some() => {
                    return Err(error_about(node, Rule::OneOf, "matches more than one branch of oneOf"));
                }
                Ok(left) => (best, last_read) = (best.into_iter().chain([(left, index)]).min(), index),
                Err(error) if error.rule() == Rule::PatternLimit => return Err(error),
                Err(_) if !is_exclusive && best.is_some() => {}
                Err(error) => match true_cause(error, node, cx, &mut |input, cx| attempt(index, input, cx)) {
                    error if error.is_fatal() => return Err(error),
                    // The branch matches and its type cannot hold the value, so no other may take it.
                    error if is_exclusive && error.rule() == Rule::NumberRange => return Err(error),
                    error if closest.as_ref().is_none_or(|best| progress(&error) > progress(best)) => {
                        closest = Some(error)
                    }
                    _ => {}
                },
            }
        }
        let (left, index) = best.ok_or_else(|| closest.unwrap_or_else(no_branch))?;
        cx.leftovers = if index == last_read { left } else { read(index, cx, attempt)? };
        Ok(index)
    }
}

type Read<'a> = dyn FnMut(Input<'_>, &mut Context) -> Result<(), Error> + 'a;

/// `error`, unless it is of a number that lacks room, in a branch that the value does not match anyway.
///
/// The type refuses such a number and the schema does not, so a survey looks for a fault that is the schema's.
fn true_cause(error: Error, node: &Node, cx: &mut Context, read: &mut Read<'_>) -> Error {
    if error.rule() != Rule::NumberRange {
        return error;
    }
    let (outcome, faults) = cx.with_faults(Some(Box::default()), |cx| read_on(node, &mut With(read), cx));
    let mut faults = outcome.err().into_iter().chain(faults.into_iter().flat_map(|faults| faults.into_list()));
    faults.find(|fault| fault.rule() != Rule::NumberRange).unwrap_or(error)
}

pub fn no_branch() -> Error {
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
