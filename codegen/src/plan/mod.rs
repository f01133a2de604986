//! Stage 2: from a graph of rules to a flat table of shapes.
//!
//! A shape absorbs the rules that it can hold, and all others are listed as its checks. No rule can go missing.

mod array;
mod cases;
mod gaps;
mod model;
mod naming;
mod object;
mod options;
mod overrides;
mod place;
mod prover;
mod scalar;
mod simplify;
#[cfg(test)]
mod tests;
mod union;
pub(crate) mod words;

use std::collections::{HashMap, HashSet};

use self::gaps::{Gap, Gaps};
pub(crate) use self::model::*;
use self::options::Options;
use self::overrides::Overrides;
use self::prover::Prover;
use crate::config::Config;
use crate::error::Error;
use crate::load::Loaded;
use crate::schema::{FileId, Graph, Keyword, Kinds, NodeId, Origin, RuleId};
use crate::solve::Term;

/// [`Options::max_merged_parts`] for a schema that has proved to need more than it may have.
const FEW_MERGED_PARTS: usize = 500;

struct Planner<'a> {
    graph: &'a mut Graph,
    options: Options,
    /// The subschemas that an `allOf`, `anyOf` or `oneOf` lists.
    branches: HashSet<NodeId>,
    prover: &'a mut Prover,
    /// How many more parts the types that merge subschemas may have.
    merge_budget: usize,
    gaps: Gaps,
    overrides: Overrides,
    root_names: HashMap<FileId, String>,
    types: Vec<Type>,
    roots: Vec<TypeId>,
    by_node: HashMap<NodeId, TypeId>,
    by_rules: HashMap<Vec<RuleId>, TypeId>,
    simplified: HashMap<Vec<RuleId>, Vec<RuleId>>,
    union_kinds: HashMap<RuleId, Kinds>,
    labels: HashMap<NodeId, String>,
    nodes_by_origin: HashMap<Origin, NodeId>,
    derived_from: HashMap<RuleId, RuleId>,
}

/// Where a type is needed, for one that has no place of its own in a schema.
#[derive(Clone)]
struct NameContext {
    name: String,
    file: FileId,
    /// What the name of a member's type starts with. Empty at a root.
    prefix: String,
    /// How many copies of the enclosing rules the splits so far have made.
    copies: usize,
}

impl NameContext {
    fn named(&self, name: String) -> Self {
        Self { prefix: name.clone(), name, file: self.file, copies: 1 }
    }

    fn member(&self, key: &str) -> Self {
        self.named(words::join(&self.prefix, key))
    }

    fn variant(&self, label: &str, copies: usize) -> Self {
        Self { copies, ..self.named(words::join(&self.name, label)) }
    }
}

/// A shape, and the rules that it leaves over.
type Planned = (Shape, Vec<RuleId>);

pub(crate) fn plan(loaded: &mut Loaded, config: &Config) -> Result<Plan, Error> {
    plan_with(loaded, config, Options::default())
}

fn plan_with(loaded: &mut Loaded, config: &Config, options: Options) -> Result<Plan, Error> {
    let mut warnings = loaded.warnings.clone();
    let mut prover = Prover::new(options.max_wasted_fuel);
    let mut planner = Planner::new(loaded, config, options, &mut prover)?;
    if let Some(overrun) = planner.shape_until(Planner::is_over_budget) {
        // Stopping here would leave thousands of merged types that nobody wants, so start again with few.
        let (place, options) = (planner.place_of(overrun), Options { max_merged_parts: FEW_MERGED_PARTS, ..options });
        planner = Planner::new(loaded, config, options, &mut prover)?;
        planner.shape_until(|_| false);
        if planner.prover.is_rationed() {
            planner.gaps.add(planner.graph, place, Gap::Proof);
        }
    }

    warnings.extend(planner.gaps.warnings(planner.graph));
    let Planner { graph, mut overrides, root_names, types, roots, by_node, derived_from, .. } = planner;
    let mut plan = Plan { types, roots, modules: Vec::new(), by_node, derived_from, warnings };
    let mut problems = naming::name_types(&mut plan, graph, &root_names);
    overrides.decorate(&mut plan);
    problems.extend(overrides.unused());
    Error::check(problems)?;
    Ok(plan)
}

impl<'a> Planner<'a> {
    /// A planner with a type, not yet shaped, for each root and definition.
    fn new(loaded: &'a mut Loaded, config: &Config, options: Options, prover: &'a mut Prover) -> Result<Self, Error> {
        let origins = loaded.graph.node_ids().rev().filter_map(|node| Some((loaded.graph[node].origin.clone()?, node)));
        let nodes_by_origin: HashMap<Origin, NodeId> = origins.collect();
        let overrides = Overrides::new(loaded, config, &nodes_by_origin)?;
        let mut planner = Planner {
            root_names: place::root_names(loaded, &overrides),
            branches: place::branches(&loaded.graph),
            graph: &mut loaded.graph,
            options,
            prover,
            merge_budget: options.max_merged_parts + nodes_by_origin.len(),
            gaps: Gaps::default(),
            overrides,
            types: Vec::new(),
            roots: Vec::new(),
            by_node: HashMap::new(),
            by_rules: HashMap::new(),
            simplified: HashMap::new(),
            union_kinds: HashMap::new(),
            labels: HashMap::new(),
            nodes_by_origin,
            derived_from: HashMap::new(),
        };
        planner.merge_equally_named()?;
        planner.roots = loaded.roots.iter().map(|&root| planner.type_at(root)).collect();
        for &definition in &loaded.definitions {
            planner.type_at(definition);
        }
        Ok(planner)
    }

    /// Shapes each type in turn, and returns the one after which `stop` held, if it did.
    fn shape_until(&mut self, stop: fn(&Self) -> bool) -> Option<TypeId> {
        // Shaping a type only names its parts, which join the end of the table, so no schema is too deep.
        let mut next = 0;
        while next < self.types.len() {
            (self.types[next].shape, self.types[next].checks) = self.shape_of(TypeId(next));
            if stop(self) {
                return Some(TypeId(next));
            }
            next += 1;
        }
        None
    }

    fn is_over_budget(&self) -> bool {
        self.merge_budget == 0 || self.prover.is_rationed()
    }

    /// A subschema that says something of the type, for a warning to point at.
    fn place_of(&self, id: TypeId) -> NodeId {
        let ty = &self.types[id.0];
        let stating = || ty.rules.iter().find_map(|rule| Some(self.graph.rules[rule.0].source?.0));
        ty.documented_by.or_else(stating).unwrap_or(NodeId::ANYTHING)
    }

    fn is_impossible(&mut self, goal: &[Term]) -> bool {
        self.prover.is_impossible(self.graph, goal)
    }

    fn implies(&mut self, node: NodeId, other: NodeId) -> bool {
        self.prover.implies(self.graph, node, other)
    }

    fn has_own_type(&self, node: NodeId) -> bool {
        self.graph[node].is_definition || self.overrides.touches_type(node)
    }

    /// `node`, or what it only refers to.
    fn resolve(&self, mut node: NodeId) -> NodeId {
        while let Some(target) = self.graph.forwards_to(node).filter(|_| !self.has_own_type(node)) {
            node = target;
        }
        self.overrides.merged(node)
    }

    /// The fewest of `nodes` that say as much as all of them.
    fn essential(&mut self, nodes: &[NodeId]) -> Vec<NodeId> {
        let mut kept: Vec<NodeId> = Vec::new();
        for node in nodes.iter().map(|&node| self.resolve(node)).collect::<Vec<_>>() {
            let is_custom = |planner: &Self, node| planner.overrides.custom(node).is_some();
            let says_no_more = |planner: &mut Self, weak: NodeId, strong: NodeId| {
                weak == strong
                    || !is_custom(planner, weak) && (planner.graph.is_anything(weak) || planner.implies(strong, weak))
            };
            let is_named = self.has_own_type(node) && kept == [NodeId::ANYTHING];
            if is_named || !kept.iter().any(|&earlier| says_no_more(self, node, earlier)) {
                kept.retain(|&earlier| !says_no_more(self, earlier, node));
                kept.push(node);
            }
        }
        kept
    }

    /// The type of the values that all of `nodes` accept.
    fn type_of(&mut self, nodes: &[NodeId], site: &NameContext) -> TypeId {
        let nodes = self.essential(nodes);
        if let &[node] = nodes.as_slice()
            && self.graph[node].origin.is_some()
        {
            return self.type_at(node);
        }
        let rules = self.graph.flatten(&nodes);
        let custom = nodes.iter().copied().find(|&node| self.overrides.custom(node).is_some());
        let is_new = custom.is_none() && !self.by_rules.contains_key(&sorted(&rules));
        let parts: usize = rules.iter().filter(|_| is_new).map(|&rule| self.graph[rule].subschemas().len()).sum();
        let unmerged = self.documenting(&nodes).filter(|_| parts > 0 && self.merge_budget == 0);
        self.merge_budget = self.merge_budget.saturating_sub(parts);
        match custom.or(unmerged) {
            Some(base) => {
                let others: Vec<NodeId> = nodes.into_iter().filter(|&node| node != base).collect();
                for &other in others.iter().filter(|_| unmerged.is_some()) {
                    self.gaps.add(self.graph, other, Gap::Merge);
                }
                let shape = Shape::Refined(self.type_at(base));
                let id = self.add_shaped(shape, site, None);
                (self.types[id.0].rules, self.types[id.0].checks) = (rules, self.graph.flatten(&others));
                id
            }
            None => self.type_of_rules(rules, site),
        }
    }

    /// The type of a subschema that is written in a file.
    fn type_at(&mut self, node: NodeId) -> TypeId {
        let node = self.overrides.merged(node);
        if let Some(&id) = self.by_node.get(&node) {
            return id;
        }
        let rules = self.graph.flatten(&[node]);
        let own = self.site_of(node);
        let id = self.add(rules.clone(), &own, Some(node));
        self.by_node.insert(node, id);
        if !rules.is_empty() && self.graph.forwards_to(node).is_none() {
            self.by_rules.entry(sorted(&rules)).or_insert(id);
        }
        id
    }

    fn type_of_rules(&mut self, rules: Vec<RuleId>, site: &NameContext) -> TypeId {
        let key = sorted(&rules);
        if let Some(&id) = self.by_rules.get(&key) {
            return id;
        }
        let id = self.add(rules, site, None);
        self.by_rules.insert(key, id);
        id
    }

    fn add(&mut self, rules: Vec<RuleId>, site: &NameContext, node: Option<NodeId>) -> TypeId {
        let renamed = node.and_then(|node| self.overrides.type_name(node));
        let priority = match node {
            _ if renamed.is_some() => NamePriority::Chosen,
            Some(node) if self.graph[node].origin.as_ref().is_some_and(|origin| origin.pointer.is_empty()) => {
                NamePriority::Root
            }
            Some(node) if self.graph[node].is_definition => NamePriority::Definition,
            _ => NamePriority::Derived,
        };
        self.types.push(Type {
            name: renamed.unwrap_or_else(|| site.name.clone()),
            priority,
            form: Form::Inline,
            file: site.file,
            node,
            documented_by: node,
            rules,
            shape: Shape::Any,
            checks: Vec::new(),
            derives: Vec::new(),
            attributes: Vec::new(),
            unshaped: Some((site.prefix.clone(), site.copies)),
        });
        TypeId(self.types.len() - 1)
    }

    /// A type whose shape the caller has settled. `node` is the subschema that documents it and that a rename names.
    fn add_shaped(&mut self, shape: Shape, site: &NameContext, node: Option<NodeId>) -> TypeId {
        let id = self.add(Vec::new(), site, node);
        let added = &mut self.types[id.0];
        (added.shape, added.unshaped) = (shape, None);
        if added.priority != NamePriority::Chosen {
            added.priority = NamePriority::Derived;
        }
        id
    }

    fn shape_of(&mut self, id: TypeId) -> Planned {
        let own = &mut self.types[id.0];
        let Some((prefix, copies)) = own.unshaped.take() else {
            return (std::mem::replace(&mut own.shape, Shape::Any), std::mem::take(&mut own.checks));
        };
        let (site, rules) = (NameContext { name: own.name.clone(), file: own.file, prefix, copies }, own.rules.clone());
        if let Some(node) = own.node {
            if let Some(custom) = self.overrides.use_custom(node) {
                let parameters = custom
                    .parameters
                    .iter()
                    .map(|&parameter| self.type_of(&[parameter], &site.member("item")))
                    .collect();
                return (Shape::Custom { path: custom.path, parameters }, Vec::new());
            }
            if let Some(target) = self.graph.forwards_to(node) {
                return (Shape::Refined(self.type_of(&[target], &site)), Vec::new());
            }
            if let Some(refinement) = self.refinement(node, &site) {
                return refinement;
            }
        }
        let rules = self.simplify(&rules);
        let kinds = self.kinds(&rules);
        match rules.as_slice() {
            [] => (Shape::Any, Vec::new()),
            _ if kinds == Kinds::NONE => (Shape::Never, Vec::new()),
            _ => (self.nullable_pair(&rules, &site).or_else(|| self.enumeration(id, &rules, &site)))
                .map_or_else(|| self.by_union_or_kind(id, rules, kinds, &site), |shape| (shape, Vec::new())),
        }
    }

    /// The shape of `rules`, which allow only one of the six JSON types.
    fn of_one_kind(&mut self, id: TypeId, rules: Vec<RuleId>, kinds: Kinds, site: &NameContext) -> Planned {
        let mut rules = rules;
        rules.retain(|&rule| {
            !matches!(self.graph[rule], Keyword::Types(_)) && self.graph[rule].applies_to().meets(kinds)
        });
        match kinds {
            Kinds::OBJECT => self.object(id, &rules, site),
            Kinds::ARRAY => self.array(&rules, site),
            Kinds::STRING => self.text(&rules),
            Kinds::NULL => (Shape::Null, rules),
            Kinds::BOOLEAN => (Shape::Bool, rules),
            _ => self.number(&rules, kinds),
        }
    }
}

fn sorted(rules: &[RuleId]) -> Vec<RuleId> {
    let mut rules = rules.to_vec();
    rules.sort();
    rules.dedup();
    rules
}

fn holding(rules: &[RuleId]) -> Vec<Term> {
    rules.iter().copied().map(Term::Holds).collect()
}

fn with(terms: &[Term], more: impl IntoIterator<Item = Term>) -> Vec<Term> {
    terms.iter().cloned().chain(more).collect()
}
