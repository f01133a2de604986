use super::Flavour::{Go, Mixed};
use super::*;

#[test]
fn a_rewritten_pattern_matches_what_its_own_engine_would() {
    let cases: &[(Flavour, &str, &[&str], &[&str])] = &[
        (Mixed, r"\A[a-z]+\Z", &["ab"], &["Aab", "abZ", "ab\n"]),
        (Mixed, r"(?i)^low|high$", &["LOW", "High"], &["mid"]),
        (Mixed, r"^a((?i)b|c)d$", &["aBd", "aCd"], &["Abd", "abD"]),
        (Mixed, r"(?is)^a.(?-i)b\z", &["A\nb"], &["A\nB"]),
        (Mixed, r"(?m)^b$\A*", &["a\nb\nc"], &["a\rb"]),
        (Mixed, r"^[\p{Alnum}\_]\P{Digit}\p{IsLatin}\pL$", &["_xéλ"], &["éxéλ", "_1éλ", "_xλλ"]),
        (Mixed, r"^[[:alpha:][:^print:]]+$", &["aZ\té"], &["a1", ":"]),
        (Mixed, r"^[\p{L}\p{N}\_\:]+$", &["zoë_1:"], &["{p}"]),
        (Mixed, r"^[\p{Print}&&[^|:/]]{,2}$", &["", "a "], &["a|", "abc", "é"]),
        (Mixed, r"^(?P<x>[ab])(?P=x)\1\Q.*\E$", &["aaa.*"], &["aba.*", "aaab"]),
        (Go, r"^[\w-.]+\s.$", &["a-. \r"], &["a\u{a0}b", "a \n", "a\u{b}b"]),
        (Go, r"^[]a\S]{,2}\x{41}\101$", &["]{,2}AA"], &["]AA", " {,2}AA"]),
        (Go, "^a{01}b{1,02}$", &["a{01}b{1,02}"], &["ab"]),
        (Go, "^(?P<x>a)(?<x>b)(?P<1>c)$", &["abc"], &["ab"]),
        (Go, r"(?i)^[[:^lower:]]\P{Lu}$", &["1-"], &["a-", "A-", "1é"]),
        (Go, r"(?i)^[\W1]$", &["-", "1"], &["k", "S", "\u{17f}"]),
        (Go, r"(?i)a\b", &["a\u{212a}"], &["ak"]),
        (Go, r"^{2}\p{greek}\p{uppercase letter}$", &["λA"], &["λa"]),
        (Go, r"^\p{Greek}\p{^Greek}[a-c-e]$", &["λa-"], &["λλa", "λad"]),
    ];
    for &(flavour, source, matching, others) in cases {
        let rewritten = to_ecma(source, flavour).unwrap_or_else(|| panic!("{source}"));
        let judge = regress::Regex::with_flags(&rewritten, "u").unwrap();
        for text in matching.iter().chain(others) {
            assert_eq!(judge.find(text).is_some(), matching.contains(text), "{source} as {rewritten} on {text:?}");
        }
    }
}

#[test]
fn what_both_spell_alike_is_copied_and_what_cannot_be_said_is_refused() {
    let same = r"^$|^[a-z0-9]([-a-z0-9\-]{0,61}[a-z0-9-])?(\.\x60\/\d)*$";
    assert_eq!(to_ecma(same, Go).as_deref(), Some(same));
    for source in ["a++", "(?>a)", "(?x) a", r"\G", "[a", "(a", "a)", r"\p{Nothing}", "\\", r"\xé"] {
        assert_eq!(to_ecma(source, Mixed), None, "{source}");
    }
}

#[test]
fn what_go_refuses_is_refused() {
    let sources =
        r"(?=a) (?<!a) (a)\1 (?P<x>a)(?P=x) a\Z \h \e \cA \u0041 [\b] [a-\d] \é a{1001} (?i-)a \p{Alphabetic} [[:no:]]";
    for source in sources.split(' ') {
        assert_eq!(to_ecma(source, Go), None, "{source}");
    }
}
