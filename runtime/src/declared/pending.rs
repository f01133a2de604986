//! What a builder has to say when it is built: its first error, or the part that it has.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use crate::build::partial_of;
use crate::error::{Error, PartialJson, within};
use crate::read::object::Places;
use crate::read::tree::give_value;
use crate::shape::{Literal, Record, Role};
use crate::value::Values;

/// The errors that wait until `build()`. A later value for the same place takes its error away.
#[derive(Default)]
pub(super) struct Errors(BTreeMap<Place, Error>);

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Place {
    /// By its number.
    Field(usize),
    /// By the number of its map, and its name.
    Undeclared(usize, String),
    /// The items of a tuple after its fields.
    Rest,
}

impl Errors {
    pub fn keep<T>(&mut self, place: Place, outcome: Result<T, Error>) -> Option<T> {
        self.0.remove(&place);
        outcome.map_err(|error| self.0.insert(place, error)).ok()
    }

    /// The first bad or missing member, in the order of the schema.
    pub fn first(&self, record: &Record, places: &Places<'_, '_>) -> Option<Error> {
        for (member, field) in record.fields() {
            match (self.0.get(&Place::Field(field)).cloned(), member.role) {
                // It has its member's name already.
                (Some(error), Role::Cases) => return Some(error),
                (Some(error), _) => return Some(error.within(member.key)),
                (None, _) if member.is_required() && !places.slots[field].is_filled() => {
                    return Some(Error::missing(member.key));
                }
                (None, _) => {}
            }
        }
        self.0.first_key_value().map(|(place, error)| match place {
            Place::Undeclared(_, name) => error.clone().within(name),
            _ => error.clone(),
        })
    }

    /// The members that have been set, and the constants.
    #[cold]
    pub fn partial(&self, record: &Record, given: Values<'_, '_>) -> PartialJson {
        let mut members = Map::new();
        for member in record.members {
            if let Role::Constant(value) = member.role {
                members.insert(member.key.to_owned(), partial_of(Ok(value))?);
            }
        }
        let mut add = |key: Option<&str>, part| {
            match (key, partial_of(part)) {
                (Some(key), json) => drop(members.insert(key.to_owned(), within(key, json)?)),
                (None, Ok(Value::Object(several))) => members.extend(several),
                (None, json) => drop(json?),
            }
            Ok::<_, Error>(())
        };
        for (member, field) in record.fields() {
            let error = self.0.get(&Place::Field(field)).cloned();
            if let Some(part) = error.map(Err).or(given.optional[field].map(|it| Ok(it.value))) {
                add(if matches!(member.role, Role::Cases) { None } else { Some(member.key) }, part)?;
            }
        }
        for &map in given.rest.iter().flatten() {
            add(None, Ok(map))?;
        }
        for (place, error) in &self.0 {
            if let Place::Undeclared(_, name) = place {
                add(Some(name), Err(error.clone()))?;
            }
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
        if !places.slots[field].is_filled() && !self.0.contains_key(&Place::Field(field)) {
            self.keep(Place::Field(field), give_value(value, places.slots[field]));
        }
    }
}
