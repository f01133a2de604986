//! `exactify init`.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{Status, counted, print, say};
use crate::config::Config;
use crate::document::Document;
use crate::error::{Error, Problem, printable};
use crate::load::{Disk, Files, absolute, load, relative};
use crate::output;
use crate::plan::words;

/// Folders that hold other people's files, or built ones.
const PASSED_OVER: [&str; 2] = ["node_modules", "target"];

/// Write an exactify.toml for the schemas in a folder
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  exactify init
  exactify init schemas && exactify generate")]
pub(super) struct Arguments {
    /// Where to look, subfolders included
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// The file to write
    #[arg(long, value_name = "FILE", default_value = "exactify.toml")]
    config: PathBuf,
    /// Replace that file if it exists
    #[arg(long)]
    force: bool,
}

pub(super) fn run(Arguments { folder, config, force }: Arguments) -> Result<Status, Error> {
    if config.symlink_metadata().is_ok() && !force {
        return Err(Problem::io("write", &config, "it exists").help("pass `--force` to replace it").into());
    }
    let mut schemas = Vec::new();
    for file in candidates(&folder)? {
        match read(&file) {
            Ok(document) => schemas.extend((is_named_as_schema(&file) || is_schema(&document.value)).then_some(file)),
            Err(problem) if is_named_as_schema(&file) => return Err(problem.into()),
            Err(problem) => say(format_args!("warning: passed over {}: {}", shown(&file), problem.message())),
        }
    }
    if schemas.is_empty() {
        let help = "a schema is known by its `$schema`, by its keywords, or by a name like `order.schema.json`";
        return Err(Problem::new(format_args!("there is no schema in {}", shown(&folder))).help(help).into());
    }

    let (found, base) = (schemas.len(), config.parent().unwrap_or(Path::new("")));
    let roots = without_referenced(schemas);
    output::write_atomically(&config, manifest(&roots, base).as_bytes())?;
    print(&format!("wrote {}: {} for {}\n", shown(&config), counted(roots.len(), "module"), counted(found, "schema")))?;
    say("Run `exactify generate` to write the code.");
    Ok(Status::Fine)
}

fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

/// The JSON and YAML files under `folder`, in order. Links to folders are not followed, so there is no loop.
fn candidates(folder: &Path) -> Result<Vec<PathBuf>, Problem> {
    let (mut files, mut folders) = (Vec::new(), vec![folder.to_owned()]);
    while let Some(folder) = folders.pop() {
        let unreadable = |cause| Problem::io("read", &folder, cause);
        for entry in fs::read_dir(&folder).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            let (path, name) = (entry.path(), entry.file_name());
            let has_extension = |wanted: &&str| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(wanted));
            if name.as_encoded_bytes().starts_with(b".") {
                continue;
            } else if entry.file_type().map_err(unreadable)?.is_dir() {
                folders.extend(PASSED_OVER.iter().all(|&other| name != other).then_some(path));
            } else if ["json", "yaml", "yml"].iter().any(has_extension) && path.is_file() {
                files.push(path);
            }
        }
    }
    files.sort();
    Ok(files)
}

fn read(file: &Path) -> Result<Document, Problem> {
    let name = file.to_str().ok_or_else(|| Problem::io("name", file, "its path is not UTF-8"))?;
    Document::parse(name, &Disk.read(file).map_err(|cause| Problem::io("read", file, cause))?)
}

fn is_named_as_schema(file: &Path) -> bool {
    file.file_stem().and_then(|stem| stem.to_str()?.rsplit('.').next()) == Some("schema")
}

/// A document may have a `$schema` too, to say which schema it follows.
fn is_schema(root: &Value) -> bool {
    const TYPES: [&str; 7] = ["object", "array", "string", "integer", "number", "boolean", "null"];
    let holds_schemas = |keyword| root[keyword].as_object().is_some_and(|all| all.values().any(Value::is_object));
    match root["$schema"].as_str() {
        Some(dialect) => dialect.contains("json-schema.org/"),
        None => {
            root["type"].as_str().is_some_and(|name| TYPES.contains(&name))
                || ["properties", "patternProperties", "$defs", "definitions"].into_iter().any(holds_schemas)
                || ["allOf", "anyOf", "oneOf", "enum"].into_iter().any(|keyword| root[keyword].is_array())
                || ["openapi", "asyncapi", "openrpc"].into_iter().any(|key| root[key].is_string())
                || root["kind"] == "CustomResourceDefinition"
        }
    }
}

/// A schema that another refers to is generated with that one. What is wrong with a schema is for `generate` to say.
fn without_referenced(schemas: Vec<PathBuf>) -> Vec<PathBuf> {
    let (mut roots, mut referenced) = (Vec::new(), HashSet::new());
    for schema in schemas {
        let own = absolute(&schema);
        if !referenced.contains(&own) {
            let files = load(&Config::new().schema(&schema), &Disk).map(|it| it.graph.files).unwrap_or_default();
            referenced
                .extend(files.iter().filter_map(|file| Some(absolute(file.path.as_ref()?))).filter(|it| *it != own));
            roots.push(schema);
        }
    }
    roots.retain(|schema| !referenced.contains(&absolute(schema)));
    roots
}

/// The text of an `exactify.toml` in the folder `base`.
fn manifest(schemas: &[PathBuf], base: &Path) -> String {
    let out_dir = if base.join("src").is_dir() { "src/generated" } else { "generated" };
    let mut text = format!("out-dir = \"{out_dir}\"\n");
    let mut modules = HashSet::new();
    for schema in schemas {
        let path = relative(schema, base);
        let (stem, folder) = (words::file_stem(&path), path.rsplit('/').nth(1).unwrap_or_default());
        let module = words::claim(&mut modules, [words::snake(stem), words::snake(&format!("{folder} {stem}"))], "_");
        text += &format!("\n[[schema]]\npath = {}\nmodule = \"{module}\"\n", toml::Value::from(path));
    }
    text
}
