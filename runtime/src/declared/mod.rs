//! What each kind of generated type does. The type says what it is, and the driver of its kind does the rest.

pub(crate) mod builder;
pub(crate) mod cases;
pub(crate) mod driver;
pub(crate) mod enums;
mod pending;
pub(crate) mod record;
pub(crate) mod tuple;
pub(crate) mod union;
pub(crate) mod visitor;
pub(crate) mod wrapper;
