//! Keywords that are written as another draft has them, and slips that leave no doubt of what was meant.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::Subschema;
use crate::config::Draft;
use crate::schema::{ByValue, Num};

/// Each inclusive bound, and its exclusive twin.
pub(super) const BOUNDS: [(&str, &str); 2] = [("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")];

#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength", "minItems",
    "maxItems", "minProperties", "maxProperties",
];

type HasType = fn(&Value) -> bool;

/// Keywords that decide no verdict, and what the value of each has to be.
const ANNOTATIONS: [(&str, HasType); 8] = [
    ("title", Value::is_string),
    ("description", Value::is_string),
    ("$comment", Value::is_string),
    ("format", Value::is_string),
    ("examples", Value::is_array),
    ("deprecated", Value::is_boolean),
    ("readOnly", Value::is_boolean),
    ("writeOnly", Value::is_boolean),
];

/// The keywords whose value authors take from elsewhere by a `$ref`, which bundlers allow and no draft does.
pub(in crate::load) const REFERABLE: [&str; 3] = ["properties", "enum", "required"];

/// The reference that stands for the `value` of one of [`REFERABLE`]. A member that is named `$ref` has a schema.
pub(in crate::load) fn misplaced_reference(value: &Value) -> Option<&str> {
    value["$ref"].as_str()
}

pub(super) fn repair(schema: &mut Subschema<'_>) {
    slips(schema);
    for (inclusive, exclusive) in BOUNDS {
        if schema.reading.draft == Draft::Draft4 {
            bound_as_flag(schema, inclusive, exclusive);
        } else if flag_as_bound(schema, inclusive, exclusive) {
            schema.warn(exclusive, format_args!("a boolean `{exclusive}` is a flag on `{inclusive}`, as in draft 4"));
        }
    }
    tuple(schema);
    later_keywords(schema);
}

/// Rewrites draft 4's boolean `exclusive` as later drafts have it. False if there is none.
pub(super) fn flag_as_bound(schema: &mut Subschema<'_>, inclusive: &str, exclusive: &str) -> bool {
    let Some(flag) = schema.take_if(exclusive, Value::is_boolean) else { return false };
    if let Some(limit) = schema.take_if(inclusive, |limit| flag == true && limit.is_number()) {
        schema.set(exclusive, limit);
    }
    true
}

fn bound_as_flag(schema: &mut Subschema<'_>, inclusive: &str, exclusive: &str) {
    let number = |value: &Value| Num::from_json(value.as_number()?).ok();
    if let Some(limit) = schema.take_if(exclusive, Value::is_number) {
        let (other, this) = (number(schema.get(inclusive)), number(&limit));
        if other.is_none() || if inclusive == "minimum" { this >= other } else { this <= other } {
            schema.set(inclusive, limit);
            schema.set(exclusive, true);
        }
        schema.warn(exclusive, format_args!("a number as `{exclusive}` is a bound of its own, as from draft 6 on"));
    } else if !schema.has(inclusive) && schema.take_if(exclusive, Value::is_boolean).is_some() {
        schema.warn(exclusive, format_args!("`{exclusive}` is ignored, since there is no `{inclusive}`"));
    }
}

fn tuple(schema: &mut Subschema<'_>) {
    let (old, new) = (["items", "additionalItems"], ["prefixItems", "items"]);
    let is_latest = schema.reading.draft == Draft::Draft2020_12;
    let ([list, rest], [to_list, to_rest]) = if is_latest { (old, new) } else { (new, old) };
    let Some(prefix) = schema.take_if(list, Value::is_array) else { return };
    let others = schema.take(rest);
    schema.keywords.extend(others.map(|others| (to_rest.to_owned(), others)));
    if prefix != json!([]) {
        schema.set(to_list, prefix);
    }
    let draft = if is_latest { "before 2020-12" } else { "in 2020-12" };
    schema.warn(list, format_args!("a list as `{list}` gives the items by position, as {draft}"));
}

/// Those that the older drafts can say in other words.
fn later_keywords(schema: &mut Subschema<'_>) {
    let draft = schema.reading.draft;
    if let Some(value) = schema.take_if("const", |_| draft == Draft::Draft4) {
        schema.add("enum", json!([value]));
        schema.warn("const", "draft 6's `const` is read as an `enum` of one value");
    }
    for keyword in ["dependentRequired", "dependentSchemas"] {
        if let Some(entries) = schema.take_if(keyword, |entries| draft <= Draft::Draft7 && entries.is_object()) {
            schema.add("dependencies", entries);
            schema.warn(keyword, format_args!("draft 2019-09's `{keyword}` is read as `dependencies`"));
        }
    }
}

fn slips(schema: &mut Subschema<'_>) {
    for keyword in NUMBERS {
        if let Some(number) = schema.get(keyword).as_str().and_then(|text| text.parse::<serde_json::Number>().ok()) {
            schema.set(keyword, number);
            schema.warn(keyword, format_args!("the string in `{keyword}` is read as a number"));
        }
    }
    drop_bad_annotations(schema);
    // The catalog puts it there, since it may be in another file.
    for keyword in REFERABLE {
        if misplaced_reference(schema.get(keyword)).is_some() {
            schema.warn(keyword, format_args!("the `$ref` in `{keyword}` is read as what it refers to"));
        }
    }
    for keyword in ["required", "enum", "type"] {
        if drop_repeats(schema, keyword) {
            schema.warn(keyword, format_args!("what `{keyword}` lists twice is read once"));
        }
    }
    let draft = schema.reading.draft;
    if schema.take_if("required", |names| draft == Draft::Draft4 && *names == json!([])).is_some() {
        schema.warn("required", "an empty `required` requires nothing, as from draft 6 on");
    }
    let fragment = schema.get("$id").as_str().and_then(|id| id.strip_prefix('#')).filter(|it| !it.is_empty());
    if let Some(fragment) = fragment.filter(|_| draft >= Draft::Draft2019_09).map(str::to_owned) {
        schema.take("$id");
        if !fragment.contains('/') {
            schema.set("$anchor", fragment);
        }
        schema.warn("$id", "an `$id` that is a fragment only names its subschema, as up to draft 7");
    }
    // That of a file has been seen to already.
    let is_inner = !schema.origin.pointer.is_empty();
    if schema.take_if("$schema", |uri| is_inner && uri.as_str().and_then(Draft::from_uri).is_none()).is_some() {
        schema.warn("$schema", format_args!("this `$schema` names no supported draft, so draft {draft} still holds"));
    }
}

pub(super) fn drop_bad_annotations(schema: &mut Subschema<'_>) {
    for (keyword, is_sound) in ANNOTATIONS {
        if schema.take_if(keyword, |value| !is_sound(value)).is_some() {
            schema.warn(keyword, format_args!("`{keyword}` is ignored, since its value has the wrong type"));
        }
    }
}

/// False if the list under `keyword` had none.
pub(super) fn drop_repeats(schema: &mut Subschema<'_>, keyword: &str) -> bool {
    let Some(Value::Array(list)) = schema.keywords.get_mut(keyword) else { return false };
    let before = list.len();
    *list = without_repeats(list.drain(..));
    list.len() < before
}

pub(super) fn without_repeats(values: impl Iterator<Item = Value>) -> Vec<Value> {
    let (values, mut seen) = (Vec::from_iter(values), HashSet::new());
    values.iter().filter(|&value| seen.insert(ByValue(value))).cloned().collect()
}
