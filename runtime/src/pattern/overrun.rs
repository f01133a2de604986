//! Carries the news that backtracking gave up past a [`Matcher`](super::Matcher), which can only say yes or no.
//!
//! Taken for a no, giving up would accept a value under `not`, so it fails the whole operation instead.

use std::cell::Cell;
use std::fmt::Display;

use crate::error::{Error, Rule};

#[derive(Clone, Copy)]
enum State {
    Unguarded,
    Guarded,
    /// With the source of the pattern.
    #[cfg_attr(not(feature = "backtracking"), expect(dead_code, reason = "only backtracking gives up"))]
    GaveUp(&'static str),
}

thread_local! {
    static STATE: Cell<State> = const { Cell::new(State::Unguarded) };
}

/// The verdict of `matches`, which gives none if it gives up. Once one has, the operation is lost and none is run.
#[cfg(feature = "backtracking")]
pub(super) fn recorded(source: &'static str, matches: impl FnOnce() -> Option<bool>) -> bool {
    let state = STATE.get();
    if matches!(state, State::GaveUp(_)) {
        return false;
    }
    let verdict = matches();
    if verdict.is_none() && matches!(state, State::Guarded) {
        STATE.set(State::GaveUp(source));
    }
    verdict == Some(true)
}

/// Ends the outermost guard, also if a user's type panics inside it.
struct Outermost;

impl Drop for Outermost {
    fn drop(&mut self) {
        STATE.set(State::Unguarded);
    }
}

/// The outcome of `run`, and the source of the pattern that gave up, if one did inside this guard or an outer one.
#[inline]
fn watch<T>(run: impl FnOnce() -> T) -> (T, Option<&'static str>) {
    if !cfg!(feature = "backtracking") {
        return (run(), None);
    }
    let _outermost = matches!(STATE.get(), State::Unguarded).then(|| {
        STATE.set(State::Guarded);
        Outermost
    });
    let outcome = run();
    (outcome, if let State::GaveUp(source) = STATE.get() { Some(source) } else { None })
}

/// Runs an operation on a value, which fails if any pattern gives up meanwhile, whatever `run` made of that.
#[inline]
pub fn guarded<T, E: Display>(run: impl FnOnce() -> Result<T, E>, convert: impl FnOnce(Error) -> E) -> Result<T, E> {
    match watch(run) {
        (outcome, None) => outcome,
        // This one knows the place.
        (Err(error), Some(source)) if error.to_string().contains(&complaint(source)) => Err(error),
        (_, Some(source)) => {
            Err(convert(Error::new(Rule::PatternLimit, format_args!("a string {}", complaint(source)))))
        }
    }
}

/// The outcome of a test that can be done without. If a pattern gives up in it there is none, and no failure either.
#[inline]
pub(crate) fn unless_too_costly(test: impl FnOnce() -> bool) -> Option<bool> {
    if !cfg!(feature = "backtracking") {
        return Some(test());
    }
    let before = STATE.get();
    let (verdict, given_up) = watch(test);
    STATE.set(before);
    given_up.is_none().then_some(verdict)
}

/// Whether `text` matches, or the error for giving up on it.
#[inline]
pub(super) fn try_match(text: &str, matcher: impl FnOnce(&str) -> bool) -> Result<bool, Error> {
    let is_news = !cfg!(feature = "backtracking") || !matches!(STATE.get(), State::GaveUp(_));
    match watch(|| matcher(text)) {
        (_, Some(source)) if is_news => Err(Error::about(&text, Rule::PatternLimit, complaint(source))),
        (verdict, _) => Ok(verdict),
    }
}

#[cold]
fn complaint(source: &str) -> String {
    format!("needs more backtracking than the limit allows to be matched against the pattern {source}")
}
