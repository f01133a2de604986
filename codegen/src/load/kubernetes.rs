//! What the subschemas of a CRD get once they have been read: their defaults, CEL rules, their resource, and k8s-openapi's types.

use std::collections::HashMap;

use super::catalog::Catalog;
#[cfg(feature = "cel")]
use super::cel::add_rules;
use super::container::{Entry, Role};
use super::family::Family;
use super::filled_in;
use crate::config::Config;
use crate::error::Problem;
use crate::schema::{Graph, Keyword, NodeId, Origin, Resource, core_types};

/// For the nodes from `first` on.
pub(super) fn annotate(
    graph: &mut Graph,
    first: usize,
    catalog: &mut Catalog<'_>,
    config: &mut Config,
    entries: &[Entry],
) {
    let places = graph.node_ids().skip(first).filter_map(|node| Some((node, graph[node].origin.clone()?)));
    let places: Vec<(NodeId, Origin)> =
        places.filter(|(_, origin)| catalog.family(origin.file) == Family::Kubernetes).collect();
    for &(node, _) in &places {
        filled_in::rewrite(graph, catalog, node, config.cel);
    }
    if config.cel {
        add_rules(graph, catalog, &places);
    }
    add_resources(graph, &places, entries);
    if config.kube {
        add_core_types(graph, catalog, config, &places);
    } else if config.core_types {
        catalog.problems.push(Problem::new("the option core-types needs the option kube").help("pass `--kube` too"));
    }
}

#[cfg(not(feature = "cel"))]
fn add_rules(graph: &mut Graph, catalog: &mut Catalog<'_>, places: &[(NodeId, Origin)]) {
    let Some((_, origin)) = places.iter().find(|&&(node, _)| !graph[node].notes.unenforced.is_empty()) else { return };
    let help = "run `cargo add --build exactify --features cel` and `cargo add exactify-runtime --features cel`, \
        or leave the rules out with `.cel(false)`";
    let message = "CEL rules need the `cel` feature, of exactify and of its runtime";
    catalog.report(&origin.child(crate::schema::CEL_RULES), message, help);
}

fn add_resources(graph: &mut Graph, places: &[(NodeId, Origin)], entries: &[Entry]) {
    let nodes: HashMap<&Origin, NodeId> = places.iter().map(|(node, origin)| (origin, *node)).collect();
    let transitions: Vec<&Origin> =
        places.iter().filter(|&&(node, _)| !graph[node].notes.transitions.is_empty()).map(|(_, it)| it).collect();
    for Entry { origin, role, .. } in entries {
        if let (Role::Resource(resource), Some(node)) = (role, nodes.get(origin)) {
            let has_transitions =
                transitions.iter().any(|it| it.file == origin.file && it.pointer.starts_with(&origin.pointer));
            graph.nodes[node.0].notes.resource = Some(Box::new(Resource { has_transitions, ..resource.clone() }));
        }
    }
}

fn add_core_types(graph: &mut Graph, catalog: &Catalog<'_>, config: &mut Config, places: &[(NodeId, Origin)]) {
    for (node, origin) in places {
        // A resource's own `metadata` may declare just `name`, as a `LocalObjectReference` does.
        if origin.pointer.ends_with("/properties/metadata") {
            let says_more = graph[*node].rules.iter().any(|&rule| !matches!(graph[rule], Keyword::Types(_)));
            graph.nodes[node.0].notes.keeps_rules =
                says_more && config.replace.contains_key(&catalog.option_key(origin));
            continue;
        }
        let found = core_types(catalog.value(origin));
        // A subschema comes after the one that it is in.
        if let ([only], true) = (&found[..], config.core_types)
            && only.is_distinctive()
            && !is_replaced(config, &catalog.option_key(origin))
        {
            config.replace.insert(catalog.option_key(origin), only.path());
        }
        graph.nodes[node.0].notes.core_types = found;
    }
}

/// Whether the place with this key has a replacement, or is inside one that has.
fn is_replaced(config: &Config, key: &str) -> bool {
    let mut enclosing = key.match_indices('/').map(|(end, _)| &key[..end]).chain([key]);
    enclosing.any(|key| config.replace.contains_key(key) || config.replace.contains_key(key.trim_start_matches('#')))
}
