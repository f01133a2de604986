//! Choosing among the branches of a union that share a JSON type.

use std::any::TypeId;

use serde_json::Value;

use super::choice::not_among;
use super::tree::{Decisions, Replay, Tree};
use super::{Exact, Input, Members, trial};
use crate::error::{Error, Rule};
use crate::view::{Data, Literal, equal};

/// Reads one branch, and wraps it in its variant.
type Branch<T> = fn(Input<'_>) -> Result<T, Error>;

impl Input<'_> {
    /// Reads the first branch that accepts the value.
    pub fn any_of<T: Exact>(self, branches: &[Branch<T>]) -> Result<T, Error> {
        self.decide(branches, false)
    }

    /// Reads the only branch that accepts the value.
    pub fn one_of<T: Exact>(self, branches: &[Branch<T>]) -> Result<T, Error> {
        self.decide(branches, true)
    }

    /// Reads the branch that the member `name` selects. Only the members before that one are buffered.
    pub fn by_tag<T: Exact>(self, name: &str, branches: &[(Literal, Branch<T>)]) -> Result<T, Error> {
        let select =
            |tag: &Value| match branches.iter().find(|(value, _)| equal(value, tag)) {
                Some(&(_, branch)) => Ok(branch),
                None => Err(not_among(tag, &branches.iter().map(|(value, _)| value as &dyn Data).collect::<Vec<_>>())
                    .within(name)),
            };
        let members = self.object()?;
        if let Some(tree) = members.tree() {
            return tree.give(select(super::required(tree.value.get(name), name)?)?);
        }
        let buffered = read_through(members, name)?;
        select(super::required(buffered.last().map(|(_, tag)| tag), name)?)?(Input::Object(&mut Replay::new(
            &buffered, members,
        )))
    }

    fn decide<T: Exact>(self, branches: &[Branch<T>], exclusive: bool) -> Result<T, Error> {
        let mut chosen = None;
        let attempt = &mut |index: usize, tree: Tree<'_>| {
            chosen = Some(tree.give(branches[index])?);
            Ok(())
        };
        let choice = Choice { union: TypeId::of::<T>(), branches: branches.len(), exclusive };
        self.buffered(&mut |tree| choice.make(tree, attempt))?;
        chosen.ok_or_else(no_branch)
    }

    fn buffered(self, reader: &mut dyn FnMut(Tree<'_>) -> Result<(), Error>) -> Result<(), Error> {
        let tree = match &self {
            Self::Array(items) => items.tree(),
            Self::Object(members) => members.tree(),
            _ => None,
        };
        match tree {
            Some(tree) => reader(tree),
            None => reader(Tree { value: &Value::read(self)?, decisions: &Decisions::default() }),
        }
    }
}

/// The members up to and including `name`.
fn read_through(members: &mut dyn Members, name: &str) -> Result<Vec<(String, Value)>, Error> {
    let mut buffered: Vec<(String, Value)> = Vec::new();
    while buffered.last().is_none_or(|(key, _)| key != name) {
        let key = super::required(members.key(), name)?.to_owned();
        buffered.push((key, members.take()?));
    }
    Ok(buffered)
}

/// The part of choosing that does not depend on the union's type, compiled once.
struct Choice {
    union: TypeId,
    branches: usize,
    exclusive: bool,
}

type Attempt<'a> = dyn FnMut(usize, Tree<'_>) -> Result<(), Error> + 'a;

impl Choice {
    fn make(&self, tree: Tree<'_>, attempt: &mut Attempt<'_>) -> Result<(), Error> {
        let key = (std::ptr::from_ref(tree.value).addr(), self.union, trial::is_running());
        let earlier = tree.decisions.borrow().get(&key).cloned();
        if let Some(decision) = earlier {
            return attempt(decision?, tree);
        }
        let decision = trial::if_sure(self.search(tree, attempt));
        tree.decisions.borrow_mut().insert(key, decision.clone());
        decision.map(drop)
    }

    fn search(&self, tree: Tree<'_>, attempt: &mut Attempt<'_>) -> Result<usize, Error> {
        let mut found = None;
        let mut closest: Option<Error> = None;
        for index in 0..self.branches {
            match attempt(index, tree).map_err(|error| true_cause(error, || attempt(index, tree))) {
                Ok(()) if !self.exclusive => return Ok(index),
                Ok(()) if found.is_some() => {
                    return Err(Error::about(tree.value, Rule::OneOf, "matches more than one branch of oneOf"));
                }
                Ok(()) => found = Some(index),
                // The branch matches and its type cannot hold the value, so no other may take it.
                Err(error) if self.exclusive && error.rule() == Rule::NumberRange => return Err(error),
                Err(error) if closest.as_ref().is_none_or(|best| progress(&error) > progress(best)) => {
                    closest = Some(error);
                }
                Err(_) => {}
            }
        }
        found.ok_or_else(|| closest.unwrap_or_else(no_branch))
    }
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
