//! Finds a value that meets a set of rules, or proves that there is none.
//!
//! The planner asks it which branches are possible, the harness for samples, and drift for witnesses and proofs.
//! A value is always checked against the rules before it is returned. [`Answer::Empty`] is only ever concluded
//! from necessary conditions. Everything else, and running out of fuel, is [`Answer::Unknown`].

mod array;
mod distinct;
mod expand;
mod number;
mod object;
mod string;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::rc::Rc;
use std::time::Instant;

use fastrand::Rng;
use serde_json::Value;

use self::expand::Branch;
use crate::pattern::{Pattern, watched};
use crate::schema::{Graph, Keyword, Kinds, NodeId, Num, RuleId};

/// How deep a value is looked for.
const MAX_DEPTH: usize = 40;
/// The most characters in a string that is built, and the greatest [`weight`] of any value.
const MAX_SIZE: usize = 100_000;
/// Below this depth a random value is the smallest one.
const RANDOM_DEPTH: usize = 7;

/// Something that must be true of a value.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Term {
    Is(NodeId),
    IsNot(NodeId),
    Holds(RuleId),
    Fails(RuleId),
    /// Of the branches of this `oneOf`, none but the one at the index. Spelled out for each, these would be quadratic.
    NoOtherBranch(RuleId, usize),
    /// Of the branches of this `oneOf`, one before the index.
    EarlierBranch(RuleId, usize),
    Kinds(Kinds),
    /// An object with this member.
    Has(Rc<str>),
    /// Anything but an object with this member.
    Lacks(Rc<str>),
    /// An object that has this member, with a value that the subschema refuses.
    BadMember(Rc<str>, NodeId),
    /// An object with a member that fails this pattern of a `Members` rule, or with none its rule for the rest.
    BadOther(RuleId, Option<usize>),
}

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
    /// One that gives up on everything at `deadline`.
    pub fn until(deadline: Instant) -> Self {
        Self { deadline: Some(deadline), ..Self::default() }
    }

    /// The smallest value that it can find for `goal`, in about `fuel` steps.
    pub fn solve(&mut self, graph: &Graph, goal: &[Term], fuel: usize) -> Answer {
        self.search(graph, fuel, None, |search| search.smallest(goal))
    }

    /// A random value for `goal`.
    pub fn sample(&mut self, graph: &Graph, goal: &[Term], rng: &mut Rng) -> Option<Value> {
        let dice = Dice { fullness: [0.15, 0.5, 0.85, 1.0][rng.usize(..4)], budget: 250, rng: rng.fork() };
        self.search(graph, 200_000, Some(dice), |search| search.part(goal, true)).found()
    }

    fn search(
        &mut self,
        graph: &Graph,
        fuel: usize,
        dice: Option<Dice>,
        run: impl FnOnce(&mut Search<'_>) -> Answer,
    ) -> Answer {
        let dice = dice.unwrap_or(Dice { rng: Rng::with_seed(0), fullness: 0.0, budget: 0 });
        let mut search = Search { graph, solver: self, fuel, open: Vec::new(), tentative: Vec::new(), depth: 0, dice };
        let answer = watched(|| run(&mut search));
        self.spent = (fuel - search.fuel).saturating_add(self.spent);
        answer.unwrap_or_else(|_| {
            // Any of them may rest on a match that gave no verdict.
            self.answers.clear();
            Answer::Unknown
        })
    }
}

struct Dice {
    rng: Rng,
    /// The chance that an optional member is present.
    fullness: f64,
    /// How many more parts may be random.
    budget: usize,
}

struct Search<'a> {
    graph: &'a Graph,
    solver: &'a mut Solver,
    fuel: usize,
    /// The goals that enclose this one, and whether each has been assumed empty.
    open: Vec<(Vec<Term>, bool)>,
    /// Goals that were answered while others were open, and may rest on an assumption about those.
    tentative: Vec<Vec<Term>>,
    depth: usize,
    dice: Dice,
}

impl Search<'_> {
    /// Whether there was `cost` fuel left.
    fn burn(&mut self, cost: usize) -> bool {
        let is_late = self.solver.deadline.is_some_and(|deadline| Instant::now() > deadline);
        self.fuel = if is_late { 0 } else { self.fuel.saturating_sub(cost) };
        self.fuel > 0
    }

    /// A value for a member or an item.
    fn part(&mut self, goal: &[Term], random: bool) -> Answer {
        let smallest = self.smallest(goal);
        if !random || smallest.is_empty() || self.depth >= RANDOM_DEPTH || self.dice.budget == 0 {
            return smallest;
        }
        self.dice.budget -= 1;
        self.depth += 1;
        let answer = self.branch(Branch::default(), goal, true);
        self.depth -= 1;
        answer.found().map_or(smallest, Answer::Found)
    }

    fn smallest(&mut self, goal: &[Term]) -> Answer {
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
        let answer = self.branch(Branch::default(), goal, false);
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
    fn branch(&mut self, mut branch: Branch, terms: &[Term], random: bool) -> Answer {
        if !self.burn(1 + branch.size() / 16) {
            return Answer::Unknown;
        }
        let (before, is_consistent) = (branch.size(), branch.add(self.graph, terms));
        self.burn((branch.size() - before) / 64);
        if !is_consistent {
            return Answer::Empty;
        }
        if branch.choices.is_empty() {
            return self.leaf(&branch.facts, random);
        }
        match self.leaf(&branch.facts, false) {
            Answer::Empty => return Answer::Empty,
            Answer::Found(value) if !random && branch.is_settled_by(self.graph, &value) => return Answer::Found(value),
            _ => {}
        }
        let mut options = if random { branch.choices.remove(0) } else { self.narrowest_choice(&mut branch) };
        if random {
            self.dice.rng.shuffle(&mut options);
        }
        // Copying a large branch for each of many options is work too, so it stops with the fuel.
        Answer::first_of(options.iter().map(|option| match self.fuel {
            0 => Answer::Unknown,
            _ => self.branch(branch.clone(), option, random),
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
                    trial.add(self.graph, option) && !self.leaf(&trial.facts, false).is_empty()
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
    fn leaf(&mut self, facts: &[Term], random: bool) -> Answer {
        let graph = self.graph;
        let kinds = facts.iter().fold(Kinds::ALL, |kinds, fact| kinds.and(fact.kinds(graph)));
        let listed = holding(graph, facts)
            .filter_map(|keyword| if let Keyword::Values(values) = keyword { Some(values) } else { None })
            .min_by_key(|values| values.len());
        if let Some(values) = listed {
            self.burn(values.len() / 16);
            let start = if random { self.dice.rng.usize(..=values.len()) } else { 0 };
            let mut are_all_tried = true;
            let candidates = values[start..].iter().chain(&values[..start]).flat_map(|value| {
                let matters = value.is_number() || (graph.has_draft4_integer && Kinds::of(value).meets(kinds));
                let all = if matters { crate::schema::spellings(value) } else { Some(vec![value.clone()]) };
                are_all_tried &= all.is_some();
                all.unwrap_or_else(|| vec![value.clone()])
            });
            return match self.first_meeting(facts, candidates) {
                Some(value) => Answer::Found(value),
                None if !are_all_tried => self.stuck(facts),
                None => Answer::Empty,
            };
        }
        let mut order = [Kinds::STRING, Kinds::NUMBER, Kinds::BOOLEAN, Kinds::NULL, Kinds::OBJECT, Kinds::ARRAY];
        if random {
            self.dice.rng.shuffle(&mut order);
            // Where a schema has rules for a type and no `type`, that type is the interesting one.
            if self.dice.rng.u8(..8) > 0 {
                order.sort_by_key(|&kind| !holding(graph, facts).any(|keyword| keyword.applies_to() == kind));
            }
        }
        Answer::first_of(order.into_iter().filter(|kind| kind.meets(kinds)).map(|kind| {
            let of_kind = |search: &mut Self, random: bool| {
                let answer = match kind {
                    Kinds::STRING => search.string(facts, random),
                    Kinds::NUMBER => search.number(facts, kinds, random),
                    Kinds::OBJECT => search.object(facts, random),
                    Kinds::ARRAY => search.array(facts, random),
                    Kinds::NULL => search.first_meeting(facts, [Value::Null]).map_or(Answer::Empty, Answer::Found),
                    _ => {
                        let first = !random || search.dice.rng.bool();
                        search
                            .first_meeting(facts, [first.into(), (!first).into()])
                            .map_or(Answer::Empty, Answer::Found)
                    }
                };
                match answer {
                    Answer::Found(value) => search.first_meeting(facts, [value]).map_or(Answer::Unknown, Answer::Found),
                    other => other,
                }
            };
            match of_kind(self, random) {
                Answer::Unknown if random => of_kind(self, false),
                Answer::Unknown => self.stuck(facts),
                answer => answer,
            }
        }))
    }

    fn stuck(&mut self, facts: &[Term]) -> Answer {
        self.solver.stuck_on.get_or_insert_with(|| facts.to_vec());
        Answer::Unknown
    }

    fn first_meeting(&self, facts: &[Term], candidates: impl IntoIterator<Item = Value>) -> Option<Value> {
        candidates.into_iter().find(|value| facts.iter().all(|fact| fact.is_met_by(self.graph, value)))
    }

    /// A value for `goal` other than those in `taken`.
    fn distinct(&mut self, goal: &[Term], taken: &[Value], random: bool) -> Option<Value> {
        if !random {
            return distinct::find(self, goal, &taken.iter().collect::<Vec<_>>());
        }
        let is_new = |value: &Value| !taken.iter().any(|other| crate::schema::equal(other, value));
        let smallest = self.smallest(goal).found()?;
        if is_new(&smallest) {
            return Some(smallest);
        }
        let outer = (self.dice.budget, self.dice.fullness, std::mem::take(&mut self.depth));
        let found = (0..40).find_map(|_| {
            (self.dice.budget, self.dice.fullness) = (20, 0.5);
            self.part(goal, true).found().filter(is_new)
        });
        (self.dice.budget, self.dice.fullness, self.depth) = outer;
        found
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

/// The keywords that must hold.
fn holding<'g>(graph: &'g Graph, facts: &[Term]) -> impl Iterator<Item = &'g Keyword> {
    facts.iter().filter_map(|fact| if let Term::Holds(rule) = fact { Some(&graph[*rule]) } else { None })
}

/// The keywords that must fail.
fn failing<'g>(graph: &'g Graph, facts: &[Term]) -> impl Iterator<Item = &'g Keyword> {
    facts.iter().filter_map(|fact| if let Term::Fails(rule) = fact { Some(&graph[*rule]) } else { None })
}

/// The range of a count that keywords such as `minItems` and `maxItems` leave, by their holding or failing.
fn count_range(
    graph: &Graph,
    facts: &[Term],
    limit: fn(&Keyword) -> Option<std::ops::RangeInclusive<usize>>,
) -> (usize, usize) {
    let held = holding(graph, facts).filter_map(limit).map(|range| range.into_inner());
    let failed = failing(graph, facts).filter_map(limit).map(|range| match range.into_inner() {
        (0, max) => (max.saturating_add(1), usize::MAX),
        (min, _) => (0, min - 1),
    });
    held.chain(failed).fold((0, usize::MAX), |(min, max), (low, high)| (min.max(low), max.min(high)))
}

/// `value`, and for a whole number its other spelling, which draft 4 tells apart.
pub(crate) fn spellings(value: &Value) -> impl Iterator<Item = Value> + use<> {
    let number = value.as_number().and_then(|number| Num::from_json(number).ok());
    let other = number.and_then(|number| match number.written_integer() {
        Some(_) => Some(Num::Float(number.to_f64())).filter(|float| *float == number),
        None => Some(Num::from_i128(number.to_f64() as i128))
            .filter(|whole| *whole == number && whole.written_integer().is_some()),
    });
    std::iter::once(value.clone()).chain(other.map(Num::to_json))
}
