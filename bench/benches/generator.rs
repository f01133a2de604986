//! The generator against typify alone on the schema that `BENCH_SCHEMA` names, and its growth with size.

use std::hint::black_box;
use std::time::Duration;

use bench::{peak_memory_kib, race, typify_alone};
use serde_json::{Map, json};

fn generate(schema: &str) {
    black_box(exactify::Config::new().schema_text("schema.json", schema).generate().unwrap());
}

/// Each definition is a small struct that refers to two others.
fn synthetic(definitions: usize) -> String {
    let definition = |index: usize| {
        let reference = |target: usize| json!({ "$ref": format!("#/$defs/type{target}") });
        let properties = json!({
            "name": { "type": "string", "maxLength": 64 },
            "state": { "enum": ["on", "off"] },
            "parent": reference(index / 2),
            "others": { "type": "array", "items": reference((index + 1) % definitions) },
        });
        (format!("type{index}"), json!({ "type": "object", "required": ["name"], "properties": properties }))
    };
    json!({ "$defs": (0..definitions).map(definition).collect::<Map<_, _>>() }).to_string()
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
    let [small, large] = [1_000, 10_000].map(synthetic);
    let times = race(&mut [&mut || generate(&small), &mut || generate(&large)], Duration::from_secs(8));
    println!("1,000 definitions {:.2} s, 10,000 {:.2} s: {:.1} times", times[0], times[1], times[1] / times[0]);
}
