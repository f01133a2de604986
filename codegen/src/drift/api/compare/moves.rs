//! Finds the types that are gone from one path, and are declared alike at a new one.

use std::collections::HashMap;

use crate::drift::api::model::{Surface, Ty};

/// From each such old path to the new.
pub(super) fn between<'s>(old: &'s Surface, new: &'s Surface) -> HashMap<&'s str, &'s str> {
    let mut came: HashMap<String, Vec<&str>> = HashMap::new();
    for name in new.types.keys().filter(|name| !old.types.contains_key(*name)) {
        came.entry(outline(new, name)).or_default().push(name);
    }
    let mut moves = HashMap::new();
    for name in old.types.keys().filter(|name| !new.types.contains_key(*name)) {
        let Some(alike) = came.get_mut(&outline(old, name)) else { continue };
        // Of several, the one whose path ends most like the old one's, and on a tie the first.
        let likeness = |other: &str| name.chars().rev().zip(other.chars().rev()).take_while(|(a, b)| a == b).count();
        if let Some(index) = (0..alike.len()).rev().max_by_key(|&index| likeness(alike[index])) {
            moves.insert(name.as_str(), alike.remove(index));
        }
    }
    moves
}

/// The members of a type, without the paths of other generated types, which may have moved with it.
fn outline(surface: &Surface, name: &str) -> String {
    let Some((public, _)) = surface.under(name) else { return name.to_owned() };
    let members = public
        .members
        .iter()
        .map(|(member, it)| format!("{member}: {}, ", it.ty.as_ref().map(blurred).unwrap_or_default()));
    format!("{} {}", public.kind as u8, members.collect::<String>())
}

fn blurred(ty: &Ty) -> String {
    match ty {
        Ty::Other(path, arguments) if !path.contains("rule::") => {
            format!("{path}<{}>", arguments.iter().map(blurred).collect::<Vec<_>>().join(", "))
        }
        _ => "_".to_owned(),
    }
}
