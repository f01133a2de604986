//! Writing. Each level is checked as it is reached; a failure keeps no path, so a second walk finds the pointer.

pub(crate) mod serde;
pub(crate) mod text;
mod value;

pub(crate) use self::value::to_value;
