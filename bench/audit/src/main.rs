//! `agent-evidence check` against `LogReader` alone: processor time and peak memory. Linux only.
//!
//! Each run is a process of its own, which reports what it used. The two take turns.

mod log;

use std::error::Error;
use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;
use std::process::Command;

use agent_evidence::LogReader;

type Outcome<T> = Result<T, Box<dyn Error>>;

const TURNS: usize = 5;

fn main() -> Outcome<()> {
    let arguments: Vec<String> = std::env::args().collect();
    match &arguments[..] {
        [_, job, path] if job == "read" => {
            let log = LogReader::new(BufReader::with_capacity(64 << 10, File::open(path)?));
            println!("{} records", log.flatten().map(std::hint::black_box).count());
        }
        [_, job, ..] if job == "check" => drop(agent_evidence::cli::run(std::env::args_os())),
        _ => return compare(),
    }
    let (stat, status) = (fs::read_to_string("/proc/self/stat")?, fs::read_to_string("/proc/self/status")?);
    // User and system time, in hundredths of a second, are the 12th and 13th fields after the name.
    let times = stat.rsplit(')').next().unwrap_or_default().split_whitespace().skip(11).take(2);
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
    eprint!("{} {}", times.map(str::parse::<u64>).sum::<Result<u64, _>>()?, peak.ok_or("no VmHWM")?);
    Ok(())
}

struct Usage {
    seconds: f64,
    mebibytes: f64,
}

/// Runs `job`, whose last line has to hold each of `expected`.
fn measure(job: &str, path: &Path, expected: &[String]) -> Outcome<Usage> {
    let printed = path.with_extension("out");
    let output = Command::new(std::env::current_exe()?).arg(job).arg(path).stdout(File::create(&printed)?).output()?;
    let (text, usage) = (fs::read_to_string(&printed)?, String::from_utf8(output.stderr)?);
    fs::remove_file(printed)?;
    let last = text.lines().next_back().unwrap_or_default();
    assert!(expected.iter().all(|part| last.contains(part)), "{job} ended with {last:?} and {usage:?}");
    let (ticks, kibibytes) = usage.split_once(' ').ok_or("no usage")?;
    Ok(Usage { seconds: ticks.parse::<f64>()? / 100.0, mebibytes: kibibytes.parse::<f64>()? / 1024.0 })
}

fn compare() -> Outcome<()> {
    let path = std::env::current_exe()?.with_file_name("audit-bench.jsonl");
    println!("| Records | Findings | Time, `LogReader` being 1 | Range | Seconds | Peak MiB | `LogReader`'s peak |");
    println!("|{}", " --- |".repeat(7));
    for (records, faulty_every) in [(100_000, 100), (1_000_000, 100), (1_000_000, 1)] {
        let errors = log::write(&path, records, faulty_every)?;
        let expected = [format!("{records} records"), format!(": {errors} errors")];
        let turn = |_| Ok((measure("read", &path, &expected[..1])?, measure("check", &path, &expected)?));
        let mut turns = (0..TURNS).map(turn).collect::<Outcome<Vec<_>>>()?;
        let ratio = |(read, check): &(Usage, Usage)| check.seconds / read.seconds;
        turns.sort_by(|a, b| ratio(a).total_cmp(&ratio(b)));
        let ([least, median, most], (read, check)) =
            ([0, TURNS / 2, TURNS - 1].map(|at| ratio(&turns[at])), &turns[TURNS / 2]);
        println!(
            "| {records} | {errors} | {median:.2} | {least:.2} to {most:.2} | {:.1} | {:.1} | {:.1} |",
            check.seconds, check.mebibytes, read.mebibytes
        );
    }
    Ok(fs::remove_file(path)?)
}
