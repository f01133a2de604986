//! Equal subschemas share a type, which is declared at the first place and has an alias at each other. Which place
//! comes first makes no difference to a program. Whether two places share a type does.

use std::collections::HashMap;

use crate::drift::api::Api;
use crate::drift::api::model::{Kind, MAX_ALIASES, Surface, Ty};

/// Reports the names that were one type and are now two, and those that were two and are now one.
pub(super) fn parted_and_joined(api: &mut Api, old: &Surface, new: &Surface) {
    // For each declared type, the first of its names that both versions have.
    let (mut first_in_old, mut first_in_new) = (HashMap::new(), HashMap::new());
    let spell = |surface: &Surface, name: &str| surface.spell(&Ty::Generated(name.to_owned()));
    for name in old.types.keys().filter(|name| new.types.contains_key(*name)) {
        let was_with = *first_in_old.entry(old.original(name)).or_insert(name);
        if spell(new, name) != spell(new, was_with) {
            api.note_outside_id(name, &format!("was the same type as `{was_with}`, and is now another"));
        }
        let is_with = *first_in_new.entry(new.original(name)).or_insert(name);
        if spell(old, name) != spell(old, is_with) {
            api.note_outside_id(
                name,
                &format!("is now the same type as `{is_with}`, so they cannot each implement a trait"),
            );
        }
    }
}

/// Whether a program can still use the type that `was` written as the one that `is`.
pub(super) fn is_same_type(old: &Surface, new: &Surface, was: &Ty, is: &Ty) -> bool {
    old.spell(was) == new.spell(is) || has_only_moved(old, new, was, is, MAX_ALIASES)
}

fn has_only_moved(old: &Surface, new: &Surface, was: &Ty, is: &Ty, depth: usize) -> bool {
    let is_marker = |path: &str| path.starts_with("rule::") || path.contains("::rule::");
    let inner = |was, is| depth > 0 && has_only_moved(old, new, was, is, depth - 1);
    match (was, is) {
        (Ty::Other(was, old_arguments), Ty::Other(is, arguments)) => {
            (was == is || is_marker(was) && is_marker(is))
                && old_arguments.len() == arguments.len()
                && old_arguments.iter().zip(arguments).all(|(was, is)| inner(was, is))
        }
        (Ty::Generated(name), _) => {
            let [Some(before), Some(after)] = [old, new].map(|surface| surface.types.get(surface.original(name)))
            else {
                return false;
            };
            let is_alike = match (before.aliased(), after.aliased()) {
                (Some(was), Some(is)) => inner(was, is),
                // Their members are compared under that name.
                _ => before.kind != Kind::Alias && after.kind != Kind::Alias,
            };
            is_alike && new.spell(was) == new.spell(is)
        }
        (Ty::Other(..), Ty::Generated(_)) => false,
    }
}
