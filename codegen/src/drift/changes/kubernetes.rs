//! Changes to what the API server does with a resource beyond its schema: CEL rules, and the pruning of unknown members.

use serde_json::Value;

use super::walk::{Pair, Values, Walk};
use super::{Class, quoted};
use crate::load::ContainerKind;
use crate::schema::{CEL_RULES, Origin};

const PRESERVE: &str = "x-kubernetes-preserve-unknown-fields";

/// False if `keyword` is about neither.
pub(super) fn compare(walk: &mut Walk<'_>, pair: &Pair, keyword: &str, old: &Values<'_>, new: &Values<'_>) -> bool {
    match keyword {
        CEL_RULES => cel_rules(walk, pair, old, new),
        PRESERVE => pruning(walk, pair, old, new),
        _ => return false,
    }
    true
}

fn cel_rules(walk: &mut Walk<'_>, pair: &Pair, old: &Values<'_>, new: &Values<'_>) {
    let (before, after, subject) = (listed(old), listed(new), &pair.subject);
    // The rest of an entry only words the error.
    let is_same_rule = |a: &Value, b: &Value| {
        a["rule"] == b["rule"] && (a["optionalOldSelf"] == true) == (b["optionalOldSelf"] == true)
    };
    let mut lost: Vec<&Value> = before.iter().map(|&(entry, _)| entry).collect();
    lost.retain(|entry| !after.iter().any(|(later, _)| is_same_rule(later, entry)));
    for (entry, origin) in after.iter().filter(|(entry, _)| before.iter().all(|(earlier, _)| earlier != entry)) {
        let rule = quoted(&entry["rule"]);
        if before.iter().any(|(earlier, _)| is_same_rule(earlier, entry)) {
            walk.note(Class::Annotation, origin.clone(), format!("the CEL rule {rule} has another message"));
            continue;
        }
        // A rule that was edited mostly keeps its message.
        let message = match lost.iter().position(|earlier| earlier["message"] == entry["message"]) {
            Some(index) => {
                format!("{subject} has a changed CEL rule: {} is now {rule}", quoted(&lost.remove(index)["rule"]))
            }
            None => format!("{subject} has a new CEL rule: {rule}"),
        };
        walk.note(Class::Behaviour, origin.clone(), message);
    }
    for entry in lost {
        let message = format!("{subject} has lost the CEL rule {}", quoted(&entry["rule"]));
        walk.note(Class::Harmless, pair.fallback.child(CEL_RULES), message);
    }
}

/// The items of all the lists, each with its place.
fn listed<'g>(lists: &Values<'g>) -> Vec<(&'g Value, Origin)> {
    let mut found = Vec::new();
    for &(list, origin) in lists {
        let items = list.as_array().into_iter().flatten().enumerate();
        found.extend(items.map(|(index, item)| (item, origin.child(CEL_RULES).child(index))));
    }
    found
}

fn pruning(walk: &mut Walk<'_>, pair: &Pair, old: &Values<'_>, new: &Values<'_>) {
    let (class, verb) = match [old, new].map(|values| values.iter().any(|&(value, _)| value == true)) {
        [true, false] => (Class::Behaviour, "is gone, so the API server prunes"),
        [false, true] => (Class::Harmless, "is new, so the API server keeps"),
        _ => return,
    };
    let message = format!("`{PRESERVE}` {verb} the undeclared members of {}", pair.subject);
    walk.note(class, pair.fallback.child(PRESERVE), message);
}

/// Whether the API server drops the members that the new version of this object does not declare.
pub(super) fn prunes(walk: &Walk<'_>, pair: &Pair) -> bool {
    let schema = walk.graph.source(&pair.fallback);
    // A branch of an `anyOf` declares nothing, and may not have a `type`. The server knows `metadata` by itself.
    walk.container == Some(ContainerKind::Crd)
        && schema.get("type").is_some()
        && !pair.fallback.pointer.ends_with("/openAPIV3Schema/properties/metadata")
        && schema[PRESERVE] != true
        && schema.get("additionalProperties").is_none()
}
