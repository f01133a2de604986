//! Each generator, at its defaults, on one group's schema.

use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::{Command, Stdio};

use serde_json::json;

use crate::{Group, Result};

/// Generated code, and the type in it that the documents are for.
pub struct Types {
    pub code: String,
    pub root: String,
}

pub fn exactify(command: &str, group: &Group, has_cel: bool) -> Result<Types> {
    let mut child = Command::new(command)
        .args(["generate", "--root-type", "Root", &format!("--cel={has_cel}"), "--", &format!("-#{}", group.pointer)])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    child.stdin.take().ok_or("no standard input")?.write_all(group.schema.to_string().as_bytes())?;
    let output = child.wait_with_output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    Ok(Types { code: String::from_utf8(output.stdout)?, root: "Root".to_owned() })
}

/// It gets the components alone, so that an operation for which it can make no client does not count against it.
pub fn progenitor(group: &Group) -> Result<Types> {
    let description = json!({
        "openapi": group.schema["openapi"],
        "info": { "title": "", "version": "" },
        "paths": {},
        "components": { "schemas": group.schema["components"]["schemas"] },
    });
    let (description, mut generator) = (serde_json::from_value(description)?, progenitor_impl::Generator::default());
    catch_unwind(AssertUnwindSafe(|| generator.generate_tokens(&description))).map_err(|_| "it panicked")??;
    let letters = |name: &str| name.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase();
    let wanted = letters(group.pointer.rsplit('/').next().unwrap_or_default());
    // A name that starts with a digit gets an `X`.
    let is_wanted = |name: &String| [wanted.clone(), format!("x{wanted}")].contains(&letters(name));
    let space = generator.get_type_space();
    let root = space.iter_types().map(|ty| ty.name()).find(is_wanted).ok_or("no type has that name")?;
    Ok(Types { code: space.to_stream().to_string(), root })
}

pub fn kopium(group: &Group) -> Result<Types> {
    let crd = serde_json::from_value(group.schema.clone())?;
    let code = kopium::TypeGenerator::default().generate_rust_types_for(&crd, None::<&str>)?;
    // kopium renames a kind that is not in camel case.
    let renamed = code.split_once("root = \"").and_then(|(_, rest)| rest.split('"').next());
    let root = renamed.unwrap_or(&crd.spec.names.kind).to_owned();
    Ok(Types { code, root })
}
