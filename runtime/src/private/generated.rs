//! All that generated code names besides the API. It imports this module as `_rt`, and so do the macros.

use std::fmt;

#[cfg(feature = "chrono")]
pub use chrono;
#[cfg(feature = "jiff")]
pub use jiff;
#[cfg(feature = "schemars")]
pub use schemars;
pub use serde_core::{Deserialize, Deserializer, Serialize, Serializer};
#[cfg(feature = "uuid")]
pub use uuid;

pub use super::macros::foreign::*;
pub use super::macros::guards::*;
pub use crate::build::{Boolean, FromPlain, Numeric, PlainScalar, PlainText, Textual, Via, parse_scalar};
#[cfg(feature = "cel")]
pub use crate::cel::{Cel, validate_transition};
pub use crate::check::{AcceptsEmpty, Check, Evaluated, Instance, Verdict};
pub use crate::declared::builder::*;
pub use crate::declared::cases::*;
pub use crate::declared::driver::Declared;
pub use crate::declared::enums::*;
pub use crate::declared::record::*;
pub use crate::declared::tuple::*;
pub use crate::declared::union::*;
pub use crate::declared::visitor::*;
pub use crate::declared::wrapper::AsNewtype;
pub use crate::ecosystem::FromText;
pub use crate::error::Error;
pub use crate::kubernetes::{definition, from_core_type, to_core_type};
pub use crate::number::PlainNumber;
#[cfg(feature = "backtracking")]
pub use crate::pattern::Backtracking;
#[cfg(feature = "regex")]
pub use crate::pattern::Linear;
pub use crate::pattern::{Match, Patterns, all_bytes, walk};
pub use crate::prelude::Json;
pub use crate::read::choice::no_branch;
pub use crate::read::stream::deserialize;
pub use crate::read::tolerant::expect_valid;
pub use crate::read::tree::default_value;
pub use crate::read::{Context, Input};
#[cfg(feature = "schemars")]
pub use crate::schemas::last_name;
pub use crate::schemas::{SchemaKey, Schemas};
pub use crate::shape::Literal::{Array, Bool, Float, Int, Null, Object, Str};
pub use crate::shape::{Case, Constants, Kinds, Literal, Record, Undeclared, Union};
pub use crate::value::{Data, Flow};
pub use crate::write::serde::serialize;
pub use crate::write::text::{display_scalar, to_json};
pub use crate::{
    __as_variant as as_variant, __blank_record as blank_record, __boolean as boolean, __borrows_str as borrows_str,
    __compares_with as compares_with, __core_types as core_types, __debug_by_index as debug_by_index,
    __declared as declared, __displays as displays, __from_structs as from_structs, __from_variants as from_variants,
    __interface as interface, __is_variant as is_variant, __listed_from as listed_from, __listing as listing,
    __made_from as made_from, __methods as methods, __newtypes as newtypes, __numeric as numeric,
    __open_integers as open_integers, __open_strings as open_strings, __operations as operations, __ordinal as ordinal,
    __other_variant as other_variant, __parsed as parsed, __plain_new as plain_new, __read_from as read_from,
    __record as record, __scalar as scalar, __schemas as schemas, __stands_for as stands_for, __strings as strings,
    __takes_plain as takes_plain, __textual as textual, __tolerant as tolerant, __tolerant_record as tolerant_record,
    __tolerant_strings as tolerant_strings, __tolerant_values as tolerant_values, __union as union, __values as values,
};

/// Takes the text as a method does, so that each type's method is one call.
#[inline]
pub fn read_json<T: crate::Exact>(json: impl AsRef<[u8]>) -> Result<T> {
    crate::read::text::from_json(json.as_ref())
}

pub type Result<T> = std::result::Result<T, Error>;
pub type Formatter<'f> = fmt::Formatter<'f>;

/// What descriptors are made of. They are imported by name, since no type is called as a function is.
pub mod describe {
    pub use crate::declared::cases::cases;
    pub use crate::declared::union::holding;
    pub use crate::read::reader::shape;
    pub use crate::shape::{
        alternatives, anything, case, closed, constant, expected, facet, forbidden, keyed, open, optional, required,
        unit,
    };
}

/// What the descriptors of operations are made of.
#[cfg(feature = "http")]
pub mod wire {
    pub use crate::operation::descriptor::*;
    pub use crate::operation::request::{Routed, find, route_to};
    pub use crate::operation::response::{Received, Replies, Sending};
}

/// The macros of the module `builder`, which imports them by name. A user's macro of the same name would clash, so
/// each starts with `_`.
pub mod setters {
    pub use crate::{
        __builder as _builder, __entry as _entry, __nullable as _nullable, __optional as _optional,
        __required as _required, __rest as _rest, __variant as _variant,
    };
}
