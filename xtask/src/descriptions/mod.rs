//! `cargo xtask fuzz-descriptions`.
//!
//! A description is made as a [`model`] and then written out. The [`oracle`] judges by the model, so it shares nothing
//! with the generator, not even the reading of the file.

mod model;
mod oracle;
mod random;
mod text;

use std::collections::BTreeSet;

use exactify::Config;
use exactify::harness::Case;
use fastrand::Rng;

use crate::conformance::{Checks, measure};
use crate::corpus::Group;

/// Descriptions in one build.
const ROUND: u64 = 200;
const DOCUMENTS: usize = 300;

/// Make random OpenAPI descriptions with discriminators and `readOnly`, and compare their types with an oracle
#[derive(clap::Args)]
pub struct Arguments {
    /// How many descriptions
    #[arg(long, default_value_t = 100)]
    count: u64,
    /// The seed of the first description; each next one has the next
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    checks: Checks,
}

pub fn run(Arguments { count, seed, checks }: Arguments) -> crate::Outcome {
    let (mut passed, end) = (true, seed.saturating_add(count));
    for start in (seed..end).step_by(ROUND as usize) {
        let seeds = start..end.min(start.saturating_add(ROUND));
        let groups: Vec<Group> = seeds.clone().map(group).collect();
        let valid = groups.iter().flat_map(|group| &group.cases).filter(|case| case.valid).count();
        for tally in measure(vec![groups], 0, &checks)? {
            println!("seeds {seeds:?}, with {valid} valid documents: {tally}");
            passed &= tally.is_perfect();
        }
    }
    Ok(passed)
}

fn group(seed: u64) -> Group {
    let mut rng = Rng::with_seed(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let model = random::description(&mut rng);
    let (description, pointer) = text::write(&model, &mut rng);
    let (mut cases, mut seen) = (Vec::new(), BTreeSet::new());
    for number in 0..DOCUMENTS {
        let document = random::document(&model, &mut rng);
        if seen.insert(document.to_string()) {
            let valid = oracle::accepts(&model, model::ROOT, &document);
            cases.push(Case { label: format!("document {number}"), text: document.to_string(), valid });
        }
    }
    let config = Config::new().schema_text(format!("random.json#{pointer}"), description.to_string()).root_type("Root");
    Group::new(format!("seed {seed} {description}"), config, cases)
}
