//! What a valid schema is allowed to say, but probably does not mean.

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value, json};

use super::MAX_PROBLEMS;
use super::catalog::Catalog;
use super::family::Family;
use super::keywords::{Holds, lookup, meant_by};
use super::translate::{TRY_LENIENT, pattern_help};
use super::used::Used;
use crate::config::Draft;
use crate::error::Problem;
use crate::pattern::Pattern;
use crate::schema::{CEL_RULES, Graph, Keyword, Kinds, Members, NodeId, Origin};

/// One subschema, as it is written and as it was read.
struct Subschema<'a> {
    graph: &'a Graph,
    node: NodeId,
    /// The subschema whose `anyOf` or `oneOf` lists it.
    union: Option<NodeId>,
    origin: &'a Origin,
    keywords: &'a Map<String, Value>,
    draft: Draft,
    family: Family,
}

/// What was said while the subschemas that are `used` were translated.
pub(super) fn of_translation(catalog: &mut Catalog<'_>, used: &Used<'_>) -> Vec<Problem> {
    let (mut warnings, mut seen) = (std::mem::take(&mut catalog.warnings), HashSet::new());
    let mut remarks = (catalog.remarks.iter())
        .filter(|it| used.covers(it.origin.file, &it.origin.pointer) && seen.insert((&it.origin, &it.message)));
    for remark in remarks.by_ref().take(MAX_PROBLEMS) {
        warnings.push(remark.help.iter().fold(catalog.problem(&remark.origin, &remark.message), Problem::help));
    }
    let more = remarks.count();
    warnings.extend((more > 0).then(|| Problem::new(format_args!("{more} more warnings like these are not shown"))));
    warnings
}

/// One warning for all the CEL rules outside a CRD. Inside one, only an option leaves them out.
fn unenforced(graph: &Graph, first: usize, catalog: &Catalog<'_>) -> Option<Problem> {
    let places =
        graph.nodes[first..].iter().filter_map(|node| Some((node.origin.as_ref()?, node.notes.unenforced.len())));
    let places = places.filter(|&(origin, count)| count > 0 && catalog.family(origin.file) != Family::Kubernetes);
    let (origin, _) = places.clone().next()?;
    let message = match places.map(|(_, count)| count).sum::<usize>() {
        1 => format!("1 CEL rule in `{CEL_RULES}` is not enforced"),
        count => format!("{count} CEL rules in `{CEL_RULES}` are not enforced"),
    };
    Some(
        graph
            .problem(&origin.child(CEL_RULES), message)
            .help("they have a meaning only in a CRD, so generate from that"),
    )
}

/// The warnings for the nodes from `first` on.
pub(super) fn find(graph: &Graph, first: usize, catalog: &Catalog<'_>) -> Vec<Problem> {
    let mut unions = HashMap::new();
    for rule in &graph.rules {
        if let (Keyword::Any(branches) | Keyword::One(branches), Some((node, _))) = (&*rule.keyword, rule.source) {
            unions.extend(branches.iter().map(|&branch| (branch, node)));
        }
    }
    let mut seen = HashSet::new();
    let is_users =
        |origin: &Origin| graph[origin.file].path.is_some() || !graph[origin.file].uri.contains("://json-schema.org/");
    let subschemas = graph.node_ids().skip(first).filter_map(|node| {
        let origin = graph[node].origin.as_ref().filter(|&origin| is_users(origin) && seen.insert(origin))?;
        let keywords = graph.source(origin).as_object()?;
        Some(Subschema {
            graph,
            node,
            union: unions.get(&node).copied(),
            origin,
            keywords,
            draft: catalog.resources.of(origin).dialect.draft,
            family: catalog.family(origin.file),
        })
    });
    let warnings = subschemas.flat_map(|subschema| subschema.warnings()).take(MAX_PROBLEMS);
    unenforced(graph, first, catalog).into_iter().chain(warnings).collect()
}

impl Subschema<'_> {
    fn warnings(&self) -> Vec<Problem> {
        let keywords = self.keywords.iter().filter_map(|(key, value)| {
            (self.misspelled(key))
                .or_else(|| self.of_another_dialect(key, value))
                .or_else(|| self.of_another_draft(key, value))
        });
        let others = [self.hidden_by_reference(), self.not_a_schema(), self.closed_to_a_member()].into_iter().flatten();
        self.bad_default()
            .into_iter()
            .chain(keywords)
            .chain(others)
            .chain(self.misread_patterns())
            .take(MAX_PROBLEMS)
            .collect()
    }

    fn at(&self, key: &str, message: impl std::fmt::Display) -> Problem {
        self.graph.problem(&self.origin.child(key), message)
    }

    fn dialect(&self) -> String {
        if self.family == Family::JsonSchema { format!("draft {}", self.draft) } else { self.family.to_string() }
    }

    fn accepts(&self, value: Value) -> bool {
        self.graph.accepts(self.node, &value)
    }

    fn has_rule(&self, is_wanted: impl Fn(&Keyword) -> bool) -> bool {
        self.graph.flatten(&[self.node]).into_iter().any(|rule| is_wanted(&self.graph[rule]))
    }

    fn bad_default(&self) -> Option<Problem> {
        let default = self.graph[self.node].notes.default.as_ref()?;
        (!self.graph.accepts(self.node, default))
            .then(|| self.at("default", "this `default` is not valid for its own schema, so it gets no accessor"))
    }

    fn misspelled(&self, key: &str) -> Option<Problem> {
        let known =
            meant_by(key).filter(|&known| !self.keywords.contains_key(known) || known.eq_ignore_ascii_case(key))?;
        Some(self.at(key, format_args!("`{key}` is not a keyword, and has no effect: did you mean `{known}`?")))
    }

    /// A member that one part of an `allOf` declares and another is closed to, unless a base has that fault already.
    fn closed_to_a_member(&self) -> Option<Problem> {
        let graph = self.graph;
        let mut bases =
            graph[self.node].rules.iter().filter(|&&rule| matches!(graph[rule], Keyword::All(_))).peekable();
        bases.peek()?;
        let name = refused_member(graph, self.node)?;
        if bases.flat_map(|&rule| graph[rule].in_place()).any(|base| refused_member(graph, base).is_some()) {
            return None;
        }
        let message = format!("`{name}` is always refused here: one part declares it, and another is closed to it");
        let help = format!("remove `additionalProperties: false` from the parts, {TRY_LENIENT}");
        Some(graph.problem(self.origin, message).help(help))
    }

    fn not_a_schema(&self) -> Option<Problem> {
        let is_keyword = |key: &String| {
            key.starts_with('$') || lookup(key).is_some() || ["title", "description", "format"].contains(&&**key)
        };
        let message = "this has no keyword of JSON Schema, so it accepts anything: is it a document, and not a schema?";
        let is_a_file = self.origin.pointer.is_empty() && self.family == Family::JsonSchema;
        (is_a_file && !self.keywords.is_empty() && !self.keywords.keys().any(is_keyword))
            .then(|| self.graph.problem(self.origin, message))
    }

    /// A keyword of OpenAPI, Kubernetes or draft 3, unless the others beside it say the same.
    fn of_another_dialect(&self, key: &str, value: &Value) -> Option<Problem> {
        const INT_OR_STRING: &str = r#"write `"type": ["integer", "string"]`"#;
        let refuses_null =
            || [Some(self.node), self.union].into_iter().flatten().all(|node| !self.graph.accepts(node, &Value::Null));
        let (dialect, cure) = match (key, value) {
            ("nullable", Value::Bool(true)) if self.family == Family::Kubernetes && refuses_null() => {
                let message =
                    "null is still refused here: `nullable` adds it to a `type` beside it, and to nothing else";
                return Some(self.at(key, message).help(format_args!("have `enum` list null, {TRY_LENIENT}")));
            }
            (_, _) if self.family == Family::Kubernetes && key.starts_with("x-kubernetes-") => return None,
            ("nullable" | "x-nullable", Value::Bool(true)) if refuses_null() => (
                if key == "nullable" { "OpenAPI 3.0" } else { "Swagger 2.0" },
                r#"to accept null, add "null" to `type` and null to any `enum`, or write `"anyOf": [{…}, {"type": "null"}]`"#,
            ),
            ("x-kubernetes-int-or-string", Value::Bool(true)) if !self.is_integer_or_string() => {
                ("Kubernetes", INT_OR_STRING)
            }
            ("format", _)
                if value == "int-or-string" && self.family != Family::Kubernetes && !self.is_integer_or_string() =>
            {
                let message = "the format `int-or-string` belongs to Kubernetes, and has no effect in JSON Schema";
                return Some(self.at(key, message).help(format_args!("{INT_OR_STRING}, {TRY_LENIENT}")));
            }
            ("x-kubernetes-list-type", _) if value == "set" && !self.has_rule(|rule| *rule == Keyword::UniqueItems) => {
                ("Kubernetes", r#"write `"uniqueItems": true`"#)
            }
            ("x-kubernetes-list-type", _)
                if value == "map" && !self.has_rule(|it| matches!(it, Keyword::UniqueBy(_))) =>
            {
                ("Kubernetes", "check the keys in your own code")
            }
            ("extends", Value::Object(_) | Value::Array(_) | Value::String(_)) if !is_vacuous(value) => {
                ("draft 3", r#"write `"allOf": [{"$ref": "…"}]`"#)
            }
            ("disallow", Value::Array(_) | Value::String(_)) if !is_vacuous(value) => {
                ("draft 3", r#"write `"not": {"type": …}`"#)
            }
            ("divisibleBy", Value::Number(_)) if !self.keywords.contains_key("multipleOf") => {
                ("draft 3", "write `multipleOf`")
            }
            _ => return None,
        };
        let message = format!("`{key}` belongs to {dialect}, and has no effect in {}", self.dialect());
        Some(self.at(key, message).help(format_args!("{cure}, {TRY_LENIENT}")))
    }

    /// Whether it refuses the other types, and no `type` rules out one of these two.
    fn is_integer_or_string(&self) -> bool {
        let narrows = |rule: &Keyword| matches!(rule, Keyword::Types(kinds) if !kinds.meets(Kinds::INTEGER) || !kinds.meets(Kinds::STRING));
        !self.has_rule(narrows) && ![json!(true), json!({}), json!([])].into_iter().any(|value| self.accepts(value))
    }

    /// A keyword that this draft does not have, where it would have refused something.
    fn of_another_draft(&self, key: &str, value: &Value) -> Option<Problem> {
        let entry = lookup(key).filter(|entry| !entry.is_in(self.draft))?;
        let has = |name: &str| self.keywords.get(name).is_some_and(|value| !is_vacuous(value));
        let cure = match key {
            "const" if self.keywords.get("enum") == Some(&json!([value])) => return None,
            "const" => "write an `enum` of that one value",
            "contains" => r#"write `"not": {"type": "array", "items": {"not": …}}`"#,
            "if" if has("then") || has("else") => "write an `anyOf` of the two cases",
            _ if is_vacuous(value) => return None,
            "minContains" | "maxContains" if self.keywords.contains_key("contains") => {
                "count the items in your own code"
            }
            "prefixItems" => "write the list under `items`, and the schema of further items under `additionalItems`",
            "additionalItems" if has("prefixItems") && !self.keywords.contains_key("items") => "write `items`",
            "unevaluatedItems" => "write `additionalItems`, beside the list of all the items",
            "unevaluatedProperties" if !self.keywords.contains_key("additionalProperties") => {
                "write `additionalProperties`, beside `properties` that name all the members"
            }
            "propertyNames" if *value != json!({ "type": "string" }) => {
                r#"write `patternProperties` with `"additionalProperties": false`"#
            }
            "dependentRequired" | "dependentSchemas" => "write `dependencies`",
            "$recursiveRef" | "$dynamicRef" => "write `$ref`",
            _ => return None,
        };
        let draft = if self.draft < entry.since { entry.since } else { entry.until };
        let message = format!("`{key}` belongs to draft {draft}, and has no effect in {}", self.dialect());
        let help = match key {
            "const" | "prefixItems" | "dependentRequired" | "dependentSchemas" => format!("{cure}, {TRY_LENIENT}"),
            _ => format!("{cure}, or name draft {draft} in `$schema`"),
        };
        Some(self.at(key, message).help(help))
    }

    /// Up to draft 7 a `$ref` hides the keywords beside it. A `type` there nearly always repeats the target's.
    fn hidden_by_reference(&self) -> Option<Problem> {
        let target = self
            .graph
            .forwards_to(self.node)
            .filter(|_| self.draft <= Draft::Draft7 && self.keywords.contains_key("$ref"))?;
        let target = self.graph.source(self.graph[target].origin.as_ref()?);
        let is_lost = |&(key, value): &(&String, &Value)| {
            let asserts = lookup(key).is_some_and(|entry| entry.is_in(self.draft) && entry.holds != Holds::Definitions);
            let allows_all = match key.as_str() {
                "const" | "not" | "minimum" => false,
                "uniqueItems" => value == false,
                _ => is_vacuous(value) || key.starts_with("min") && value == 0,
            };
            asserts && !["$ref", "type"].contains(&&**key) && !allows_all && target.get(key) != Some(value)
        };
        let lost: Vec<&str> = self.keywords.iter().filter(is_lost).map(|(key, _)| key.as_str()).collect();
        let message = format!("beside `$ref`, {} ignores `{}`", self.dialect(), lost.join("`, `"));
        Some(self.at(lost.first()?, message).help(r#"move the reference into `"allOf": [{"$ref": "…"}]`"#))
    }

    fn misread_patterns(&self) -> impl Iterator<Item = Problem> {
        let patterns = self.graph[self.node].rules.iter().flat_map(|&rule| -> Vec<(&Pattern, Origin)> {
            match &self.graph[rule] {
                Keyword::Pattern(pattern) => vec![(pattern, self.origin.child("pattern"))],
                Keyword::Members(members) => (members.patterns.iter())
                    .map(|(pattern, _)| (pattern, self.origin.child("patternProperties").child(pattern.source())))
                    .collect(),
                _ => Vec::new(),
            }
        });
        patterns.flat_map(move |(pattern, at)| {
            let help = move || pattern_help(pattern.source(), "write it as ECMA-262 does");
            pattern.misreadings().into_iter().map(move |message| self.graph.problem(&at, message).help(help()))
        })
    }
}

/// The first member that `node` declares, and that its `additionalProperties: false` in another part refuses.
fn refused_member(graph: &Graph, node: NodeId) -> Option<&String> {
    let is_false = |node: NodeId| graph[node].origin.as_ref().is_some_and(|origin| graph.source(origin) == false);
    let rules = graph.flatten(&[node]).into_iter();
    let parts: Vec<&Members> = rules
        .filter_map(|rule| if let Keyword::Members(members) = &graph[rule] { Some(members) } else { None })
        .collect();
    if parts.len() < 2 {
        return None;
    }
    parts.iter().filter(|part| is_false(part.rest)).find_map(|closed| {
        let is_matched = |name: &str| closed.patterns.iter().any(|(it, _)| !it.never_gives_up() || it.is_match(name));
        let mut declared = parts.iter().flat_map(|part| &part.named);
        let refused =
            declared.find(|&(name, &it)| !closed.named.contains_key(name) && !is_matched(name) && !is_false(it));
        refused.map(|(name, _)| name)
    })
}

/// Whether a keyword with this value asks for nothing.
fn is_vacuous(value: &Value) -> bool {
    value == true || value.as_object().is_some_and(Map::is_empty) || value.as_array().is_some_and(Vec::is_empty)
}
