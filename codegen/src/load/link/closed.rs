//! Closed schemas that extend one another by `allOf`, as the tools of .NET write them.
//!
//! Each part refuses the members of the others. `--lenient` opens the parts and closes the whole.

use std::collections::HashSet;

use indexmap::IndexSet;
use serde_json::{Map, Value, json};

use super::copies::{add_rule, keep, place, redirect, shallow_copy};
use super::parts::{MAX_DEPTH, inline_parts, is_only_a_reference, parts, target, whole};
use crate::load::catalog::Catalog;
use crate::load::family::Family;
use crate::pattern::{MAX_PATTERN, Pattern};
use crate::schema::Origin;

const CLOSING: [&str; 2] = ["additionalProperties", "unevaluatedProperties"];

/// The label of a schema's copy that allows other members.
const OPEN: &str = "open";

/// False if none of the schemas that were `reached` needed it.
pub(super) fn repair(catalog: &mut Catalog<'_>, reached: &[Origin]) -> bool {
    if !reached.iter().any(|origin| closing(catalog, origin).is_some()) {
        return false;
    }
    let mut repairs = Repairs::default();
    for origin in reached {
        if catalog.family(origin.file) != Family::Kubernetes && whole(catalog, origin) == *origin {
            repairs.visit(catalog, origin, 0);
        }
    }
    repairs.is_changed
}

#[derive(Default)]
struct Repairs {
    seen: HashSet<Origin>,
    /// The open copies so far.
    copies: HashSet<Origin>,
    is_changed: bool,
}

impl Repairs {
    /// Bases come first, so that a schema which adds nothing to one needs no repair of its own.
    fn visit(&mut self, catalog: &mut Catalog<'_>, origin: &Origin, depth: usize) {
        if depth > MAX_DEPTH || !self.seen.insert(origin.clone()) {
            return;
        }
        let own = inline_parts(catalog, origin);
        let bases: Vec<Origin> = own.iter().filter_map(|part| target(catalog, part)).collect();
        for base in &bases {
            self.visit(catalog, base, depth + 1);
        }
        if own.len() == 1 && (bases.is_empty() || is_only_a_reference(catalog, origin)) {
            return;
        }
        let all = parts(catalog, origin);
        let members = declared(catalog, &all, "properties");
        let Some(name) = all.iter().find_map(|part| refused(catalog, part, &members)) else { return };
        let message = format!("a closed part of this schema refuses `{name}`, so the whole is closed in its place");
        catalog.remark(origin.clone(), message);
        self.close_the_whole(catalog, &own, &all);
        self.is_changed = true;
    }

    /// `own` are the parts that are written in the whole, which is the first.
    fn close_the_whole(&mut self, catalog: &mut Catalog<'_>, own: &[Origin], all: &IndexSet<Origin>) {
        let closure = if all.iter().any(|part| closing(catalog, part) == Some("unevaluatedProperties")) {
            None
        } else {
            let anything = |keyword| -> Map<String, Value> {
                declared(catalog, all, keyword).into_iter().map(|name| (name, json!({}))).collect()
            };
            let (named, patterns) = (anything("properties"), anything("patternProperties"));
            Some(json!({ "properties": named, "patternProperties": patterns, "additionalProperties": false }))
        };
        let mut bases = IndexSet::new();
        for part in own {
            let Some(base) = target(catalog, part) else { continue };
            bases.extend(parts(catalog, &base));
            if catalog.value(&base).is_object() && !self.copies.contains(&base) {
                redirect(catalog, part, &place(&base, OPEN));
            }
        }
        bases.retain(|base| catalog.value(base).is_object() && !self.copies.contains(base));
        for base in &bases {
            if !self.copies.insert(place(base, OPEN)) {
                continue;
            }
            let mut copy = shallow_copy(catalog, base, |it| if bases.contains(&it) { place(&it, OPEN) } else { it });
            open(&mut copy);
            keep_deprecations(catalog.value(base), &mut copy);
            keep(catalog, base, OPEN, copy);
        }
        for part in own {
            catalog.edit(part).into_iter().for_each(open);
        }
        match (closure, catalog.edit(&own[0])) {
            (Some(closure), _) => add_rule(catalog, &own[0], closure),
            (None, Some(Value::Object(schema))) => {
                drop(schema.insert("unevaluatedProperties".to_owned(), json!(false)))
            }
            (None, _) => {}
        }
    }
}

/// The keyword by which the subschema at `origin` refuses other members.
fn closing(catalog: &Catalog<'_>, origin: &Origin) -> Option<&'static str> {
    let schema = catalog.value(origin);
    let keyword = CLOSING.into_iter().find(|&keyword| schema[keyword] == false)?;
    (catalog.resources.of(origin).dialect.has(keyword) && !is_only_a_reference(catalog, origin)).then_some(keyword)
}

/// The keys that `parts` have under `keyword`, but for those that they forbid.
fn declared(catalog: &Catalog<'_>, parts: &IndexSet<Origin>, keyword: &str) -> IndexSet<String> {
    let stating = parts.iter().filter(|part| !is_only_a_reference(catalog, part));
    let entries = stating.filter_map(|part| catalog.value(part)[keyword].as_object()).flatten();
    entries.filter(|&(_, member)| member != false).map(|(name, _)| name.clone()).collect()
}

/// The first of `members` that the subschema at `origin` is closed to.
fn refused(catalog: &mut Catalog<'_>, origin: &Origin, members: &IndexSet<String>) -> Option<String> {
    let seen = match closing(catalog, origin)? {
        "additionalProperties" => IndexSet::from([origin.clone()]),
        _ => parts(catalog, origin),
    };
    let (named, sources) = (declared(catalog, &seen, "properties"), declared(catalog, &seen, "patternProperties"));
    let sources = sources.iter().filter(|source| source.len() <= MAX_PATTERN);
    let patterns: Vec<Pattern> = sources.filter_map(|source| Pattern::new(source).ok()).collect();
    let is_matched = |name: &str| patterns.iter().any(|it| !it.never_gives_up() || it.is_match(name));
    members.iter().find(|&name| !named.contains(name) && !is_matched(name)).cloned()
}

fn open(schema: &mut Value) {
    if let Value::Object(keywords) = schema {
        keywords.retain(|keyword, value| !CLOSING.contains(&keyword.as_str()) || *value != false);
    }
}

/// A member that is a reference has its target's docs, and is not deprecated by that.
fn keep_deprecations(schema: &Value, copy: &mut Value) {
    for (name, member) in copy.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten() {
        if schema["properties"][name]["deprecated"] == true {
            member["deprecated"] = true.into();
        }
    }
}
