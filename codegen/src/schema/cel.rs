//! The CEL rules of one subschema, as a keyword.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use serde_json::Value;

use super::Origin;

/// The keyword that lists them.
pub(crate) const CEL_RULES: &str = "x-kubernetes-validations";

/// Those that need no old value.
#[derive(Clone)]
pub(crate) struct CelRules {
    /// The subschema that states them.
    pub origin: Origin,
    /// The way to their values, from the value of the subschema that has this keyword.
    pub path: Vec<Hop>,
    /// Each on one line.
    pub rules: Vec<String>,
    /// The subschema without its descriptions. What a rule sees depends on all of that, such as a member's `default`.
    pub meaning: Rc<str>,
    pub judge: Rc<dyn Fn(&Value) -> bool>,
}

#[derive(Clone, PartialEq, Eq)]
#[cfg_attr(not(feature = "cel"), expect(dead_code))]
pub(crate) enum Hop {
    Member(String),
    EachItem,
    EachMember,
}

impl CelRules {
    pub(super) fn hold_for(&self, value: &Value) -> bool {
        let mut values = vec![value];
        for hop in &self.path {
            let parts = values.into_iter().flat_map(|value| match (hop, value) {
                (Hop::Member(name), _) => Vec::from_iter(value.get(name)),
                (Hop::EachItem, Value::Array(items)) => items.iter().collect(),
                (Hop::EachMember, Value::Object(members)) => members.values().collect(),
                _ => Vec::new(),
            });
            values = parts.collect();
        }
        values.into_iter().all(|value| (self.judge)(value))
    }

    /// What goes before the rules in a description, such as `` `hosts/*`: ``.
    pub fn subject(&self) -> String {
        let hops = self.path.iter().map(|hop| if let Hop::Member(name) = hop { name } else { "*" });
        if self.path.is_empty() { String::new() } else { format!("`{}`: ", hops.collect::<Vec<_>>().join("/")) }
    }
}

impl PartialEq for CelRules {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path && self.meaning == other.meaning
    }
}

impl Eq for CelRules {}

impl Hash for CelRules {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.rules.hash(state);
    }
}
