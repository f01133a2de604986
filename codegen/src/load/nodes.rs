//! Hands out one node for each subschema in each dynamic scope, and keeps those that have yet to be read.

use std::collections::{HashMap, HashSet, VecDeque};

use super::catalog::Target;
use super::resources::Resources;
use super::root_of;
use super::scope::{Needs, Scope, enter};
use crate::schema::{Graph, Node, NodeId, Origin};

/// A node that has no rules yet.
pub(super) struct Unread {
    pub node: NodeId,
    pub origin: Origin,
    pub scope: Scope,
}

pub(super) struct Nodes<'a> {
    pub graph: &'a mut Graph,
    /// What scopes are trimmed to. `None` keeps them whole.
    needs: Option<&'a Needs>,
    known: HashMap<(Origin, Scope), NodeId>,
    /// The subschemas that have a node in any scope.
    reached: HashSet<Origin>,
    pub unread: VecDeque<Unread>,
    /// Each dynamic reference that was followed, and the anchor that it looked up.
    pub lookups: Vec<(Origin, String)>,
}

impl<'a> Nodes<'a> {
    pub fn new(graph: &'a mut Graph, needs: Option<&'a Needs>) -> Self {
        Self {
            graph,
            needs,
            known: HashMap::new(),
            reached: HashSet::new(),
            unread: VecDeque::new(),
            lookups: Vec::new(),
        }
    }

    /// The node for `origin` as it is reached from its file's root.
    pub fn entry(&mut self, resources: &Resources, origin: Origin) -> NodeId {
        let scope = enter(resources.of(&root_of(origin.file)), &Scope::default());
        self.at(resources, origin, &scope)
    }

    /// The node for `origin` as it is reached from the scope `outer`.
    pub fn at(&mut self, resources: &Resources, origin: Origin, outer: &Scope) -> NodeId {
        let scope = enter(resources.of(&origin), outer);
        let scope = self.needs.map(|needs| needs.trim(&origin, &scope)).unwrap_or(scope);
        *self.known.entry((origin, scope)).or_insert_with_key(|(origin, scope)| {
            let node = NodeId(self.graph.nodes.len());
            let is_definition = resources.subschemas.get(origin).copied().unwrap_or(false);
            self.graph.nodes.push(Node { origin: Some(origin.clone()), is_definition, ..Node::default() });
            self.reached.insert(origin.clone());
            self.unread.push_back(Unread { node, origin: origin.clone(), scope: scope.clone() });
            node
        })
    }

    /// Where a dynamic reference in `referrer` to `target` really leads.
    pub fn look_up(&mut self, referrer: &Unread, target: Target) -> Origin {
        let Some(anchor) = target.dynamic_anchor else { return target.origin };
        let bound = referrer.scope.get(&anchor).cloned();
        self.lookups.push((referrer.origin.clone(), anchor));
        bound.unwrap_or(target.origin)
    }

    /// How many nodes there are beyond three for each subschema, which a few scopes make of any schema.
    pub fn excess_copies(&self) -> usize {
        self.known.len().saturating_sub(3 * self.reached.len())
    }
}
