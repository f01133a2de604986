//! `cargo xtask traffic`.

mod declared;
mod exact;
mod fitted;
mod recordings;
mod tolerant;

use std::path::PathBuf;

use self::recordings::Traffic;
use crate::conformance::Checks;

/// Hold a description's types to recorded documents
#[derive(clap::Args)]
pub struct Arguments {
    kind: Kind,
    /// An OpenAPI description in one file. Only what the recordings need is compiled
    description: PathBuf,
    /// JSON Lines: a file that is named for the component of its documents, or `exchanges.jsonl`
    #[arg(required = true, value_name = "FILE")]
    recordings: Vec<PathBuf>,
    /// Generate with --lenient
    #[arg(long)]
    lenient: bool,
    #[command(flatten)]
    checks: Checks,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    /// All of the description generates, and its types accept what it accepts with its discriminators deleted
    Exact,
    /// Each document is read and written back, and 95% of the values that the description declares are typed
    Tolerant,
    /// Fitted to a file, the types read all of it, and refuse a wrong type where nothing departed
    Fitted,
}

pub fn run(Arguments { kind, description, recordings, lenient, checks }: Arguments) -> crate::Outcome {
    let traffic = Traffic::read(description, &recordings, lenient)?;
    match kind {
        Kind::Exact => exact::run(&traffic, &checks),
        Kind::Tolerant => tolerant::run(&traffic),
        Kind::Fitted => fitted::run(&traffic),
    }
}
