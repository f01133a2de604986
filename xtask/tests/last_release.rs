//! What users of the last release have written and stored keeps working. `tests/last-release/README.md` lists it.

#[path = "../../tests/support/outside.rs"]
pub mod outside;

use std::fs;
use std::path::Path;
use std::process::Command;

use outside::{Outside, checkout, text, write};

fn copy(from: &Path, to: &Path) {
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy(&entry.path(), &target);
        } else {
            write(&target, fs::read(entry.path()).unwrap());
        }
    }
}

/// The stored crate, on today's runtime and agent-evidence.
fn stored_crate() -> Outside {
    let (root, runtime) = (checkout(), checkout().join("runtime"));
    let manifest = format!(
        r#"
        [workspace]
        [package]
        name = "last-release"
        edition = "2021"
        [features]
        default = ["fleet"]
        fleet = []
        [dependencies]
        agent-evidence = {{ path = {root:?}, features = ["signing", "schemars", "jiff"] }}
        exactify-runtime = {{ path = {runtime:?} }}
        jiff = {{ version = "1", default-features = false }}
        schemars = {{ version = "1", default-features = false }}
        [profile.dev]
        debug = false
        "#
    );
    let program = Outside::new("last-release", "agent-evidence", root);
    copy(&root.join("tests/last-release"), &program.folder);
    program.file("Cargo.toml", manifest);
    program
}

/// Runs `exactify generate`, and gives its warnings.
fn generate(program: &Outside, arguments: &str) -> Vec<String> {
    let mut xtask = Command::new(env!("CARGO_BIN_EXE_xtask"));
    let output = xtask.arg("codegen").args(arguments.split(' ')).current_dir(&program.folder).output().unwrap();
    assert!(output.status.success(), "{}", text(&output));
    text(&output).lines().filter(|line| line.starts_with("warning")).map(str::to_owned).collect()
}

#[test]
fn its_programs_run_on_regenerated_modules_and_its_log_verifies() {
    let program = stored_crate();
    assert_eq!(generate(&program, "order.schema.json -o src/bin/readme/order.rs --edition 2"), [""; 0]);
    assert_eq!(generate(&program, "--config format-1.toml"), [""; 0]);
    let [warning] = &generate(&program, "--config format-2.toml")[..] else { panic!("there has to be one warning") };
    assert!(warning.contains("`short-names`, `edition = 1`, `open-enums` have no effect"), "{warning}");

    let run = |name| program.cargo(&["run", "--bin", name]).unwrap_or_else(|output| panic!("{output}"));
    assert_eq!(["readme", "names", "configs"].map(run), [""; 3]);
    assert_eq!(run("evidence"), "line 1: Ok(())\nline 2: Ok(())\nline 3: Ok(())\nline 4: Ok(())\n");
}
