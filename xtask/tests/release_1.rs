//! What users of release 1 have written and stored keeps working. `tests/release-1/README.md` says what that is.

#[path = "../../tests/support/outside.rs"]
pub mod outside;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use outside::{Outside, checkout, text};
use sha2::{Digest, Sha256};

fn stored() -> PathBuf {
    checkout().join("tests/release-1")
}

/// The content of each file under `folder`, by its path from there.
fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            found.extend(files(&entry.path()).into_iter().map(|(path, bytes)| (format!("{name}/{path}"), bytes)));
        } else {
            found.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    found
}

/// A copy of the stored crate, on today's runtime and agent-evidence.
fn program(name: &str) -> Outside {
    let (root, runtime) = (checkout(), checkout().join("runtime"));
    let manifest = format!(
        r#"
        [workspace]
        [package]
        name = "{name}"
        edition = "2021"
        [features]
        fallback = ["exactify-runtime/fallback"]
        signing = ["agent-evidence/signing"]
        [dependencies]
        agent-evidence = {{ path = {root:?}, features = ["schemars", "chrono", "jiff", "uuid"] }}
        exactify-runtime = {{ path = {runtime:?}, features = ["regex", "backtracking", "uri"] }}
        marks = {{ path = "marks" }}
        chrono = {{ version = "0.4", default-features = false }}
        jiff = {{ version = "1", default-features = false }}
        schemars = {{ version = "1", default-features = false }}
        uuid = {{ version = "1", default-features = false }}
        [profile.dev]
        debug = false
        "#
    );
    let marks = "[package]\nname = \"marks\"\nedition = \"2021\"\n[lib]\npath = \"lib.rs\"\nproc-macro = true\n";
    let program = Outside::new(name, "agent-evidence", root);
    program.file("Cargo.toml", manifest).file("marks/Cargo.toml", marks);
    for (path, bytes) in files(&stored()) {
        program.file(&path, bytes);
    }
    program
}

/// The program has to build with no warning, pass its own assertions, and print what release 1 did.
fn run(program: &Outside) {
    let features = if std::env::var_os("EXACTIFY_TEST_ALL_FEATURES").is_some() { "fallback,signing" } else { "" };
    let printed = program.cargo(&["run", "--features", features]).unwrap_or_else(|output| panic!("{output}"));
    let expected = fs::read_to_string(stored().join("src/documents.txt")).unwrap();
    let difference = similar::TextDiff::from_lines(&expected, &printed).unified_diff().context_radius(1).to_string();
    assert!(difference.is_empty(), "release 1 (-) and today (+) differ:\n{difference}");
}

#[test]
fn the_stored_files_are_untouched() {
    let mut files = files(&stored());
    files.remove("README.md");
    let listed = String::from_utf8(files.remove("SHA256SUMS").unwrap()).unwrap();
    let sums = files.iter().map(|(path, bytes)| {
        let hex: String = Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect();
        format!("{hex}  {path}")
    });
    let sums: Vec<String> = sums.collect();
    assert_eq!(sums, listed.lines().collect::<Vec<_>>(), "restore tests/release-1, and mend the product instead");
}

#[test]
fn the_program_runs_on_the_stored_modules() {
    run(&program("release-1-stored"));
}

#[test]
fn the_program_runs_on_regenerated_modules() {
    let program = program("release-1-regenerated");
    fs::remove_dir_all(program.folder.join("generated")).unwrap();
    let mut xtask = Command::new(env!("CARGO_BIN_EXE_xtask"));
    let output = xtask.args(["codegen", "--config"]).arg(program.folder.join("exactify.toml")).output().unwrap();
    assert!(output.status.success(), "{}", text(&output));
    run(&program);
}
