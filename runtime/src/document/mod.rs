//! A file that is edited through its type, and written back with every other byte in place.

mod edit;
mod pairing;
mod source;
mod style;

use std::ops::{Deref, DerefMut};

use self::source::Source;
use crate::check::validate;
use crate::error::{Error, Rule};
use crate::read::Exact;
use crate::read::text::from_json;
use crate::value::Node;
use crate::value::equal;

/// A `T` together with the text that it was read from. It dereferences to the `T`.
///
/// Writing it changes only what was edited. Order, spelling, indentation, line ends, a byte-order mark and comments all
/// stay, and what is new follows the style of the rest.
///
/// ```
/// use exactify_runtime::{Document, List};
///
/// let mut ports = Document::<List<u64>>::parse("[\n  80, // plain\n  4.43e2\n]\n")?;
/// ports.try_push(8080)?;
/// assert_eq!(ports.to_json()?, "[\n  80, // plain\n  4.43e2,\n  8080\n]\n");
/// # Ok::<(), exactify_runtime::Error>(())
/// ```
#[derive(Clone)]
pub struct Document<T> {
    value: T,
    text: String,
}

impl<T: Exact> Document<T> {
    /// Reads a string or UTF-8 bytes. Besides JSON it takes comments, and a comma after the last member or item.
    ///
    /// # Errors
    ///
    /// As `from_json`, with the line and column in this text.
    pub fn parse(text: impl AsRef<[u8]>) -> Result<Self, Error> {
        let bytes = text.as_ref();
        let Ok(text) = std::str::from_utf8(bytes) else {
            // The reader names the cause.
            return from_json(bytes).map(|value| Self { value, text: String::new() });
        };
        Ok(Self { value: from_json(Source::new(text).plain_json().as_bytes())?, text: text.to_owned() })
    }

    /// The text that was read, with the changes that have been made to the value since.
    ///
    /// No member moves. A new one goes last in its object, or where it was put in an `OrderedMap`. An item that moves
    /// takes its comments along. A member or item that is removed takes those on its own line with it.
    ///
    /// # Errors
    ///
    /// If an edit has left a value that the schema does not accept.
    pub fn to_json(&self) -> Result<String, Error> {
        validate(&self.value)?;
        let text = edit::rewrite(&Source::new(&self.text), &self.value)?;
        // The caller is about to save this over a person's file.
        match from_json::<Node>(Source::new(&text).plain_json().as_bytes()) {
            Ok(written) if equal(&written, &self.value) => Ok(text),
            _ => Err(Error::new(
                Rule::Syntax,
                "the edit cannot be made in this layout: write the value with `into_inner`",
            )),
        }
    }
}

impl<T> Document<T> {
    /// The value, without its text.
    pub fn into_inner(self) -> T {
        self.value
    }
}

/// Without the text, which may hold a secret that the value hides.
impl<T: std::fmt::Debug> std::fmt::Debug for Document<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Document").field(&self.value).finish()
    }
}

impl<T> Deref for Document<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Document<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

impl<T: Exact> std::str::FromStr for Document<T> {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text)
    }
}
