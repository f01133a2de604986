//! Arrays: a length, a goal for each position, and items that have to exist somewhere.

use serde_json::Value;

use super::{Answer, MAX_SIZE, Search, Term, count_range, distinct, failing, holding, weight};
use crate::schema::{Keyword, NodeId};

/// So many items have to meet the term for their position.
struct Need {
    at: Box<dyn Fn(usize) -> Term>,
    times: usize,
}

/// What holds at each position, whatever the other items are.
pub(crate) struct Positions<'g> {
    /// The subschemas of each `items` rule: by position, and for the rest.
    lists: Vec<(&'g [NodeId], NodeId)>,
    everywhere: Vec<Term>,
}

impl Positions<'_> {
    /// How many positions have a subschema to themselves.
    pub fn listed(&self) -> usize {
        self.lists.iter().map(|(prefix, _)| prefix.len()).max().unwrap_or(0)
    }

    fn goal(&self, index: usize) -> Vec<Term> {
        let schemas = self.lists.iter().map(|(prefix, rest)| Term::Is(*prefix.get(index).unwrap_or(rest)));
        schemas.chain(self.everywhere.iter().cloned()).collect()
    }
}

/// What the facts say of an array.
pub(crate) struct Layout<'g> {
    pub positions: Positions<'g>,
    /// The goal of each item that has to be there.
    needed: Vec<Vec<Term>>,
    max: usize,
    unique: bool,
    /// Whether some item has to be there twice.
    repeats: bool,
}

pub(super) fn solve(search: &mut Search<'_>, facts: &[Term]) -> Answer {
    match Layout::of(search, facts) {
        Ok(layout) => (layout.fill(0, |goal, taken| distinct::find(search, goal, &Vec::from_iter(taken))))
            .map_or(Answer::Unknown, Answer::Found),
        Err(answer) => answer,
    }
}

impl<'g> Layout<'g> {
    /// The shortest that meets `facts`, or the answer if there is none to be found.
    pub fn of(search: &mut Search<'g>, facts: &[Term]) -> Result<Self, Answer> {
        let graph = search.graph;
        let (mut min, max) = count_range(graph, facts, |keyword| match *keyword {
            Keyword::MinItems(min) => Some(min..=usize::MAX),
            Keyword::MaxItems(max) => Some(0..=max),
            _ => None,
        });
        let unique = holding(graph, facts).any(|keyword| *keyword == Keyword::UniqueItems);
        let repeats = failing(graph, facts).any(|keyword| *keyword == Keyword::UniqueItems);
        let (mut lists, mut everywhere, mut needs) = (Vec::new(), Vec::new(), Vec::new());
        // Items that differ as wholes may well differ in their keys. It is a guess, so no proof rests on it.
        let is_keyed = |keyword: &Keyword| matches!(keyword, Keyword::UniqueBy(_));
        let (has_keys, repeats_key) = (holding(graph, facts).any(is_keyed), failing(graph, facts).any(is_keyed));
        // From this position on, all are alike.
        let mut tail = 0;
        let is = |schema: NodeId, times: usize| Need { at: Box::new(move |_| Term::Is(schema)), times };
        for keyword in holding(graph, facts) {
            match keyword {
                Keyword::Items { prefix, rest } => lists.push((&prefix[..], *rest)),
                &Keyword::Contains { min, max, .. } if min > max => return Err(Answer::Empty),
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
                Keyword::Contains { min: 0, max: usize::MAX, .. } => return Err(Answer::Empty),
                &Keyword::Contains { schema, min: 0, max, .. } => needs.push(is(schema, max + 1)),
                &Keyword::Contains { schema, min: 1, max: usize::MAX, .. } => everywhere.push(Term::IsNot(schema)),
                Keyword::Values(values) if values.contains(&Value::Array(Vec::new())) => min = min.max(1),
                _ => {}
            }
        }
        let positions = Positions { lists, everywhere };
        tail = tail.max(positions.listed());
        min = needs.iter().fold(min.max(if repeats || repeats_key { 2 } else { 0 }), |min, need| min.max(need.times));
        if min > max || (unique && repeats) {
            return Err(Answer::Empty);
        }
        let goal_at = |index| positions.goal(index);
        let with = |mut goal: Vec<Term>, term: Term| {
            goal.push(term);
            goal
        };

        // No array reaches past a position that nothing fits.
        let relevant = if needs.is_empty() { min } else { max };
        let blocked = (0..relevant.min(tail + 1)).find(|&index| search.smallest(&goal_at(index)).is_empty());
        let max = blocked.unwrap_or(max);
        let is_unmet = |need: &Need| {
            (0..max.min(tail + 1)).all(|index| search.smallest(&with(goal_at(index), (need.at)(index))).is_empty())
        };
        if min > max || needs.iter().any(is_unmet) {
            return Err(Answer::Empty);
        }
        if min > MAX_SIZE || !search.burn(min / 4) {
            return Err(Answer::Unknown);
        }

        let mut goals: Vec<Vec<Term>> = (0..min).map(goal_at).collect();
        for need in &needs {
            let mut index = 0;
            for _ in 0..need.times {
                let places = index..max.min(goals.len().max(tail) + 1);
                let found =
                    places.map(|at| (at, with(goals.get(at).cloned().unwrap_or_else(|| goal_at(at)), (need.at)(at))));
                let Some((at, goal)) = found.into_iter().find(|(_, goal)| search.smallest(goal).found().is_some())
                else {
                    return Err(Answer::Unknown);
                };
                goals.extend((goals.len()..=at).map(goal_at));
                (goals[at], index) = (goal, at + 1);
            }
        }
        Ok(Self { positions, needed: goals, max, unique: unique || has_keys, repeats: repeats || repeats_key })
    }

    /// An array with up to `optional` more items than it needs. `item` gets a goal, and the values to avoid.
    pub fn fill(&self, optional: usize, mut item: impl FnMut(&[Term], &[Value]) -> Option<Value>) -> Option<Value> {
        let needed = self.needed.len();
        let more: Vec<_> = (needed..self.max.min(needed + optional)).map(|index| self.positions.goal(index)).collect();
        let (mut items, mut total) = (Vec::new(), 0);
        for goal in self.needed.iter().chain(&more) {
            let next = item(goal, if self.unique { &items } else { &[] });
            total += next.as_ref().map_or(0, weight);
            match next.filter(|_| total <= MAX_SIZE) {
                Some(next) => items.push(next),
                None if items.len() < needed => return None,
                None => break,
            }
        }
        if let (true, [.., previous, last]) = (self.repeats, items.as_mut_slice()) {
            *last = previous.clone();
        }
        Some(items.into())
    }
}
