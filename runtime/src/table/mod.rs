//! The macros that turn a generated type's table into its reader, writer and builder, and all that they expand to.
//!
//! What the macros write is `#[inline]`, so that only what a program uses is compiled to machine code.

mod builder;
mod cases;
mod common;
mod enums;
pub mod foreign;
mod methods;
mod newtype;
pub mod open_enum;
mod record;
pub mod row;
mod rules;
mod scalar;
mod tuple;
mod union;
pub(crate) mod variants;

#[cfg(feature = "chrono")]
pub use chrono;
#[cfg(feature = "jiff")]
pub use jiff;
#[cfg(feature = "schemars")]
pub use schemars;
pub use serde_core as serde;
#[cfg(feature = "uuid")]
pub use uuid;

pub use crate::build::{
    Boolean, Buildable, Builder, Extra, Field, FromPlain, Numeric, PlainNumber, PlainText, Textual, Via, Whole,
};
pub use crate::check::{check, depends, passes};
pub use crate::ecosystem::FromText;
pub use crate::layout::{Recorder, in_layout};
pub use crate::overlap::reads_back;
pub use crate::pattern::{Matcher, expect_match};
pub use crate::read::cases::{Cases, Tag, read_cases};
pub use crate::read::enums::{
    OpenEnum, StringEnum, ValueEnum, index_of, read_open_enum, read_string_enum, read_value_enum,
};
pub use crate::read::facet::once_each;
pub use crate::read::fields::{Fields, Spill, Unknown, Unplaced};
pub use crate::read::likely::BranchTable;
pub use crate::read::map_builder::MapBuilder;
pub use crate::read::names::Names;
pub use crate::read::outline::{Candidate, Outline, Strings, Surface};
pub use crate::read::place::{filled, overwrite};
pub use crate::read::scalar::{PlainScalar, parse_scalar};
pub use crate::read::stream::deserialize;
pub use crate::read::survey::{survey_object, survey_tuple};
pub use crate::read::text::from_json;
pub use crate::read::tree::Replay;
pub use crate::read::union::{Branch, Dispatch, read_keyed, read_union};
pub use crate::read::{Input, Items, Members, Reader, missing};
pub use crate::schemas::{SchemaKey, Schemas};
pub use crate::validate::{Declared, check_deep, no_gaps, of_kind, validate, within};
pub use crate::view::{Array, Data, Flow, Kinds, Literal, Object, Sink, View, put_map, put_member};
pub use crate::write::display_scalar;
pub use crate::write::serde::serialize;
pub use crate::write::text::to_json;
