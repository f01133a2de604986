//! Matches by backtracking, as ECMA-262 defines it, within limits and without recursion.

use super::tree::{Assertion, Node, NodeId, Repeat, Tree};
use super::unicode::{Sets, same_but_for_case};
use super::{Overrun, step};

/// The value of a register whose group has captured nothing.
const UNSET: usize = usize::MAX;

#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub steps: usize,
    /// How many choices and overwritten registers may be kept to go back to.
    pub memory: usize,
}

/// What to do next.
#[derive(Clone, Copy)]
enum Goal {
    Enter(NodeId),
    /// The body of this node has matched.
    Leave(NodeId),
    /// Try the alternative at this index.
    Alternative(NodeId, usize),
    /// Start another round of this repetition.
    Round(NodeId),
    /// Shorten this repetition of one class by a character, but not past the offset.
    GiveBack(NodeId, usize),
    Fail,
    Accept,
}

/// What matching needs to know of a node's place in the pattern.
#[derive(Clone, Copy)]
struct Link {
    next: Goal,
    /// Whether it is in look-behind, which is matched from right to left.
    backward: bool,
    /// The first of its two registers, if it has a body.
    register: usize,
}

pub(super) struct Backtracker {
    links: Vec<Link>,
    /// The first two for each group are the ends of what it captured.
    registers: usize,
    /// Only back-references care what is captured.
    keeps_captures: bool,
    is_anchored: bool,
}

impl Backtracker {
    pub fn new(tree: &Tree) -> Self {
        let mut links = vec![Link { next: Goal::Accept, backward: false, register: 0 }; tree.nodes.len()];
        let mut registers = 2 * tree.captures;
        for (id, node) in tree.nodes.iter().enumerate().rev() {
            let link = links[id];
            let (body, backward) = match node {
                Node::Class(_) | Node::Assertion(_) | Node::BackReference { .. } => continue,
                Node::Alternatives(parts) => {
                    parts.iter().for_each(|&part| links[part] = link);
                    continue;
                }
                Node::Sequence(parts) => {
                    let mut next = link.next;
                    for index in 0..parts.len() {
                        let part = parts[if link.backward { index } else { parts.len() - 1 - index }];
                        links[part] = Link { next, ..link };
                        next = Goal::Enter(part);
                    }
                    continue;
                }
                &Node::Capture { body, .. } | &Node::Repeat(Repeat { body, .. }) => (body, link.backward),
                &Node::LookAround { body, behind, .. } => (body, behind),
            };
            links[body] = Link { next: Goal::Leave(id), backward, register: 0 };
            links[id].register = registers;
            registers += 2;
        }
        let first = match &tree.nodes[tree.root()] {
            Node::Sequence(parts) => parts.first().map(|&part| &tree.nodes[part]),
            _ => None,
        };
        let is_anchored = matches!(first, Some(Node::Assertion(Assertion::Start { multiline: false })));
        Self { links, registers, keeps_captures: tree.has_back_reference(), is_anchored }
    }

    pub fn is_match(&self, tree: &Tree, sets: &Sets, text: &str, limits: Limits) -> Result<bool, Overrun> {
        let (registers, choices, trail) = (vec![UNSET; self.registers], Vec::new(), Vec::new());
        let mut search = Search { program: self, tree, sets, text, at: 0, steps: 0, registers, choices, trail };
        let last_start = if self.is_anchored { 0 } else { text.len() };
        for start in (0..=last_start).filter(|&start| text.is_char_boundary(start)) {
            if search.matches_from(start, limits)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// A way to go on that has not been tried yet.
struct Choice {
    goal: Goal,
    at: usize,
    /// How long the trail was.
    trail: usize,
}

struct Search<'a> {
    program: &'a Backtracker,
    tree: &'a Tree,
    sets: &'a Sets,
    text: &'a str,
    at: usize,
    steps: usize,
    registers: Vec<usize>,
    choices: Vec<Choice>,
    /// Each register that was overwritten, with the value that it had.
    trail: Vec<(usize, usize)>,
}

impl Search<'_> {
    fn matches_from(&mut self, start: usize, limits: Limits) -> Result<bool, Overrun> {
        self.undo_to(0);
        self.at = start;
        let mut goal = Goal::Enter(self.tree.root());
        while self.steps < limits.steps && self.choices.len() + self.trail.len() < limits.memory {
            self.steps += 1;
            goal = match goal {
                Goal::Enter(id) => self.enter(id),
                Goal::Leave(id) => self.leave(id),
                Goal::Alternative(id, index) => self.alternative(id, index),
                Goal::Round(id) => self.round(id),
                Goal::GiveBack(id, floor) => {
                    self.at = step(self.text, self.at, !self.program.links[id].backward).map_or(floor, |(_, at)| at);
                    self.after_run(id, floor)
                }
                Goal::Accept => return Ok(true),
                Goal::Fail => {
                    let Some(choice) = self.choices.pop() else { return Ok(false) };
                    self.undo_to(choice.trail);
                    self.at = choice.at;
                    choice.goal
                }
            };
        }
        Err(Overrun)
    }

    fn set(&mut self, register: usize, value: usize) {
        self.trail.push((register, std::mem::replace(&mut self.registers[register], value)));
    }

    fn undo_to(&mut self, length: usize) {
        for (register, value) in self.trail.drain(length..).rev() {
            self.registers[register] = value;
        }
    }

    fn offer(&mut self, goal: Goal) {
        self.choices.push(Choice { goal, at: self.at, trail: self.trail.len() });
    }

    /// Moves past the next character if it is wanted.
    #[inline]
    fn eat(&mut self, backward: bool, is_wanted: impl FnOnce(char) -> bool) -> bool {
        self.steps += 1;
        step(self.text, self.at, backward).filter(|&(c, _)| is_wanted(c)).map(|(_, at)| self.at = at).is_some()
    }

    fn enter(&mut self, id: NodeId) -> Goal {
        let (Link { next, backward, register }, sets) = (self.program.links[id], self.sets);
        let next_if = |holds| if holds { next } else { Goal::Fail };
        match &self.tree.nodes[id] {
            Node::Class(_) => next_if(self.eat(backward, |c| sets.contains(id, c))),
            Node::Assertion(assertion) => next_if(assertion.holds(self.text, self.at)),
            &Node::BackReference { target, ignore_case } => next_if(self.eat_captured(target, ignore_case, backward)),
            Node::Sequence(parts) => {
                if backward { parts.last() } else { parts.first() }.copied().map_or(next, Goal::Enter)
            }
            Node::Alternatives(_) => self.alternative(id, 0),
            &Node::Capture { body, .. } => {
                if self.program.keeps_captures {
                    self.set(register, self.at);
                }
                Goal::Enter(body)
            }
            &Node::LookAround { negated, body, .. } => {
                self.set(register, self.choices.len());
                self.offer(next_if(negated));
                Goal::Enter(body)
            }
            // One choice stands for all the lengths of a greedy run of one class.
            &Node::Repeat(Repeat { body, min, max, greedy: true, .. })
                if matches!(self.tree.nodes[body], Node::Class(_)) =>
            {
                if !(0..min).all(|_| self.eat(backward, |c| sets.contains(body, c))) {
                    return Goal::Fail;
                }
                let (floor, mut left) = (self.at, max.unwrap_or(usize::MAX) - min);
                while left > 0 && self.eat(backward, |c| sets.contains(body, c)) {
                    left -= 1;
                }
                self.after_run(id, floor)
            }
            Node::Repeat(repeat) => {
                self.set(register, 0);
                self.after_round(id, repeat)
            }
        }
    }

    fn leave(&mut self, id: NodeId) -> Goal {
        let Link { next, register, .. } = self.program.links[id];
        match &self.tree.nodes[id] {
            Node::Capture { group, .. } if self.program.keeps_captures => {
                let entered = self.registers[register];
                self.set(2 * group, entered.min(self.at));
                self.set(2 * group + 1, entered.max(self.at));
                next
            }
            // Look-around is never entered again for another way to match.
            Node::LookAround { negated, .. } => {
                let depth = self.registers[register];
                self.at = self.choices[depth].at;
                self.choices.truncate(depth);
                if *negated { Goal::Fail } else { next }
            }
            Node::Repeat(repeat) => {
                let (rounds, entered) = (self.registers[register], self.registers[register + 1]);
                // An optional round has to match something.
                if rounds > repeat.min && entered == self.at { Goal::Fail } else { self.after_round(id, repeat) }
            }
            _ => next,
        }
    }

    fn alternative(&mut self, id: NodeId, index: usize) -> Goal {
        let Node::Alternatives(parts) = &self.tree.nodes[id] else { return Goal::Fail };
        if index + 1 < parts.len() {
            self.offer(Goal::Alternative(id, index + 1));
        }
        Goal::Enter(parts[index])
    }

    fn after_run(&mut self, id: NodeId, floor: usize) -> Goal {
        if self.at != floor {
            self.offer(Goal::GiveBack(id, floor));
        }
        self.program.links[id].next
    }

    fn after_round(&mut self, id: NodeId, repeat: &Repeat) -> Goal {
        let Link { next, register, .. } = self.program.links[id];
        let (first, second) = match self.registers[register] {
            rounds if rounds < repeat.min => return Goal::Round(id),
            rounds if Some(rounds) == repeat.max => return next,
            _ if repeat.greedy => (Goal::Round(id), next),
            _ => (next, Goal::Round(id)),
        };
        self.offer(second);
        first
    }

    fn round(&mut self, id: NodeId) -> Goal {
        let Node::Repeat(repeat) = &self.tree.nodes[id] else { return Goal::Fail };
        let register = self.program.links[id].register;
        self.set(register, self.registers[register] + 1);
        self.set(register + 1, self.at);
        if self.program.keeps_captures {
            self.steps += repeat.captures.len();
            for group in repeat.captures.clone() {
                if self.registers[2 * group] != UNSET {
                    self.set(2 * group, UNSET);
                }
            }
        }
        Goal::Enter(repeat.body)
    }

    /// Moves past what a group captured. A group that took no part counts as empty.
    fn eat_captured(&mut self, target: usize, ignore_case: bool, backward: bool) -> bool {
        let (groups, unicode) = (&self.tree.targets[target], self.tree.unicode);
        self.steps += groups.len();
        let Some(group) = groups.iter().find(|&group| self.registers[2 * group] != UNSET) else { return true };
        let mut captured = self.text[self.registers[2 * group]..self.registers[2 * group + 1]].chars();
        let eat =
            |wanted| self.eat(backward, |c| c == wanted || (ignore_case && same_but_for_case(c, wanted, unicode)));
        if backward { captured.rev().all(eat) } else { captured.all(eat) }
    }
}
