//! Draft 3's keywords, which authors go on writing under any `$schema`.

use serde_json::{Value, json};

use super::Subschema;

pub(super) fn repair(schema: &mut Subschema<'_>) {
    required(schema);
    extends(schema);
    types(schema);
    if let Some(divisor) = schema.take_if("divisibleBy", Value::is_number) {
        schema.add("multipleOf", divisor);
        schema.warn("divisibleBy", "draft 3's `divisibleBy` is read as `multipleOf`");
    }
    let dependencies = schema.keywords.get_mut("dependencies").and_then(Value::as_object_mut).into_iter().flatten();
    let lone =
        dependencies.filter(|(_, needed)| needed.is_string()).map(|(_, needed)| *needed = json!([needed.take()]));
    if lone.count() > 0 {
        schema.warn("dependencies", "a name in `dependencies` is read as a list of that name, as in draft 3");
    }
}

fn required(schema: &mut Subschema<'_>) {
    // That of a property has been taken by the schema above.
    if schema.take_if("required", Value::is_boolean).is_some() {
        schema.warn("required", "draft 3's boolean `required` is ignored here, since this schema is not a property");
    }
    let properties = schema.keywords.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten();
    let flags = properties.filter_map(|(name, property)| {
        let flag = property.get("required")?.as_bool()?;
        property.as_object_mut()?.shift_remove("required");
        Some((name.clone(), flag))
    });
    let flags: Vec<(String, bool)> = flags.collect();
    for (name, is_required) in &flags {
        let meaning = if *is_required { "required" } else { "optional" };
        let at = schema.origin.child("properties").child(name).child("required");
        schema.warn_at(at, format_args!("draft 3's boolean `required` makes `{name}` {meaning}"), None);
    }
    let names: Vec<Value> = flags.into_iter().filter(|(_, flag)| *flag).map(|(name, _)| name.into()).collect();
    if !names.is_empty()
        && let Value::Array(listed) = schema.keywords.entry("required").or_insert_with(|| json!([]))
    {
        *listed = super::drafts::without_repeats(listed.drain(..).chain(names));
    }
}

fn extends(schema: &mut Subschema<'_>) {
    let is_base = |base: &Value| base.is_object() || base.is_string();
    let Some(bases) = schema.take_if("extends", |bases| one_or_more(bases).iter().all(is_base)) else { return };
    for base in one_or_more(&bases) {
        schema.push("allOf", if base.is_string() { json!({ "$ref": base }) } else { base.clone() });
    }
    schema.warn("extends", "draft 3's `extends` is read as `allOf`");
}

/// `type` and `disallow` may name `any`, and list schemas among the names.
fn types(schema: &mut Subschema<'_>) {
    let branches = |types: &Value| -> Vec<Value> {
        let branch = |item: &Value| match item {
            Value::String(name) if name == "any" => json!({}),
            Value::String(_) => json!({ "type": item }),
            _ => item.clone(),
        };
        one_or_more(types).iter().map(branch).collect()
    };
    if schema.take_if("type", |types| one_or_more(types).contains(&json!("any"))).is_some() {
        schema.warn("type", "draft 3's type `any` allows every type");
    } else if let Some(types) =
        schema.take_if("type", |it| it.as_array().is_some_and(|it| it.iter().any(Value::is_object)))
    {
        schema.add("anyOf", branches(&types).into());
        schema.warn("type", "draft 3's `type` that lists schemas is read as `anyOf`");
    }
    let is_listing = |types: &Value| types.is_string() || types.as_array().is_some_and(|list| !list.is_empty());
    if let Some(types) = schema.take_if("disallow", is_listing) {
        schema.add("not", json!({ "anyOf": branches(&types) }));
        schema.warn("disallow", "draft 3's `disallow` is read as `not`");
    }
}

fn one_or_more(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}
