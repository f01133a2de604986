//! `add-include tsconfig.json PATTERN` adds to `include`, and keeps the file's comments and layout.

use std::error::Error;
use std::fs;

use exactify_runtime::Document;
use programs::tsconfig::Tsconfig;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let (path, pattern) = arguments.next().zip(arguments.next()).ok_or("usage: add-include TSCONFIG_JSON PATTERN")?;
    let mut config = Document::<Tsconfig>::parse(fs::read(&path)?)?;

    // The member may be absent or null.
    let include = config.include.get_or_insert_default().get_or_insert_default();
    if !include.contains(&pattern) {
        include.try_push(pattern)?;
    }

    Ok(fs::write(&path, config.to_json()?)?)
}
