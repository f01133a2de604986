//! The table from which each generated type gets its `JsonSchema`. It is empty unless the `schemars` feature is on.

#[cfg(any(feature = "schemars", feature = "cel"))]
pub(crate) mod embedded;
pub(crate) mod entry;
#[cfg(feature = "schemars")]
mod table;

#[cfg(feature = "schemars")]
pub use self::table::{Schemas, last_name};

/// An entry of a table, if there is one.
pub type SchemaKey = Option<(&'static Schemas, &'static str)>;

/// A table that holds nothing.
#[cfg(not(feature = "schemars"))]
pub struct Schemas;
