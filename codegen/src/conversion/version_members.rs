//! The members by which a document says which version it is.

use serde_json::Value;

use crate::schema::{Graph, Keyword, NodeId, RuleId};

pub(crate) struct VersionMember<'g> {
    pub name: &'g str,
    pub value: &'g Value,
    pub is_required: bool,
    /// The rule that declares it.
    pub rule: RuleId,
}

/// The constants at the top of a document that are called like a version, or end in one as `acme.order.v2` does.
///
/// Other constants have a meaning: no conversion may turn `"unit": "kWh"` into `"unit": "Wh"` unasked.
pub(crate) fn version_members(graph: &Graph, root: NodeId) -> Vec<VersionMember<'_>> {
    let (rules, mut found) = (graph.flatten(&[root]), Vec::new());
    let is_required =
        |name| rules.iter().any(|&rule| matches!(&graph[rule], Keyword::Required(all) if all.contains(name)));
    for &rule in &rules {
        let Keyword::Members(members) = &graph[rule] else { continue };
        for (name, &schema) in &members.named {
            if let Some([value]) = listed(graph, &[schema])
                && (is_called_version(name) || value.as_str().is_some_and(ends_in_version))
            {
                found.push(VersionMember { name, value, is_required: is_required(name), rule });
            }
        }
    }
    found
}

fn is_called_version(name: &str) -> bool {
    let words = crate::plan::words::snake(name);
    words.split('_').any(|word| word == "version") || ["schema", "$schema", "spec"].contains(&name)
}

fn ends_in_version(text: &str) -> bool {
    let stem = text.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    stem.len() < text.len() && stem.strip_suffix('v').is_some_and(|start| start.ends_with(['.', '/', '-', '_']))
}

/// The values of an `enum` or a `const` that holds for all of `nodes`.
pub(super) fn listed<'g>(graph: &'g Graph, nodes: &[NodeId]) -> Option<&'g [Value]> {
    let lists = graph.flatten(nodes).into_iter().filter_map(|rule| match &graph[rule] {
        Keyword::Values(values) => Some(&values[..]),
        _ => None,
    });
    lists.min_by_key(|values| values.len())
}
