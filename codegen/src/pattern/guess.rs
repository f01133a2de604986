//! Strings that are likely to match a pattern.

use fastrand::Rng;
use regex_syntax::hir::{Class, Hir, HirKind};

use super::Pattern;

/// Nothing is added to a string of more bytes than this.
const MAX_LENGTH: usize = 100_000;

/// A string made after one of `shapes`, which may well be no match. Failing that, any of `min` to `max` characters.
pub(crate) fn random_text(shapes: &[Pattern], min: usize, max: usize, rng: &mut Rng) -> String {
    let mut text = String::new();
    if let Some(shape) = rng.choice(shapes).and_then(Pattern::outline) {
        write_match(shape, rng, &mut text);
        return text;
    }
    const PLAIN: &[char] = &['a', 'b', 'e', 'k', 's', 't', 'Q', 'Z', '0', '7', '-', '_', '.', '/', ' '];
    const AWKWARD: &[char] = &['a', 'é', 'ß', '中', '😀', '"', '\\', '\n', '\u{0}', '\u{2028}'];
    let letters = if rng.u8(..4) == 0 { AWKWARD } else { PLAIN };
    let length = if max <= 1024 && rng.u8(..8) == 0 { max } else { rng.usize(min..=max.min(min + 12)) };
    (0..length).filter_map(|_| rng.choice(letters)).collect()
}

fn write_match(shape: &Hir, rng: &mut Rng, text: &mut String) {
    match shape.kind() {
        _ if text.len() > MAX_LENGTH => {}
        HirKind::Literal(literal) => text.push_str(&String::from_utf8_lossy(&literal.0)),
        HirKind::Class(Class::Unicode(class)) => {
            let ascii: Vec<char> =
                (' '..='~').filter(|c| class.iter().any(|range| (range.start()..=range.end()).contains(c))).collect();
            let any = rng.choice(class.ranges()).map(|range| rng.char(range.start()..=range.end()));
            text.extend(rng.choice(ascii).filter(|_| rng.u8(..16) > 0).or(any));
        }
        HirKind::Repetition(repetition) => {
            let most = repetition.max.unwrap_or(u32::MAX);
            let count = if most <= 256 && rng.u8(..8) == 0 {
                most
            } else {
                rng.u32(repetition.min..=most.min(repetition.min.saturating_add(4)))
            };
            (0..count.min(MAX_LENGTH as u32)).for_each(|_| write_match(&repetition.sub, rng, text));
        }
        HirKind::Alternation(branches) => {
            rng.choice(branches).into_iter().for_each(|branch| write_match(branch, rng, text))
        }
        other => other.subs().iter().for_each(|sub| write_match(sub, rng, text)),
    }
}
