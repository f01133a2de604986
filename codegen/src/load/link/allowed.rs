//! Which values a schema allows, or allows one of its members, as far as a tag's keywords tell.
//!
//! It may take a value for allowed that is not, and never the reverse.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use indexmap::IndexSet;
use serde_json::Value;

use super::parts::{MAX_DEPTH, is_only_a_reference, items, target};
use crate::load::catalog::Catalog;
use crate::pattern::{MAX_PATTERN, Pattern};
use crate::schema::{Kinds, Origin};

pub(super) type Values = IndexSet<Value>;

#[derive(Clone)]
pub(super) struct Allowed {
    pub kinds: Kinds,
    listed: Option<Rc<Values>>,
    /// One that every string matches.
    pattern: Option<Pattern>,
}

impl Allowed {
    pub const ANYTHING: Self = Self { kinds: Kinds::ALL, listed: None, pattern: None };

    fn only(values: impl IntoIterator<Item = Value>) -> Self {
        Self { listed: Some(Rc::new(values.into_iter().collect())), ..Self::ANYTHING }
    }

    pub fn admits(&self, value: &Value) -> bool {
        Kinds::of(value).meets(self.kinds)
            && self.listed.as_ref().is_none_or(|listed| listed.contains(value))
            && self.pattern.as_ref().zip(value.as_str()).is_none_or(|(pattern, text)| pattern.is_match(text))
    }

    /// All the values, if there is a list of them.
    pub fn listed(&self) -> Option<Values> {
        let few = [Value::Bool(true), Value::Bool(false), Value::Null];
        match &self.listed {
            Some(listed) => Some(listed.iter().filter(|value| self.admits(value)).cloned().collect()),
            None if self.kinds.within(Kinds::BOOLEAN | Kinds::NULL) => {
                Some(few.into_iter().filter(|value| self.admits(value)).collect())
            }
            None => None,
        }
    }

    /// Whether null is allowed by name, and not merely because anything is.
    pub fn is_nullable(&self) -> bool {
        self.admits(&Value::Null) && (self.listed.is_some() || self.kinds != Kinds::ALL)
    }

    pub fn and(&self, other: &Self) -> Self {
        let listed = match (&self.listed, &other.listed) {
            (Some(a), Some(b)) => {
                let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
                Some(Rc::new(short.intersection(long).cloned().collect()))
            }
            (a, b) => a.clone().or_else(|| b.clone()),
        };
        Self { kinds: self.kinds.and(other.kinds), listed, pattern: self.pattern.clone().or(other.pattern.clone()) }
    }

    fn any_of(alternatives: &[Self]) -> Self {
        let kinds = alternatives.iter().fold(Kinds::NONE, |kinds, it| kinds | it.kinds);
        let lists: Option<Vec<Values>> = alternatives.iter().map(Self::listed).collect();
        Self { kinds, listed: lists.map(|lists| Rc::new(lists.into_iter().flatten().collect())), pattern: None }
    }
}

/// The answers so far.
#[derive(Default)]
pub(super) struct Allowances {
    /// By subschema and member.
    known: HashMap<(Origin, Option<String>), Allowed>,
    /// Lists of branches that extend the schema which has them, and so cannot tell what it allows.
    pub circular: HashSet<Origin>,
    depth: usize,
}

impl Allowances {
    pub fn of_value(&mut self, catalog: &mut Catalog<'_>, origin: &Origin) -> Allowed {
        self.of(catalog, origin, None)
    }

    /// The values of the member `name` in the objects that the schema at `origin` allows.
    pub fn of_member(&mut self, catalog: &mut Catalog<'_>, origin: &Origin, name: &str) -> Allowed {
        self.of(catalog, origin, Some(name))
    }

    fn of(&mut self, catalog: &mut Catalog<'_>, origin: &Origin, member: Option<&str>) -> Allowed {
        let key = (origin.clone(), member.map(str::to_owned));
        if let Some(known) = self.known.get(&key) {
            return known.clone();
        } else if self.depth > MAX_DEPTH {
            return Allowed::ANYTHING;
        }
        // This is the answer while it is worked out, in case the references go in a circle.
        self.known.insert(key.clone(), Allowed::ANYTHING);
        self.depth += 1;
        let allowed = self.work_out(catalog, origin, member);
        self.depth -= 1;
        self.known.insert(key, allowed.clone());
        allowed
    }

    fn work_out(&mut self, catalog: &mut Catalog<'_>, origin: &Origin, member: Option<&str>) -> Allowed {
        let referred = target(catalog, origin).map_or(Allowed::ANYTHING, |it| self.of(catalog, &it, member));
        if is_only_a_reference(catalog, origin) {
            return referred;
        }
        let schema = catalog.value(origin);
        let own = match member {
            None => stated(schema),
            Some(_) if !stated_kinds(schema).meets(Kinds::OBJECT) => {
                Allowed { kinds: Kinds::NONE, ..Allowed::only([]) }
            }
            Some(name) if schema["properties"].get(name).is_some() => {
                self.of_value(catalog, &origin.child("properties").child(name))
            }
            Some(_) => Allowed::ANYTHING,
        };
        let mut allowed = own.and(&referred);
        for part in items(catalog, &origin.child("allOf")) {
            allowed = allowed.and(&self.of(catalog, &part, member));
        }
        for list in ["oneOf", "anyOf"].map(|keyword| origin.child(keyword)) {
            let branches = items(catalog, &list);
            if !branches.is_empty() && !self.circular.contains(&list) {
                let alternatives: Vec<Allowed> = branches.iter().map(|it| self.of(catalog, it, member)).collect();
                allowed = allowed.and(&Allowed::any_of(&alternatives));
            }
        }
        allowed
    }
}

/// What the keywords of `schema` itself allow.
fn stated(schema: &Value) -> Allowed {
    let listed = match (schema.get("const"), schema["enum"].as_array()) {
        (Some(value), _) => Allowed::only([value.clone()]),
        (None, Some(values)) => Allowed::only(values.iter().cloned()),
        (None, None) => Allowed::ANYTHING,
    };
    let source = schema["pattern"].as_str().filter(|source| source.len() <= MAX_PATTERN);
    let pattern = source.and_then(|source| Pattern::new(source).ok()).filter(Pattern::never_gives_up);
    Allowed { kinds: stated_kinds(schema), pattern, ..listed }
}

fn stated_kinds(schema: &Value) -> Kinds {
    let Some(types) = schema.get("type") else { return if schema == false { Kinds::NONE } else { Kinds::ALL } };
    let names = types.as_array().map_or(std::slice::from_ref(types), Vec::as_slice);
    let named = JSON_TYPES.into_iter().filter(|(name, _)| names.iter().any(|it| it == name));
    named.fold(Kinds::NONE, |kinds, (_, kind)| kinds | kind)
}

/// Each name that `type` may have.
pub(super) const JSON_TYPES: [(&str, Kinds); 7] = [
    ("null", Kinds::NULL),
    ("boolean", Kinds::BOOLEAN),
    ("integer", Kinds::INTEGER),
    ("number", Kinds::NUMBER),
    ("string", Kinds::STRING),
    ("array", Kinds::ARRAY),
    ("object", Kinds::OBJECT),
];
