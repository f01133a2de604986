//! Converts the documents of `jobs.json`, and prints the results. The test fills in the two comments.

mod generated;

#[allow(unused_imports)]
use exactify_runtime::prelude::*;
use exactify_runtime::{Value, serde_json};
use generated::*;

fn main() {
    // MORE
    let jobs: Vec<(String, Value)> = serde_json::from_slice(&std::fs::read("jobs.json").unwrap()).unwrap();
    let results = jobs.iter().map(|(name, json)| {
        let result = match name.as_str() {
            // ARMS
            _ => unreachable!(),
        };
        result.map_err(|error| error.to_string())
    });
    println!("{}", serde_json::to_string(&results.collect::<Vec<_>>()).unwrap());
}
