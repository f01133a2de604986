//! Generates Rust types from JSON Schema. The types are exact: they accept a document if and only if the schema
//! does, and they write it back without loss.
//!
//! In `build.rs`, with `exactify` as a build dependency (its default features off) and `exactify-runtime` as a
//! normal one:
//!
//! ```no_run
//! fn main() -> Result<(), exactify::Error> {
//!     exactify::compile("schemas/order.schema.json")
//! }
//! ```
//!
//! Then `include!(concat!(env!("OUT_DIR"), "/order.rs"));` in a module of the crate. [`Config`] has the options.

#![warn(missing_docs)]

mod check_options;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod config;
#[cfg(feature = "cli")]
mod conversion;
mod declare;
mod document;
#[cfg(feature = "cli")]
mod drift;
mod emit;
mod error;
#[cfg(feature = "cli")]
mod explain;
#[cfg(feature = "cli")]
mod fit;
mod generate;
#[cfg(feature = "harness")]
#[doc(hidden)]
pub mod harness;
mod load;
mod lower;
#[doc(hidden)]
pub mod outline;
mod output;
mod overlay;
mod pattern;
mod plan;
mod print;
#[cfg(feature = "cli")]
mod project;
mod retired;
#[cfg(feature = "harness")]
mod sample;
mod schema;
mod solve;
mod syntax;

pub use config::{Config, Direction, Draft, Formats};
pub use error::{Error, Problem};
pub use generate::{Generated, compile};
