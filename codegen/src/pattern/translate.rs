//! Translates an ECMA-262 pattern into the syntax tree of the `regex` crate, whose own dialect differs.
//!
//! `None` leaves the pattern to the runtime's own matcher, so it is always safe.

use exactify_runtime::__private::generator::ecma::{self, Assertion, Item, Node, Repeat, Tree};
use regex_syntax::hir::{Capture, Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind, Look, Repetition};

/// The `regex` crate compiles by recursion, and so has a limit of its own.
const MAX_NESTING: usize = 100;

/// An expression with the same matches.
pub(super) fn exact(tree: &Tree) -> Option<Hir> {
    let has_look_around = tree.nodes.iter().any(|node| matches!(node, Node::LookAround { .. }));
    if has_look_around { None } else { without_look_around(tree) }
}

pub(super) fn without_look_around(tree: &Tree) -> Option<Hir> {
    // Translating more would make code need the runtime's `regex` feature where its user has only `backtracking` on.
    if tree.has_rare_syntax || tree.depth > MAX_NESTING {
        return None;
    }
    let mut done: Vec<Hir> = Vec::with_capacity(tree.nodes.len());
    for node in &tree.nodes {
        let mut take = |part: &usize| std::mem::replace(&mut done[*part], Hir::empty());
        let hir = match node {
            Node::Class(class) => Hir::class(Class::Unicode(characters(class)?)),
            Node::Assertion(Assertion::Start { .. }) => Hir::look(Look::Start),
            Node::Assertion(Assertion::End { .. }) => Hir::look(Look::End),
            Node::Assertion(Assertion::WordBoundary { negated: false, .. }) => Hir::look(Look::WordAscii),
            Node::Assertion(Assertion::WordBoundary { negated: true, .. }) => Hir::look(Look::WordAsciiNegate),
            Node::BackReference { .. } => return None,
            Node::Sequence(parts) => Hir::concat(parts.iter().map(take).collect()),
            Node::Alternatives(parts) => Hir::alternation(parts.iter().map(take).collect()),
            Node::Capture { body, .. } => take(body),
            Node::LookAround { .. } => Hir::empty(),
            Node::Repeat(repeat) => repetition(repeat, take(&repeat.body))?,
        };
        done.push(hir);
    }
    done.pop()
}

fn repetition(repeat: &Repeat, body: Hir) -> Option<Hir> {
    let (min, max) = (repeat.min.try_into().ok()?, repeat.max.map(u32::try_from).transpose().ok()?);
    // Printed side by side, `(?:a+)?` would read as a lazy `a+?`.
    let sub = match body.kind() {
        HirKind::Repetition(_) => Hir::capture(Capture { index: 1, name: None, sub: Box::new(body) }),
        _ => body,
    };
    // Laziness does not change whether there is a match.
    Some(Hir::repetition(Repetition { min, max, greedy: true, sub: Box::new(sub) }))
}

fn characters(class: &ecma::Class) -> Option<ClassUnicode> {
    let mut ranges = Vec::new();
    for item in &class.items {
        match item {
            &Item::Range(first, last) => {
                ranges.push(ClassUnicodeRange::new(char::from_u32(first)?, char::from_u32(last)?));
            }
            Item::Property { name, negated } => {
                let property = as_class(&regex_syntax::parse(&format!(r"\p{{{name}}}")).ok()?)?;
                ranges.extend(negated_if(*negated, property).iter());
            }
        }
    }
    Some(negated_if(class.negated, ClassUnicode::new(ranges)))
}

fn negated_if(negate: bool, mut class: ClassUnicode) -> ClassUnicode {
    if negate {
        class.negate();
    }
    class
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
