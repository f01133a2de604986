//! Warnings for the places where a limit leaves a value with a less specific type than its schema gives it.

use indexmap::IndexMap;

use crate::error::Problem;
use crate::schema::{Graph, NodeId, Origin};

/// Locating a warning reads its file.
const MAX_WARNINGS: usize = 200;

pub(super) enum Gap {
    /// Too many subschemas have been merged already.
    Merge,
    /// The solver's budget ran out.
    Proof,
}

/// The first gap at each place.
#[derive(Default)]
pub(super) struct Gaps(IndexMap<Origin, Gap>);

impl Gaps {
    pub fn add(&mut self, graph: &Graph, node: NodeId, gap: Gap) {
        if let Some(origin) = &graph[node].origin {
            self.0.entry(origin.clone()).or_insert(gap);
        }
    }

    pub fn warnings(&self, graph: &Graph) -> Vec<Problem> {
        let warning = |(origin, gap): (&Origin, &Gap)| {
            let (message, help) = gap.describe();
            graph.problem(origin, message).help(help)
        };
        self.0.iter().take(MAX_WARNINGS).map(warning).collect()
    }
}

impl Gap {
    /// What happened, and the cure.
    fn describe(&self) -> (String, &'static str) {
        match self {
            Self::Merge => (
                "the schemas combine in too many ways to merge them all: where this one applies beside another, \
                 it is checked, but its members get no fields"
                    .to_owned(),
                "look for an `allOf` of definitions whose members lead back to them",
            ),
            Self::Proof => (
                "the effort for comparing subschemas ran out here, so some types are more general than they could be"
                    .to_owned(),
                "the types are still exact; look for definitions that differ only through references to one another",
            ),
        }
    }
}
