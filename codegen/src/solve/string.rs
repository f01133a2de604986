//! Strings: lengths, patterns and formats, searched as a product of automata.

use fastrand::Rng;
use indexmap::IndexMap;
use regex_syntax::hir::{Class, Hir, HirKind};
use serde_json::Value;

use super::{Answer, MAX_SIZE, Search, Term, count_range, failing, holding};
use crate::pattern::{Pattern, alphabet};
use crate::schema::{Format, Keyword};

/// The most states of a product that are visited.
const MAX_STATES: usize = 60_000;

/// A set of strings.
#[derive(Clone, Default)]
pub(super) struct Language {
    /// Each pattern, and whether it has to match.
    pub patterns: Vec<(Pattern, bool)>,
    pub excluded: Vec<String>,
}

impl Search<'_> {
    pub(super) fn string(&mut self, facts: &[Term], random: bool) -> Answer {
        self.string_in(facts, Language::default(), random)
    }

    /// A string in `language` that meets `facts`.
    pub(super) fn string_in(&mut self, facts: &[Term], mut language: Language, random: bool) -> Answer {
        let graph = self.graph;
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
            return Answer::Empty;
        }
        if min > MAX_SIZE {
            return Answer::Unknown;
        }

        let mut guesses = Vec::new();
        if random {
            let inner =
                formats.iter().filter(|(_, holds)| *holds).filter_map(|(format, _)| self.format_pattern(format.inner));
            let mut shapes: Vec<Pattern> = inner.collect();
            shapes.extend(language.patterns.iter().filter(|(_, holds)| *holds).map(|(pattern, _)| pattern.clone()));
            guesses.extend((0..6).map(|_| random_text(&shapes, min, max, &mut self.dice.rng)));
        }
        guesses.extend(formats.iter().filter(|(_, holds)| *holds).map(|(format, _)| format.example.to_owned()));
        guesses.extend(["a", "b", "0", "A"].map(|letter| letter.repeat(min.max(1).min(max))));
        if let Some(found) = self.first_affordable(facts, &language, guesses) {
            return Answer::Found(found);
        }

        // A format is known only between two patterns: the wider reading proves emptiness, the narrower finds a string.
        for wider in [true, false] {
            let mut patterns = language.patterns.clone();
            patterns.extend(formats.iter().filter_map(|&(format, holds)| {
                Some((self.format_pattern(if holds == wider { format.outer } else { format.inner })?, holds))
            }));
            if !language.excluded.is_empty() {
                patterns
                    .extend(Pattern::words(language.excluded.iter().map(String::as_str)).map(|words| (words, false)));
            }
            match self.shortest(&patterns, min, max) {
                Some(None) if wider => return Answer::Empty,
                Some(text) => {
                    if let Some(found) = self.first_affordable(facts, &language, text) {
                        return Answer::Found(found);
                    }
                }
                None => {}
            }
        }
        // Look-around has no automaton, so all that is left is to try a few strings.
        let shapes: Vec<Pattern> = language.patterns.iter().map(|(pattern, _)| pattern.clone()).collect();
        let mut rng = Rng::with_seed(min as u64);
        let guesses: Vec<String> = (0..30).map(|_| random_text(&shapes, min, max, &mut rng)).collect();
        self.first_affordable(facts, &language, guesses).map_or(Answer::Unknown, Answer::Found)
    }

    /// The same for strings of the solver's own making, less those that backtracking might never finish with.
    fn first_affordable(
        &self,
        facts: &[Term],
        language: &Language,
        texts: impl IntoIterator<Item = String>,
    ) -> Option<Value> {
        let is_risky = language.patterns.iter().any(|(pattern, _)| pattern.may_backtrack_without_end());
        self.first_in(facts, language, texts.into_iter().filter(|text| !is_risky || text.len() <= 20))
    }

    pub(super) fn first_in(
        &self,
        facts: &[Term],
        language: &Language,
        texts: impl IntoIterator<Item = String>,
    ) -> Option<Value> {
        let is_in = |text: &String| {
            !language.excluded.contains(text)
                && language.patterns.iter().all(|(pattern, holds)| pattern.is_match(text) == *holds)
        };
        self.first_meeting(facts, texts.into_iter().filter(is_in).map(Value::String))
    }

    fn format_pattern(&mut self, source: &'static str) -> Option<Pattern> {
        self.solver.format_patterns.entry(source).or_insert_with(|| Pattern::new(source).ok()).clone()
    }

    /// The shortest string that the patterns with an automaton allow, if the search comes to an end.
    fn shortest(&mut self, patterns: &[(Pattern, bool)], min: usize, max: usize) -> Option<Option<String>> {
        let automata: Vec<_> =
            patterns.iter().filter_map(|(pattern, holds)| Some((pattern.automaton()?, *holds))).collect();
        let letters = alphabet(patterns.iter().filter_map(|(pattern, _)| pattern.syntax()));
        let start: Vec<_> =
            automata.iter().map(|(automaton, _)| automaton.borrow_mut().start()).collect::<Option<_>>()?;
        // Past `min` the length no longer matters, since the first visit is the shortest.
        let mut visited = IndexMap::from([((start, 0), (0, '\0', 0))]);
        for index in 0.. {
            let Some(((states, _), &(_, _, length))) = visited.get_index(index) else { break };
            let states = states.clone();
            if index > MAX_STATES || (index % 16 == 0 && !self.burn(1 + letters.len() / 8)) {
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
}

fn contradicts<T: PartialEq>(claims: &[(T, bool)]) -> bool {
    claims.iter().any(|(a, a_holds)| claims.iter().any(|(b, b_holds)| a == b && a_holds != b_holds))
}

/// A string in the shape of one of `shapes`, or of none if there are none. It may well be no match.
fn random_text(shapes: &[Pattern], min: usize, max: usize, rng: &mut Rng) -> String {
    let mut text = String::new();
    if let Some(shape) = rng.choice(shapes).and_then(Pattern::outline) {
        write_match(shape, rng, &mut text);
        return text;
    }
    const PLAIN: &[char] = &['a', 'b', 'e', 'k', 's', 't', 'Q', 'Z', '0', '7', '-', '_', '.', '/', ' '];
    const AWKWARD: &[char] = &['a', 'é', 'ß', '中', '😀', '"', '\\', '\n', '\u{0}', '\u{2028}'];
    let letters = if rng.u8(..4) == 0 { AWKWARD } else { PLAIN };
    let length = if max <= 1024 && rng.u8(..8) == 0 { max } else { rng.usize(min..=max.min(min + 12)) };
    (0..length).filter_map(|_| rng.choice(letters)).collect()
}

fn write_match(shape: &Hir, rng: &mut Rng, text: &mut String) {
    match shape.kind() {
        _ if text.len() > MAX_SIZE => {}
        HirKind::Literal(literal) => text.push_str(&String::from_utf8_lossy(&literal.0)),
        HirKind::Class(Class::Unicode(class)) => {
            let ascii: Vec<char> =
                (' '..='~').filter(|c| class.iter().any(|range| (range.start()..=range.end()).contains(c))).collect();
            let any = rng.choice(class.ranges()).map(|range| rng.char(range.start()..=range.end()));
            text.extend(rng.choice(ascii).filter(|_| rng.u8(..16) > 0).or(any));
        }
        HirKind::Repetition(repetition) => {
            let most = repetition.max.unwrap_or(u32::MAX);
            let count = if most <= 256 && rng.u8(..8) == 0 {
                most
            } else {
                rng.u32(repetition.min..=most.min(repetition.min.saturating_add(4)))
            };
            (0..count.min(MAX_SIZE as u32)).for_each(|_| write_match(&repetition.sub, rng, text));
        }
        HirKind::Alternation(branches) => {
            rng.choice(branches).into_iter().for_each(|branch| write_match(branch, rng, text))
        }
        other => other.subs().iter().for_each(|sub| write_match(sub, rng, text)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::FORMATS;

    /// `text` with a character replaced, added or taken out.
    fn edited(text: &str, rng: &mut Rng) -> String {
        let letters: Vec<char> = "0123456789aZTz-+:./@[]\"\\ ~#%{}é\n".chars().collect();
        let mut chars: Vec<char> = text.chars().collect();
        let at = rng.usize(..=chars.len());
        chars.splice(at..chars.len().min(at + rng.usize(..2)), rng.choice(letters).filter(|_| rng.u8(..4) > 0));
        chars.into_iter().collect()
    }

    /// Proofs rest on this.
    #[test]
    fn each_format_lies_between_its_two_patterns() {
        let mut rng = Rng::with_seed(1);
        for format in FORMATS {
            let shapes = [format.inner, format.outer].map(|source| Pattern::new(source).unwrap());
            let [inner, outer] = [format.inner, format.outer].map(|source| regress::Regex::new(source).unwrap());
            assert!((format.accepts)(format.example), "{}", format.name);
            let mut counts = [0; 2];
            for _ in 0..600 {
                let text =
                    if rng.u8(..4) == 0 { format.example.to_owned() } else { random_text(&shapes, 0, 0, &mut rng) };
                let text = (0..rng.usize(..3)).fold(text, |text, _| edited(&text, &mut rng));
                let is_accepted = (format.accepts)(&text);
                let is_between = if is_accepted { outer.find(&text).is_some() } else { inner.find(&text).is_none() };
                assert!(is_between, "{} on {text:?}, whose verdict is {is_accepted}", format.name);
                counts[usize::from(is_accepted)] += 1;
            }
            assert!(counts.iter().all(|&count| count > 5), "{}: {counts:?}", format.name);
        }
    }
}
