//! What the CEL rules of an HTTPRoute cost, on its maintainers' valid manifests.

#[path = "../../src/race.rs"]
mod race;

mod with_rules {
    include!(concat!(env!("OUT_DIR"), "/with_rules.rs"));
}
mod without_rules {
    include!(concat!(env!("OUT_DIR"), "/without_rules.rs"));
}

use std::hint::black_box;
use std::time::{Duration, Instant};

const MANIFESTS: &str = include_str!(concat!(env!("OUT_DIR"), "/manifests.jsonl"));

fn each<T, E>(read: impl Fn(&'static str) -> Result<T, E>) -> impl FnMut() {
    move || MANIFESTS.lines().for_each(|text| assert!(black_box(read(black_box(text))).is_ok(), "{text}"))
}

fn main() {
    let start = Instant::now();
    each(with_rules::Route::from_json)();
    println!("The first reads, which compile the rules: {:.0?}", start.elapsed());

    let seconds = race::race(
        &mut [
            &mut each(serde_json::from_str::<serde_json::Value>),
            &mut each(without_rules::Route::from_json),
            &mut each(with_rules::Route::from_json),
        ],
        Duration::from_secs(3),
    );
    let count = MANIFESTS.lines().count();
    println!("| `serde_json::Value` being 1, on {count} manifests | Time |\n| --- | --- |");
    for (name, time) in ["Without its rules", "With its rules"].into_iter().zip(&seconds[1..]) {
        println!("| {name} | {:.2} ({:.0} µs each) |", time / seconds[0], time * 1e6 / count as f64);
    }
}
