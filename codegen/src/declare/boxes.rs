//! Asks typify where the boxes go that give a recursive type a size.
//!
//! typify cannot see through `Nullable<T>` and the runtime's other wrappers, so it is shown only which type contains
//! which.

use std::collections::{HashMap, HashSet};

use schemars::schema::Schema;
use typify::{TypeDetails, TypeSpace};

use super::definition::{member_key, object, reference, type_key};
use super::failed;
use crate::error::Problem;
use crate::lower::{File, Item, Member, groups};
use crate::plan::TypeId;

pub(super) fn box_recursion(file: &mut File) -> Result<(), Problem> {
    let items: HashMap<TypeId, &Item> = file.items().map(|item| (item.id, item)).collect();
    let contained = |id| items[&id].members().iter().filter_map(|member| member.stored?.contains).collect();
    // For each type on a cycle, the members that are on it too.
    let mut recursive: indexmap::IndexMap<String, (TypeId, Vec<Member<'_>>)> = indexmap::IndexMap::new();
    for group in groups(file.items().map(|item| item.id), &contained) {
        for &id in &group {
            let mut members = items[&id].members();
            members.retain(|member| contains(member).is_some_and(|inner| group.binary_search(&inner).is_ok()));
            recursive.extend((!members.is_empty()).then(|| (type_key(id), (id, members))));
        }
    }
    let mut space = TypeSpace::default();
    space.add_ref_types(recursive.iter().map(|(key, (_, members))| (key, outline(members)))).map_err(failed)?;

    let mut boxed: HashSet<(TypeId, TypeId)> = HashSet::new();
    for declared in space.iter_types() {
        let (TypeDetails::Struct(fields), Some((owner, members))) =
            (declared.details(), recursive.get(&declared.name()))
        else {
            continue;
        };
        let chosen = members.iter().zip(fields.properties()).filter(|(_, (_, ty))| is_boxed(&space, ty));
        boxed.extend(chosen.filter_map(|(member, _)| Some((*owner, member.stored?.id))));
    }
    // Two members of one type are boxed alike, whatever typify makes of each.
    for item in file.items_mut() {
        let owner = item.id;
        item.stored_mut().into_iter().for_each(|stored| stored.boxed = boxed.contains(&(owner, stored.id)));
    }
    Ok(())
}

fn contains(member: &Member<'_>) -> Option<TypeId> {
    member.stored?.contains
}

/// A struct with a field for each of `members`.
fn outline(members: &[Member<'_>]) -> Schema {
    object(members.iter().enumerate().filter_map(|(index, member)| {
        Some((member_key(index), reference(&type_key(contains(member)?)), !member.is_optional))
    }))
}

/// typify may put the box outside an `Option` or inside it.
fn is_boxed(space: &TypeSpace, ty: &typify::TypeId) -> bool {
    space.get_type(ty).is_ok_and(|ty| match ty.details() {
        TypeDetails::Box(_) => true,
        TypeDetails::Option(inner) => is_boxed(space, &inner),
        _ => false,
    })
}
