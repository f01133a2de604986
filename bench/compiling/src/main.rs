//! What generated code costs to compile, against plain structs with serde's derives.
//!
//! ```text
//! compiling FILE...                 a dev build of each JSON file's types
//! compiling --reading FILE POINTER TYPE    a release build of a program that reads one of them
//! compiling --with FLAG FILE        a dev build with a flag of `exactify generate`, against one without
//! compiling --wide                  a dev build of ten times the members, and ten times the values
//! ```

mod baseline;
mod scratch;

use serde_json::{Map, Value, json};

use self::baseline::Baseline;
use self::scratch::{Build, Cost, Scratch};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let (scratch, arguments) = (Scratch::new()?, std::env::args().skip(1).collect::<Vec<_>>());
    match &arguments[..] {
        [flag] if flag == "--wide" => wide(&scratch),
        [flag, file, pointer, ty] if flag == "--reading" => reading(&scratch, file, pointer, ty),
        [with, flag, file] if with == "--with" => with_flag(&scratch, flag, file),
        files => files.iter().try_for_each(|file| library(&scratch, file)),
    }
}

fn library(scratch: &Scratch, file: &str) -> Result<()> {
    let text = std::fs::read_to_string(file)?;
    let ours = scratch.cost(&scratch.generate(&text, &[])?, Build::DevLibrary)?;
    let plain = scratch.cost(&Baseline::of(&text.parse()?).code, Build::DevLibrary)?;
    compare(file, ours, plain);
    Ok(())
}

fn with_flag(scratch: &Scratch, flag: &str, file: &str) -> Result<()> {
    let text = std::fs::read_to_string(file)?;
    let cost = |flags: &[&str]| scratch.cost(&scratch.generate(&text, flags)?, Build::DevLibrary);
    compare(&format!("{file} with {flag}"), cost(&[flag])?, cost(&[])?);
    Ok(())
}

fn reading(scratch: &Scratch, file: &str, pointer: &str, ty: &str) -> Result<()> {
    let text = std::fs::read_to_string(file)?;
    let document: Value = text.parse()?;
    let mut baseline = Baseline::of(&document);
    let plain = baseline.type_of(document.pointer(pointer).ok_or("the pointer leads nowhere")?);
    let program = |types: &str, read: String| {
        let main =
            format!("let text = std::io::read_to_string(std::io::stdin()).unwrap(); dbg!({read}(&text).is_ok());");
        scratch.cost(&format!("{types}\nfn main() {{ {main} }}"), Build::ReleaseProgram)
    };
    let ours = program(&scratch.generate(&text, &[])?, format!("{ty}::from_json"))?;
    compare(ty, ours, program(&baseline.code, format!("serde_json::from_str::<{plain}>"))?);
    Ok(())
}

fn wide(scratch: &Scratch) -> Result<()> {
    let shapes = [
        ("members, all optional", 100, (|count| record(count, 0)) as fn(usize) -> Value),
        ("members, half of them required", 100, |count| record(count, count / 2)),
        ("values", 1000, |count| json!({ "enum": names(count).collect::<Value>() })),
    ];
    for (label, count, schema) in shapes {
        let cost = |count| scratch.cost(&scratch.generate(&schema(count).to_string(), &[])?, Build::DevLibrary);
        compare(&format!("{} against {count} {label}", 10 * count), cost(10 * count)?, cost(count)?);
    }
    Ok(())
}

fn names(count: usize) -> impl Iterator<Item = String> {
    (0..count).map(|index| format!("name{index}"))
}

fn record(count: usize, required: usize) -> Value {
    let members: Map<_, _> = names(count).map(|name| (name, json!({ "type": "string" }))).collect();
    json!({ "type": "object", "properties": members, "required": names(required).collect::<Value>() })
}

fn compare(label: &str, this: Cost, other: Cost) {
    println!(
        "| {label} | {:.2} ({:.1} s, {:.1} s) | {:.2} ({:.0} MiB, {:.0} MiB) |",
        this.seconds / other.seconds,
        this.seconds,
        other.seconds,
        this.mebibytes / other.mebibytes,
        this.mebibytes,
        other.mebibytes
    );
}
