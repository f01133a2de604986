//! A reference to a parent with a discriminator means the union of its children, unless it is there to extend it.

use indexmap::IndexMap;
use serde_json::Value;

use super::survey::Survey;
use crate::load::catalog::Catalog;
use crate::load::link::copies::redirect;
use crate::load::link::parts::{
    has_members, inline_parts, is_only_a_reference, nullable_part, target, unaliased, whole,
};
use crate::schema::Origin;

/// Points each `$ref` at the one that it means. `unions` has the union of each parent.
pub(super) fn redirect_all(catalog: &mut Catalog<'_>, survey: &Survey, unions: &IndexMap<Origin, Origin>) {
    let mut changes = Vec::new();
    for origin in &survey.reached {
        let Some(direct) = target(catalog, origin) else { continue };
        // An alias of the parent will lead to the union.
        let parent = unaliased(catalog, &direct);
        let Some(union) = unions.get(&parent) else { continue };
        if extends(catalog, survey, origin) || is_own_branch(catalog, survey, origin, &parent) {
            changes.push((origin, parent));
        } else if direct == parent {
            changes.push((origin, union.clone()));
        }
    }
    for (origin, meant) in changes {
        redirect(catalog, origin, &meant);
    }
}

/// Whether `origin` is a base of a child, and not a reference with a description beside it.
fn extends(catalog: &Catalog<'_>, survey: &Survey, origin: &Origin) -> bool {
    let whole = whole(catalog, origin);
    if whole == *origin {
        // From 3.1 on a `$ref` may have the members beside it.
        return has_members(catalog.value(origin)) && !is_only_a_reference(catalog, origin);
    }
    let adds = |schema: &Value| has_members(schema) || schema.get("$ref").is_some();
    let is_child = survey.lineage.is_component(&whole) || survey.is_mapped(&whole);
    is_child
        || nullable_part(catalog, &whole).is_some()
        || inline_parts(catalog, &whole).iter().filter(|part| adds(catalog.value(part))).count() > 1
}

/// Whether `origin` is a branch of `parent`'s own list, or a part of one.
fn is_own_branch(catalog: &Catalog<'_>, survey: &Survey, origin: &Origin, parent: &Origin) -> bool {
    let branch = whole(catalog, origin);
    let list = Origin { file: branch.file, pointer: crate::document::parent(&branch.pointer).to_owned() };
    survey.discriminators.get(parent).is_some_and(|it| it.list == Some(list))
}
