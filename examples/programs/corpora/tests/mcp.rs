//! The examples of the Model Context Protocol.

use std::any::type_name;
use std::fmt::Debug;

use exactify_runtime::Value;
use exactify_runtime::prelude::Json;

include!(concat!(env!("OUT_DIR"), "/mcp.rs"));

#[derive(Debug, Default, PartialEq)]
struct Tally {
    definitions: usize,
    variants: usize,
    /// Each example that a union read as another variant.
    others: Vec<String>,
}

fn read<T: Json>(text: &str) -> T {
    let json: Value = text.parse().unwrap();
    let value = T::from_value(&json).unwrap_or_else(|error| panic!("{}: {error}", type_name::<T>()));
    assert_eq!(value.to_value().unwrap(), json, "{}", type_name::<T>());
    value
}

fn definition<T: Json>(tally: &mut Tally, text: &str) {
    read::<T>(text);
    tally.definitions += 1;
}

fn variant<Union: Json + Debug, T: Json + Debug>(tally: &mut Tally, text: &str) {
    let own = read::<T>(text);
    let union = format!("{:?}", read::<Union>(&own.to_json_pretty().unwrap()));
    match union.split_once('(') {
        Some((_, payload)) if payload == format!("{own:?})") => tally.variants += 1,
        _ => tally.others.push(format!("{} as {union}", type_name::<T>())),
    }
}

#[test]
fn each_reads_as_its_definition_and_comes_back_from_a_union_as_its_own_variant() {
    let mut tally = Tally::default();
    types::run(&mut tally);
    assert_eq!(tally, Tally { definitions: 129, variants: 73, others: Vec::new() });
}
