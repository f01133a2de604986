//! The peers, and a stopwatch that compares them fairly.

pub mod plain;
pub mod typify_alone;

use std::time::{Duration, Instant};

/// typify's types, with whatever checks it makes.
#[allow(clippy::all, missing_docs, unused)]
pub mod typified {
    macro_rules! modules {
        ($($name:ident $file:literal),*) => {$(
            pub mod $name {
                include!(concat!(env!("OUT_DIR"), $file));
            }
        )*};
    }
    modules!(govp "/govp.rs", openreceipt "/openreceipt.rs", haltere "/haltere.rs", trust_graduation "/trust-graduation.rs");
}

/// The seconds that one call of each job takes.
///
/// The jobs take turns in short rounds and each keeps its best, so a busy moment cannot favour one of them.
pub fn race(jobs: &mut [&mut dyn FnMut()], total: Duration) -> Vec<f64> {
    let round = |job: &mut dyn FnMut(), calls: u32| {
        let start = Instant::now();
        (0..calls).for_each(|_| job());
        start.elapsed().as_secs_f64() / f64::from(calls)
    };
    let calls: Vec<u32> =
        jobs.iter_mut().map(|job| (0.002 / round(job, 1).min(round(job, 1))).clamp(1.0, 1e5) as u32).collect();
    let (mut best, start) = (vec![f64::MAX; jobs.len()], Instant::now());
    for rounds in 0.. {
        if rounds >= 3 && start.elapsed() > total {
            break;
        }
        for ((job, &calls), best) in jobs.iter_mut().zip(&calls).zip(&mut best) {
            *best = best.min(round(job, calls));
        }
    }
    best
}

/// The most memory that this process has held so far. Linux only; elsewhere zero.
pub fn peak_memory_kib() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok()).unwrap_or(0)
}
