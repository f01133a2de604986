//! `cargo xtask tolerance`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use exactify::harness::is_lossless;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::corpus;
use crate::reports::{self, Report, is_within, pointers};

/// Damage the valid documents of corpora at random, and hold tolerant types to the exact ones on all of them
#[derive(clap::Args)]
pub struct Arguments {
    /// Corpora, as for `conformance`
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How many damaged copies are made of each document
    #[arg(long, value_name = "COUNT", default_value_t = 8)]
    copies: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub fn run(Arguments { paths, copies, seed }: Arguments) -> crate::Outcome {
    let (mut rng, mut units, mut trials) = (Rng::with_seed(seed), Vec::new(), Vec::new());
    for path in &paths {
        for group in corpus::read(path, None)? {
            let valid = group.cases.iter().filter(|case| case.valid);
            let mut documents =
                valid.map(|case| serde_json::from_str(&case.text)).collect::<Result<Vec<Value>, _>>()?;
            let damaged =
                documents.iter().flat_map(|it| std::iter::repeat_n(it, copies)).map(|it| damaged(it, &mut rng));
            documents.extend(damaged.collect::<Vec<_>>());
            if documents.is_empty() {
                continue;
            }
            for is_tolerant in [false, true] {
                units.push(reports::unit(
                    &exactify::cli::unshaped(&group.config).tolerant(is_tolerant),
                    [(None, &documents[..])].into_iter(),
                )?);
            }
            trials.push((group.name, documents));
        }
    }

    let (mut misses, mut count, mut departing) = (BTreeMap::<&str, usize>::new(), 0, 0);
    for ((name, documents), both) in trials.iter().zip(reports::run(&units)?.chunks(2)) {
        for ((document, exact), tolerant) in documents.iter().zip(&both[0]).zip(&both[1]) {
            (count, departing) = (count + 1, departing + usize::from(exact.written.is_none()));
            if let Some((fault, detail)) = fault(document, exact, tolerant) {
                println!("{fault}: {name}\n  document: {:.400}\n  {detail:.400}", document.to_string());
                *misses.entry(fault).or_default() += 1;
            }
        }
    }
    let missed: usize = misses.values().sum();
    println!(
        "{} of {count} documents hold, of which the exact types refuse {departing}. Misses: {misses:?}",
        count - missed
    );
    Ok(missed == 0 && departing > 0)
}

fn fault(document: &Value, exact: &Report, tolerant: &Report) -> Option<(&'static str, String)> {
    if let Some(cause) = exact.broken.as_ref().or(tolerant.broken.as_ref()) {
        return Some(("broken", cause.clone()));
    }
    let Some(written) = &tolerant.written else { return Some(("refused", format!("{:?}", tolerant.errors))) };
    // An enum of cases stops at a bad tag. A tolerant struct has none, and so may find more.
    let lacks_a_fault = exact.errors.iter().any(|fault| !tolerant.departures.contains(fault));
    let less_typed = |pointer: &&String| !exact.untyped.iter().any(|outer| is_within(pointer, outer));
    if !is_lossless(&document.to_string(), written) {
        Some(("altered", written.clone()))
    } else if tolerant.departures.is_empty() != exact.written.is_some() || lacks_a_fault {
        Some(("other departures", format!("{:?} for {:?}", tolerant.departures, exact.errors)))
    } else if exact.written.is_some() {
        tolerant.untyped.iter().find(less_typed).map(|pointer| ("less typed", pointer.clone()))
    } else {
        None
    }
}

/// `document` with up to three of the faults that servers make. The root keeps its JSON type.
fn damaged(document: &Value, rng: &mut Rng) -> Value {
    let mut document = document.clone();
    for _ in 0..rng.usize(1..=3) {
        let pointer = rng.choice(pointers(&document)).unwrap_or_default();
        let Some(part) = document.pointer_mut(&pointer) else { continue };
        let others = [json!(null), json!(true), json!(-7), json!(2.5), json!(""), json!([null]), json!({ "new": 1 })];
        let other = rng.choice(others).unwrap_or_default();
        match part {
            _ if !pointer.is_empty() && rng.u8(..3) == 0 => *part = other,
            Value::Object(members) => {
                match rng.choice(members.keys().cloned().collect::<Vec<_>>()).filter(|_| rng.bool()) {
                    Some(name) => drop(members.shift_remove(&name)),
                    None => drop(members.insert("newcomer".to_owned(), other)),
                }
            }
            Value::Array(items) if items.is_empty() => items.push(other),
            Value::Array(items) if rng.bool() => items.push(items[0].clone()),
            Value::Array(items) => drop(items.pop()),
            Value::String(text) => text.push_str(" (new)"),
            Value::Number(_) if !pointer.is_empty() => *part = json!(rng.i64(-100_000..100_000)),
            _ => {}
        }
    }
    document
}
