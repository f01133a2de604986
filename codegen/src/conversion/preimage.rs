//! Writes a schema for the documents that convert, so that the solver can compare the old version with it.
//!
//! With `a` renamed to `b`, the new schema's `required: ["b"]` becomes "has `a` or `b`", and its rule for `b` also holds
//! for `a`. A keyword is rewritten exactly or not at all, since it may stand under a `not`.

use std::collections::HashMap;

use exactify_runtime::__private::conversion::{self, START, State, Step, Test};
use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::tables::EditTable;
use crate::schema::{Graph, Keyword, Kinds, Members, Node, NodeId, RuleId};

/// The most subschemas that are added, and the most tests that are open at once.
const MAX_NODES: usize = 100_000;
const MAX_TESTS: usize = 500;

pub(super) struct Converting {
    pub node: NodeId,
    /// Stands for the value of a dropped member, which may be anything.
    pub dropped: NodeId,
}

/// The documents that `new` accepts after the edits, unless some keyword cannot be rewritten.
pub(super) fn converting(graph: &mut Graph, new: NodeId, tables: &[EditTable; 2]) -> Option<Converting> {
    // It accepts anything, in a spelling that merging leaves apart from `true`.
    let dropped = graph.node(Keyword::Any(vec![NodeId::ANYTHING, NodeId::NOTHING, NodeId::ANYTHING]));
    let limit = graph.nodes.len() + MAX_NODES;
    let mut node = new;
    for table in tables.iter().rev() {
        let rows = table.rows();
        let mut rewriter =
            Rewriter { graph, table: &rows, dropped, limit, started: HashMap::new(), done: HashMap::new() };
        let mut parts = vec![rewriter.unedited(Goal::Passes(node), vec![START])?];
        if rows.iter().copied().flatten().any(|step| matches!(step, Step::Rename(..) | Step::Refuse)) {
            parts.push(rewriter.unedited(Goal::EditsSucceed, vec![START])?);
        }
        node = graph.node(Keyword::All(parts));
    }
    Some(Converting { node, dropped })
}

fn blank(graph: &mut Graph) -> NodeId {
    graph.nodes.push(Node::default());
    NodeId(graph.nodes.len() - 1)
}

/// What has to hold of a value after the edits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Goal {
    Passes(NodeId),
    /// No object is refused, and no two members get one name.
    EditsSucceed,
}

struct Rewriter<'a> {
    graph: &'a mut Graph,
    table: &'a [&'a [Step<String>]],
    dropped: NodeId,
    limit: usize,
    /// By the states that a value starts in.
    started: HashMap<(Goal, Vec<State>), NodeId>,
    /// By all the states that it is in, once its tests are answered.
    done: HashMap<(NodeId, Vec<State>), NodeId>,
}

impl<'a> Rewriter<'a> {
    /// The values in `states` that meet `goal` once they are edited.
    fn unedited(&mut self, goal: Goal, mut states: Vec<State>) -> Option<NodeId> {
        states.retain(|&state| state < self.table.len());
        states.sort_unstable();
        states.dedup();
        match goal {
            Goal::Passes(node)
                if states.is_empty() || [NodeId::ANYTHING, NodeId::NOTHING, self.dropped].contains(&node) =>
            {
                return Some(node);
            }
            Goal::EditsSucceed if states.is_empty() => return Some(NodeId::ANYTHING),
            _ => {}
        }
        if let Some(&node) = self.started.get(&(goal, states.clone())) {
            return Some(node);
        }
        // It gets its number first, since a recursive schema comes back to it.
        let node = blank(self.graph);
        self.started.insert((goal, states.clone()), node);
        let decided = self.decide(goal, &states, &mut Vec::new())?;
        self.graph.nodes[node.0].rules = vec![self.graph.rule(Keyword::All(vec![decided]))];
        Some(node)
    }

    /// Makes a condition of each test that `answers` leave open.
    fn decide(&mut self, goal: Goal, states: &[State], answers: &mut Vec<(&'a Test<String>, bool)>) -> Option<NodeId> {
        if self.graph.nodes.len() > self.limit || answers.len() > MAX_TESTS {
            return None;
        }
        let test = match (conversion::closure(self.table, states, |test| answer(answers, test).ok_or(test)), goal) {
            (Ok(states), Goal::Passes(node)) => return self.node(node, &states),
            (Ok(states), Goal::EditsSucceed) => return self.edits_succeed(&states),
            (Err(test), _) => test,
        };
        let mut given = |holds: bool| {
            answers.push((test, holds));
            let node = self.decide(goal, states, answers);
            answers.pop();
            node
        };
        let (then, otherwise) = (given(true)?, given(false)?);
        let condition = match test {
            Test::Has(name) => self.has(name),
            Test::Is(name, json) => {
                let value = self.graph.node(Keyword::Values(vec![json.parse().ok()?]));
                let parts = vec![self.has(name), self.graph.node(Keyword::Members(Members::only(name, value)))];
                self.graph.node(Keyword::All(parts))
            }
        };
        Some(self.graph.node(Keyword::If { condition, then, otherwise }))
    }

    /// The objects that have the member `name`.
    fn has(&mut self, name: &str) -> NodeId {
        let rules =
            [Keyword::Types(Kinds::OBJECT), Keyword::Required(vec![name.to_owned()])].map(|it| self.graph.rule(it));
        self.graph.node_of(rules.to_vec())
    }

    fn edits_succeed(&mut self, states: &[State]) -> Option<NodeId> {
        if conversion::steps(self.table, states).any(|step| *step == Step::Refuse) {
            return Some(self.graph.node(Keyword::Types(Kinds::ALL.without(Kinds::OBJECT))));
        }
        let members = self.members(states, &[], &|_| Goal::EditsSucceed, Goal::EditsSucceed)?;
        let mut parts =
            vec![self.graph.node(Keyword::Members(members)), self.items(states, 0, &|_| Goal::EditsSucceed)?];
        for step in conversion::steps(self.table, states) {
            let Step::Rename(from, to) = step else { continue };
            let sources = self.sources(states, to);
            for other in sources.iter().filter(|other| *other != from && sources.contains(&from.as_str())) {
                let both = vec![self.has(from), self.has(other)];
                let both = self.graph.node(Keyword::All(both));
                parts.push(self.graph.node(Keyword::Not(both)));
            }
        }
        Some(self.graph.node(Keyword::All(parts)))
    }

    fn node(&mut self, node: NodeId, states: &[State]) -> Option<NodeId> {
        if states.is_empty() {
            return Some(node);
        }
        if let Some(&done) = self.done.get(&(node, states.to_vec())) {
            return Some(done);
        }
        let parts: Option<Vec<NodeId>> =
            self.graph[node].rules.clone().into_iter().map(|rule| self.rule(rule, states)).collect();
        let done = self.graph.node(Keyword::All(parts?));
        self.done.insert((node, states.to_vec()), done);
        Some(done)
    }

    fn rule(&mut self, rule: RuleId, states: &[State]) -> Option<NodeId> {
        let has_step = |test: fn(&Step<String>) -> bool| conversion::steps(self.table, states).any(test);
        let resizes = has_step(|step| matches!(step, Step::Remove(_) | Step::Fill(..)));
        let renames = has_step(|step| matches!(step, Step::Rename(..)));
        let edits_items = has_step(|step| matches!(step, Step::Item(..) | Step::Items(..)));
        let edits_members = has_step(|step| matches!(step, Step::Member(..) | Step::Others(_)));
        let keyword = self.graph.keyword(rule);
        let rewritten = match &*keyword {
            Keyword::Members(members) => return self.declared(members, states),
            Keyword::Items { prefix, rest } if edits_items => {
                return self.items(states, prefix.len(), &|index| Goal::Passes(*prefix.get(index).unwrap_or(rest)));
            }
            Keyword::Required(names) => return Some(self.required(names, states)),
            Keyword::DependentRequired(name, names) => {
                let then = self.required(names, states);
                self.if_present(name, then, states)
            }
            Keyword::DependentSchema(name, node) => {
                let then = self.node(*node, states)?;
                self.if_present(name, then, states)
            }
            Keyword::MinProperties(_) | Keyword::MaxProperties(_) if resizes => return None,
            Keyword::PropertyNames(_) if resizes || renames => return None,
            Keyword::UnevaluatedProperties { .. } | Keyword::UnevaluatedItems { .. } => return None,
            Keyword::UniqueItems | Keyword::UniqueBy(_) | Keyword::Contains { .. } if edits_items => return None,
            Keyword::Cel(_) if resizes || renames || edits_members || edits_items => return None,
            Keyword::Values(values)
                if (resizes || renames || edits_members || edits_items)
                    && values.iter().any(|it| it.is_object() || it.is_array()) =>
            {
                return None;
            }
            keyword if keyword.is_logic() => {
                let (mut keyword, mut is_exact) = (keyword.clone(), true);
                keyword.for_each_subschema(|node| match self.node(*node, states) {
                    Some(rewritten) => *node = rewritten,
                    None => is_exact = false,
                });
                if !is_exact {
                    return None;
                }
                keyword
            }
            _ => return Some(self.graph.node_of(vec![rule])),
        };
        Some(self.graph.node(rewritten))
    }

    /// The old names of the members that are called `name` after the edits.
    fn sources<'n>(&self, states: &[State], name: &'n str) -> IndexSet<&'n str>
    where
        'a: 'n,
    {
        let renamed = conversion::steps(self.table, states).filter_map(|step| match step {
            Step::Rename(from, _) => Some(from.as_str()),
            _ => None,
        });
        renamed.chain([name]).filter(|old| conversion::new_name(self.table, states, old) == Some(name)).collect()
    }

    fn is_filled(&self, states: &[State], name: &str) -> bool {
        conversion::steps(self.table, states).any(|step| matches!(step, Step::Fill(filled, _) if filled == name))
    }

    fn required(&mut self, names: &[String], states: &[State]) -> NodeId {
        let (mut plain, mut parts) = (Vec::new(), Vec::new());
        for name in names {
            match &Vec::from_iter(self.sources(states, name))[..] {
                _ if self.is_filled(states, name) => {}
                [only] => plain.push((*only).to_owned()),
                sources => {
                    let mut ways = vec![self.graph.node(Keyword::Types(Kinds::ALL.without(Kinds::OBJECT)))];
                    ways.extend(sources.iter().map(|source| self.has(source)));
                    parts.push(self.graph.node(Keyword::Any(ways)));
                }
            }
        }
        parts.push(self.graph.node(Keyword::Required(plain)));
        self.graph.node(Keyword::All(parts))
    }

    fn if_present(&mut self, name: &str, then: NodeId, states: &[State]) -> Keyword {
        let parts = vec![self.graph.node(Keyword::Types(Kinds::OBJECT)), self.required(&[name.to_owned()], states)];
        Keyword::If { condition: self.graph.node(Keyword::All(parts)), then, otherwise: NodeId::ANYTHING }
    }

    fn declared(&mut self, members: &Members, states: &[State]) -> Option<NodeId> {
        // A pattern goes on matching the old name of a member, and its value as it was.
        let is_matched = |name: &&str| members.patterns.iter().any(|(pattern, _)| pattern.is_match(name));
        let has_others = !conversion::of_member(self.table, states, None).is_empty();
        if self.names(states).iter().any(is_matched)
            || has_others && members.named.keys().any(|name| is_matched(&name.as_str()))
        {
            return None;
        }
        let mut parts = Vec::new();
        for step in conversion::steps(self.table, states) {
            // A member whose filled value is refused here has to be there already.
            if let Step::Fill(name, json) = step
                && let value = json.parse::<Value>().ok()?
                && !members.schemas(name).into_iter().all(|schema| self.graph.accepts(schema, &value))
            {
                parts.push(self.graph.node(Keyword::Required(vec![name.clone()])));
            }
        }
        let (table, dropped) = (self.table, self.dropped);
        let goal = |name: &str| match conversion::new_name(table, states, name) {
            Some(new) => Goal::Passes(members.named.get(new).copied().unwrap_or(members.rest)),
            None => Goal::Passes(dropped),
        };
        let declared: Vec<&str> = members.named.keys().map(String::as_str).collect();
        let mut rewritten = self.members(states, &declared, &goal, Goal::Passes(members.rest))?;
        for (pattern, schema) in &members.patterns {
            let schema = self.unedited(Goal::Passes(*schema), conversion::of_member(table, states, None))?;
            rewritten.patterns.push((pattern.clone(), schema));
        }
        parts.push(self.graph.node(Keyword::Members(rewritten)));
        Some(self.graph.node(Keyword::All(parts)))
    }

    /// Every name that the steps of `states` have.
    fn names(&self, states: &[State]) -> IndexSet<&'a str> {
        let mut names = IndexSet::new();
        for step in conversion::steps(self.table, states) {
            match step {
                Step::Member(name, _) | Step::Declared(name) | Step::Remove(name) => names.extend([name.as_str()]),
                Step::Rename(from, to) => names.extend([from.as_str(), to.as_str()]),
                _ => {}
            }
        }
        names
    }

    /// Holds each member that is `declared` or that a step names to its `goal`, and the others to `rest`.
    fn members(
        &mut self,
        states: &[State],
        declared: &[&str],
        goal: &dyn Fn(&str) -> Goal,
        rest: Goal,
    ) -> Option<Members> {
        let mut named = IndexMap::new();
        for name in declared.iter().copied().chain(self.names(states)) {
            let schema = self.unedited(goal(name), conversion::of_member(self.table, states, Some(name)))?;
            named.insert(name.to_owned(), schema);
        }
        let rest = self.unedited(rest, conversion::of_member(self.table, states, None))?;
        Some(Members { named, patterns: Vec::new(), rest })
    }

    /// Holds each item to its `goal`, which is the same from the index `listed` on.
    fn items(&mut self, states: &[State], listed: usize, goal: &dyn Fn(usize) -> Goal) -> Option<NodeId> {
        let ends = conversion::steps(self.table, states).map(|step| match *step {
            Step::Item(index, _) => index + 1,
            Step::Items(first, _) => first,
            _ => 0,
        });
        let length = ends.fold(listed, usize::max);
        let mut at = |index| self.unedited(goal(index), conversion::of_item(self.table, states, index));
        let (prefix, rest) = ((0..length).map(&mut at).collect::<Option<_>>()?, at(length)?);
        Some(self.graph.node(Keyword::Items { prefix, rest }))
    }
}

/// What `answers` say of `test`. A member that has one value is there, and has no other.
fn answer(answers: &[(&Test<String>, bool)], test: &Test<String>) -> Option<bool> {
    answers.iter().find_map(|&(known, holds)| match (known, holds, test) {
        _ if known == test => Some(holds),
        (Test::Is(name, _), true, Test::Has(other)) if name == other => Some(true),
        (Test::Has(name), false, Test::Is(other, _)) if name == other => Some(false),
        // `1` and `1.0` are one value, so only strings are sure to differ.
        (Test::Is(name, json), true, Test::Is(other, _)) if name == other && json.starts_with('"') => Some(false),
        _ => None,
    })
}
