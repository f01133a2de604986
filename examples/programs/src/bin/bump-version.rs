//! `bump-version package.json` raises the last number of `version`, and changes no other line.

use std::error::Error;
use std::fs;

use exactify_runtime::Document;
use programs::package::Package;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("usage: bump-version PACKAGE_JSON")?;
    let mut package = Document::<Package>::parse(fs::read(&path)?)?;

    let version = package.version.as_deref().ok_or("the package has no version")?;
    let (series, patch) = version.rsplit_once('.').ok_or("the version has no patch number")?;
    package.version = Some(format!("{series}.{}", patch.parse::<u64>()? + 1));

    Ok(fs::write(&path, package.to_json()?)?)
}
