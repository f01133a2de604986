//! Random strings and numbers that are likely to meet some facts.

use fastrand::Rng;
use serde_json::Value;

use crate::pattern::random_text;
use crate::schema::{Graph, Num, number_spellings};
use crate::solve::number::{Interval, multiple, whole};
use crate::solve::string::{Language, Strings};
use crate::solve::{Search, Term};

pub(super) fn strings(search: &mut Search<'_>, facts: &[Term], rng: &mut Rng) -> Vec<Value> {
    let Ok(strings) = Strings::of(search.graph, facts, Language::default()) else { return Vec::new() };
    let formats = strings.formats.iter().filter(|(_, holds)| *holds);
    let mut shapes: Vec<_> = formats.filter_map(|(format, _)| search.format_pattern(format.inner)).collect();
    shapes.extend(strings.language.patterns.iter().filter(|(_, holds)| *holds).map(|(pattern, _)| pattern.clone()));
    let texts = (0..6).map(|_| random_text(&shapes, strings.min, strings.max, rng));
    texts.filter(|text| strings.language.is_cheap_to_match(text)).map(Value::String).collect()
}

pub(super) fn numbers(graph: &Graph, facts: &[Term], rng: &mut Rng) -> Vec<Value> {
    let Some(Interval { ends: [low, high], divisors, .. }) = Interval::of(graph, facts) else { return Vec::new() };
    let from = low.map_or_else(|| high.map_or(0.0, Num::to_f64) - 1000.0, Num::to_f64);
    let to = high.map_or(from.max(0.0) + 1000.0, Num::to_f64);
    let between = from + (to - from) * rng.f64();
    let mut numbers =
        vec![Num::Float(between), whole(between.round()), whole(between.ceil()), Num::Float(between.round())];
    numbers.extend([low, high].into_iter().flatten());
    numbers.extend(divisors.iter().map(|&divisor| multiple(divisor, (between / divisor.to_f64()).round())));
    rng.shuffle(&mut numbers);
    // Infinities become null.
    numbers.into_iter().map(Num::to_json).filter(Value::is_number).flat_map(|value| number_spellings(&value)).collect()
}
