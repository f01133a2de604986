//! Rewrites a pattern of Go, Java or Python as the ECMA-262 pattern with the same matches.
//!
//! What both spell alike is copied, so that messages show the pattern much as it was written.

mod sets;
#[cfg(test)]
mod tests;

use regex_syntax::hir::ClassUnicode;

use self::sets::{GO_SPACE, ascii_class, go_property, is_property, of_property, of_ranges, written};
use super::Pattern;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flavour {
    /// What Go's `regexp` takes, and no more.
    Go,
    /// Whatever Java, Python, Go or ECMA-262 gives a meaning.
    Mixed,
}

/// How many bytes a name or a count in brackets may have, which keeps the scan linear.
const MAX_NAME: usize = 64;
/// The largest count that Go takes.
const MAX_GO_COUNT: u32 = 1_000;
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
            '{' => match self.attempt(Self::count) {
                Some(count) if self.flavour == Flavour::Go && exceeds_go(&count) => return None,
                Some(count) => count,
                None => r"\{".to_owned(),
            },
            ']' | '}' => format!(r"\{c}"),
            '\\' => self.escaped_term()?,
            _ => c.to_string(),
        };
        self.out += &text;
        Some(())
    }

    /// Only ECMA-262 refuses to repeat one.
    fn assertion(&self, text: &str) -> String {
        if self.rest.starts_with(['*', '+', '?', '{']) { format!("(?:{text})") } else { text.to_owned() }
    }

    fn count(&mut self) -> Option<String> {
        let inside = self.until("}")?;
        let inside = if self.flavour == Flavour::Mixed { inside.replace(' ', "") } else { inside.to_owned() };
        let (min, max) = inside.split_once(',').unwrap_or((&inside, ""));
        let has_leading_zero = |digits: &str| digits.len() > 1 && digits.starts_with('0');
        match min {
            // To Go, `a{01}` is that very text.
            _ if self.flavour == Flavour::Go && (has_leading_zero(min) || has_leading_zero(max)) => None,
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
        let is_go = self.flavour == Flavour::Go;
        let kinds: &[&str] = if is_go { &["?:"] } else { &["?:", "?=", "?!", "?<=", "?<!"] };
        let opening = if let Some(kind) = kinds.iter().find(|kind| self.eat(kind)) {
            format!("({kind}")
        } else if self.eat("?P<") || self.eat("?<") {
            self.named_group()?
        } else if !is_go && self.eat("?P=") {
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

    /// In Go nothing refers to a name, which may start with a digit and may stand twice.
    fn named_group(&mut self) -> Option<String> {
        if self.flavour == Flavour::Mixed {
            return Some(format!("(?<{}>", self.until(">")?));
        }
        let (name, rest) = self.rest.split_once('>')?;
        self.rest = rest;
        let is_name = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        if is_name { Some("(".to_owned()) } else { None }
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
                '-' if on && !self.rest.starts_with([')', ':']) => on = false,
                end @ (')' | ':') => return Some(end),
                _ => return None,
            }
        }
    }

    fn escaped_term(&mut self) -> Option<String> {
        Some(match self.next()? {
            'A' => self.assertion("^"),
            'z' => self.assertion("$"),
            'Z' if self.flavour == Flavour::Mixed => self.assertion("$"),
            // Where case is ignored, ECMA-262 counts the Kelvin sign as a letter here, and Go does not.
            c @ ('b' | 'B') if self.flavour == Flavour::Go && self.group.ignore_case => format!(r"(?-i:\{c})"),
            c @ ('b' | 'B') => self.assertion(&format!(r"\{c}")),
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
        if self.flavour == Flavour::Go && !is_go_escape(c, self.rest) {
            return None;
        }
        Some(match c {
            's' | 'S' if self.flavour == Flavour::Go => self.set(of_ranges(GO_SPACE), c == 'S'),
            // Where case is ignored, `regress` lets `[\W]` match `k` and `s`.
            'W' if self.group.ignore_case => self.set(ascii_class("word")?, true),
            'd' | 'D' | 's' | 'S' | 'w' | 'W' => Atom::Escape(format!(r"\{c}")),
            'h' | 'H' => self.set(ascii_class("blank")?, c == 'H'),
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
        let name = match self.flavour {
            Flavour::Go => go_property(name)?,
            Flavour::Mixed => {
                if let Some(class) = ascii_class(name) {
                    return Some(self.set(class, negated));
                }
                let bare = name.strip_prefix("Is").unwrap_or(name);
                [name.to_owned(), bare.to_owned(), format!("Script={bare}")].into_iter().find(|it| is_property(it))?
            }
        };
        if self.flavour == Flavour::Go && negated && self.group.ignore_case {
            return Some(self.set(of_property(&name)?, true));
        }
        Some(Atom::Escape(format!(r"\{}{{{name}}}", if negated { 'P' } else { 'p' })))
    }

    /// Where case is ignored, `[:^lower:]` has no letter of either case. ECMA-262 would add the cases after negating.
    fn set(&self, mut class: ClassUnicode, negated: bool) -> Atom {
        if negated {
            if self.group.ignore_case {
                class.case_fold_simple();
            }
            class.negate();
        }
        Atom::Ranges(written(&class))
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
            if may_start_range && self.rest.starts_with('-') && !self.rest.starts_with("-]") {
                match self.attempt(Self::end_of_range) {
                    Some(high) => class += &format!("-{high}"),
                    // Others read `[a-\d]` as three members.
                    None if self.flavour == Flavour::Go => return None,
                    None => {}
                }
            }
        }
        Some(class + "]")
    }

    fn end_of_range(&mut self) -> Option<String> {
        self.eat("-");
        let end = if self.flavour == Flavour::Go { self.character()? } else { self.member()? };
        if let Atom::Character(high) = end { Some(high) } else { None }
    }

    fn member(&mut self) -> Option<Atom> {
        let before = self.rest;
        if self.eat("[:")
            && let Some(name) = self.until(":]")
        {
            match ascii_class(name.trim_start_matches('^')) {
                Some(class) => return Some(self.set(class, name.starts_with('^'))),
                None if self.flavour == Flavour::Go => return None,
                None => {}
            }
        }
        self.rest = before;
        self.character()
    }

    /// A character or an escape in a class.
    fn character(&mut self) -> Option<Atom> {
        match self.next()? {
            '\\' => self.next().and_then(|c| self.escape(c)),
            ']' => Some(Atom::Character(r"\]".to_owned())),
            c => Some(Atom::Character(c.to_string())),
        }
    }
}

fn literal(c: char) -> String {
    if r"^$\.*+?()[]{}|".contains(c) { format!(r"\{c}") } else { c.to_string() }
}

/// Whether Go knows a backslash before `c`, which `rest` follows. One digit alone would be a back-reference.
fn is_go_escape(c: char, rest: &str) -> bool {
    match c {
        '1'..='7' => rest.starts_with(|next: char| next.is_digit(8)),
        _ => c.is_ascii() && (!c.is_ascii_alphanumeric() || "0afnrtvxdDsSwWpP".contains(c)),
    }
}

/// Whether a count such as `{2,5}` is too large for Go.
fn exceeds_go(count: &str) -> bool {
    let mut numbers = count.split(['{', ',', '}']).filter(|digits| !digits.is_empty());
    numbers.any(|digits| !digits.parse::<u32>().is_ok_and(|number| number <= MAX_GO_COUNT))
}
