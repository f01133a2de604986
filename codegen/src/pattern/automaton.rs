//! A pattern as a deterministic automaton over characters, built only as far as it is walked.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use regex_automata::hybrid::LazyStateID;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson;
use regex_automata::util::start;
use regex_automata::{Anchored, MatchKind};
use regex_syntax::hir::{ClassUnicode, Hir, HirKind, Look};

use super::any_text;
use super::translate::{as_class, class_of};

/// The characters that `\b` tells from the rest.
const WORD: &[(char, char)] = &[('0', '9'), ('A', 'Z'), ('_', '_'), ('a', 'z')];

/// Each method gives `None` once the automaton has outgrown its memory.
pub(crate) struct Automaton {
    dfa: DFA,
    cache: Cache,
}

impl Automaton {
    pub(super) fn new(syntax: &Hir) -> Option<Self> {
        let whole = Hir::concat(vec![any_text(), syntax.clone(), any_text(), Hir::look(Look::End)]);
        let limits =
            thompson::Config::new().which_captures(thompson::WhichCaptures::None).nfa_size_limit(Some(4 << 20));
        let nfa = thompson::Compiler::new().configure(limits).build_from_hir(&whole).ok()?;
        // Clearing the cache would renumber the states, so it is an error instead.
        let config =
            DFA::config().match_kind(MatchKind::All).cache_capacity(16 << 20).minimum_cache_clear_count(Some(0));
        let dfa = DFA::builder().configure(config).build_from_nfa(nfa).ok()?;
        Some(Self { cache: dfa.create_cache(), dfa })
    }

    pub fn start(&mut self) -> Option<LazyStateID> {
        self.dfa.start_state(&mut self.cache, &start::Config::new().anchored(Anchored::Yes)).ok()
    }

    pub fn step(&mut self, state: LazyStateID, c: char) -> Option<LazyStateID> {
        c.encode_utf8(&mut [0; 4])
            .bytes()
            .try_fold(state, |state, byte| self.dfa.next_state(&mut self.cache, state, byte).ok())
    }

    pub fn accepts(&mut self, state: LazyStateID) -> Option<bool> {
        Some(self.dfa.next_eoi_state(&mut self.cache, state).ok()?.is_match())
    }
}

/// Characters that no pattern of a set tells apart.
pub(crate) struct Letter {
    /// The most readable of them.
    pub sample: char,
    pub chars: ClassUnicode,
}

/// Splits all characters into letters, the most readable first.
pub(crate) fn alphabet<'a>(patterns: impl IntoIterator<Item = &'a Hir>) -> Vec<Letter> {
    let mut classes = BTreeSet::new();
    patterns.into_iter().for_each(|hir| collect_classes(hir, &mut classes));
    let edges = classes.iter().flatten().flat_map(|&(first, last)| [Some(first), (last..=char::MAX).nth(1)]);
    let starts: BTreeSet<char> = edges.flatten().chain(['\0']).collect();
    let ends = starts.iter().skip(1).filter_map(|&next| ('\0'..next).next_back()).chain([char::MAX]);

    let mut letters: IndexMap<Vec<bool>, Vec<(char, char)>> = IndexMap::new();
    for (&first, last) in starts.iter().zip(ends) {
        let contains = |ranges: &Vec<(char, char)>| {
            ranges.get(ranges.partition_point(|range| range.1 < first)).is_some_and(|range| range.0 <= first)
        };
        letters.entry(classes.iter().map(contains).collect()).or_default().push((first, last));
    }
    let readable = || ('a'..='z').chain('0'..='9').chain('A'..='Z').chain('!'..='~').chain([' ', 'é']);
    let mut letters: Vec<Letter> = (letters.into_values())
        .map(|ranges| {
            let found = readable().find(|c| ranges.iter().any(|(first, last)| (first..=last).contains(&c)));
            Letter { sample: found.unwrap_or(ranges[0].0), chars: class_of(&ranges) }
        })
        .collect();
    letters.sort_by_key(|letter| readable().position(|c| c == letter.sample).unwrap_or(usize::MAX));
    letters
}

fn collect_classes(hir: &Hir, classes: &mut BTreeSet<Vec<(char, char)>>) {
    match hir.kind() {
        HirKind::Literal(literal) => classes.extend(String::from_utf8_lossy(&literal.0).chars().map(|c| vec![(c, c)])),
        HirKind::Class(_) => {
            classes.extend(as_class(hir).map(|class| class.iter().map(|range| (range.start(), range.end())).collect()));
        }
        HirKind::Look(Look::WordAscii | Look::WordAsciiNegate) => classes.extend([WORD.to_vec()]),
        other => other.subs().iter().for_each(|sub| collect_classes(sub, classes)),
    }
}
