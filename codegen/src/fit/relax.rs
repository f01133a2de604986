//! The least edit of one subschema that meets a need.

use serde_json::{Map, Value, json};

use super::departures::Need;
use crate::load::{fragment, is_structural};
use crate::schema::{Kinds, equal};

type Schema = Map<String, Value>;

/// How a subschema says what JSON types it allows.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    JsonSchema,
    /// In which `required` cannot be empty.
    Draft4,
    /// It has one `type`, and this flag for null.
    Flagged(&'static str),
    Kubernetes,
}

/// Edits `schema`, which is at `pointer`, for the `values` that have `need`, and says why. `None` if there is no such edit.
pub(super) fn relax(
    schema: &mut Schema,
    dialect: Dialect,
    pointer: &str,
    need: &Need,
    values: &[&Value],
) -> Option<String> {
    Some(match need {
        Need::Type => {
            let names = type_names(values);
            for name in &names {
                allow_type(schema, dialect, name);
            }
            format!("{} is allowed", names.join(" or "))
        }
        Need::Value => {
            let added = add_values(schema, values)?;
            format!("{} is added to the values", added.join(", "))
        }
        Need::Bound("format") if schema.get("format")? == "int32" && values.iter().all(|value| value.is_i64()) => {
            schema.insert("format".to_owned(), "int64".into());
            "`int32` is widened to `int64`".to_owned()
        }
        Need::Bound(keyword @ "format") | Need::Without(keyword) => {
            schema.shift_remove(*keyword)?;
            let companions: &[&str] = match *keyword {
                "contains" => &["minContains", "maxContains"],
                "x-kubernetes-list-type" => &["x-kubernetes-list-map-keys"],
                _ => &[],
            };
            schema.retain(|key, _| !companions.contains(&key.as_str()));
            format!("`{keyword}` is dropped")
        }
        Need::Bound(keyword) => loosen(schema, keyword, values)?,
        Need::Optional(name) => {
            make_optional(schema, dialect, name)?;
            format!("`{name}` is no longer required")
        }
        Need::Independent(keyword, trigger, name) => {
            remove_name(schema.get_mut(*keyword)?.as_object_mut()?, trigger, name, true)?;
            format!("`{trigger}` no longer needs `{name}`")
        }
        Need::Member(name) => {
            let members = schema.entry("properties").or_insert_with(|| json!({})).as_object_mut()?;
            members.insert(name.clone(), of_types(dialect, values).into());
            format!("`{name}` is declared")
        }
        Need::Items(keyword) => {
            schema.insert((*keyword).to_owned(), of_types(dialect, values).into());
            "more items are allowed".to_owned()
        }
        Need::Branch(keyword, tag) => add_tags(schema, pointer, keyword, tag, values)?,
        Need::SeveralBranches if !schema.contains_key("anyOf") => {
            let branches = schema.shift_remove("oneOf")?;
            schema.insert("anyOf".to_owned(), branches);
            "more than one branch may match".to_owned()
        }
        Need::SeveralBranches | Need::Impossible => return None,
    })
}

pub(super) fn asserts_nothing(schema: &Schema) -> bool {
    !schema.iter().any(|(key, value)| (is_structural(key) || key == "format") && *value != json!([]))
}

fn type_names(values: &[&Value]) -> Vec<&'static str> {
    let kinds = values.iter().fold(Kinds::NONE, |kinds, value| kinds | Kinds::of(*value));
    let kinds = if kinds.meets(Kinds::FRACTION | Kinds::WHOLE_FLOAT) { kinds | Kinds::NUMBER } else { kinds };
    kinds.parts().into_iter().map(|(_, name)| name).collect()
}

/// A schema for the JSON types of `values`.
fn of_types(dialect: Dialect, values: &[&Value]) -> Schema {
    let (names, mut schema) = (type_names(values), Schema::new());
    schema.insert("type".to_owned(), names.first().copied().into());
    names.iter().skip(1).for_each(|name| allow_type(&mut schema, dialect, name));
    schema
}

fn allow_type(schema: &mut Schema, dialect: Dialect, name: &str) {
    let flag = match dialect {
        Dialect::Flagged(flag) => Some(flag),
        Dialect::Kubernetes => Some("nullable"),
        Dialect::JsonSchema | Dialect::Draft4 => None,
    };
    if let (Some(flag), "null") = (flag, name) {
        schema.insert(flag.to_owned(), true.into());
        return;
    }
    let branch = json!({ "type": name });
    for keyword in ["anyOf", "oneOf"] {
        // A list whose branches name no type, such as one of `required` members, refuses none.
        let has_type = |it: &Value| {
            ["type", "$ref", "enum", "const", "allOf", "anyOf", "oneOf"].iter().any(|key| it.get(key).is_some())
        };
        if let Some(Value::Array(branches)) = schema.get_mut(keyword)
            && branches.iter().all(|other| has_type(other) && other["type"] != name)
        {
            branches.push(branch.clone());
        }
    }
    if !schema.contains_key("anyOf")
        && let Some(reference) = schema.shift_remove("$ref")
    {
        schema.insert("anyOf".to_owned(), json!([{ "$ref": reference }, branch]));
    }
    let mut names = match schema.get("type") {
        Some(Value::Array(names)) => names.clone(),
        Some(only) => vec![only.clone()],
        None => return,
    };
    names.retain(|other| other != name && (other != "integer" || name != "number"));
    names.push(name.into());
    if let [only] = &names[..] {
        schema.insert("type".to_owned(), only.clone());
    } else if dialect == Dialect::Kubernetes
        && names.len() == 2
        && names.contains(&json!("integer"))
        && names.contains(&json!("string"))
    {
        schema.shift_remove("type");
        schema.insert("x-kubernetes-int-or-string".to_owned(), true.into());
    } else if flag.is_some() && !schema.contains_key("anyOf") {
        schema.shift_remove("type");
        schema.insert("anyOf".to_owned(), names.into_iter().map(|name| json!({ "type": name })).collect());
    } else {
        schema.insert("type".to_owned(), names.into());
    }
}

/// Gives those that were new, as JSON.
fn add_values(schema: &mut Schema, values: &[&Value]) -> Option<Vec<String>> {
    if let Some(constant) = schema.shift_remove("const") {
        schema.insert("enum".to_owned(), json!([constant]));
    }
    let (listed, mut added) = (schema.get_mut("enum")?.as_array_mut()?, Vec::new());
    for &value in values {
        if !listed.iter().any(|other| equal(other, value)) {
            listed.push(value.clone());
            added.push(value.to_string());
        }
    }
    Some(added)
}

/// A document's own number may be private, so the new bound is the next power of ten, or zero.
fn loosen(schema: &mut Schema, keyword: &str, values: &[&Value]) -> Option<String> {
    let measure = |value: &&Value| match value {
        Value::String(text) => Some(text.chars().count() as f64),
        Value::Array(items) => Some(items.len() as f64),
        Value::Object(members) => Some(members.len() as f64),
        other => other.as_f64(),
    };
    let (is_upper, measures) = (keyword.to_lowercase().contains("max"), values.iter().filter_map(measure));
    let powers = (0..=15).map(|exponent| 10_i64.pow(exponent));
    let steps = powers.clone().rev().map(|power| -power).chain([0]).chain(powers);
    let bound = match is_upper {
        true => measures.reduce(f64::max).and_then(|most| steps.into_iter().find(|&step| step as f64 >= most)),
        false => measures.reduce(f64::min).and_then(|least| steps.rev().find(|&step| step as f64 <= least)),
    };
    let (inclusive, exclusive) = match keyword {
        "minimum" | "exclusiveMinimum" => ("minimum", "exclusiveMinimum"),
        "maximum" | "exclusiveMaximum" => ("maximum", "exclusiveMaximum"),
        count => (count, count),
    };
    schema.get(keyword)?;
    if inclusive != exclusive {
        schema.shift_remove(exclusive);
    }
    match bound.filter(|&bound| bound != 0 || is_upper || inclusive != exclusive) {
        Some(bound) => {
            schema.insert(inclusive.to_owned(), bound.into());
            Some(format!("`{inclusive}` is now {bound}"))
        }
        None => {
            schema.shift_remove(inclusive);
            Some(format!("`{keyword}` is dropped"))
        }
    }
}

fn make_optional(schema: &mut Schema, dialect: Dialect, name: &str) -> Option<()> {
    let drops_empty = matches!(dialect, Dialect::Draft4 | Dialect::Flagged(_));
    // Draft 3 has the flag on the member, and `--lenient` reads it.
    remove_name(schema, "required", name, drops_empty).or_else(|| {
        let member = schema.get_mut("properties")?.get_mut(name)?.as_object_mut()?;
        member.get("required")?.as_bool()?;
        member.shift_remove("required").map(drop)
    })
}

/// Takes `name` out of the list under `key`.
fn remove_name(holder: &mut Schema, key: &str, name: &str, drops_empty: bool) -> Option<()> {
    let names = holder.get_mut(key)?.as_array_mut().filter(|names| names.iter().any(|other| other == name))?;
    names.retain(|other| other != name);
    if names.is_empty() && drops_empty {
        holder.shift_remove(key);
    }
    Some(())
}

/// A new tag gets a branch of its own, since it means none of the others. Among a parent's children it selects the parent.
fn add_tags(schema: &mut Schema, pointer: &str, keyword: &str, tag: &str, values: &[&Value]) -> Option<String> {
    let mut tags: Vec<&Value> = values.to_vec();
    tags.sort_by_cached_key(|value| value.to_string());
    tags.dedup();
    for &value in &tags {
        if let Some(Value::Array(branches)) = schema.get_mut(keyword) {
            branches.push(json!({ "type": "object", "required": [tag], "properties": { tag: { "enum": [value] } } }));
        } else {
            let mapping =
                schema.get_mut("discriminator")?.as_object_mut()?.entry("mapping").or_insert_with(|| json!({}));
            let key = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            mapping.as_object_mut()?.insert(key, fragment(pointer).into());
        }
    }
    Some(format!("`{tag}` may be {}", tags.iter().map(|value| value.to_string()).collect::<Vec<_>>().join(", ")))
}
