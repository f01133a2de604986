//! Translates the keywords of OpenAPI whose meaning depends on other schemas, once it is known which are in use.

mod direction;
mod discriminator;
mod lineage;
mod parents;

use std::collections::HashSet;

use indexmap::IndexMap;

use self::lineage::Lineage;
use super::catalog::Catalog;
use super::container::Entry;
use crate::config::Direction;
use crate::schema::Origin;

pub(super) struct Linker<'e> {
    entries: &'e [Entry],
    direction: Direction,
    /// Found when the first discriminator needs it.
    lineage: Option<Lineage>,
    /// The subschemas that have been seen to, and those that were made here.
    done: HashSet<Origin>,
    /// For each parent, the union of its children, which stands for it wherever it is not extended.
    pub unions: IndexMap<Origin, Origin>,
}

impl<'e> Linker<'e> {
    pub fn new(entries: &'e [Entry], direction: Direction) -> Self {
        Self { entries, direction, lineage: None, done: HashSet::new(), unions: IndexMap::new() }
    }

    /// Rewrites the subschemas that have been `reached`. True if any changed, so that they have to be read again.
    pub fn link(&mut self, catalog: &mut Catalog<'_>, reached: &[Origin]) -> bool {
        let reached: Vec<&Origin> = reached.iter().filter(|it| catalog.family(it.file).is_openapi()).collect();
        let new: Vec<&Origin> = reached.iter().copied().filter(|&origin| self.done.insert(origin.clone())).collect();
        let mut changed = false;
        for origin in &new {
            changed |= direction::relax(catalog, origin, self.direction);
        }
        // All are worked out before any is written, since each looks at the others.
        let mut selections = Vec::new();
        for origin in new {
            if let Some(tag) = discriminator::tag_of(catalog, origin) {
                let lineage = self.lineage.get_or_insert_with(|| Lineage::new(catalog, self.entries));
                selections.extend(discriminator::select(catalog, lineage, origin, tag));
            }
        }
        for selection in selections {
            let (holder, written) = (selection.holder.clone(), discriminator::write(catalog, selection));
            changed |= !written.branches.is_empty();
            self.done.extend(written.branches);
            self.unions.extend(written.union.map(|union| (holder, union)));
        }
        if let Some(lineage) = self.lineage.as_ref().filter(|_| !self.unions.is_empty()) {
            for origin in reached {
                changed |= parents::redirect(catalog, lineage, &self.unions, origin);
            }
        }
        changed
    }
}
