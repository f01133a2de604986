//! OpenReceipt's hashing and signing, as `x_a11.canonicalization` in its schema describes them.

use std::fmt;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use ed25519_dalek::{Signature, Signer as _, SigningKey, VerifyingKey};
use exactify_runtime::Error;
use exactify_runtime::canonical::{self, Digest};

use crate::{Evidence, Format, openreceipt};

/// Why a receipt's signature is not accepted.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum VerifyError {
    /// The receipt has no `signature`.
    Unsigned,
    /// Its `public_key` or `signature` is not padded Base64 of 32 or of 64 bytes.
    Malformed,
    /// It names a key other than the trusted one.
    OtherKey,
    /// It names the trusted key, but that key did not sign this content.
    BadSignature,
    /// The receipt has no canonical form, so nobody can have signed it.
    NotCanonical(Error),
    /// The record is of this format, which has no signatures.
    OtherFormat(Format),
}

/// An OpenReceipt of any version.
pub(crate) trait Signable {
    /// The Base64 key that its signature names, if it has a signature.
    #[cfg(feature = "audit")]
    fn named_key(&self) -> Option<&str>;
    fn digest(&self) -> Result<Digest, Error>;
    fn verify(&self, trusted: &VerifyingKey) -> Result<(), VerifyError>;
    /// The JSON of a signed copy, in the same version.
    #[cfg(feature = "cli")]
    fn signed_json(&self, key: &SigningKey) -> Result<String, Error>;
}

for_each_version!(openreceipt {
    use version::Receipt;

    /// Hashing and signing, all over the receipt without its `signature`.
    impl Receipt {
        /// The bytes that Ed25519 signs: the RFC 8785 form of the receipt without its `signature`.
        ///
        /// # Errors
        ///
        /// If `content_bytes` is an integer that RFC 8785 cannot hold exactly, which takes more than 2^53.
        pub fn bytes_to_sign(&self) -> Result<Vec<u8>, Error> {
            canonical::to_vec(&Self { signature: None, ..self.clone() })
        }

        /// The SHA-256 of [`bytes_to_sign`](Self::bytes_to_sign), which signing does not change.
        pub fn digest(&self) -> Result<Digest, Error> {
            self.bytes_to_sign().map(Digest::of_bytes)
        }

        /// Signs the receipt, in place of any signature that it has.
        pub fn sign(&mut self, key: &SigningKey) -> Result<(), Error> {
            self.set_signature(&key.verifying_key(), &key.sign(&self.bytes_to_sign()?))
        }

        /// Adds a signature over [`bytes_to_sign`](Self::bytes_to_sign) that was made elsewhere, if it verifies.
        pub fn attach_signature(&mut self, key: &VerifyingKey, signature: &Signature) -> Result<(), VerifyError> {
            self.check_signature(key, signature)?;
            self.set_signature(key, signature).map_err(|_| VerifyError::Malformed)
        }

        /// Checks that `trusted` signed this receipt.
        ///
        /// The key has to come from you: anyone can sign a receipt with a key of their own and put that in it.
        pub fn verify(&self, trusted: &VerifyingKey) -> Result<(), VerifyError> {
            let stored = self.signature.as_ref().ok_or(VerifyError::Unsigned)?;
            let (key, signature) = (decode(&stored.public_key)?, Signature::from_bytes(&decode(&stored.signature)?));
            if key != trusted.to_bytes() {
                return Err(VerifyError::OtherKey);
            }
            self.check_signature(trusted, &signature)
        }

        fn check_signature(&self, key: &VerifyingKey, signature: &Signature) -> Result<(), VerifyError> {
            let bytes = self.bytes_to_sign().map_err(VerifyError::NotCanonical)?;
            // The strict check refuses weak keys, for which one signature fits many messages.
            key.verify_strict(&bytes, signature).map_err(|_| VerifyError::BadSignature)
        }

        fn set_signature(&mut self, key: &VerifyingKey, signature: &Signature) -> Result<(), Error> {
            let builder =
                version::Signature::builder().public_key(STANDARD.encode(key)).signature(STANDARD.encode(signature.to_bytes()));
            self.signature = Some(builder.build()?);
            Ok(())
        }
    }

    impl Signable for Receipt {
        #[cfg(feature = "audit")]
        fn named_key(&self) -> Option<&str> {
            Some(&self.signature.as_ref()?.public_key)
        }

        fn digest(&self) -> Result<Digest, Error> {
            self.digest()
        }

        fn verify(&self, trusted: &VerifyingKey) -> Result<(), VerifyError> {
            self.verify(trusted)
        }

        #[cfg(feature = "cli")]
        fn signed_json(&self, key: &SigningKey) -> Result<String, Error> {
            let mut copy = self.clone();
            copy.sign(key)?;
            copy.to_json()
        }
    }
});

macro_rules! signable {
    ($($(#[$gate:meta])* $label:ident $names:tt = $format:ident::$version:ident::$root:ident,)*) => {
        /// The receipt that `evidence` is, if it is an OpenReceipt.
        pub(crate) fn signable(evidence: &Evidence) -> Option<&dyn Signable> {
            match evidence {
                $($(#[$gate])* Evidence::$label(_document) => signable!($format _document),)*
            }
        }
    };
    (openreceipt $receipt:ident) => { Some($receipt) };
    ($format:ident $document:ident) => { None };
}

with_root_types!(signable);

/// Hashing and verifying, over the record in the version that it was written in.
///
/// ```
/// use agent_evidence::ed25519_dalek::SigningKey;
/// use agent_evidence::openreceipt::v1::{Decision, Reader, Receipt, Subject, SubjectType};
/// use agent_evidence::{Evidence, VerifyError, canonical::Digest};
///
/// let key = SigningKey::from_bytes(&[7; 32]); // a real one comes from your key store
/// let mut receipt = Receipt::builder()
///     .subject(Subject::builder().type_(SubjectType::Document).content_sha256(Digest::of_bytes("Q3").to_hex()))
///     .reader(Reader::builder().agent("gateway"))
///     .decision(Decision::Allow)
///     .issued_at("2026-03-04T05:06:07Z")
///     .build()?;
/// receipt.sign(&key)?;
/// receipt.verify(&key.verifying_key())?;
///
/// receipt.decision = Decision::Deny;
/// assert_eq!(Evidence::from(receipt).verify(&key.verifying_key()), Err(VerifyError::BadSignature));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
impl Evidence {
    /// The SHA-256 of the RFC 8785 form of the record. That of an OpenReceipt leaves out its `signature`.
    ///
    /// # Errors
    ///
    /// If the record has a number that RFC 8785 cannot hold exactly.
    pub fn digest(&self) -> Result<Digest, Error> {
        signable(self).map_or_else(|| canonical::digest(self), Signable::digest)
    }

    /// Checks that `trusted` signed this record, which has to be an OpenReceipt of any version.
    pub fn verify(&self, trusted: &VerifyingKey) -> Result<(), VerifyError> {
        signable(self).ok_or(VerifyError::OtherFormat(self.format()))?.verify(trusted)
    }
}

pub(crate) fn decode<const N: usize>(text: &str) -> Result<[u8; N], VerifyError> {
    STANDARD.decode(text).ok().and_then(|bytes| bytes.try_into().ok()).ok_or(VerifyError::Malformed)
}

impl fmt::Display for VerifyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unsigned => f.write_str("the receipt is not signed"),
            Self::Malformed => f.write_str("the receipt's key or signature is not Base64 of the right length"),
            Self::OtherKey => f.write_str("the receipt names another key than the trusted one"),
            Self::BadSignature => f.write_str("the signature does not match the receipt"),
            Self::NotCanonical(error) => write!(f, "the receipt has no canonical form: {error}"),
            Self::OtherFormat(format) => write!(f, "the record is {format}, and only an OpenReceipt is signed"),
        }
    }
}

impl std::error::Error for VerifyError {}
