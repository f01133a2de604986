//! Bounds the size of every struct and enum by boxing.
//!
//! Members are held in place, so sizes multiply with each level of nesting, and reading a value takes several times its
//! size on the stack. A box changes a field's type, so nothing is boxed that is not a danger.

use std::collections::HashMap;

use super::model::{Content, File, Item, Kind, Payload};
use super::spelling::VALUE_SIZE;
use crate::plan::TypeId;

/// A type that would take more bytes than this boxes its large members.
const LIMIT: usize = 32 << 10;

/// The same for a type that can contain itself, and so be on the stack once for each level of a document.
const RECURSIVE_LIMIT: usize = 8 << 10;

/// A member of more bytes than this is large.
const LARGE: usize = 256;

const POINTER: usize = 8;

/// A map or a list, and the most that a tag or padding adds.
const COLLECTION: usize = 24;
const OVERHEAD: usize = 8;

#[derive(Clone, Copy)]
struct Layout {
    size: usize,
    has_box: bool,
}

/// The boxes that recursion needs have to be in `file` already.
pub(crate) fn box_large(file: &mut File) {
    let ids: Vec<TypeId> = file.items().map(|item| item.id).collect();
    let mut sizes = Sizes { left: file.items_mut().map(|item| (item.id, item)).collect(), done: HashMap::new() };
    for id in ids {
        sizes.layout(id);
    }
}

struct Sizes<'a> {
    left: HashMap<TypeId, &'a mut Item>,
    done: HashMap<TypeId, Layout>,
}

impl Sizes<'_> {
    /// Settles the boxes of what the item holds in place, and then its own.
    fn layout(&mut self, id: TypeId) -> Layout {
        let Some(item) = self.left.remove(&id) else {
            return self.done.get(&id).copied().unwrap_or(Layout { size: 0, has_box: false });
        };
        let members = item.stored_mut().into_iter().map(|stored| match stored.contains {
            _ if stored.boxed => Layout { size: POINTER, has_box: true },
            None => Layout { size: stored.size, has_box: false },
            Some(inner) => {
                let inner = self.layout(inner);
                Layout { size: inner.size + stored.size, ..inner }
            }
        });
        let mut members: Vec<Layout> = members.collect();
        // Only a struct with more than a thousand members is too large with none but small ones.
        for (limit, largest) in [(if item.is_recursive { RECURSIVE_LIMIT } else { LIMIT }, LARGE), (LIMIT, POINTER)] {
            if size(item, &members) > limit {
                for (stored, member) in
                    item.stored_mut().into_iter().zip(&mut members).filter(|(_, it)| it.size > largest)
                {
                    (stored.boxed, *member) = (true, Layout { size: POINTER, has_box: true });
                }
            }
        }
        let layout = Layout { size: size(item, &members), has_box: members.iter().any(|member| member.has_box) };
        if layout.has_box {
            self.stop_copying(item);
        }
        self.done.insert(id, layout);
        layout
    }

    /// A box is not `Copy`.
    fn stop_copying(&self, item: &mut Item) {
        item.derives.retain(|&derive| derive != "Copy");
        let Kind::Record(record) = &mut item.kind else { return };
        for field in &mut record.fields {
            if let Content::Optional(stored, Some(default)) = &mut field.content {
                let inner = stored.contains.and_then(|inner| self.done.get(&inner));
                default.is_copy &= !stored.boxed && !inner.is_some_and(|inner| inner.has_box);
            }
        }
    }
}

/// At most how many bytes the item takes, on a 64-bit machine.
fn size(item: &Item, members: &[Layout]) -> usize {
    let sizes = members.iter().map(|member| member.size);
    match &item.kind {
        Kind::StringEnum(_) | Kind::ValueEnum(_) => 2,
        Kind::Union(union) if union.variants.iter().any(|variant| matches!(variant.payload, Payload::Other)) => {
            sizes.fold(VALUE_SIZE, usize::max) + OVERHEAD
        }
        Kind::OpenEnum(_) | Kind::Cases(_) | Kind::Union(_) => sizes.fold(0, usize::max) + OVERHEAD,
        Kind::Record(record) => sizes.sum::<usize>() + record.maps().count() * COLLECTION + OVERHEAD,
        Kind::Tuple(_) => sizes.sum::<usize>() + COLLECTION + OVERHEAD,
        Kind::Newtype(_) | Kind::Alias(..) => sizes.sum(),
    }
}
