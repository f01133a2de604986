//! Chooses how generated code matches a pattern. An engine is the last resort.

use indexmap::{IndexMap, IndexSet};
use regex_syntax::hir::{ClassUnicode, Hir, HirKind, Look};

use super::translate::as_class;
use super::{Pattern, alphabet};

/// An automaton becomes code if it has this many states at most before it is minimized,
const MAX_EXPLORED: usize = 400;
/// and this many character ranges in its transitions after.
const MAX_RANGES: usize = 160;

pub(crate) enum Strategy {
    /// A fixed string, anchored or not at each end.
    Literal {
        text: String,
        at_start: bool,
        at_end: bool,
    },
    /// The whole string is a run of one class of ASCII characters.
    Run {
        class: ClassUnicode,
        min: u32,
        max: Option<u32>,
    },
    Machine(Machine),
    /// For the `regex` crate, in its dialect.
    Linear(String),
    /// For the runtime's own matcher, which takes look-around and back-references.
    Backtracking,
}

/// A minimal automaton that starts in state 0.
pub(crate) struct Machine {
    /// For each state, where each class of characters leads. Any other character rejects.
    pub steps: Vec<Vec<(ClassUnicode, Step)>>,
    /// The states in which the string may end.
    pub accepting: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    To(usize),
    /// The string matches, whatever follows.
    Accept,
}

pub(super) fn choose(pattern: &Pattern) -> Strategy {
    (pattern.syntax().and_then(simple))
        .or_else(|| machine(pattern).map(Strategy::Machine))
        .or_else(|| pattern.linear().map(|regex| Strategy::Linear(regex.as_str().to_owned())))
        .unwrap_or(Strategy::Backtracking)
}

fn simple(syntax: &Hir) -> Option<Strategy> {
    let parts = match syntax.kind() {
        HirKind::Concat(parts) => parts,
        _ => std::slice::from_ref(syntax),
    };
    let after_start = parts.strip_prefix(&[Hir::look(Look::Start)]);
    let before_end = after_start.unwrap_or(parts).strip_suffix(&[Hir::look(Look::End)]);
    let (at_start, at_end) = (after_start.is_some(), before_end.is_some());
    let [body] = before_end.or(after_start).unwrap_or(parts) else { return None };
    match body.kind() {
        HirKind::Literal(text) => {
            Some(Strategy::Literal { text: String::from_utf8(text.0.to_vec()).ok()?, at_start, at_end })
        }
        HirKind::Repetition(run) if at_start && at_end => {
            let class = as_class(&run.sub).filter(|class| class.is_ascii() && !class.ranges().is_empty())?;
            Some(Strategy::Run { class, min: run.min, max: run.max })
        }
        _ => None,
    }
}

fn machine(pattern: &Pattern) -> Option<Machine> {
    let letters = alphabet(pattern.syntax());
    let mut automaton = pattern.automaton()?.borrow_mut();
    let mut states = IndexSet::from([automaton.start()?]);
    let (mut next, mut accepts): (Vec<Vec<usize>>, Vec<bool>) = Default::default();
    while let Some(&state) = states.get_index(next.len()) {
        let row = letters.iter().map(|letter| Some(states.insert_full(automaton.step(state, letter.sample)?).0));
        next.push(row.collect::<Option<_>>()?);
        accepts.push(automaton.accepts(state)?);
        if states.len() > MAX_EXPLORED {
            return None;
        }
    }

    let block = minimize(&next, &accepts);
    let is_final = |state: usize| next[state].iter().all(|&to| block[to] == block[state]);
    let mut live = IndexMap::from([(block[0], 0)]);
    let mut machine = Machine { steps: Vec::new(), accepting: Vec::new() };
    while let Some((_, &state)) = live.get_index(machine.steps.len()) {
        let mut steps: IndexMap<Step, ClassUnicode> = IndexMap::new();
        for (letter, &to) in letters.iter().zip(&next[state]) {
            let step = match (is_final(to), accepts[to]) {
                (true, false) => continue,
                (true, true) => Step::Accept,
                (false, _) => {
                    Step::To(live.get_index_of(&block[to]).unwrap_or_else(|| live.insert_full(block[to], to).0))
                }
            };
            steps.entry(step).or_insert_with(ClassUnicode::empty).union(&letter.chars);
        }
        machine.accepting.extend(accepts[state].then_some(machine.steps.len()));
        machine.steps.push(steps.into_iter().map(|(step, class)| (class, step)).collect());
    }
    let ranges: usize = machine.steps.iter().flatten().map(|(class, _)| class.ranges().len()).sum();
    (ranges <= MAX_RANGES).then_some(machine)
}

/// For each state, its block of states that no string tells apart.
fn minimize(next: &[Vec<usize>], accepts: &[bool]) -> Vec<usize> {
    let mut block = vec![0; next.len()];
    loop {
        let mut signatures = IndexSet::new();
        let signature = |state: usize| (accepts[state], next[state].iter().map(|&to| block[to]).collect::<Vec<_>>());
        let finer: Vec<usize> = (0..next.len()).map(|state| signatures.insert_full(signature(state)).0).collect();
        if finer == block {
            return block;
        }
        block = finer;
    }
}
