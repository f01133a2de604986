//! Tells which items of an edited array are which of the old one, so that each keeps its comments.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::value::{ByValue, Data, View, equal};

/// Past so many pairs of changed items, they are paired by their places alone.
const MAX_COMPARISONS: usize = 10_000;

/// What a new item is.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    New,
    /// The old item with this index, edited or not. The indexes of these increase.
    Kept(usize),
    /// The same, at another place among the others.
    Moved(usize),
}

/// The origin of each of the `new` items.
pub(super) fn pair(old: &[&dyn Data], new: &[&dyn Data]) -> Vec<Origin> {
    let mut pairs = equal_items(old, new);
    let unchanged = in_order(&pairs);
    pair_edited(old, new, &gaps(&unchanged, old.len(), new.len()), &mut pairs);

    let mut origins: Vec<Origin> = pairs.iter().map(|old| old.map_or(Origin::New, Origin::Moved)).collect();
    for (old, new) in in_order(&pairs) {
        origins[new] = Origin::Kept(old);
    }
    origins
}

/// For each new item, an old one that equals it. Those at either end come first, since items may repeat.
fn equal_items(old: &[&dyn Data], new: &[&dyn Data]) -> Vec<Option<usize>> {
    let same = |&(old, new): &(&&dyn Data, &&dyn Data)| equal(*old, *new);
    let head = old.iter().zip(new).take_while(same).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(same).count();
    let mut places: HashMap<ByValue<'_>, Vec<usize>> = HashMap::new();
    for index in (head..old.len() - tail).rev() {
        places.entry(ByValue(old[index])).or_default().push(index);
    }
    let middle = new[head..new.len() - tail].iter().map(|&item| places.get_mut(&ByValue(item))?.pop());
    (0..head).map(Some).chain(middle).chain((old.len() - tail..old.len()).map(Some)).collect()
}

/// As many of `pairs` as keep their order, each as an old index and a new one.
fn in_order(pairs: &[Option<usize>]) -> Vec<(usize, usize)> {
    let pairs: Vec<(usize, usize)> = pairs.iter().enumerate().filter_map(|(new, old)| Some(((*old)?, new))).collect();
    // The longest increasing subsequence. `ends[n]` is the pair that best ends one of `n + 1`.
    let (mut ends, mut previous): (Vec<usize>, Vec<Option<usize>>) = Default::default();
    for (index, &(old, _)) in pairs.iter().enumerate() {
        let length = ends.partition_point(|&end| pairs[end].0 < old);
        previous.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        ends.splice(length..ends.len().min(length + 1), [index]);
    }
    let backwards = std::iter::successors(ends.last().copied(), |&index| previous[index]);
    let mut kept: Vec<_> = backwards.map(|index| pairs[index]).collect();
    kept.reverse();
    kept
}

/// The old items and the new ones that lie between two unchanged items.
type Gap = (Range<usize>, Range<usize>);

fn gaps(unchanged: &[(usize, usize)], old_count: usize, new_count: usize) -> Vec<Gap> {
    let (mut gaps, mut next) = (Vec::new(), (0, 0));
    for &(old, new) in unchanged.iter().chain([&(old_count, new_count)]) {
        gaps.push((next.0..old, next.1..new));
        next = (old + 1, new + 1);
    }
    gaps
}

/// Pairs the items that equal none: first by what they have in common, and then by their places in a gap.
fn pair_edited(old: &[&dyn Data], new: &[&dyn Data], gaps: &[Gap], pairs: &mut [Option<usize>]) {
    let mut is_taken = vec![false; old.len()];
    for &index in pairs.iter().flatten() {
        is_taken[index] = true;
    }
    let left: Vec<(Vec<usize>, Vec<usize>)> = (gaps.iter().cloned())
        .map(|(old, new)| (old.filter(|&it| !is_taken[it]).collect(), new.filter(|&it| pairs[it].is_none()).collect()))
        .collect();
    for (old, new) in alike(old, new, &left) {
        if !is_taken[old] && pairs[new].is_none() {
            (is_taken[old], pairs[new]) = (true, Some(old));
        }
    }
    for (olds, news) in left {
        let mut olds = olds.into_iter().filter(|&it| !is_taken[it]);
        for new in news {
            pairs[new] = pairs[new].or_else(|| olds.next());
        }
    }
}

/// The pairs of an old item and a new one that have something in common, the most alike first.
fn alike(old: &[&dyn Data], new: &[&dyn Data], left: &[(Vec<usize>, Vec<usize>)]) -> Vec<(usize, usize)> {
    let (mut olds, mut news) = (Vec::new(), Vec::new());
    for (gap, (in_old, in_new)) in left.iter().enumerate() {
        olds.extend(in_old.iter().enumerate().map(|(place, &index)| (gap, place, index)));
        news.extend(in_new.iter().enumerate().map(|(place, &index)| (gap, place, index)));
    }
    if olds.len().saturating_mul(news.len()) > MAX_COMPARISONS {
        return Vec::new();
    }
    let new_parts: Vec<_> = news.iter().map(|&(_, _, index)| parts(new[index])).collect();
    let mut found = Vec::new();
    for (old_gap, old_place, old_index) in olds {
        let old_parts = parts(old[old_index]);
        for (&(gap, place, new_index), new_parts) in news.iter().zip(&new_parts) {
            let shared = old_parts.intersection(new_parts).count() as f64;
            let share = shared / old_parts.len().max(new_parts.len()).max(1) as f64;
            let likeness = match (old[old_index].view(), new[new_index].view()) {
                (View::Array(_), View::Array(_)) | (View::Object(_), View::Object(_))
                    if gap == old_gap || share >= 0.5 =>
                {
                    share
                }
                // A scalar that stands where another stood has replaced it, however unlike they are.
                (old, new) if gap == old_gap && left[gap].0.len() != left[gap].1.len() => scalar_likeness(old, new),
                _ => 0.0,
            };
            if likeness > 0.0 {
                found.push((likeness, (gap.abs_diff(old_gap), place.abs_diff(old_place)), (old_index, new_index)));
            }
        }
    }
    found.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    found.into_iter().map(|(_, _, pair)| pair).collect()
}

/// The members of an object, or the items of an array with no name.
fn parts(value: &dyn Data) -> HashSet<(&str, ByValue<'_>)> {
    match value.view() {
        View::Array(array) => array.iter().map(|item| ("", ByValue(item))).collect(),
        View::Object(object) => object.sorted().into_iter().map(|(name, member)| (name, ByValue(member))).collect(),
        _ => HashSet::new(),
    }
}

/// From 0 to 1: how much of two strings is the same at their ends, or how near two numbers are.
fn scalar_likeness(old: View<'_>, new: View<'_>) -> f64 {
    match (old, new) {
        (View::Str(old), View::Str(new)) => {
            let head = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
            let tail = old.bytes().rev().zip(new.bytes().rev()).take_while(|(a, b)| a == b).count();
            (head + tail).min(old.len()).min(new.len()) as f64 / old.len().max(new.len()).max(1) as f64
        }
        (View::Number(old), View::Number(new)) => 1.0 / (1.0 + (old.to_f64() - new.to_f64()).abs()),
        _ => 0.0,
    }
}
