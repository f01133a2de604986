//! Runs an `exactify` command, today's or another release's, on many schemas.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

use crate::Result;
use crate::input::Input;

const MODULE: &str = "types";

/// Which command generates.
#[derive(clap::Args)]
pub struct Generator {
    /// An `exactify` command to use [default: this checkout's]
    #[arg(long, value_name = "FILE")]
    command: Option<PathBuf>,
}

/// What a command made of a schema.
pub struct Generation {
    /// `None` if the schema was refused.
    pub code: Option<String>,
    /// Its warnings or errors.
    pub messages: String,
}

/// A folder that holds one schema and an `exactify.toml` for it.
pub struct Project<'a> {
    pub input: &'a Input,
    pub folder: &'a Path,
}

impl Generator {
    pub fn generate(&self, project: &Project<'_>) -> Result<Generation> {
        // This program has the command built in, as a task with a name of its own.
        let (program, subcommand) = match &self.command {
            Some(command) => (std::path::absolute(command)?, "generate"),
            None => (std::env::current_exe()?, "codegen"),
        };
        let mut command = Command::new(&program);
        command.args([subcommand, "--config", "exactify.toml"]).current_dir(project.folder);
        let output = command.output().map_err(|cause| format!("cannot run {}: {cause}", program.display()))?;
        let file = project.folder.join(format!("generated/{MODULE}.rs"));
        let code = output.status.success().then(|| fs::read_to_string(file)).transpose()?;
        Ok(Generation { code, messages: String::from_utf8_lossy(&output.stderr).into_owned() })
    }
}

/// Calls `work` on a fresh project for each of `inputs`, on every core. The results are in the order of `inputs`.
pub fn for_each<T: Send>(inputs: &[Input], work: impl Fn(&Project<'_>) -> Result<T> + Sync) -> Result<Vec<T>> {
    let base = crate::target().join(format!("projects-{}", std::process::id()));
    let queue = Mutex::new(inputs.iter().enumerate());
    let one = |index: usize, input: &Input| {
        let folder = &base.join(index.to_string());
        fs::create_dir_all(folder)?;
        fs::write(folder.join(&input.file_name), &input.text)?;
        fs::write(folder.join("exactify.toml"), input.manifest(MODULE)?)?;
        let result = work(&Project { input, folder });
        fs::remove_dir_all(folder)?;
        result
    };
    let worker = || {
        let taken = std::iter::from_fn(|| queue.lock().ok()?.next());
        taken.map(|(index, input)| (index, one(index, input))).collect::<Vec<_>>()
    };
    let cores = std::thread::available_parallelism()?.get();
    let mut results: Vec<_> = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(worker)).collect();
        workers
            .into_iter()
            .flat_map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    fs::remove_dir_all(&base)?;
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
