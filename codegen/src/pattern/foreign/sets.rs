//! The sets of characters that other engines have names for.

use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};

use crate::pattern::translate::as_class;

type Ranges = &'static [(u8, u8)];

pub(super) const GO_SPACE: Ranges = &[(b'\t', b'\n'), (0x0c, b'\r'), (b' ', b' ')];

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

pub(super) fn ascii_class(name: &str) -> Option<ClassUnicode> {
    ASCII_CLASSES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, ranges)| of_ranges(ranges))
}

pub(super) fn of_ranges(ranges: Ranges) -> ClassUnicode {
    ClassUnicode::new(ranges.iter().map(|&(first, last)| ClassUnicodeRange::new(first.into(), last.into())))
}

pub(super) fn of_property(name: &str) -> Option<ClassUnicode> {
    as_class(&regex_syntax::parse(&format!(r"\p{{{name}}}")).ok()?)
}

/// Whether ECMA-262 has `\p{name}`.
pub(super) fn is_property(name: &str) -> bool {
    regress::Regex::with_flags(&format!(r"\p{{{name}}}"), "u").is_ok()
}

/// ECMA-262's name for Go's `\p{name}`. Go has the general categories and the scripts, in either case.
pub(super) fn go_property(name: &str) -> Option<String> {
    let capitalized = |word: &str| match word.split_at_checked(1) {
        Some((first, rest)) => first.to_ascii_uppercase() + &rest.to_ascii_lowercase(),
        None => String::new(),
    };
    let words: Vec<String> = name.split(['_', '-', ' ']).map(capitalized).collect();
    for name in [name.to_owned(), words.join("_"), name.to_ascii_uppercase()] {
        if ["Any", "Assigned", "ASCII"].contains(&name.as_str()) || is_property(&format!("gc={name}")) {
            return Some(name);
        } else if is_property(&format!("Script={name}")) {
            return Some(format!("Script={name}"));
        }
    }
    None
}

/// The members of `class`, as they stand between brackets.
pub(super) fn written(class: &ClassUnicode) -> String {
    let shown = |c: char| match u32::from(c) {
        _ if c.is_ascii_alphanumeric() => c.to_string(),
        code if c.is_ascii() => format!(r"\x{code:02X}"),
        code => format!(r"\u{{{code:X}}}"),
    };
    let ranges = class.iter().map(|range| match (range.start(), range.end()) {
        (first, last) if first == last => shown(first),
        (first, last) => format!("{}-{}", shown(first), shown(last)),
    });
    ranges.collect()
}
