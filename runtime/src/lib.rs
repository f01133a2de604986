//! Runtime support for the types that `exactify` generates from JSON Schema.
//!
//! The types here hold a schema's rules as invariants: a [`Text<1, 64>`](Text) is never empty and a
//! [`List<T, 0, 20>`](List) never has 21 items. They dereference, compare and display like the value inside.
//!
//! ```
//! use exactify_runtime::{List, Rule, Text};
//!
//! let mut tags = List::<Text<1, 8>, 0, 2>::from_json(r#"["draft"]"#)?;
//! tags.try_push("signed")?;
//! assert_eq!(tags[1], "signed");
//!
//! let error = tags.try_push("archived").unwrap_err();
//! assert_eq!(error.rule(), Rule::MaxItems);
//! # Ok::<(), exactify_runtime::Error>(())
//! ```
//!
//! A generated module names the cargo features that it needs in its header.

mod build;
mod by_address;
#[cfg(feature = "canonical")]
pub mod canonical;
mod capture;
#[cfg(feature = "cel")]
#[doc(hidden)]
mod cel;
#[doc(hidden)]
mod check;
#[doc(hidden)]
mod conversion;
#[doc(hidden)]
mod declared;
#[cfg(feature = "document")]
mod document;
mod ecosystem;
mod error;
#[cfg(feature = "fallback")]
pub mod fallback;
pub mod format;
mod hash;
#[doc(hidden)]
mod kubernetes;
mod number;
#[cfg(feature = "http")]
#[doc(hidden)]
mod operation;
mod patch;
mod pattern;
pub mod prelude;
#[doc(hidden)]
mod read;
mod schemas;
#[doc(hidden)]
mod shape;
mod types;
#[doc(hidden)]
mod value;
mod write;

#[doc(hidden)]
#[path = "private/mod.rs"]
pub mod __private;

pub use build::{IntoField, IntoOptionalField};
pub use check::Constraint;
#[cfg(feature = "document")]
pub use document::Document;
pub use error::{Error, Rule};
#[cfg(feature = "http")]
pub use http;
#[cfg(feature = "indexmap")]
pub use indexmap;
#[cfg(feature = "http")]
pub use operation::{Fault, HttpError, Items, Operation, OperationResponse, Place};
pub use read::Exact;
pub use serde_json::{self, Value};
#[cfg(feature = "http")]
pub use types::binary::Binary;
pub use types::checked::Checked;
pub use types::custom::Custom;
pub use types::expected::Expected;
pub use types::integer::{Int, Integer, NoFraction, UInt};
pub use types::list::{List, UniqueList};
pub use types::loose::Loose;
pub use types::nullable::{Never, Null, Nullable};
pub use types::number::Number;
#[cfg(feature = "indexmap")]
pub use types::ordered_map::OrderedMap;
pub use types::text::{Date, DateTime, Formatted, Matching, Text, Time, Uuid};
pub use types::unfit::Unfit;

/// The members of a JSON object, by name.
pub type Map<V = Value> = std::collections::BTreeMap<String, V>;

/// The upper bound of a [`Text`] or [`List`] that has none.
pub const UNBOUNDED: usize = usize::MAX;

/// How many arrays and objects may enclose one another in a document that is read or written.
///
/// This is also the most that `serde_json` parses.
pub const MAX_DEPTH: usize = 127;

/// The most faults that [`errors`](prelude::Json::errors) lists for one document.
pub const MAX_ERRORS: usize = 100;
