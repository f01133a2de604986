//! RFC 8785 canonical JSON and its SHA-256, for a generated type, a [`Value`](crate::Value) or any other `Serialize`.
//!
//! ```
//! use exactify_runtime::{canonical, serde_json::json};
//!
//! let arguments = json!({ "path": "/tmp/a", "limit": 10.0 });
//! assert_eq!(canonical::to_vec(&arguments)?, br#"{"limit":10,"path":"/tmp/a"}"#);
//! assert_eq!(canonical::digest(&arguments)?.to_base64url().len(), 43);
//! # Ok::<(), exactify_runtime::Error>(())
//! ```

use std::fmt;

use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde_core::Serialize;
use sha2::{Digest as _, Sha256};

use crate::error::{Error, Rule};
use crate::number::Num;
use crate::value::preview::error_about;
use crate::value::{Data, View};
use crate::{capture, check, write};

/// The canonical bytes of `value`.
///
/// # Errors
///
/// If `value` is not valid, or is not JSON, as with NaN or two members of one name.
///
/// Also if it has a number whose bytes another integer could share. The scheme writes each number as the shortest
/// digits of a 64-bit float, so these are refused:
///
/// - any number that those digits would change, such as 9007199254740993 or 12345678901234567.89;
/// - a float beyond 64 bits and below 10^20 in size, which may be an integer that serde_json has rounded.
pub fn to_vec(value: &(impl Serialize + ?Sized)) -> Result<Vec<u8>, Error> {
    let value = capture::to_value(value)?;
    check::walk(&value, &check_number)?;
    // As a `Value` under `arbitrary_precision`, a number would reach the canonicalizer as text.
    serde_json_canonicalizer::to_vec(&Serialized(&value)).map_err(|error| Error::new(Rule::Custom, error))
}

/// The SHA-256 of the canonical bytes of `value`.
///
/// # Errors
///
/// As [`to_vec`].
pub fn digest(value: &(impl Serialize + ?Sized)) -> Result<Digest, Error> {
    to_vec(value).map(Digest::of_bytes)
}

struct Serialized<'a>(&'a dyn Data);

impl Serialize for Serialized<'_> {
    fn serialize<S: serde_core::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        write::serde::serialize(self.0, serializer)
    }
}

fn check_number(view: View<'_>) -> Result<(), Error> {
    let View::Number(number) = view else { return Ok(()) };
    let float = number.to_f64();
    // Both are needed: 2^60 is a float, but is written with other digits; those digits are not that float.
    let is_kept = |integer: i128| Num::Float(float) == number && float.to_string() == integer.to_string();
    let is_beyond_64_bits = float <= i64::MIN as f64 || float >= u64::MAX as f64;
    let complaint = match number.written_integer() {
        None if number.beyond_float().is_some() => "has more digits than RFC 8785 can hold: put it in a string",
        Some(integer) if integer.unsigned_abs() > 1 << 53 && !is_kept(integer) => {
            "is an integer that RFC 8785 cannot hold exactly"
        }
        None if is_beyond_64_bits && float.abs() < 1e20 => {
            "may be a rounded integer beyond 64 bits, which RFC 8785 cannot hold exactly"
        }
        _ => return Ok(()),
    };
    Err(error_about(&number, Rule::NumberRange, complaint))
}

/// A SHA-256 digest. It displays as lower-case hex.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Digest([u8; 32]);

impl Digest {
    /// The digest of raw bytes, such as a file's.
    pub fn of_bytes(bytes: impl AsRef<[u8]>) -> Self {
        Self(Sha256::digest(bytes).into())
    }

    /// The 32 bytes.
    pub const fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }

    /// 64 lower-case hex digits.
    pub fn to_hex(&self) -> String {
        self.to_string()
    }

    /// 43 characters of base64url, with no padding.
    pub fn to_base64url(&self) -> String {
        URL_SAFE_NO_PAD.encode(self.0)
    }
}

impl From<[u8; 32]> for Digest {
    fn from(bytes: [u8; 32]) -> Self {
        Self(bytes)
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

impl fmt::Debug for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Digest({self})")
    }
}
