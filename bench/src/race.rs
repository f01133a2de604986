//! A stopwatch that compares jobs fairly.

use std::time::{Duration, Instant};

/// The seconds that one call of each job takes.
///
/// The jobs take turns, in rounds of about equal length. Each is measured against the first in the same round, and
/// keeps its median, so that a busy spell of the machine cannot favour one of them.
pub fn race(jobs: &mut [&mut dyn FnMut()], total: Duration) -> Vec<f64> {
    let time = |job: &mut dyn FnMut(), calls: u32| {
        let start = Instant::now();
        (0..calls).for_each(|_| job());
        start.elapsed().as_secs_f64() / f64::from(calls)
    };
    let estimates: Vec<f64> = jobs.iter_mut().map(|job| time(job, 1).min(time(job, 1))).collect();
    let turn = estimates.iter().copied().fold(0.002, f64::max);
    let calls = estimates.iter().map(|estimate| (turn / estimate).clamp(1.0, 1e5) as u32);
    let (mut rounds, start) = (Vec::<Vec<f64>>::new(), Instant::now());
    while rounds.len() < 3 || start.elapsed() < total {
        rounds.push(jobs.iter_mut().zip(calls.clone()).map(|(job, calls)| time(job, calls)).collect());
    }
    let median = |of: &dyn Fn(&Vec<f64>) -> f64| {
        let mut values: Vec<f64> = rounds.iter().map(of).collect();
        values.sort_by(f64::total_cmp);
        values[values.len() / 2]
    };
    let first = median(&|round| round[0]);
    (0..jobs.len()).map(|job| first * median(&|round| round[job] / round[0])).collect()
}
