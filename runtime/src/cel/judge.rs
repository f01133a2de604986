//! Runs rules on a value, and words their errors as the server does.

use cel::common::types::CelOptional;
use cel::common::value::Val;
use cel::{ExecutionError, Value as CelValue};

use super::rule::{CelRule, LazyExpression, field_path};
use super::structure::Structure;
use super::values::Shown;
use crate::error::{Error, Rule, shorten};
use crate::value::preview::preview;
use crate::value::{Data, View};

/// The server falls back on `message` if `messageExpression` gives more bytes than this.
const MAX_MESSAGE: usize = 5 * 1024;

/// Runs the rules of `structure` that need no old value, and hands `refuse` the error of each that fails.
///
/// A survey also brings values of the wrong type. Those have their own errors, and the server skips the rules.
pub fn judge<E>(
    structure: &Structure,
    value: &dyn Data,
    is_survey: bool,
    refuse: &mut dyn FnMut(Error) -> Result<(), E>,
) -> Result<(), E> {
    if matches!(value.view(), View::Null) {
        return Ok(());
    }
    let shown = match Shown::of(value, structure) {
        Ok(shown) if is_survey && !shown.fits => return Ok(()),
        Ok(shown) => shown,
        Err(error) => return refuse(error),
    };
    for rule in structure.rules.iter().filter(|rule| !rule.is_transition()) {
        if let Err(error) = check(rule, &shown, None) {
            refuse(error)?;
        }
    }
    Ok(())
}

pub(super) fn check<'v>(rule: &CelRule, new: &Shown<'v>, old: Option<&Shown<'v>>) -> Result<(), Error> {
    let passwords = [Some(new), old].into_iter().flatten().flat_map(|shown| shown.passwords.iter().copied());
    let optional = rule.optional_old_self.then(|| CelOptional::from(old.map(|old| old.value.clone())));
    let old: Option<&dyn Val> = match &optional {
        Some(optional) => Some(optional),
        None => old.map(|old| &*old.value),
    };
    let evaluate = |source: &LazyExpression| match source.compiled() {
        Ok(expression) => expression.evaluate(&*new.value, old),
        Err(cause) => Err(ExecutionError::function_error("compile", cause)),
    };
    let outcome = evaluate(&rule.rule);
    if matches!(outcome, Ok(CelValue::Bool(true))) {
        return Ok(());
    }
    let passwords: Vec<&str> = passwords.filter(|password| !password.trim().is_empty()).collect();
    let failed = |message: String| Error::new(Rule::Cel, message).showing(preview(new.json));
    let (preface, message) = match rule.message.is_empty() {
        true => ("failed rule: ", rule.rule.one_line()),
        false => ("", rule.message.clone()),
    };
    if let Err(cause) = outcome {
        return Err(failed(format!("{} evaluating rule: {message}", worded(&cause, !passwords.is_empty()))));
    }
    let computed = rule.message_expression.as_ref().and_then(|source| usable(evaluate(source).ok()?));
    let computed = computed.filter(|text| !passwords.iter().any(|password| text.contains(password.trim())));
    let error = failed(computed.unwrap_or_else(|| format!("{preface}{message}")));
    let path = field_path(&rule.field_path).unwrap_or_default();
    Err(path.iter().rev().fold(error, |error, name| error.within(name)))
}

/// What `messageExpression` gave, if the server would show it.
fn usable(message: CelValue) -> Option<String> {
    let CelValue::String(message) = message else { return None };
    let message = message.trim();
    let is_usable = !message.is_empty() && message.len() <= MAX_MESSAGE && !message.contains('\n');
    is_usable.then(|| message.to_owned())
}

/// The library's errors may quote whole values.
fn worded(cause: &ExecutionError, has_secret: bool) -> String {
    match cause {
        ExecutionError::IterationBudgetExceeded { .. } | ExecutionError::NoSuchOverload(_) => cause.to_string(),
        _ if has_secret => "an error".to_owned(),
        ExecutionError::NoSuchKey(key) => format!("no such key: {}", shorten(key)),
        _ => cause.to_string().chars().take(200).collect(),
    }
}
