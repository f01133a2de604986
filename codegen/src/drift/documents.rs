//! Compares the sets of documents that two versions accept.
//!
//! A direction is safe only by a proof: the solver's, or that of `jsonschema`'s `canonical` module. It differs only
//! by a witness that the validator has confirmed on both schemas. Anything else is unknown.

use std::collections::HashSet;
use std::rc::Rc;
use std::time::{Duration, Instant};

use fastrand::Rng;
use indexmap::IndexSet;
use jsonschema::Validator;
use jsonschema::canonical::{self, Containment};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::changes::{self, Change, Class};
use crate::conversion::Edits;
use crate::document::{child, parent, segments};
use crate::error::{Error, Problem, clipped};
use crate::harness::neighbours::Walker;
use crate::harness::{Oracles, is_valid};
use crate::load::{ContainerKind, Loaded, Subject};
use crate::schema::{FORMATS, Graph, Keyword, NodeId, Origin, RuleId, Writer};
use crate::solve::{Answer, Solver, Term, dedup};

/// Whether one version accepts a document that the other refuses.
pub(crate) enum Direction {
    /// Proved not to.
    Safe,
    /// Such a document, and why the other version refuses it.
    Differs(Value, String),
    Unknown(Undecided),
}

/// Where and why there is neither a proof nor a witness.
#[derive(Serialize)]
pub(crate) struct Undecided {
    pub pointer: String,
    pub reason: String,
}

impl Direction {
    pub fn is_safe(&self) -> bool {
        matches!(self, Self::Safe)
    }

    pub fn witness(&self) -> Option<&Value> {
        if let Self::Differs(witness, _) = self { Some(witness) } else { None }
    }
}

/// How the documents of two versions differ.
pub(super) struct Found {
    pub only_old: Direction,
    pub only_new: Direction,
    pub only_by_optional_members: bool,
    pub changes: Vec<Change>,
}

/// One schema in both versions.
#[derive(Clone, Copy)]
pub(super) struct Pairing {
    pub old: NodeId,
    pub new: NodeId,
    /// What has it, unless it is plain JSON Schema.
    pub container: Option<ContainerKind>,
}

/// Both versions in one graph.
pub(super) struct Comparison {
    graph: Graph,
    old: Side,
    new: Side,
}

/// One version, loaded.
struct Side {
    subjects: Vec<Subject>,
    oracles: Oracles,
    /// Whether 2020-12 can say all of its rules.
    is_writable: bool,
}

/// One schema of one version.
struct Root<'a> {
    node: NodeId,
    side: &'a Side,
    /// As it was loaded.
    graph: &'a Graph,
}

fn side(loaded: Loaded) -> Result<(Graph, Side), Error> {
    let oracles = Oracles::new(&loaded, &loaded.config)?;
    let has_keys = loaded.graph.rules.iter().any(|rule| matches!(*rule.keyword, Keyword::UniqueBy(_)));
    let is_writable = !loaded.graph.has_draft4_integer && !has_keys;
    Ok((loaded.graph, Side { subjects: loaded.subjects, oracles, is_writable }))
}

impl Root<'_> {
    fn validator(&self) -> Result<Validator, Error> {
        let origin = self.graph[self.node].origin.as_ref().ok_or_else(|| Problem::new("the schema has no root"))?;
        self.side.oracles.at(origin)
    }

    /// As one 2020-12 document, unless it has a rule that 2020-12 cannot say.
    fn written(&self) -> Option<Value> {
        // A CRD's `ipv4` is not JSON Schema's, which has at most 15 characters, and the prover knows only that one.
        let is_foreign =
            |&rule: &RuleId| matches!(self.graph[rule], Keyword::Format(format) if !FORMATS.contains(format));
        let reached = self.graph.count_uses(self.graph[self.node].rules.iter().copied(), |_| false);
        let has_foreign_format =
            reached.keys().chain([&self.node]).any(|&node| self.graph[node].rules.iter().any(is_foreign));
        if self.side.is_writable && !has_foreign_format { Some(bundle(self.graph, self.node)) } else { None }
    }
}

/// The schema at `root` as one document, with no reference to another file.
fn bundle(graph: &Graph, root: NodeId) -> Value {
    let uses = graph.count_uses(graph[root].rules.iter().copied(), |_| false);
    let (mut shared, mut definitions) = (IndexSet::from([root]), Map::new());
    while let Some(&node) = shared.get_index(definitions.len()) {
        let is_shared = |node: NodeId| graph[node].is_definition || uses.get(&node).is_some_and(|&uses| uses > 1);
        let reference =
            &mut |node| is_shared(node).then(|| json!({ "$ref": format!("#/$defs/{}", shared.insert_full(node).0) }));
        definitions.insert(definitions.len().to_string(), Writer { graph, reference }.node(node));
    }
    json!({ "$ref": "#/$defs/0", "$defs": definitions })
}

impl Comparison {
    /// `load` adds a version to a graph: 0 is the old, and 1 the new.
    pub fn loaded_by(load: impl Fn(Graph, usize) -> Result<Loaded, Error>) -> Result<Self, Error> {
        let (graph, old) = side(load(Graph::new(), 0)?)?;
        let (graph, new) = side(load(graph, 1)?)?;
        Ok(Self { graph, old, new })
    }

    /// The schemas of the old version, and of the new.
    pub fn subjects(&self) -> (&[Subject], &[Subject]) {
        (&self.old.subjects, &self.new.subjects)
    }

    /// Every file of both versions.
    pub fn sources(&self) -> impl Iterator<Item = &Value> {
        self.graph.files.iter().map(|file| &*file.document.value)
    }

    /// The name of the file that has `node`, and its pointer there.
    pub fn address(&self, node: NodeId) -> (String, String) {
        let Some(origin) = &self.graph[node].origin else { return Default::default() };
        // The union of a parent's children stands for the parent.
        let is_union = origin.pointer.ends_with("/discriminator") && self.graph[node].is_definition;
        let pointer = if is_union { parent(&origin.pointer) } else { &origin.pointer };
        (self.graph[origin.file].document.name.clone(), pointer.to_owned())
    }

    /// Compares each pair of an old and a new schema, within `budget` for each. `named` are those among them that
    /// others refer to.
    pub fn run(
        &self,
        pairs: &[Pairing],
        named: &HashSet<(NodeId, NodeId)>,
        edits: Option<&Edits>,
        budget: Duration,
    ) -> Result<Vec<Found>, Error> {
        let changes: Vec<Vec<Change>> = pairs
            .iter()
            .map(|it| changes::between(&self.graph, (it.old, it.new), it.container, named, edits))
            .collect();
        let optional = changes.iter().flatten().filter(|change| change.class == Class::OptionalMember);
        let optional: HashSet<Origin> = optional.map(|change| change.origin.clone()).collect();
        let merged = |undeclared: &HashSet<Origin>| {
            let mut graph = self.graph.clone();
            dedup::lower_unevaluated(&mut graph);
            undeclare(&mut graph, undeclared);
            dedup::merge(&mut graph, Some(Instant::now() + budget / 4 * pairs.len().clamp(1, 40) as u32));
            graph
        };
        let (mut graph, mut without_optional) = (merged(&HashSet::new()), None);
        let found = pairs.iter().zip(changes).map(|(&Pairing { old, new, .. }, changes)| {
            let start = Instant::now();
            let [before, after] =
                [(old, &self.old), (new, &self.new)].map(|(node, side)| Root { node, side, graph: &self.graph });
            let only_old = direction(&mut graph, &before, &after, &changes, start + budget / 2)?;
            let only_new = direction(&mut graph, &after, &before, &changes, start + budget)?;
            let only_by_optional_members = only_old.witness().is_some() && !optional.is_empty() && {
                let graph = without_optional.get_or_insert_with(|| merged(&optional));
                Solver::until(start + budget).solve(graph, &[Term::Is(old), Term::IsNot(new)], usize::MAX).is_empty()
            };
            Ok(Found { only_old, only_new, only_by_optional_members, changes })
        });
        found.collect()
    }
}

/// Takes the subschemas at `members` out of the `properties` that declare them.
fn undeclare(Graph { nodes, rules, .. }: &mut Graph, members: &HashSet<Origin>) {
    for rule in rules {
        if let Keyword::Members(declared) = &*rule.keyword {
            let mut declared = declared.clone();
            declared
                .named
                .retain(|_, node| !nodes[node.0].origin.as_ref().is_some_and(|origin| members.contains(origin)));
            rule.keyword = Rc::new(Keyword::Members(declared));
        }
    }
}

/// Whether `from` accepts a document that `to` refuses.
fn direction(
    graph: &mut Graph,
    from: &Root<'_>,
    to: &Root<'_>,
    changes: &[Change],
    deadline: Instant,
) -> Result<Direction, Error> {
    let share = |part: u32| Instant::now() + deadline.saturating_duration_since(Instant::now()) / part;
    let solver_deadline = share(2);
    let mut solver = Solver::until(solver_deadline);
    let answer = solver.solve(graph, &[Term::Is(from.node), Term::IsNot(to.node)], usize::MAX);
    let (ran_out, stuck_on) = (Instant::now() > solver_deadline, solver.stuck_on.take());
    if answer.is_empty() {
        return Ok(Direction::Safe);
    }

    let (accepting, refusing) = (from.validator()?, to.validator()?);
    let is_witness = |value: &Value| is_valid(&accepting, value) && !is_valid(&refusing, value);
    let differs = |witness: Value| {
        let reason = refusal(&refusing, &witness).unwrap_or_default();
        Direction::Differs(witness, reason)
    };

    let is_disputed = match answer {
        Answer::Found(value) if is_witness(&value) => return Ok(differs(value)),
        Answer::Found(_) => true,
        Answer::Empty | Answer::Unknown => false,
    };
    if let Some(witness) = search(graph, [from.node, to.node], &is_witness, share(2)) {
        return Ok(differs(shrunk(witness, &is_witness, deadline)));
    }
    if !is_disputed && is_covered(from, to, deadline) {
        return Ok(Direction::Safe);
    }

    let suspect = stuck_on.into_iter().flatten().filter_map(|term| match term {
        Term::Holds(rule) | Term::Fails(rule) => Some((difficulty(&graph[rule]), matches!(term, Term::Fails(_)), rule)),
        _ => None,
    });
    let suspect = suspect.max().map(|(.., rule)| rule).filter(|_| !is_disputed);
    let place = suspect
        .and_then(|rule| graph.rules[rule.0].source)
        .and_then(|(node, keyword)| Some(child(&graph[node].origin.as_ref()?.pointer, keyword)));
    let first_change =
        || changes.iter().find(|change| change.class != Class::Annotation).map(|change| change.pointer.clone());
    let reason = match suspect {
        _ if is_disputed => {
            "exactify and the validator disagree about a document that would tell the versions apart".to_owned()
        }
        _ if ran_out => "the time budget ran out; --time-budget gives more".to_owned(),
        Some(rule) => format!("there is neither a proof nor a witness for the rule \"{}\"", graph.describe_rule(rule)),
        None => "there is neither a proof nor a witness".to_owned(),
    };
    Ok(Direction::Unknown(Undecided { pointer: place.or_else(first_change).unwrap_or_default(), reason }))
}

/// Why `validator` refuses `document`, if it does.
pub(super) fn refusal(validator: &Validator, document: &Value) -> Option<String> {
    let error = validator.validate(document).err()?;
    let complaint = error.masked_with(clipped(&error.instance().to_string(), 40));
    let text = match error.instance_path().as_str() {
        "" => complaint.to_string(),
        place => format!("{place}: {complaint}"),
    };
    Some(clipped(&text, 200))
}

/// How likely a keyword is to be what the solver could not see through.
fn difficulty(keyword: &Keyword) -> u8 {
    match keyword {
        Keyword::Pattern(pattern) if pattern.syntax().is_none() => 3,
        Keyword::UnevaluatedItems { .. } | Keyword::UnevaluatedProperties { .. } => 3,
        Keyword::Format(_)
        | Keyword::Pattern(_)
        | Keyword::Contains { .. }
        | Keyword::UniqueItems
        | Keyword::UniqueBy(_)
        | Keyword::MultipleOf(_) => 2,
        Keyword::Types(_) => 0,
        _ => 1,
    }
}

/// Tries samples of both versions, and their neighbours.
pub(super) fn search(
    graph: &mut Graph,
    roots: [NodeId; 2],
    is_witness: &dyn Fn(&Value) -> bool,
    deadline: Instant,
) -> Option<Value> {
    let mut solver = Solver::until(deadline);
    (0..8).take_while(|_| Instant::now() < deadline).find_map(|seed| {
        let mut walker = Walker::new(graph, &mut solver, Rng::with_seed(seed), 3_000);
        roots.into_iter().cycle().take(16).find_map(|root| {
            let sample = walker.sample(Term::Is(root))?;
            let neighbours = walker.neighbours(root, &sample).into_iter().map(|(_, neighbour)| neighbour);
            neighbours.chain([sample]).find(is_witness)
        })
    })
}

/// `witness` without the members and items that it does not need.
pub(super) fn shrunk(mut witness: Value, is_witness: &dyn Fn(&Value) -> bool, deadline: Instant) -> Value {
    let mut left = vec![String::new()];
    while let Some(pointer) = left.pop().filter(|_| Instant::now() < deadline) {
        let mut smaller = witness.clone();
        let last = segments(&pointer).last();
        let removed = match (smaller.pointer_mut(parent(&pointer)), last) {
            (Some(Value::Object(members)), Some(name)) => members.shift_remove(&name),
            (Some(Value::Array(items)), Some(index)) => {
                index.parse().ok().filter(|&index| index < items.len()).map(|index| items.remove(index))
            }
            _ => None,
        };
        match witness.pointer(&pointer) {
            _ if removed.is_some() && is_witness(&smaller) => witness = smaller,
            Some(Value::Object(members)) => left.extend(members.keys().map(|name| child(&pointer, name))),
            Some(Value::Array(items)) => left.extend((0..items.len()).map(|index| child(&pointer, index))),
            _ => {}
        }
    }
    witness
}

/// Whether `canonical` proves in time that `to` accepts all that `from` does.
fn is_covered(from: &Root<'_>, to: &Root<'_>, deadline: Instant) -> bool {
    let Some((from, to)) = from.written().zip(to.written()) else { return false };
    let (sender, receiver) = std::sync::mpsc::channel();
    // It cannot be interrupted, so it runs on a thread that is left behind if it is late.
    let prover = std::thread::Builder::new().stack_size(256 << 20).spawn(move || {
        let [from, to] =
            [from, to].map(|schema| canonical::options().should_validate_formats(true).canonicalize(&schema).ok());
        sender.send(from.zip(to).is_some_and(|(from, to)| matches!(to.covers(&from), Ok(Containment::Yes))))
    });
    prover.is_ok() && receiver.recv_timeout(deadline.saturating_duration_since(Instant::now())).unwrap_or(false)
}
