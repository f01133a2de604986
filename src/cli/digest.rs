//! `agent-evidence digest`.

use std::path::PathBuf;

use exactify_runtime::Custom;
use serde_core::de::IgnoredAny;

use super::Verdict;
use super::failure::Failure;
use super::files::Files;
use super::limit::{self, Limit};
use super::output::print;
use crate::audit::input::{Arrays, unreadable};
use crate::audit::{Finding, Location};
use crate::canonical::{self, Digest};
use crate::openreceipt::latest::Receipt;
use crate::{Error, Evidence, EvidenceError, Version};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Any JSON document, or - for standard input. JSON Lines gives one hash for each line
    #[arg(value_name = "FILE", default_value = "-")]
    file: PathBuf,
    /// Print base64url, as GOVP has it, and not hex
    #[arg(long)]
    base64url: bool,
    #[command(flatten)]
    limit: Limit,
}

pub(super) fn run(arguments: &Arguments) -> Result<Verdict, Failure> {
    let files = Files::find(std::slice::from_ref(&arguments.file), &arguments.limit)?;
    let (mut digests, mut memory) = (Vec::new(), arguments.limit.memory());
    files.read(Arrays::Whole, &files.progress(), memory.room(), digest, |record| {
        let (at, digest) = record.map_err(|finding| Failure::Because(files.describe(&finding)))?;
        digests.push(digest.map_err(|error| Failure::of(files.place(at), error))?);
        // Twice the size, for the room that a vector keeps as it grows.
        if memory.take(2 * size_of::<Digest>()) { Ok(memory.room()) } else { Err(limit::reached()) }
    })?;
    if digests.is_empty() {
        return Err(Failure::of(arguments.file.display(), "there is no document"));
    }
    print(digests.iter().map(if arguments.base64url { Digest::to_base64url } else { Digest::to_hex }))?;
    Ok(Verdict::Passed)
}

/// The outer error is for text that cannot be read, and the inner one for JSON that has no canonical form.
fn digest(text: &[u8], at: Location) -> Result<Result<Digest, Error>, Finding> {
    match Evidence::from_json(text) {
        Ok(evidence) => return Ok(evidence.digest()),
        Err(error @ EvidenceError::NotJson(_)) => return Err(unreadable(text, at, &error)),
        // As plain JSON, a receipt with a slip in it would be hashed together with its signature.
        Err(error @ EvidenceError::Invalid { format, .. }) if format.name() == Receipt::FORMAT.name() => {
            return Err(unreadable(text, at, &error));
        }
        _ => {}
    }
    Ok(Custom::<IgnoredAny>::from_json(text).and_then(|json| canonical::digest(&json)))
}
