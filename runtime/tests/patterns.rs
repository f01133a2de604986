//! Patterns and texts that are hard on a matcher, as generated code calls it.
#![cfg(feature = "backtracking")]

use exactify_runtime::__private::generated::{Backtracking, Check, Match, Patterns};
use exactify_runtime::format::{Format, Regex};
use exactify_runtime::{Constraint, Matching, Rule};

fn on_small_stack(run: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(256 << 10).spawn(run).unwrap().join().unwrap();
}

/// Fails if the matcher gives up.
#[track_caller]
fn matches(source: &str, text: &str) -> bool {
    let pattern = Backtracking::new(source.to_owned().leak());
    pattern.is_match(text).unwrap()
}

fn nested(opening: &str, closing: &str, depth: usize) -> String {
    format!("{}a{}", opening.repeat(depth), closing.repeat(depth))
}

#[test]
fn the_regex_format_takes_what_a_pattern_takes_but_for_unknown_letters() {
    for text in
        [r"^a\-b$", r"\_\@", r"[\w-.]", "a{", r"\p{L}\_", r"(?<n>a)\k<n>", "(?<n>a)|(?<n>b)", "(?i:a)", "[]", ""]
    {
        assert!(Regex::accepts(text), "{text}");
    }
    for text in
        [r"\a", r"\Z", r"[\h]", r"\p{Alnum}", r"\x1", r"\k<n>", "(?P<n>a)", "(?i)a", "(?<n>a)(?<n>b)", "a**", "\\"]
    {
        assert!(!Regex::accepts(text), "{text}");
    }
}

#[test]
fn the_regex_format_judges_long_texts_on_a_small_stack() {
    on_small_stack(|| {
        let names = "(?<n>a)|".repeat(20_000);
        for text in ["a|".repeat(100_000), nested("(", ")*", 100_000), nested("(?<=", ")", 50_000), names] {
            assert!(Regex::accepts(&text));
            assert!(!Regex::accepts(&(text + ")")));
        }
    });
}

#[test]
fn long_patterns_are_matched_on_a_small_stack() {
    on_small_stack(|| {
        let wide = format!("^(?!b)(?:{}c)$", "a|".repeat(49_000));
        for source in [wide, nested("(?=", ")", 20_000), nested("(", ")", 40_000) + r"|x\1"] {
            assert!(matches(&source, "a") && !matches(&source, "b"));
        }
    });
}

/// Backtracking alone would reach its limit on each of these, so a verdict shows that the automaton gave it.
#[test]
fn look_around_anywhere_needs_no_backtracking() {
    let long = "a".repeat(20_000);
    for (source, refused, accepted) in [
        ("^(?!-)([a-z0-9]+-?)+$", "!", "-b"),
        ("(?=.*[A-Z])(?=.*[0-9])", "A", "A1"),
        ("^(a+)+b?(?<!a)c", "c", "bc"),
        ("(?<=^(a|aa)+)b(?!(c*)*d)", "bccccccccccccccccccccccccccccccccd", "bc"),
    ] {
        assert!(!matches(source, &format!("{long}{refused}")), "{source}");
        assert!(matches(source, &format!("{long}{accepted}")), "{source}");
    }
}

#[test]
fn back_references_pass_on_long_honest_texts() {
    let words = "many words that differ ".repeat(5_000);
    assert!(matches(r#"^(["'])(?:\\.|(?!\1).)*\1$"#, &format!("'{words}'")));
    assert!(!matches(r"\b(\w+)\s+\1\b", &words));
    assert!(matches(r"^(?!.*(.).*\1)", &('\u{100}'..'\u{300}').collect::<String>()));
    assert!(matches(r"^(?:(?<n>a)|(?<n>b))\k<n>$", "bb") && !matches(r"^(?:(?<n>a)|(?<n>b))\k<n>$", "b"));
}

#[test]
fn giving_up_is_an_error_whatever_the_caller_makes_of_it() {
    const SOURCE: &str = r"^(a+)+\1b";
    fn matcher(text: &str) -> Match {
        static PATTERN: Backtracking = Backtracking::new(SOURCE);
        PATTERN.is_match(text)
    }
    enum Plain {}
    impl Constraint for Plain {
        const PATTERNS: Patterns = &[(SOURCE, matcher)];
    }
    enum UnderNot {}
    impl Constraint for UnderNot {
        const CHECK: Option<Check> = Some(|it| it.not("the pattern", |it| it.pattern(SOURCE, matcher)));
    }

    let text = "a".repeat(60);
    for error in [Matching::<Plain>::new(&text).unwrap_err(), Matching::<UnderNot>::new(&text).unwrap_err()] {
        assert_eq!(error.rule(), Rule::PatternLimit);
        assert!(error.message().ends_with(SOURCE) && error.value().is_some());
    }
    // Nothing is left over for the next operation.
    assert!(Matching::<Plain>::new("aab").is_ok() && Matching::<UnderNot>::new("c").is_ok());
}

#[cfg(feature = "regex")]
#[test]
fn the_deepest_translated_pattern_compiles_on_an_ordinary_stack() {
    for depth in [8, 100] {
        let pattern = exactify_runtime::__private::generated::Linear::new(nested("(?:b|c(", ")*)", depth).leak());
        let thread = std::thread::Builder::new().stack_size(1 << 20).spawn(move || pattern.is_match("b"));
        assert!(thread.unwrap().join().unwrap());
    }
}
