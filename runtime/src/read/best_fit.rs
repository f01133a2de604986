//! Choosing the variant of a tolerant union for a value that no branch accepts.

use super::choice::{Attempt, Choice};
use super::context::Context;
use super::input::Input;
use super::tree::give;
use crate::error::{Error, Rule};
use crate::shape::{Form, Kind, Member, Record, Role, Shape, Union};
use crate::value::{Node, equal};

/// How many unions inside one another are taken apart. One may be its own branch.
const MAX_NESTING: usize = 8;

/// Reads the branch that accepts `node`, or else the one that fits it best, or else `Unknown`.
pub(crate) fn choose(choice: Choice, node: &Node, cx: &mut Context, attempt: &mut Attempt<'_>) -> Result<(), Error> {
    let Choice { union, ty } = choice;
    // Only the address of an array or an object stays its own for the whole read.
    let key = matches!(node, Node::Array(_) | Node::Object(_)).then_some((std::ptr::from_ref(node).addr(), ty));
    let best = match key.and_then(|key| cx.tolerance.as_ref()?.best_fits.get(&key).copied()) {
        Some(best) => best,
        None => {
            let before = cx.leftovers;
            match cx.exactly(|cx| give(node, cx, |input, cx| choice.choose(input, cx, attempt))) {
                Err(error) if error.rule() != Rule::Depth && union.kinds.meets(Kind::KINDS[node.kind() as usize]) => {}
                outcome => return outcome,
            }
            cx.leftovers = before;
            let best = best_of(&candidates(union, node), node, cx, attempt)?;
            if let Some((key, tolerance)) = key.zip(cx.tolerance.as_mut()) {
                tolerance.best_fits.insert(key, best);
            }
            best
        }
    };
    // Even a branch that fits is a departure: it may be one of two that `oneOf` forbids.
    cx.tolerates(if best.is_some() { 1 } else { 2 * node.size() });
    let index = best.unwrap_or(union.branches.len() - 1);
    give(node, cx, |input: Input<'_>, cx| attempt(index, input, cx))
}

/// The candidate that leaves the fewest values out of its fields, and the first among equals.
fn best_of(
    candidates: &[usize],
    node: &Node,
    cx: &mut Context,
    attempt: &mut Attempt<'_>,
) -> Result<Option<usize>, Error> {
    let misfits = |cx: &Context| cx.tolerance.as_ref().map_or(0, |tolerance| tolerance.misfits);
    let (before, leftovers, mut best) = (misfits(cx), cx.leftovers, None);
    for &index in candidates {
        match give(node, cx, |input, cx| attempt(index, input, cx)) {
            Ok(()) => best = best.into_iter().chain([(misfits(cx) + cx.leftovers.undeclared, index)]).min(),
            Err(error) if error.rule() == Rule::Depth => return Err(error),
            Err(_) => {}
        }
        cx.leftovers = leftovers;
        cx.tolerance.iter_mut().for_each(|tolerance| tolerance.misfits = before);
    }
    Ok(best.map(|(_, index)| index))
}

/// The branches for the JSON type of `node`. If it is an object with a tag, those that the tag selects.
fn candidates(union: &Union, node: &Node) -> Vec<usize> {
    let (branches, kinds) = (union.branches, Kind::KINDS[node.kind() as usize]);
    let mut of_its_kind: Vec<usize> = (0..branches.len()).filter(|&index| branches[index].kinds.meets(kinds)).collect();
    if let Some(tag) = union.tag.and_then(|key| node.get(key)) {
        of_its_kind.retain(|&index| branches[index].tags.iter().any(|value| equal(value, tag)));
        return of_its_kind;
    }
    if !matches!(node, Node::Object(_)) {
        return of_its_kind;
    }
    let structs: Vec<Vec<Option<&Record>>> =
        of_its_kind.iter().map(|&index| records(branches[index].shape(), MAX_NESTING)).collect();
    // With one struct to choose from, nothing is a tag.
    if structs.iter().flatten().count() < 2 {
        return of_its_kind;
    }
    let tag = tag(structs.iter().flatten().flatten().copied()).and_then(|key| Some((key, node.get(key)?)));
    let selects = |record: &Option<&Record>| {
        let (key, value) = tag?;
        accepts(record.as_ref()?.members.iter().find(|member| member.key == key)?, value)
    };
    let with = |test: &dyn Fn(&Option<&Record>) -> bool| -> Vec<usize> {
        of_its_kind
            .iter()
            .zip(&structs)
            .filter(|(_, records)| records.iter().any(test))
            .map(|(&index, _)| index)
            .collect()
    };
    let selected = with(&|record| selects(record) == Some(true));
    if !selected.is_empty() {
        return selected;
    }
    // An object that has none of a struct's members is not that struct.
    let shares_a_member = |record: &Record| record.members.iter().any(|member| node.get(member.key).is_some());
    with(&|record| selects(record).is_none() && record.is_none_or(shares_a_member))
}

/// The structs that a branch may be, with `None` for any other type of object.
fn records(shape: Shape, nesting: usize) -> Vec<Option<&'static Record>> {
    match shape.form {
        Form::Record(record) => vec![Some(record)],
        Form::Union(union) if nesting > 0 => {
            let objects = union.branches.iter().filter(|branch| branch.kinds.meets(Kind::KINDS[Kind::Object as usize]));
            objects.flat_map(|branch| records(branch.shape(), nesting - 1)).collect()
        }
        _ => vec![None],
    }
}

/// The member that has listed values in the most of `records`, if it has in two.
fn tag<'r>(records: impl Iterator<Item = &'r Record>) -> Option<&'static str> {
    let mut counts: Vec<(&'static str, usize)> = Vec::new();
    for member in records.flat_map(|record| record.members) {
        // A constant is more of a tag than a list of values, such as `status` has.
        let weight = match (member.role, member.shape.map(|shape| shape().form)) {
            (Role::Constant(_), _) | (_, Some(Form::Strings([_]))) => 2,
            (_, Some(Form::Strings(_))) => 1,
            _ => continue,
        };
        match counts.iter_mut().find(|(key, _)| *key == member.key) {
            Some((_, count)) => *count += weight,
            None => counts.push((member.key, weight)),
        }
    }
    counts.into_iter().rev().filter(|&(_, count)| count > 2).max_by_key(|&(_, count)| count).map(|(key, _)| key)
}

/// Whether `value` is one of the member's listed values, if it has any.
fn accepts(member: &Member, value: &Node) -> Option<bool> {
    match (member.role, member.shape.map(|shape| shape().form)) {
        (Role::Constant(constant), _) => Some(equal(value, constant)),
        (_, Some(Form::Strings(listed))) => Some(value.as_str().is_some_and(|text| listed.contains(&text))),
        _ => None,
    }
}
