//! `cargo xtask conformance`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use exactify::harness::{Build, Case, Outcome, Scratch, Subject, Unit, Verdict, shuffle_keys};

use crate::corpus::{self, Group};

/// Generate, compile and run real types on labelled documents
#[derive(clap::Args)]
pub struct Arguments {
    /// Files or folders: the official suite's format, JSON Lines of {valid, data}, or valid/ and invalid/
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The schema for documents that come without one [default: the module of exactify.toml with a like name]
    #[arg(long, value_name = "FILE")]
    schema: Option<PathBuf>,
    #[command(flatten)]
    checks: Checks,
    /// Also try this many sampled documents for each root, with their neighbours, labelled by the validator
    #[arg(long, value_name = "COUNT", default_value_t = 0)]
    samples: usize,
    /// List the properties that are not typed fields
    #[arg(long)]
    list_untyped: bool,
}

#[derive(clap::Args)]
pub struct Checks {
    /// Build with these features of serde_json on
    #[arg(long, value_name = "FEATURE", value_delimiter = ',')]
    serde_json: Vec<String>,
    /// Also require the code to be clean under clippy and rustdoc, on editions 2021 and 2024
    #[arg(long)]
    lint: bool,
}

/// The figures for one corpus.
#[derive(Default)]
pub struct Tally {
    verdicts: BTreeMap<Verdict, usize>,
    schemas: usize,
    without_fallback: usize,
    properties: usize,
    untyped: Vec<String>,
    unclean: usize,
}

pub fn run(arguments: Arguments) -> crate::Outcome {
    let mut corpora = Vec::new();
    for path in &arguments.paths {
        let groups = corpus::read(path, arguments.schema.as_deref())?;
        if groups.iter().all(|group| group.cases.is_empty()) {
            return Err(format!("{} holds no labelled document", path.display()).into());
        }
        corpora.push(groups);
    }
    let tallies = measure(corpora, arguments.samples, &arguments.checks)?;
    for (path, tally) in arguments.paths.iter().zip(&tallies) {
        tally.untyped.iter().filter(|_| arguments.list_untyped).for_each(|pointer| println!("untyped: {pointer}"));
        println!("{}: {tally}", path.display());
    }
    Ok(tallies.iter().all(Tally::is_perfect))
}

/// Runs all corpora in one build, and prints each miss.
pub fn measure(corpora: Vec<Vec<Group>>, samples: usize, checks: &Checks) -> Result<Vec<Tally>, exactify::Error> {
    let mut tallies: Vec<Tally> = corpora.iter().map(|_| Tally::default()).collect();
    let (mut units, mut groups) = (Vec::new(), Vec::new());
    let mut rng = fastrand::Rng::with_seed(1);
    for (corpus, mut group) in corpora
        .into_iter()
        .enumerate()
        .flat_map(|(corpus, groups)| groups.into_iter().map(move |group| (corpus, group)))
    {
        let tally = &mut tallies[corpus];
        tally.schemas += 1;
        match prepare(&mut group, samples, &mut rng, tally) {
            Ok(unit) => {
                units.push(unit);
                groups.push((corpus, group));
            }
            Err(error) => {
                println!("not generated: {}\n{error}", group.name);
                *tally.verdicts.entry(Verdict::Broken).or_default() += group.cases.len().max(1);
            }
        }
    }

    eprintln!("compiling {} modules", units.len());
    let scratch = Scratch::new(&crate::target().join("scratch"))?;
    let outcomes =
        scratch.run(&units, &Build { serde_json_features: checks.serde_json.clone(), show_progress: false })?;
    for ((corpus, group), outcomes) in groups.iter().zip(outcomes) {
        for (case, both) in group.cases.iter().zip(outcomes.concat().chunks(2)) {
            let miss = both
                .iter()
                .map(|outcome| (case.judge(outcome), outcome))
                .find(|(verdict, _)| *verdict != Verdict::Exact);
            miss.into_iter().for_each(|(verdict, outcome)| print_miss(verdict, &group.name, case, outcome));
            *tallies[*corpus].verdicts.entry(miss.map_or(Verdict::Exact, |(verdict, _)| verdict)).or_default() += 1;
        }
    }
    for edition in ["2021", "2024"].into_iter().filter(|_| checks.lint) {
        for (unit, objection) in scratch.lint(&units, edition)? {
            println!("not clean on edition {edition}: {}\n  {objection}", groups[unit].1.name);
            tallies[groups[unit].0].unclean += 1;
        }
    }
    Ok(tallies)
}

fn prepare(
    group: &mut Group,
    samples: usize,
    rng: &mut fastrand::Rng,
    tally: &mut Tally,
) -> Result<Unit, exactify::Error> {
    let mut subject = Subject::new(&group.config)?;
    let (generated, root, census) = (subject.generate()?, subject.root(), subject.census());
    tally.properties += census.properties;
    tally.untyped.extend(census.untyped.iter().map(|pointer| format!("{} #{pointer}", group.name)));
    tally.without_fallback += usize::from(!generated.runtime_features().any(|feature| feature == "fallback"));
    if samples > 0 {
        group.cases.extend(subject.sample(&root, rng.u64(..), samples)?);
    }
    // Each document goes in twice: as it is, and with its keys in another order.
    let texts = group.cases.iter().flat_map(|case| {
        let shuffled = serde_json::from_str(&case.text).map(|mut value| {
            shuffle_keys(&mut value, rng);
            value.to_string()
        });
        [case.text.clone(), shuffled.unwrap_or_else(|_| case.text.clone())]
    });
    Ok(Unit { generated, probes: vec![(root.path, texts.collect())] })
}

fn print_miss(verdict: Verdict, group: &str, case: &Case, outcome: &Outcome) {
    let (Outcome::Written(detail) | Outcome::Broken(detail) | Outcome::Rejected { message: detail, .. }) = outcome;
    println!("{}: {group}: {}\n  document: {:.400}\n  outcome:  {detail:.400}", verdict.label(), case.label, case.text);
}

impl Tally {
    fn count(&self, verdict: Verdict) -> usize {
        self.verdicts.get(&verdict).copied().unwrap_or(0)
    }

    pub fn is_perfect(&self) -> bool {
        self.unclean == 0 && self.verdicts.keys().all(|&verdict| verdict == Verdict::Exact)
    }
}

impl std::fmt::Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let share = |part: usize, whole: usize| {
            format!("{part} of {whole} ({:.1}%)", (1000 * part).checked_div(whole).unwrap_or(1000) as f64 / 10.0)
        };
        write!(f, "exact {}", share(self.count(Verdict::Exact), self.verdicts.values().sum()))?;
        for verdict in [Verdict::InvalidAccepted, Verdict::ValidRejected, Verdict::Altered, Verdict::Broken] {
            write!(f, ", {} {}", verdict.label(), self.count(verdict))?;
        }
        write!(
            f,
            "\n  properties that are typed fields: {}",
            share(self.properties - self.untyped.len(), self.properties)
        )?;
        write!(f, "\n  schemas with no fallback: {}", share(self.without_fallback, self.schemas))
    }
}
