//! Builds one file as a crate, with Cargo's default profiles, under GNU `time`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Result;

const CHECKOUT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

#[derive(Clone, Copy)]
pub struct Cost {
    /// Of the processor, in the program and in the system.
    pub seconds: f64,
    pub mebibytes: f64,
}

#[derive(Clone, Copy)]
pub enum Build {
    DevLibrary,
    ReleaseProgram,
}

pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new() -> Result<Self> {
        let folder = Path::new(CHECKOUT).join("target/compiling");
        fs::create_dir_all(folder.join("src"))?;
        let manifest = format!(
            r#"[workspace]
            [package]
            name = "scratch"
            edition = "2024"
            [dependencies]
            exactify-runtime = {{ path = "{CHECKOUT}/runtime", features = ["regex", "backtracking", "uri", "http"] }}
            serde = {{ version = "1", features = ["derive"] }}
            serde_json = "1"
            "#
        );
        fs::write(folder.join("Cargo.toml"), manifest)?;
        fs::copy(Path::new(CHECKOUT).join("Cargo.lock"), folder.join("Cargo.lock"))?;
        Ok(Self(folder))
    }

    /// What `exactify generate` makes of `schema`. The variable `EXACTIFY` may name another command than this checkout's.
    pub fn generate(&self, schema: &str, flags: &[&str]) -> Result<String> {
        let file = self.0.join("schema.json");
        fs::write(&file, schema)?;
        let mut command = std::env::var_os("EXACTIFY").map(Command::new).unwrap_or_else(|| {
            let mut cargo = Command::new("cargo");
            cargo.args(["run", "--quiet", "--release", "--package", "exactify", "--"]).current_dir(CHECKOUT);
            cargo
        });
        let output = command.arg("generate").arg(file).args(flags).output()?;
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr).into());
        }
        Ok(String::from_utf8(output.stdout)?)
    }

    /// The cost of `code` alone, with its dependencies built and nothing left of an earlier build.
    pub fn cost(&self, code: &str, build: Build) -> Result<Cost> {
        self.run("fn main() {}", build)?;
        let _ = fs::remove_dir_all(self.0.join("target/debug/incremental"));
        let report = self.run(code, build)?;
        let numbers: Vec<f64> = report.split_whitespace().map(str::parse).collect::<std::result::Result<_, _>>()?;
        let [user, system, kibibytes] = numbers[..] else { return Err(format!("`time` gave {report}").into()) };
        Ok(Cost { seconds: user + system, mebibytes: kibibytes / 1024.0 })
    }

    fn run(&self, code: &str, build: Build) -> Result<String> {
        let (file, other, profile) = match build {
            Build::DevLibrary => ("src/lib.rs", "src/main.rs", "dev"),
            Build::ReleaseProgram => ("src/main.rs", "src/lib.rs", "release"),
        };
        let _ = fs::remove_file(self.0.join(other));
        fs::write(self.0.join(file), code)?;
        let output = Command::new("time")
            .args(["--format", "%U %S %M", "--output", "cost", "cargo", "build", "--quiet", "--profile", profile])
            .env_remove("CARGO_TARGET_DIR")
            .current_dir(&self.0)
            .output()?;
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr).into());
        }
        Ok(fs::read_to_string(self.0.join("cost"))?)
    }
}
