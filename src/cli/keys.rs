//! Ed25519 keys in files, as PEM or Base64.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use ed25519_dalek::pkcs8::{DecodePrivateKey, DecodePublicKey};
use ed25519_dalek::{SigningKey, VerifyingKey};

use super::failure::Failure;
use crate::audit::input::decoded;

/// Far more than any key takes.
const MAX_FILE: u64 = 64 << 10;

const IS_PUBLIC: &str = "this is a public key, and signing takes the private one";

enum Key {
    Public(VerifyingKey),
    Private(SigningKey),
    /// 32 bytes do not say which of the two they are.
    Raw([u8; 32]),
}

pub(super) fn public(path: &Path) -> Result<VerifyingKey, Failure> {
    let key = match read(path)? {
        Key::Public(key) => Some(key),
        Key::Private(key) => Some(key.verifying_key()),
        Key::Raw(bytes) => VerifyingKey::from_bytes(&bytes).ok(),
    };
    key.filter(|key| !key.is_weak()).ok_or_else(|| Failure::of(path.display(), "not a usable Ed25519 public key"))
}

pub(super) fn private(path: &Path) -> Result<SigningKey, Failure> {
    match read(path)? {
        Key::Public(_) => Err(Failure::of(path.display(), IS_PUBLIC)),
        Key::Private(key) => Ok(key),
        Key::Raw(_) => Err(Failure::of(
            path.display(),
            "32 bare bytes may be a public key, with which anyone could sign; if they are the secret seed, use --seed",
        )),
    }
}

/// The private key whose 32 bytes are in the file. Only the user can know that they are not a public key.
pub(super) fn from_seed(path: &Path) -> Result<SigningKey, Failure> {
    match read(path)? {
        Key::Public(_) => Err(Failure::of(path.display(), IS_PUBLIC)),
        Key::Private(_) => Err(Failure::of(path.display(), "this is not a bare seed but a private key; use --key")),
        Key::Raw(seed) => Ok(SigningKey::from_bytes(&seed)),
    }
}

fn read(path: &Path) -> Result<Key, Failure> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| decoded(file).take(MAX_FILE).read_to_end(&mut bytes));
    read.map_err(|error| Failure::of(path.display(), error))?;
    // No message quotes the file, since it may be a secret.
    parse(&String::from_utf8_lossy(&bytes)).map_err(|cause| Failure::of(path.display(), cause))
}

fn parse(text: &str) -> Result<Key, &'static str> {
    // The PEM parser takes no blank lines and no indentation.
    let lines: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let labels: Vec<&str> =
        lines.iter().filter_map(|line| line.strip_prefix("-----BEGIN ")?.strip_suffix("-----")).collect();
    let pem = lines.join("\n");
    match labels[..] {
        [] => from_base64(&lines.concat()).ok_or("not one Ed25519 key, as PEM or as Base64 of its 32 bytes"),
        ["PUBLIC KEY"] => VerifyingKey::from_public_key_pem(&pem).map(Key::Public).or(Err("not an Ed25519 public key")),
        ["PRIVATE KEY"] => SigningKey::from_pkcs8_pem(&pem).map(Key::Private).or(Err("not an Ed25519 private key")),
        ["ENCRYPTED PRIVATE KEY"] => Err("the key is encrypted; `openssl pkey` decrypts it"),
        [_] => Err("this PEM is neither a PUBLIC KEY nor a PRIVATE KEY, as `openssl genpkey -algorithm ed25519` makes"),
        _ => Err("there are several keys; put each in a file of its own"),
    }
}

/// The raw key, a seed followed by its public key, or the inside of a PEM.
fn from_base64(text: &str) -> Option<Key> {
    let bytes = STANDARD_PAD_INDIFFERENT.decode(text).ok()?;
    let pair = || SigningKey::from_keypair_bytes(bytes[..].try_into().ok()?).ok();
    (bytes[..].try_into().ok().map(Key::Raw))
        .or_else(|| pair().or_else(|| SigningKey::from_pkcs8_der(&bytes).ok()).map(Key::Private))
        .or_else(|| VerifyingKey::from_public_key_der(&bytes).ok().map(Key::Public))
}
