//! Methods for every exact type. They are not at the crate's root, where a glob import would set them against a
//! program's own of the same names.

use std::borrow::Borrow;

use serde_json::Value;

use crate::check::validate;
use crate::error::Error;
use crate::number::ARBITRARY_PRECISION;
use crate::read::Exact;
use crate::types::nullable::Nullable;

/// More ways to read and write. Generated structs and enums need no import for them.
///
/// ```
/// use exactify_runtime::prelude::*;
/// use exactify_runtime::{List, serde_json::json};
///
/// let ports = List::<u16>::from_value(json!([80, 443]))?;
/// assert_eq!(ports.to_json_pretty()?, "[\n  80,\n  443\n]");
///
/// let errors = List::<u16>::errors("[-1, 80,\n true]");
/// assert_eq!(errors[0].to_string(), "/0: -1 is below the minimum 0 (line 1, column 2)");
/// assert_eq!(errors[1].to_string(), "/2: true is not of type integer (line 2, column 2)");
/// # Ok::<(), exactify_runtime::Error>(())
/// ```
pub trait Json: Exact {
    /// Reads a [`Value`], or a reference to one.
    ///
    /// # Errors
    ///
    /// If the schema does not accept it.
    fn from_value(value: impl Borrow<Value>) -> Result<Self, Error> {
        if ARBITRARY_PRECISION {
            validate(value.borrow())?;
        }
        crate::read::tolerant::from_data(value.borrow())
    }

    /// Writes a [`Value`].
    ///
    /// # Errors
    ///
    /// If an edit to a public field has left a value that the schema does not accept, or if a number has more digits
    /// than a `Value` holds.
    fn to_value(&self) -> Result<Value, Error> {
        validate(self)?;
        crate::write::to_value(self, 0)
    }

    /// Writes JSON that is indented by two spaces, with no line end after it.
    ///
    /// # Errors
    ///
    /// If an edit to a public field has left a value that the schema does not accept.
    fn to_json_pretty(&self) -> Result<String, Error> {
        crate::write::text::to_json_pretty(self)
    }

    /// The faults of a JSON document in its order, each with its pointer and line, up to
    /// [`MAX_ERRORS`](crate::MAX_ERRORS). There are none if and only if the schema accepts it.
    ///
    /// A string or a number gives the first rule that it breaks, and a value that matches no branch of a union gives
    /// the faults of the closest. Nothing is looked for after the place where a text stops being JSON.
    fn errors(json: impl AsRef<[u8]>) -> Vec<Error> {
        crate::read::survey::errors::<Self>(json.as_ref())
    }

    /// Where a value that a tolerant type has read departs from its schema: what [`errors`](Self::errors) lists for its
    /// JSON, without the lines.
    fn departures(&self) -> Vec<Error> {
        crate::read::survey::departures(self)
    }
}

impl<T: Exact> Json for T {}

/// For a member that may be absent or null, where the difference does not matter.
///
/// ```
/// use exactify_runtime::Nullable;
/// use exactify_runtime::prelude::*;
///
/// let notes = [Some(Nullable::Value("paid")), Some(Nullable::Null), None];
/// assert_eq!(notes.each_ref().map(|note| note.non_null()), [Some(&"paid"), None, None]);
/// ```
pub trait OptionalNullable<T> {
    /// The value, unless it is absent or null.
    fn non_null(&self) -> Option<&T>;
}

impl<T> OptionalNullable<T> for Option<Nullable<T>> {
    fn non_null(&self) -> Option<&T> {
        self.as_ref()?.as_option()
    }
}

impl<T> OptionalNullable<T> for Option<Box<Nullable<T>>> {
    fn non_null(&self) -> Option<&T> {
        self.as_ref()?.as_option()
    }
}
