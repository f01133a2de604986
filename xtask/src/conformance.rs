//! `cargo xtask conformance`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use exactify::harness::{Build, Case, Outcome, Probed, Scratch, Subject, Unit, Verdict, shuffle_keys};

use crate::Result;
use crate::corpus::{self, Group};

/// The most bytes that a generated type may take, so that a few of them at each level of a document fit on a stack.
const MAX_TYPE_SIZE: usize = 64 << 10;

/// Generate, compile and run real types on labelled documents, and check that no type is too large
#[derive(clap::Args)]
pub struct Arguments {
    /// Files or folders: the official suite's format, JSON Lines of {valid, data}, valid/ and invalid/, or schemas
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
    /// Generate each description that has no documents with its operations
    #[arg(long)]
    operations: bool,
}

#[derive(clap::Args)]
pub struct Checks {
    /// Build with these features of serde_json on
    #[arg(long, value_name = "FEATURE", value_delimiter = ',')]
    serde_json: Vec<String>,
    /// Count a schema whose code the compiler warns of as one that does not compile
    #[arg(long)]
    deny_warnings: bool,
    /// Also require the code to be clean under clippy and rustdoc, as Rust 2021 and 2024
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
    /// The size of the largest type, and its name.
    largest: (usize, String),
}

/// A schema that generated, with the documents that its [`Unit`] is given.
struct Trial {
    /// An index into the list of corpora.
    corpus: usize,
    name: String,
    cases: Vec<Case>,
}

pub fn run(arguments: Arguments) -> crate::Outcome {
    let mut corpora = Vec::new();
    for path in &arguments.paths {
        let mut groups = corpus::read(path, arguments.schema.as_deref())?;
        if groups.iter().all(|group| group.cases.is_empty() && group.input.is_none()) {
            return Err(format!("{} holds no schema and no labelled document", path.display()).into());
        }
        if arguments.operations {
            for group in groups.iter_mut().filter(|group| group.cases.is_empty()) {
                group.config = group.config.clone().operations(true);
            }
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
pub fn measure(corpora: Vec<Vec<Group>>, samples: usize, checks: &Checks) -> Result<Vec<Tally>> {
    let mut tallies: Vec<Tally> = corpora.iter().map(|_| Tally::default()).collect();
    let (mut units, mut trials) = (Vec::new(), Vec::new());
    let mut rng = fastrand::Rng::with_seed(1);
    for (corpus, group) in corpora
        .into_iter()
        .enumerate()
        .flat_map(|(corpus, groups)| groups.into_iter().map(move |group| (corpus, group)))
    {
        let tally = &mut tallies[corpus];
        tally.schemas += 1;
        match prepare(&group, samples, &mut rng, tally) {
            Ok((unit, cases)) => {
                units.push(unit);
                trials.push(Trial { corpus, name: group.name, cases });
            }
            Err(error) => {
                println!("not generated: {}\n{error}", group.name);
                let documents = group.cases.len() + group.examples.values().map(Vec::len).sum::<usize>();
                tally.add(Verdict::Broken, documents.max(1));
            }
        }
    }

    eprintln!("compiling {} modules", units.len());
    let scratch = Scratch::new(&crate::target().join("scratch"))?;
    let build = Build {
        serde_json_features: checks.serde_json.clone(),
        show_progress: false,
        deny_warnings: checks.deny_warnings,
        describe: false,
    };
    for ((trial, unit), probed) in trials.iter().zip(&units).zip(scratch.measure(&units, &build)?) {
        trial.judge(unit, &probed, &mut tallies[trial.corpus]);
    }
    for year in ["2021", "2024"].into_iter().filter(|_| checks.lint) {
        for (unit, objection) in scratch.lint(&units, year)? {
            println!("not clean as Rust {year}: {}\n  {objection}", trials[unit].name);
            tallies[trials[unit].corpus].unclean += 1;
        }
    }
    Ok(tallies)
}

/// The unit for `group`, and the documents of all its types in the unit's order.
fn prepare(group: &Group, samples: usize, rng: &mut fastrand::Rng, tally: &mut Tally) -> Result<(Unit, Vec<Case>)> {
    let mut subject = Subject::new(&group.config)?;
    let (generated, root, census) = (subject.generate()?, subject.root(), subject.census());
    tally.properties += census.properties;
    tally.untyped.extend(census.untyped.iter().map(|pointer| format!("{} #{pointer}", group.name)));
    tally.without_fallback += usize::from(!generated.runtime_features().any(|feature| feature == "fallback"));

    let mut cases = group.cases.clone();
    if samples > 0 {
        cases.extend(subject.sample(&root, rng.u64(..), samples)?);
    }
    let mut probes = vec![(root.path, in_two_orders(&cases, rng))];
    for (pointer, examples) in &group.examples {
        let target = subject.target_at(pointer).ok_or_else(|| format!("{pointer} has no type"))?;
        probes.push((target.path, in_two_orders(examples, rng)));
        cases.extend_from_slice(examples);
    }
    probes.extend(subject.named_types().into_iter().map(|path| (path, Vec::new())));
    Ok((Unit { generated, probes }, cases))
}

/// Each document twice: as it is, and with its keys in another order.
fn in_two_orders(cases: &[Case], rng: &mut fastrand::Rng) -> Vec<String> {
    let texts = cases.iter().flat_map(|case| {
        let shuffled = serde_json::from_str(&case.text).map(|mut value| {
            shuffle_keys(&mut value, rng);
            value.to_string()
        });
        [case.text.clone(), shuffled.unwrap_or_else(|_| case.text.clone())]
    });
    texts.collect()
}

impl Trial {
    fn judge(&self, unit: &Unit, probed: &[Probed], tally: &mut Tally) {
        let outcomes: Vec<&Outcome> = probed.iter().flat_map(|probed| &probed.outcomes).collect();
        for (case, both) in self.cases.iter().zip(outcomes.chunks(2)) {
            let mut verdicts = both.iter().map(|outcome| (case.judge(outcome), outcome));
            let miss = verdicts.find(|(verdict, _)| *verdict != Verdict::Exact);
            miss.into_iter().for_each(|(verdict, outcome)| print_miss(verdict, &self.name, case, outcome));
            tally.add(miss.map_or(Verdict::Exact, |(verdict, _)| verdict), 1);
        }

        let sizes = probed.iter().zip(&unit.probes).filter_map(|(probed, (path, _))| Some((probed.size?, path)));
        match sizes.max() {
            Some((size, path)) => {
                let name = format!("{path} of {:.200}", self.name);
                if size > MAX_TYPE_SIZE {
                    println!("too large: {size} bytes, where the limit is {MAX_TYPE_SIZE}: {name}");
                }
                tally.largest = std::mem::take(&mut tally.largest).max((size, name));
            }
            // With documents, each of them has been counted as a miss.
            None if self.cases.is_empty() => {
                println!("not compiled: {}", self.name);
                tally.add(Verdict::Broken, 1);
            }
            None => {}
        }
    }
}

fn print_miss(verdict: Verdict, group: &str, case: &Case, outcome: &Outcome) {
    let (Outcome::Written(detail) | Outcome::Broken(detail) | Outcome::Rejected { message: detail, .. }) = outcome;
    println!("{}: {group}: {}\n  document: {:.400}\n  outcome:  {detail:.400}", verdict.label(), case.label, case.text);
}

impl Tally {
    fn add(&mut self, verdict: Verdict, documents: usize) {
        *self.verdicts.entry(verdict).or_default() += documents;
    }

    fn count(&self, verdict: Verdict) -> usize {
        self.verdicts.get(&verdict).copied().unwrap_or(0)
    }

    pub fn is_perfect(&self) -> bool {
        self.unclean == 0
            && self.largest.0 <= MAX_TYPE_SIZE
            && self.verdicts.keys().all(|&verdict| verdict == Verdict::Exact)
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
        write!(f, "\n  schemas with no fallback: {}", share(self.without_fallback, self.schemas))?;
        write!(f, "\n  largest type: {} bytes, {}", self.largest.0, self.largest.1)
    }
}
