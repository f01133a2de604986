//! Numbers: an interval, divisors, and kinds.

use serde_json::Value;

use super::{Answer, Search, Term, failing, holding, kinds_of};
use crate::schema::{Bound, Graph, Keyword, Kinds, Num, number_spellings};

/// How many integers are tried one by one.
const SCAN: i128 = 300;

/// What the facts say of a number.
pub(crate) struct Interval {
    /// The lower and the upper bound, which may themselves be excluded.
    pub ends: [Option<Num>; 2],
    pub divisors: Vec<Num>,
    is_whole: bool,
}

impl Interval {
    /// `None` if the facts contradict one another.
    pub fn of(graph: &Graph, facts: &[Term]) -> Option<Self> {
        let kinds = kinds_of(graph, facts);
        let (mut lows, mut highs, mut divisors) = (Vec::new(), Vec::new(), Vec::new());
        for keyword in holding(graph, facts) {
            match *keyword {
                Keyword::Minimum(bound) => lows.push(bound),
                Keyword::Maximum(bound) => highs.push(bound),
                Keyword::MultipleOf(divisor) => divisors.push(divisor),
                _ => {}
            }
        }
        let one = Num::Unsigned(1);
        let is_whole = !kinds.meets(Kinds::FRACTION) || divisors.iter().any(|divisor| divisor.is_whole());
        divisors.extend(is_whole.then_some(one));
        for keyword in failing(graph, facts) {
            match *keyword {
                Keyword::Minimum(bound) => highs.push(Bound { exclusive: !bound.exclusive, ..bound }),
                Keyword::Maximum(bound) => lows.push(Bound { exclusive: !bound.exclusive, ..bound }),
                Keyword::MultipleOf(unwanted) if divisors.iter().any(|divisor| divisor.is_multiple_of(unwanted)) => {
                    return None;
                }
                _ => {}
            }
        }
        let low = lows.into_iter().max_by_key(|bound| (bound.limit, bound.exclusive));
        let high = highs.into_iter().min_by_key(|bound| (bound.limit, !bound.exclusive));
        if is_whole && !kinds.meets(Kinds::INTEGER) || low.zip(high).is_some_and(|(low, high)| low.limit > high.limit) {
            return None;
        }
        Some(Self { ends: [low, high].map(|bound| bound.map(|bound| bound.limit)), divisors, is_whole })
    }
}

pub(super) fn solve(search: &Search<'_>, facts: &[Term]) -> Answer {
    let Some(Interval { ends, divisors, is_whole }) = Interval::of(search.graph, facts) else { return Answer::Empty };
    let floor = |end: Num| end.written_integer().unwrap_or(end.to_f64().floor() as i128);
    let (first, last) = (ends[0].map_or(i128::MIN, floor), ends[1].map_or(i128::MAX, floor));
    let start = 1.clamp(first, last.max(first));
    let integers = (0..=SCAN).flat_map(|step| [start.saturating_add(step), start.saturating_sub(step + 1)]);
    let integers = integers.filter(|integer| (first..=last).contains(integer)).map(Num::from_i128);

    let candidates = integers.chain(ends.into_iter().flatten()).chain(near(ends, start as f64, &divisors));
    // Infinities become null.
    let values = candidates.map(Num::to_json).filter(Value::is_number);
    let found = search.first_meeting(facts, values.flat_map(|value| number_spellings(&value)));
    let is_point = ends[0].is_some() && ends[0] == ends[1];
    let were_all_tried = is_point || is_whole && last.saturating_sub(first) <= SCAN && start.unsigned_abs() < 1 << 52;
    found.map_or(if were_all_tried { Answer::Empty } else { Answer::Unknown }, Answer::Found)
}

/// `value`, spelled as an integer if it is one.
pub(crate) fn whole(value: f64) -> Num {
    Num::Float(value).exact_integer().map_or(Num::Float(value), Num::from_i128)
}

/// `divisor` times `factor`, without the binary noise that would keep it from being a multiple in decimal.
pub(crate) fn multiple(divisor: Num, factor: f64) -> Num {
    whole(format!("{:.13e}", divisor.to_f64() * factor).parse().unwrap_or(0.0))
}

/// Fractions and multiples close to `start` and to the ends of an interval.
fn near(ends: [Option<Num>; 2], start: f64, divisors: &[Num]) -> impl Iterator<Item = Num> {
    let ends = ends.map(|end| end.map(Num::to_f64));
    let middle = ends[0].zip(ends[1]).map(|(low, high)| low / 2.0 + high / 2.0);
    let product = Num::Float(divisors.iter().map(|divisor| divisor.to_f64()).product());
    let anchors = middle.into_iter().chain([start]).chain(ends.into_iter().flatten());
    anchors.flat_map(move |anchor| {
        let shifted = [0.0, 0.5, -0.5, 0.25, -0.25, 0.1, -0.1, 0.001, -0.001].map(|shift| anchor + shift);
        let adjacent = [anchor.next_up(), anchor.next_down(), anchor * 2.0];
        let multiples = divisors.iter().copied().chain([product]).flat_map(move |divisor| {
            (-6..=6).map(move |step| multiple(divisor, (anchor / divisor.to_f64()).round() + f64::from(step)))
        });
        shifted.into_iter().map(whole).chain(multiples).chain(adjacent.map(Num::Float))
    })
}
