//! A description's exact types accept each recorded document that it accepts with its discriminators deleted.

use exactify::harness::Case;
use serde_json::Value;

use super::recordings::{Recording, Traffic};
use crate::Result;
use crate::conformance::{Checks, measure};
use crate::corpus::Group;

pub(super) fn run(traffic: &Traffic, checks: &Checks) -> crate::Outcome {
    let whole = traffic.config([""]).generate()?;
    println!("{}: generated, with {} warnings", traffic.description.display(), whole.warnings().len());

    let (mut undiscriminated, mut corpora) = (traffic.value.clone(), Vec::new());
    delete_discriminators(&mut undiscriminated);
    for recording in &traffic.recordings {
        undiscriminated["$ref"] = format!("#{}", recording.pointer).into();
        let (config, cases) = (traffic.config([&*recording.pointer]), valid_documents(recording, &undiscriminated)?);
        corpora.push(vec![Group::new(recording.file.clone(), config.root_type("Root"), cases)]);
    }

    let tallies = measure(corpora, 0, checks)?;
    for (recording, tally) in traffic.recordings.iter().zip(&tallies) {
        println!("{}: {tally}", recording.file);
    }
    Ok(tallies.iter().all(|tally| tally.is_perfect()))
}

/// Those that the `jsonschema` crate accepts by `schema`, which has to be of OpenAPI 3.1.
fn valid_documents(Recording { file, documents, .. }: &Recording, schema: &Value) -> Result<Vec<Case>> {
    let validator = jsonschema::draft202012::options().should_validate_formats(true).build(schema);
    let validator = validator.map_err(|error| format!("the validator cannot use the description: {error}"))?;
    let valid = (1..).zip(documents).filter(|(_, document)| validator.is_valid(document));
    let cases = Vec::from_iter(valid.map(|(number, it)| Case {
        label: format!("document {number}"),
        text: it.to_string(),
        valid: true,
    }));
    println!("{file}: the schema accepts {} of {} documents", cases.len(), documents.len());
    if cases.is_empty() {
        return Err(format!("{file} has no document to try").into());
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
