//! A required member that is `readOnly` is required in responses only, and one that is `writeOnly` in requests.

use serde_json::Value;

use super::lineage::{member_parts, parts};
use crate::config::Direction;
use crate::document::parent;
use crate::load::catalog::Catalog;
use crate::schema::Origin;

/// Takes out of the `required` at `origin` what `direction` does not require. False if that is nothing.
pub(super) fn relax(catalog: &mut Catalog<'_>, origin: &Origin, direction: Direction) -> bool {
    let Some(names) = catalog.value(origin)["required"].as_array().cloned() else { return false };
    let flags: &[&str] = match direction {
        Direction::Request => &["readOnly"],
        Direction::Response => &["writeOnly"],
        Direction::Both => &["readOnly", "writeOnly"],
    };
    // The member may be declared by another part of the same `allOf`.
    let mut whole = origin.clone();
    while parent(&whole.pointer).ends_with("/allOf") {
        whole.pointer.truncate(parent(parent(&whole.pointer)).len());
    }
    let parts = parts(catalog, &whole);
    let mut is_required = |name: &Value| {
        let member = member_parts(catalog, &parts, name.as_str().unwrap_or_default());
        !member.iter().any(|part| flags.iter().any(|&flag| catalog.value(part)[flag] == true))
    };
    let kept: Vec<Value> = names.iter().filter(|name| is_required(name)).cloned().collect();
    kept.len() < names.len() && catalog.edit(&origin.child("required")).map(|names| *names = kept.into()).is_some()
}
