//! Translates the keywords whose meaning depends on other schemas, once it is known which are in use.

mod allowed;
mod closed;
mod copies;
mod direction;
mod discriminator;
mod parts;

use std::collections::HashSet;

use indexmap::IndexMap;

use super::catalog::Catalog;
use super::container::Entry;
use crate::config::Direction;
use crate::schema::Origin;

/// Each works on what those before it have written.
#[derive(Clone, Copy)]
enum Step {
    Discriminators,
    ClosedBases,
    Direction,
}

pub(super) struct Linker<'e> {
    entries: &'e [Entry],
    direction: Direction,
    steps_left: std::array::IntoIter<Step, 3>,
    /// The branches that were written to require a tag.
    tag_tests: HashSet<Origin>,
    /// For each parent, the union of its children, which stands for it wherever it is not extended.
    pub unions: IndexMap<Origin, Origin>,
}

impl<'e> Linker<'e> {
    pub fn new(entries: &'e [Entry], direction: Direction) -> Self {
        let steps_left = [Step::Discriminators, Step::ClosedBases, Step::Direction].into_iter();
        Self { entries, direction, steps_left, tag_tests: HashSet::new(), unions: IndexMap::new() }
    }

    /// Rewrites the subschemas that have been `reached`. True if any changed: they have to be read again, and what is
    /// then reached has to be linked.
    pub fn link(&mut self, catalog: &mut Catalog<'_>, reached: &[Origin]) -> bool {
        let mut described = reached.to_vec();
        described.retain(|origin| catalog.family(origin.file).is_openapi() && !self.tag_tests.contains(origin));
        for step in self.steps_left.by_ref() {
            let is_changed = match step {
                Step::Discriminators => {
                    let written = discriminator::translate(catalog, self.entries, &described);
                    (self.tag_tests, self.unions) = (written.tag_tests, written.unions);
                    written.is_changed
                }
                Step::ClosedBases => catalog.is_lenient() && closed::repair(catalog, reached),
                Step::Direction => direction::translate(catalog, reached, &described, self.direction),
            };
            if is_changed {
                return true;
            }
        }
        false
    }
}
