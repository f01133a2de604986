//! `agent-evidence sign`.

use std::path::PathBuf;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;

use super::failure::Failure;
use super::files::Files;
use super::limit::{self, Limit};
use super::output::{counted, print, tell};
use super::{Verdict, keys};
use crate::Evidence;
use crate::audit::input::{self, Arrays};
use crate::audit::openreceipt::signed_content;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The private Ed25519 key, as PEM
    #[arg(long, value_name = "FILE", conflicts_with = "seed", required_unless_present = "seed")]
    key: Option<PathBuf>,
    /// The private key as Base64 of its secret 32-byte seed. A public key looks the same, and must not be given
    #[arg(long, value_name = "FILE")]
    seed: Option<PathBuf>,
    /// One or more OpenReceipts, or - for standard input. The file is not changed
    #[arg(value_name = "RECEIPT", default_value = "-")]
    file: PathBuf,
    #[command(flatten)]
    limit: Limit,
}

pub(super) fn run(arguments: &Arguments) -> Result<Verdict, Failure> {
    let key = match (&arguments.key, &arguments.seed) {
        (Some(path), _) => keys::private(path)?,
        (None, Some(path)) => keys::from_seed(path)?,
        (None, None) => return Err(Failure::Because("give --key or --seed".to_owned())),
    };
    let files = Files::find(std::slice::from_ref(&arguments.file), &arguments.limit)?;
    // Nothing is printed until all are signed, so that a failure leaves no part of a log behind.
    let (mut signed, mut memory, mut replaced) = (Vec::new(), arguments.limit.memory(), 0);
    let progress = files.progress();
    files.read(Arrays::Split, &progress, memory.room(), input::evidence, |record| {
        let (at, evidence) = record.map_err(|finding| Failure::Because(files.describe(&finding)))?;
        let format = evidence.format();
        let Evidence::OpenreceiptV1(mut receipt) = evidence else {
            return Err(Failure::of(
                files.place(at),
                format_args!("this is {format}, and only an OpenReceipt is signed"),
            ));
        };
        if let Some(signature) = &receipt.signature {
            replaced += 1;
            // The new signature would hide that the receipt was altered.
            if signed_content(&receipt, signature, at).is_err() {
                progress.aside(|| tell(&format!("{}: the signature that is replaced did not hold", files.place(at))));
            }
        }
        let json = receipt.sign(&key).and_then(|()| receipt.to_json());
        let json = json.map_err(|error| Failure::of(files.place(at), error))?;
        if !memory.take(json.capacity() + 2 * size_of::<String>()) {
            return Err(limit::reached());
        }
        signed.push(json);
        Ok(memory.room())
    })?;
    drop(progress);
    if signed.is_empty() {
        return Err(Failure::of(arguments.file.display(), "there is no receipt"));
    }
    let count = counted(signed.len() as u64, "receipt");
    print(signed)?;
    let replaced = if replaced > 0 { format!(", replacing {}", counted(replaced, "signature")) } else { String::new() };
    tell(&format!("signed {count}{replaced}; the public key is {}", STANDARD.encode(key.verifying_key())));
    Ok(Verdict::Passed)
}
