//! What a builder has to say when it is built: its first error, or the part that it has.

use std::any::Any;
use std::collections::BTreeMap;

use serde_json::{Map, Value};

use crate::build::partial_of;
use crate::error::{Error, PartialJson, within};
use crate::read::object::Places;
use crate::read::tree::give_value;
use crate::shape::{Literal, Record, Role};
use crate::value::{Data, View};

#[derive(Default)]
pub(super) struct Pending {
    /// They wait until `build()`. A later value for the same place takes its error away.
    errors: BTreeMap<Place, Error>,
    given: Vec<Given>,
}

/// Lends the value in a slot or a map. Only a setter knows its type. Were this a method of every slot, a program that
/// only reads would compile the code to write every type.
pub(super) type Show = fn(&dyn Any) -> Option<&dyn Data>;

/// A field or a map that has been set, by its number.
pub(super) enum Given {
    Preset(usize, Literal),
    Field(usize, Show),
    Map(usize, Show),
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Place {
    /// By its number.
    Field(usize),
    /// By the number of its map, and its name.
    Undeclared(usize, String),
    /// The items of a tuple after its fields.
    Rest,
}

impl Pending {
    pub fn keep<T>(&mut self, place: Place, outcome: Result<T, Error>) -> Option<T> {
        self.errors.remove(&place);
        outcome.map_err(|error| self.errors.insert(place, error)).ok()
    }

    /// The first bad or missing member, in the order of the schema.
    pub fn first(&self, record: &Record, places: &Places<'_, '_>) -> Option<Error> {
        for (member, field) in record.fields() {
            match (self.errors.get(&Place::Field(field)).cloned(), member.role) {
                // It has its member's name already.
                (Some(error), Role::Cases) => return Some(error),
                (Some(error), _) => return Some(error.within(member.key)),
                (None, _) if member.is_required() && !places.slots[field].is_filled() => {
                    return Some(Error::missing(member.key));
                }
                (None, _) => {}
            }
        }
        self.errors.first_key_value().map(|(place, error)| match place {
            Place::Undeclared(_, name) => error.clone().within(name),
            _ => error.clone(),
        })
    }

    /// Notes how to see what a setter has put in a field or a map.
    pub fn note(&mut self, given: Given) {
        if !matches!((self.given.last(), &given), (Some(Given::Map(last, _)), Given::Map(map, _)) if last == map) {
            self.given.push(given);
        }
    }

    /// The constants and what the setters have given, for a struct that lacks a required member.
    #[cold]
    pub fn given(&self, record: &Record, places: &Places<'_, '_>) -> Result<Map<String, Value>, Error> {
        let mut members = Map::new();
        for member in record.members {
            if let Role::Constant(value) = member.role {
                members.insert(member.key.to_owned(), partial_of(value)?);
            }
        }
        for given in &self.given {
            let (field, value): (_, Option<&dyn Data>) = match given {
                Given::Preset(field, value) => (Some(field), places.slots[*field].is_filled().then_some(value)),
                Given::Field(field, show) => (Some(field), show(places.slots[*field])),
                Given::Map(map, show) => (None, show(places.rest[*map])),
            };
            let member = record.fields().find(|(member, it)| Some(it) == field && !matches!(member.role, Role::Cases));
            match (member, value) {
                (Some((member, _)), Some(value)) => {
                    members.insert(member.key.to_owned(), within(member.key, partial_of(value))?);
                }
                (None, Some(several)) => members.extend(members_of(several)?),
                (_, None) => {}
            }
        }
        Ok(members)
    }

    /// `members`, with what the incomplete builders among the errors have.
    #[cold]
    pub fn partial(&self, record: &Record, mut members: Map<String, Value>) -> PartialJson {
        for (place, error) in &self.errors {
            let name = match place {
                Place::Field(field) => {
                    let mut fields = record.fields().filter(|(member, _)| !matches!(member.role, Role::Cases));
                    fields.find(|(_, it)| it == field).map(|(member, _)| member.key)
                }
                Place::Undeclared(_, name) => Some(name.as_str()),
                Place::Rest => None,
            };
            // The payload of a case does not have its tag, and so is no part of an object by itself.
            let name = name.ok_or_else(|| error.clone())?;
            members.insert(name.to_owned(), within(name, error.clone().into_partial())?);
        }
        Ok(members.into())
    }

    /// Sets the member `key`, unless the caller has.
    pub fn preset(&mut self, record: &Record, places: Places<'_, '_>, key: &str, value: &Literal) {
        let Some((_, field)) =
            record.fields().find(|(member, _)| member.key == key && !matches!(member.role, Role::Cases))
        else {
            return;
        };
        if !places.slots[field].is_filled() && !self.errors.contains_key(&Place::Field(field)) {
            self.keep(Place::Field(field), give_value(value, places.slots[field]));
            self.note(Given::Preset(field, *value));
        }
    }
}

/// The members of `object`, each of which has to be valid. The object as a whole need not be.
#[cold]
pub(super) fn members_of(object: &dyn Data) -> Result<Map<String, Value>, Error> {
    let mut members = Map::new();
    if let View::Object(object) = object.view() {
        object.try_each(|name, value| {
            members.insert(name.to_owned(), within(name, partial_of(value))?);
            Ok::<_, Error>(())
        })?;
    }
    Ok(members)
}
