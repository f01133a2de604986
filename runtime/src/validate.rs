//! Validating: one walk that checks each level before it goes down, and the checks that public fields need.

use std::convert::identity;

use serde_json::Value;

use crate::MAX_DEPTH;
use crate::error::{Error, Rule};
use crate::overlap::Walk;
use crate::pattern::{Matcher, guarded};
use crate::types::member_map::MemberMap;
use crate::view::{Data, Kinds, View};

/// Checks `value` and everything in it.
pub fn validate(value: &dyn Data) -> Result<(), Error> {
    walk(value, &|_| Ok(()))
}

type Visit<'v> = dyn Fn(View<'_>) -> Result<(), Error> + 'v;

/// Validates `value`, and shows each scalar in it to `visit`.
pub(crate) fn walk(value: &dyn Data, visit: &Visit<'_>) -> Result<(), Error> {
    let _walk = Walk::start();
    guarded(|| walk_at(value, 0, visit), identity)
}

fn walk_at(value: &dyn Data, depth: usize, visit: &Visit<'_>) -> Result<(), Error> {
    match value.checked_view()? {
        View::Array(_) | View::Object(_) if depth >= MAX_DEPTH => Err(Error::too_deep()),
        View::Array(array) => (array.iter().enumerate())
            .try_for_each(|(index, item)| walk_at(item, depth + 1, visit).map_err(|e| e.at_index(index))),
        View::Object(object) => {
            object.try_each(|name, member| walk_at(member, depth + 1, visit).map_err(|e| e.within(name)))
        }
        scalar => visit(scalar),
    }
}

/// `value`, if it is valid.
pub fn check_deep<T: Data>(value: T) -> Result<T, Error> {
    validate(&value)?;
    Ok(value)
}

/// Places the error of a member's value at that member.
pub fn within<T>(name: &str, result: Result<T, Error>) -> Result<T, Error> {
    match result {
        Err(error) => Err(error.within(name)),
        valid => valid,
    }
}

/// What a struct declares, for checking that each of its maps holds only the names that would be read into it.
#[doc(hidden)]
pub struct Declared<'a> {
    pub keys: &'a [&'a str],
    /// The members that its enum of cases declares, as it is now.
    pub case_keys: &'a [&'a str],
    /// Those of `keys` that a map may hold in place of their field.
    pub facet_keys: &'a [&'a str],
    pub patterns: &'a [Matcher],
    /// The index of the next map's pattern. Past the last pattern comes the map for all other names.
    pub row: usize,
}

#[doc(hidden)]
impl<'a> Declared<'a> {
    #[inline]
    pub fn new(keys: &'a [&'a str], patterns: &'a [Matcher]) -> Self {
        Self { keys, case_keys: &[], facet_keys: &[], patterns, row: 0 }
    }

    #[inline]
    pub fn next_row(&mut self) {
        self.row += 1;
    }

    #[inline]
    pub fn check(&self, map: &impl MemberMap) -> Result<(), Error> {
        if map.entries().len() == 0 { Ok(()) } else { map.entries().try_for_each(|(name, _)| self.check_name(name)) }
    }

    fn check_name(&self, name: &str) -> Result<(), Error> {
        let message = if self.keys.contains(&name) && !self.facet_keys.contains(&name) || self.case_keys.contains(&name)
        {
            // It would be written twice, or unchecked.
            "this member is declared by the schema, so it cannot be among the undeclared ones"
        } else if self.patterns.iter().position(|matches| matches(name)).unwrap_or(self.patterns.len()) != self.row {
            "by the schema's patternProperties, this name does not belong in this map"
        } else {
            return Ok(());
        };
        Err(Error::new(Rule::Misplaced, message).within(name))
    }
}

/// Refuses a tuple in which an absent item comes before a present one.
#[inline]
pub fn no_gaps(present: &[bool]) -> Result<(), Error> {
    match present.windows(2).position(|pair| pair == [false, true]) {
        Some(index) => Err(Error::new(Rule::Misplaced, "this item is absent, but a later one is not").at_index(index)),
        None => Ok(()),
    }
}

/// Refuses a value in the catch-all variant of a union unless its type is one of `allowed`.
pub fn of_kind(value: &Value, allowed: Kinds) -> Result<(), Error> {
    value.check()?;
    if Kinds::of(value).within(allowed) {
        return Ok(());
    }
    Err(Error::about(value, Rule::Misplaced, format_args!("is in the variant for the type {allowed}")))
}
