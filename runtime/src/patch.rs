//! JSON merge patches (RFC 7396). They work on a [`Node`], so a number that no patch touches keeps its digits.

use std::collections::HashMap;

use crate::error::{Error, Rule, within};
use crate::value::{Node, NodeMember, equal};

fn members(value: Option<&Node>) -> &[NodeMember] {
    if let Some(Node::Object(members)) = value { members } else { &[] }
}

fn by_name(members: &[NodeMember]) -> HashMap<&str, &Node> {
    members.iter().map(|(name, value)| (name.as_str(), value)).collect()
}

/// The least patch that makes `new` of `old`, which may be absent.
pub(crate) fn between(old: Option<&Node>, new: &Node) -> Result<Node, Error> {
    let Node::Object(after) = new else { return Ok(new.clone()) };
    let (before, remaining, mut patch) = (by_name(members(old)), by_name(after), Vec::new());
    for (name, value) in after {
        match (before.get(name.as_str()).copied(), value) {
            (Some(old), _) if equal(old, value) => {}
            (_, Node::Null) => {
                let message = "a merge patch cannot set a member to null, since that removes it";
                return Err(Error::new(Rule::Encoding, message).within(name));
            }
            (old, _) => patch.push((name.clone(), within(name, between(old, value))?)),
        }
    }
    let removed = members(old).iter().filter(|(name, _)| !remaining.contains_key(name.as_str()));
    patch.extend(removed.map(|(name, _)| (name.clone(), Node::Null)));
    Ok(Node::Object(patch))
}

/// `target` after `patch`. Members keep their places, and new ones come last.
pub(crate) fn apply(target: Option<&Node>, patch: &Node) -> Node {
    let Node::Object(changes) = patch else { return patch.clone() };
    let (before, changed) = (by_name(members(target)), by_name(changes));
    let kept = members(target).iter().filter_map(|(name, value)| match changed.get(name.as_str()) {
        Some(Node::Null) => None,
        Some(change) => Some((name.clone(), apply(Some(value), change))),
        None => Some((name.clone(), value.clone())),
    });
    let added = changes.iter().filter(|(name, it)| !before.contains_key(name.as_str()) && !matches!(it, Node::Null));
    Node::Object(kept.chain(added.map(|(name, change)| (name.clone(), apply(None, change)))).collect())
}
