//! The command line. It is public only so that the binary and this repository's xtask can call it.

mod documents;
mod drift;
mod fit;
mod generate;
mod init;
mod options;
mod verify;

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use self::options::Options;
use crate::Config;
use crate::config::Group;
use crate::document::Document;
use crate::error::{Error, Problem};
use crate::generate::{analyse, with_deep_stack};
use crate::load::{Disk, Files};
use crate::project::Project;

/// Rust types that accept exactly what a JSON Schema accepts, and write it back without loss.
#[derive(Parser)]
#[command(
    name = "exactify",
    version,
    after_help = "\
Examples:
  exactify init schemas
  exactify generate order.schema.json -o src/order.rs
  exactify explain order.schema.json
  exactify verify order.schema.json samples/
  exactify fit order.schema.json recorded.jsonl -o order.overlay.yaml
  exactify drift old.schema.json new.schema.json

Exit status: 0 if all is well, 1 for a finding, 2 if the command could not run."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Init(init::Arguments),
    Generate(generate::Arguments),
    Explain(Explain),
    Verify(verify::Arguments),
    Fit(fit::Arguments),
    Drift(drift::Arguments),
}

/// Show each rule of a schema, its Rust type, and the level at which it is enforced
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  exactify explain order.schema.json
  exactify explain order.schema.json | grep 'compiled check'")]
struct Explain {
    /// A schema in JSON or YAML, or - for standard input
    schema: PathBuf,
    #[command(flatten)]
    options: Options,
}

/// How a command that ran to its end came out.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Fine,
    Finding,
}

/// Runs the command line. `regenerate` is the command that messages name for bringing generated files up to date.
pub fn run(arguments: impl IntoIterator<Item = OsString>, regenerate: &str) -> ExitCode {
    let Cli { command } = Cli::parse_from(arguments);
    let status = with_deep_stack(|| match command {
        Command::Init(arguments) => init::run(arguments),
        Command::Generate(arguments) => generate::run(arguments, regenerate),
        Command::Verify(arguments) => verify::run(arguments),
        Command::Fit(arguments) => fit::run(arguments),
        Command::Drift(arguments) => drift::run(arguments),
        Command::Explain(Explain { schema, options }) => {
            let (_, plan) = analyse(&options.config(&[schema])?, &Disk)?;
            warn(&plan.warnings);
            print(&crate::explain::explain(&plan))?;
            Ok(Status::Fine)
        }
    });
    match status {
        Ok(Status::Fine) => ExitCode::SUCCESS,
        Ok(Status::Finding) => ExitCode::from(1),
        Err(error) => {
            say(&error);
            ExitCode::from(2)
        }
    }
}

/// The module path and the options of each `[[schema]]` in the `exactify.toml` at `file`.
pub fn configured(file: &std::path::Path) -> Result<Vec<(String, Config)>, Error> {
    Ok(Project::open(file, &Disk)?.entries.into_iter().map(|entry| (entry.name(), entry.config)).collect())
}

/// `config` without the options that fit its types to a crate, such as their names.
pub fn unshaped(config: &Config) -> Config {
    config.without(Group::Shaping)
}

/// The JSON or YAML file at `path`, as `generate` reads it.
pub fn read_value(path: &std::path::Path) -> Result<serde_json::Value, Error> {
    let bytes = Disk.read(path).map_err(|cause| Problem::io("read", path, cause))?;
    Ok(std::rc::Rc::unwrap_or_clone(Document::parse(&path.to_string_lossy(), &bytes)?.value))
}

/// The report that `drift OLD NEW --format json` gives, for two schemas that need not be files.
pub fn drift_report(old: &Config, new: &Config, budget: std::time::Duration) -> Result<serde_json::Value, Error> {
    let [old, new] = [old, new].map(|config| crate::drift::Version { config, files: &Disk });
    Ok(crate::drift::compare("", [old, new], None, None, budget)?
        .first()
        .map(crate::drift::render::json::report)
        .unwrap_or_default())
}

/// Writes a result. A reader that has gone, as `head` does, is no error.
fn print(text: &str) -> Result<(), Problem> {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Problem::new(format_args!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Writes a message. There is nowhere to report it if that fails.
fn say(message: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{message}");
}

fn warn(warnings: &[Problem]) {
    warnings.iter().for_each(|warning| say(warning.render("warning") + "\n"));
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
