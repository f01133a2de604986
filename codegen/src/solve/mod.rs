//! Finds a value that meets a set of rules, or proves that there is none.
//!
//! The planner asks it which branches are possible, and drift for witnesses and proofs. A value is always checked
//! against the rules before it is returned. [`Answer::Empty`] is only ever concluded from necessary conditions.
//! Everything else, and running out of fuel, is [`Answer::Unknown`].

pub(crate) mod array;
mod branch;
#[cfg(feature = "cli")]
pub(crate) mod dedup;
pub(crate) mod distinct;
pub(crate) mod number;
pub(crate) mod object;
pub(crate) mod string;
mod term;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::time::Instant;

use serde_json::Value;

pub(crate) use self::branch::Branch;
use self::string::Language;
pub(crate) use self::term::{Term, holding, kinds_of, listed_values};
use self::term::{count_range, failing};
use crate::pattern::{Pattern, watched};
use crate::schema::{Graph, Keyword, Kinds, spellings};

/// How deep a value is looked for.
const MAX_DEPTH: usize = 40;
/// The most characters in a string that is built, and the greatest [`weight`] of any value.
const MAX_SIZE: usize = 100_000;
/// The order in which kinds of value are tried.
pub(crate) const KINDS: [Kinds; 6] =
    [Kinds::STRING, Kinds::NUMBER, Kinds::BOOLEAN, Kinds::NULL, Kinds::OBJECT, Kinds::ARRAY];

#[derive(Clone)]
pub(crate) enum Answer {
    Found(Value),
    Empty,
    Unknown,
}

impl Answer {
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Empty)
    }

    pub fn found(self) -> Option<Value> {
        match self {
            Self::Found(value) => Some(value),
            _ => None,
        }
    }

    /// The answer for "one of these".
    fn first_of(answers: impl Iterator<Item = Self>) -> Self {
        let mut result = Self::Empty;
        for answer in answers {
            match answer {
                Self::Found(_) => return answer,
                Self::Unknown => result = answer,
                Self::Empty => {}
            }
        }
        result
    }
}

/// What is known so far. It stays true as the graph grows.
#[derive(Default)]
pub(crate) struct Solver {
    answers: HashMap<Vec<Term>, Answer>,
    format_patterns: HashMap<&'static str, Option<Pattern>>,
    deadline: Option<Instant>,
    /// The fuel that all searches have used.
    pub spent: usize,
    /// The first facts for which there was neither a value nor a proof.
    pub stuck_on: Option<Vec<Term>>,
}

impl Solver {
    /// A solver that gives up on everything at `deadline`.
    #[cfg(feature = "cli")]
    pub fn until(deadline: Instant) -> Self {
        Self { deadline: Some(deadline), ..Self::default() }
    }

    /// The smallest value that it can find for `goal`, in about `fuel` steps.
    pub fn solve(&mut self, graph: &Graph, goal: &[Term], fuel: usize) -> Answer {
        self.search(graph, fuel, |search| search.smallest(goal))
    }

    /// Runs one search, which may ask many questions with the same `fuel`.
    pub fn search(&mut self, graph: &Graph, fuel: usize, run: impl FnOnce(&mut Search<'_>) -> Answer) -> Answer {
        let mut search = Search { graph, solver: self, fuel, open: Vec::new(), tentative: Vec::new() };
        let answer = watched(|| run(&mut search));
        self.spent = (fuel - search.fuel).saturating_add(self.spent);
        answer.unwrap_or_else(|_| {
            // Any of them may rest on a match that gave no verdict.
            self.answers.clear();
            Answer::Unknown
        })
    }
}

pub(crate) struct Search<'a> {
    pub graph: &'a Graph,
    solver: &'a mut Solver,
    fuel: usize,
    /// The goals that enclose this one, and whether each has been assumed empty.
    open: Vec<(Vec<Term>, bool)>,
    /// Goals that were answered while others were open, and may rest on an assumption about those.
    tentative: Vec<Vec<Term>>,
}

impl Search<'_> {
    /// Spends `cost` fuel, and says whether any is left.
    pub fn burn(&mut self, cost: usize) -> bool {
        let is_late = self.solver.deadline.is_some_and(|deadline| Instant::now() > deadline);
        self.fuel = if is_late { 0 } else { self.fuel.saturating_sub(cost) };
        self.fuel > 0
    }

    /// The smallest value for `goal`. The answer is remembered.
    pub fn smallest(&mut self, goal: &[Term]) -> Answer {
        let mut key = goal.to_vec();
        key.sort();
        key.dedup();
        if let Some(answer) = self.solver.answers.get(&key).cloned() {
            if let Answer::Found(value) = &answer {
                self.burn(weight(value) / 256);
            }
            return answer;
        }
        // If the goal has a value, its smallest one has no part that meets the goal too.
        if let Some((_, assumed)) = self.open.iter_mut().find(|(open, _)| *open == key) {
            *assumed = true;
            return Answer::Empty;
        }
        if self.open.len() >= MAX_DEPTH {
            return Answer::Unknown;
        }
        let mark = self.tentative.len();
        self.open.push((key.clone(), false));
        let answer = self.branch(Branch::default(), goal);
        if self.open.pop().is_some_and(|(_, assumed)| assumed) && !answer.is_empty() {
            self.tentative.drain(mark..).for_each(|goal| drop(self.solver.answers.remove(&goal)));
        }
        match answer {
            Answer::Found(_) => {}
            Answer::Unknown if self.fuel == 0 => return answer,
            _ => self.tentative.push(key.clone()),
        }
        self.solver.answers.insert(key, answer.clone());
        answer
    }

    /// Adds `terms` to `branch`, and tries each way to settle its open choices.
    fn branch(&mut self, mut branch: Branch, terms: &[Term]) -> Answer {
        if !self.burn(1 + branch.size() / 16) {
            return Answer::Unknown;
        }
        let (before, is_consistent) = (branch.size(), branch.add(self.graph, terms));
        self.burn((branch.size() - before) / 64);
        if !is_consistent {
            return Answer::Empty;
        }
        if branch.choices.is_empty() {
            return self.leaf(&branch.facts);
        }
        match self.leaf(&branch.facts) {
            Answer::Empty => return Answer::Empty,
            Answer::Found(value) if branch.is_settled_by(self.graph, &value) => return Answer::Found(value),
            _ => {}
        }
        let options = self.narrowest_choice(&mut branch);
        // Copying a large branch for each of many options is work too, so it stops with the fuel.
        Answer::first_of(options.iter().map(|option| match self.fuel {
            0 => Answer::Unknown,
            _ => self.branch(branch.clone(), option),
        }))
    }

    /// Takes out the choice with the fewest options that are still possible, and returns those.
    fn narrowest_choice(&mut self, branch: &mut Branch) -> Vec<Vec<Term>> {
        let mut best: Option<(usize, Vec<Vec<Term>>)> = None;
        if branch.choices.len() > 1 {
            let base = branch.without_choices();
            for (index, options) in branch.choices.iter().enumerate() {
                let mut is_possible = |option: &&Vec<Term>| {
                    if !self.burn(1 + base.size() / 16) {
                        return true;
                    }
                    let mut trial = base.clone();
                    trial.add(self.graph, option) && !self.leaf(&trial.facts).is_empty()
                };
                let fewest = best.as_ref().map_or(usize::MAX, |(_, best)| best.len());
                let possible: Vec<_> = options.iter().filter(&mut is_possible).take(fewest).cloned().collect();
                if possible.len() < fewest {
                    let is_forced = possible.len() <= 1;
                    best = Some((index, possible));
                    if is_forced {
                        break;
                    }
                }
            }
        }
        let all = branch.choices.remove(best.as_ref().map_or(0, |&(index, _)| index));
        best.map_or(all, |(_, possible)| possible)
    }

    /// A value for facts that leave no choice open.
    pub fn leaf(&mut self, facts: &[Term]) -> Answer {
        if let Some(values) = listed_values(self.graph, facts) {
            self.burn(values.len() / 16);
            return self.first_listed(facts, values.iter());
        }
        let possible = kinds_of(self.graph, facts);
        Answer::first_of(KINDS.into_iter().filter(|kind| kind.meets(possible)).map(|kind| {
            match self.of_kind(facts, kind) {
                Answer::Unknown => self.stuck(facts),
                answer => answer,
            }
        }))
    }

    /// The first of `values` that meets `facts` in some spelling.
    pub fn first_listed<'v>(&mut self, facts: &[Term], values: impl Iterator<Item = &'v Value>) -> Answer {
        let (graph, mut are_all_tried) = (self.graph, true);
        let possible = kinds_of(graph, facts);
        let candidates = values.flat_map(|value| {
            let matters = value.is_number() || (graph.has_draft4_integer && Kinds::of(value).meets(possible));
            let all = if matters { spellings(value) } else { Some(vec![value.clone()]) };
            are_all_tried &= all.is_some();
            all.unwrap_or_else(|| vec![value.clone()])
        });
        match self.first_meeting(facts, candidates) {
            Some(value) => Answer::Found(value),
            None if are_all_tried => Answer::Empty,
            None => self.stuck(facts),
        }
    }

    /// A value of one of the [`KINDS`], for facts that list no values.
    pub fn of_kind(&mut self, facts: &[Term], kind: Kinds) -> Answer {
        // No proof may rest on the few values that a CEL rule has been tried on, so it only judges the result.
        let is_cel = |fact: &Term| matches!(fact, Term::Holds(rule) | Term::Fails(rule) if matches!(self.graph[*rule], Keyword::Cel(_)));
        let known: &[Term] = &facts.iter().filter(|fact| !is_cel(fact)).cloned().collect::<Vec<_>>();
        let answer = match kind {
            Kinds::STRING => string::solve(self, known, Language::default()),
            Kinds::NUMBER => number::solve(self, known),
            Kinds::OBJECT => object::solve(self, known),
            Kinds::ARRAY => array::solve(self, known),
            Kinds::NULL => self.first_meeting(facts, [Value::Null]).map_or(Answer::Empty, Answer::Found),
            _ => self.first_meeting(facts, [true.into(), false.into()]).map_or(Answer::Empty, Answer::Found),
        };
        match answer {
            Answer::Found(value) => self.first_meeting(facts, [value]).map_or(Answer::Unknown, Answer::Found),
            other => other,
        }
    }

    fn stuck(&mut self, facts: &[Term]) -> Answer {
        self.solver.stuck_on.get_or_insert_with(|| facts.to_vec());
        Answer::Unknown
    }

    pub fn first_meeting(&self, facts: &[Term], candidates: impl IntoIterator<Item = Value>) -> Option<Value> {
        candidates.into_iter().find(|value| facts.iter().all(|fact| fact.is_met_by(self.graph, value)))
    }

    /// One of the patterns that a format lies between, compiled once.
    pub fn format_pattern(&mut self, source: &'static str) -> Option<Pattern> {
        self.solver.format_patterns.entry(source).or_insert_with(|| Pattern::new(source).ok()).clone()
    }
}

/// About how many nodes a value has. Nested minimums multiply, so each container keeps count as it is filled.
fn weight(value: &Value) -> usize {
    1 + match value {
        Value::String(text) => text.len() / 32,
        Value::Array(items) => items.iter().map(weight).sum(),
        Value::Object(members) => members.values().map(weight).sum(),
        _ => 0,
    }
}
