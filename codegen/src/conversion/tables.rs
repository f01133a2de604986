//! Makes the table that leads from the top of a document to each object that is edited.

use std::collections::{HashMap, HashSet};

use exactify_runtime::__private::conversion::{START, State, Step, Test};
use indexmap::IndexMap;

use super::edits::Targets;
use super::guards::{Guard, Tests, add, is_nothing};
use crate::error::Problem;
use crate::schema::{Graph, Keyword, Kinds, Members, NodeId, RuleId};

/// The state that has no steps.
const NOWHERE: State = 0;

/// The steps of each state. It has none if nothing is edited.
pub(crate) struct EditTable(Vec<Vec<Step<String>>>);

impl EditTable {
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
    fn state(&mut self, node: NodeId) -> Option<State> {
        let node = self.target(node);
        if !self.leading.contains(&node) {
            return None;
        }
        if !self.states.contains_key(&node) {
            let state = self.row(Vec::new());
            self.states.insert(node, state);
        }
        self.states.get(&node).copied()
    }

    /// What `node` refers to, through any number of references, or `node`.
    fn target(&self, node: NodeId) -> NodeId {
        std::iter::successors(Some(node), |&it| self.graph.forwards_to(it)).last().unwrap_or(node)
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
                let edits_items = [then, otherwise].iter().any(|&node| !self.edited_items(node).is_empty());
                let [then, otherwise] = [then, otherwise].map(|node| self.state(node).unwrap_or(NOWHERE));
                if (then, otherwise) != (NOWHERE, NOWHERE) {
                    let guard = Guard::of(graph, condition);
                    if !guard.is_sufficient || edits_items {
                        return Err(
                            self.unclear(condition, "a condition on more than listed values and required members")
                        );
                    }
                    let tests = Tests { present: guard.required, absent: Vec::new(), tags: guard.tags };
                    steps.push(Step::Also(self.guarded(&tests, then, otherwise)));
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
        let others: Vec<NodeId> = others.filter(|&schema| !is_nothing(self.graph, schema)).collect();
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

    /// The step to the edits of `branch`, for the values that are of no other of the `branches`.
    fn branch(&mut self, branch: NodeId, branches: &[NodeId], union: NodeId) -> Result<Option<Step<String>>, Problem> {
        let (graph, Some(mut state)) = (self.graph, self.state(branch)) else { return Ok(None) };
        // A member may be declared beside the union, and required in the branch.
        let rules = graph.in_place_closure(&graph.flatten(&[union]));
        let edits: Vec<&Step<String>> = rules.iter().filter_map(|rule| self.targets.get(rule)).flatten().collect();
        let is_filled = |name: &str| edits.iter().any(|step| matches!(step, Step::Fill(filled, _) if filled == name));
        let (own, mut tests) = (Guard::of(graph, branch), Tests::default());
        for &sibling in branches.iter().filter(|&&other| other != branch) {
            if self.edits_other_arrays(branch, sibling) {
                return Err(self.unclear(branch, "one of several branches that are arrays"));
            }
            for other in Guard::alternatives(graph, sibling).iter().filter(|other| other.can_be(Kinds::OBJECT)) {
                if !self.edits_other_objects(branch, other) || tests.tell_apart(&own, other, is_filled) {
                    continue;
                }
                // Open objects may have the required members of both branches. Those are refused.
                let theirs = other.required.iter().filter(|name| !own.required.contains(name) && !is_filled(name));
                let theirs = Tests { present: theirs.copied().collect(), ..Tests::default() };
                if theirs.present.is_empty() {
                    return Err(
                        self.unclear(branch, "a branch that neither a tag nor a required member tells from the others")
                    );
                }
                own.required.iter().filter(|name| !is_filled(name)).for_each(|name| add(&mut tests.present, name));
                let refusal = self.row(vec![Step::Refuse]);
                state = self.guarded(&theirs, refusal, state);
            }
        }
        Ok(Some(Step::Also(self.guarded(&tests, state, NOWHERE))))
    }

    /// The subschemas of items that lead to an edit, in `node` or any of its branches.
    fn edited_items(&self, node: NodeId) -> Vec<(usize, NodeId)> {
        let rules = self.graph.in_place_closure(&self.graph.flatten(&[node])).into_iter();
        let items = rules.filter(|&rule| matches!(self.graph[rule], Keyword::Items { .. }));
        let items = items.flat_map(|rule| self.graph[rule].subschemas().into_iter().enumerate());
        items.filter(|(_, item)| self.leading.contains(item)).map(|(index, item)| (index, self.target(item))).collect()
    }

    fn edits_other_arrays(&self, branch: NodeId, other: NodeId) -> bool {
        let own = self.edited_items(branch);
        let may_be_array = || Guard::alternatives(self.graph, other).iter().any(|it| it.can_be(Kinds::ARRAY));
        !own.is_empty() && own != self.edited_items(other) && may_be_array()
    }

    /// Whether the edits of `branch` could change an object of `other` in a way that is not meant for it too.
    fn edits_other_objects(&self, branch: NodeId, other: &Guard<'_>) -> bool {
        let graph = self.graph;
        let is_foreign = |own: NodeId, theirs: &[NodeId]| {
            self.leading.contains(&own)
                && !theirs.iter().any(|&their| self.target(their) == self.target(own) || is_nothing(graph, their))
        };
        let their_rest: Vec<NodeId> =
            other.members.iter().filter(|it| it.patterns.is_empty()).map(|it| it.rest).collect();
        let is_meant = |step: &&Step<String>| {
            other.rules.iter().filter_map(|rule| self.targets.get(rule)).any(|steps| steps.contains(step))
        };
        graph.in_place_closure(&graph.flatten(&[branch])).iter().any(|rule| {
            let Keyword::Members(members) = &graph[*rule] else { return false };
            let mut edits = self.targets.get(rule).into_iter().flatten().filter(|step| !is_meant(step));
            let mut undeclared = members.patterns.iter().map(|&(_, node)| node).chain([members.rest]);
            let mut their_names = other.members.iter().flat_map(|it| it.named.keys());
            edits.any(|step| match step {
                // To the other branch it is a stray member, and a rename loses nothing.
                Step::Rename(name, _) if other.schemas(name).into_iter().all(|it| graph.is_anything(it)) => false,
                Step::Rename(name, _) | Step::Remove(name) => !other.forbids(name),
                _ => true,
            }) || members.named.iter().any(|(name, &node)| is_foreign(node, &other.schemas(name)))
                || undeclared.any(|node| is_foreign(node, &their_rest))
                || their_names
                    .any(|name| members.schemas(name).into_iter().any(|node| is_foreign(node, &other.schemas(name))))
        })
    }

    /// A state that leads to `then` if an object passes the `tests`, and else to `otherwise`.
    fn guarded(&mut self, tests: &Tests<'_>, mut then: State, otherwise: State) -> State {
        let has = |name: &str| Test::Has(name.to_owned());
        for name in tests.present.iter().filter(|name| tests.tags.iter().all(|(tag, _)| tag != *name)) {
            then = self.row(vec![Step::If(has(name), then, otherwise)]);
        }
        for name in &tests.absent {
            then = self.row(vec![Step::If(has(name), otherwise, then)]);
        }
        for &(name, values) in &tests.tags {
            let mut next = match tests.present.contains(&name) {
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
