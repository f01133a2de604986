//! The API server fills in a resource's defaults before it judges it. The types keep a document as it is written, so
//! the rules are rewritten to give the same verdict on that.
//!
//! With `type: {default: IP}`, an absent `type` meets `required: [type]`, and fails a branch with `type: {enum: [Host]}`.

use serde_json::Value;

use super::catalog::Catalog;
use crate::schema::{Graph, Keyword, NodeId, RuleId};

/// Rewrites `node`, and `with_branches` the subschemas that its `anyOf`, `oneOf`, `allOf` and `not` apply to its value.
pub(super) fn rewrite(graph: &mut Graph, catalog: &mut Catalog<'_>, node: NodeId, with_branches: bool) {
    let Some(origin) = &graph[node].origin else { return };
    let declared = defaults_of(catalog.value(origin));
    if declared.is_null() {
        return;
    }
    require(graph, catalog, node, &declared, Vec::new());
    if !with_branches {
        return;
    }
    for rule in graph[node].rules.clone() {
        for branch in branches(graph, rule) {
            rewrite_branch(graph, catalog, branch, &declared);
        }
    }
}

/// A copy of `schema` with only its defaults and the way to them, or null if it has none.
fn defaults_of(schema: &Value) -> Value {
    let properties = schema["properties"].as_object().into_iter().flatten();
    let properties = properties.map(|(name, member)| (name.clone(), defaults_of(member)));
    let properties: serde_json::Map<_, _> = properties.filter(|(_, member)| !member.is_null()).collect();
    let items = schema.get("items").map_or(Value::Null, defaults_of);
    if properties.is_empty() && items.is_null() && schema["default"].is_null() {
        return Value::Null;
    }
    serde_json::json!({ "default": schema["default"], "properties": properties, "items": items })
}

/// A CRD has no `$ref`, and one that has could lead in a circle.
fn branches(graph: &Graph, rule: RuleId) -> Vec<NodeId> {
    match graph.rules[rule.0].source {
        Some((_, "allOf" | "anyOf" | "oneOf" | "not")) => graph[rule].in_place(),
        _ => Vec::new(),
    }
}

fn rewrite_branch(graph: &mut Graph, catalog: &mut Catalog<'_>, node: NodeId, declared: &Value) {
    if declared.is_null() {
        return;
    }
    let mut refused_defaults = Vec::new();
    for rule in graph[node].rules.clone() {
        for branch in branches(graph, rule) {
            rewrite_branch(graph, catalog, branch, declared);
        }
        match &*graph.keyword(rule) {
            &Keyword::Items { rest, .. } => rewrite_branch(graph, catalog, rest, &declared["items"]),
            Keyword::Members(members) => {
                for (name, &member) in &members.named {
                    let declared = &declared["properties"][name];
                    rewrite_branch(graph, catalog, member, declared);
                    if !declared["default"].is_null() && !graph.accepts(member, &declared["default"]) {
                        refused_defaults.push(name.clone());
                    }
                }
            }
            _ => {}
        }
    }
    require(graph, catalog, node, declared, refused_defaults);
}

/// Has `node` require `names`, and no other member that has a default. The embedded schema has to say the same.
fn require(graph: &mut Graph, catalog: &mut Catalog<'_>, node: NodeId, declared: &Value, mut names: Vec<String>) {
    let stated = graph[node].rules.iter().find_map(|&rule| match &graph[rule] {
        Keyword::Required(names) => Some((rule, names.clone())),
        _ => None,
    });
    let (old_rule, before) = stated.unzip();
    let before = before.unwrap_or_default();
    names.extend(before.iter().filter(|&name| declared["properties"][name]["default"].is_null()).cloned());
    let schema = graph[node].origin.as_ref().filter(|_| names != before).and_then(|origin| catalog.edit(origin));
    let Some(Value::Object(schema)) = schema else { return };
    graph.nodes[node.0].rules.retain(|&rule| Some(rule) != old_rule);
    if names.is_empty() {
        schema.shift_remove("required");
        return;
    }
    schema.insert("required".to_owned(), names.clone().into());
    graph.add_rule(node, Keyword::Required(names), (node, "required"));
}
