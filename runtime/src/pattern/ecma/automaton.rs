//! Matches a pattern without back-references in linear time, wherever its look-around is.
//!
//! One pass over the text for each look-around, innermost first, finds every position at which it holds: forward for
//! look-behind, and backward for look-ahead. To later passes it is then an assertion like `\b`.

use super::step;
use super::tree::{Assertion, Node, NodeId, Repeat, Tree};
use super::unicode::Sets;

/// How many states counted repetitions may add to those that the pattern spells out.
const MAX_EXTRA_STATES: usize = 20_000;

/// One bit for each look-around of a pattern.
type Looks = u64;

type StateId = usize;

/// The state in which every pass has a match.
const ACCEPT: StateId = 0;

#[derive(Clone, Copy)]
enum State {
    Accept,
    Jump(StateId),
    Fork(StateId, StateId),
    Class(NodeId, StateId),
    Assertion(Assertion, StateId),
    LookAround { bit: Looks, negated: bool, next: StateId },
}

#[derive(Clone, Copy)]
struct Pass {
    start: StateId,
    backward: bool,
}

/// A nondeterministic automaton.
pub(super) struct Automaton {
    states: Vec<State>,
    look_arounds: Vec<Pass>,
    whole: Pass,
}

impl Automaton {
    /// `None` for a pattern with a back-reference, over 64 look-arounds or very large counts.
    pub fn new(tree: &Tree) -> Option<Self> {
        let looks: Vec<(NodeId, bool)> = (tree.nodes.iter())
            .filter_map(
                |node| if let &Node::LookAround { body, behind, .. } = node { Some((body, behind)) } else { None },
            )
            .collect();
        if looks.len() > Looks::BITS as usize || tree.has_back_reference() {
            return None;
        }
        let mut builder = Builder { tree, looks: &looks, states: vec![State::Accept], left: Vec::new() };
        let look_arounds = looks.iter().map(|&(body, behind)| builder.pass(body, !behind)).collect::<Option<_>>()?;
        let whole = builder.pass(tree.root(), false)?;
        Some(Self { states: builder.states, look_arounds, whole })
    }

    pub fn is_match(&self, sets: &Sets, text: &str) -> bool {
        let mut holding = vec![0; text.len() + 1];
        for (index, &pass) in self.look_arounds.iter().enumerate() {
            self.run(pass, sets, text, &mut holding, |looks| *looks |= 1 << index);
        }
        let mut found = false;
        self.run(self.whole, sets, text, &mut holding, |_| found = true);
        found
    }

    /// Starts a match at every position, and calls `matched` wherever one ends. `holding` has an entry for each offset.
    fn run(&self, pass: Pass, sets: &Sets, text: &str, holding: &mut [Looks], mut matched: impl FnMut(&mut Looks)) {
        let mut last_seen_at = vec![usize::MAX; self.states.len()];
        let (mut current, mut following) = (Vec::new(), Vec::new());
        let mut at = if pass.backward { text.len() } else { 0 };
        loop {
            let ahead = step(text, at, pass.backward);
            current.push(pass.start);
            while let Some(state) = current.pop() {
                if std::mem::replace(&mut last_seen_at[state], at) == at {
                    continue;
                }
                match self.states[state] {
                    State::Accept => matched(&mut holding[at]),
                    State::Jump(next) => current.push(next),
                    State::Fork(first, second) => current.extend([first, second]),
                    State::Class(class, next) => {
                        following.extend(ahead.is_some_and(|(c, _)| sets.contains(class, c)).then_some(next));
                    }
                    State::Assertion(assertion, next) => current.extend(assertion.holds(text, at).then_some(next)),
                    State::LookAround { bit, negated, next } => {
                        current.extend(((holding[at] & bit == 0) == negated).then_some(next));
                    }
                }
            }
            let Some((_, after)) = ahead else { return };
            at = after;
            std::mem::swap(&mut current, &mut following);
        }
    }
}

/// Each method gives `None` once there are too many states.
struct Builder<'a> {
    tree: &'a Tree,
    /// The body of each look-around, and whether it looks behind.
    looks: &'a [(NodeId, bool)],
    states: Vec<State>,
    /// States that are yet to be filled in, each with its node and the state that follows that.
    left: Vec<(StateId, NodeId, StateId)>,
}

impl Builder<'_> {
    fn pass(&mut self, root: NodeId, backward: bool) -> Option<Pass> {
        let start = self.reserve(root, ACCEPT)?;
        while let Some((state, node, next)) = self.left.pop() {
            self.states[state] = self.state_of(node, next, backward)?;
        }
        Some(Pass { start, backward })
    }

    fn add(&mut self, state: State) -> Option<StateId> {
        self.states.push(state);
        (self.states.len() <= 3 * self.tree.nodes.len() + MAX_EXTRA_STATES).then(|| self.states.len() - 1)
    }

    /// A state that will match `node` and go on to `next`.
    fn reserve(&mut self, node: NodeId, next: StateId) -> Option<StateId> {
        let state = self.add(State::Accept)?;
        self.left.push((state, node, next));
        Some(state)
    }

    fn state_of(&mut self, node: NodeId, next: StateId, backward: bool) -> Option<State> {
        let start = match &self.tree.nodes[node] {
            Node::Class(_) => return Some(State::Class(node, next)),
            &Node::Assertion(assertion) => return Some(State::Assertion(assertion, next)),
            Node::BackReference { .. } => return None,
            &Node::LookAround { negated, body, .. } => {
                let index = self.looks.iter().position(|&(other, _)| other == body)?;
                return Some(State::LookAround { bit: 1 << index, negated, next });
            }
            &Node::Capture { body, .. } => self.reserve(body, next)?,
            Node::Sequence(parts) if backward => parts.iter().try_fold(next, |next, &part| self.reserve(part, next))?,
            Node::Sequence(parts) => parts.iter().try_rfold(next, |next, &part| self.reserve(part, next))?,
            Node::Alternatives(parts) => {
                let (&first, others) = parts.split_first()?;
                others.iter().try_fold(self.reserve(first, next)?, |earlier, &part| {
                    let start = self.reserve(part, next)?;
                    self.add(State::Fork(earlier, start))
                })?
            }
            Node::Repeat(repeat) => self.repeat(repeat, next)?,
        };
        Some(State::Jump(start))
    }

    fn repeat(&mut self, &Repeat { body, min, max, .. }: &Repeat, next: StateId) -> Option<StateId> {
        let (tail, copies) = match max {
            Some(max) => {
                let optional = (min..max).try_fold(next, |later, _| {
                    let round = self.reserve(body, later)?;
                    self.add(State::Fork(round, next))
                })?;
                (optional, min)
            }
            None => {
                let fork = self.add(State::Accept)?;
                let round = self.reserve(body, fork)?;
                self.states[fork] = State::Fork(round, next);
                if min == 0 { (fork, 0) } else { (round, min - 1) }
            }
        };
        (0..copies).try_fold(tail, |later, _| self.reserve(body, later))
    }
}
