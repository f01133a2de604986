//! Gives the members of a layout their types.

use serde_json::Value;

use super::layout::{Group, Member};
use crate::plan::context::NameContext;
use crate::plan::defaults::stated_default;
use crate::plan::logic::{Logic, listed_values};
use crate::plan::model::{Content, Field, Rest};
use crate::plan::overrides::Overrides;
use crate::plan::places::first_written;
use crate::plan::table::Table;
use crate::plan::words;
use crate::schema::{Graph, Kinds, NodeId};

/// The field for the member `key` of the object at `context`.
pub(super) fn field(logic: &mut Logic, table: &mut Table, key: &str, member: &Member, context: &NameContext) -> Field {
    let rules = logic.simplify(&logic.graph.flatten(&member.nodes));
    let is_custom = member.nodes.iter().any(|&node| table.overrides.is_custom(node));
    let content = match listed_values(logic, &rules).as_deref().filter(|_| !is_custom) {
        Some([]) if !member.required => Content::Forbidden,
        Some([(value, _)]) if member.required => Content::Constant(value.clone()),
        _ => {
            let id = table.type_of(logic, &member.nodes, &context.member(key));
            if member.required {
                Content::Required(id)
            } else {
                Content::Optional(id, default_of(&logic.graph, member))
            }
        }
    };
    field_with(&logic.graph, &table.overrides, key, &member.written, content)
}

/// A field that the subschemas `written` declare. It has a name only if the user chose one.
pub(super) fn field_with(
    graph: &Graph,
    overrides: &Overrides,
    key: &str,
    written: &[NodeId],
    content: Content,
) -> Field {
    let name = written.iter().find_map(|&node| overrides.field_name(node)).unwrap_or_default();
    Field { key: key.to_owned(), name, node: first_written(graph, written), content, is_of_facet: false }
}

/// A map for each group of undeclared members.
pub(super) fn maps(logic: &mut Logic, table: &mut Table, groups: &[Group], context: &NameContext) -> Vec<Rest> {
    let maps = groups.iter().map(|Group { pattern, nodes }| {
        let inline = first_written(&logic.graph, nodes).filter(|&node| !logic.graph[node].is_definition);
        let name = inline.and_then(|node| table.overrides.field_name(node)).unwrap_or_else(|| match pattern {
            Some(pattern) => words::pattern_field(pattern.source()),
            None => "extra".to_owned(),
        });
        let is_refused = logic.kinds_of(nodes) == Kinds::NONE;
        let value = (!is_refused).then(|| table.type_of(logic, nodes, &context.value()));
        Rest { name, pattern: pattern.clone(), value }
    });
    maps.collect()
}

/// The member's first `default`, if its type can hold it.
fn default_of(graph: &Graph, member: &Member) -> Option<Value> {
    let default = stated_default(graph, member.written.iter().copied())?;
    member.written.iter().all(|&node| graph.accepts(node, default)).then(|| default.clone())
}
