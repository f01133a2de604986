//! The rules that read `oldSelf`. Each value is paired with the one that it replaces, by name or by its list's keys.

use std::collections::HashMap;

use super::judge::check;
use super::rule::CelRule;
use super::structure::{CelType, Structure};
use super::table::Cel;
use super::values::{Shown, present_members};
use crate::error::{Error, within};
use crate::shape::Literal;
use crate::value::{ByValue, Data, View};

/// Checks the resource `new`, which replaces `old` or else is created.
pub fn validate_transition(table: &Cel, index: usize, new: &dyn Data, old: Option<&dyn Data>) -> Result<(), Error> {
    walk(table.at(index)?, new, old)
}

fn walk(structure: &Structure, new: &dyn Data, old: Option<&dyn Data>) -> Result<(), Error> {
    let is_null = |value: &dyn Data| matches!(value.view(), View::Null);
    if is_null(new) {
        return Ok(());
    }
    let old = old.filter(|&old| !is_null(old));
    let applies = |rule: &&CelRule| (old.is_some() || rule.optional_old_self) && rule.is_transition();
    let rules: Vec<&CelRule> = structure.rules.iter().filter(applies).collect();
    if !rules.is_empty() {
        let (after, before) = (Shown::of(new, structure)?, old.map(|old| Shown::of(old, structure)).transpose()?);
        rules.into_iter().try_for_each(|rule| check(rule, &after, before.as_ref()))?;
    }
    match (&structure.cel_type, new.view()) {
        (CelType::Object { .. } | CelType::Map(_), View::Object(_)) => {
            let before = old.into_iter().flat_map(|old| present_members(old, structure));
            let before: HashMap<&str, &dyn Data> = before.map(|member| (member.name, member.value)).collect();
            for member in present_members(new, structure) {
                if let Some(inner) = member.structure {
                    within(member.name, walk(inner, member.value, before.get(member.name).copied()))?;
                }
            }
        }
        // In any other list nothing tells which old item a new one replaces, and the server allows no such rule.
        (CelType::List { items, keys: Some(keys) }, View::Array(array)) if !keys.is_empty() => {
            let mut before = HashMap::new();
            if let Some(View::Array(old)) = old.map(Data::view) {
                before.extend(old.iter().map(|item| (identity(item, items, keys), item)));
            }
            for (index, item) in array.iter().enumerate() {
                let old = before.get(&identity(item, items, keys)).copied();
                walk(items, item, old).map_err(|error| error.at_index(index))?;
            }
        }
        _ => {}
    }
    Ok(())
}

/// The values of an item's `keys`.
fn identity<'v>(item: &'v dyn Data, structure: &'v Structure, keys: &[String]) -> Vec<ByValue<'v>> {
    let members = present_members(item, structure);
    let value = |key: &String| members.iter().find(|it| it.name == key).map_or(&Literal::Null as _, |it| it.value);
    keys.iter().map(value).map(ByValue).collect()
}
