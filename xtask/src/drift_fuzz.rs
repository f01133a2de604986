//! `cargo xtask drift-fuzz`.

use std::path::PathBuf;

use fastrand::Rng;
use serde_json::{Map, Value, json};

use crate::corpus;
use crate::drift_cases::{Comparison, Verdict};
use crate::random_schema::random_schema;

/// Edit schemas at random, and look for a sampled document that contradicts drift's verdict
#[derive(clap::Args)]
pub struct Arguments {
    /// Schemas in the official suite's format [default: random ones, which are small and dense with keywords]
    corpus: Option<PathBuf>,
    /// How many edits
    #[arg(long, default_value_t = 100)]
    count: u64,
    /// The seed of the first edit; each next one has the next
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

pub fn run(Arguments { corpus, count, seed }: Arguments) -> crate::Outcome {
    let groups = corpus.map(|path| corpus::read(&path, None)).transpose()?.unwrap_or_default();
    let mut verdicts = std::collections::BTreeMap::<Verdict, u64>::new();
    let (mut contradicted, mut tried) = (0, 0);
    for seed in seed..seed.saturating_add(count) {
        let mut rng = Rng::with_seed(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let group = groups.get(seed as usize % groups.len().max(1));
        let old = match group.and_then(|group| group.input.as_ref()) {
            Some(input) => serde_json::from_str(&input.text)?,
            None => random_schema(seed),
        };
        // An edit may leave a reference dangling, which is no schema to compare with.
        let edited = (0..50).find_map(|_| {
            let (new, place) = edit(&old, &mut rng)?;
            exactify::harness::Subject::new(&exactify::Config::new().schema_text("schema.json", new.to_string()))
                .is_ok()
                .then_some((new, place))
        });
        let (new, place) = edited.ok_or_else(|| format!("seed {seed}: no edit gives a valid schema"))?;
        let mut comparison = Comparison::new(&old, &new)?;

        let mut cases = group.map(|group| group.cases.clone()).unwrap_or_default();
        for subject in &mut comparison.subjects {
            cases.extend(subject.sample(&subject.root(), seed, 4)?);
        }
        let documents: Vec<Value> = cases.iter().filter_map(|case| serde_json::from_str(&case.text).ok()).collect();
        tried += documents.len();
        let sides = comparison.sides(&documents)?;
        let is_proved =
            |key: &str| comparison.report.get(key).is_none() && comparison.report["undecided"].get(key).is_none();
        let is_counterexample = |sides: [bool; 2]| {
            (sides == [true, false] && is_proved("only_old")) || (sides == [false, true] && is_proved("only_new"))
        };
        let counterexample = documents.iter().zip(sides).find(|&(_, sides)| is_counterexample(sides));
        let name = group.map_or_else(|| old.to_string(), |group| group.name.clone());
        if counterexample.is_some() || !comparison.witnesses_hold()? {
            contradicted += 1;
            println!("contradicted: seed {seed}, {place}, {name}\n  {counterexample:?}\n  {}", comparison.report);
        } else if comparison.verdict == Verdict::Unknown {
            println!("unknown: seed {seed}, {place}: {}", comparison.report["undecided"]);
        }
        *verdicts.entry(comparison.verdict).or_default() += 1;
    }
    let decided = count - verdicts.get(&Verdict::Unknown).copied().unwrap_or(0);
    println!(
        "decided {decided} of {count} edits {verdicts:?}; {contradicted} contradicted by {tried} sampled documents"
    );
    Ok(contradicted == 0 && decided * 10 >= count * 9)
}

/// The pointer of each subschema that is an object.
fn places(schema: &Value, pointer: String, found: &mut Vec<String>) {
    let Some(keywords) = schema.as_object() else { return };
    for (keyword, value) in keywords {
        let at = format!("{pointer}/{keyword}");
        match (keyword.as_str(), value) {
            ("properties" | "patternProperties" | "definitions" | "$defs", Value::Object(map)) => {
                map.iter().for_each(|(name, sub)| {
                    places(sub, format!("{at}/{}", name.replace('~', "~0").replace('/', "~1")), found)
                });
            }
            ("allOf" | "anyOf" | "oneOf" | "items" | "prefixItems", Value::Array(list)) => {
                list.iter().enumerate().for_each(|(index, sub)| places(sub, format!("{at}/{index}"), found));
            }
            ("items" | "additionalProperties" | "not" | "if" | "then" | "else" | "contains" | "propertyNames", _) => {
                places(value, at, found)
            }
            _ => {}
        }
    }
    found.push(pointer);
}

/// `schema` with one keyword changed, and which.
fn edit(schema: &Value, rng: &mut Rng) -> Option<(Value, String)> {
    let mut found = Vec::new();
    places(schema, String::new(), &mut found);
    let (pointer, mut edited) = (rng.choice(found)?, schema.clone());
    let keywords = edited.pointer_mut(&pointer)?.as_object_mut()?;
    let keyword = if rng.bool() { change_keyword(keywords, rng) } else { add_keyword(keywords, rng) }?;
    (edited != *schema).then(|| (edited, format!("`{keyword}` at #{pointer}")))
}

fn change_keyword(keywords: &mut Map<String, Value>, rng: &mut Rng) -> Option<String> {
    let is_assertion = |keyword: &&String| {
        !["description", "title", "default", "examples", "definitions"].contains(&keyword.as_str())
            && !keyword.starts_with(['$', 'x'])
    };
    let keyword = rng.choice(keywords.keys().filter(is_assertion).cloned().collect::<Vec<_>>())?;
    match (keyword.as_str(), keywords.get_mut(&keyword)?, rng.u8(..3)) {
        (_, _, 0) => drop(keywords.remove(&keyword)),
        ("oneOf" | "anyOf", _, 1) => {
            let branches = keywords.remove(&keyword)?;
            keywords.insert(if keyword == "oneOf" { "anyOf" } else { "oneOf" }.to_owned(), branches);
        }
        ("enum", Value::Array(values), 1) => values.push("added".into()),
        ("type", value, _) => {
            *value =
                rng.choice([json!("string"), json!("number"), json!("integer"), json!([value.as_str()?, "null"])])?
        }
        ("pattern", Value::String(pattern), 1) => {
            *pattern = pattern.replacen('+', "*", 1).trim_end_matches('$').to_owned()
        }
        ("pattern", Value::String(pattern), _) => {
            *pattern = pattern.replacen("a-z", "a-y", 1).replacen("0-9", r"\d", 1).replacen('*', "+", 1)
        }
        (_, Value::Array(list), _) if list.len() > 1 => drop(list.remove(rng.usize(..list.len()))),
        (_, Value::Object(map), _) => drop(map.remove(&rng.choice(map.keys().cloned().collect::<Vec<_>>())?)),
        (_, Value::Bool(flag), _) => *flag = !*flag,
        (_, Value::Number(number), choice) => *number = (number.as_i64()? + if choice == 1 { 1 } else { -1 }).into(),
        _ => return None,
    }
    Some(keyword)
}

fn add_keyword(keywords: &mut Map<String, Value>, rng: &mut Rng) -> Option<String> {
    let declared = keywords.get("properties").and_then(Value::as_object).cloned().unwrap_or_default();
    let additions = match keywords.get("type")?.as_str()? {
        "string" => {
            json!({ "minLength": rng.u8(1..4), "maxLength": rng.u8(2..40), "pattern": rng.choice(["^[a-z]+$", r"\S", "^v"]), "format": rng.choice(["date", "uri", "uuid"]) })
        }
        "integer" | "number" => json!({ "minimum": rng.i8(-2..3), "maximum": rng.u8(1..100), "multipleOf": 2 }),
        "array" => json!({ "minItems": 1, "maxItems": rng.u8(1..4), "uniqueItems": true }),
        "object" => {
            let (required, mut more) =
                (rng.choice(declared.keys().cloned().collect::<Vec<_>>()).unwrap_or("added".to_owned()), declared);
            more.insert("added".to_owned(), json!({ "type": "string" }));
            json!({ "required": [required], "additionalProperties": rng.bool(), "properties": more, "minProperties": 1 })
        }
        _ => json!({ "enum": [true, null] }),
    };
    let (keyword, value) = rng.choice(additions.as_object()?.clone().into_iter().collect::<Vec<_>>())?;
    keywords.insert(keyword.clone(), value);
    Some(keyword)
}
