//! The keywords that compiled checks are made of. They look at typed values in place.

use std::any::TypeId;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::convert::identity;
use std::fmt::Display;

use crate::error::{Error, Rule, preview};
use crate::faults::Faults;
use crate::format::Format;
use crate::num::Num;
use crate::pattern::{Matcher, expect_match, guarded};
use crate::read::enums::not_among;
use crate::read::trial;
use crate::schemas::SchemaKey;
use crate::types::{list, number, text};
use crate::view::{Array, Data, Kinds, Literal, Object, View, equal};
use crate::{MAX_DEPTH, UNBOUNDED};

/// The rules of a schema that a type's other parameters cannot express. `()` has none.
///
/// The generator implements this trait. Its items are not part of the API.
pub trait Constraint: 'static {
    /// The members whose value the rules fix, which a builder fills in.
    #[doc(hidden)]
    const PRESETS: &'static [(&'static str, Literal)] = &[];

    /// The schema of the whole type that the constraint is for.
    #[doc(hidden)]
    const SCHEMA: SchemaKey = None;

    /// The rules of anything but a [`Text`](crate::Text).
    #[doc(hidden)]
    #[inline]
    fn check(_value: &dyn Data) -> Result<(), Error> {
        Ok(())
    }

    /// The rules of a [`Text`](crate::Text).
    #[doc(hidden)]
    #[inline]
    fn check_text(_text: &str) -> Result<(), Error> {
        Ok(())
    }

    /// False only if the rules refuse `text`. It spends nothing on an error.
    #[doc(hidden)]
    #[inline]
    fn may_accept(_text: &str) -> bool {
        true
    }
}

impl Constraint for () {}

/// A failure. It has no error where only yes or no was asked for.
pub struct Fault(Option<Error>);

/// The outcome of a check.
pub type Verdict = Result<(), Fault>;

/// A compiled subschema.
pub type Check = fn(Instance<'_>) -> Verdict;

/// What the steps of one check share.
#[derive(Default)]
struct Run<'a> {
    /// Outcomes of shared subschemas, by subschema, address and depth. A struct and its first field differ in depth.
    outcomes: RefCell<BTreeMap<(u32, usize, usize), Outcome>>,
    /// Where faults go, if the check is to go on after each.
    faults: Option<&'a Faults>,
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
    value: &'a dyn Data,
    depth: usize,
    quiet: bool,
    run: &'a Run<'a>,
}

/// Runs `rules` on `value`.
#[inline]
pub fn check(value: &dyn Data, rules: Check) -> Result<(), Error> {
    let it = Instance { value, depth: 0, quiet: false, run: &Run::default() };
    guarded(|| rules(it).map_err(|Fault(error)| error.unwrap_or_else(Error::too_deep)), identity)
}

/// Whether `rules` hold for `value`.
#[inline]
pub fn passes(value: &dyn Data, rules: Check) -> bool {
    rules(Instance { value, depth: 0, quiet: true, run: &Run::default() }).is_ok()
}

/// Runs `rules` on `value`, and notes every fault.
pub(crate) fn check_all(value: &dyn Data, rules: Check, faults: &Faults) {
    let it = Instance { value, depth: 0, quiet: false, run: &Run { faults: Some(faults), ..Run::default() } };
    if let Err(Fault(Some(error))) = rules(it) {
        faults.note(error);
    }
}

/// `dependentRequired` between two optional fields, each given by name and presence.
#[inline]
pub fn depends((trigger, is_given): (&str, bool), (name, is_present): (&str, bool)) -> Result<(), Error> {
    if is_given && !is_present { Err(missing_dependency(trigger, name)) } else { Ok(()) }
}

#[cold]
fn missing_dependency(trigger: &str, name: &str) -> Error {
    let message = format!("this member is required when {} is present (dependentRequired)", preview(&trigger));
    Error::new(Rule::DependentRequired, message).within(name)
}

/// Members or items that an `unevaluated` keyword passes over.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub enum Evaluated<'a> {
    All,
    Names(&'a [&'a str]),
    Matching(Matcher),
    Prefix(usize),
    Passing(Check),
}

/// What is evaluated if the value passes a check.
type EvaluatedIf<'a> = (Check, &'a [Evaluated<'a>]);

impl Fault {
    fn map(self, change: impl FnOnce(Error) -> Error) -> Self {
        Self(self.0.map(change))
    }

    /// Names the keyword where all that its subschema has to say is "false".
    fn naming(self, rule: Rule) -> Self {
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
#[doc(hidden)]
impl<'a> Instance<'a> {
    fn ensure(self, holds: bool, error: impl FnOnce() -> Error) -> Verdict {
        if holds { Ok(()) } else { self.going_on(Err(Fault((!self.quiet).then(error)))) }
    }

    fn faults(self) -> Option<&'a Faults> {
        self.run.faults.filter(|_| !self.quiet)
    }

    /// `verdict`, unless its fault can be noted.
    #[inline]
    fn going_on(self, verdict: Verdict) -> Verdict {
        verdict.or_else(|fault| match (fault, self.faults()) {
            (Fault(Some(error)), Some(faults)) => {
                faults.note(error);
                Ok(())
            }
            (fault, _) => Err(fault),
        })
    }

    fn complain(self, holds: bool, rule: Rule, complaint: impl Display) -> Verdict {
        self.ensure(holds, || Error::about(self.value, rule, complaint))
    }

    /// Checks the member or item `name`.
    fn descend(self, name: impl Display, value: &'a dyn Data, rules: Check) -> Verdict {
        let part = Self { value, depth: self.depth + 1, ..self };
        let verdict = match self.faults() {
            _ if self.depth > MAX_DEPTH => Err(Fault((!self.quiet).then(Error::too_deep))),
            Some(faults) => faults.within(&name.to_string(), || rules(part)),
            None => rules(part),
        };
        verdict.map_err(|fault| fault.map(|error| error.within(&name.to_string())))
    }

    fn passes(self, rules: Check) -> bool {
        rules(Self { quiet: true, ..self }).is_ok()
    }

    /// Runs a subschema that is reached in several ways once for each value, which keeps the time polynomial.
    pub fn shared(self, id: u32, rules: Check) -> Verdict {
        // Values of no size have no address of their own.
        if size_of_val(self.value) == 0 {
            return rules(self);
        }
        let key = (id, std::ptr::from_ref(self.value).addr(), self.depth);
        let earlier = self.run.outcomes.borrow().get(&key).copied();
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
                self.run.outcomes.borrow_mut().insert(key, outcome);
                verdict
            }
        }
    }

    /// Whether the value is a `T`, whose own schema then needs no second look. Without this, a check that follows a
    /// recursive type down would cost the document's size times its depth.
    pub fn is<T: 'static>(self) -> bool {
        self.value.is(TypeId::of::<T>())
    }

    pub fn never(self) -> Verdict {
        // It is not noted here, since the keyword around it may have a better name for it.
        let error = || Error::about(self.value, Rule::False, "is not allowed here: the schema is false");
        Err(Fault((!self.quiet).then(error)))
    }

    pub fn of_type(self, kinds: Kinds) -> Verdict {
        self.complain(Kinds::of(self.value).within(kinds), Rule::Type, format_args!("is not of type {kinds}"))
    }

    #[inline]
    pub fn among(self, allowed: &[Literal]) -> Verdict {
        let is_allowed = match self.value.view() {
            View::Str(text) => allowed.iter().any(|value| matches!(value, Literal::Str(listed) if *listed == text)),
            _ => allowed.iter().any(|value| equal(value, self.value)),
        };
        if !is_allowed {
            trial::judged(self.value);
        }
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

/// Numbers and strings.
#[doc(hidden)]
impl Instance<'_> {
    fn against(self, limit: Literal, rule: Rule) -> Verdict {
        let (View::Number(value), View::Number(limit)) = (self.value.view(), limit.view()) else { return Ok(()) };
        if trial::is_extreme(value) && (rule == Rule::MultipleOf || limit.to_f64().abs() >= i64::MAX as f64) {
            trial::judged(self.value);
        }
        let order = match (value, limit) {
            // A limit of so many digits may have had more in the schema, which the generator rounds.
            (Num::Decimal(_), Num::Float(_)) if limit.decimal().0 >= 10u128.pow(f64::DIGITS) => {
                Num::Float(value.to_f64()).cmp(&limit)
            }
            _ => value.cmp(&limit),
        };
        let holds = match rule {
            Rule::Minimum => order.is_ge(),
            Rule::Maximum => order.is_le(),
            Rule::ExclusiveMinimum => order.is_gt(),
            Rule::ExclusiveMaximum => order.is_lt(),
            _ => value.is_multiple_of(limit),
        };
        self.ensure(holds, || number::beyond(value, rule, limit))
    }

    pub fn minimum(self, limit: Literal) -> Verdict {
        self.against(limit, Rule::Minimum)
    }

    pub fn maximum(self, limit: Literal) -> Verdict {
        self.against(limit, Rule::Maximum)
    }

    pub fn exclusive_minimum(self, limit: Literal) -> Verdict {
        self.against(limit, Rule::ExclusiveMinimum)
    }

    pub fn exclusive_maximum(self, limit: Literal) -> Verdict {
        self.against(limit, Rule::ExclusiveMaximum)
    }

    pub fn multiple_of(self, divisor: Literal) -> Verdict {
        self.against(divisor, Rule::MultipleOf)
    }

    /// `holds` is `check` without its error, which costs far more than the test.
    fn on_text(self, holds: impl FnOnce(&str) -> bool, check: impl FnOnce(&str) -> Result<(), Error>) -> Verdict {
        match self.value.view() {
            View::Str(text) if self.quiet => holds(text).then_some(()).ok_or(Fault(None)),
            View::Str(text) => self.going_on(
                check(text).map_err(|error| Fault::from(if self.value.is_secret() { error.hidden() } else { error })),
            ),
            _ => Ok(()),
        }
    }

    pub fn min_length(self, min: usize) -> Verdict {
        self.on_text(|text| text.chars().count() >= min, |text| text::check_length(text, min, UNBOUNDED))
    }

    pub fn max_length(self, max: usize) -> Verdict {
        self.on_text(|text| text.chars().count() <= max, |text| text::check_length(text, 0, max))
    }

    pub fn pattern(self, source: &str, matcher: Matcher) -> Verdict {
        self.on_text(matcher, |text| expect_match(text, source, matcher))
    }

    pub fn format<F: Format>(self) -> Verdict {
        self.on_text(F::accepts, crate::format::check::<F>)
    }
}

/// Arrays.
#[doc(hidden)]
impl<'a> Instance<'a> {
    fn on_array(self, check: impl FnOnce(&'a dyn Array) -> Verdict) -> Verdict {
        match self.value.view() {
            View::Array(array) => check(array),
            _ => Ok(()),
        }
    }

    pub fn min_items(self, min: usize) -> Verdict {
        self.on_array(|array| self.ensure(array.iter().take(min).count() == min, || crate::read::too_few(min)))
    }

    pub fn max_items(self, max: usize) -> Verdict {
        self.on_array(|array| self.ensure(array.item(max).is_none(), || crate::read::too_many(max)))
    }

    pub fn unique_items(self) -> Verdict {
        self.on_array(|array| self.going_on(list::check_unique(array).map_err(Fault::from)))
    }

    /// No two objects agree in all of the members `keys`. Where one is absent, its item of `defaults` stands for it.
    pub fn unique_by(self, keys: &[&str], defaults: &[Literal]) -> Verdict {
        self.on_array(|array| {
            let mut seen = std::collections::HashSet::new();
            let repeat = array.iter().position(|item| {
                let View::Object(object) = item.view() else { return false };
                let values = keys.iter().zip(defaults).map(|(key, default)| object.get(key).unwrap_or(default));
                !seen.insert(values.map(crate::view::ByValue).collect::<Vec<_>>())
            });
            let Some(index) = repeat else { return Ok(()) };
            self.ensure(false, || {
                let message =
                    format!("an earlier item has the same `{}` (x-kubernetes-list-map-keys)", keys.join("`, `"));
                Error::new(Rule::UniqueItems, message).at_index(index)
            })
        })
    }

    pub fn item(self, index: usize, rules: Check) -> Verdict {
        self.going_on(self.in_item(index, rules))
    }

    fn in_item(self, index: usize, rules: Check) -> Verdict {
        self.on_array(|array| array.item(index).map_or(Ok(()), |item| self.descend(index, item, rules)))
    }

    pub fn items_from(self, start: usize, rules: Check) -> Verdict {
        self.on_array(|array| (start..array.iter().count()).try_for_each(|index| self.item(index, rules)))
    }

    pub fn contains(self, min: usize, max: usize, rules: Check) -> Verdict {
        self.on_array(|array| {
            let count = (0..array.iter().count()).filter(|&index| self.item_passes(index, rules)).count();
            let needs = format_args!("has {count} items that match `contains`, and needs at least {min}");
            self.complain(count >= min, Rule::Contains, needs)?;
            let allows = format_args!("has {count} items that match `contains`, and may have at most {max}");
            self.complain(count <= max, Rule::Contains, allows)
        })
    }

    fn item_passes(self, index: usize, rules: Check) -> bool {
        Self { quiet: true, ..self }.item(index, rules).is_ok()
    }

    fn evaluated<'c>(self, sets: &[EvaluatedIf<'c>]) -> Vec<Evaluated<'c>> {
        sets.iter().filter(|&&(guard, _)| self.passes(guard)).flat_map(|&(_, parts)| parts).copied().collect()
    }

    pub fn unevaluated_items(self, sets: &[EvaluatedIf<'_>], rules: Check) -> Verdict {
        self.on_array(|array| {
            let evaluated = self.evaluated(sets);
            let is_evaluated = |index: usize| {
                evaluated.iter().any(|part| match *part {
                    Evaluated::Prefix(length) => index < length,
                    Evaluated::Passing(check) => self.item_passes(index, check),
                    other => matches!(other, Evaluated::All),
                })
            };
            let mut left = (0..array.iter().count()).filter(|&index| !is_evaluated(index));
            left.try_for_each(|index| {
                self.going_on(self.in_item(index, rules).map_err(|fault| fault.naming(Rule::UnevaluatedItems)))
            })
        })
    }
}

/// Objects.
#[doc(hidden)]
impl<'a> Instance<'a> {
    fn on_object(self, check: impl FnOnce(&'a dyn Object) -> Verdict) -> Verdict {
        match self.value.view() {
            View::Object(object) => check(object),
            _ => Ok(()),
        }
    }

    fn has(self, name: &str) -> bool {
        matches!(self.value.view(), View::Object(object) if object.get(name).is_some())
    }

    pub fn required(self, names: &[&str]) -> Verdict {
        self.on_object(|object| {
            names.iter().try_for_each(|name| self.ensure(object.get(name).is_some(), || Error::missing(name)))
        })
    }

    pub fn dependent_required(self, trigger: &str, names: &[&str]) -> Verdict {
        let needed = if self.has(trigger) { names } else { &[] };
        needed.iter().try_for_each(|name| self.ensure(self.has(name), || missing_dependency(trigger, name)))
    }

    pub fn dependent_schema(self, trigger: &str, rules: Check) -> Verdict {
        if self.has(trigger) { rules(self) } else { Ok(()) }
    }

    pub fn min_properties(self, min: usize) -> Verdict {
        let complaint = format_args!("has fewer members than the minProperties {min}");
        self.on_object(|object| self.complain(object.count() >= min, Rule::MinProperties, complaint))
    }

    pub fn max_properties(self, max: usize) -> Verdict {
        let complaint = format_args!("has more members than the maxProperties {max}");
        self.on_object(|object| self.complain(object.count() <= max, Rule::MaxProperties, complaint))
    }

    #[inline]
    pub fn member(self, name: &str, rules: Check) -> Verdict {
        self.on_object(|object| {
            object.get(name).map_or(Ok(()), |value| self.going_on(self.descend(name, value, rules)))
        })
    }

    /// Checks each member whose name `selected` accepts.
    pub fn members(self, selected: Matcher, rules: Check) -> Verdict {
        self.members_where(&selected, None, rules)
    }

    /// `keyword` is what a fault is named after, if its subschema only says "false".
    fn members_where(self, selected: &dyn Fn(&str) -> bool, keyword: Option<Rule>, rules: Check) -> Verdict {
        self.on_object(|object| {
            object.try_each(|name, value| {
                let verdict = if selected(name) { self.descend(name, value, rules) } else { Ok(()) };
                self.going_on(verdict.map_err(|fault| keyword.into_iter().fold(fault, Fault::naming)))
            })
        })
    }

    pub fn additional_properties(self, names: &[&str], patterns: &[Matcher], rules: Check) -> Verdict {
        let is_additional = |name: &str| !names.contains(&name) && !patterns.iter().any(|matches| matches(name));
        self.members_where(&is_additional, Some(Rule::AdditionalProperties), rules)
    }

    pub fn property_names(self, rules: Check) -> Verdict {
        self.on_object(|object| {
            object.try_each(|name, _| {
                // Each name passes through the same address, so none may see another's outcomes.
                let it = Instance { value: &name, run: &Run::default(), ..self };
                let placed = |error: Error| error.renamed(Rule::PropertyNames, "propertyNames: ").within(name);
                self.going_on(rules(it).map_err(|fault| fault.map(placed)))
            })
        })
    }

    pub fn unevaluated_properties(self, sets: &[EvaluatedIf<'_>], rules: Check) -> Verdict {
        self.on_object(|_| {
            let evaluated = self.evaluated(sets);
            let is_left = |name: &str| {
                !evaluated.iter().any(|part| match *part {
                    Evaluated::Names(names) => names.contains(&name),
                    Evaluated::Matching(matches) => matches(name),
                    other => matches!(other, Evaluated::All),
                })
            };
            self.members_where(&is_left, Some(Rule::UnevaluatedProperties), rules)
        })
    }
}
