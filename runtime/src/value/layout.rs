//! The order of an object whose members are spread over fields and maps. One of its maps holds that order.

use compact_str::CompactString;

/// The names of an object's members, as they were read.
#[derive(Debug, Clone, Default)]
pub struct Layout(pub(crate) Vec<CompactString>);

impl Layout {
    /// Whether it has no names.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The place of each of `names`. A new member goes last.
    pub(super) fn places<'n>(&self, names: impl Iterator<Item = &'n str>) -> Vec<usize> {
        let mut sorted: Vec<(&str, usize)> = self.0.iter().map(CompactString::as_str).zip(0..).collect();
        sorted.sort_unstable();
        // A member that waited for a tag was noted twice, first in its own place.
        let first = |name| sorted.get(sorted.partition_point(|&(known, _)| known < name)).filter(|it| it.0 == name);
        names.map(|name| first(name).map_or(usize::MAX, |&(_, place)| place)).collect()
    }
}
