//! The errors of the keywords that both types and checks hold.

use crate::error::{Error, Rule};
use crate::number::Num;
use crate::pattern::GaveUp;
use crate::value::Data;
use crate::value::preview::error_about;
use crate::value::preview::{listing, preview};

#[cold]
pub(crate) fn beyond(value: Num, rule: Rule, limit: Num) -> Error {
    let relation = match rule {
        Rule::Minimum => "is below the",
        Rule::Maximum => "is above the",
        Rule::ExclusiveMinimum => "is not above the",
        Rule::ExclusiveMaximum => "is not below the",
        _ => "is not a",
    };
    error_about(&value, rule, format_args!("{relation} {rule} {limit}"))
}

#[cold]
pub(crate) fn unknown_member() -> Error {
    Error::new(Rule::AdditionalProperties, "this member is unknown, and additionalProperties is false")
}

#[cold]
pub(crate) fn too_few(min_items: usize) -> Error {
    Error::new(Rule::MinItems, format_args!("this array has fewer items than the minItems {min_items}"))
}

#[cold]
pub(crate) fn too_many(max_items: usize) -> Error {
    Error::new(Rule::MaxItems, format_args!("this array has more items than the maxItems {max_items}"))
}

#[cold]
pub(crate) fn missing_dependency(trigger: &str, name: &str) -> Error {
    let message = format!("this member is required when {} is present (dependentRequired)", preview(&trigger));
    Error::new(Rule::DependentRequired, message).within(name)
}

/// What is wrong with any value where the schema is `false`.
pub(crate) const NOT_ALLOWED: &str = "is not allowed here: the schema is false";

#[cold]
pub(crate) fn repeated(item: &dyn Data, index: usize) -> Error {
    error_about(item, Rule::UniqueItems, "is in the array twice, against uniqueItems").at_index(index)
}

#[cold]
pub(crate) fn gave_up(text: &str, GaveUp(source): GaveUp) -> Error {
    let complaint = "needs more backtracking than the limit allows to be matched against the pattern";
    error_about(&text, Rule::PatternLimit, format_args!("{complaint} {source}"))
}

#[cold]
pub(crate) fn not_among(value: &dyn Data, allowed: &[&dyn Data]) -> Error {
    let (rule, complaint) = unlisted(allowed);
    error_about(value, rule, complaint)
}

/// The rule and the complaint for a value that is none of `allowed`.
pub(crate) fn unlisted(allowed: &[&dyn Data]) -> (Rule, String) {
    let listed = listing(allowed.iter().copied());
    match allowed {
        [_] => (Rule::Const, format!("is not the const {listed}")),
        _ => (Rule::Enum, format!("is not in the enum {listed}")),
    }
}
