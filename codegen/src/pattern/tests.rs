//! Random patterns and texts, with `regress` as the judge of every way to match them.

use std::collections::BTreeMap;

use exactify_runtime::__private::generator::{ecma, linear_regex};
use exactify_runtime::format::{Format, Regex};
use fastrand::Rng;
use regex_syntax::hir::ClassUnicode;

use super::{Pattern, Step, Strategy, watched};

const ATOMS: &str = r"a a a b b c ab - é 😀 . . \d \D \w \W \s \S [ab] [^a] [a-c] [^] [] [\d-] [^\s_] \n \x61 \u0062
    \u{e9} \ud83d\ude00 \cJ \0 \p{L} \P{Ll} [\p{Lu}1] \. [\b] K";
/// These parse only without the `u` flag, or are for the runtime's matcher alone.
const RARE_ATOMS: &str = r"\- \_ [\w-a] { } ] \141 \8 \k \c \x6 [\c1] \a [\ud800-\udfff] \1 \1 \2 \k<n>";
const QUANTIFIERS: &str = "* + ? *? +? ?? {2} {0,2} {1,} {2,3}? {0}";
const GROUPS: &str = "( ( (?: (?: (?= (?! (?<= (?<! (?<n> (?i: (?s: (?m:";
const LETTERS: &str = "aaaabbbc-1 _AkKéÉ😀\n";

fn pick<'a>(rng: &mut Rng, words: &'a str, count: usize) -> &'a str {
    rng.choice(words.split_whitespace().take(count).collect::<Vec<_>>()).unwrap()
}

/// With `is_plain` it has only what an automaton can match.
fn random_pattern(rng: &mut Rng, depth: usize, is_plain: bool) -> String {
    random_terms(rng, depth, is_plain, false)
}

fn random_terms(rng: &mut Rng, depth: usize, is_plain: bool, in_loop: bool) -> String {
    let count = rng.usize(1..4);
    let term = |_| {
        let quantifier = if rng.u8(..3) == 0 { pick(rng, QUANTIFIERS, usize::MAX) } else { "" };
        match rng.u8(..16) {
            0 => pick(rng, r"^ $ \b \B", 4).to_owned(),
            1 => "|".to_owned(),
            2..7 if depth > 0 => {
                let is_loop = !quantifier.is_empty();
                let opening = pick(rng, GROUPS, if is_plain { 4 } else { usize::MAX });
                let group = format!("{opening}{})", random_terms(rng, depth - 1, is_plain, in_loop || is_loop));
                // `regress` may never return from a loop in a loop if a round of the inner one can be empty.
                if in_loop && is_loop { format!("(?:[ab]{group}){quantifier}") } else { group + quantifier }
            }
            7 | 8 if !is_plain => pick(rng, RARE_ATOMS, usize::MAX).to_owned() + quantifier,
            _ => pick(rng, ATOMS, usize::MAX).to_owned() + quantifier,
        }
    };
    (0..count).map(term).collect()
}

fn random_text(rng: &mut Rng, longest: usize) -> String {
    let letters: Vec<char> = LETTERS.chars().take(if rng.bool() { 7 } else { usize::MAX }).collect();
    (0..rng.usize(..=longest)).map(|_| letters[rng.usize(..letters.len())]).collect()
}

fn judge(source: &str) -> Option<(regress::Regex, bool)> {
    let read = |flags: &str| Some((regress::Regex::with_flags(source, flags).ok()?, flags == "u"));
    read("u").or_else(|| read(""))
}

fn has(class: &ClassUnicode, c: char) -> bool {
    class.iter().any(|range| (range.start()..=range.end()).contains(&c))
}

/// The name of the pattern's strategy, and the verdict of the code that is emitted for it.
fn by_strategy(pattern: &Pattern, text: &str) -> (&'static str, bool) {
    match pattern.strategy() {
        Strategy::Literal { text: literal, at_start: true, at_end: true } => ("literal", text == literal),
        Strategy::Literal { text: literal, at_start: true, .. } => ("literal", text.starts_with(literal)),
        Strategy::Literal { text: literal, at_end: true, .. } => ("literal", text.ends_with(literal)),
        Strategy::Literal { text: literal, .. } => ("literal", text.contains(literal)),
        Strategy::Run { class, min, max } => {
            let fits = (*min..=max.unwrap_or(u32::MAX)).contains(&(text.len() as u32));
            ("run", fits && text.chars().all(|c| has(class, c)))
        }
        Strategy::Machine(machine) => {
            let step = |state: usize, c| match machine.steps[state].iter().find(|(class, _)| has(class, c)) {
                Some(&(_, Step::To(next))) => Ok(next),
                step => Err(step.is_some()),
            };
            ("machine", text.chars().try_fold(0, step).map_or_else(|end| end, |end| machine.accepting.contains(&end)))
        }
        Strategy::Linear(translated) => ("linear", linear_regex(translated).unwrap().is_match(text)),
        Strategy::Backtracking => ("backtracking", pattern.is_match(text)),
    }
}

#[test]
fn every_strategy_agrees_with_regress() {
    let mut rng = Rng::with_seed(1);
    let mut seen = BTreeMap::new();
    for round in 0..300 {
        let body = match round % 20 {
            0 => format!("{}[ab]{{1,2}}b.{{9}}", random_pattern(&mut rng, 0, true)),
            1 | 2 => pick(&mut rng, ATOMS, usize::MAX).to_owned() + pick(&mut rng, QUANTIFIERS, usize::MAX),
            _ => random_pattern(&mut rng, round % 3, round % 10 != 9),
        };
        let source = format!("{}{body}{}", ["^", "^", ""][rng.usize(..3)], ["$", "$", ""][rng.usize(..3)]);
        let Some((judge, _)) = judge(&source) else { continue };
        let pattern = Pattern::new(&source).unwrap();
        for _ in 0..12 {
            let text = random_text(&mut rng, if round % 20 == 0 { 16 } else { 3 });
            let expected = judge.find(&text).is_some();
            let (strategy, verdict) = by_strategy(&pattern, &text);
            assert_eq!([verdict, pattern.is_match(&text)], [expected; 2], "{source} on {text:?} as {strategy}");
            *seen.entry((strategy, verdict)).or_insert(0) += 1;
        }
    }
    assert_eq!(seen.len(), 10, "each strategy both accepts and refuses: {seen:?}");
}

#[test]
fn both_matchers_of_the_runtime_agree_with_regress() {
    let mut rng = Rng::with_seed(2);
    let mut seen = BTreeMap::new();
    for round in 0..4_000 {
        let source = match (round % 4, random_pattern(&mut rng, 2, false)) {
            (0, body) => format!("^(?:{body})$"),
            (1, body) => format!(r"({}){body}\1", random_pattern(&mut rng, 1, true)),
            (_, body) => body,
        };
        // `regress` departs from ECMA-262 on two groups of one name.
        let Some((judge, _)) = judge(&source).filter(|_| source.matches("(?<n>").count() < 2) else { continue };
        let regex = ecma::Regex::new(&source).unwrap();
        for _ in 0..10 {
            let text = random_text(&mut rng, 6);
            let expected = judge.find(&text).is_some();
            assert_eq!(regex.match_by_backtracking(&text), Ok(expected), "{source} on {text:?}");
            let by_automaton = regex.match_by_automaton(&text);
            assert_ne!(by_automaton, Some(!expected), "{source} on {text:?}");
            *seen.entry((by_automaton.is_some(), expected)).or_insert(0) += 1;
        }
    }
    assert!(seen.len() == 4 && seen.values().all(|&count| count > 1_000), "{seen:?}");
}

#[test]
fn the_parser_takes_what_regress_takes() {
    const PIECES: &str = r"( ( ) ) ) [ ] [^ { } {1} {2,1} {1,} , | * + ? ^ $ . - - \ \ \\ a z b c k p u x 0 1 8 < > = ! :
        (?: (?= (?<! (?<n> (?<é$> (?<\u006d> (?<1> (?i (?-s: (?i-i: \k<n> \k<m> \p{L} \p{sc=Greek} \p{l} \u{61} \u{110000} \d \b é";
    let mut rng = Rng::with_seed(3);
    let mut valid = 0;
    for _ in 0..20_000 {
        let source: String = (0..rng.usize(1..7)).map(|_| pick(&mut rng, PIECES, usize::MAX)).collect();
        let unicode = judge(&source).map(|(_, unicode)| unicode);
        assert_eq!(ecma::Regex::new(&source).ok().map(|regex| regex.tree().unicode), unicode, "{source}");
        // The format refuses some that parse only without the `u` flag, and all those have a backslash.
        if unicode != Some(false) || !source.contains('\\') {
            assert_eq!(Regex::accepts(&source), unicode.is_some(), "{source}");
        }
        valid += usize::from(unicode.is_some());
    }
    assert!((2_000..18_000).contains(&valid), "{valid}");
}

#[test]
fn giving_up_is_told_to_the_innermost_watcher() {
    let (pattern, text) = (Pattern::new(r"^(a+)+\1b").unwrap(), "a".repeat(60));
    let outer =
        watched(|| (watched(|| pattern.is_match(&text)).err().map(|overrun| overrun.text), pattern.is_match("aab")));
    assert_eq!(outer.ok(), Some((Some(text), true)));
}

#[test]
fn giving_up_on_a_schemas_own_value_stops_generation() {
    let generate = |pattern: &str, keyword: &str, value| {
        let member = serde_json::json!({ "type": "string", "not": { "pattern": pattern }, keyword: value });
        let schema = serde_json::json!({ "properties": { "a": member } });
        crate::Config::new().schema_text("schema.json", schema.to_string()).generate()
    };
    let text = "a".repeat(60) + "!";
    for (keyword, value) in [("enum", serde_json::json!([text, "b"])), ("default", text.as_str().into())] {
        let error = generate(r"^(a+)+\1b", keyword, value.clone()).unwrap_err().to_string();
        assert!(error.contains("more backtracking") && error.contains("schema.json:1:54"), "{error}");
        generate("^(?!-)([a-z0-9]+-?)+$", keyword, value).unwrap();
    }
}
