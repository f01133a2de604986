//! This repository's tasks. It does not depend on `agent-evidence`, so it builds while `generated/` is stale.

mod api_server;
mod conformance;
mod corpus;
mod descriptions;
mod drift_cases;
mod drift_fuzz;
mod field_cost;
mod fuzz;
mod generator;
mod input;
mod names;
mod outputs;
mod random_schema;
mod reports;
mod tolerance;
mod traffic;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(name = "cargo xtask", bin_name = "cargo xtask")]
enum Task {
    /// Regenerate generated/ from exactify.toml; --check only compares
    #[command(disable_help_flag = true)]
    Codegen(Forwarded),
    /// Compare the schemas with another version: OLD NEW, --against GIT_REF or --upstream
    #[command(disable_help_flag = true)]
    Drift(Forwarded),
    Conformance(conformance::Arguments),
    ApiServer(api_server::Arguments),
    Fuzz(fuzz::Arguments),
    FuzzDescriptions(descriptions::Arguments),
    Tolerance(tolerance::Arguments),
    Traffic(traffic::Arguments),
    DriftCases(drift_cases::Arguments),
    DriftFuzz(drift_fuzz::Arguments),
    Outputs(outputs::Arguments),
    FieldCost(field_cost::Arguments),
    Names(names::Arguments),
}

#[derive(clap::Args)]
struct Forwarded {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Whether a task found all well.
type Outcome = Result<bool>;

/// The checkout's root. Cargo says at run time, which is right even if the binary was built in another checkout.
fn root() -> PathBuf {
    let package =
        std::env::var_os("CARGO_MANIFEST_DIR").map_or_else(|| env!("CARGO_MANIFEST_DIR").into(), PathBuf::from);
    let root = package.parent().unwrap_or(&package);
    if std::env::current_dir().is_ok_and(|here| here == root) { PathBuf::new() } else { root.to_owned() }
}

/// Cargo's target folder, in which the tasks keep their files too.
fn target() -> PathBuf {
    std::env::var_os("CARGO_TARGET_DIR").map_or_else(|| root().join("target"), PathBuf::from)
}

fn exactify(command: &str, Forwarded { mut arguments }: Forwarded, config: Option<&Path>) -> ExitCode {
    if let Some(config) =
        config.filter(|_| !arguments.iter().any(|argument| argument.to_string_lossy().starts_with("--config")))
    {
        arguments.extend(["--config".into(), config.into()]);
    }
    exactify::cli::run(["exactify".into(), command.into()].into_iter().chain(arguments), "cargo xtask codegen")
}

fn main() -> ExitCode {
    let config = root().join("exactify.toml");
    let task: Box<dyn FnOnce() -> Outcome + Send> = match Task::parse() {
        Task::Codegen(forwarded) => {
            let names_a_schema = forwarded.arguments.first().is_some_and(|it| !it.to_string_lossy().starts_with('-'));
            return exactify("generate", forwarded, if names_a_schema { None } else { Some(&config) });
        }
        Task::Drift(forwarded) => {
            let has_baseline = forwarded.arguments.iter().any(|argument| {
                ["--against", "--upstream"].iter().any(|flag| argument.to_string_lossy().starts_with(flag))
            });
            return exactify("drift", forwarded, has_baseline.then_some(&config));
        }
        Task::Conformance(arguments) => Box::new(|| conformance::run(arguments)),
        Task::ApiServer(arguments) => Box::new(|| api_server::run(arguments)),
        Task::Fuzz(arguments) => Box::new(|| fuzz::run(arguments)),
        Task::FuzzDescriptions(arguments) => Box::new(|| descriptions::run(arguments)),
        Task::Tolerance(arguments) => Box::new(|| tolerance::run(arguments)),
        Task::Traffic(arguments) => Box::new(|| traffic::run(arguments)),
        Task::DriftCases(arguments) => Box::new(|| drift_cases::run(arguments)),
        Task::DriftFuzz(arguments) => Box::new(|| drift_fuzz::run(arguments)),
        Task::Outputs(arguments) => Box::new(|| outputs::run(arguments)),
        Task::FieldCost(arguments) => Box::new(|| field_cost::run(arguments)),
        Task::Names(arguments) => Box::new(|| names::run(arguments)),
    };
    // The harness recurses as deep as the schemas that it is given.
    match std::thread::Builder::new().stack_size(512 << 20).spawn(task).map(std::thread::JoinHandle::join) {
        Ok(Ok(Ok(passed))) => ExitCode::from(u8::from(!passed)),
        Ok(Ok(Err(error))) => {
            eprintln!("{error}");
            ExitCode::from(2)
        }
        _ => ExitCode::from(2),
    }
}
