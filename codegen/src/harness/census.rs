//! Counts the `properties` entries that became typed fields.

use std::collections::HashSet;

use crate::plan::{Content, Field, Payload, Plan, Shape};
use crate::schema::{Graph, Keyword, Origin};

/// How many of a schema's declared members became fields with a type.
#[derive(Debug, Clone, Default)]
pub struct Census {
    /// The entries of every `properties` keyword, those under `if` and `not` included.
    pub properties: usize,
    /// The pointers of those that no struct has a field for, or only a free-form one though the subschema has rules.
    pub untyped: Vec<String>,
}

pub(super) fn take(graph: &Graph, plan: &Plan) -> Census {
    let mut typed: HashSet<&Origin> = HashSet::new();
    for ty in &plan.types {
        let base = if let Shape::Refined(base) = ty.shape { &plan[plan.underlying(base)] } else { ty };
        let (declared, variants) = match &base.shape {
            Shape::Struct(shape) => (&shape.fields[..], &[][..]),
            Shape::Union(union) => (&[][..], &union.variants[..]),
            _ => continue,
        };
        // Each name that has a field, and whether that is free-form.
        let mut fields: Vec<(&str, bool)> = Vec::new();
        let is_free = |field: &Field| {
            field.content.stored().is_some_and(|id| matches!(plan[plan.underlying(id)].shape, Shape::Any))
        };
        fields.extend(variants.iter().filter_map(|variant| match &variant.payload {
            Payload::Member(key, id) => Some((key.as_str(), matches!(plan[plan.underlying(*id)].shape, Shape::Any))),
            _ => None,
        }));
        for field in declared {
            fields.push((&field.key, is_free(field)));
            if let Content::Cases(id) = field.content
                && let Shape::Cases(cases) = &plan[id].shape
            {
                fields.push((&cases.tag, false));
                fields.extend(
                    cases.cases.iter().flat_map(|case| &case.fields).map(|field| (field.key.as_str(), is_free(field))),
                );
            }
        }
        for rule in graph.in_place_closure(&ty.rules) {
            let Keyword::Members(members) = &graph[rule] else { continue };
            let has_field = |(name, node): &(&String, &_)| {
                fields.iter().any(|&(key, is_free)| key == *name && (!is_free || graph.is_anything(**node)))
            };
            typed.extend(members.named.iter().filter(has_field).filter_map(|(_, &node)| graph[node].origin.as_ref()));
        }
    }
    let declared = graph.rules.iter().filter(|rule| rule.source.is_some()).filter_map(|rule| match &*rule.keyword {
        Keyword::Members(members) => Some(members.named.values().filter_map(|&node| graph[node].origin.as_ref())),
        _ => None,
    });
    let declared: indexmap::IndexSet<&Origin> = declared.flatten().collect();
    let untyped = declared.iter().filter(|origin| !typed.contains(**origin)).map(|origin| origin.pointer.clone());
    Census { properties: declared.len(), untyped: untyped.collect() }
}
