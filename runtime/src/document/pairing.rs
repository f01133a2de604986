//! Tells which items of an edited array are which of the old one.

use std::collections::HashMap;

use crate::view::{ByValue, Data, equal};

/// For each of the `new` items, the index of the `old` one that it is or has replaced. The indices increase.
pub(super) fn pair(old: &[&dyn Data], new: &[&dyn Data]) -> Vec<Option<usize>> {
    let same = |&(old, new): &(&&dyn Data, &&dyn Data)| equal(*old, *new);
    let head = old.iter().zip(new).take_while(same).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(same).count();
    let (old_end, new_end) = (old.len() - tail, new.len() - tail);

    let kept =
        unchanged(&old[head..old_end], &new[head..new_end]).into_iter().map(|(old, new)| (head + old, head + new));
    let kept = kept.chain((0..=tail).map(|index| (old_end + index, new_end + index)));
    let (mut pairs, mut next): (Vec<_>, _) = ((0..head).map(Some).collect(), head);
    for (old, new) in kept {
        // Between two unchanged items, the others are taken to have been edited in place.
        let mut replaced = next..old;
        pairs.extend((pairs.len()..new).map(|_| replaced.next()));
        pairs.push(Some(old));
        next = old + 1;
    }
    // The last was only the end of both.
    pairs.truncate(new.len());
    pairs
}

/// As many pairs of equal items as keep their order, each as an old index and a new one.
fn unchanged(old: &[&dyn Data], new: &[&dyn Data]) -> Vec<(usize, usize)> {
    let mut places: HashMap<ByValue<'_>, Vec<usize>> = HashMap::new();
    old.iter().enumerate().rev().for_each(|(index, &item)| places.entry(ByValue(item)).or_default().push(index));
    let equal =
        new.iter().enumerate().filter_map(|(index, &item)| Some((places.get_mut(&ByValue(item))?.pop()?, index)));
    let equal: Vec<(usize, usize)> = equal.collect();

    // The longest increasing subsequence. `ends[n]` is the pair that best ends one of `n + 1`.
    let (mut ends, mut previous): (Vec<usize>, Vec<Option<usize>>) = Default::default();
    for (index, &(old, _)) in equal.iter().enumerate() {
        let length = ends.partition_point(|&end| equal[end].0 < old);
        previous.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        ends.splice(length..ends.len().min(length + 1), [index]);
    }
    let backwards = std::iter::successors(ends.last().copied(), |&index| previous[index]);
    let mut pairs: Vec<_> = backwards.map(|index| equal[index]).collect();
    pairs.reverse();
    pairs
}
