//! The oracle's `pattern`: `regress`, which follows ECMA-262, and none of the generator's own translation.
//!
//! `regress` backtracks, and so would never finish a long string that nearly matches `^(a+)+$`. There the repetitions
//! and alternatives are followed here, over sets of positions, and `regress` judges each character and assertion.

use std::collections::BTreeSet;

use regex_syntax::ast::{self, Ast, RepetitionKind, RepetitionRange};

/// Backtracking over a string of up to this many bytes is quick, even if it is exponential.
const SHORT: usize = 16;

pub(super) struct EcmaPattern {
    whole: regress::Regex,
    /// Only for a pattern that could backtrack exponentially.
    parts: Option<Part>,
}

enum Part {
    /// One character, class or assertion.
    Atom(regress::Regex),
    Sequence(Vec<Part>),
    Alternatives(Vec<Part>),
    Repeated {
        part: Box<Part>,
        min: u32,
        max: Option<u32>,
    },
}

/// The format `regex`: whatever `pattern` takes, but for an escaped letter that means nothing.
pub(super) fn is_pattern(text: &str) -> bool {
    const MEANINGLESS: &str =
        r"(?:^|[^\\])(?:\\\\)*\\(?![bBdDfnrsStvwW]|x[\da-fA-F]{2}|u[\da-fA-F]{4}|c[a-zA-Z]|k<)[a-zA-Z]";
    let has_meaningless_escape = || regress::Regex::new(MEANINGLESS).is_ok_and(|escape| escape.find(text).is_some());
    regress::Regex::with_flags(text, "u").is_ok() || regress::Regex::new(text).is_ok() && !has_meaningless_escape()
}

impl EcmaPattern {
    /// Reads `source` with the `u` flag, or without it if only that parses.
    pub fn new(source: &str) -> Option<Self> {
        let (whole, flags) =
            ["u", ""].into_iter().find_map(|flags| Some((regress::Regex::with_flags(source, flags).ok()?, flags)))?;
        let syntax = ast::parse::Parser::new().parse(source).ok();
        let parts = syntax.and_then(|syntax| Part::new(&syntax, source, flags));
        Some(Self { whole, parts: parts.filter(|parts| parts.is_ambiguous(false)) })
    }

    pub fn is_match(&self, text: &str) -> bool {
        match &self.parts {
            Some(parts) if text.len() > SHORT => parts.is_match(text),
            _ => self.whole.find(text).is_some(),
        }
    }
}

impl Part {
    /// `None` where Rust's dialect, which `syntax` is in, might split `source` into other parts than ECMA-262 does.
    fn new(syntax: &Ast, source: &str, flags: &str) -> Option<Self> {
        let each = |all: &[Ast]| all.iter().map(|syntax| Self::new(syntax, source, flags)).collect::<Option<_>>();
        let text_at = |span: &ast::Span| &source[span.start.offset..span.end.offset];
        match syntax {
            Ast::Concat(concat) => each(&concat.asts).map(Self::Sequence),
            Ast::Alternation(alternation) => each(&alternation.asts).map(Self::Alternatives),
            Ast::Group(group) if group.flags().is_none_or(|flags| flags.items.is_empty()) => {
                Self::new(&group.ast, source, flags)
            }
            Ast::Group(_) | Ast::Flags(_) => None,
            Ast::Repetition(repetition) => {
                let (min, max) = match repetition.op.kind {
                    // In ECMA-262, `{1, 2}` is plain text.
                    _ if text_at(&repetition.op.span).contains(char::is_whitespace) => return None,
                    RepetitionKind::ZeroOrOne => (0, Some(1)),
                    RepetitionKind::ZeroOrMore => (0, None),
                    RepetitionKind::OneOrMore => (1, None),
                    RepetitionKind::Range(RepetitionRange::Exactly(count)) => (count, Some(count)),
                    RepetitionKind::Range(RepetitionRange::AtLeast(min)) => (min, None),
                    RepetitionKind::Range(RepetitionRange::Bounded(min, max)) => (min, Some(max)),
                };
                Some(Self::Repeated { part: Box::new(Self::new(&repetition.ast, source, flags)?), min, max })
            }
            atom => {
                let text = text_at(atom.span());
                let is_one_atom = match text.strip_prefix('[') {
                    // In ECMA-262 a class ends at its first `]`.
                    Some(class) => class.replace(r"\\", "").replace(r"\]", "").matches(']').count() == 1,
                    // Without the `u` flag, `\p{L}` is four characters.
                    None => flags == "u" || text.chars().count() <= 2,
                };
                regress::Regex::with_flags(text, flags).ok().filter(|_| is_one_atom).map(Self::Atom)
            }
        }
    }

    /// Whether there is a choice inside a repetition.
    fn is_ambiguous(&self, is_repeated: bool) -> bool {
        match self {
            Self::Atom(_) => false,
            Self::Repeated { .. } | Self::Alternatives(_) if is_repeated => true,
            Self::Repeated { part, max, .. } => part.is_ambiguous(*max != Some(1)),
            Self::Sequence(parts) | Self::Alternatives(parts) => {
                parts.iter().any(|part| part.is_ambiguous(is_repeated))
            }
        }
    }

    fn is_match(&self, text: &str) -> bool {
        let starts = (0..=text.len()).filter(|&offset| text.is_char_boundary(offset));
        !self.ends(text, starts.collect()).is_empty()
    }

    /// The offsets at which a match can end, if it begins at one of `starts`.
    fn ends(&self, text: &str, starts: BTreeSet<usize>) -> BTreeSet<usize> {
        match self {
            Self::Atom(atom) => starts.into_iter().filter_map(|start| atom_end(atom, text, start)).collect(),
            Self::Sequence(parts) => parts.iter().fold(starts, |starts, part| part.ends(text, starts)),
            Self::Alternatives(parts) => parts.iter().flat_map(|part| part.ends(text, starts.clone())).collect(),
            Self::Repeated { part, min, max } => {
                // Once there have been more rounds than bytes, a further one changes nothing.
                let rounds = (0..*min).take(text.len() + 1);
                let mut reached = rounds.fold(starts, |starts, _| part.ends(text, starts));
                let mut newest = reached.clone();
                for _ in *min..max.unwrap_or(u32::MAX) {
                    newest = &part.ends(text, newest) - &reached;
                    if newest.is_empty() {
                        break;
                    }
                    reached.extend(&newest);
                }
                reached
            }
        }
    }
}

/// Where `atom` ends, if it matches at `start`. It sees one character on each side, which is all that it can need.
fn atom_end(atom: &regress::Regex, text: &str, start: usize) -> Option<usize> {
    let [before, after] = [text[..start].chars().next_back(), text[start..].chars().next()]
        .map(|character| character.map_or(0, char::len_utf8));
    let found = atom.find_from(&text[start - before..start + after], before).next()?;
    (found.start() == before).then(|| start + found.range().len())
}

#[cfg(test)]
mod tests {
    use super::EcmaPattern;

    #[test]
    fn matching_by_parts_agrees_with_regress() {
        let sources = [
            r"^(a+)+$",
            r"^([a-b]+-?)+$",
            r"(a|ab|é){2,3}$",
            r"^(\w*\b.?){2}$",
            r"^(?:[^a\]]|a\B)*b",
            r"^(\p{L}|\s){3,}",
            r"^(a?|\_){4}(|b)+?$",
            r"(^a|-$|\d){2}",
        ];
        let mut rng = fastrand::Rng::with_seed(1);
        for source in sources {
            let EcmaPattern { whole, parts } = EcmaPattern::new(source).unwrap();
            let (parts, mut seen) = (parts.expect(source), [false; 2]);
            for _ in 0..500 {
                let text: String =
                    (0..rng.usize(..7)).filter_map(|_| rng.choice(['a', 'a', 'b', '-', 'é', '\r', '1'])).collect();
                let expected = whole.find(&text).is_some();
                assert_eq!(parts.is_match(&text), expected, "{source} on {text:?}");
                seen[usize::from(expected)] = true;
            }
            assert_eq!(seen, [true; 2], "{source}");
        }
    }

    #[test]
    fn a_long_near_miss_is_decided() {
        let pattern = EcmaPattern::new("^([a-z0-9]+-?)+$").unwrap();
        assert!(pattern.is_match(&"a".repeat(500)) && !pattern.is_match(&("a".repeat(500) + "!")));
    }

    #[test]
    fn what_the_dialects_split_differently_is_left_to_regress() {
        for source in [r"([[a]b]+)+", r"([^]a]+)+", r"(\_\p{L}+)+", r"(\_a{1, 2})+"] {
            assert!(EcmaPattern::new(source).unwrap().parts.is_none(), "{source}");
        }
    }
}
