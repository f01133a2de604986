//! The trait of every type that can be read.

use super::context::Context;
use super::input::Input;
use crate::error::Error;
use crate::shape::Shape;
use crate::value::Data;

/// A type that reads exactly the JSON that its schema accepts, and writes it back without loss. One that was generated
/// with `--tolerant` reads more.
///
/// Every generated type has this trait. Use it as a bound; its methods are not part of the API.
pub trait Exact: Data + serde_core::Serialize + Sized + 'static {
    /// What lets a union rule the type out without reading it.
    #[doc(hidden)]
    const SHAPE: Shape = Shape::ANY;

    /// The names of the members that hold a password, in any type of its file.
    #[doc(hidden)]
    const SECRET_KEYS: &'static [&'static str] = &[];

    /// Whether a document that the schema refuses is read again, tolerantly.
    #[doc(hidden)]
    const IS_TOLERANT: bool = false;

    /// Consumes the whole of `input`, or fails.
    #[doc(hidden)]
    fn read(input: Input<'_>, cx: &mut Context) -> Result<Self, Error>;

    /// A value that owns no memory, for a type that is faster to [`read_into`](Self::read_into) than to move.
    #[doc(hidden)]
    const BLANK: Option<fn() -> Self> = None;

    /// `blank` has to be a fresh [`BLANK`](Self::BLANK), and after a failure it may be partly filled. It is not `self`,
    /// so that this hides no method of a user's.
    #[doc(hidden)]
    fn read_into(blank: &mut Self, input: Input<'_>, cx: &mut Context) -> Result<(), Error> {
        Self::read(input, cx).map(|value| *blank = value)
    }
}
