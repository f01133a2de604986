//! Finds every fault of a document, by a read that notes each and goes on.
//!
//! A faulty member or item is left out or half read, so the rules of the object or array around it cannot be judged
//! on the typed value. They are judged on the JSON instead, before it is read.

use std::convert::identity;

use super::node::{Node, WithRepeats};
use super::stack::Budget;
use super::text::{from_json, without_mark};
use super::tree::{Notes, Tree};
use super::{Exact, Input, Items, Members};
use crate::check::{Check, check_all, depends};
use crate::error::{Error, Rule, escape_segment};
use crate::faults::Faults;
use crate::locate::in_text;
use crate::pattern::guarded;

/// The body of every `errors`.
pub fn errors<T: Exact>(json: &[u8]) -> Vec<Error> {
    match from_json::<T>(json) {
        Ok(_) => Vec::new(),
        Err(first) => {
            let errors = with_the_others(first, json, &mut |input| T::read(input).map(drop));
            errors.into_iter().map(|error| error.without_secrets(T::SECRET_KEYS)).collect()
        }
    }
}

type Read<'a> = dyn FnMut(Input<'_>) -> Result<(), Error> + 'a;

fn with_the_others(first: Error, json: &[u8], read: &mut Read<'_>) -> Vec<Error> {
    let (faults, _budget) = (Faults::default(), Budget::start());
    faults.note(first);
    let surveyed = from_json(json).and_then(|WithRepeats(root)| {
        let notes = Notes::default();
        let survey = || {
            read_on(Tree { faults: Some(&faults), ..Tree::new(&root, &notes) }, &faults, read);
            Ok(())
        };
        guarded(survey, identity)
    });
    surveyed.unwrap_or_else(|error| faults.note(error));

    let locate = |error: Error| if error.line().is_some() { error } else { in_text(error, without_mark(json)) };
    let mut errors: Vec<Error> = faults.into_list().into_iter().map(locate).collect();
    errors.sort_by_key(|error| (error.line(), error.column()));
    errors
}

/// Reads `tree`, and notes its failure unless that may only follow from the faults in it.
pub(super) fn read_on(tree: Tree<'_>, faults: &Faults, read: &mut Read<'_>) {
    let before = faults.count();
    let Err(error) = tree.give(read) else { return };
    let is_certain = match (error.rule(), tree.value, error.pointer().rsplit_once('/')) {
        (Rule::DuplicateKey | Rule::Depth, ..) | (Rule::MaxItems, _, None) => true,
        (Rule::Required, Node::Object(members), Some(("", missing))) => {
            members.iter().all(|(name, _)| escape_segment(name) != missing)
        }
        _ => false,
    };
    if is_certain || faults.count() == before {
        faults.note(error);
    }
}

/// If `tree` is being surveyed, notes the faults that `judge` finds in its JSON, and gives true.
#[inline]
pub(crate) fn survey(tree: Option<Tree<'_>>, judge: impl FnOnce(&Node, &Faults)) -> bool {
    let Some(Tree { value, faults: Some(faults), .. }) = tree else { return false };
    judge(value, faults);
    true
}

/// An object's own rules. Each of `keys` says whether it is required, and each of `dependencies` is a member and one
/// that it needs. True in a survey, where `checks` are not to be run on the typed value too.
#[inline]
pub fn survey_object(
    members: &dyn Members,
    keys: &[(&str, bool)],
    dependencies: &[(&str, &str)],
    checks: &[Check],
) -> bool {
    members.tree().is_some_and(|tree| judge_object(tree, keys, dependencies, checks))
}

fn judge_object(tree: Tree<'_>, keys: &[(&str, bool)], dependencies: &[(&str, &str)], checks: &[Check]) -> bool {
    survey(Some(tree), |object, faults| {
        let presence = |name| (name, object.get(name).is_some());
        let missing = keys.iter().filter(|&&(name, is_required)| is_required && object.get(name).is_none());
        let needed = dependencies.iter().filter_map(|&(given, name)| depends(presence(given), presence(name)).err());
        missing.map(|(name, _)| Error::missing(name)).chain(needed).for_each(|error| faults.note(error));
        checks.iter().for_each(|&rules| check_all(object, rules, faults));
    })
}

/// A tuple's own rules.
pub fn survey_tuple(items: &dyn Items, min_items: usize, checks: &[Check]) {
    survey(items.tree(), |array, faults| {
        if matches!(array, Node::Array(items) if items.len() < min_items) {
            faults.note(super::too_few(min_items));
        }
        checks.iter().for_each(|&rules| check_all(array, rules, faults));
    });
}
