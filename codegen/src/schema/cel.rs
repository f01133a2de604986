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
    pub origin: Origin,
    /// Each on one line.
    pub rules: Vec<String>,
    /// The subschema without its descriptions. What a rule sees depends on all of that, such as a member's `default`.
    pub meaning: Rc<str>,
    pub judge: Rc<dyn Fn(&Value) -> bool>,
}

impl PartialEq for CelRules {
    fn eq(&self, other: &Self) -> bool {
        self.meaning == other.meaning
    }
}

impl Eq for CelRules {}

impl Hash for CelRules {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.rules.hash(state);
    }
}
