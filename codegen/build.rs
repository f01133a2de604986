//! Lists the files of `exactify-runtime` for the harness, which builds generated code where there is no checkout.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let (Some(out), Some(_)) = (env::var_os("OUT_DIR"), env::var_os("CARGO_FEATURE_HARNESS")) else { return Ok(()) };
    let runtime = PathBuf::from(env::var("DEP_EXACTIFY_RUNTIME_0_2_FOLDER").map_err(io::Error::other)?);
    println!("cargo::rerun-if-changed={}", runtime.join("src").display());
    let mut files = vec![PathBuf::from("Cargo.toml"), PathBuf::from("build.rs")];
    add_files(&runtime, Path::new("src"), &mut files)?;
    files.sort();
    let rows = files.iter().map(|file| format!("({file:?}, include_str!({:?})),\n", runtime.join(file)));
    fs::write(Path::new(&out).join("runtime_files.rs"), format!("&[\n{}]", rows.collect::<String>()))
}

/// Adds the Rust files under `folder`, by their paths in the runtime.
fn add_files(runtime: &Path, folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(runtime.join(folder))? {
        let entry = entry?;
        let path = folder.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            add_files(runtime, &path, files)?;
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path);
        }
    }
    Ok(())
}
