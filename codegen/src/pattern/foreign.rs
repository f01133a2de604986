//! Rewrites a pattern of Go, Java or Python as the ECMA-262 pattern with the same matches.
//!
//! What both spell alike is copied, so that messages show the pattern much as it was written.

use super::Pattern;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flavour {
    /// RE2, as Kubernetes reads it.
    Go,
    /// Whatever Java, Python, Go or ECMA-262 gives a meaning.
    Mixed,
}

type Ranges = &'static [(u8, u8)];

const GO_SPACE: Ranges = &[(b'\t', b'\n'), (0x0c, b'\r'), (b' ', b' ')];

/// POSIX's classes, which Java has as properties.
const ASCII_CLASSES: &[(&str, Ranges)] = &[
    ("alnum", &[(b'0', b'9'), (b'A', b'Z'), (b'a', b'z')]),
    ("alpha", &[(b'A', b'Z'), (b'a', b'z')]),
    ("ascii", &[(0, 0x7f)]),
    ("blank", &[(b'\t', b'\t'), (b' ', b' ')]),
    ("cntrl", &[(0, 0x1f), (0x7f, 0x7f)]),
    ("digit", &[(b'0', b'9')]),
    ("graph", &[(b'!', b'~')]),
    ("lower", &[(b'a', b'z')]),
    ("print", &[(b' ', b'~')]),
    ("punct", &[(b'!', b'/'), (b':', b'@'), (b'[', b'`'), (b'{', b'~')]),
    ("space", &[(b'\t', b'\r'), (b' ', b' ')]),
    ("upper", &[(b'A', b'Z')]),
    ("word", &[(b'0', b'9'), (b'A', b'Z'), (b'_', b'_'), (b'a', b'z')]),
    ("xdigit", &[(b'0', b'9'), (b'A', b'F'), (b'a', b'f')]),
];

/// How many bytes a name or a count in brackets may have, which keeps the scan linear.
const MAX_NAME: usize = 64;
/// How many intersections one class may have.
const MAX_INTERSECTIONS: usize = 16;

/// `None` if `source` is no pattern of that flavour, or says something that ECMA-262 cannot.
pub(crate) fn to_ecma(source: &str, flavour: Flavour) -> Option<String> {
    let mut rewriter =
        Rewriter { rest: source, flavour, out: String::new(), group: Group::default(), outer: Vec::new() };
    while let Some(c) = rewriter.next() {
        rewriter.term(c)?;
    }
    rewriter.close_case();
    let is_sound = Pattern::new(&rewriter.out).is_ok_and(|pattern| pattern.0.ecma.tree().unicode);
    is_sound.then_some(rewriter.out)
}

/// The flags that hold at a place in a group.
#[derive(Clone, Copy, Default)]
struct Group {
    ignore_case: bool,
    dot_all: bool,
    multiline: bool,
    /// Whether case was ignored at the group's start. ECMA-262 changes that only for a whole group.
    started_ignoring_case: bool,
}

/// What an escape or a character stands for, as it is written inside a class.
enum Atom {
    Character(String),
    /// One escape, such as `\d`.
    Escape(String),
    Ranges(String),
}

struct Rewriter<'a> {
    rest: &'a str,
    flavour: Flavour,
    out: String,
    group: Group,
    outer: Vec<Group>,
}

impl<'a> Rewriter<'a> {
    fn next(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn eat(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    /// The short text up to `close`, which is passed too.
    fn until(&mut self, close: &str) -> Option<&'a str> {
        let length = self.rest.as_bytes().windows(close.len()).take(MAX_NAME).position(|it| it == close.as_bytes())?;
        let (text, rest) = self.rest.split_at(length);
        self.rest = &rest[close.len()..];
        Some(text)
    }

    /// What `read` gives. If that is nothing, it has consumed nothing.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let before = self.rest;
        read(self).or_else(|| {
            self.rest = before;
            None
        })
    }

    fn term(&mut self, c: char) -> Option<()> {
        let Group { dot_all, multiline, .. } = self.group;
        let text = match c {
            '(' => return self.open_group(),
            ')' => {
                self.close_case();
                self.group = self.outer.pop()?;
                ")".to_owned()
            }
            '|' => {
                self.close_case();
                self.out.push('|');
                self.open_case();
                return Some(());
            }
            '^' => self.assertion(if multiline { r"(?<![^\n])" } else { "^" }),
            '$' => self.assertion(if multiline { r"(?![^\n])" } else { "$" }),
            '.' if dot_all => r"[\s\S]".to_owned(),
            '.' if self.flavour == Flavour::Go => r"[^\n]".to_owned(),
            '[' => self.class(0)?,
            '{' => self.attempt(Self::count).unwrap_or_else(|| r"\{".to_owned()),
            ']' | '}' => format!(r"\{c}"),
            '\\' => self.escaped_term()?,
            _ => c.to_string(),
        };
        self.out += &text;
        Some(())
    }

    /// Only ECMA-262 refuses to repeat one.
    fn assertion(&self, text: &str) -> String {
        if self.rest.starts_with(['*', '+', '?']) { format!("(?:{text})") } else { text.to_owned() }
    }

    fn count(&mut self) -> Option<String> {
        let inside = self.until("}")?;
        let inside = if self.flavour == Flavour::Mixed { inside.replace(' ', "") } else { inside.to_owned() };
        let (min, max) = inside.split_once(',').unwrap_or((&inside, ""));
        match min {
            _ if !min.bytes().chain(max.bytes()).all(|byte| byte.is_ascii_digit()) => None,
            "" if self.flavour == Flavour::Mixed && !max.is_empty() => Some(format!("{{0,{max}}}")),
            "" => None,
            _ => Some(format!("{{{inside}}}")),
        }
    }

    fn open_case(&mut self) {
        if self.group.ignore_case != self.group.started_ignoring_case {
            self.out += if self.group.ignore_case { "(?i:" } else { "(?-i:" };
        }
    }

    fn close_case(&mut self) {
        self.out.extend((self.group.ignore_case != self.group.started_ignoring_case).then_some(')'));
    }

    fn open_group(&mut self) -> Option<()> {
        let mut inner = self.group;
        let opening = if let Some(kind) = ["?:", "?=", "?!", "?<=", "?<!"].into_iter().find(|kind| self.eat(kind)) {
            format!("({kind}")
        } else if self.eat("?P<") || self.eat("?<") {
            format!("(?<{}>", self.until(">")?)
        } else if self.eat("?P=") {
            let name = self.until(")")?;
            self.out += &format!(r"\k<{name}>");
            return Some(());
        } else if !self.eat("?") {
            "(".to_owned()
        } else if self.flags(&mut inner)? == ')' {
            // They hold for what is left of the enclosing group.
            self.close_case();
            self.group = inner;
            self.open_case();
            return Some(());
        } else {
            match (self.group.ignore_case, inner.ignore_case) {
                (false, true) => "(?i:",
                (true, false) => "(?-i:",
                _ => "(?:",
            }
            .to_owned()
        };
        inner.started_ignoring_case = inner.ignore_case;
        self.outer.push(std::mem::replace(&mut self.group, inner));
        self.out += &opening;
        Some(())
    }

    /// Reads flags such as `i-s` into `group`, and gives the `)` or `:` that ends them.
    fn flags(&mut self, group: &mut Group) -> Option<char> {
        let mut on = true;
        loop {
            match self.next()? {
                'i' => group.ignore_case = on,
                's' => group.dot_all = on,
                'm' => group.multiline = on,
                // Go's laziness and Python's Unicode strings change no verdict.
                'U' if self.flavour == Flavour::Go => {}
                'u' if self.flavour == Flavour::Mixed => {}
                '-' if on => on = false,
                end @ (')' | ':') => return Some(end),
                _ => return None,
            }
        }
    }

    fn escaped_term(&mut self) -> Option<String> {
        Some(match self.next()? {
            'A' => self.assertion("^"),
            'z' | 'Z' => self.assertion("$"),
            'b' => self.assertion(r"\b"),
            'B' => self.assertion(r"\B"),
            'Q' => {
                let (quoted, rest) = self.rest.split_once(r"\E").unwrap_or((self.rest, ""));
                self.rest = rest;
                quoted.chars().map(literal).collect()
            }
            c @ ('k' | '1'..='9') if self.flavour == Flavour::Mixed => format!(r"\{c}"),
            '-' => "-".to_owned(),
            c => match self.escape(c)? {
                Atom::Character(text) | Atom::Escape(text) => text,
                Atom::Ranges(ranges) => format!("[{ranges}]"),
            },
        })
    }

    /// What a backslash, `c` and what follows stand for, inside a class or outside.
    fn escape(&mut self, c: char) -> Option<Atom> {
        let code = |code: u32| Atom::Character(format!(r"\u{{{code:X}}}"));
        Some(match c {
            's' | 'S' if self.flavour == Flavour::Go => ranges(GO_SPACE, c == 'S'),
            'd' | 'D' | 's' | 'S' | 'w' | 'W' => Atom::Escape(format!(r"\{c}")),
            'h' | 'H' => ranges(ascii_class("blank")?, c == 'H'),
            'p' | 'P' => self.property(c == 'P')?,
            'x' | 'u' if self.eat("{") => code(u32::from_str_radix(self.until("}")?, 16).ok()?),
            'x' | 'u' | 'U' | 'c' => {
                let length = [('x', 2), ('u', 4), ('U', 8)].into_iter().find(|it| it.0 == c).map_or(1, |it| it.1);
                let (digits, rest) = self.rest.split_at_checked(length)?;
                self.rest = rest;
                match c {
                    'U' => code(u32::from_str_radix(digits, 16).ok()?),
                    _ => Atom::Character(format!(r"\{c}{digits}")),
                }
            }
            '0'..='7' => {
                let length = self.rest.bytes().take(2).take_while(|byte| matches!(byte, b'0'..=b'7')).count();
                let (digits, rest) = self.rest.split_at(length);
                self.rest = rest;
                code(u32::from_str_radix(&format!("{c}{digits}"), 8).ok()?)
            }
            'a' => code(0x07),
            'e' => code(0x1b),
            'b' | 'f' | 'n' | 'r' | 't' | 'v' | '-' | '/' => Atom::Character(format!(r"\{c}")),
            _ if c.is_ascii_alphanumeric() => return None,
            _ => Atom::Character(literal(c)),
        })
    }

    fn property(&mut self, negated: bool) -> Option<Atom> {
        let name = if self.eat("{") { self.until("}")?.to_owned() } else { self.next()?.to_string() };
        let (name, negated) = name.strip_prefix('^').map_or((&*name, negated), |name| (name, !negated));
        if let Some(class) = ascii_class(name).filter(|_| self.flavour == Flavour::Mixed) {
            return Some(ranges(class, negated));
        }
        let bare = name.strip_prefix("Is").unwrap_or(name);
        let names = [name.to_owned(), bare.to_owned(), format!("Script={bare}")];
        let escapes = names.map(|name| format!(r"\{}{{{name}}}", if negated { 'P' } else { 'p' }));
        escapes.into_iter().find(|escape| regress::Regex::with_flags(escape, "u").is_ok()).map(Atom::Escape)
    }

    /// What is left of a class after its `[`.
    fn class(&mut self, intersections: usize) -> Option<String> {
        let mut class = if self.eat("^") { "[^" } else { "[" }.to_owned();
        let start = class.len();
        // A `]` that comes first is a member.
        while class.len() == start || !self.eat("]") {
            if self.flavour == Flavour::Mixed && intersections < MAX_INTERSECTIONS && self.eat("&&[") {
                let other = self.class(intersections + 1)?;
                return self.eat("]").then(|| format!("(?:(?={other}){class}])"));
            }
            let is_at_an_end = class.len() == start || self.rest.starts_with("-]");
            let (low, may_start_range) = match self.member()? {
                Atom::Character(dash) if dash == "-" && !is_at_an_end => (r"\-".to_owned(), true),
                Atom::Character(text) => (text, true),
                Atom::Escape(text) | Atom::Ranges(text) => (text, false),
            };
            class += &low;
            let high = self.attempt(|this| {
                let is_range = may_start_range && !this.rest.starts_with("-]") && this.eat("-");
                if let Atom::Character(high) = is_range.then(|| this.member())?? { Some(high) } else { None }
            });
            class.extend(high.map(|high| format!("-{high}")));
        }
        Some(class + "]")
    }

    fn member(&mut self) -> Option<Atom> {
        let posix = self.attempt(|this| {
            let name = this.eat("[:").then(|| this.until(":]"))??;
            Some(ranges(ascii_class(name.trim_start_matches('^'))?, name.starts_with('^')))
        });
        posix.or_else(|| match self.next()? {
            '\\' => self.next().and_then(|c| self.escape(c)),
            ']' => Some(Atom::Character(r"\]".to_owned())),
            c => Some(Atom::Character(c.to_string())),
        })
    }
}

fn literal(c: char) -> String {
    if r"^$\.*+?()[]{}|".contains(c) { format!(r"\{c}") } else { c.to_string() }
}

fn ascii_class(name: &str) -> Option<Ranges> {
    ASCII_CLASSES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, ranges)| ranges)
}

fn ranges(ranges: Ranges, negated: bool) -> Atom {
    let mut ranges: Vec<(u32, u32)> = ranges.iter().map(|&(first, last)| (first.into(), last.into())).collect();
    if negated {
        let starts = std::iter::once(0).chain(ranges.iter().map(|&(_, last)| last + 1));
        let ends = ranges.iter().map(|&(first, _)| first).chain([u32::from(char::MAX) + 1]);
        ranges = starts.zip(ends).filter(|(start, end)| start < end).map(|(start, end)| (start, end - 1)).collect();
    }
    let shown = |code: u32| match char::from_u32(code) {
        Some(c) if c.is_ascii_alphanumeric() => c.to_string(),
        Some(c) if c.is_ascii() => format!(r"\x{code:02X}"),
        _ => format!(r"\u{{{code:X}}}"),
    };
    let written = ranges.into_iter().map(|(first, last)| match first == last {
        true => shown(first),
        false => format!("{}-{}", shown(first), shown(last)),
    });
    Atom::Ranges(written.collect())
}

#[cfg(test)]
mod tests {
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
}
