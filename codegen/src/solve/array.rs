//! Arrays: a length, a goal for each position, and items that have to exist somewhere.

use serde_json::Value;

use super::{Answer, MAX_SIZE, Search, Term, count_range, failing, holding, weight};
use crate::schema::{Keyword, NodeId, equal};

/// Some item has to meet the term for its position.
struct Need {
    at: Box<dyn Fn(usize) -> Term>,
    times: usize,
}

impl Search<'_> {
    pub(super) fn array(&mut self, facts: &[Term], random: bool) -> Answer {
        let graph = self.graph;
        let (mut min, max) = count_range(graph, facts, |keyword| match *keyword {
            Keyword::MinItems(min) => Some(min..=usize::MAX),
            Keyword::MaxItems(max) => Some(0..=max),
            _ => None,
        });
        let unique = holding(graph, facts).any(|keyword| *keyword == Keyword::UniqueItems);
        let repeats = failing(graph, facts).any(|keyword| *keyword == Keyword::UniqueItems);
        let (mut layouts, mut everywhere, mut needs) = (Vec::new(), Vec::new(), Vec::new());
        // From this position on, all are alike.
        let mut tail = 0;
        let is = |schema: NodeId, times: usize| Need { at: Box::new(move |_| Term::Is(schema)), times };
        for keyword in holding(graph, facts) {
            match keyword {
                Keyword::Items { prefix, rest } => layouts.push((prefix, rest)),
                &Keyword::Contains { min, max, .. } if min > max => return Answer::Empty,
                &Keyword::Contains { schema, max: 0, .. } => everywhere.push(Term::IsNot(schema)),
                &Keyword::Contains { schema, min: times @ 1.., .. } => needs.push(is(schema, times)),
                _ => {}
            }
        }
        for keyword in failing(graph, facts) {
            match keyword {
                Keyword::Items { prefix, rest } => {
                    tail = tail.max(prefix.len());
                    let (prefix, rest) = (prefix.clone(), *rest);
                    needs.push(Need {
                        at: Box::new(move |index| Term::IsNot(*prefix.get(index).unwrap_or(&rest))),
                        times: 1,
                    });
                }
                Keyword::Contains { min: 0, max: usize::MAX, .. } => return Answer::Empty,
                &Keyword::Contains { schema, min: 0, max, .. } => needs.push(is(schema, max + 1)),
                &Keyword::Contains { schema, min: 1, max: usize::MAX, .. } => everywhere.push(Term::IsNot(schema)),
                Keyword::Values(values) if values.contains(&Value::Array(Vec::new())) => min = min.max(1),
                _ => {}
            }
        }
        tail = layouts.iter().fold(tail, |tail, (prefix, _)| tail.max(prefix.len()));
        min = needs.iter().fold(min.max(if repeats { 2 } else { 0 }), |min, need| min.max(need.times));
        if min > max || (unique && repeats) {
            return Answer::Empty;
        }
        let goal_at = |index: usize| -> Vec<Term> {
            let schemas = layouts.iter().map(|(prefix, rest)| Term::Is(*prefix.get(index).unwrap_or(rest)));
            schemas.chain(everywhere.iter().cloned()).collect()
        };
        let with = |mut goal: Vec<Term>, term: Term| {
            goal.push(term);
            goal
        };

        // No array reaches past a position that nothing fits.
        let relevant = if needs.is_empty() { min } else { max };
        let blocked = (0..relevant.min(tail + 1)).find(|&index| self.smallest(&goal_at(index)).is_empty());
        let max = blocked.unwrap_or(max);
        let is_unmet = |need: &Need| {
            (0..max.min(tail + 1)).all(|index| self.smallest(&with(goal_at(index), (need.at)(index))).is_empty())
        };
        if min > max || needs.iter().any(is_unmet) {
            return Answer::Empty;
        }
        if min > MAX_SIZE || !self.burn(min / 4) {
            return Answer::Unknown;
        }

        let mut goals: Vec<Vec<Term>> = (0..min).map(goal_at).collect();
        for need in &needs {
            let mut index = 0;
            for _ in 0..need.times {
                let places = index..max.min(goals.len().max(tail) + 1);
                let found =
                    places.map(|at| (at, with(goals.get(at).cloned().unwrap_or_else(|| goal_at(at)), (need.at)(at))));
                let Some((at, goal)) = found.into_iter().find(|(_, goal)| self.smallest(goal).found().is_some()) else {
                    return Answer::Unknown;
                };
                goals.extend((goals.len()..=at).map(goal_at));
                (goals[at], index) = (goal, at + 1);
            }
        }
        let needed = goals.len();
        if random && self.dice.budget > 0 {
            let more = tail + if self.dice.rng.f64() < self.dice.fullness { self.dice.rng.usize(1..=3) } else { 0 };
            goals.extend((needed..max.min(needed + more)).map(goal_at));
        }

        let (mut items, mut total): (Vec<Value>, usize) = (Vec::new(), 0);
        for (index, goal) in goals.iter().enumerate() {
            let item = match self.part(goal, random).found() {
                Some(item) if unique && items.iter().any(|other| equal(other, &item)) => {
                    self.distinct(goal, &items, random)
                }
                item => item,
            };
            total += item.as_ref().map_or(0, weight);
            match item.filter(|_| total <= MAX_SIZE) {
                Some(item) => items.push(item),
                None if index < needed => return Answer::Unknown,
                None => break,
            }
        }
        if let (true, [.., previous, last]) = (repeats, items.as_mut_slice()) {
            *last = previous.clone();
        }
        Answer::Found(items.into())
    }
}
