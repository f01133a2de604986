//! The methods that Kubernetes adds to lists, and equality.

use std::cmp::Ordering;

use cel::common::functions::Function;
use cel::common::types::{CelBool, CelInt, CelList, CelOptional, DYN_TYPE, LIST_TYPE};
use cel::common::value::{CowVal, Val};
use cel::{DeclarationError, Env, ExecutionError};

use crate::cel::collections::items;
use crate::cel::names::EQUAL;

type Outcome<'b, 'v> = Result<CowVal<'b, 'v>, ExecutionError>;

pub(super) fn register(env: &mut Env) -> Result<(), DeclarationError> {
    let of_list: [(&str, Function); 7] = [
        ("isSorted", is_sorted),
        ("sum", sum),
        ("first", |arguments| Ok(optional(list(&arguments).first().copied()))),
        ("last", |arguments| Ok(optional(list(&arguments).last().copied()))),
        ("unwrapOpt", unwrap),
        ("min", |arguments| extreme(&arguments, Ordering::Less)),
        ("max", |arguments| extreme(&arguments, Ordering::Greater)),
    ];
    for (name, function) in of_list {
        env.add_member_overload(name, "list", LIST_TYPE, vec![], function)?;
    }
    env.add_member_overload("indexOf", "list", LIST_TYPE, vec![DYN_TYPE], |it| Ok(index(places(&it).next())))?;
    env.add_member_overload("lastIndexOf", "list", LIST_TYPE, vec![DYN_TYPE], |it| Ok(index(places(&it).last())))?;
    env.add_overload("optional.unwrap", "list", vec![LIST_TYPE], unwrap)?;
    env.add_overload(EQUAL, "any", vec![DYN_TYPE, DYN_TYPE], equal)
}

/// The items of the first argument, which the overload has made sure is a list.
fn list<'a, 'v>(arguments: &'a [CowVal<'_, 'v>]) -> Vec<&'a (dyn Val + 'v)> {
    arguments.first().and_then(|list| items(&**list)).unwrap_or_default()
}

fn compare(a: &dyn Val, b: &dyn Val) -> Result<Ordering, ExecutionError> {
    a.as_comparer().ok_or_else(|| ExecutionError::function_error("compare", "the items have no order"))?.compare(b)
}

fn is_sorted<'b, 'v>(arguments: Vec<CowVal<'b, 'v>>) -> Outcome<'b, 'v> {
    let mut is_sorted = true;
    for pair in list(&arguments).windows(2) {
        is_sorted &= compare(pair[0], pair[1])?.is_le();
    }
    Ok(CowVal::owned(CelBool::from(is_sorted)))
}

fn sum<'b, 'v>(arguments: Vec<CowVal<'b, 'v>>) -> Outcome<'b, 'v> {
    let mut items = list(&arguments).into_iter();
    let Some(mut total) = items.next().map(Val::clone_as_boxed) else { return Ok(CowVal::owned(CelInt::from(0))) };
    for item in items {
        let adder = total.as_adder().ok_or_else(|| ExecutionError::function_error("sum", "the items do not add"))?;
        total = adder.add(item)?.into_owned();
    }
    Ok(CowVal::Owned(total))
}

fn optional<'b, 'v>(item: Option<&(dyn Val + 'v)>) -> CowVal<'b, 'v> {
    CowVal::owned(CelOptional::from(item.map(Val::clone_as_boxed)))
}

/// The values of those optionals that have one.
fn unwrap<'b, 'v>(arguments: Vec<CowVal<'b, 'v>>) -> Outcome<'b, 'v> {
    let values = list(&arguments).into_iter().filter_map(|item| item.downcast_ref::<CelOptional>()?.option());
    Ok(CowVal::owned(CelList::from(values.map(Val::clone_as_boxed).collect::<Vec<_>>())))
}

fn extreme<'b, 'v>(arguments: &[CowVal<'b, 'v>], wanted: Ordering) -> Outcome<'b, 'v> {
    let mut items = list(arguments).into_iter();
    let mut best = items.next().ok_or_else(|| ExecutionError::function_error("min or max", "the list is empty"))?;
    for item in items {
        if compare(item, best)? == wanted {
            best = item;
        }
    }
    Ok(CowVal::Owned(best.clone_as_boxed()))
}

/// Where the second argument is in the first.
fn places(arguments: &[CowVal<'_, '_>]) -> impl Iterator<Item = usize> {
    let is_wanted = |item: &dyn Val| arguments.last().is_some_and(|wanted| item.equals(&**wanted));
    let found = list(arguments).into_iter().enumerate().filter(|&(_, item)| is_wanted(item));
    found.map(|(index, _)| index).collect::<Vec<_>>().into_iter()
}

fn index<'b, 'v>(found: Option<usize>) -> CowVal<'b, 'v> {
    CowVal::owned(CelInt::from(found.map_or(-1, |index| index as i64)))
}

/// As on the server, the list on the left decides whether the order counts.
fn equal<'b, 'v>(arguments: Vec<CowVal<'b, 'v>>) -> Outcome<'b, 'v> {
    let [a, b] = &arguments[..] else { return Err(ExecutionError::invalid_argument_count(2, arguments.len())) };
    let in_order = || {
        let (a, b) = (items(&**a)?, items(&**b)?);
        Some(a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.equals(b)))
    };
    Ok(CowVal::owned(CelBool::from(a == b || in_order() == Some(true))))
}
