//! The types so far: one for each subschema or set of rules that some shape has asked for.
//!
//! Asking only adds a type to the end of a queue. It is shaped in its turn, so no schema is too deep.

use std::collections::{HashMap, VecDeque};
use std::ops::{Index, IndexMut};

use super::context::NameContext;
use super::gaps::{Gap, Gaps};
use super::limits::{Limits, MAX_WIDE_COPIES, WIDE};
use super::logic::Logic;
use super::model::{Dispatch, NamePriority, Shape, Type, TypeId};
use super::overrides::Overrides;
use super::places::{Places, first_written};
use crate::schema::{Graph, Kinds, NodeId, RuleId};

/// A type that is to be given its shape.
pub(super) struct Subject {
    pub id: TypeId,
    pub context: NameContext,
}

/// The rules of each variant, and whether only one of them may hold.
type UnionRules = (Vec<Vec<RuleId>>, bool);

pub(super) struct Table {
    pub overrides: Overrides,
    pub places: Places,
    pub gaps: Gaps,
    pub is_tolerant: bool,
    pub types: Vec<Type>,
    pub by_node: HashMap<NodeId, TypeId>,
    /// The keys are sorted.
    by_rules: HashMap<Vec<RuleId>, TypeId>,
    unshaped: VecDeque<Subject>,
    /// How many more parts the types that merge subschemas may have.
    merge_budget: usize,
    /// How many members the copies of wide structs have so far.
    wide_copies: usize,
    /// The way to choose among the variants of each union so far. Unions repeat.
    pub dispatches: HashMap<UnionRules, Vec<(Kinds, Dispatch)>>,
}

impl Table {
    pub fn new(places: Places, overrides: Overrides, limits: Limits) -> Self {
        Self {
            merge_budget: limits.max_merged_parts + places.count(),
            wide_copies: 0,
            dispatches: HashMap::new(),
            overrides,
            places,
            gaps: Gaps::default(),
            is_tolerant: false,
            types: Vec::new(),
            by_node: HashMap::new(),
            by_rules: HashMap::new(),
            unshaped: VecDeque::new(),
        }
    }

    pub fn next_unshaped(&mut self) -> Option<Subject> {
        self.unshaped.pop_front()
    }

    pub fn is_out_of_merges(&self) -> bool {
        self.merge_budget == 0
    }

    /// Whether there is room for so many `copies` of a struct that has so many `members`.
    pub fn may_copy(&self, copies: usize, members: usize) -> bool {
        members <= WIDE || self.wide_copies + copies.saturating_mul(members) <= MAX_WIDE_COPIES
    }

    /// The same, and takes that room.
    pub fn copy(&mut self, copies: usize, members: usize) -> bool {
        let has_room = self.may_copy(copies, members);
        if has_room && members > WIDE {
            self.wide_copies += copies * members;
        }
        has_room
    }

    /// The type of the values that all of `nodes` accept.
    pub fn type_of(&mut self, logic: &mut Logic, nodes: &[NodeId], context: &NameContext) -> TypeId {
        let nodes = essential(logic, &self.overrides, nodes);
        let graph = &logic.graph;
        if let (&[_], Some(node)) = (nodes.as_slice(), first_written(graph, &nodes)) {
            return self.type_at(logic, node);
        }
        let rules = graph.flatten(&nodes);
        let custom = nodes.iter().copied().find(|&node| self.overrides.is_custom(node));
        let Some(base) = custom.or_else(|| self.instead_of_merging(graph, &nodes, &rules)) else {
            return self.type_of_rules(rules, context);
        };
        let others: Vec<NodeId> = nodes.into_iter().filter(|&node| node != base).collect();
        let shape = Shape::Refined(self.type_at(logic, base));
        let id = self.add_shaped(shape, context, None);
        (self[id].rules, self[id].checks) = (rules, graph.flatten(&others));
        id
    }

    /// Charges a merge of `nodes` to the budget. If nothing is left, gives the node whose type serves instead.
    fn instead_of_merging(&mut self, graph: &Graph, nodes: &[NodeId], rules: &[RuleId]) -> Option<NodeId> {
        let parts: usize = rules.iter().map(|&rule| graph[rule].subschemas().len()).sum();
        if parts == 0 || self.by_rules.contains_key(&sorted(rules)) {
            return None;
        }
        if self.merge_budget > 0 {
            self.merge_budget = self.merge_budget.saturating_sub(parts);
            return None;
        }
        let base = first_written(graph, nodes)?;
        nodes.iter().filter(|&&node| node != base).for_each(|&node| self.gaps.add(graph, node, Gap::Merge));
        Some(base)
    }

    /// The type of a subschema that is written in a file.
    pub fn type_at(&mut self, logic: &Logic, node: NodeId) -> TypeId {
        let (graph, node) = (&logic.graph, self.overrides.merged(node));
        if let Some(&id) = self.by_node.get(&node) {
            return id;
        }
        let priority = match &graph[node].origin {
            Some(origin) if origin.pointer.is_empty() => NamePriority::Root,
            _ if graph[node].is_definition => NamePriority::Definition,
            _ => NamePriority::Derived,
        };
        let context = self.places.context_of(logic, &self.overrides, node);
        let id = self.add(Shape::Any, &context, Some(node), priority);
        self.enqueue(id, graph.flatten(&[node]), &context);
        self.by_node.insert(node, id);
        if !self[id].rules.is_empty() && graph.forwards_to(node).is_none() {
            self.by_rules.entry(sorted(&self[id].rules)).or_insert(id);
        }
        id
    }

    pub fn type_of_rules(&mut self, rules: Vec<RuleId>, context: &NameContext) -> TypeId {
        let key = sorted(&rules);
        if let Some(&id) = self.by_rules.get(&key) {
            return id;
        }
        let id = self.add_shaped(Shape::Any, context, None);
        self.enqueue(id, rules, context);
        self.by_rules.insert(key, id);
        id
    }

    /// Like [`Self::type_of_rules`], with `node` to document the type unless something else does already.
    pub fn documented_type(&mut self, rules: Vec<RuleId>, context: &NameContext, node: Option<NodeId>) -> TypeId {
        let id = self.type_of_rules(rules, context);
        self[id].documented_by = self[id].documented_by.or(node);
        id
    }

    /// A type whose shape the caller has settled. `node` is the subschema that documents it and that a rename names.
    pub fn add_shaped(&mut self, shape: Shape, context: &NameContext, node: Option<NodeId>) -> TypeId {
        self.add(shape, context, node, NamePriority::Derived)
    }

    fn add(&mut self, shape: Shape, context: &NameContext, node: Option<NodeId>, priority: NamePriority) -> TypeId {
        let chosen = node.and_then(|node| self.overrides.type_name(node));
        let ty = match chosen {
            Some(name) => Type { priority: NamePriority::Chosen, ..Type::new(name, context.file, shape) },
            None => Type {
                priority,
                scope: context.scope().to_vec(),
                ..Type::new(context.name.clone(), context.file, shape)
            },
        };
        self.types.push(Type { node, documented_by: node, ..ty });
        TypeId(self.types.len() - 1)
    }

    fn enqueue(&mut self, id: TypeId, rules: Vec<RuleId>, context: &NameContext) {
        self[id].rules = rules;
        let is_chosen = self[id].priority == NamePriority::Chosen;
        let context = if is_chosen { context.renamed(self[id].name.clone()) } else { context.clone() };
        self.unshaped.push_back(Subject { id, context });
    }

    /// A subschema that says something of the type, for a warning to point at.
    pub fn place_of(&self, graph: &Graph, id: TypeId) -> NodeId {
        let stating = || self[id].rules.iter().find_map(|rule| Some(graph.rules[rule.0].source?.0));
        self[id].documented_by.or_else(stating).unwrap_or(NodeId::ANYTHING)
    }
}

impl Index<TypeId> for Table {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.types[id.0]
    }
}

impl IndexMut<TypeId> for Table {
    fn index_mut(&mut self, id: TypeId) -> &mut Type {
        &mut self.types[id.0]
    }
}

/// The fewest of `nodes` that say as much as all of them. One whose type the user replaces is never left out.
pub(super) fn essential(logic: &mut Logic, overrides: &Overrides, nodes: &[NodeId]) -> Vec<NodeId> {
    let says_no_more = |logic: &mut Logic, weak: NodeId, strong: NodeId| {
        let adds_secrecy = logic.graph.is_password(weak) && !logic.graph.is_password(strong);
        weak == strong
            || !overrides.is_custom(weak)
                && !adds_secrecy
                && (logic.graph.is_anything(weak) || logic.implies(strong, weak))
    };
    let mut kept: Vec<NodeId> = Vec::new();
    for &node in nodes {
        let node = overrides.resolve(&logic.graph, node);
        // A definition that accepts anything is still the better name for that.
        let is_named = overrides.has_named_type(&logic.graph, node) && kept == [NodeId::ANYTHING];
        if is_named || !kept.iter().any(|&earlier| says_no_more(logic, node, earlier)) {
            kept.retain(|&earlier| !says_no_more(logic, earlier, node));
            kept.push(node);
        }
    }
    kept
}

fn sorted(rules: &[RuleId]) -> Vec<RuleId> {
    let mut rules = rules.to_vec();
    rules.sort();
    rules.dedup();
    rules
}
