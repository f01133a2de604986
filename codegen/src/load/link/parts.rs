//! Which subschemas a schema is made of.

use indexmap::IndexSet;
use serde_json::Value;

use crate::config::Draft;
use crate::document::parent;
use crate::load::catalog::Catalog;
use crate::load::keywords::subschemas;
use crate::load::translate::is_or_null;
use crate::schema::Origin;

/// How many references and `allOf`s are followed in a row. `loops` refuses a chain before it is this long.
pub(super) const MAX_DEPTH: usize = 300;

/// Where the `$ref` of the subschema at `origin` leads.
pub(super) fn target(catalog: &mut Catalog<'_>, origin: &Origin) -> Option<Origin> {
    let reference = catalog.value(origin)["$ref"].as_str()?.to_owned();
    catalog.follow_quietly(origin, "$ref", &reference)
}

/// Up to draft 7 a `$ref` hides its siblings.
pub(super) fn is_only_a_reference(catalog: &Catalog<'_>, origin: &Origin) -> bool {
    catalog.value(origin)["$ref"].is_string() && catalog.resources.of(origin).dialect.draft <= Draft::Draft7
}

pub(super) fn has_members(schema: &Value) -> bool {
    schema.get("properties").is_some() || schema.get("required").is_some()
}

/// The schema that `origin` is another name for, or else itself.
pub(super) fn unaliased(catalog: &mut Catalog<'_>, origin: &Origin) -> Origin {
    let mut last = origin.clone();
    for _ in 0..MAX_DEPTH {
        if has_members(catalog.value(&last)) && !is_only_a_reference(catalog, &last) {
            break;
        }
        let Some(next) = target(catalog, &last) else { break };
        last = next;
    }
    last
}

/// The items of the list at `list`.
pub(super) fn items(catalog: &Catalog<'_>, list: &Origin) -> Vec<Origin> {
    (0..catalog.value(list).as_array().map_or(0, Vec::len)).map(|index| list.child(index)).collect()
}

/// The subschemas that are written directly in the one at `origin` and have an effect there.
pub(super) fn inner(catalog: &Catalog<'_>, origin: &Origin) -> Vec<Origin> {
    if is_only_a_reference(catalog, origin) {
        return Vec::new();
    }
    let found = subschemas(catalog.value(origin), catalog.resources.of(origin).dialect.draft);
    let applied = found.into_iter().filter(|&(_, _, is_definition)| !is_definition);
    applied.map(|(path, ..)| Origin { file: origin.file, pointer: format!("{}{path}", origin.pointer) }).collect()
}

/// Where `nullable` has moved the `allOf` or `oneOf` of the subschema at `origin`. A lone reference under that `allOf`
/// does not count: it means "this or null", and extends nothing.
pub(super) fn nullable_part(catalog: &Catalog<'_>, origin: &Origin) -> Option<Origin> {
    let schema = catalog.value(origin);
    let moved = &schema["anyOf"][0];
    let extends = moved["allOf"]
        .as_array()
        .is_some_and(|all| has_members(schema) || all.len() > 1 || all.iter().any(has_members));
    (is_or_null(schema) && (extends || moved.get("oneOf").is_some())).then(|| origin.child("anyOf").child(0))
}

/// The schema that lists `origin` under `keyword`.
pub(super) fn lister(catalog: &Catalog<'_>, origin: &Origin, keyword: &str) -> Option<Origin> {
    let list = Origin { file: origin.file, pointer: parent(&origin.pointer).to_owned() };
    let pointer = list.pointer.strip_suffix(keyword)?.strip_suffix('/')?.to_owned();
    catalog.value(&list).is_array().then_some(Origin { file: origin.file, pointer })
}

/// The outermost schema that `origin` is written in as a part.
pub(super) fn whole(catalog: &Catalog<'_>, origin: &Origin) -> Origin {
    let nullable = lister(catalog, origin, "anyOf").filter(|it| nullable_part(catalog, it).as_ref() == Some(origin));
    match lister(catalog, origin, "allOf").or(nullable) {
        Some(outer) => whole(catalog, &outer),
        None => origin.clone(),
    }
}

/// The parts that are written directly in the subschema at `origin`.
fn listed_parts(catalog: &Catalog<'_>, origin: &Origin) -> Vec<Origin> {
    if is_only_a_reference(catalog, origin) {
        return Vec::new();
    }
    let mut parts = items(catalog, &origin.child("allOf"));
    parts.extend(nullable_part(catalog, origin));
    parts
}

/// `origin`, and its parts that are written in it at any depth.
pub(super) fn inline_parts(catalog: &Catalog<'_>, origin: &Origin) -> Vec<Origin> {
    let listed = listed_parts(catalog, origin).into_iter().flat_map(|part| inline_parts(catalog, &part));
    [origin.clone()].into_iter().chain(listed).collect()
}

/// `origin`, and all that it leads to by `$ref` and `allOf`, the nearest first.
pub(super) fn parts(catalog: &mut Catalog<'_>, origin: &Origin) -> IndexSet<Origin> {
    let (mut parts, mut next) = (IndexSet::from([origin.clone()]), 0);
    for _ in 0..MAX_DEPTH {
        let level = next..parts.len();
        if level.is_empty() {
            break;
        }
        next = level.end;
        for index in level {
            let part = parts[index].clone();
            parts.extend(listed_parts(catalog, &part));
            parts.extend(target(catalog, &part));
        }
    }
    parts
}

/// The `oneOf` and `anyOf` of the subschema at `origin`.
pub(super) fn unions(catalog: &Catalog<'_>, origin: &Origin) -> Vec<Origin> {
    if is_only_a_reference(catalog, origin) {
        return Vec::new();
    }
    let keywords: &[&str] = if nullable_part(catalog, origin).is_some() { &["oneOf"] } else { &["oneOf", "anyOf"] };
    let schema = catalog.value(origin);
    keywords.iter().filter(|&&keyword| schema[keyword].is_array()).map(|keyword| origin.child(keyword)).collect()
}

/// The names that the subschemas `parts` list under `required`.
pub(super) fn required<'o>(catalog: &Catalog<'_>, parts: impl IntoIterator<Item = &'o Origin>) -> IndexSet<String> {
    let stating = parts.into_iter().filter(|part| !is_only_a_reference(catalog, part));
    let names = stating.filter_map(|part| catalog.value(part)["required"].as_array()).flatten();
    names.filter_map(Value::as_str).map(str::to_owned).collect()
}

/// Whether one of `parts` declares the member `name` with `flag`, such as `readOnly`.
pub(super) fn is_flagged(catalog: &mut Catalog<'_>, parts: &IndexSet<Origin>, name: &str, flag: &str) -> bool {
    let declaring = parts.iter().filter(|part| catalog.value(part)["properties"].get(name).is_some());
    let members: Vec<Origin> = declaring.map(|part| part.child("properties").child(name)).collect();
    members.iter().any(|member| has_flag(catalog, member, flag))
}

/// Whether the schema at `origin` has `flag`, or is the schema that has it or null.
pub(super) fn has_flag(catalog: &mut Catalog<'_>, origin: &Origin, flag: &str) -> bool {
    let mut stating = parts(catalog, origin);
    for list in unions(catalog, origin) {
        let mut branches = items(catalog, &list);
        branches.retain(|branch| catalog.value(branch)["type"] != "null");
        if let [only] = &branches[..] {
            stating.extend(parts(catalog, only));
        }
    }
    stating.iter().any(|part| catalog.value(part)[flag] == true)
}
