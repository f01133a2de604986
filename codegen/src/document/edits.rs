//! What overlays and the generator have done to a document, so that a message can point to where a value is written.

use std::rc::Rc;

use super::Document;

#[derive(Clone)]
pub(crate) enum Edit {
    /// The value at `pointer` is written in `overlay`, at `from`.
    Put { pointer: String, overlay: Rc<Document>, from: String },
    /// The value at `pointer` was made of the one at `from`, in the same file.
    Derived { pointer: String, from: String },
    /// The items after this one have moved up.
    RemovedItem { array: String, index: usize },
}

/// The overlay that has the value which is at `pointer` after `edits`, if one has, and its pointer where it is written.
pub(super) fn trace<'e>(edits: &'e [Edit], pointer: &str) -> (Option<&'e Document>, String) {
    let mut pointer = pointer.to_owned();
    for edit in edits.iter().rev() {
        match edit {
            Edit::Put { pointer: outer, overlay, from } => {
                if let Some(rest) = below(&pointer, outer) {
                    return (Some(overlay), format!("{from}{rest}"));
                }
            }
            Edit::Derived { pointer: outer, from } => {
                if let Some(rest) = below(&pointer, outer) {
                    pointer = format!("{from}{rest}");
                }
            }
            Edit::RemovedItem { array, index } => {
                let Some(inside) = below(&pointer, array).and_then(|rest| rest.strip_prefix('/')) else { continue };
                let (item, rest) = inside.split_at(inside.find('/').unwrap_or(inside.len()));
                if let Some(item) = item.parse::<usize>().ok().filter(|item| item >= index) {
                    pointer = format!("{array}/{}{rest}", item.saturating_add(1));
                }
            }
        }
    }
    (None, pointer)
}

/// The rest of `pointer`, if it is `outer` or inside that.
fn below<'p>(pointer: &'p str, outer: &str) -> Option<&'p str> {
    pointer.strip_prefix(outer).filter(|rest| rest.is_empty() || rest.starts_with('/'))
}
