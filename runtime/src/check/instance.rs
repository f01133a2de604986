//! The value under a compiled check, and the keywords that apply to any value.

use std::any::TypeId;
use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::fmt::Display;

use super::faults::Faults;
use super::messages::{NOT_ALLOWED, gave_up, not_among};
use crate::MAX_DEPTH;
use crate::error::{Error, Rule};
use crate::pattern::Matcher;
use crate::shape::names::same;
use crate::shape::{Kinds, Literal};
use crate::value::preview::error_about;
use crate::value::{Data, View, equal};

/// A failure. It has no error where only yes or no was asked for.
pub struct Fault(pub(super) Option<Error>);

/// The outcome of a check.
pub type Verdict = Result<(), Fault>;

/// A compiled subschema.
pub type Check = fn(Instance<'_>) -> Verdict;

type Outcomes = BTreeMap<(u32, usize, usize), Outcome>;

/// What the steps of one check share.
#[derive(Default)]
pub(super) struct Run<'a> {
    /// Outcomes of shared subschemas, by subschema, address and depth. A struct and its first field differ in depth.
    outcomes: RefCell<Option<Box<Outcomes>>>,
    /// Where faults go, if the check is to go on after each.
    faults: Option<&'a Faults>,
    /// The error of the first pattern that gave up. No other is run after it.
    pub gave_up: OnceCell<Error>,
}

#[derive(Clone, Copy)]
enum Outcome {
    Passed,
    Failed,
    /// It failed, and the check went on.
    Noted,
}

/// The value under a check.
#[derive(Clone, Copy)]
pub struct Instance<'a> {
    pub(super) value: &'a dyn Data,
    pub(super) depth: usize,
    pub(super) quiet: bool,
    pub(super) run: &'a Run<'a>,
}

/// Runs `rules` on `value`.
#[inline]
pub(crate) fn check(value: &dyn Data, rules: Check) -> Result<(), Error> {
    let run = Run::default();
    run.outcome(rules(Instance { value, depth: 0, quiet: false, run: &run }))
}

/// False only if `rules` fail for `value`.
#[inline]
pub(super) fn passes(value: &dyn Data, rules: Check) -> bool {
    let run = Run::default();
    rules(Instance { value, depth: 0, quiet: true, run: &run }).is_ok() || run.gave_up.into_inner().is_some()
}

/// Runs `rules` on `value`, and notes every fault. It fails only if a pattern gives up.
pub(crate) fn check_all(value: &dyn Data, rules: Check, faults: &Faults) -> Result<(), Error> {
    let run = Run { faults: Some(faults), ..Run::default() };
    match run.outcome(rules(Instance { value, depth: 0, quiet: false, run: &run })) {
        Err(error) if !error.is_fatal() => faults.note(error),
        outcome => return outcome,
    }
    Ok(())
}

impl Run<'_> {
    /// A pattern that gave up fails the whole check, whatever a `not` around it made of that.
    #[inline]
    fn outcome(&self, verdict: Verdict) -> Result<(), Error> {
        match (verdict, self.gave_up.get()) {
            (Ok(()), None) => Ok(()),
            // Unlike the other, this error has the string's pointer.
            (Err(Fault(Some(error))), Some(_)) if error.rule() == Rule::PatternLimit => Err(error),
            (_, Some(error)) => Err(error.clone()),
            (Err(Fault(error)), None) => Err(error.unwrap_or_else(Error::too_deep)),
        }
    }
}

/// Members or items that an `unevaluated` keyword passes over.
#[derive(Clone, Copy)]
pub enum Evaluated<'a> {
    All,
    Names(&'a [&'a str]),
    Matching(Matcher),
    Prefix(usize),
    Passing(Check),
}

/// What is evaluated if the value passes a check.
pub(super) type EvaluatedIf<'a> = (Check, &'a [Evaluated<'a>]);

impl Fault {
    pub(super) fn map(self, change: impl FnOnce(Error) -> Error) -> Self {
        Self(self.0.map(change))
    }

    /// Names the keyword where all that its subschema has to say is "false".
    pub(super) fn naming(self, rule: Rule) -> Self {
        self.map(|error| match (error.rule(), error.pointer().matches('/').count()) {
            (Rule::False, 1) => error.renamed(rule, &format!("{rule}: ")),
            _ => error,
        })
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self(Some(error))
    }
}

/// Any value.
impl<'a> Instance<'a> {
    pub(super) fn ensure(self, holds: bool, error: impl FnOnce() -> Error) -> Verdict {
        if holds { Ok(()) } else { self.going_on(Err(Fault((!self.quiet).then(error)))) }
    }

    pub(super) fn faults(self) -> Option<&'a Faults> {
        self.run.faults.filter(|_| !self.quiet)
    }

    /// `verdict`, unless its fault can be noted.
    #[inline]
    pub(super) fn going_on(self, verdict: Verdict) -> Verdict {
        verdict.or_else(|fault| match (fault, self.faults()) {
            (Fault(Some(error)), Some(faults)) if !error.is_fatal() => {
                faults.note(error);
                Ok(())
            }
            (fault, _) => Err(fault),
        })
    }

    pub(super) fn complain(self, holds: bool, rule: Rule, complaint: impl Display) -> Verdict {
        self.ensure(holds, || error_about(self.value, rule, complaint))
    }

    /// Checks the member or item `name`.
    #[inline]
    pub(super) fn descend(self, name: impl Display, value: &'a dyn Data, rules: Check) -> Verdict {
        let part = Self { value, depth: self.depth + 1, ..self };
        let verdict = match self.faults() {
            _ if self.depth > MAX_DEPTH => Err(Fault((!self.quiet).then(Error::too_deep))),
            Some(faults) => faults.within(&name.to_string(), || rules(part)),
            None => rules(part),
        };
        verdict.map_err(|fault| fault.map(|error| error.within(&name.to_string())))
    }

    pub(super) fn passes(self, rules: Check) -> bool {
        rules(Self { quiet: true, ..self }).is_ok()
    }

    /// Runs a subschema that is reached in several ways once for each value, which keeps the time polynomial.
    pub fn shared(self, id: u32, rules: Check) -> Verdict {
        // Values of no size have no address of their own.
        if size_of_val(self.value) == 0 {
            return rules(self);
        }
        let key = (id, std::ptr::from_ref(self.value).addr(), self.depth);
        let earlier = self.run.outcomes.borrow().as_ref().and_then(|outcomes| outcomes.get(&key).copied());
        match earlier {
            Some(Outcome::Passed) => Ok(()),
            Some(_) if self.quiet => Err(Fault(None)),
            Some(Outcome::Noted) => Ok(()),
            _ => {
                let noted = || self.run.faults.map(Faults::count);
                let (before, verdict) = (noted(), rules(self));
                let outcome = match verdict {
                    Ok(()) if noted() == before => Outcome::Passed,
                    Ok(()) => Outcome::Noted,
                    Err(_) => Outcome::Failed,
                };
                self.run.outcomes.borrow_mut().get_or_insert_default().insert(key, outcome);
                verdict
            }
        }
    }

    /// Whether the value is a `T`, whose own schema then needs no second look. Without this, a check that follows a
    /// recursive type down would cost the document's size times its depth.
    pub fn is<T: 'static>(self) -> bool {
        self.value.is(TypeId::of::<T>())
    }

    /// Whether `text` matches. If the pattern gives up, the whole check fails whatever this says.
    pub(super) fn matches(self, matcher: Matcher, text: &str) -> bool {
        if self.run.gave_up.get().is_some() {
            return false;
        }
        matcher(text).unwrap_or_else(|cause| {
            // The string may be a member's name, or a secret.
            self.run.gave_up.get_or_init(|| gave_up(text, cause).hidden_if(self.value.is_secret()));
            false
        })
    }

    /// What is evaluated, of the `sets` whose check the value passes.
    pub(super) fn evaluated<'c>(self, sets: &[EvaluatedIf<'c>]) -> Vec<Evaluated<'c>> {
        sets.iter().filter(|&&(guard, _)| self.passes(guard)).flat_map(|&(_, parts)| parts).copied().collect()
    }

    pub fn never(self) -> Verdict {
        // It is not noted here, since the keyword around it may have a better name for it.
        let error = || error_about(self.value, Rule::False, NOT_ALLOWED);
        Err(Fault((!self.quiet).then(error)))
    }

    pub fn of_type(self, kinds: Kinds) -> Verdict {
        self.complain(Kinds::of(self.value).within(kinds), Rule::Type, format_args!("is not of type {kinds}"))
    }

    #[inline]
    pub fn among(self, allowed: &[Literal]) -> Verdict {
        let is_allowed = match self.value.view() {
            View::Str(text) => allowed
                .iter()
                .any(|value| matches!(value, Literal::Str(listed) if same(listed.as_bytes(), text.as_bytes()))),
            _ => allowed.iter().any(|value| equal(value, self.value)),
        };
        self.ensure(is_allowed, || not_among(self.value, &allowed.iter().map(|value| value as _).collect::<Vec<_>>()))
    }

    pub fn if_then(self, condition: Check, then: Check) -> Verdict {
        self.if_then_else(condition, then, |_| Ok(()))
    }

    pub fn if_then_else(self, condition: Check, then: Check, otherwise: Check) -> Verdict {
        if self.passes(condition) { then(self) } else { otherwise(self) }
    }

    /// `summary` says in words what is ruled out.
    pub fn not(self, summary: &str, rules: Check) -> Verdict {
        self.complain(!self.passes(rules), Rule::Not, format_args!("is ruled out by `not`: {summary}"))
    }

    pub fn any_of(self, summary: &str, branches: &[Check]) -> Verdict {
        let holds = branches.iter().any(|&branch| self.passes(branch));
        self.complain(holds, Rule::AnyOf, format_args!("matches no branch of anyOf: {summary}"))
    }

    pub fn one_of(self, summary: &str, branches: &[Check]) -> Verdict {
        let matches = branches.iter().filter(|&&branch| self.passes(branch)).take(2).count();
        let how_many = if matches == 0 { "no branch" } else { "more than one branch" };
        self.complain(matches == 1, Rule::OneOf, format_args!("matches {how_many} of oneOf: {summary}"))
    }
}
