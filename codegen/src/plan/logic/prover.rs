//! The solver on a budget. A question that gets no answer only costs a more general shape.

use std::collections::{HashMap, HashSet};

use crate::schema::{Graph, NodeId};
use crate::solve::{Answer, Solver, Term};

/// The solver's steps for one question, and for all of them.
const FUEL: usize = 3_000;
const TOTAL_FUEL: usize = 30_000_000;
/// The steps for one question once too many have been wasted.
const RATIONED_FUEL: usize = 300;

pub(super) struct Prover {
    solver: Solver,
    /// The steps that were spent on questions that got no answer.
    wasted: usize,
    /// Past this, fuel is rationed. Past twice this, nothing is asked.
    max_wasted: usize,
    /// What got no answer under rationing, and is not asked again.
    unanswered: HashSet<Vec<Term>>,
    /// The solver remembers these too, but copies a counterexample each time that it is asked.
    implications: HashMap<(NodeId, NodeId), bool>,
}

impl Prover {
    pub fn new(max_wasted: usize) -> Self {
        Self {
            solver: Solver::default(),
            wasted: 0,
            max_wasted,
            unanswered: HashSet::new(),
            implications: HashMap::new(),
        }
    }

    pub fn spent(&self) -> usize {
        self.solver.spent
    }

    pub fn is_rationed(&self) -> bool {
        self.wasted > self.max_wasted || self.spent() >= TOTAL_FUEL
    }

    /// Whether it can be shown that no value meets `goal`.
    pub fn is_impossible(&mut self, graph: &Graph, goal: &[Term]) -> bool {
        self.solve(graph, goal).is_empty()
    }

    /// Whether it can be shown that `other` accepts all that `node` does.
    pub fn implies(&mut self, graph: &Graph, node: NodeId, other: NodeId) -> bool {
        if let Some(&known) = self.implications.get(&(node, other)) {
            return known;
        }
        match self.solve(graph, &[Term::Is(node), Term::IsNot(other)]) {
            Answer::Unknown => false,
            answer => *self.implications.entry((node, other)).or_insert(answer.is_empty()),
        }
    }

    fn solve(&mut self, graph: &Graph, goal: &[Term]) -> Answer {
        let (is_rationed, spent) = (self.is_rationed(), self.solver.spent);
        if spent >= TOTAL_FUEL || self.wasted > 2 * self.max_wasted || self.unanswered.contains(goal) {
            return Answer::Unknown;
        }
        let answer = self.solver.solve(graph, goal, if is_rationed { RATIONED_FUEL } else { FUEL });
        if let Answer::Unknown = answer {
            self.wasted += self.solver.spent - spent;
            self.unanswered.extend(is_rationed.then(|| goal.to_vec()));
        }
        answer
    }
}
