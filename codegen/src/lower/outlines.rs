//! Which JSON types a value and its parts have. A URL or a form has only text, so the runtime has to be told.

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};

use crate::schema::{Graph, Keyword, Kinds, NodeId, RuleId};

/// Below this many levels all is taken for text. Only a recursive schema gets there.
const MAX_DEPTH: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum OutlineId {
    Text,
    Any,
    Binary,
    /// An index into the module's outlines.
    Listed(usize),
}

#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Outline {
    pub kinds: Kinds,
    pub members: Vec<(String, OutlineId)>,
    pub items: Option<OutlineId>,
    pub others: Option<OutlineId>,
    pub is_binary: bool,
}

pub(super) struct Outlines<'g> {
    graph: &'g Graph,
    /// Each after its parts, and none twice.
    pub all: IndexSet<Outline>,
    known: HashMap<(Vec<NodeId>, usize), OutlineId>,
}

impl<'g> Outlines<'g> {
    pub fn new(graph: &'g Graph) -> Self {
        Self { graph, all: IndexSet::new(), known: HashMap::new() }
    }

    pub fn of(&mut self, node: NodeId) -> OutlineId {
        self.of_any(vec![node], 0)
    }

    /// For a value that one of `nodes` is for, as the branches of a union may each declare a member.
    fn of_any(&mut self, mut nodes: Vec<NodeId>, depth: usize) -> OutlineId {
        let graph = self.graph;
        nodes.sort();
        nodes.dedup();
        if let Some(&known) = self.known.get(&(nodes.clone(), depth)) {
            return known;
        }
        // One that only adds a rule says nothing of the type.
        let stated = nodes.iter().map(|&node| graph.kinds(node)).filter(|&kinds| kinds != Kinds::ALL);
        let kinds = stated.reduce(Kinds::or).unwrap_or(Kinds::ALL);
        let (rules, is_binary) = in_place(graph, &nodes);
        let (mut members, mut items, mut others) = (IndexMap::<&String, Vec<NodeId>>::new(), Vec::new(), Vec::new());
        for rule in rules.into_iter().filter(|_| depth < MAX_DEPTH) {
            match &graph[rule] {
                Keyword::Members(rule) => {
                    rule.named.iter().for_each(|(name, &node)| members.entry(name).or_default().push(node));
                    others.extend(rule.patterns.iter().map(|&(_, node)| node).chain([rule.rest]));
                }
                Keyword::Items { prefix, rest } => items.extend(prefix.iter().chain([rest])),
                _ => {}
            }
        }
        others.retain(|&node| node != NodeId::ANYTHING && graph.kinds(node) != Kinds::NONE);
        let mut part = |nodes: Vec<NodeId>| if nodes.is_empty() { None } else { Some(self.of_any(nodes, depth + 1)) };
        let members = members.into_iter().filter_map(|(name, nodes)| Some((name.clone(), part(nodes)?))).collect();
        let (items, others) = (part(items), part(others));
        let kinds = if is_binary && kinds == Kinds::ALL { Kinds::STRING } else { kinds };
        let id = self.add(Outline { kinds, members, items, others, is_binary });
        self.known.insert((nodes, depth), id);
        id
    }

    fn add(&mut self, mut outline: Outline) -> OutlineId {
        if outline.kinds == Kinds::ALL && (!outline.members.is_empty() || outline.items.is_some()) {
            outline.kinds = if outline.members.is_empty() { Kinds::ARRAY } else { Kinds::OBJECT };
        }
        match outline.kinds {
            Kinds::STRING if outline.is_binary => OutlineId::Binary,
            Kinds::STRING => OutlineId::Text,
            Kinds::ALL => OutlineId::Any,
            _ => OutlineId::Listed(self.all.insert_full(outline).0),
        }
    }
}

/// The rules of `nodes` and of all their branches, and whether any of these stands for bytes.
fn in_place(graph: &Graph, nodes: &[NodeId]) -> (Vec<RuleId>, bool) {
    let (mut all, mut rules) = (IndexSet::<NodeId>::from_iter(nodes.iter().copied()), Vec::new());
    for index in 0.. {
        let Some(&node) = all.get_index(index) else { break };
        for &rule in &graph[node].rules {
            match &graph[rule] {
                Keyword::All(parts) | Keyword::Any(parts) | Keyword::One(parts) => all.extend(parts),
                &Keyword::If { then, otherwise, .. } => all.extend([then, otherwise]),
                _ => rules.push(rule),
            }
        }
    }
    (rules, all.iter().any(|&node| graph[node].notes.is_binary))
}
