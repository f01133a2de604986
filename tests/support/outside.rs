//! A crate outside the workspace, for what only a compiler can show.
//!
//! The tests of several packages include this file, as a `pub mod` so that what one leaves unused is no dead code.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().find(|folder| folder.join("exactify.toml").exists()).unwrap()
}

pub fn write(path: &Path, text: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

/// An empty folder that is this test's alone.
pub fn fresh_folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

pub fn text(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr[..]].concat()).into_owned()
}

pub struct Outside {
    pub folder: PathBuf,
}

impl Outside {
    /// A crate called `name` that depends on the package in the folder `dependency`.
    pub fn new(name: &str, package: &str, dependency: &Path) -> Self {
        let folder = fresh_folder(name);
        let manifest = format!(
            "[workspace]\n[package]\nname = {name:?}\nedition = \"2021\"\n[dependencies]\n{package} = {{ path = {dependency:?} }}\n"
        );
        write(&folder.join("Cargo.toml"), manifest);
        fs::copy(checkout().join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
        Self { folder }
    }

    /// A crate whose only dependency is the runtime, with its default features.
    pub fn on_runtime(name: &str) -> Self {
        Self::new(name, "exactify-runtime", &checkout().join("runtime"))
    }

    /// A crate that depends on the runtime with one `feature`, and on the `others` that these lines name.
    pub fn on_runtime_with(name: &str, feature: &str, others: &str) -> Self {
        let outside = Self::on_runtime(name);
        let manifest = fs::read_to_string(outside.folder.join("Cargo.toml")).unwrap();
        outside.file("Cargo.toml", manifest.replace(" }\n", &format!(", features = [{feature:?}] }}\n{others}")));
        outside
    }

    pub fn file(&self, path: &str, text: impl AsRef<[u8]>) -> &Self {
        write(&self.folder.join(path), text);
        self
    }

    /// What Cargo printed, as `Err` if it failed. All such crates share one target folder.
    pub fn cargo(&self, arguments: &[&str]) -> Result<String, String> {
        let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("outside-target");
        let run = |flags: &[&str]| {
            let mut cargo = Command::new(env!("CARGO"));
            // After the subcommand, or `clippy` would not get them, and before any `--`.
            cargo
                .args(&arguments[..1])
                .args(flags)
                .args(&arguments[1..])
                .env("CARGO_TARGET_DIR", &target)
                .current_dir(&self.folder);
            let output = cargo.output().unwrap();
            if output.status.success() { Ok(text(&output)) } else { Err(text(&output)) }
        };
        match run(&["--quiet", "--offline"]) {
            // The workspace's own build has not fetched its optional dependencies.
            Err(output) if output.contains("--offline") => run(&["--quiet"]),
            outcome => outcome,
        }
    }

    /// Runs the crate, which has to build with no warning and succeed.
    #[track_caller]
    pub fn run(&self) {
        match self.cargo(&["run"]) {
            Ok(output) => assert!(!output.contains("warning"), "{output}"),
            Err(output) => panic!("{output}"),
        }
    }
}
