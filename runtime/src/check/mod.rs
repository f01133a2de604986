//! The keywords, judged on a view of the typed value.

pub(crate) mod arrays;
mod constraint;
pub(crate) mod faults;
mod instance;
mod keywords;
pub(crate) mod messages;
pub(crate) mod strings;
mod walk;

pub use self::constraint::{AcceptsEmpty, Constraint};
pub(crate) use self::constraint::{check_constraint, may_meet};
pub use self::instance::{Check, Evaluated, Instance, Verdict};
pub(crate) use self::instance::{check, check_all};
pub use self::walk::validate;
pub(crate) use self::walk::{valid, walk};
