//! Reading. A type sees one [`Input`], whether it comes from JSON text, a serde stream or a [`Node`](crate::value::Node).
//!
//! Inputs are trait objects, so each reader is compiled once and not once for each deserializer.

pub(crate) mod best_fit;
pub(crate) mod buffer;
pub(crate) mod choice;
mod context;
mod exact;
pub(crate) mod fields;
pub(crate) mod input;
mod likely;
pub(crate) mod locate;
pub(crate) mod object;
pub(crate) mod reader;
pub(crate) mod stream;
mod strings_only;
pub(crate) mod survey;
pub(crate) mod text;
pub(crate) mod tolerant;
pub(crate) mod tree;

pub use self::context::Context;
pub use self::exact::Exact;
pub use self::input::{Input, Items, Members, Reader, Slot};
