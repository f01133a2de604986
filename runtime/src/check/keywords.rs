//! A method for each keyword that applies to one JSON type. A value of any other type passes it.

use super::arrays::check_unique;
use super::instance::{Check, Evaluated, EvaluatedIf, Fault, Instance, Run, Verdict};
use super::messages::{beyond, missing_dependency, too_few, too_many};
use super::strings::{check_format, check_length, mismatch};
use crate::UNBOUNDED;
use crate::error::{Error, Rule};
use crate::format::Format;
use crate::number::Num;
use crate::pattern::Matcher;
use crate::shape::Literal;
use crate::value::{Array, ByValue, Data, Object, View};

/// Numbers and strings.
impl Instance<'_> {
    fn against(self, limit: Literal, rule: Rule) -> Verdict {
        let (View::Number(value), View::Number(limit)) = (self.value.view(), limit.view()) else { return Ok(()) };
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
        self.ensure(holds, || beyond(value, rule, limit))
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
            View::Str(text) => {
                self.going_on(check(text).map_err(|error| error.hidden_if(self.value.is_secret()).into()))
            }
            _ => Ok(()),
        }
    }

    pub fn min_length(self, min: usize) -> Verdict {
        self.on_text(|text| text.chars().count() >= min, |text| check_length(text, min, UNBOUNDED))
    }

    pub fn max_length(self, max: usize) -> Verdict {
        self.on_text(|text| text.chars().count() <= max, |text| check_length(text, 0, max))
    }

    pub fn pattern(self, source: &str, matcher: Matcher) -> Verdict {
        let check = |text: &str| match (self.matches(matcher, text), self.run.gave_up.get()) {
            (true, _) => Ok(()),
            (false, Some(error)) => Err(error.clone()),
            (false, None) => Err(mismatch(text, source)),
        };
        self.on_text(|text| self.matches(matcher, text), check)
    }

    pub fn format<F: Format>(self) -> Verdict {
        self.on_text(F::accepts, check_format::<F>)
    }
}

/// Any value of a Kubernetes resource.
#[cfg(feature = "cel")]
impl Instance<'_> {
    /// The rules of the subschema at this `index` of the table.
    pub fn cel(self, table: &crate::cel::Cel, index: usize) -> Verdict {
        let (structure, is_survey) = (table.at(index)?, self.faults().is_some());
        crate::cel::judge(structure, self.value, is_survey, &mut |error| self.ensure(false, || error))
    }
}

/// Arrays.
impl<'a> Instance<'a> {
    fn on_array(self, check: impl FnOnce(&'a dyn Array) -> Verdict) -> Verdict {
        match self.value.view() {
            View::Array(array) => check(array),
            _ => Ok(()),
        }
    }

    pub fn min_items(self, min: usize) -> Verdict {
        self.on_array(|array| self.ensure(array.iter().take(min).count() == min, || too_few(min)))
    }

    pub fn max_items(self, max: usize) -> Verdict {
        self.on_array(|array| self.ensure(array.item(max).is_none(), || too_many(max)))
    }

    pub fn unique_items(self) -> Verdict {
        self.on_array(|array| self.going_on(check_unique(array).map_err(Fault::from)))
    }

    /// No two objects agree in all of the members `keys`. Where one is absent, its item of `defaults` stands for it.
    pub fn unique_by(self, keys: &[&str], defaults: &[Literal]) -> Verdict {
        self.on_array(|array| {
            let mut seen = std::collections::HashSet::new();
            let repeat = array.iter().position(|item| {
                let View::Object(object) = item.view() else { return false };
                let values = keys.iter().zip(defaults).map(|(key, default)| object.get(key).unwrap_or(default));
                !seen.insert(values.map(ByValue).collect::<Vec<_>>())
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
impl<'a> Instance<'a> {
    #[inline(always)]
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
        self.members_where(&|name| self.matches(selected, name), None, rules)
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
        let is_additional =
            |name: &str| !names.contains(&name) && !patterns.iter().any(|&pattern| self.matches(pattern, name));
        self.members_where(&is_additional, Some(Rule::AdditionalProperties), rules)
    }

    pub fn property_names(self, rules: Check) -> Verdict {
        self.on_object(|object| {
            object.try_each(|name, _| {
                // Each name passes through the same address, so none may see another's outcomes.
                let run = Run::default();
                let verdict = rules(Instance { value: &name, run: &run, ..self });
                if let Some(error) = run.gave_up.into_inner() {
                    return Err(self.run.gave_up.get_or_init(|| error).clone().within(name).into());
                }
                let placed = |error: Error| error.renamed(Rule::PropertyNames, "propertyNames: ").within(name);
                self.going_on(verdict.map_err(|fault| fault.map(placed)))
            })
        })
    }

    pub fn unevaluated_properties(self, sets: &[EvaluatedIf<'_>], rules: Check) -> Verdict {
        self.on_object(|_| {
            let evaluated = self.evaluated(sets);
            let is_left = |name: &str| {
                !evaluated.iter().any(|part| match *part {
                    Evaluated::Names(names) => names.contains(&name),
                    Evaluated::Matching(pattern) => self.matches(pattern, name),
                    other => matches!(other, Evaluated::All),
                })
            };
            self.members_where(&is_left, Some(Rule::UnevaluatedProperties), rules)
        })
    }
}
