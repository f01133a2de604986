//! Finds syntax of other regex dialects that ECMA-262 accepts too, with another meaning.

use indexmap::IndexSet;

use crate::error::clipped;

/// The most warnings about one pattern.
const MAX_WARNINGS: usize = 8;
/// How many bytes a name in braces or brackets may have, which keeps the scan linear.
const MAX_NAME: usize = 64;

/// A warning for each. `unicode` is whether `source` is read with the `u` flag.
pub(super) fn find(source: &str, unicode: bool) -> Vec<String> {
    let mut scan = Scan { unicode, ..Scan::default() };
    let mut rest = source;
    while let Some(c) = rest.chars().next() {
        let length = match c {
            '\\' => scan.escape(rest),
            _ if scan.in_class => scan.inside_class(rest),
            _ => scan.outside_class(rest),
        };
        rest = &rest[length.unwrap_or(c.len_utf8())..];
    }
    scan.warnings(source).into_iter().take(MAX_WARNINGS).collect()
}

/// Each method looks at the start of the text that is left, and gives the bytes to skip if more than one character.
#[derive(Default)]
struct Scan<'a> {
    unicode: bool,
    in_class: bool,
    groups: usize,
    has_named_group: bool,
    /// The first syntax that is an error with the `u` flag.
    not_unicode: Option<&'a str>,
    /// Escapes whose meaning depends on the rest of the pattern.
    pending: IndexSet<&'a str>,
    found: IndexSet<String>,
}

impl<'a> Scan<'a> {
    fn warn(&mut self, syntax: &str, reading: &str) {
        self.found.insert(format!("in this pattern `{}` {reading}", clipped(syntax, MAX_NAME)));
    }

    fn escape(&mut self, text: &'a str) -> Option<usize> {
        let c = text[1..].chars().next()?;
        let (escape, after) = text.split_at(1 + c.len_utf8());
        let with_braces = enclosed(after, "{", "}").map(|braces| &text[..escape.len() + braces.len()]);
        let has_hex = |count| after.bytes().take(count).filter(u8::is_ascii_hexdigit).count() == count;
        match (c, with_braces) {
            ('p' | 'P' | 'u', Some(whole)) if self.unicode => return Some(whole.len()),
            _ if self.unicode => {}
            ('p' | 'P' | 'u', Some(whole)) if regress::Regex::with_flags(whole, "u").is_ok() => {
                self.pending.insert(whole);
                return Some(whole.len());
            }
            ('p' | 'P' | 'x' | 'u', Some(whole)) => {
                self.not_unicode.get_or_insert(whole);
                self.warn(whole, "is not an escape of ECMA-262, and is read as if it had no backslash");
                return Some(whole.len());
            }
            ('b' | 'd' | 'D' | 's' | 'S' | 'w' | 'W' | 'f' | 'n' | 'r' | 't' | 'v' | '0', _) => {}
            ('B', _) if !self.in_class => {}
            ('x', _) if has_hex(2) => {}
            ('u', _) if has_hex(4) => {}
            ('c', _) if after.starts_with(|c: char| c.is_ascii_alphabetic()) => {}
            ('c', _) => self.warn(escape, "starts a control character in ECMA-262, and no letter follows it"),
            ('k', _) if !self.in_class => drop(self.pending.insert(escape)),
            ('1'..='9', _) if !self.in_class => {
                self.pending.insert(&text[..2 + after.bytes().take_while(u8::is_ascii_digit).count()]);
            }
            ('a'..='z' | 'A'..='Z', _) => {
                self.not_unicode.get_or_insert(escape);
                self.warn(escape, &plain_letter(c));
            }
            _ if r"^$\.*+?()[]{}|/".contains(c) || (c == '-' && self.in_class) => {}
            _ => drop(self.not_unicode.get_or_insert(escape)),
        }
        Some(escape.len())
    }

    fn inside_class(&mut self, text: &'a str) -> Option<usize> {
        if let Some(posix) = posix_class(text) {
            self.warn(posix, "is a POSIX class, which ECMA-262 lacks: it is read as those characters");
        } else if let Some(operator) = ["&&[", "--["].into_iter().find(|operator| text.starts_with(operator)) {
            self.warn(operator, "is read as those characters: ECMA-262 does not combine classes");
        }
        self.in_class = !text.starts_with(']');
        None
    }

    fn outside_class(&mut self, text: &'a str) -> Option<usize> {
        if text.starts_with('[') {
            self.in_class = true;
            return self.inside_class(text);
        }
        if let Some(group) = text.strip_prefix('(') {
            let is_named = group.strip_prefix("?<").is_some_and(|name| !name.starts_with(['=', '!']));
            self.has_named_group |= is_named;
            self.groups += usize::from(is_named || !group.starts_with('?'));
        }
        let braces = enclosed(text, "{", "}").filter(|braces| {
            braces.contains(|c: char| c.is_ascii_digit())
                && braces[1..braces.len() - 1].chars().all(|c| c.is_ascii_digit() || c == ',' || c == ' ')
        });
        if let Some(braces) = braces {
            if braces.starts_with("{,") || braces.contains(' ') {
                self.warn(braces, "is read as that text: a count in ECMA-262 has a minimum and no spaces");
            }
            return Some(braces.len());
        }
        if text.starts_with(['{', '}', ']']) {
            self.not_unicode.get_or_insert(&text[..1]);
        }
        None
    }

    fn warnings(mut self, source: &str) -> IndexSet<String> {
        let cause = match self.not_unicode {
            Some(syntax) => format!("`{syntax}` is an error with the `u` flag, so the pattern is read without it"),
            None => "the pattern only parses without the `u` flag".to_owned(),
        };
        for escape in std::mem::take(&mut self.pending) {
            match escape.as_bytes()[1] {
                b'p' | b'P' => self.warn(escape, &format!("is read as the text `{}`: {cause}", &escape[1..])),
                b'u' => self.warn(escape, &format!("is one character here, but text to other validators: {cause}")),
                b'k' if self.has_named_group => {}
                b'k' => self.warn(escape, &plain_letter('k')),
                _ if escape[1..].parse().is_ok_and(|group: usize| group <= self.groups) => {}
                _ => self.warn(escape, "refers to no group, and is read as a character"),
            }
        }
        let body = source.trim_end_matches(['g', 'i', 'm', 's', 'u', 'x']).strip_prefix('/');
        if body.and_then(|body| body.strip_suffix('/')).is_some_and(is_anchored) {
            self.warn("/", "at each end is read as a character to match: a pattern has no delimiters or flags");
        }
        self.found
    }
}

fn is_anchored(source: &str) -> bool {
    source.starts_with('^') || (source.ends_with('$') && !source.ends_with(r"\$"))
}

/// The start of `text`, if that is `open`, a short name and `close`.
fn enclosed<'a>(text: &'a str, open: &str, close: &str) -> Option<&'a str> {
    let inside = text.strip_prefix(open)?.as_bytes();
    let length = inside.windows(close.len()).take(MAX_NAME).position(|window| window == close.as_bytes())?;
    Some(&text[..open.len() + length + close.len()])
}

fn posix_class(text: &str) -> Option<&str> {
    const NAMES: &str = "alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit";
    let is_known = |class: &&str| NAMES.split(' ').any(|name| name == class.trim_matches(['[', ':', '^', ']']));
    enclosed(text, "[:", ":]").filter(is_known)
}

fn plain_letter(letter: char) -> String {
    let advice = match letter {
        'A' => "; for the start of the string write `^`",
        'Z' | 'z' => "; for the end of the string write `$`",
        'Q' | 'E' => "; to quote text, escape each of its characters",
        _ => "",
    };
    format!("is read as the letter {letter}, since ECMA-262 has no such escape{advice}")
}

#[cfg(test)]
mod tests {
    use crate::pattern::Pattern;

    #[test]
    fn syntax_of_other_dialects_is_named() {
        let cases: &[(&str, &[&str])] = &[
            (r"\A[a-z]+\Z", &[r"`\A` is read as the letter A", r"`\Z` is read as the letter Z"]),
            (r"a\z|b\z", &["write `$`"]),
            (r"[\h\B]", &[r"`\h`", r"`\B`"]),
            (r"\Q.\E", &[r"`\Q`", r"`\E`"]),
            (r"^[\p{L}\_]+$", &[r"`\p{L}` is read as the text `p{L}`: `\_` is an error"]),
            (r"[\w-.]\P{Lu}", &["only parses without"]),
            (r"\p{Alnum}\pL", &[r"`\p{Alnum}` is not an escape", r"`\p` is read as the letter p"]),
            (r"\u{1F600}\-", &[r"`\u{1F600}` is one character here"]),
            (r"\x{41}\xZ\u12", &[r"`\x{41}`", r"`\x`", r"`\u`"]),
            (r"\i\c*", &[r"`\i`", r"`\c`"]),
            ("[[:alpha:]]", &["`[:alpha:]` is a POSIX class"]),
            ("[:digit:]", &["POSIX"]),
            ("[a-z&&[^b]]", &["`&&[`"]),
            ("a{,3}b{1, 2}", &["`{,3}`", "`{1, 2}`"]),
            (r"(a)\2\k<a>", &[r"`\2` refers to no group", r"`\k`"]),
            ("/^a+$/i", &["no delimiters"]),
            (r"^\p{L}\u{41}[\b\-]\cA\x41\u0041{1,2}$", &[]),
            (r"^a\-\_\é\\A(?<n>b)\1\k<n>{x}[{,3}]\B$", &[]),
            ("/api/", &[]),
        ];
        for (source, expected) in cases {
            let found = Pattern::new(source).unwrap().misreadings();
            assert_eq!(found.len(), expected.len(), "{source}: {found:?}");
            assert!(found.iter().zip(*expected).all(|(found, part)| found.contains(part)), "{source}: {found:?}");
        }
    }
}
