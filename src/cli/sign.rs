//! `agent-evidence sign`.

use std::path::PathBuf;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;

use super::failure::Failure;
use super::files::Files;
use super::limit::{self, Limit};
use super::output::{print, tell};
use super::{Verdict, keys};
use crate::audit::input::{self, Arrays};
use crate::audit::openreceipt::signed_content;
use crate::audit::printable::counted;
use crate::signing::signable;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The private Ed25519 key, as PEM
    #[arg(long, value_name = "FILE", conflicts_with = "seed", required_unless_present = "seed")]
    key: Option<PathBuf>,
    /// The private key as Base64 of its secret 32-byte seed. A public key looks the same, and must not be given
    #[arg(long, value_name = "FILE")]
    seed: Option<PathBuf>,
    /// OpenReceipts or a mixed log, or - for standard input. The file is not changed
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
    let (mut lines, mut memory) = (Vec::new(), arguments.limit.memory());
    let (mut signed, mut replaced, progress) = (0, 0, files.progress());
    let with_text = |text: &[u8], at| Ok((input::evidence(text, at)?, String::from_utf8_lossy(text).trim().to_owned()));
    files.read(Arrays::Split, &progress, memory.room(), with_text, |record| {
        let (at, (evidence, text)) = record.map_err(|finding| Failure::Because(files.describe(&finding)))?;
        let line = match signable(&evidence) {
            Some(receipt) => {
                signed += 1;
                replaced += u64::from(receipt.named_key().is_some());
                // The new signature would hide that the receipt was altered.
                if receipt.named_key().is_some_and(|named| signed_content(receipt, named, at).is_err()) {
                    progress
                        .aside(|| tell(&format!("{}: the signature that is replaced did not hold", files.place(at))));
                }
                receipt.signed_json(&key)
            }
            // Any other record is joined onto one line, which changes no string: none has a raw line end.
            None => Ok(text.split(['\r', '\n']).map(str::trim_ascii).collect()),
        };
        let line = line.map_err(|error| Failure::of(files.place(at), error))?;
        if !memory.take(line.capacity() + 2 * size_of::<String>()) {
            return Err(limit::reached());
        }
        lines.push(line);
        Ok(memory.room())
    })?;
    drop(progress);
    if signed == 0 {
        return Err(Failure::of(arguments.file.display(), "there is no receipt, and only an OpenReceipt is signed"));
    }
    let others = match lines.len() as u64 - signed {
        0 => String::new(),
        count => format!(", and passed {} through", counted(count, "other record")),
    };
    let count = counted(signed, "receipt");
    print(lines)?;
    let replaced = if replaced > 0 { format!(", replacing {}", counted(replaced, "signature")) } else { String::new() };
    tell(&format!("signed {count}{replaced}{others}; the public key is {}", STANDARD.encode(key.verifying_key())));
    Ok(Verdict::Passed)
}
