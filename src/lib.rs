//! Exact types for five formats in which AI agents record what they were allowed to do and what they did.
//!
//! A type accepts a document if and only if its schema does, writes it back without loss, and never writes an
//! invalid one. Each format is a cargo feature, on by default, and each of its versions is a module:
//!
//! | Module | Root type | Format |
//! | --- | --- | --- |
//! | `govp::v0_1` | `AgentClaims` | GOVP Agent Claims |
//! | `openreceipt::v1` | `Receipt` | A11 OpenReceipt |
//! | `haltere::v0_1` | `Receipt` | Haltere operation receipt |
//! | `trust_graduation::v0_1` | `EvidenceRow` | Trust Graduation evidence row |
//! | `sap::v2026_10_21` | `Envelope` | Sustainable AI Protocol envelope |
//!
//! [`Evidence`] is a document of any of them, and [`LogReader`] reads JSON Lines of those. [`Evidence::to`] converts
//! one to a later version of its format, such as the module `latest` has.
//!
//! Parsing checks what a schema's keywords say. It does not check what a schema says only in prose, nor that a
//! record is true. The `audit` feature checks the first, and each module's page says what nothing can check.
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `canonical` | `canonical`: RFC 8785 bytes and their SHA-256, for any `Serialize` value |
//! | `signing` | `digest`, `sign` and `verify` on an OpenReceipt, and `digest` and `verify` on [`Evidence`] |
//! | `audit` | `audit`: the publishers' rules on one record and across a log. It turns on `signing` and every format |
//! | `cli` | The command `agent-evidence` |
//! | `schemars` | `JsonSchema` for every type |
//! | `jiff`, `chrono`, `uuid` | `TryFrom` both ways, and their types as values for builders |

#![warn(missing_docs)]

include!("../generated/mod.rs");

#[cfg(feature = "audit")]
pub mod audit;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(all(feature = "canonical", any(feature = "govp", feature = "openreceipt")))]
mod digests;
mod evidence;
mod log;
#[cfg(feature = "signing")]
mod signing;

#[cfg(all(doctest, feature = "signing", feature = "jiff", feature = "schemars"))]
#[doc = include_str!("../docs/agent-evidence.md")]
struct Manual;

#[cfg(all(doctest, feature = "audit"))]
#[doc = include_str!("../docs/audit.md")]
struct AuditManual;

#[cfg(feature = "signing")]
pub use ed25519_dalek;
pub use evidence::{ConversionError, Evidence, EvidenceError, Format, Version};
#[cfg(feature = "canonical")]
pub use exactify_runtime::canonical;
pub use exactify_runtime::{
    self as runtime, Checked, Date, DateTime, Error, List, Map, Null, Nullable, Number, Rule, Text, UInt, UniqueList,
    Uuid, Value, serde_json,
};
pub use log::{LogError, LogErrorKind, LogReader, Record};
#[cfg(feature = "signing")]
pub use signing::VerifyError;
