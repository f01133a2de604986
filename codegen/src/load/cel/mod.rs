//! Compiles the CEL rules of a CRD, and reports those for which the API server would refuse it.

mod types;

use std::collections::HashMap;
use std::rc::Rc;

use exactify_runtime::__private::cel::{CelRule, CelType, Structure, field_path, judge};
use serde_json::Value;

use self::types::{Wanted, check};
use super::catalog::Catalog;
use crate::document::{child, parent, segments};
use crate::schema::{CEL_RULES, CelRules, Graph, Hop, Keyword, Kinds, NodeId, Origin};

const HELP: &str = "mend the rule, or leave all rules out with `--cel=false`";

pub(super) fn add_rules(graph: &mut Graph, catalog: &mut Catalog<'_>, places: &[(NodeId, Origin)]) {
    let nodes: HashMap<&Origin, NodeId> = places.iter().map(|(node, origin)| (origin, *node)).collect();
    for &(node, ref origin) in places {
        if graph[node].notes.unenforced.is_empty() {
            continue;
        }
        let file = catalog.value_of(origin.file);
        let Some(structure) = Structure::at(&file, &origin.pointer) else { continue };
        let position = position(&file, &origin.pointer);
        for (index, rule) in structure.rules.iter().enumerate() {
            if let Err((member, message)) = compile(rule, &structure, position) {
                catalog.report(&origin.child(CEL_RULES).child(index).child(member), message, HELP);
            }
        }
        let texts = |are_transitions: bool| -> Vec<String> {
            let rules = structure.rules.iter().filter(|rule| rule.is_transition() == are_transitions);
            rules.map(|it| it.rule.one_line()).collect()
        };
        let (rules, notes) = (texts(false), &mut graph.nodes[node.0].notes);
        (notes.unenforced, notes.transitions) = (Vec::new(), texts(true));
        if rules.is_empty() {
            continue;
        }
        let (holder, path) = holder(graph, &nodes, node, origin).unwrap_or((node, Vec::new()));
        let keyword = Keyword::Cel(CelRules {
            origin: origin.clone(),
            path,
            rules,
            meaning: without_descriptions(catalog.value(origin).clone()).to_string().into(),
            judge: Rc::new(move |value| judge(&structure, value, false, &mut Err).is_ok()),
        });
        graph.add_rule(holder, keyword, (node, CEL_RULES));
    }
}

/// The struct that checks the rules of `node`, and the way down from it, unless `node` has a type of its own.
///
/// So a `String` or a `Vec` stays one when its CRD gains a rule or loses one.
fn holder(
    graph: &Graph,
    nodes: &HashMap<&Origin, NodeId>,
    node: NodeId,
    origin: &Origin,
) -> Option<(NodeId, Vec<Hop>)> {
    let (mut node, mut pointer, mut path) = (node, origin.pointer.as_str(), Vec::new());
    while !has_own_type(graph, node) {
        let last = segments(pointer).last()?;
        let at = |pointer: &str| nodes.get(&Origin { file: origin.file, pointer: pointer.to_owned() }).copied();
        // A member may be called `items`, but `properties` is no subschema.
        let (hop, outer) = match (at(parent(pointer)), last.as_str()) {
            (Some(_), "items") => (Hop::EachItem, parent(pointer)),
            (Some(_), _) => (Hop::EachMember, parent(pointer)),
            (None, _) => (Hop::Member(last), parent(pointer).strip_suffix("/properties")?),
        };
        path.insert(0, hop);
        (node, pointer) = (at(outer)?, outer);
    }
    Some((node, path))
}

/// Whether it gets a struct, an enum or a checked alias whatever its CEL rules are.
fn has_own_type(graph: &Graph, node: NodeId) -> bool {
    let kinds = graph.kinds(node);
    let is_named = |keyword: &Keyword| match keyword {
        Keyword::Members(members) => !members.named.is_empty(),
        Keyword::Minimum(_) | Keyword::Maximum(_) => kinds.meets(Kinds::FRACTION),
        Keyword::Types(_) => kinds.meets(Kinds::STRING) && kinds.meets(Kinds::INTEGER),
        Keyword::MinLength(_) | Keyword::MaxLength(_) | Keyword::Format(_) | Keyword::Cel(_) => false,
        Keyword::Items { .. } | Keyword::MinItems(_) | Keyword::MaxItems(_) | Keyword::UniqueItems => false,
        _ => true,
    };
    graph[node].rules.iter().any(|&rule| is_named(&graph[rule]))
}

/// Where a subschema is in its resource.
#[derive(Clone, Copy, PartialEq)]
enum Position {
    /// Its value can be paired with the one that an update replaces.
    Paired,
    /// It is in a list that has no keys.
    Unpaired,
    /// It is under a keyword such as `anyOf`.
    InLogic,
}

fn position(file: &Value, pointer: &str) -> Position {
    let Some((outside, inside)) = pointer.split_once("/openAPIV3Schema") else { return Position::Paired };
    let (mut at, mut position, mut path) = (format!("{outside}/openAPIV3Schema"), Position::Paired, segments(inside));
    while let Some(keyword) = path.next() {
        let is_keyed = file.pointer(&at).is_some_and(|schema| schema["x-kubernetes-list-type"] == "map");
        at = child(&at, &keyword);
        match keyword.as_str() {
            "properties" => at = child(&at, path.next().unwrap_or_default()),
            "items" if !is_keyed => position = Position::Unpaired,
            "items" | "additionalProperties" => {}
            _ => return Position::InLogic,
        }
    }
    position
}

/// An error has the member of the rule's entry that is at fault.
fn compile(rule: &CelRule, structure: &Structure, position: Position) -> Result<(), (&'static str, String)> {
    let refused = |cause: &str| Err(("rule", format!("the API server refuses this CEL rule: {cause}")));
    match position {
        Position::InLogic => return refused("it is under `allOf`, `anyOf`, `oneOf` or `not`"),
        Position::Unpaired if rule.is_transition() => return refused("it reads `oldSelf` in a list that has no keys"),
        _ => {}
    }
    let message = rule.message_expression.iter().map(|source| ("messageExpression", source, Wanted::Message));
    for (member, source, wanted) in [("rule", &rule.rule, Wanted::Verdict)].into_iter().chain(message) {
        let compiled = source.compiled().map_err(str::to_owned);
        compiled
            .and_then(|expression| check(&expression.tree, structure, rule.optional_old_self, wanted))
            .map_err(|cause| (member, format!("this CEL expression does not compile: {cause}")))?;
    }
    match field_path(&rule.field_path).and_then(|names| names.iter().try_fold(structure, |it, name| member(it, name))) {
        Some(_) => Ok(()),
        None => Err(("fieldPath", "this `fieldPath` leads to no member".to_owned())),
    }
}

fn member<'s>(structure: &'s Structure, name: &str) -> Option<&'s Structure> {
    match &structure.cel_type {
        CelType::Object { members, .. } => members.get(name),
        CelType::Map(values) => Some(values),
        _ => None,
    }
}

fn without_descriptions(mut schema: Value) -> Value {
    let Some(keywords) = schema.as_object_mut() else { return schema };
    keywords.shift_remove("description");
    for (keyword, value) in keywords {
        match (keyword.as_str(), value) {
            ("items" | "additionalProperties", inner) => *inner = without_descriptions(inner.take()),
            ("properties", Value::Object(members)) => {
                members.values_mut().for_each(|inner| *inner = without_descriptions(inner.take()));
            }
            _ => {}
        }
    }
    schema
}
