//! `cargo xtask traffic`.

use std::fs;
use std::path::{Path, PathBuf};

use exactify::Config;
use exactify::harness::Case;
use serde_json::Value;

use crate::Result;
use crate::conformance::{Checks, measure};
use crate::corpus::Group;

/// Check that a description's types accept each recorded document that it accepts with its discriminators deleted
#[derive(clap::Args)]
pub struct Arguments {
    /// An OpenAPI 3.1 description in one file. All of it has to generate, and only what the recordings need is compiled
    description: PathBuf,
    /// JSON Lines, each file named for the component that its documents are meant for
    #[arg(required = true, value_name = "FILE")]
    recordings: Vec<PathBuf>,
    /// Generate with --lenient
    #[arg(long)]
    lenient: bool,
    #[command(flatten)]
    checks: Checks,
}

pub fn run(Arguments { description, recordings, lenient, checks }: Arguments) -> crate::Outcome {
    let whole = Config::new().schema(&description).lenient(lenient).generate()?;
    println!("{}: generated, with {} warnings", description.display(), whole.warnings().len());

    let mut undiscriminated = exactify::cli::read_value(&description)?;
    delete_discriminators(&mut undiscriminated);
    let mut corpora = Vec::new();
    for file in &recordings {
        let pointer = format!("#/components/schemas/{}", file.file_stem().unwrap_or_default().display());
        undiscriminated["$ref"] = pointer.as_str().into();
        let cases = valid_documents(file, &undiscriminated)?;
        let config = Config::new().schema(format!("{}{pointer}", description.display())).root_type("Root");
        corpora.push(vec![Group::new(file.display().to_string(), config.lenient(lenient), cases)]);
    }
    let tallies = measure(corpora, 0, &checks)?;
    for (file, tally) in recordings.iter().zip(&tallies) {
        println!("{}: {tally}", file.display());
    }
    Ok(tallies.iter().all(|tally| tally.is_perfect()))
}

/// The lines of `file` that the `jsonschema` crate accepts by `schema`.
fn valid_documents(file: &Path, schema: &Value) -> Result<Vec<Case>> {
    let validator = jsonschema::draft202012::options().should_validate_formats(true).build(schema);
    let validator = validator.map_err(|error| format!("the validator cannot use the description: {error}"))?;
    let (text, mut cases) = (fs::read_to_string(file)?, Vec::new());
    let lines: Vec<(usize, &str)> = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()).collect();
    for &(number, line) in &lines {
        if validator.is_valid(&serde_json::from_str(line)?) {
            cases.push(Case { label: format!("line {number}"), text: line.to_owned(), valid: true });
        }
    }
    println!("{}: the schema accepts {} of {} documents", file.display(), cases.len(), lines.len());
    if cases.is_empty() {
        return Err(format!("{} has no document to try", file.display()).into());
    }
    Ok(cases)
}

fn delete_discriminators(value: &mut Value) {
    match value {
        Value::Object(members) => {
            members.retain(|key, member| key != "discriminator" || !member["propertyName"].is_string());
            members.values_mut().for_each(delete_discriminators);
        }
        Value::Array(items) => items.iter_mut().for_each(delete_discriminators),
        _ => {}
    }
}
