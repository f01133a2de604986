//! The generator against typify alone on the schema that `BENCH_SCHEMA` names, and its growth with size.

use std::hint::black_box;
use std::time::Duration;

use bench::{peak_memory_kib, race, typify_alone};
use serde_json::{Value, json};

fn generate(schema: &str) {
    black_box(exactify::Config::new().schema_text("schema.json", schema).generate().unwrap());
}

fn reference(target: usize) -> Value {
    json!({ "$ref": format!("#/$defs/type{target}") })
}

fn definitions(count: usize, properties: impl Fn(usize) -> Value) -> Value {
    let each = |index| json!({ "type": "object", "required": ["name"], "properties": properties(index) });
    (0..count).map(|index| (format!("type{index}"), each(index))).collect()
}

/// Each definition refers to two others, and all are on one cycle.
fn web(count: usize) -> Value {
    let properties = |index: usize| {
        json!({
            "name": { "type": "string", "maxLength": 64 },
            "state": { "enum": ["on", "off"] },
            "parent": reference(index / 2),
            "others": { "type": "array", "items": reference((index + 1) % count) },
        })
    };
    json!({ "$defs": definitions(count, properties) })
}

/// The root has a member for each definition, and each has a pattern of its own.
fn wide_struct(count: usize) -> Value {
    let members: Value = (0..count).map(|index| (format!("member{index}"), reference(index))).collect();
    let properties = |index| json!({ "name": { "type": "string", "pattern": format!("^a{index}[a-z]+$") } });
    json!({ "type": "object", "properties": members, "$defs": definitions(count, properties) })
}

/// The root is one of the definitions, by a tag.
fn wide_union(count: usize) -> Value {
    let properties = |index| json!({ "name": { "const": format!("kind{index}") }, "size": { "type": "integer" } });
    json!({ "oneOf": (0..count).map(reference).collect::<Value>(), "$defs": definitions(count, properties) })
}

fn main() {
    match std::env::var("BENCH_SCHEMA") {
        Ok(path) => {
            let schema = std::fs::read_to_string(path).unwrap();
            generate(&schema);
            let memory = peak_memory_kib() / 1024;
            let times = race(
                &mut [&mut || generate(&schema), &mut || drop(black_box(typify_alone::generate(&schema)))],
                Duration::from_secs(8),
            );
            println!(
                "exactify {:.2} s and {memory} MiB, typify alone {:.2} s: {:.2} times",
                times[0],
                times[1],
                times[0] / times[1]
            );
        }
        Err(_) => println!("set BENCH_SCHEMA to a schema file to compare with typify"),
    }
    println!("\n| Definitions | 1,000 | 10,000 | Times |\n| --- | --- | --- | --- |");
    for (label, shape) in [("a web", web as fn(_) -> _), ("a wide struct", wide_struct), ("a wide union", wide_union)] {
        let [small, large] = [1_000, 10_000].map(|count| shape(count).to_string());
        let times = race(&mut [&mut || generate(&small), &mut || generate(&large)], Duration::from_secs(8));
        println!("| {label} | {:.2} s | {:.2} s | {:.1} |", times[0], times[1], times[1] / times[0]);
    }
}
