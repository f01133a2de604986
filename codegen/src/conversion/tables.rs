//! Makes the table that leads from the top of a document to each object that is edited.

use std::collections::{HashMap, HashSet};

use exactify_runtime::__private::conversion::{START, State, Step, Test};
use indexmap::IndexMap;

use super::edits::Targets;
use super::guards::{Guard, Sibling};
use crate::error::Problem;
use crate::schema::{Graph, Keyword, Kinds, Members, NodeId, RuleId};

/// The state that has no steps.
const NOWHERE: State = 0;

/// The steps of each state. It has none if nothing is edited.
pub(crate) struct Table(Vec<Vec<Step<String>>>);

impl Table {
    pub(super) fn new(graph: &Graph, root: NodeId, targets: &Targets) -> Result<Self, Problem> {
        let leading = leading_to(graph, targets.keys().copied());
        if !leading.contains(&root) {
            return Ok(Self(Vec::new()));
        }
        let rows = vec![Vec::new(); START + 1];
        let mut builder = Builder { graph, targets, leading, states: IndexMap::from([(root, START)]), rows };
        let mut done = 0;
        while let Some((&node, &state)) = builder.states.get_index(done) {
            for rule in graph.flatten(&[node]) {
                let steps = builder.steps(rule, node)?;
                builder.rows[state].extend(steps);
            }
            done += 1;
        }
        Ok(Self(builder.rows))
    }

    pub fn rows(&self) -> Vec<&[Step<String>]> {
        self.0.iter().map(Vec::as_slice).collect()
    }
}

/// The subschemas that have one of `rules`, at any depth. What only tests a value, as `not` does, is no way there.
fn leading_to(graph: &Graph, rules: impl Iterator<Item = RuleId>) -> HashSet<NodeId> {
    let (rules, mut left) = (rules.collect::<HashSet<_>>(), Vec::new());
    let mut parents: HashMap<NodeId, Vec<NodeId>> = HashMap::new();
    for node in graph.node_ids() {
        for rule in &graph[node].rules {
            if rules.contains(rule) {
                left.push(node);
            }
            let children = match &graph[*rule] {
                Keyword::Not(_) | Keyword::PropertyNames(_) => Vec::new(),
                Keyword::If { then, otherwise, .. } => vec![*then, *otherwise],
                keyword => keyword.subschemas(),
            };
            children.into_iter().for_each(|child| parents.entry(child).or_default().push(node));
        }
    }
    let mut leading = HashSet::new();
    while let Some(node) = left.pop() {
        if leading.insert(node) {
            left.extend(parents.remove(&node).unwrap_or_default());
        }
    }
    leading
}

struct Builder<'a> {
    graph: &'a Graph,
    targets: &'a Targets,
    leading: HashSet<NodeId>,
    states: IndexMap<NodeId, State>,
    rows: Vec<Vec<Step<String>>>,
}

impl Builder<'_> {
    /// The state of `node`, unless nothing in it is edited.
    fn state(&mut self, mut node: NodeId) -> Option<State> {
        while let Some(target) = self.graph.forwards_to(node) {
            node = target;
        }
        if !self.leading.contains(&node) {
            return None;
        }
        if !self.states.contains_key(&node) {
            let state = self.row(Vec::new());
            self.states.insert(node, state);
        }
        self.states.get(&node).copied()
    }

    fn row(&mut self, steps: Vec<Step<String>>) -> State {
        self.rows.push(steps);
        self.rows.len() - 1
    }

    fn steps(&mut self, rule: RuleId, owner: NodeId) -> Result<Vec<Step<String>>, Problem> {
        let graph = self.graph;
        let mut steps = self.targets.get(&rule).cloned().unwrap_or_default();
        match &graph[rule] {
            Keyword::Members(members) => steps.extend(self.members(members)?),
            Keyword::Items { prefix, rest } => {
                for (index, &item) in prefix.iter().enumerate() {
                    steps.extend(self.state(item).map(|next| Step::Item(index, next)));
                }
                steps.extend(self.state(*rest).map(|next| Step::Items(prefix.len(), next)));
            }
            Keyword::Any(branches) | Keyword::One(branches) => {
                for &branch in branches {
                    steps.extend(self.branch(branch, branches, owner)?);
                }
            }
            &Keyword::If { condition, then, otherwise } => {
                let [then, otherwise] = [then, otherwise].map(|node| self.state(node).unwrap_or(NOWHERE));
                if (then, otherwise) != (NOWHERE, NOWHERE) {
                    let guard = Guard::of(graph, condition);
                    if !guard.is_whole {
                        return Err(
                            self.unclear(condition, "a condition on more than listed values and required members")
                        );
                    }
                    steps.push(Step::Also(self.guarded(&guard, then, otherwise)));
                }
            }
            Keyword::DependentSchema(name, node) => {
                steps.extend(self.state(*node).map(|next| Step::If(Test::Has(name.clone()), next, NOWHERE)));
            }
            Keyword::Contains { schema: node, .. }
            | Keyword::UnevaluatedItems { rest: node, .. }
            | Keyword::UnevaluatedProperties { rest: node, .. }
                if self.leading.contains(node) =>
            {
                return Err(self.unclear(*node, "a subschema that holds for only some of the items or members"));
            }
            _ => {}
        }
        Ok(steps)
    }

    fn members(&mut self, members: &Members) -> Result<Vec<Step<String>>, Problem> {
        let mut steps = Vec::new();
        for name in members.named.keys() {
            for schema in members.schemas(name) {
                steps.extend(self.state(schema).map(|next| Step::Member(name.clone(), next)));
            }
        }
        // A table has no patterns, so all undeclared members that are allowed at all have to be edited alike.
        let others = members.patterns.iter().map(|&(_, schema)| schema).chain([members.rest]);
        let others: Vec<NodeId> = others.filter(|&schema| !self.is_nothing(schema)).collect();
        let states: Vec<Option<State>> = others.iter().map(|&schema| self.state(schema)).collect();
        if let Some((&schema, &Some(next))) = others.iter().zip(&states).find(|(_, state)| state.is_some()) {
            if states.iter().any(|&state| state != Some(next)) {
                return Err(self.unclear(schema, "a subschema for only those members that a pattern picks"));
            }
            steps.extend(members.named.keys().cloned().map(Step::Declared));
            steps.push(Step::Others(next));
        }
        Ok(steps)
    }

    fn is_nothing(&self, node: NodeId) -> bool {
        self.graph.flatten(&[node]).iter().any(|&rule| self.graph[rule] == Keyword::Types(Kinds::NONE))
    }

    fn branch(&mut self, branch: NodeId, branches: &[NodeId], union: NodeId) -> Result<Option<Step<String>>, Problem> {
        let (graph, Some(state)) = (self.graph, self.state(branch)) else { return Ok(None) };
        let others = branches.iter().filter(|&&other| other != branch).map(|&other| Sibling::of(graph, other));
        let others: Vec<Sibling<'_>> = others.collect();
        // A member may be declared beside the union, and required in the branch.
        let rules = graph.in_place_closure(&graph.flatten(&[union]));
        let edits = rules.iter().filter_map(|rule| self.targets.get(rule)).flatten();
        let filled = edits.filter_map(|step| if let Step::Fill(name, _) = step { Some(name.as_str()) } else { None });
        let guard = Guard::of(graph, branch).against(&others, &filled.collect());
        if others.iter().any(|other| self.would_edit(branch, other, guard.excludes(other))) {
            return Err(self.unclear(branch, "a branch that neither a tag nor a required member tells from the others"));
        }
        Ok(Some(Step::Also(self.guarded(&guard, state, NOWHERE))))
    }

    /// Whether the edits of `branch` could change a value of `other` in a way that is not meant for it too.
    fn would_edit(&self, branch: NodeId, other: &Sibling<'_>, has_other_objects: bool) -> bool {
        let graph = self.graph;
        let [own, theirs] = [branch, other.node].map(|node| graph.in_place_closure(&graph.flatten(&[node])));
        let their_edits: Vec<&Step<String>> =
            theirs.iter().filter_map(|rule| self.targets.get(rule)).flatten().collect();
        let their_parts: HashSet<NodeId> = theirs
            .iter()
            .flat_map(|&rule| graph[rule].subschemas())
            .map(|it| graph.forwards_to(it).unwrap_or(it))
            .collect();
        let leads_elsewhere = |node: NodeId| {
            self.leading.contains(&node) && !their_parts.contains(&graph.forwards_to(node).unwrap_or(node))
        };
        let may_be_object = other.can_be(Kinds::OBJECT) && !has_other_objects;
        own.iter().any(|rule| match &graph[*rule] {
            Keyword::Members(members) if may_be_object => {
                let mut edits = self.targets.get(rule).into_iter().flatten().filter(|step| !their_edits.contains(step));
                let mut parts = members.named.iter().filter(|(name, _)| other.declared.contains(name.as_str()));
                edits.any(|step| match step {
                    Step::Rename(name, _) | Step::Remove(name) => other.declared.contains(name.as_str()),
                    _ => true,
                }) || parts.any(|(_, &node)| leads_elsewhere(node))
                    || leads_elsewhere(members.rest)
                    || members.patterns.iter().any(|&(_, node)| leads_elsewhere(node))
            }
            keyword @ Keyword::Items { .. } if other.can_be(Kinds::ARRAY) => {
                keyword.subschemas().into_iter().any(leads_elsewhere)
            }
            _ => false,
        })
    }

    /// A state that leads to `then` if an object passes the tests of `guard`, and else to `otherwise`.
    fn guarded(&mut self, guard: &Guard<'_>, mut then: State, otherwise: State) -> State {
        let has = |name: &str| Test::Has(name.to_owned());
        for name in guard.required.iter().filter(|name| guard.tags.iter().all(|(tag, _)| tag != *name)) {
            then = self.row(vec![Step::If(has(name), then, otherwise)]);
        }
        for &(name, values) in &guard.tags {
            // A tag that is optional may be absent.
            let mut next = match guard.required.contains(&name) {
                true => otherwise,
                false => self.row(vec![Step::If(has(name), otherwise, then)]),
            };
            for value in values {
                next = self.row(vec![Step::If(Test::Is(name.to_owned(), value.to_string()), then, next)]);
            }
            then = next;
        }
        then
    }

    fn unclear(&self, node: NodeId, what: &str) -> Problem {
        let message =
            format!("a member that is renamed, dropped or filled is under {what}, so a conversion cannot find it");
        let problem = match &self.graph[node].origin {
            Some(origin) => self.graph.problem(origin, message),
            None => Problem::new(message),
        };
        problem.help("leave that member out of the configuration, and edit it in your own code")
    }
}
