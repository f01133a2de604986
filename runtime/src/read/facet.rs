//! A member that only one branch of an `anyOf` declares. Another branch may accept the object whatever its value is.

use super::node::Node;
use super::tree::{Notes, Replay, Tree};
use super::{Exact, Input, Members, Reader};
use crate::error::{Error, Rule};
use crate::types::member_map::MemberMap;

/// Reads the current member as an undeclared one.
type Keep<'a> = dyn FnMut(&mut dyn Members) -> Result<(), Error> + 'a;

/// Reads the current member into `field`, or else, if it does not fit, by `spill`.
pub(super) fn read_or_spill(map: &mut dyn Members, field: &mut dyn Reader, spill: &mut Keep<'_>) -> Result<(), Error> {
    let mut attempt = Attempt { field, refused: None };
    map.value(&mut attempt)?;
    let Some(value) = attempt.refused else { return Ok(()) };
    if let Some(tree) = map.tree() {
        tree.left_over(true);
    }
    let member = [(map.current().into(), value)];
    let mut replay = Replay::in_order(&member, map);
    replay.key();
    spill(&mut replay)
}

struct Attempt<'a> {
    field: &'a mut dyn Reader,
    refused: Option<Node>,
}

impl Reader for Attempt<'_> {
    fn accept(&mut self, input: Input<'_>) -> Result<(), Error> {
        match input.tree() {
            Some(tree) => self.try_field(Tree { faults: None, ..tree }),
            None => self.try_field(Tree::new(&Node::read(input)?, &Notes::default())),
        }
    }
}

impl Attempt<'_> {
    fn try_field(&mut self, tree: Tree<'_>) -> Result<(), Error> {
        let before = tree.notes.leftovers.get();
        match tree.give(|input| self.field.accept(input)) {
            Err(error) if !matches!(error.rule(), Rule::Depth | Rule::DuplicateKey) => {
                tree.notes.leftovers.set(before);
                self.refused = Some(Node::of(tree.value, 0)?);
                Ok(())
            }
            outcome => outcome,
        }
    }
}

/// Refuses a member that is both in `map` and in its field. Each of `fields` is a key, and whether it is set.
pub fn once_each(map: &impl MemberMap, fields: &[(&str, bool)]) -> Result<(), Error> {
    match map.entries().find(|(name, _)| fields.contains(&(name, true))) {
        Some((name, _)) => Err(Error::duplicate_key().within(name)),
        None => Ok(()),
    }
}
