//! The members by which a document says which version it is.

use serde_json::Value;

use crate::plan::words::snake;
use crate::schema::{Graph, Keyword, NodeId, RuleId};

/// With `_version` after it, each of these names the version of the document itself. `tls_version` is data.
const OF_THE_DOCUMENT: [&str; 7] = ["api", "document", "file", "format", "profile", "schema", "spec"];

pub(crate) struct VersionMember<'g> {
    pub name: &'g str,
    pub value: &'g Value,
    pub is_required: bool,
    /// The rule that declares it.
    pub rule: RuleId,
}

/// The constants at the top of a document that state its version.
///
/// Other constants have a meaning: no conversion may turn `"unit": "kWh"` into `"unit": "Wh"` unasked.
pub(crate) fn version_members(graph: &Graph, root: NodeId) -> Vec<VersionMember<'_>> {
    let (rules, mut found) = (graph.flatten(&[root]), Vec::new());
    let is_required =
        |name| rules.iter().any(|&rule| matches!(&graph[rule], Keyword::Required(all) if all.contains(name)));
    let title = snake(graph[root].notes.title.as_deref().unwrap_or_default());
    for &rule in &rules {
        let Keyword::Members(members) = &graph[rule] else { continue };
        for (name, &schema) in &members.named {
            if let Some([value]) = listed_values(graph, schema)
                && names_the_version(name, &title)
            {
                found.push(VersionMember { name, value, is_required: is_required(name), rule });
            }
        }
    }
    found
}

/// `acme_version` does, in a schema whose `title` starts with `acme`.
fn names_the_version(name: &str, title: &str) -> bool {
    match snake(name).strip_suffix("version").map(|start| start.trim_end_matches('_')) {
        Some(start) => start.is_empty() || OF_THE_DOCUMENT.contains(&start) || title.split('_').next() == Some(start),
        None => ["schema", "$schema", "spec"].contains(&name),
    }
}

/// The values of the `enum` or the `const` of `node`.
pub(super) fn listed_values(graph: &Graph, node: NodeId) -> Option<&[Value]> {
    let lists = graph.flatten(&[node]).into_iter().filter_map(|rule| match &graph[rule] {
        Keyword::Values(values) => Some(&values[..]),
        _ => None,
    });
    lists.min_by_key(|values| values.len())
}
