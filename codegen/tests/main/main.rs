//! The generator and its command line, from the outside. One binary, since each links the whole generator.
#![cfg(feature = "cli")]

mod bad_input;
mod cel;
mod command;
mod containers;
mod conversions;
mod dialects;
mod docs;
mod drift;
mod drift_baselines;
mod drift_clients;
mod drift_contracts;
mod drift_sources;
mod drift_versions;
mod extremes;
mod fit;
mod idioms;
mod init;
mod json_schema;
mod kubernetes;
mod limits;
mod mapping;
mod methods;
mod more_inputs;
mod openapi;
mod operations;
#[path = "../../../tests/support/outside.rs"]
pub mod outside;
mod overlays;
mod programs;
mod random_conversions;
#[path = "../../../tests/support/server.rs"]
pub mod server;
mod sharing;
mod unions;
mod values;
mod verify;
mod yaml;

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

/// A folder in which the `exactify` command is run.
struct Folder(PathBuf);

struct Ran {
    stdout: String,
    stderr: String,
}

impl Folder {
    fn new(name: &str) -> Self {
        Self(outside::fresh_folder(name))
    }

    fn file(&self, path: &str, text: impl AsRef<[u8]>) -> &Self {
        outside::write(&self.0.join(path), text);
        self
    }

    fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.0.join(path)).unwrap()
    }

    /// Commits all its files to a repository of its own.
    fn commit(&self) -> &Self {
        drift_baselines::commit_all(self);
        self
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_exactify"));
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command
            .env("EXACTIFY_CACHE_DIR", PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("cache"))
            .env("NO_PROXY", "127.0.0.1");
        command
    }

    #[track_caller]
    fn run(&self, arguments: &str, status: i32) -> Ran {
        self.run_with_input(arguments, b"", status)
    }

    #[track_caller]
    fn run_with_input(&self, arguments: &str, input: &[u8], status: i32) -> Ran {
        let mut child = self
            .command(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdin.take().unwrap().write_all(input).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(status), "exactify {arguments}\n{}", outside::text(&output));
        Ran { stdout: String::from_utf8(output.stdout).unwrap(), stderr: String::from_utf8(output.stderr).unwrap() }
    }
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

fn config(schema: &serde_json::Value) -> exactify::Config {
    exactify::Config::new().schema_text("schema.json", schema.to_string()).root_type("Root")
}

fn code(schema: &serde_json::Value) -> String {
    config(schema).generate().unwrap().code().to_owned()
}
