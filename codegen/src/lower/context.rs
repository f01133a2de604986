//! What every part of lowering reads.

use std::collections::{HashMap, HashSet};

use super::spelling::Spelling;
use super::traits::Traits;
use crate::plan::{Plan, TypeId};
use crate::schema::{Graph, NodeId};

#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub graph: &'a Graph,
    pub plan: &'a Plan,
    pub traits: &'a Traits,
    /// For a struct, the members that its narrower forms fix.
    pub presets: &'a HashMap<TypeId, HashSet<String>>,
    /// The structs that a union with no tag chooses among.
    pub contested: &'a HashSet<TypeId>,
    /// For the module being lowered.
    pub spelling: Spelling<'a>,
}

impl Context<'_> {
    /// Whether what `node` documents gets `#[deprecated]`.
    pub fn is_deprecated(self, node: Option<NodeId>) -> bool {
        node.is_some_and(|node| self.graph[node].notes.deprecated)
    }
}
