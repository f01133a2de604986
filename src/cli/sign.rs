//! `agent-evidence sign`.

use std::path::PathBuf;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;

use super::failure::Failure;
use super::files::Files;
use super::output::{counted, print, tell};
use super::{Verdict, keys};
use crate::Evidence;
use crate::audit::input::{self, Arrays};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The private Ed25519 key, as PEM or as Base64 of its seed
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
    /// One or more OpenReceipts, or - for standard input. The file is not changed
    #[arg(value_name = "RECEIPT", default_value = "-")]
    file: PathBuf,
}

pub(super) fn run(arguments: &Arguments) -> Result<Verdict, Failure> {
    let key = keys::private(&arguments.key)?;
    // Nothing is printed until all are signed, so that a failure leaves no part of a log behind.
    let (files, mut signed, mut replaced) = (Files::find(std::slice::from_ref(&arguments.file))?, Vec::new(), 0);
    files.read(Arrays::Split, &files.progress(), input::evidence, |record| {
        let (at, evidence) = record.map_err(|finding| Failure::Because(files.describe(&finding)))?;
        let format = evidence.format();
        let Evidence::OpenreceiptV1(mut receipt) = evidence else {
            return Err(Failure::of(
                files.place(at),
                format_args!("this is {format}, and only an OpenReceipt is signed"),
            ));
        };
        replaced += u64::from(receipt.signature.is_some());
        let json = receipt.sign(&key).and_then(|()| receipt.to_json());
        signed.push(json.map_err(|error| Failure::of(files.place(at), error))?);
        Ok(())
    })?;
    if signed.is_empty() {
        return Err(Failure::of(arguments.file.display(), "there is no receipt"));
    }
    let count = counted(signed.len() as u64, "receipt");
    print(signed)?;
    let replaced = if replaced > 0 { format!(", replacing {}", counted(replaced, "signature")) } else { String::new() };
    tell(&format!("signed {count}{replaced}; the public key is {}", STANDARD.encode(key.verifying_key())));
    Ok(Verdict::Passed)
}
