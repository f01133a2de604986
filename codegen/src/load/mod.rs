//! Stage 1: from files to a [`Graph`].

mod files;
mod index;
mod keywords;
mod loops;
mod meta;
mod scope;
mod unevaluated;
mod vocabulary;
mod warnings;

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::path::PathBuf;
use std::rc::Rc;

use serde_json::Value;

pub(crate) use self::files::{Disk, Files, absolute};
use self::index::{Resource, ResourceId};
use self::meta::MetaSchema;
use self::scope::{Needs, Scope};
pub(crate) use self::vocabulary::subschemas;
use crate::config::{Config, Draft};
use crate::error::{Error, Problem};
use crate::pattern::Pattern;
use crate::schema::{FileId, Graph, Node, NodeId, Origin};

/// The most subschemas in one run.
const MAX_NODES: usize = 1_000_000;
/// How many copies of subschemas dynamic scopes may make, beyond two of each. Past the first limit, scopes are cut
/// down to the anchors that matter. That changes the names of types, so it is not done from the start.
const MAX_COPIES: usize = 16_000;
const MAX_NEEDED_COPIES: usize = 8_000;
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
    pub warnings: Vec<Problem>,
}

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
    /// The subschemas that have a node.
    reached: HashSet<Origin>,
    /// Each dynamic reference that was followed, and the anchor that it looked up.
    lookups: Vec<(Origin, String)>,
    /// `None` while scopes are kept whole.
    needs: Option<Needs>,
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
    let defined =
        loader.indexed.iter().filter(|&(origin, &is_definition)| is_definition && inputs.contains(&origin.file));
    let defined = defined.map(|(origin, _)| origin.clone()).filter(|origin| !origin.pointer.is_empty());
    let entries: Vec<Origin> =
        inputs.iter().map(|&file| Origin { file, pointer: String::new() }).chain(defined).collect();
    let mut roots = loader.read_from(&entries)?;
    let definitions = roots.split_off(inputs.len());

    loader.problems.extend(loops::find(&loader.graph));
    Error::check(std::mem::take(&mut loader.problems))?;
    unevaluated::resolve(&mut loader.graph, first_node);
    let warnings = warnings::find(&loader.graph, first_node, |origin| loader.resource_of(origin).dialect.draft);
    Ok(Loaded { graph: loader.graph, roots, definitions, retrieved: loader.retrieved, warnings })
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
            reached: HashSet::new(),
            lookups: Vec::new(),
            needs: None,
            patterns: HashMap::new(),
            meta_schemas: Some(HashMap::new()),
        }
    }

    /// The nodes for `entries`, with all that they lead to.
    fn read_from(&mut self, entries: &[Origin]) -> Result<Vec<NodeId>, Problem> {
        let (first_node, first_rule) = (self.graph.nodes.len(), self.graph.rules.len());
        loop {
            let nodes = entries.iter().map(|origin| self.entry(origin.clone())).collect();
            // A trimmed scope may have lacked an anchor that was then looked up, so read until none did.
            match (self.read_queue()?, &mut self.needs) {
                (None, None) => return Ok(nodes),
                (None, Some(needs)) => {
                    if !needs.learn(&self.graph, &self.lookups) {
                        return Ok(nodes);
                    }
                }
                (Some(_), None) => self.needs = Some(Needs::default()),
                (Some(anchor), Some(_)) => {
                    let message = format!(
                        "this and other dynamic anchors combine in too many ways: \
                         each needs its own types, past the limit of {MAX_NEEDED_COPIES} copies of subschemas"
                    );
                    let help = "refer with `$ref` wherever the target does not have to vary";
                    return Err(self.graph.problem(&anchor, message).help(help));
                }
            }
            self.graph.nodes.truncate(first_node);
            self.graph.rules.truncate(first_rule);
            (self.nodes, self.queue, self.reached, self.lookups) = Default::default();
        }
    }

    /// Reads every node that waits. If dynamic scopes make too many, it stops, and gives one of their anchors.
    fn read_queue(&mut self) -> Result<Option<Origin>, Problem> {
        let max_copies = if self.needs.is_some() { MAX_NEEDED_COPIES } else { MAX_COPIES };
        while let Some((node, origin, scope)) = self.queue.pop_front() {
            if self.graph.nodes.len() > MAX_NODES {
                return Err(Problem::new(format_args!(
                    "the schemas have more than the limit of {MAX_NODES} subschemas"
                )));
            }
            if let Some(anchor) =
                scope.values().next().filter(|_| self.nodes.len() > max_copies + 3 * self.reached.len())
            {
                return Ok(Some(anchor.clone()));
            }
            self.read_node(node, &origin, &scope);
        }
        Ok(None)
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
        let scope = self.needs.as_ref().map(|needs| needs.trim(&origin, &scope)).unwrap_or(scope);
        *self.nodes.entry((origin, scope)).or_insert_with_key(|(origin, scope)| {
            let node = NodeId(self.graph.nodes.len());
            let is_definition = self.indexed.get(origin).copied().unwrap_or(false);
            self.graph.nodes.push(Node { origin: Some(origin.clone()), is_definition, ..Node::default() });
            self.reached.insert(origin.clone());
            self.queue.push_back((node, origin.clone(), scope.clone()));
            node
        })
    }

    fn enter(&self, origin: &Origin, outer: &Scope) -> Scope {
        let mut scope = outer.clone();
        for (name, pointer) in &self.resource_of(origin).dynamic_anchors {
            if !scope.contains_key(name) {
                Rc::make_mut(&mut scope).insert(name.clone(), Origin { file: origin.file, pointer: pointer.clone() });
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
