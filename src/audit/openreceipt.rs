//! OpenReceipt's signatures.

use ed25519_dalek::VerifyingKey;

use super::memory::Memory;
use super::seen::Seen;
use super::{Finding, Location, RuleId, Signatures, quoted};
use crate::canonical::Digest;
use crate::openreceipt::v1::{Receipt, Signature};
use crate::signing::decode;
use crate::{Format, Value};

/// The trusted keys, and the signed receipts so far.
#[derive(Debug, Default)]
pub(super) struct Verifier {
    trusted: Vec<VerifyingKey>,
    verified: Seen<Location>,
    /// Kept apart, lest a stranger's copy make the real receipt look like a repeat.
    unverified: Seen<Location>,
}

impl Verifier {
    pub fn trust(&mut self, key: VerifyingKey) {
        self.trusted.push(key);
    }

    pub fn check(
        &mut self,
        receipt: &Receipt,
        at: Location,
        counts: &mut Signatures,
        memory: &mut Memory,
        found: &mut Vec<Finding>,
    ) {
        let Some(signature) = &receipt.signature else {
            counts.unsigned += 1;
            if !self.trusted.is_empty() {
                let message = "the receipt is not signed, so no trusted key vouches for it";
                found.push(Finding::new(RuleId::OpenreceiptUnsigned, at, "/signature", message));
            }
            return;
        };
        let is_trusted = named_key(signature).is_some_and(|named| self.trusted.contains(&named));
        match signed_content(receipt, signature, at) {
            Ok(content) => {
                let (seen, count) = if is_trusted {
                    (&mut self.verified, &mut counts.verified)
                } else {
                    (&mut self.unverified, &mut counts.unverified)
                };
                if let Some(first) = seen.earlier(content, at, memory) {
                    counts.duplicate += 1;
                    let message = "this signed receipt repeats an earlier one, and is not counted again";
                    found.push(Finding::new(RuleId::OpenreceiptDuplicate, at, "", message).and(first));
                } else {
                    *count += 1;
                }
            }
            Err(finding) => {
                counts.broken += 1;
                found.push(finding);
            }
        }
        if !is_trusted {
            let rule =
                if self.trusted.is_empty() { RuleId::OpenreceiptUnverified } else { RuleId::OpenreceiptUntrusted };
            let message =
                format!("the signature is unverified: {} is not a trusted key", quoted(&signature.public_key));
            found.push(Finding::new(rule, at, "/signature/public_key", message));
        }
    }
}

fn named_key(signature: &Signature) -> Option<VerifyingKey> {
    VerifyingKey::from_bytes(&decode(&signature.public_key).ok()?).ok()
}

/// The receipt's digest, if its signature holds under the key that it names.
///
/// A stranger's key cannot show that a receipt is good, but it can show that one is broken.
pub(crate) fn signed_content(receipt: &Receipt, signature: &Signature, at: Location) -> Result<Digest, Finding> {
    let broken = |pointer, message: String| Finding::new(RuleId::OpenreceiptSignature, at, pointer, message);
    let Some(key) = named_key(signature) else {
        return Err(broken("/signature/public_key", "this is not Base64 of an Ed25519 public key".to_owned()));
    };
    receipt.verify(&key).map_err(|error| broken("/signature/signature", error.to_string()))?;
    receipt.digest().map_err(|error| broken("/signature/signature", error.to_string()))
}

/// Holds a record of an open `format` to its undeclared member `schema`.
///
/// With `action_class`, `label` and `date` added, a receipt is valid only as a Trust Graduation row, and its signature
/// would go unchecked.
pub(super) fn check_disguise(schema: Option<&Value>, format: Format, at: Location, found: &mut Vec<Finding>) {
    if schema.and_then(Value::as_str) == Some(Receipt::SCHEMA) {
        let message = format_args!("the record says that it is an OpenReceipt, but is valid only as {format}");
        found.push(Finding::new(RuleId::LogFormat, at, "/schema", message));
    }
}
