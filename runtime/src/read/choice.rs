//! Enums whose variants are values.

use serde_json::Value;

use super::{Exact, Input};
use crate::error::{Error, Rule, listing};
use crate::view::{Data, Literal, equal};

/// An enum of strings.
pub trait Words: Copy + 'static {
    /// Every variant with its string, in the order of declaration.
    const WORDS: &'static [(Self, &'static str)];
}

/// An enum of any JSON values.
pub trait Choices: Copy + 'static {
    /// Every variant with its value, in the order of declaration.
    const CHOICES: &'static [(Self, Literal)];
}

/// Reads an enum of strings.
#[inline]
pub fn read_word<T: Words>(input: Input<'_>) -> Result<T, Error> {
    // With no iterators, whose adapters would be compiled again for every enum.
    let mut left = T::WORDS;
    while let (&Input::Str(text), [(variant, word), rest @ ..]) = (&input, left) {
        if *word == text {
            return Ok(*variant);
        }
        left = rest;
    }
    Err(not_a_word(input, T::WORDS.len(), &|index| &T::WORDS[index].1))
}

/// Reads an enum of any JSON values.
pub fn read_choice<T: Choices>(input: Input<'_>) -> Result<T, Error> {
    let value = Value::read(input)?;
    match T::CHOICES.iter().find(|(_, choice)| equal(choice, &value)) {
        Some(&(variant, _)) => Ok(variant),
        None => Err(not_among(&value, &T::CHOICES.iter().map(|(_, choice)| choice as _).collect::<Vec<_>>())),
    }
}

#[cold]
pub(super) fn not_a_word(input: Input<'_>, count: usize, word: &dyn Fn(usize) -> &'static dyn Data) -> Error {
    let (rule, complaint) = complaint(&(0..count).map(word).collect::<Vec<_>>());
    input.refuse(rule, complaint)
}

#[cold]
pub(crate) fn not_among(value: &dyn Data, allowed: &[&dyn Data]) -> Error {
    let (rule, complaint) = complaint(allowed);
    Error::about(value, rule, complaint)
}

fn complaint(allowed: &[&dyn Data]) -> (Rule, String) {
    let listed = listing(allowed.iter().copied());
    match allowed {
        [_] => (Rule::Const, format!("is not the const {listed}")),
        _ => (Rule::Enum, format!("is not in the enum {listed}")),
    }
}
