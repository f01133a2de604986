//! `matches`, `find` and `findAll`, with Go's regular expressions.

use std::sync::Arc;

use cel::common::types::{CelBool, CelInt, CelList, CelString};
use cel::common::value::Val;
use cel::{DeclarationError, Env, ExecutionError, add_member_overload, add_overload};
use regex::Regex;

use crate::cel::names::PATTERN;
use crate::pattern::linear_regex;

/// Go's `\s` has no vertical tab.
const SPACE: &str = r"\t\n\f\r ";

#[derive(Debug, Clone)]
pub(in crate::cel) struct Pattern(Arc<Regex>);

opaque!(Pattern, "pattern");

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_str() == other.0.as_str()
    }
}

impl Pattern {
    pub fn new(source: &str) -> Result<Self, String> {
        let compiled = linear_regex(&translated(source));
        compiled.map(|regex| Self(regex.into())).ok_or_else(|| format!("`{source}` is not a regular expression of Go"))
    }
}

pub(super) fn register(env: &mut Env) -> Result<(), DeclarationError> {
    add_overload!(env, fn pattern: (CelString) -> Result<Pattern>, name = PATTERN)?;
    add_overload!(env, fn matches: (CelString, Pattern) -> CelBool)?;
    add_member_overload!(env, fn matches: (CelString, Pattern) -> CelBool)?;
    add_member_overload!(env, fn find: (CelString, Pattern) -> CelString)?;
    add_member_overload!(env, fn find_all: (CelString, Pattern) -> CelList)?;
    add_member_overload!(env, fn find_up_to: (CelString, Pattern, CelInt) -> CelList, name = "findAll")
}

fn pattern(source: &CelString<'_>) -> Result<Pattern, ExecutionError> {
    Pattern::new(source).map_err(|cause| ExecutionError::function_error("matches", cause))
}

fn matches(text: &CelString<'_>, pattern: &Pattern) -> CelBool {
    pattern.0.is_match(text).into()
}

fn find(text: &CelString<'_>, pattern: &Pattern) -> CelString<'static> {
    pattern.0.find(text).map_or("", |found| found.as_str()).to_owned().into()
}

fn find_all(text: &CelString<'_>, pattern: &Pattern) -> CelList<'static> {
    find_up_to(text, pattern, &CelInt::from(-1))
}

/// A negative `limit` is none.
fn find_up_to(text: &CelString<'_>, pattern: &Pattern, limit: &CelInt) -> CelList<'static> {
    let found = pattern.0.find_iter(text).take(usize::try_from(*limit.inner()).unwrap_or(usize::MAX));
    found.map(|it| Box::new(CelString::from(it.as_str().to_owned())) as Box<dyn Val>).collect::<Vec<_>>().into()
}

/// Go's syntax as the `regex` crate's. There `\d` takes any digit of Unicode, `[a&&b]` is an intersection, `\<` starts
/// a word, and a `{` that counts nothing is an error.
fn translated(source: &str) -> String {
    let (mut out, mut rest) = (String::new(), source);
    // The length of `out` where the open class has its first member.
    let mut class: Option<usize> = None;
    while let Some(first) = rest.chars().next() {
        rest = &rest[first.len_utf8()..];
        match (first, class) {
            ('\\', _) => rest = escape(rest, &mut out),
            ('[', None) => {
                out += if rest.starts_with('^') { "[^" } else { "[" };
                (rest, class) = (rest.strip_prefix('^').unwrap_or(rest), Some(out.len()));
            }
            (']', Some(start)) if out.len() > start => {
                out.push(']');
                class = None;
            }
            ('[', Some(_)) if rest.starts_with(':') && rest.contains(":]") => {
                let (name, after) = rest.split_once(":]").unwrap_or_default();
                out += &format!("[{name}:]");
                rest = after;
            }
            ('[' | ']' | '&' | '~' | '(' | ')', Some(_)) => out += &literal(first),
            ('-', Some(_)) if out.ends_with(['-', ']']) || rest.starts_with('-') && out.ends_with(['[', '^']) => {
                out += &literal(first);
            }
            ('{', None) if !starts_with_count(rest) => out += &literal(first),
            _ => out.push(first),
        }
    }
    out
}

/// Writes the escape that `rest` starts with, less its backslash, and gives what follows it.
fn escape<'s>(rest: &'s str, out: &mut String) -> &'s str {
    let mut after = rest.chars();
    let octal = rest.bytes().take(3).take_while(|digit| (b'0'..=b'7').contains(digit)).count();
    *out += &match after.next() {
        Some('d') => "[0-9]".to_owned(),
        Some('D') => "[^0-9]".to_owned(),
        Some('w') => "[0-9A-Za-z_]".to_owned(),
        Some('W') => "[^0-9A-Za-z_]".to_owned(),
        Some('s') => format!("[{SPACE}]"),
        Some('S') => format!("[^{SPACE}]"),
        Some(letter @ ('b' | 'B')) => format!(r"(?-u:\{letter})"),
        Some('Q') => {
            let (quoted, after) = after.as_str().split_once(r"\E").unwrap_or((after.as_str(), ""));
            out.extend(quoted.chars().map(literal));
            return after;
        }
        Some(letter @ ('p' | 'P' | 'x')) if after.as_str().starts_with('{') => {
            let (name, after) = after.as_str()[1..].split_once('}').unwrap_or_default();
            *out += &match name.strip_prefix('^') {
                Some(name) => format!(r"\{}{{{name}}}", if letter == 'p' { 'P' } else { 'p' }),
                None => format!(r"\{letter}{{{name}}}"),
            };
            return after;
        }
        // A lone digit from 1 on would be a back-reference, which neither has.
        Some(digit) if octal > 1 || digit == '0' => {
            *out += &format!(r"\x{{{:x}}}", u32::from_str_radix(&rest[..octal], 8).unwrap_or_default());
            return &rest[octal..];
        }
        Some(mark) if mark.is_ascii() && !mark.is_ascii_alphanumeric() => literal(mark),
        other => format!(r"\{}", String::from_iter(other)),
    };
    after.as_str()
}

fn literal(character: char) -> String {
    format!(r"\x{{{:x}}}", u32::from(character))
}

/// Whether `rest`, which follows a `{`, goes on as `2}`, `2,}` or `2,5}` does.
fn starts_with_count(rest: &str) -> bool {
    let (count, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && c != ',').unwrap_or(rest.len()));
    after.starts_with('}') && count.starts_with(|c: char| c.is_ascii_digit()) && count.matches(',').count() < 2
}
