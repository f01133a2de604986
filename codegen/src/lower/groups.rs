//! Groups types that contain one another, by Tarjan's algorithm.

use std::collections::HashMap;

use crate::plan::TypeId;

struct Search<'a> {
    contains: &'a dyn Fn(TypeId) -> Vec<TypeId>,
    /// The types on the path from the start, and those that are known to lead back to it.
    open: Vec<TypeId>,
    /// Each visited type's place in `open`, or `None` once it is in a group.
    places: HashMap<TypeId, Option<usize>>,
    groups: Vec<Vec<TypeId>>,
}

/// The strongly connected components of `types`, each in the order of the plan. A type on no cycle is alone in one.
pub(crate) fn groups(
    types: impl Iterator<Item = TypeId>,
    contains: &dyn Fn(TypeId) -> Vec<TypeId>,
) -> Vec<Vec<TypeId>> {
    let mut search = Search { contains, open: Vec::new(), places: HashMap::new(), groups: Vec::new() };
    for id in types {
        search.visit(id);
    }
    search.groups
}

impl Search<'_> {
    /// The earliest open type that `id` leads to, unless its group is complete.
    fn visit(&mut self, id: TypeId) -> Option<usize> {
        if let Some(&place) = self.places.get(&id) {
            return place;
        }
        let place = self.open.len();
        self.open.push(id);
        self.places.insert(id, Some(place));
        let earliest = (self.contains)(id).into_iter().filter_map(|part| self.visit(part)).min();
        if earliest.is_some_and(|earliest| earliest < place) {
            return earliest;
        }
        let mut group = self.open.split_off(place);
        group.sort();
        self.places.extend(group.iter().map(|&id| (id, None)));
        self.groups.push(group);
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_types_share_a_group_exactly_if_each_reaches_the_other() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let edges: Vec<Vec<usize>> =
                (0..8).map(|_| (0..rng.usize(..3)).map(|_| rng.usize(..8)).collect()).collect();
            let reaches = |from: usize, to: usize| {
                let step = |seen: u8, _| {
                    (0..8)
                        .filter(|at| seen >> at & 1 == 1)
                        .flat_map(|at| &edges[at])
                        .fold(seen, |seen, next| seen | 1 << next)
                };
                (0..8).fold(1 << from, step) >> to & 1 == 1
            };
            let groups = groups((0..8).map(TypeId), &|id| edges[id.0].iter().copied().map(TypeId).collect());
            assert_eq!(groups.concat().len(), 8);
            for (a, b) in (0..8).flat_map(|a| (0..8).map(move |b| (a, b))) {
                let share = groups.iter().any(|group| group.contains(&TypeId(a)) && group.contains(&TypeId(b)));
                assert_eq!(share, reaches(a, b) && reaches(b, a), "{edges:?}");
            }
        }
    }
}
