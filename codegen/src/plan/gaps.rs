//! Warnings for the places where a limit leaves a value with a less specific type than its schema gives it.

use std::fmt;

use indexmap::{IndexMap, IndexSet};

use crate::error::Problem;
use crate::schema::{Graph, NodeId, Origin};

/// Locating a warning reads its file.
const MAX_WARNINGS: usize = 200;

/// How many parts one warning names.
const MAX_NAMED: usize = 5;

/// Something in an object or an array that a schema can give a type.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Part {
    Member(String),
    OtherMembers,
    Items,
}

/// Parts, each once, in the order written.
pub(super) struct Parts(IndexSet<Part>);

pub(super) enum Gap {
    /// Conditions or unions would have made too many variants.
    Split(Parts),
    /// A tag has too many values.
    Cases { parts: Parts, tag: String, values: usize, limit: usize },
    /// Too many subschemas have been merged already.
    Merge,
    /// Wide structs have been copied too often already.
    WideCopy,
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

    /// One gap for all of `parts`, if there are any, at the first of their subschemas.
    pub fn add_parts(&mut self, graph: &Graph, mut parts: Vec<(NodeId, Part)>, gap: impl FnOnce(Parts) -> Gap) {
        parts.retain(|&(node, _)| graph[node].origin.is_some());
        parts.sort_by_key(|&(node, _)| node);
        if let Some(&(first, _)) = parts.first() {
            self.add(graph, first, gap(Parts(parts.into_iter().map(|(_, part)| part).collect())));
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

/// The warning that the solver's budget ran out while the type of `node` was shaped.
pub(super) fn out_of_fuel(graph: &Graph, node: NodeId) -> Option<Problem> {
    let message = "the effort for comparing subschemas ran out here, so some types are more general than they could be";
    let help = "the types are still exact; look for definitions that differ only through references to one another";
    Some(graph.problem(graph[node].origin.as_ref()?, message).help(help))
}

impl Gap {
    /// What happened, and the cure.
    fn describe(&self) -> (String, &'static str) {
        const AS_UNION: &str =
            "to have them typed, write the cases as one `oneOf` of objects, each with its own members";
        match self {
            Self::Split(parts) => (
                format!(
                    "checked, but not given the type stated here: {parts}; \
                     the conditions and alternatives around it are too many, or too nested, for an enum"
                ),
                AS_UNION,
            ),
            Self::Cases { parts, tag, values, limit } => (
                format!(
                    "checked, but not given a type for each case: {parts}; \
                     `{tag}` has {values} values, and the limit for cases is {limit}"
                ),
                AS_UNION,
            ),
            Self::WideCopy => (
                "too many subschemas extend a definition of this size: this one has the definition's type, \
                 and what it adds is checked, but gets no fields"
                    .to_owned(),
                "name the types that you need with `only`",
            ),
            Self::Merge => (
                "the schemas combine in too many ways to merge them all: where this one applies beside another, \
                 it is checked, but its members get no fields"
                    .to_owned(),
                "look for an `allOf` of definitions whose members lead back to them",
            ),
        }
    }
}

impl fmt::Display for Parts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.0.iter().take(MAX_NAMED).map(|part| match part {
            Part::Member(name) => format!("`{name}`"),
            Part::OtherMembers => "the undeclared members".to_owned(),
            Part::Items => "the items".to_owned(),
        });
        f.write_str(&names.collect::<Vec<_>>().join(", "))?;
        match self.0.len().saturating_sub(MAX_NAMED) {
            0 => Ok(()),
            more => write!(f, " and {more} more"),
        }
    }
}
