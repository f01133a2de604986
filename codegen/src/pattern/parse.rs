//! Translates an ECMA-262 pattern into the syntax tree of the `regex` crate, whose own dialect differs.
//!
//! `regress` has accepted the pattern already. `None` means "leave it to `regress`", so anything unusual is safe.

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind, Look, Repetition};

const MAX_NESTING: usize = 100;

const DIGIT: &[(char, char)] = &[('0', '9')];
pub(super) const WORD: &[(char, char)] = &[('0', '9'), ('A', 'Z'), ('_', '_'), ('a', 'z')];
const LINE_END: &[(char, char)] = &[('\n', '\n'), ('\r', '\r'), ('\u{2028}', '\u{2029}')];
const SPACE: &[(char, char)] = &[
    ('\t', '\r'),
    (' ', ' '),
    ('\u{a0}', '\u{a0}'),
    ('\u{1680}', '\u{1680}'),
    ('\u{2000}', '\u{200a}'),
    ('\u{2028}', '\u{2029}'),
    ('\u{202f}', '\u{202f}'),
    ('\u{205f}', '\u{205f}'),
    ('\u{3000}', '\u{3000}'),
    ('\u{feff}', '\u{feff}'),
];

pub(super) fn translate(source: &str, unicode: bool, drop_look_around: bool) -> Option<Hir> {
    let mut parser = Parser { rest: source, unicode, drop_look_around };
    parser.alternation(0).filter(|_| parser.rest.is_empty())
}

pub(super) fn class_of(ranges: &[(char, char)]) -> ClassUnicode {
    ClassUnicode::new(ranges.iter().map(|&(first, last)| ClassUnicodeRange::new(first, last)))
}

/// The characters of an expression that matches exactly one.
pub(super) fn as_class(hir: &Hir) -> Option<ClassUnicode> {
    match hir.kind() {
        HirKind::Class(Class::Unicode(class)) => Some(class.clone()),
        HirKind::Class(Class::Bytes(class)) => class.to_unicode_class(),
        HirKind::Literal(literal) => {
            let mut chars = std::str::from_utf8(&literal.0).ok()?.chars();
            chars.next().filter(|_| chars.next().is_none()).map(|c| class_of(&[(c, c)]))
        }
        _ => None,
    }
}

fn negated(mut class: ClassUnicode, negate: bool) -> ClassUnicode {
    if negate {
        class.negate();
    }
    class
}

enum Atom {
    Char(char),
    Set(ClassUnicode),
}

impl Atom {
    fn into_class(self) -> ClassUnicode {
        match self {
            Self::Char(c) => class_of(&[(c, c)]),
            Self::Set(class) => class,
        }
    }
}

struct Parser<'a> {
    rest: &'a str,
    /// Whether the pattern is read with the `u` flag.
    unicode: bool,
    drop_look_around: bool,
}

impl<'a> Parser<'a> {
    fn next(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn until(&mut self, end: char) -> Option<&'a str> {
        let (inside, rest) = self.rest.split_once(end)?;
        self.rest = rest;
        Some(inside)
    }

    fn alternation(&mut self, depth: usize) -> Option<Hir> {
        let mut branches = Vec::new();
        loop {
            let mut terms = Vec::new();
            while !self.rest.is_empty() && !self.rest.starts_with(['|', ')']) {
                let term = self.term(depth)?;
                terms.push(self.quantified(term)?);
            }
            branches.push(Hir::concat(terms));
            if !self.eat("|") {
                return Some(Hir::alternation(branches));
            }
        }
    }

    fn term(&mut self, depth: usize) -> Option<Hir> {
        let class = match self.next()? {
            '^' => return Some(Hir::look(Look::Start)),
            '$' => return Some(Hir::look(Look::End)),
            '\\' if self.eat("b") => return Some(Hir::look(Look::WordAscii)),
            '\\' if self.eat("B") => return Some(Hir::look(Look::WordAsciiNegate)),
            '(' => return self.group(depth + 1),
            '.' => negated(class_of(LINE_END), true),
            '[' => self.class()?,
            '\\' => self.escape()?.into_class(),
            c => Atom::Char(c).into_class(),
        };
        Some(Hir::class(Class::Unicode(class)))
    }

    fn group(&mut self, depth: usize) -> Option<Hir> {
        if depth > MAX_NESTING {
            return None;
        }
        if ["?=", "?!", "?<=", "?<!"].into_iter().any(|opening| self.eat(opening)) {
            return self.alternation(depth).filter(|_| self.drop_look_around && self.eat(")")).map(|_| Hir::empty());
        }
        if self.eat("?<") {
            self.until('>')?;
        } else if !self.eat("?:") && self.rest.starts_with('?') {
            return None;
        }
        self.alternation(depth).filter(|_| self.eat(")"))
    }

    fn quantified(&mut self, sub: Hir) -> Option<Hir> {
        let is_count = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        let braces = self.rest.strip_prefix('{').and_then(|rest| rest.split_once('}'));
        let counts = braces.map(|(inside, rest)| (inside.split_once(',').unwrap_or((inside, inside)), rest));
        let (min, max) = match counts {
            Some(((min, max), rest)) if is_count(min) && (max.is_empty() || is_count(max)) => {
                self.rest = rest;
                (min.parse().ok()?, if max.is_empty() { None } else { Some(max.parse().ok()?) })
            }
            _ if self.eat("*") => (0, None),
            _ if self.eat("+") => (1, None),
            _ if self.eat("?") => (0, Some(1)),
            _ => return Some(sub),
        };
        // Laziness does not change whether there is a match.
        self.eat("?");
        // Printed side by side, `(?:a+)?` would read as a lazy `a+?`.
        let sub = match sub.kind() {
            HirKind::Repetition(_) => {
                Hir::capture(regex_syntax::hir::Capture { index: 1, name: None, sub: Box::new(sub) })
            }
            _ => sub,
        };
        Some(Hir::repetition(Repetition { min, max, greedy: true, sub: Box::new(sub) }))
    }

    fn class(&mut self) -> Option<ClassUnicode> {
        let negate = self.eat("^");
        let mut class = ClassUnicode::empty();
        while !self.eat("]") {
            let first = self.class_atom()?;
            if self.rest.starts_with("-]") || !self.eat("-") {
                class.union(&first.into_class());
                continue;
            }
            match (first, self.class_atom()?) {
                (Atom::Char(first), Atom::Char(last)) => class.union(&class_of(&[(first, last)])),
                // Without the `u` flag, a dash beside `\w` is itself.
                (first, last) => {
                    [first, Atom::Char('-'), last].into_iter().for_each(|atom| class.union(&atom.into_class()))
                }
            }
        }
        Some(negated(class, negate))
    }

    fn class_atom(&mut self) -> Option<Atom> {
        match self.next()? {
            '\\' if self.eat("b") => Some(Atom::Char('\u{8}')),
            '\\' => self.escape(),
            c => Some(Atom::Char(c)),
        }
    }

    fn escape(&mut self) -> Option<Atom> {
        let letter = self.next()?;
        let set = |class| Some(Atom::Set(negated(class, letter.is_ascii_uppercase())));
        Some(Atom::Char(match letter {
            'd' | 'D' => return set(class_of(DIGIT)),
            'w' | 'W' => return set(class_of(WORD)),
            's' | 'S' => return set(class_of(SPACE)),
            'p' | 'P' if self.unicode => {
                return set(as_class(&regex_syntax::parse(&format!(r"\p{}}}", self.until('}')?)).ok()?)?);
            }
            't' => '\t',
            'n' => '\n',
            'v' => '\u{b}',
            'f' => '\u{c}',
            'r' => '\r',
            '0' if !self.rest.starts_with(|c: char| c.is_ascii_digit()) => '\0',
            'c' => char::from(self.next().filter(char::is_ascii_alphabetic)? as u8 % 32),
            'x' => char::from_u32(self.hex(2)?)?,
            'u' if self.unicode && self.eat("{") => char::from_u32(u32::from_str_radix(self.until('}')?, 16).ok()?)?,
            'u' => match self.hex(4)? {
                high @ 0xd800..0xdc00 if self.unicode && self.eat("\\u") => {
                    char::decode_utf16([high as u16, self.hex(4)? as u16]).next()?.ok()?
                }
                unit => char::from_u32(unit)?,
            },
            '0'..='9' | 'k' => return None,
            other => other,
        }))
    }

    fn hex(&mut self, count: usize) -> Option<u32> {
        (0..count).try_fold(0, |value, _| Some(value * 16 + self.next()?.to_digit(16)?))
    }
}
