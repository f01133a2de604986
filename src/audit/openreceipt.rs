//! OpenReceipt's signatures.

use ed25519_dalek::VerifyingKey;

use super::{Finding, Location, RuleId, Signatures, quoted};
use crate::openreceipt::v1::Receipt;
use crate::signing::decode;

pub(super) fn check(
    receipt: &Receipt,
    at: Location,
    trusted: &[VerifyingKey],
    counts: &mut Signatures,
    found: &mut Vec<Finding>,
) {
    let Some(signature) = &receipt.signature else {
        counts.unsigned += 1;
        return;
    };
    let named = decode::<32>(&signature.public_key).ok();
    let trusted_key = named.and_then(|named| trusted.iter().find(|key| *key.as_bytes() == named)).copied();
    // A stranger's key cannot show that a receipt is good, but it can show that one is broken.
    let fault = match trusted_key.or_else(|| VerifyingKey::from_bytes(&named?).ok()) {
        Some(key) => receipt.verify(&key).err().map(|error| ("/signature/signature", error.to_string())),
        None => Some(("/signature/public_key", "this is not Base64 of an Ed25519 public key".to_owned())),
    };
    match (&fault, trusted_key) {
        (Some(_), _) => counts.broken += 1,
        (None, Some(_)) => counts.verified += 1,
        (None, None) => counts.unverified += 1,
    }
    found.extend(fault.map(|(pointer, message)| Finding::new(RuleId::OpenreceiptSignature, at, pointer, message)));
    if trusted_key.is_none() {
        let message = format!("the signature is unverified: {} is not a trusted key", quoted(&signature.public_key));
        found.push(Finding::new(RuleId::OpenreceiptUnverified, at, "/signature/public_key", message));
    }
}
