//! What a rule sees of a value: its defaults are filled in, its unknown members pruned, and its formats parsed.

use std::collections::HashMap;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE;
use cel::common::types::{
    CelBool, CelBytes, CelDouble, CelDuration, CelInt, CelList, CelMap, CelMapKey, CelNull, CelString,
};
use cel::common::value::Val;
use chrono::TimeDelta;

use super::collections::{Object, Unordered, Unreadable};
use super::library::timestamp;
use super::structure::{CelType, Structure};
use crate::MAX_DEPTH;
use crate::error::Error;
use crate::format::kubernetes::time::duration;
use crate::value::{Data, View};

type Boxed<'v> = Box<dyn Val + 'v>;

pub(super) struct Shown<'v> {
    pub value: Boxed<'v>,
    pub json: &'v dyn Data,
    pub passwords: Vec<&'v str>,
    /// Whether all of it has the right JSON type, and every required member.
    pub fits: bool,
}

impl<'v> Shown<'v> {
    pub fn of(json: &'v dyn Data, structure: &'v Structure) -> Result<Self, Error> {
        let mut converter = Converter { fits: true, passwords: Vec::new() };
        let value = converter.value(json, Some(structure), 0)?;
        Ok(Self { value, json, passwords: converter.passwords, fits: converter.fits })
    }
}

pub(super) struct Member<'v> {
    pub name: &'v str,
    pub value: &'v dyn Data,
    /// Absent for one that is kept though it is not declared.
    pub structure: Option<&'v Structure>,
}

/// The members that the server has for the object `json` once it has pruned it and filled in its defaults.
pub(super) fn present_members<'v>(json: &'v dyn Data, structure: &'v Structure) -> Vec<Member<'v>> {
    let (View::Object(object), mut present) = (json.view(), Vec::new()) else { return Vec::new() };
    object.each(|name, value| match &structure.cel_type {
        CelType::Object { members, keeps_unknown, .. } => {
            let structure = members.get(name);
            if structure.is_some() || *keeps_unknown {
                present.push(Member { name, value, structure });
            }
        }
        CelType::Map(values) => present.push(Member { name, value, structure: Some(values) }),
        _ => present.push(Member { name, value, structure: None }),
    });
    if let CelType::Object { members, .. } = &structure.cel_type {
        for (name, member) in members {
            if let Some(value) = &member.default
                && present.iter().all(|it| it.name != name)
            {
                present.push(Member { name, value, structure: Some(member) });
            }
        }
    }
    present
}

struct Converter<'v> {
    fits: bool,
    passwords: Vec<&'v str>,
}

impl<'v> Converter<'v> {
    fn value(
        &mut self,
        json: &'v dyn Data,
        structure: Option<&'v Structure>,
        depth: usize,
    ) -> Result<Boxed<'v>, Error> {
        if depth > MAX_DEPTH {
            return Err(Error::too_deep());
        }
        let Some(structure) = structure else { return self.dynamic(json, depth) };
        if let (true, View::Str(password)) = (structure.is_password, json.view()) {
            self.passwords.push(password);
        }
        Ok(match (&structure.cel_type, json.view()) {
            (CelType::Number, View::Number(number)) => Box::new(CelDouble::from(number.to_f64())),
            (CelType::Bytes | CelType::Date | CelType::DateTime | CelType::Duration, View::Str(text)) => {
                parsed(&structure.cel_type, text).unwrap_or_else(|| Box::new(Unreadable))
            }
            (CelType::List { items, keys }, View::Array(array)) => {
                let items = array.iter().map(|item| self.value(item, Some(items), depth + 1));
                let items = CelList::from(items.collect::<Result<Vec<_>, _>>()?);
                match keys {
                    Some(keys) => Box::new(Unordered { items, keys }),
                    None => Box::new(items),
                }
            }
            (CelType::Map(_), View::Object(_)) => Box::new(map(self.members(present_members(json, structure), depth)?)),
            (CelType::Object { required, .. }, View::Object(_)) => {
                let mut members = self.members(present_members(json, structure), depth)?;
                self.fits &= required.iter().all(|wanted| members.iter().any(|(name, _)| name == wanted));
                if structure.is_root {
                    generate_name(&mut members, json);
                }
                Box::new(Object::new(members))
            }
            (cel_type, view) => {
                self.fits &= match (cel_type, view) {
                    (CelType::Dynamic, _) | (CelType::Boolean, View::Bool(_)) | (CelType::String, View::Str(_)) => true,
                    (CelType::Integer, View::Number(number)) => number.is_whole(),
                    (_, View::Null) => structure.is_nullable,
                    _ => false,
                };
                self.dynamic(json, depth)?
            }
        })
    }

    fn members(&mut self, members: Vec<Member<'v>>, depth: usize) -> Result<Vec<(&'v str, Boxed<'v>)>, Error> {
        members.into_iter().map(|it| Ok((it.name, self.value(it.value, it.structure, depth + 1)?))).collect()
    }

    /// By its JSON type alone.
    fn dynamic(&mut self, json: &'v dyn Data, depth: usize) -> Result<Boxed<'v>, Error> {
        Ok(match json.view() {
            View::Null => Box::new(CelNull),
            View::Bool(value) => Box::new(CelBool::from(value)),
            View::Number(number) => {
                let whole = number.written_integer().or(number.is_whole().then(|| number.to_f64() as i128));
                match whole.and_then(|whole| i64::try_from(whole).ok()) {
                    Some(integer) => Box::new(CelInt::from(integer)),
                    None => Box::new(CelDouble::from(number.to_f64())),
                }
            }
            View::Str(text) => Box::new(CelString::from(text)),
            View::Array(array) => {
                let items = array.iter().map(|item| self.value(item, None, depth + 1));
                Box::new(CelList::from(items.collect::<Result<Vec<_>, _>>()?))
            }
            View::Object(object) => {
                let mut members = Vec::new();
                object.each(|name, value| members.push(Member { name, value, structure: None }));
                Box::new(map(self.members(members, depth)?))
            }
        })
    }
}

fn map<'v>(members: Vec<(&'v str, Boxed<'v>)>) -> CelMap<'v> {
    CelMap::from(members.into_iter().map(|(name, value)| (CelMapKey::from(name), value)).collect::<HashMap<_, _>>())
}

fn parsed(cel_type: &CelType, text: &str) -> Option<Boxed<'static>> {
    match cel_type {
        // The format takes only the standard alphabet, and the server decodes with the other.
        CelType::Bytes => Some(Box::new(CelBytes::from(URL_SAFE.decode(text).ok()?))),
        CelType::Duration => Some(Box::new(CelDuration::from(TimeDelta::nanoseconds(duration(text)?)))),
        CelType::Date => Some(Box::new(timestamp(&format!("{text}T00:00:00Z"))?)),
        _ => Some(Box::new(timestamp(text)?)),
    }
}

/// The server names a resource that has only a `generateName`, before any rule sees it. It adds five random letters.
fn generate_name<'v>(members: &mut [(&'v str, Boxed<'v>)], resource: &'v dyn Data) {
    let member = |json: &'v dyn Data, name: &str| if let View::Object(it) = json.view() { it.get(name) } else { None };
    let Some(metadata) = member(resource, "metadata").filter(|&it| member(it, "name").is_none()) else { return };
    let Some(View::Str(text)) = member(metadata, "generateName").map(Data::view) else { return };
    let name = text.chars().take(58).chain("bcdfg".chars()).collect::<String>();
    let names: Vec<(_, Boxed<'v>)> =
        vec![("name", Box::new(CelString::from(name))), ("generateName", Box::new(CelString::from(text)))];
    if let Some((_, shown)) = members.iter_mut().find(|(name, _)| *name == "metadata") {
        *shown = Box::new(Object::new(names));
    }
}
