//! A reference to a parent with a discriminator means the union of its children, unless it is there to extend it.

use indexmap::IndexMap;
use serde_json::Value;

use super::lineage::{Lineage, target, unaliased};
use crate::document::parent;
use crate::load::catalog::Catalog;
use crate::schema::Origin;

/// Points the `$ref` at `origin` at the one that it means. False if it does already.
pub(super) fn redirect(
    catalog: &mut Catalog<'_>,
    lineage: &Lineage,
    unions: &IndexMap<Origin, Origin>,
    origin: &Origin,
) -> bool {
    let Some(direct) = target(catalog, origin) else { return false };
    let meant = if extends(catalog, lineage, unions, origin) {
        // An alias of the parent leads to the union, or soon will.
        let end = unaliased(catalog, &direct);
        let holder = Origin { file: end.file, pointer: parent(&end.pointer).to_owned() };
        if unions.get(&holder) == Some(&end) { Some(holder) } else { unions.contains_key(&end).then_some(end) }
    } else {
        unions.get(&direct).cloned()
    };
    let Some(meant) = meant.filter(|meant| *meant != direct) else { return false };
    let reference = catalog.reference(origin, &meant);
    catalog.edit(&origin.child("$ref")).map(|written| *written = reference.into()).is_some()
}

/// Whether `origin` is a base of a child, and not a reference with a description beside it.
fn extends(catalog: &Catalog<'_>, lineage: &Lineage, unions: &IndexMap<Origin, Origin>, origin: &Origin) -> bool {
    let has_members = |schema: &Value| ["properties", "required"].iter().any(|&keyword| schema.get(keyword).is_some());
    let above = |pointer: &str| Origin { file: origin.file, pointer: parent(pointer).to_owned() };
    let Some(whole) = Some(parent(&origin.pointer)).filter(|list| list.ends_with("/allOf")).map(above) else {
        // From 3.1 on a `$ref` may have the members beside it.
        return has_members(catalog.value(origin));
    };
    let parts = catalog.value(&whole)["allOf"].as_array().map_or(&[][..], Vec::as_slice);
    lineage.is_component(&whole)
        || unions.get(&above(&whole.pointer)) == Some(&whole)
        || has_members(catalog.value(&whole))
        || parts.iter().filter(|part| has_members(part) || part.get("$ref").is_some()).count() > 1
}
