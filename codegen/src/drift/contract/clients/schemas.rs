//! Whether the reader of a value takes all that its sender may send, by proof or by witness.

use indexmap::IndexMap;

use crate::config::{self, Config};
use crate::drift::changes::{Change, Class};
use crate::drift::contract::Contracts;
use crate::drift::contract::schemas::compare_places;
use crate::drift::contract::term::Sender;
use crate::drift::documents::{Direction, Found};
use crate::load::{ContainerKind, Place};

/// The schema of a part of a message, in both versions.
pub(super) struct Carried {
    pub places: [Place; 2],
    pub words: String,
    pub sender: Sender,
    pub is_response: bool,
}

/// A schema, after the index of the operation that has it.
type Use = (usize, Carried);

/// What each of `schemas` means for its operation.
pub(super) fn compare(contracts: &Contracts<'_>, kind: ContainerKind, schemas: &[Use]) -> Vec<(usize, Change)> {
    // Many operations refer to one component, which is compared once.
    let mut groups: IndexMap<_, IndexMap<_, Vec<&Use>>> = IndexMap::new();
    for used @ (_, schema) in schemas {
        let targets = [0, 1].map(|side| contracts.written[side].behind_references(&schema.places[side].origin));
        groups.entry((schema.sender, schema.is_response)).or_default().entry(targets).or_default().push(used);
    }
    let mut changes = Vec::new();
    for ((sender, is_response), uses) in groups {
        // A `readOnly` member is not required of a request, nor a `writeOnly` one of a response.
        let direction = if is_response { config::Direction::Response } else { config::Direction::Request };
        let configs = contracts.versions.map(|version| Config { direction, ..version.config.clone() });
        let pairs: Vec<&[Place; 2]> = uses.values().map(|uses| &uses[0].1.places).collect();
        let found = compare_places(contracts, kind, configs.each_ref(), &pairs, sender.side());
        for (uses, found) in uses.values().zip(found) {
            changes
                .extend(uses.iter().filter_map(|(index, schema)| Some((*index, change(contracts, schema, &found)?))));
        }
    }
    changes
}

/// In `found` the sender's version stands as the old one. `None` if both take the same values.
fn change(contracts: &Contracts<'_>, schema: &Carried, found: &Result<Found, String>) -> Option<Change> {
    let (words, origin) = (&schema.words, &schema.places[1].origin);
    let change =
        |class, message| Change::new(class, &contracts.written[1].file(origin).document, origin.clone(), message);
    let found = match found {
        Ok(found) => found,
        Err(cause) => return Some(change(Class::Behaviour, format!("{words} was not compared: {cause}"))),
    };
    let (harm, no_harm) = match schema.sender {
        Sender::Client => ("is narrower, and the server refuses this", "takes all that it did"),
        Sender::Server => ("is wider, and an old client refuses this", "holds nothing that an old client refuses"),
    };
    Some(match &found.only_old {
        Direction::Unknown(undecided) => change(Class::Behaviour, format!("{words} differs, and {}", undecided.reason)),
        // No sender uses a name that its own version does not declare.
        Direction::Differs(witness, why) if !found.only_by_optional_members => {
            Change { witness: Some(witness.clone()), ..change(Class::Breaking, format!("{words} {harm}: {why}")) }
        }
        Direction::Safe if found.only_new.is_safe() => return None,
        _ => change(Class::Harmless, format!("{words} {no_harm}")),
    })
}
