//! Reads the parts of a pattern that do not nest: escapes, classes, counts and names.

use std::collections::HashSet;

use super::tree::{DIGIT, Item, Ranges, SPACE, word};
use super::{SyntaxError, unicode};

pub(super) struct Scanner<'a> {
    source: &'a str,
    pub rest: &'a str,
    pub unicode: bool,
    /// See [`Tree::has_rare_syntax`](super::Tree::has_rare_syntax).
    pub has_rare_syntax: bool,
    /// Whether a backslash stands before a letter, as in `\a`, where ECMA-262 gives that no meaning.
    pub has_unknown_escape: bool,
    known_properties: HashSet<&'a str>,
}

pub(super) enum Atom {
    CodePoint(u32),
    Set(Vec<Item>),
}

impl Atom {
    pub fn of_ranges(ranges: Ranges, negated: bool) -> Self {
        if !negated {
            return Self::Set(ranges.iter().map(|&(first, last)| Item::Range(first, last)).collect());
        }
        let firsts = [0].into_iter().chain(ranges.iter().map(|&(_, last)| last + 1));
        let lasts = ranges.iter().map(|&(first, _)| first - 1).chain([char::MAX.into()]);
        Self::Set(firsts.zip(lasts).map(|(first, last)| Item::Range(first, last)).collect())
    }

    pub fn into_items(self) -> Vec<Item> {
        match self {
            Self::CodePoint(only) => vec![Item::Range(only, only)],
            Self::Set(items) => items,
        }
    }
}

impl<'a> Scanner<'a> {
    pub fn new(source: &'a str, unicode: bool) -> Self {
        let known_properties = HashSet::new();
        Self { source, rest: source, unicode, has_rare_syntax: false, has_unknown_escape: false, known_properties }
    }

    pub fn offset(&self) -> usize {
        self.source.len() - self.rest.len()
    }

    pub fn next(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    pub fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    pub fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|c| !is_wanted(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    /// Runs `read`, and goes back to where it started if it gives nothing.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let before = self.rest;
        let found = read(self);
        if found.is_none() {
            self.rest = before;
        }
        found
    }

    pub fn number(&mut self) -> Option<usize> {
        let digits = self.take_while(|c| c.is_ascii_digit());
        (!digits.is_empty()).then(|| digits.parse().unwrap_or(usize::MAX))
    }

    /// The minimum and maximum of `*`, `+`, `?` or a count in braces.
    pub fn quantifier(&mut self) -> Option<(usize, Option<usize>)> {
        self.attempt(|scanner| match scanner.next()? {
            '*' => Some((0, None)),
            '+' => Some((1, None)),
            '?' => Some((0, Some(1))),
            '{' => {
                let min = scanner.number()?;
                let max = if scanner.eat(",") { scanner.number() } else { Some(min) };
                scanner.eat("}").then_some((min, max))
            }
            _ => None,
        })
    }

    /// `<name>`.
    pub fn group_name(&mut self) -> Option<String> {
        self.eat("<").then_some(())?;
        let mut name = String::new();
        while !self.eat(">") {
            name.push(if self.eat("\\u") { char::from_u32(self.unicode_escape()?)? } else { self.next()? });
        }
        unicode::is_identifier(&name).then_some(name)
    }

    /// What is left of a class after `[` or `[^`.
    pub fn class_items(&mut self, ignore_case: bool) -> Result<Vec<Item>, SyntaxError> {
        let mut items = Vec::new();
        while !self.eat("]") {
            let first = self.class_atom(ignore_case)?;
            if self.rest.starts_with("-]") || !self.eat("-") {
                items.extend(first.into_items());
                continue;
            }
            match (first, self.class_atom(ignore_case)?) {
                (Atom::CodePoint(first), Atom::CodePoint(last)) if first <= last => {
                    items.push(Item::Range(first, last))
                }
                (Atom::CodePoint(_), Atom::CodePoint(_)) => return Err(SyntaxError("a range ends before it starts")),
                _ if self.unicode => return Err(SyntaxError("a range has a class at one end")),
                // Without the `u` flag, a dash beside `\w` is itself.
                (first, last) => {
                    items.extend([first, Atom::CodePoint('-'.into()), last].into_iter().flat_map(Atom::into_items));
                }
            }
        }
        Ok(items)
    }

    fn class_atom(&mut self, ignore_case: bool) -> Result<Atom, SyntaxError> {
        Ok(Atom::CodePoint(match self.next().ok_or(SyntaxError("a `[` is never closed"))? {
            '\\' if self.eat("b") => 8,
            '\\' if self.eat("-") => '-'.into(),
            '\\' => match self.attempt(Self::class_control) {
                Some(control) => control,
                None => return self.escape(ignore_case),
            },
            c => c.into(),
        }))
    }

    /// In a class and without the `u` flag, `\c` also takes a digit or `_`.
    fn class_control(&mut self) -> Option<u32> {
        (!self.unicode && self.eat("c")).then_some(())?;
        let c = self.next().filter(|&c| c.is_ascii_digit() || c == '_')?;
        self.has_rare_syntax = true;
        Some(u32::from(c) % 32)
    }

    /// What follows a backslash, unless that is an assertion or a back-reference.
    pub fn escape(&mut self, ignore_case: bool) -> Result<Atom, SyntaxError> {
        if let Some(atom) = self.attempt(|scanner| scanner.known_escape(ignore_case)) {
            return Ok(atom);
        }
        if self.unicode {
            return Err(SyntaxError("an escape is not known"));
        }
        let c = self.rest.chars().next().ok_or(SyntaxError("it ends in a backslash"))?;
        self.has_rare_syntax |= matches!(c, '0'..='9' | 'c' | 'k' | 'u' | 'x');
        self.has_unknown_escape |= c.is_ascii_alphabetic() && !self.is_at_property();
        Ok(Atom::CodePoint(match c {
            '0'..='7' => self.octal(),
            // The backslash is itself, and the `c` is read next.
            'c' => '\\'.into(),
            _ => self.next().unwrap_or(c).into(),
        }))
    }

    fn known_escape(&mut self, ignore_case: bool) -> Option<Atom> {
        let letter = self.next()?;
        let negated = letter.is_ascii_uppercase();
        Some(Atom::CodePoint(match letter {
            'd' | 'D' => return Some(Atom::of_ranges(DIGIT, negated)),
            's' | 'S' => return Some(Atom::of_ranges(SPACE, negated)),
            'w' | 'W' => return Some(Atom::of_ranges(word(ignore_case && self.unicode), negated)),
            'p' | 'P' if self.unicode => {
                return Some(Atom::Set(vec![Item::Property { name: self.property()?.to_owned(), negated }]));
            }
            't' => 0x9,
            'n' => 0xa,
            'v' => 0xb,
            'f' => 0xc,
            'r' => 0xd,
            '0' if !self.rest.starts_with(|c: char| c.is_ascii_digit()) => 0,
            'c' => u32::from(self.next().filter(char::is_ascii_alphabetic)?) % 32,
            'x' => self.hex(2)?,
            'u' => self.unicode_escape()?,
            _ if r"^$\.*+?()[]{}|/".contains(letter) => letter.into(),
            _ => return None,
        }))
    }

    /// `{name}`, for a property that ECMA-262 has.
    fn property(&mut self) -> Option<&'a str> {
        self.eat("{").then_some(())?;
        let name = self.take_while(|c| c.is_ascii_alphanumeric() || c == '_' || c == '=');
        (self.eat("}") && (self.known_properties.contains(name) || unicode::is_property(name))).then_some(())?;
        self.known_properties.insert(name);
        Some(name)
    }

    fn is_at_property(&mut self) -> bool {
        let before = self.rest;
        let found = (self.eat("p") || self.eat("P")) && self.property().is_some();
        self.rest = before;
        found
    }

    /// What follows `\u`. Text is matched by code points even without the `u` flag, so both read it alike.
    fn unicode_escape(&mut self) -> Option<u32> {
        self.has_rare_syntax |= !self.unicode && self.rest.starts_with('{');
        if self.eat("{") {
            let code = u32::from_str_radix(self.take_while(|c| c.is_ascii_hexdigit()), 16).ok()?;
            return (self.eat("}") && code <= char::MAX.into()).then_some(code);
        }
        let high = self.hex(4)?;
        let pair = self.attempt(|scanner| {
            ((0xd800..0xdc00).contains(&high) && scanner.eat("\\u")).then_some(())?;
            let low = scanner.hex(4).filter(|low| (0xdc00..0xe000).contains(low))?;
            Some(0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00))
        });
        self.has_rare_syntax |= !self.unicode && pair.is_some();
        pair.or(Some(high))
    }

    fn hex(&mut self, count: usize) -> Option<u32> {
        (0..count).try_fold(0, |value, _| Some(value * 16 + self.next()?.to_digit(16)?))
    }

    /// Up to three digits, as long as they fit in a byte.
    fn octal(&mut self) -> u32 {
        (0..3).fold(0, |value, _| {
            let longer = |scanner: &mut Self| Some(value * 8 + scanner.next()?.to_digit(8)?).filter(|&sum| sum <= 0xff);
            self.attempt(longer).unwrap_or(value)
        })
    }
}
