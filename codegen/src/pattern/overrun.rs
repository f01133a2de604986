//! Notices when backtracking gives up at generation, where a guess in place of a verdict would make a wrong type.

use std::cell::RefCell;

/// A match that reached the limit on backtracking.
#[derive(Clone)]
pub(crate) struct Overrun {
    /// The source of the pattern.
    pub pattern: String,
    pub text: String,
}

#[derive(Clone, Default)]
enum State {
    #[default]
    Unwatched,
    Watched,
    GaveUp(Overrun),
}

thread_local! {
    static STATE: RefCell<State> = RefCell::default();
}

/// What `run` gives, unless a pattern gave up meanwhile. That concerns the innermost caller alone.
pub(crate) fn watched<T>(run: impl FnOnce() -> T) -> Result<T, Overrun> {
    let outer = STATE.take();
    STATE.set(if let State::GaveUp(_) = outer { outer.clone() } else { State::Watched });
    let outcome = run();
    if let State::GaveUp(overrun) = STATE.replace(outer) { Err(overrun) } else { Ok(outcome) }
}

/// The verdict of `matches`, which gives none if it gives up. Once one has, the work is lost and none is run.
pub(super) fn recorded(pattern: &str, text: &str, matches: impl FnOnce() -> Option<bool>) -> bool {
    STATE.with_borrow_mut(|state| {
        let verdict = if let State::GaveUp(_) = state { None } else { matches() };
        if let (None, State::Watched) = (verdict, &state) {
            *state = State::GaveUp(Overrun { pattern: pattern.to_owned(), text: text.to_owned() });
        }
        verdict == Some(true)
    })
}
