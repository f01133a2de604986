//! Lists the files of `exactify-runtime` for the harness, which builds generated code where there is no checkout.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use exactify_runtime::__private::generator::SOURCE_FOLDER;

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let (Some(out), Some(_)) = (env::var_os("OUT_DIR"), env::var_os("CARGO_FEATURE_HARNESS")) else { return Ok(()) };
    let mut files = vec![PathBuf::from("Cargo.toml")];
    add_files(Path::new("src"), &mut files)?;
    files.sort();
    let rows =
        files.iter().map(|file| format!("({file:?}, include_str!({:?})),\n", Path::new(SOURCE_FOLDER).join(file)));
    fs::write(Path::new(&out).join("runtime_files.rs"), format!("&[\n{}]", rows.collect::<String>()))
}

/// Adds the Rust files under `folder`, by their paths in the runtime.
fn add_files(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(Path::new(SOURCE_FOLDER).join(folder))? {
        let entry = entry?;
        let path = folder.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            add_files(&path, files)?;
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path);
        }
    }
    Ok(())
}
