//! Prints the table that compares exactify with progenitor on OpenAPI descriptions, and with kopium on CRDs.
//!
//! Its arguments are the `exactify` command, and files of cases. Their schemas are all descriptions, or all CRDs.

mod generators;
mod trial;

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use self::generators::Types;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Deserialize)]
struct Group {
    description: String,
    schema: Value,
    #[serde(default)]
    pointer: String,
    tests: Vec<Labelled>,
}

#[derive(Deserialize)]
struct Labelled {
    data: Value,
    valid: bool,
}

#[derive(Default)]
struct Tally {
    compiled: usize,
    exact: usize,
    invalid_accepted: usize,
    valid_rejected: usize,
    altered: usize,
    without_type: usize,
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [command, files @ ..] = &arguments[..] else { return Err("usage: peers EXACTIFY CASES...".into()) };
    println!("| Corpus | Types | Compile | Exact | Invalid accepted | Valid rejected | Altered | No type |");
    println!("| --- | --- | ---: | ---: | ---: | ---: | ---: | ---: |");
    for file in files {
        let groups: Vec<Group> = serde_json::from_slice(&std::fs::read(file)?)?;
        let corpus = Path::new(file).file_name().unwrap_or_default().to_string_lossy();
        // These documents were labelled by validators that know no CEL.
        let has_cel = corpus != "crds.json";
        print_row(&corpus, "exactify", &groups, &|group| generators::exactify(command, group, has_cel));
        if groups.iter().all(|group| group.schema["kind"] == "CustomResourceDefinition") {
            print_row(&corpus, "kopium", &groups, &generators::kopium);
        } else {
            print_row(&corpus, "progenitor", &groups, &generators::progenitor);
        }
    }
    Ok(())
}

fn print_row(corpus: &str, name: &str, groups: &[Group], generate: &dyn Fn(&Group) -> Result<Types>) {
    let mut tally = Tally::default();
    for group in groups {
        match generate(group).and_then(|types| trial::run(&types, group.tests.iter().map(|test| &test.data))) {
            Ok(written) => tally.add(group, written),
            Err(error) => {
                eprintln!("{name} has no type for {}: {:.300}", group.description, error.to_string());
                tally.without_type += group.tests.len();
            }
        }
    }
    let Tally { compiled, exact, invalid_accepted, valid_rejected, altered, without_type } = tally;
    let (schemas, documents) = (groups.len(), groups.iter().map(|group| group.tests.len()).sum::<usize>());
    println!(
        "| `{corpus}` | {name} | {compiled} of {schemas} | {exact} of {documents} | {invalid_accepted} \
         | {valid_rejected} | {altered} | {without_type} |"
    );
}

impl Tally {
    /// `written` has, for each document, what the type wrote back if it read it.
    fn add(&mut self, group: &Group, written: Vec<Option<Value>>) {
        self.compiled += 1;
        for (test, written) in group.tests.iter().zip(written) {
            *match (test.valid, written) {
                (false, None) => &mut self.exact,
                (false, Some(_)) => &mut self.invalid_accepted,
                (true, None) => &mut self.valid_rejected,
                (true, Some(written)) if is_same(&test.data, &written) => &mut self.exact,
                (true, Some(_)) => &mut self.altered,
            } += 1;
        }
    }
}

/// As JSON Schema compares: `1` is `1.0`, and members have no order.
fn is_same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) if a.is_f64() || b.is_f64() => a.as_f64() == b.as_f64(),
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b)),
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(name, a)| b.get(name).is_some_and(|b| is_same(a, b)))
        }
        _ => a == b,
    }
}
