//! Picks the shape for one type, by the JSON types that its rules allow.

mod array;
mod cases;
mod dispatch;
mod facets;
mod fields;
mod keyed;
mod layout;
mod object;
mod open_enum;
mod parts;
mod refinement;
mod scalar;
mod split;
mod tag;
mod tag_index;
mod union;

use serde_json::Value;

use super::context::NameContext;
use super::logic::Logic;
use super::model::{Dispatch, Payload, Shape, Union, Variant};
use super::table::{Subject, Table};
use super::words;
use crate::schema::{Keyword, Kinds, NodeId, RuleId};
use crate::solve::Term;

const JSON_TYPES: [Kinds; 6] = [Kinds::NULL, Kinds::BOOLEAN, Kinds::NUMBER, Kinds::STRING, Kinds::ARRAY, Kinds::OBJECT];

/// A shape, and the rules that it leaves over.
type Planned = (Shape, Vec<RuleId>);

/// One JSON type, and the rules for its values.
type OfKind = (Kinds, Vec<RuleId>);

pub(super) fn of(logic: &mut Logic, table: &mut Table, subject: &Subject) -> Planned {
    if let Some(planned) = table[subject.id].node.and_then(|node| by_reference(logic, table, node, &subject.context)) {
        return planned;
    }
    if let Some(shape) = open_enum::of(logic, table, subject) {
        return (shape, Vec::new());
    }
    let rules = logic.simplify(&table[subject.id].rules);
    let kinds = logic.kinds(&rules);
    let shape = match rules.as_slice() {
        [] => Some(Shape::Any),
        _ if kinds == Kinds::NONE => Some(Shape::Never),
        _ => union::nullable_pair(logic, table, &rules, &subject.context)
            .or_else(|| scalar::enumeration(logic, table, &rules, subject)),
    };
    shape.map_or_else(|| by_union_or_kind(logic, table, rules, kinds, subject), |shape| (shape, Vec::new()))
}

/// The shape of a subschema that is some other type: the user's, or that of a subschema which it refers to.
fn by_reference(logic: &mut Logic, table: &mut Table, node: NodeId, context: &NameContext) -> Option<Planned> {
    if let Some(custom) = table.overrides.custom(node) {
        let item = context.member("item");
        let parameters = custom.parameters.iter().map(|&parameter| table.type_of(logic, &[parameter], &item)).collect();
        return Some((Shape::Custom { path: custom.path, parameters }, Vec::new()));
    }
    let (base, checks) = match logic.graph.forwards_to(node) {
        Some(target) => (target, Vec::new()),
        None => refinement::find(logic, table, node)?,
    };
    Some((Shape::Refined(table.type_of(logic, &[base], context)), checks))
}

fn json_types(kinds: Kinds) -> Vec<Kinds> {
    JSON_TYPES.into_iter().map(|json_type| json_type.and(kinds)).filter(|&part| part != Kinds::NONE).collect()
}

fn by_union_or_kind(
    logic: &mut Logic,
    table: &mut Table,
    rules: Vec<RuleId>,
    kinds: Kinds,
    subject: &Subject,
) -> Planned {
    let context = &subject.context;
    let first_union = union::unions(&logic.graph, &rules).next();
    let mut possible = json_types(kinds);
    if possible.len() > 1 && first_union.is_none() && rules.iter().any(|&rule| logic.graph[rule].is_logic()) {
        possible.retain(|&kind| !logic.is_impossible(&rules, &[Term::Kinds(kind)]));
    }
    if let &[only] = possible.as_slice() {
        return of_one_kind(logic, table, (only, rules), subject);
    }
    // Beside `properties` or `items`, a union is about objects or arrays, and is split there.
    let has_parts = rules.iter().any(|&rule| matches!(logic.graph[rule], Keyword::Members(_) | Keyword::Items { .. }));
    let is_alternative = |union: &RuleId| !has_parts && !facets::find(logic, table, &rules).unions.contains(union);
    if let Some(shape) =
        first_union.filter(is_alternative).and_then(|union| union::distribute(logic, table, &rules, union, context))
    {
        return (shape, Vec::new());
    }

    let mut by_kind: Vec<OfKind> = possible.into_iter().filter_map(|kind| narrowed(logic, &rules, kind)).collect();
    let is_free = |(kind, rules): &OfKind| rules.len() == 1 && JSON_TYPES.contains(kind);
    let free = by_kind.iter().filter(|part| is_free(part)).fold(Kinds::NONE, |free, (kind, _)| free | *kind);
    let shape = match by_kind.as_slice() {
        [] => Shape::Never,
        _ if free == Kinds::ALL => Shape::Any,
        [only] => return of_one_kind(logic, table, only.clone(), subject),
        [(Kinds::NULL, _), (_, rules)] => {
            Shape::Nullable(table.documented_type(rules.clone(), context, table[subject.id].documented_by))
        }
        // A schema with `properties` and no `type` accepts every other type, and nobody wants a variant for each.
        _ if json_types(free).len() >= 4 && !by_kind.iter().all(is_free) => {
            by_kind.retain(|part| !is_free(part));
            union_of_kinds(table, by_kind, free, context)
        }
        _ => union_of_kinds(table, by_kind, Kinds::NONE, context),
    };
    (shape, Vec::new())
}

/// What is left of `rules` for the values of one JSON type, unless they allow none.
fn narrowed(logic: &mut Logic, rules: &[RuleId], kind: Kinds) -> Option<OfKind> {
    let only = logic.graph.rule(Keyword::Types(kind));
    // An `unevaluated` rule for another JSON type would take a question for each of its guards, only to be dropped.
    let is_needed = |&rule: &RuleId| match &logic.graph[rule] {
        keyword @ (Keyword::UnevaluatedProperties { .. } | Keyword::UnevaluatedItems { .. }) => {
            keyword.applies_to().meets(kind)
        }
        _ => true,
    };
    let rules: Vec<RuleId> = rules.iter().copied().filter(is_needed).chain([only]).collect();
    let rules = logic.simplify(&rules);
    let graph = &logic.graph;
    let is_possible = logic.kinds(&rules) != Kinds::NONE
        && (kind != Kinds::NULL || rules.iter().all(|&rule| graph.holds(rule, &Value::Null)));
    let relevant = rules.iter().copied().filter(|&rule| graph[rule].applies_to().meets(kind));
    is_possible.then(|| (kind, std::iter::once(only).chain(relevant).collect()))
}

fn of_one_kind(logic: &mut Logic, table: &mut Table, (kind, mut rules): OfKind, subject: &Subject) -> Planned {
    rules.retain(|&rule| !matches!(logic.graph[rule], Keyword::Types(_)) && logic.graph[rule].applies_to().meets(kind));
    match kind {
        Kinds::OBJECT => object::object(logic, table, &rules, &subject.context),
        Kinds::ARRAY => array::array(logic, table, &rules, &subject.context),
        Kinds::STRING => scalar::text(&logic.graph, &rules),
        Kinds::NULL => (Shape::Null, rules),
        Kinds::BOOLEAN => (Shape::Bool, rules),
        _ => scalar::number(&mut logic.graph, &rules, kind),
    }
}

/// An enum with a variant for each JSON type of `by_kind`, and one for all of `other`.
fn union_of_kinds(table: &mut Table, by_kind: Vec<OfKind>, other: Kinds, context: &NameContext) -> Shape {
    let mut union = Union { variants: Vec::new(), dispatch: Vec::new() };
    let mut add = |kinds: Kinds, name: &str, payload: Payload| {
        union.dispatch.push((kinds, Dispatch::Only(union.variants.len())));
        union.variants.push(Variant { name: name.to_owned(), node: None, payload });
    };
    for (kind, rules) in by_kind {
        let name = words::kind_label(kind);
        let context = context.of_kind(name);
        let payload = match kind {
            Kinds::NULL => Payload::Constant(Value::Null),
            _ => Payload::Value(table.type_of_rules(rules, &context)),
        };
        add(kind, name, payload);
    }
    if other != Kinds::NONE {
        add(other, "Other", Payload::Other(other));
    }
    Shape::Union(union)
}
