//! The CEL rules of a CRD, judged as the API server of Kubernetes 1.34 judges them. The `cel` crate evaluates them.
//!
//! A module's [`Cel`] finds the subschemas that have rules in its embedded schema, and reads each as a [`Structure`].
//! By that, [`values`] makes of a typed value what the server would show a rule.

mod collections;
mod expression;
mod judge;
mod library;
mod names;
mod prepare;
mod rule;
mod structure;
mod table;
mod transition;
mod values;

pub use self::collections::unescape;
pub use self::expression::Expression;
pub use self::judge::judge;
pub use self::library::environment;
pub use self::names::*;
pub use self::rule::{CelRule, LazyExpression, field_path};
pub use self::structure::{CEL_RULES, CelType, Structure};
pub use self::table::Cel;
pub use self::transition::validate_transition;
