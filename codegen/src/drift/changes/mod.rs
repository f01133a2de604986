//! Says what changed and where. It walks both versions side by side with references resolved, so that moving a
//! subschema into a definition is no change. Which documents are accepted is decided without this list.

mod annotations;
mod kubernetes;
mod members;
mod renames;
mod rules;
mod walk;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use self::walk::{Pair, Walk};
use crate::conversion::Edits;
use crate::document::Document;
use crate::error::clipped;
use crate::load::ContainerKind;
use crate::schema::{Graph, NodeId, Origin};

/// The list stops after this many places.
const MAX_PAIRS: usize = 200_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Class {
    Rule,
    /// One member has gone, and one like it has come.
    Rename,
    /// An open object declares a member that it does not require.
    OptionalMember,
    /// A description or a CRD says something else, which no schema's rules show, and that is not known to be harmless.
    Behaviour,
    /// A client of the old version breaks.
    Breaking,
    /// It offers more than before, or asks for less.
    Harmless,
    Annotation,
}

#[derive(Serialize)]
pub(crate) struct Change {
    pub class: Class,
    pub file: String,
    /// In the new file. For something that was removed, where it would be.
    pub pointer: String,
    pub line: usize,
    pub message: String,
    /// A value that shows it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub witness: Option<Value>,
    #[serde(skip)]
    pub origin: Origin,
    #[serde(skip)]
    pub question: Option<Question>,
}

/// What a conversion to the new version has to be told. Each `key` is one for `exactify.toml`.
#[derive(Clone)]
pub(crate) enum Question {
    /// Whether an old member is now called `to`. It is sure if the two are equal, and no other pair is as likely.
    Renamed { key: String, to: String, is_sure: bool },
    /// Which value a member gets that has become required.
    Filled { key: String, name: String },
}

impl Change {
    pub(super) fn new(class: Class, document: &Document, origin: Origin, message: String) -> Self {
        let (document, (line, _)) = document.place(&origin.pointer);
        Self {
            class,
            file: document.name.clone(),
            pointer: origin.pointer.clone(),
            line,
            message,
            witness: None,
            origin,
            question: None,
        }
    }
}

/// `elsewhere` has the pairs of definitions whose changes are listed by themselves.
pub(super) fn between(
    graph: &Graph,
    (old, new): (NodeId, NodeId),
    container: Option<ContainerKind>,
    elsewhere: &HashSet<(NodeId, NodeId)>,
    edits: Option<&Edits>,
) -> Vec<Change> {
    let Some(fallback) = graph[new].origin.clone() else { return Vec::new() };
    let (is_converted, no_edits) = (edits.is_some(), Edits::default());
    let edits = edits.unwrap_or(&no_edits);
    let root = Pair {
        old: vec![old],
        new: vec![new],
        subject: "the document".to_owned(),
        is_conditional: false,
        old_rules: Rc::new(graph.in_place_closure(&graph.flatten(&[old]))),
        fallback,
    };
    let mut walk = Walk {
        graph,
        roots: [old, new],
        container,
        edits,
        pending: vec![root],
        changes: IndexMap::new(),
        questions: HashMap::new(),
    };
    let mut seen = HashSet::new();
    while let Some(mut pair) = walk.pending.pop() {
        if seen.len() >= MAX_PAIRS {
            // Only this list shows what a server does with a default or a CEL rule.
            let class = if container.is_some() { Class::Behaviour } else { Class::Annotation };
            walk.note(class, pair.fallback, format!("the search for changes stopped after {MAX_PAIRS} places"));
            break;
        }
        let target = |nodes: &[NodeId]| {
            let &[node] = nodes else { return None };
            std::iter::successors(graph.forwards_to(node), |&it| graph.forwards_to(it))
                .find(|&it| graph[it].is_definition)
        };
        pair.fallback = pair.new.iter().find_map(|&node| graph[node].origin.clone()).unwrap_or(pair.fallback);
        if let Some((old, new)) = target(&pair.old).zip(target(&pair.new))
            && !seen.is_empty()
            && elsewhere.contains(&(old, new))
        {
            // What stands beside the reference, such as a `default`, is no part of the definition.
            annotations::compare(&mut walk, &pair, &[old, new]);
        } else if seen.insert((pair.old.clone(), pair.new.clone(), pair.old_rules.clone())) {
            annotations::compare(&mut walk, &pair, &[]);
            rules::compare(&mut walk, &pair);
        }
    }
    if is_converted {
        renames::suspect_across_branches(&mut walk);
    }
    let changes = walk.changes.into_iter();
    let mut changes: Vec<Change> = changes
        .map(|(key, class)| {
            let (question, (origin, message)) = (walk.questions.remove(&key), key);
            Change { question, ..Change::new(class, &graph[origin.file].document, origin, message) }
        })
        .collect();
    changes.sort_by(|a, b| (a.origin.file, a.line, &a.pointer).cmp(&(b.origin.file, b.line, &b.pointer)));
    changes
}

pub(super) fn quoted(value: &Value) -> String {
    format!("`{}`", clipped(&value.to_string(), 120))
}
