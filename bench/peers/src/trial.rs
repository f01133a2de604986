//! Compiles generated types as an example of this package, and sends documents through them by plain serde.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::Result;
use crate::generators::Types;

const MAIN: &str = r#"
#![allow(warnings)]
mod types;

fn main() {
    for line in include_str!("documents.jsonl").lines() {
        let written = serde_json::from_str::<types::ROOT>(line).ok().map(|it| [serde_json::to_value(it).unwrap()]);
        println!("{}", serde_json::json!(written));
    }
}
"#;

/// For each document, what the type writes back if it reads it.
pub fn run<'d>(types: &Types, documents: impl Iterator<Item = &'d Value>) -> Result<Vec<Option<Value>>> {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folder = package.join("examples/trial");
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("main.rs"), MAIN.replace("ROOT", &types.root))?;
    fs::write(folder.join("types.rs"), &types.code)?;
    fs::write(folder.join("documents.jsonl"), documents.map(|it| format!("{it}\n")).collect::<String>())?;
    let output =
        Command::new(env!("CARGO")).args(["run", "--quiet", "--example", "trial"]).current_dir(package).output()?;
    fs::remove_dir_all(&folder)?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    let lines = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Option<[Value; 1]>>();
    lines.map(|line| Ok(line?.map(|[written]| written))).collect()
}
