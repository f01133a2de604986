//! Reading the outside corpora, as time relative to serde_json: into plain structs for the five formats, and into a
//! `Value` for configuration files. An argument keeps only the schemas whose names contain it.

mod expressions;
#[path = "../../src/plain.rs"]
mod plain;
#[path = "../../src/race.rs"]
mod race;

use std::hint::black_box;
use std::time::Duration;

use exactify_runtime::__private::generator::from_json;
use exactify_runtime::Exact;
use jiter::{Jiter, JiterResult, Peek};
use serde::de::DeserializeOwned;
use serde_json::Value;

const COLUMNS: [&str; 7] = [
    "`from_json`",
    "`from_str`",
    "sonic-rs",
    "simd-json",
    "jiter, building nothing",
    "Cloning the result",
    "Tolerant `from_json`",
];

/// A schema's name and its ratio in each column.
type Row = (String, Vec<f64>);

macro_rules! formats {
    ($($name:ident $lines:literal,)*) => {
        fn formats() -> Vec<Option<Row>> {
            vec![$(measure::<plain::$name::Root, $name::Root, $name::tolerant::Root>(stringify!($name), $lines.lines())),*]
        }
    };
}

macro_rules! configs {
    ($table:ident; $($name:ident $lines:literal,)*) => {
        fn $table() -> Vec<Option<Row>> {
            vec![$(measure::<Value, $name::Root, $name::tolerant::Root>(stringify!($name), $lines.lines())),*]
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/corpora.rs"));

fn main() {
    print("Plain structs", formats());
    print("`Value`", configs());
    print("`Value`", small());
    let expressions = [("expression", false), ("expression, `op` last", true)].map(|(name, is_op_last)| {
        let documents = expressions::documents(is_op_last);
        measure::<Value, expression::Root, expression::tolerant::Root>(name, documents.iter().map(String::as_str))
    });
    print("`Value`", expressions.into());
}

/// The documents that `Baseline` cannot read, such as those with `1.0` for an integer, are left out for all.
fn measure<'t, Baseline, Typed, Tolerant: Exact>(name: &str, texts: impl Iterator<Item = &'t str>) -> Option<Row>
where
    Baseline: DeserializeOwned,
    Typed: Exact + DeserializeOwned + Clone,
{
    std::env::args().nth(1).is_none_or(|wanted| name.contains(&wanted)).then_some(())?;
    let texts: Vec<&str> = texts.filter(|text| serde_json::from_str::<Baseline>(text).is_ok()).collect();
    // simd-json writes into its input, so it needs a copy. That copy and its buffers are reused.
    let (mut copy, mut buffers) = (Vec::new(), simd_json::Buffers::default());
    let values: Vec<Typed> = texts.iter().map(|text| serde_json::from_str(text).unwrap()).collect();
    let seconds = race::race(
        &mut [
            &mut each(&texts, serde_json::from_str::<Baseline>),
            &mut each(&texts, |text| from_json::<Typed>(text.as_bytes())),
            &mut each(&texts, serde_json::from_str::<Typed>),
            &mut each(&texts, sonic_rs::from_str::<Baseline>),
            &mut each(&texts, |text| {
                text.as_bytes().clone_into(&mut copy);
                simd_json::serde::from_slice_with_buffers::<Baseline>(&mut copy, &mut buffers)
            }),
            &mut each(&texts, |text| {
                let mut jiter = Jiter::new(text.as_bytes());
                jiter.peek().and_then(|next| pull(&mut jiter, next))
            }),
            &mut || values.iter().for_each(|value| drop(black_box(value.clone()))),
            &mut each(&texts, |text| from_json::<Tolerant>(text.as_bytes())),
        ],
        Duration::from_secs(2),
    );
    Some((name.to_owned(), seconds[1..].iter().map(|it| it / seconds[0]).collect()))
}

fn each<'t, T, E: std::fmt::Debug>(texts: &[&'t str], mut read: impl FnMut(&'t str) -> Result<T, E>) -> impl FnMut() {
    move || texts.iter().for_each(|text| assert!(black_box(&read(black_box(text))).is_ok(), "{text}"))
}

/// Takes every key and value, as a reader on top of jiter would.
fn pull(jiter: &mut Jiter<'_>, next: Peek) -> JiterResult<()> {
    match next {
        Peek::Null => jiter.known_null(),
        Peek::True | Peek::False => jiter.known_bool(next).map(drop),
        Peek::String => jiter.known_str().map(|text| _ = black_box(text)),
        Peek::Array => {
            let mut item = jiter.known_array()?;
            while let Some(next) = item {
                pull(jiter, next)?;
                item = jiter.array_step()?;
            }
            Ok(())
        }
        Peek::Object => {
            let mut has_key = black_box(jiter.known_object()?).is_some();
            while has_key {
                jiter.peek().and_then(|next| pull(jiter, next))?;
                has_key = black_box(jiter.next_key()?).is_some();
            }
            Ok(())
        }
        _ => jiter.known_number(next).map(|number| _ = black_box(number)),
    }
}

fn print(baseline: &str, rows: Vec<Option<Row>>) {
    let mut rows: Vec<Row> = rows.into_iter().flatten().collect();
    if rows.is_empty() {
        return;
    }
    let mean = |column: usize| (rows.iter().map(|row| row.1[column].ln()).sum::<f64>() / rows.len() as f64).exp();
    rows.push(("Geometric mean".to_owned(), (0..COLUMNS.len()).map(mean).collect()));
    println!("\n| {baseline} being 1 | {} |\n|{}", COLUMNS.join(" | "), " --- |".repeat(1 + COLUMNS.len()));
    for (name, ratios) in rows {
        println!("| {name} |{}", ratios.iter().map(|ratio| format!(" {ratio:.2} |")).collect::<String>());
    }
}
