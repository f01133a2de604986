//! The round-trip harness: samples documents from a schema, and judges types by an independent validator.
//!
//! It serves `exactify verify` and this repository's own tests. It is not part of the stable API.

#[cfg(feature = "cli")]
mod admission;
mod census;
mod ecma;
mod formats;
mod lossless;
pub(crate) mod neighbours;
mod oracle;
pub mod probe;
mod replies;
mod scratch;
#[cfg(feature = "cli")]
mod written;

use fastrand::Rng;
use serde_json::Value;

pub use self::census::Census;
pub use self::lossless::is_lossless;
pub(crate) use self::oracle::{Oracles, is_valid};
pub use self::probe::{Outcome, round_trip};
pub use self::scratch::{Build, Probed, Scratch, Unit};
#[cfg(feature = "cli")]
pub(crate) use self::written::{Fault, Written};
use crate::error::Error;
use crate::generate::{analyse, render};
use crate::load::{Disk, Loaded};
use crate::plan::{Plan, TypeId};
use crate::schema::{NodeId, Origin};
use crate::solve::{Solver, Term};
use crate::{Config, Generated};

/// A document, and what the validator makes of it.
#[derive(Debug, Clone)]
pub struct Case {
    /// Where the document came from.
    pub label: String,
    /// The document as JSON.
    pub text: String,
    /// Whether the schema accepts it.
    pub valid: bool,
}

/// How a type's handling of a document compares with the schema's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// Refused if invalid; otherwise accepted and written back as an equal value.
    Exact,
    /// An invalid document was read.
    InvalidAccepted,
    /// A valid document was refused.
    ValidRejected,
    /// A valid document was written back as another value.
    Altered,
    /// The ways to read disagree, writing failed, or the code panicked or did not compile.
    Broken,
}

impl Verdict {
    /// A few words for a report.
    pub fn label(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::InvalidAccepted => "invalid accepted",
            Self::ValidRejected => "valid rejected",
            Self::Altered => "altered",
            Self::Broken => "broken",
        }
    }
}

impl Case {
    /// Compares what a type did with what it should have done.
    pub fn judge(&self, outcome: &Outcome) -> Verdict {
        match (outcome, self.valid) {
            (Outcome::Broken(_), _) => Verdict::Broken,
            (Outcome::Rejected { .. }, false) => Verdict::Exact,
            (Outcome::Rejected { .. }, true) => Verdict::ValidRejected,
            (Outcome::Written(_), false) => Verdict::InvalidAccepted,
            (Outcome::Written(text), true) if lossless::is_lossless(&self.text, text) => Verdict::Exact,
            (Outcome::Written(_), true) => Verdict::Altered,
        }
    }
}

/// A generated type with a subschema of its own: a root or a definition.
#[derive(Debug, Clone)]
pub struct Target {
    /// The type's path in the generated file.
    pub path: String,
    node: NodeId,
    origin: Origin,
}

/// The schemas of one [`Config`], loaded and planned.
pub struct Subject {
    config: Config,
    loaded: Loaded,
    plan: Plan,
    solver: Solver,
    oracles: Option<Oracles>,
}

impl Subject {
    /// Loads the schemas. Deeply nested ones need a thread with a large stack.
    pub fn new(config: &Config) -> Result<Self, Error> {
        let (loaded, plan) = analyse(config, &Disk)?;
        // Documents are judged by the root, so it needs a type even where it says nothing.
        let is_nameless = |&&root: &&TypeId| plan[root].node.is_some() && plan.path_of(root).is_none();
        if let Some(&root) = plan.roots.first().filter(is_nameless).filter(|_| config.root_type.is_none()) {
            return Self::new(&config.clone().root_type(format!("{}Document", plan[root].name)));
        }
        Ok(Self { config: config.clone(), loaded, plan, solver: Solver::default(), oracles: None })
    }

    /// The generated source.
    pub fn generate(&self) -> Result<Generated, Error> {
        render(&self.plan)
    }

    /// How much of the schemas became typed fields.
    pub fn census(&self) -> Census {
        census::take(&self.plan.graph, &self.plan)
    }

    /// The first schema's root type.
    pub fn root(&self) -> Target {
        self.targets().swap_remove(0)
    }

    /// The roots, then the definitions.
    pub fn targets(&self) -> Vec<Target> {
        let nodes = self.loaded.roots.iter().chain(&self.loaded.definitions);
        let target = |&node: &NodeId| {
            let path = self.plan.path_of(*self.plan.by_node.get(&node)?)?;
            Some(Target { path, node, origin: self.loaded.graph[node].origin.clone()? })
        };
        nodes.filter_map(target).collect()
    }

    /// The types that a document may be meant for: the root, or else all that a description or CRDs name.
    #[cfg(feature = "cli")]
    pub(crate) fn subjects(&self) -> Vec<Target> {
        let mut targets = self.targets();
        targets.retain(|target| self.loaded.subjects.iter().any(|subject| subject.node == target.node));
        targets
    }

    #[cfg(feature = "cli")]
    pub(crate) fn is_resource_for(&self, target: &Target, document: &Value) -> bool {
        self.loaded.is_resource_for(target.node, document)
    }

    #[cfg(feature = "cli")]
    pub(crate) fn is_for_kubernetes(&self, target: &Target) -> bool {
        self.loaded.is_for_kubernetes(target.node)
    }

    /// The type of the root or the definition at `pointer`.
    pub fn target_at(&self, pointer: &str) -> Option<Target> {
        self.targets().into_iter().find(|target| target.origin.pointer == pointer)
    }

    /// The path of every struct, enum and alias in the generated file, builders aside.
    pub fn named_types(&self) -> Vec<String> {
        self.plan.modules.iter().flat_map(|module| &module.types).filter_map(|&id| self.plan.path_of(id)).collect()
    }

    /// Labels `documents`, each a name and a value, with the validator's verdict.
    pub fn label(
        &mut self,
        target: &Target,
        documents: impl IntoIterator<Item = (String, Value)>,
    ) -> Result<Vec<Case>, Error> {
        let oracles = match &mut self.oracles {
            Some(oracles) => oracles,
            none => none.insert(Oracles::new(&self.loaded, &self.config)?),
        };
        let validator = oracles.at(&target.origin)?;
        let cases = documents.into_iter().map(|(label, value)| Case {
            label,
            valid: is_valid(&validator, &value),
            text: value.to_string(),
        });
        Ok(cases.collect())
    }

    /// About `count` random valid documents, and their neighbours on both sides of each rule, all with shuffled keys.
    pub fn sample(&mut self, target: &Target, seed: u64, count: usize) -> Result<Vec<Case>, Error> {
        let mut rng = Rng::with_seed(seed);
        let mut walker = neighbours::Walker::new(&mut self.loaded.graph, &mut self.solver, rng.fork(), count * 150);
        let mut documents = Vec::new();
        for number in 0..count {
            documents.extend(
                walker.sample(Term::IsNot(target.node)).map(|value| (format!("invalid sample {number}"), value)),
            );
            if let Some(value) = walker.sample(Term::Is(target.node)) {
                let near = walker.neighbours(target.node, &value);
                documents.push((format!("sample {number}"), value));
                documents.extend(near.into_iter().map(|(change, value)| (format!("sample {number}, {change}"), value)));
            }
        }
        if self.loaded.graph.has_draft4_integer {
            // There `-0` is an integer and `-0.0` is not, but serde_json hands over both alike: a stated limit.
            documents.retain(|(_, value)| !has_negative_zero(value));
        }
        documents.iter_mut().for_each(|(_, value)| shuffle_keys(value, &mut rng));
        self.label(target, documents)
    }
}

fn has_negative_zero(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(has_negative_zero),
        Value::Object(members) => members.values().any(has_negative_zero),
        scalar => scalar.as_f64().is_some_and(|number| number == 0.0 && number.is_sign_negative()),
    }
}

/// Puts the members of every object in `value` in a random order.
pub fn shuffle_keys(value: &mut Value, rng: &mut Rng) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| shuffle_keys(item, rng)),
        Value::Object(members) => {
            let mut shuffled: Vec<_> = std::mem::take(members).into_iter().collect();
            rng.shuffle(&mut shuffled);
            shuffled.iter_mut().for_each(|(_, member)| shuffle_keys(member, rng));
            members.extend(shuffled);
        }
        _ => {}
    }
}
