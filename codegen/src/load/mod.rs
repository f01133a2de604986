//! Stage 1: from files to a [`Graph`].

mod files;
mod index;
mod keywords;
mod loops;
mod meta;
mod unevaluated;

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::path::PathBuf;
use std::rc::Rc;

use serde_json::Value;

pub(crate) use self::files::{Disk, Files, absolute};
pub(crate) use self::index::subschemas;
use self::index::{Resource, ResourceId};
use self::meta::MetaSchema;
use crate::config::{Config, Draft};
use crate::error::{Error, Problem};
use crate::pattern::Pattern;
use crate::schema::{FileId, Graph, Node, NodeId, Origin};

/// The most subschemas in one run.
const MAX_NODES: usize = 1_000_000;
/// Locating a problem reads its file, so a file that is wrong throughout stops the search.
const MAX_PROBLEMS: usize = 200;

pub(crate) struct Loaded {
    pub graph: Graph,
    /// The root of each file that was asked for, in order.
    pub roots: Vec<NodeId>,
    /// The definitions of those files.
    pub definitions: Vec<NodeId>,
    /// Each address that was retrieved, for a validator that has to find the same files.
    pub retrieved: BTreeMap<String, FileId>,
}

/// The target of each dynamic anchor, by the outermost resource on the way here that has it.
///
/// A subschema is loaded once for each scope, so no reference is left to resolve at run time.
type Scope = Rc<BTreeMap<String, (FileId, String)>>;

struct Loader<'a> {
    config: &'a Config,
    files: &'a dyn Files,
    graph: Graph,
    problems: Vec<Problem>,
    /// The draft of the next file, if it has no `$schema`.
    inherited_draft: Draft,

    resources: Vec<Resource>,
    by_uri: HashMap<String, ResourceId>,
    by_root: HashMap<Origin, ResourceId>,
    by_path: HashMap<PathBuf, Option<FileId>>,
    /// Every subschema that its meta-schema has seen, and whether it is a definition.
    indexed: indexmap::IndexMap<Origin, bool>,
    retrieved: BTreeMap<String, FileId>,

    nodes: HashMap<(Origin, Scope), NodeId>,
    queue: VecDeque<(NodeId, Origin, Scope)>,
    patterns: HashMap<String, Pattern>,
    /// Those needed so far. `None` while a meta-schema itself is loaded, which needs no check.
    meta_schemas: Option<HashMap<Draft, Option<Rc<MetaSchema>>>>,
}

pub(crate) fn load(config: &Config, files: &dyn Files) -> Result<Loaded, Error> {
    load_into(Graph::new(), config, files)
}

/// Adds the schemas of `config` to `graph`, sharing nothing with those that it has.
pub(crate) fn load_into(graph: Graph, config: &Config, files: &dyn Files) -> Result<Loaded, Error> {
    let first_node = graph.nodes.len();
    let mut loader = Loader::new(graph, config, files);
    if config.sources.is_empty() {
        return Err(Problem::new("no schema was given").into());
    }
    let inputs: indexmap::IndexSet<FileId> =
        config.sources.iter().filter_map(|source| loader.open_source(source)).collect();
    let roots: Vec<_> = inputs.iter().map(|&file| loader.entry(Origin { file, pointer: String::new() })).collect();
    let defined =
        loader.indexed.iter().filter(|&(origin, &is_definition)| is_definition && inputs.contains(&origin.file));
    let defined: Vec<Origin> =
        defined.map(|(origin, _)| origin.clone()).filter(|origin| !origin.pointer.is_empty()).collect();
    let definitions = defined.into_iter().map(|origin| loader.entry(origin)).collect();

    loader.read_queue()?;
    let Loader { mut graph, mut problems, retrieved, .. } = loader;
    problems.extend(loops::find(&graph));
    Error::check(problems)?;
    unevaluated::resolve(&mut graph, first_node);
    Ok(Loaded { graph, roots, definitions, retrieved })
}

impl<'a> Loader<'a> {
    fn new(graph: Graph, config: &'a Config, files: &'a dyn Files) -> Self {
        Self {
            config,
            files,
            graph,
            problems: Vec::new(),
            inherited_draft: config.draft,
            resources: Vec::new(),
            by_uri: HashMap::new(),
            by_root: HashMap::new(),
            by_path: HashMap::new(),
            indexed: indexmap::IndexMap::new(),
            retrieved: BTreeMap::new(),
            nodes: HashMap::new(),
            queue: VecDeque::new(),
            patterns: HashMap::new(),
            meta_schemas: Some(HashMap::new()),
        }
    }

    fn read_queue(&mut self) -> Result<(), Problem> {
        while let Some((node, origin, scope)) = self.queue.pop_front() {
            if self.graph.nodes.len() > MAX_NODES {
                return Err(Problem::new(format_args!(
                    "the schemas have more than the limit of {MAX_NODES} subschemas"
                )));
            }
            self.read_node(node, &origin, &scope);
        }
        Ok(())
    }

    /// The node for `origin` as it is reached from its file's root.
    fn entry(&mut self, origin: Origin) -> NodeId {
        let root = Origin { file: origin.file, pointer: String::new() };
        let scope = self.enter(&root, &Scope::default());
        self.node_at(origin, &scope)
    }

    /// The node for `origin`, which will be read in its turn.
    fn node_at(&mut self, origin: Origin, outer: &Scope) -> NodeId {
        let scope = self.enter(&origin, outer);
        *self.nodes.entry((origin, scope)).or_insert_with_key(|(origin, scope)| {
            let node = NodeId(self.graph.nodes.len());
            let is_definition = self.indexed.get(origin).copied().unwrap_or(false);
            self.graph.nodes.push(Node { origin: Some(origin.clone()), is_definition, ..Node::default() });
            self.queue.push_back((node, origin.clone(), scope.clone()));
            node
        })
    }

    fn enter(&self, origin: &Origin, outer: &Scope) -> Scope {
        let mut scope = outer.clone();
        for (name, pointer) in &self.resource_of(origin).dynamic_anchors {
            if !scope.contains_key(name) {
                Rc::make_mut(&mut scope).insert(name.clone(), (origin.file, pointer.clone()));
            }
        }
        scope
    }

    fn report(&mut self, origin: &Origin, message: impl std::fmt::Display, help: impl std::fmt::Display) {
        match self.problems.len() {
            ..MAX_PROBLEMS => self.problems.push(self.graph.problem(origin, message).help(help)),
            MAX_PROBLEMS => self.problems.push(Problem::new(format_args!("stopped after {MAX_PROBLEMS} problems"))),
            _ => {}
        }
    }

    /// The file's value, held apart from the loader so that it can be walked while the loader changes.
    fn value_of(&self, file: FileId) -> Rc<Value> {
        self.graph[file].document.value.clone()
    }
}
