//! What ten times the items, members or lines costs, and how much memory the log reader holds.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::io::{self, BufReader, Read};
use std::time::Duration;

use agent_evidence::trust_graduation::v0_1::EvidenceRow;
use agent_evidence::{List, LogReader, Text, UniqueList};
use bench::{peak_memory_kib, race};
use serde_json::Value;

const ROW: &str = r#"{"action_class":"a.b","label":"sent","date":"2026-03-04""#;

/// `line`, `left` times over, with none of it stored.
struct Repeated {
    line: Vec<u8>,
    left: usize,
}

impl Read for Repeated {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let lines = (buffer.len() / self.line.len()).min(self.left);
        buffer.chunks_exact_mut(self.line.len()).take(lines).for_each(|chunk| chunk.copy_from_slice(&self.line));
        self.left -= lines;
        Ok(lines * self.line.len())
    }
}

fn read_log(lines: usize) {
    let log = Repeated { line: format!("{ROW}}}\n").into_bytes(), left: lines };
    assert_eq!(LogReader::new(BufReader::new(log)).flatten().count(), lines);
}

fn report(label: &str, prepare: impl Fn(usize) -> Box<dyn FnMut()>) {
    // One size at a time: taking turns, the small one would pay for tidying the heap after the large one.
    let times =
        [1_000, 10_000, 100_000, 1_000_000].map(|count| race(&mut [&mut prepare(count)], Duration::from_secs(1))[0]);
    let steps: String = times.windows(2).map(|pair| format!(" {:.1} |", pair[1] / pair[0])).collect();
    println!("| {label} |{steps} {:.1} |", (times[3] / times[0]).cbrt());
}

fn reading<T: serde::de::DeserializeOwned>(text: String) -> Box<dyn FnMut()> {
    Box::new(move || drop(black_box(serde_json::from_str::<T>(&text).unwrap())))
}

fn main() {
    let peaks = [10_000, 1_000_000].map(|lines| {
        read_log(lines);
        peak_memory_kib()
    });
    // In a scrambled order, which is the hard one for a sorted map.
    let names =
        |count: usize| (0..count).map(|index| format!("\"name-{:08x}\"", (index as u32).wrapping_mul(0x9e37_79b9)));
    let array = |count| format!("[{}]", names(count).collect::<Vec<_>>().join(","));
    println!("| Time for ten times as many | From 1,000 | From 10,000 | From 100,000 | Geometric mean |");
    println!("|{}", " --- |".repeat(5));
    report("items in a list", |count| reading::<List<Text<1, 64>, 1>>(array(count)));
    report("items in a unique list", |count| reading::<UniqueList<Text<1, 64>>>(array(count)));
    let object = |count| format!("{ROW}{}}}", names(count).map(|name| format!(",{name}:1")).collect::<String>());
    report("undeclared members", |count| reading::<EvidenceRow>(object(count)));
    report("the same, by serde into a `BTreeMap`", |count| reading::<BTreeMap<String, Value>>(object(count)));
    report("lines in a log", |count| Box::new(move || read_log(count)));
    println!("\nPeak memory after 10,000 and after 1,000,000 lines of log: {} and {} KiB", peaks[0], peaks[1]);
}
