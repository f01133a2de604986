//! Reads subschemas into the graph until none is left, within the limits on their number.

use super::catalog::Catalog;
use super::nodes::Nodes;
use super::reader::{Patterns, read_node};
use super::scope::Needs;
use crate::config::Config;
use crate::error::Problem;
use crate::schema::{Graph, NodeId, Origin};

/// The most subschemas in one run.
const MAX_NODES: usize = 1_000_000;
/// How many excess copies of subschemas dynamic scopes may make. Past this, scopes are trimmed to the anchors that
/// matter. That changes the names of types, so it is not done from the start.
const MAX_COPIES: usize = 16_000;
/// How many they may still make then.
const MAX_NEEDED_COPIES: usize = 8_000;

/// Why reading stopped early.
enum Overflow {
    Nodes,
    /// With one of the dynamic anchors that were in scope.
    Copies(Origin),
}

/// The nodes for `entries`, which are added to `graph` with all that they lead to.
pub(super) fn read_all(
    graph: &mut Graph,
    catalog: &mut Catalog<'_>,
    config: &Config,
    entries: &[Origin],
) -> Result<Vec<NodeId>, Problem> {
    let (first_node, first_rule) = (graph.nodes.len(), graph.rules.len());
    let (mut needs, mut patterns) = (None::<Needs>, Patterns::new());
    loop {
        let max_copies = if needs.is_some() { MAX_NEEDED_COPIES } else { MAX_COPIES };
        let mut nodes = Nodes::new(graph, needs.as_ref());
        let ids = entries.iter().map(|origin| nodes.entry(&catalog.resources, origin.clone())).collect();
        let outcome = drain(&mut nodes, catalog, config, &mut patterns, max_copies);
        let lookups = nodes.lookups;
        match (outcome, &mut needs) {
            (Ok(()), None) => return Ok(ids),
            // A trimmed scope may have lacked an anchor that was then looked up, so read again until none did.
            (Ok(()), Some(needs)) => {
                if !needs.learn(graph, &lookups) {
                    return Ok(ids);
                }
            }
            (Err(Overflow::Copies(_)), None) => needs = Some(Needs::default()),
            (Err(Overflow::Copies(anchor)), Some(_)) => {
                let message = format!(
                    "this and other dynamic anchors combine in too many ways: \
                     each needs its own types, past the limit of {MAX_NEEDED_COPIES} copies of subschemas"
                );
                let help = "refer with `$ref` wherever the target does not have to vary";
                return Err(catalog.problem(&anchor, message).help(help));
            }
            (Err(Overflow::Nodes), _) => {
                return Err(Problem::new(format_args!(
                    "the schemas have more than the limit of {MAX_NODES} subschemas"
                )));
            }
        }
        graph.truncate(first_node, first_rule);
    }
}

fn drain(
    nodes: &mut Nodes<'_>,
    catalog: &mut Catalog<'_>,
    config: &Config,
    patterns: &mut Patterns,
    max_copies: usize,
) -> Result<(), Overflow> {
    while let Some(next) = nodes.unread.pop_front() {
        if nodes.graph.nodes.len() > MAX_NODES {
            return Err(Overflow::Nodes);
        }
        if let Some(anchor) = next.scope.values().next().filter(|_| nodes.excess_copies() > max_copies) {
            return Err(Overflow::Copies(anchor.clone()));
        }
        read_node(&next, config, catalog, nodes, patterns);
    }
    Ok(())
}
