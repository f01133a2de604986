//! `cargo xtask fuzz`.

use exactify::Config;

use crate::conformance::{Checks, measure};
use crate::corpus::Group;
use crate::random_schema::random_schema;

/// Schemas in one build.
const ROUND: u64 = 500;

/// Make random schemas, and compare their types with the validator on sampled documents
#[derive(clap::Args)]
pub struct Arguments {
    /// How many schemas
    #[arg(long, default_value_t = 100)]
    count: u64,
    /// The seed of the first schema; each next one has the next
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    checks: Checks,
}

pub fn run(Arguments { count, seed, checks }: Arguments) -> crate::Outcome {
    let (mut passed, end) = (true, seed.saturating_add(count));
    for start in (seed..end).step_by(ROUND as usize) {
        let seeds = start..end.min(start.saturating_add(ROUND));
        let groups = seeds.clone().map(|seed| {
            let schema = random_schema(seed).to_string();
            Group::new(format!("seed {seed} {schema}"), Config::new().schema_text("random.json", schema), Vec::new())
        });
        for tally in measure(vec![groups.collect()], 6, &checks)? {
            println!("seeds {seeds:?}: {tally}");
            passed &= tally.is_perfect();
        }
    }
    Ok(passed)
}
