//! What generated code and the generator call. Not part of the API.

pub mod generated;
mod macros;

/// What a conversion between versions is made of. The generator follows the same tables for its proof.
pub mod conversion {
    pub use crate::conversion::*;
}

/// The CEL rules of a CRD. The generator checks their types, and judges defaults and samples by them.
#[cfg(feature = "cel")]
pub mod cel {
    pub use ::cel as library;

    pub use crate::cel::*;
}

/// Where modules of 0.1 look for their macros. Each of them calls this one, and so stops with its advice.
pub mod v1 {
    pub use crate::__regenerate as schemas;
}
pub use self::v1 as v2;

/// Shared with the generator of the same version, so that both judge values alike.
pub mod generator {
    pub use serde_core as serde;

    pub use super::macros::guards::INTERFACE;
    pub use crate::error::escape_segment;
    pub use crate::number::Num;
    #[cfg(feature = "backtracking")]
    pub use crate::pattern::ecma;
    #[cfg(feature = "regex")]
    pub use crate::pattern::linear_regex;
    pub use crate::read::locate::{line_and_column, parts, start};
    pub use crate::read::text::{from_json, from_json_by_serde};
    pub use crate::schemas::entry::{Holds, REFERENCE, holds, subschema, subschemas};
    pub use crate::shape::Kinds;
    pub use crate::value::untyped::untyped_parts;
    pub use crate::value::{ByValue, Data, View, equal, first_repeat};
    pub use crate::write::text::to_json;
}
