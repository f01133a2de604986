//! A copy of the checkout, on which a maintainer's commands are tried.

#[path = "../../../tests/support/outside.rs"]
pub mod outside;
#[path = "../../../tests/support/server.rs"]
pub mod server;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use outside::{checkout, fresh_folder, text, write};

/// The `agent-evidence` package, copied.
pub struct Copy(pub PathBuf);

fn copy_tree(from: &Path, to: &Path, convert: fn(String) -> String) {
    match fs::read_dir(from) {
        Ok(entries) => {
            entries.map(Result::unwrap).for_each(|entry| copy_tree(&entry.path(), &to.join(entry.file_name()), convert))
        }
        Err(_) => write(to, convert(fs::read_to_string(from).unwrap())),
    }
}

impl Copy {
    pub fn new(name: &str, convert: fn(String) -> String) -> Self {
        let copy = Self(fresh_folder(&format!("{name}-package")));
        for path in ["src", "generated", "schemas", "build.rs", "exactify.toml", "README.md"] {
            copy_tree(&checkout().join(path), &copy.0.join(path), convert);
        }
        let manifest = fs::read_to_string(checkout().join("Cargo.toml")).unwrap();
        let [features, dependencies] = [("[features]", "[dependencies]"), ("[dependencies]", "[dev-dependencies]")]
            .map(|(start, end)| &manifest[manifest.find(start).unwrap()..manifest.find(end).unwrap()]);
        let dependencies = dependencies.replace("\"runtime\"", &format!("{:?}", checkout().join("runtime")));
        write(
            &copy.0.join("Cargo.toml"),
            format!("[package]\nname = \"agent-evidence\"\nedition = \"2024\"\n{features}{dependencies}[workspace]\n"),
        );
        copy
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.0.join(path)).unwrap()
    }

    pub fn edit(&self, path: &str, from: &str, to: &str) {
        assert!(self.read(path).contains(from), "{path} has no {from}");
        write(&self.0.join(path), self.read(path).replacen(from, to, 1));
    }

    #[track_caller]
    pub fn xtask(&self, arguments: &[&str], status: i32) -> String {
        let output = Command::new(env!("CARGO_BIN_EXE_xtask"))
            .args(arguments)
            .arg("--config")
            .arg(self.0.join("exactify.toml"))
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(status), "{}", text(&output));
        text(&output)
    }
}
