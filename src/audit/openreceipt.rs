//! OpenReceipt's signatures.

use ed25519_dalek::VerifyingKey;

use super::memory::Memory;
use super::seen::Seen;
use super::{Audit, Finding, Location, RuleId, Rules, Signatures, quoted};
use crate::canonical::Digest;
use crate::signing::{Signable, decode};
use crate::{Format, Value, Version, openreceipt};

for_each_version!(openreceipt {
    impl Rules for version::Receipt {
        fn check(&self, audit: &mut Audit, at: Location, found: &mut Vec<Finding>) {
            audit.verifier.check(self, at, &mut audit.summary.signatures, &mut audit.memory, found);
        }
    }
});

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
        receipt: &dyn Signable,
        at: Location,
        counts: &mut Signatures,
        memory: &mut Memory,
        found: &mut Vec<Finding>,
    ) {
        let Some(key) = receipt.named_key() else {
            counts.unsigned += 1;
            if !self.trusted.is_empty() {
                let message = "the receipt is not signed, so no trusted key vouches for it";
                found.push(Finding::new(RuleId::OpenreceiptUnsigned, at, "/signature", message));
            }
            return;
        };
        let is_trusted = parsed(key).is_some_and(|named| self.trusted.contains(&named));
        match signed_content(receipt, key, at) {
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
            let message = format!("the signature is unverified: {} is not a trusted key", quoted(key));
            found.push(Finding::new(rule, at, "/signature/public_key", message));
        }
    }
}

fn parsed(key: &str) -> Option<VerifyingKey> {
    VerifyingKey::from_bytes(&decode(key).ok()?).ok()
}

/// The receipt's digest, if its signature holds under the `key` that it names.
///
/// A stranger's key cannot show that a receipt is good, but it can show that one is broken.
pub(crate) fn signed_content(receipt: &dyn Signable, key: &str, at: Location) -> Result<Digest, Finding> {
    let broken = |pointer, message: String| Finding::new(RuleId::OpenreceiptSignature, at, pointer, message);
    let Some(key) = parsed(key) else {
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
    let Some(schema) = schema else { return };
    let mut versions = openreceipt::latest::Receipt::FORMAT.versions();
    if versions.any(|version| version.version_member().is_some_and(|(_, value)| value == *schema)) {
        let message = format_args!("the record says that it is an OpenReceipt, but is valid only as {format}");
        found.push(Finding::new(RuleId::LogFormat, at, "/schema", message));
    }
}
