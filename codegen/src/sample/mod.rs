//! Random values that meet a goal, for the harness and for drift.
//!
//! The solver says what is possible and gives the smallest value. Whatever chance fails to improve on stays that.

mod container;
mod scalar;

use fastrand::Rng;
use serde_json::Value;

use crate::schema::{Graph, Kinds};
use crate::solve::{Answer, Branch, KINDS, Search, Solver, Term, holding, kinds_of, listed_values};

/// The solver's steps for one sample.
const FUEL: usize = 200_000;
/// Below this depth every value is the smallest one.
const MAX_DEPTH: usize = 7;
/// How many parts of one sample may be random.
const MAX_PARTS: usize = 250;

impl Solver {
    /// A random value for `goal`.
    pub fn sample(&mut self, graph: &Graph, goal: &[Term], rng: &mut Rng) -> Option<Value> {
        let (fullness, rng) = ([0.15, 0.5, 0.85, 1.0][rng.usize(..4)], rng.fork());
        let answer = self.search(graph, FUEL, |search| {
            let mut sampler = Sampler { search, rng, fullness, parts_left: MAX_PARTS, depth: 0 };
            sampler.value(goal).map_or(Answer::Unknown, Answer::Found)
        });
        answer.found()
    }
}

struct Sampler<'s, 'a> {
    search: &'s mut Search<'a>,
    rng: Rng,
    /// The chance that an optional member or item is present.
    fullness: f64,
    parts_left: usize,
    depth: usize,
}

impl Sampler<'_, '_> {
    fn value(&mut self, goal: &[Term]) -> Option<Value> {
        let smallest = self.search.smallest(goal);
        if smallest.is_empty() || self.depth >= MAX_DEPTH || self.parts_left == 0 {
            return smallest.found();
        }
        self.parts_left -= 1;
        self.depth += 1;
        let value = self.on_branch(Branch::default(), goal);
        self.depth -= 1;
        value.or(smallest.found())
    }

    /// Adds `terms` to `branch`, and settles its open choices at random.
    fn on_branch(&mut self, mut branch: Branch, terms: &[Term]) -> Option<Value> {
        if !self.search.burn(1 + branch.size() / 16) || !branch.add(self.search.graph, terms) {
            return None;
        }
        if branch.choices.is_empty() {
            return self.leaf(&branch.facts);
        }
        if self.search.leaf(&branch.facts).is_empty() {
            return None;
        }
        let mut options = branch.choices.remove(0);
        self.rng.shuffle(&mut options);
        options.iter().find_map(|option| self.search.burn(0).then(|| self.on_branch(branch.clone(), option))?)
    }

    /// A value for facts that leave no choice open.
    fn leaf(&mut self, facts: &[Term]) -> Option<Value> {
        let graph = self.search.graph;
        if let Some(values) = listed_values(graph, facts) {
            let (before, after) = values.split_at(self.rng.usize(..=values.len()));
            return self.search.first_listed(facts, after.iter().chain(before)).found();
        }
        let mut order = KINDS;
        self.rng.shuffle(&mut order);
        // Where a schema has rules for a type and no `type`, that type is the interesting one.
        if self.rng.u8(..8) > 0 {
            order.sort_by_key(|&kind| !holding(graph, facts).any(|keyword| keyword.applies_to() == kind));
        }
        let possible = kinds_of(graph, facts);
        order.into_iter().filter(|kind| kind.meets(possible)).find_map(|kind| {
            let candidates = match kind {
                Kinds::STRING => scalar::strings(self.search, facts, &mut self.rng),
                Kinds::NUMBER => scalar::numbers(graph, facts, &mut self.rng),
                Kinds::BOOLEAN => vec![self.rng.bool().into()],
                Kinds::OBJECT => Vec::from_iter(container::object(self, facts)),
                Kinds::ARRAY => Vec::from_iter(container::array(self, facts)),
                _ => Vec::new(),
            };
            self.search.first_meeting(facts, candidates).or_else(|| self.search.of_kind(facts, kind).found())
        })
    }

    /// Whether to add something optional, which has this share of the usual chance.
    fn wants_more(&mut self, share: f64) -> bool {
        self.parts_left > 0 && self.rng.f64() < self.fullness * share
    }
}
