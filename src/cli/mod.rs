//! The `agent-evidence` command. Not part of the API.

mod check;
mod digest;
mod failure;
mod files;
mod folder;
mod keys;
mod limit;
mod output;
mod progress;
mod sign;
mod trust;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use self::failure::Failure;

/// Audits, hashes and signs the records of AI agents: GOVP, OpenReceipt, Haltere, Trust Graduation and SAP.
#[derive(Parser)]
#[command(name = "agent-evidence", version, after_help = "Exit status: 0 fine, 1 an error was found, 2 could not run.")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Check records against their schemas and their publishers' rules
    Check(check::Arguments),
    /// Print the posterior and readiness of each Trust Graduation class
    Trust(trust::Arguments),
    /// Print the SHA-256 of a document's RFC 8785 form; for an OpenReceipt, without its signature
    Digest(digest::Arguments),
    /// Sign OpenReceipts, and print them as JSON Lines
    Sign(sign::Arguments),
}

/// How a command that could run has ended.
enum Verdict {
    Passed,
    Failed,
}

/// Runs the command. `arguments` starts with its name.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let outcome = match Arguments::parse_from(arguments).command {
        Command::Check(arguments) => check::run(&arguments),
        Command::Trust(arguments) => trust::run(&arguments),
        Command::Digest(arguments) => digest::run(&arguments),
        Command::Sign(arguments) => sign::run(&arguments),
    };
    match outcome {
        Ok(Verdict::Passed) => ExitCode::SUCCESS,
        Ok(Verdict::Failed) => ExitCode::from(1),
        Err(failure) => {
            if let Failure::Because(message) = failure {
                output::tell(&format!("agent-evidence: {message}"));
            }
            ExitCode::from(2)
        }
    }
}
