//! Methods for every exact type. They are not at the crate's root, where a glob import would set them against a
//! program's own of the same names.

use std::borrow::Borrow;

use serde_json::Value;

use crate::check::validate;
use crate::declared::builder::StructBuilder;
use crate::error::Error;
use crate::number::ARBITRARY_PRECISION;
use crate::patch;
use crate::read::Exact;
use crate::read::tree::convert;
use crate::types::nullable::Nullable;
use crate::value::Node;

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

    /// The JSON merge patch (RFC 7396) that makes `new` of this. Between equal objects it is `{}`.
    ///
    /// ```
    /// use exactify_runtime::prelude::*;
    /// use exactify_runtime::{Map, serde_json::json};
    ///
    /// let old = Map::<u8>::from_value(json!({ "a": 1, "b": 2 }))?;
    /// let new = old.merge_patched(&json!({ "a": null, "c": 3 }))?;
    /// assert_eq!(old.merge_patch_to(&new)?, json!({ "c": 3, "a": null }));
    /// assert_eq!(old.merge_patched(&json!({ "b": 300 })).unwrap_err().pointer(), "/b");
    /// # Ok::<(), exactify_runtime::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`to_value`](Self::to_value) of `new`, or if a member has become null, which such a patch cannot say.
    fn merge_patch_to(&self, new: &Self) -> Result<Value, Error> {
        validate(new)?;
        crate::write::to_value(&patch::between(Some(&Node::of(self, 0)?), &Node::of(new, 0)?)?, 0)
    }

    /// What a JSON merge patch makes of this.
    ///
    /// # Errors
    ///
    /// If the schema does not accept the result.
    fn merge_patched(&self, patch: &Value) -> Result<Self, Error> {
        validate(patch)?;
        convert(&patch::apply(Some(&Node::of(self, 0)?), &Node::of(patch, 0)?))
    }
}

impl<T: Exact> Json for T {}

/// For a builder of a patch or of a server-side apply, which leaves the other members to others.
pub trait Partial: StructBuilder + Sized {
    /// The JSON of what was set, and of the constants. Neither it nor a builder that it was given has to be complete.
    ///
    /// # Errors
    ///
    /// If a value that was set is not valid. The rules of a whole object are not checked, nor CEL rules around one.
    fn build_partial(self) -> Result<Value, Error> {
        crate::declared::builder::build_partial(self)
    }
}

impl<B: StructBuilder> Partial for B {}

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
