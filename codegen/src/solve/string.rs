//! Strings: lengths, patterns and formats, searched as a product of automata.

use fastrand::Rng;
use indexmap::IndexMap;
use serde_json::Value;

use super::{Answer, MAX_SIZE, Search, Term, count_range, failing, holding};
use crate::pattern::{Pattern, alphabet, random_text};
use crate::schema::{Format, Graph, Keyword};

/// The most states of a product that are visited.
const MAX_STATES: usize = 60_000;

/// A set of strings.
#[derive(Clone, Default)]
pub(crate) struct Language {
    /// Each pattern, and whether it has to match.
    pub patterns: Vec<(Pattern, bool)>,
    pub excluded: Vec<String>,
}

impl Language {
    /// Whether a made-up string is safe to hand to a backtracking matcher, such as the validator's.
    pub fn is_cheap_to_match(&self, text: &str) -> bool {
        text.len() <= 20 || !self.patterns.iter().any(|(pattern, _)| pattern.may_backtrack_without_end())
    }

    fn contains(&self, text: &String) -> bool {
        !self.excluded.contains(text) && self.patterns.iter().all(|(pattern, holds)| pattern.is_match(text) == *holds)
    }
}

/// What the facts say of a string.
pub(crate) struct Strings {
    pub min: usize,
    pub max: usize,
    pub language: Language,
    /// Each format, and whether the string has to be in it.
    pub formats: Vec<(&'static Format, bool)>,
}

impl Strings {
    /// Those in `language` that meet `facts`, or the answer if that is already plain.
    pub fn of(graph: &Graph, facts: &[Term], mut language: Language) -> Result<Self, Answer> {
        let (min, max) = count_range(graph, facts, |keyword| match *keyword {
            Keyword::MinLength(min) => Some(min..=usize::MAX),
            Keyword::MaxLength(max) => Some(0..=max),
            _ => None,
        });
        let mut formats: Vec<(&Format, bool)> = Vec::new();
        for (keyword, holds) in
            holding(graph, facts).map(|k| (k, true)).chain(failing(graph, facts).map(|k| (k, false)))
        {
            match keyword {
                Keyword::Pattern(pattern) => language.patterns.push((pattern.clone(), holds)),
                Keyword::Format(format) => formats.push((format, holds)),
                Keyword::Values(values) if !holds => {
                    language.excluded.extend(values.iter().filter_map(Value::as_str).map(str::to_owned));
                }
                _ => {}
            }
        }
        if min > max || contradicts(&language.patterns) || contradicts(&formats) {
            return Err(Answer::Empty);
        }
        if min > MAX_SIZE {
            return Err(Answer::Unknown);
        }
        Ok(Self { min, max, language, formats })
    }
}

/// A string in `language` that meets `facts`.
pub(super) fn solve(search: &mut Search<'_>, facts: &[Term], language: Language) -> Answer {
    let Strings { min, max, language, formats } = match Strings::of(search.graph, facts, language) {
        Ok(strings) => strings,
        Err(answer) => return answer,
    };
    let mut guesses = Vec::new();
    guesses.extend(formats.iter().filter(|(_, holds)| *holds).map(|(format, _)| format.example.to_owned()));
    guesses.extend(["a", "b", "0", "A"].map(|letter| letter.repeat(min.max(1).min(max))));
    if let Some(found) = first_guess(search, facts, &language, guesses) {
        return Answer::Found(found);
    }

    // A format is known only between two patterns: the wider reading proves emptiness, the narrower finds a string.
    for wider in [true, false] {
        let mut patterns = language.patterns.clone();
        patterns.extend(formats.iter().filter_map(|&(format, holds)| {
            Some((search.format_pattern(if holds == wider { format.outer } else { format.inner })?, holds))
        }));
        if !language.excluded.is_empty() {
            patterns.extend(Pattern::words(language.excluded.iter().map(String::as_str)).map(|words| (words, false)));
        }
        match shortest(search, &patterns, min, max) {
            Some(None) if wider => return Answer::Empty,
            Some(text) => {
                if let Some(found) = first_guess(search, facts, &language, text) {
                    return Answer::Found(found);
                }
            }
            None => {}
        }
    }
    // The product leaves out patterns with look-around, so all that is left is to try a few strings.
    let shapes: Vec<Pattern> = language.patterns.iter().map(|(pattern, _)| pattern.clone()).collect();
    let mut rng = Rng::with_seed(min as u64);
    let guesses: Vec<String> = (0..30).map(|_| random_text(&shapes, min, max, &mut rng)).collect();
    first_guess(search, facts, &language, guesses).map_or(Answer::Unknown, Answer::Found)
}

/// The first of `texts` that is in `language` and meets `facts`.
pub(super) fn first_in(
    search: &Search<'_>,
    facts: &[Term],
    language: &Language,
    texts: impl IntoIterator<Item = String>,
) -> Option<Value> {
    search.first_meeting(facts, texts.into_iter().filter(|text| language.contains(text)).map(Value::String))
}

fn first_guess(
    search: &Search<'_>,
    facts: &[Term],
    language: &Language,
    texts: impl IntoIterator<Item = String>,
) -> Option<Value> {
    first_in(search, facts, language, texts.into_iter().filter(|text| language.is_cheap_to_match(text)))
}

/// The shortest string that the patterns with an automaton allow, or `Some(None)` for none. `None` if it gives up.
fn shortest(search: &mut Search<'_>, patterns: &[(Pattern, bool)], min: usize, max: usize) -> Option<Option<String>> {
    let automata: Vec<_> =
        patterns.iter().filter_map(|(pattern, holds)| Some((pattern.automaton()?, *holds))).collect();
    let letters = alphabet(patterns.iter().filter_map(|(pattern, _)| pattern.syntax()));
    let start: Vec<_> = automata.iter().map(|(automaton, _)| automaton.borrow_mut().start()).collect::<Option<_>>()?;
    // Past `min` the length no longer matters, since the first visit is the shortest.
    let mut visited = IndexMap::from([((start, 0), (0, '\0', 0))]);
    for index in 0.. {
        let Some(((states, _), &(_, _, length))) = visited.get_index(index) else { break };
        let states = states.clone();
        if index > MAX_STATES || (index % 16 == 0 && !search.burn(1 + letters.len() / 8)) {
            return None;
        }
        let mut verdicts = automata
            .iter()
            .zip(&states)
            .map(|((automaton, holds), &state)| Some(automaton.borrow_mut().accepts(state)? == *holds));
        if length >= min && verdicts.try_fold(true, |all, verdict| Some(all && verdict?))? {
            let trail = std::iter::successors(Some(index), |&at| Some(visited[at].0)).take(length);
            let reversed: Vec<char> = trail.map(|at| visited[at].1).collect();
            return Some(Some(reversed.into_iter().rev().collect()));
        }
        for letter in letters.iter().filter(|_| length < max) {
            let next = automata
                .iter()
                .zip(&states)
                .map(|((automaton, _), &state)| automaton.borrow_mut().step(state, letter.sample));
            let next: Vec<_> = next.collect::<Option<_>>()?;
            if !automata.iter().zip(&next).any(|((_, holds), state)| *holds && state.is_dead()) {
                visited.entry((next, min.min(length + 1))).or_insert((index, letter.sample, length + 1));
            }
        }
    }
    Some(None)
}

fn contradicts<T: PartialEq>(claims: &[(T, bool)]) -> bool {
    claims.iter().any(|(a, a_holds)| claims.iter().any(|(b, b_holds)| a == b && a_holds != b_holds))
}
