//! The first stage: from files to a [`Graph`].
//!
//! The [`catalog`] opens files and resolves references, [`nodes`] hands out a node for each subschema that is reached,
//! and the [`reader`] turns its keywords into rules, until [`build`] finds none left. A new keyword needs a row in
//! [`keywords`] and a line in the reader.
//!
//! Another [`family`] of schemas never gets further than this. [`container`] finds them in a description or a CRD, and
//! [`translate`] and [`link`] rewrite them as JSON Schema before the reader sees them.

mod build;
mod catalog;
#[cfg(feature = "cel")]
mod cel;
mod container;
mod dialect;
mod family;
mod files;
mod filled_in;
mod inputs;
mod keywords;
mod kubernetes;
mod link;
mod loops;
mod meta;
mod nodes;
mod only;
mod overlays;
mod reader;
mod resources;
mod scope;
mod translate;
mod unevaluated;
mod used;
mod wanted;
mod warnings;
#[cfg(feature = "cli")]
mod written;

use std::collections::HashMap;

use indexmap::IndexSet;

use self::catalog::Catalog;
#[cfg(feature = "harness")]
pub(crate) use self::catalog::fragment;
#[cfg(feature = "cli")]
pub(crate) use self::container::operations::names_operation;
pub(crate) use self::container::operations::{MODULE as OPERATIONS, has_no_body};
#[cfg(feature = "cli")]
pub(crate) use self::family::is_container;
#[cfg(feature = "harness")]
pub(crate) use self::files::absolute;
pub(crate) use self::files::{Disk, Files};
#[cfg(feature = "cli")]
pub(crate) use self::files::{relative, split_pointer};
#[cfg(feature = "harness")]
pub(crate) use self::keywords::subschemas;
pub(crate) use self::keywords::{USUAL_TAG, is_structural};
use self::link::Linker;
use self::meta::MetaSchemas;
pub(crate) use self::translate::moved_pointer;
#[cfg(feature = "cli")]
pub(crate) use self::translate::was_moved;
use self::used::Used;
use self::wanted::Wanted;
#[cfg(feature = "cli")]
pub(crate) use self::written::{Container, ContainerKind, Place, Written, container_kind};
use crate::config::Config;
use crate::error::{Error, Problem};
use crate::schema::operation::{Operation, Operations};
use crate::schema::{FileId, Graph, NodeId, Origin};

/// Locating a problem reads its file, so a file that is wrong throughout stops the search.
const MAX_PROBLEMS: usize = 200;

pub(crate) struct Loaded {
    /// The options, with those that the inputs imply.
    pub config: Config,
    pub graph: Graph,
    /// The root of each file that was asked for, in order.
    pub roots: Vec<NodeId>,
    /// Those of the roots that get no type, and only stand for their files.
    pub left_out: Vec<NodeId>,
    /// The definitions of those files.
    pub definitions: Vec<NodeId>,
    pub operations: Operations,
    /// The schemas that documents are judged by: the root of each input, or all that a description or CRDs name.
    #[cfg(feature = "cli")]
    pub subjects: Vec<Subject>,
    /// Each address that was retrieved, for a validator that has to find the same files.
    #[cfg(feature = "harness")]
    pub retrieved: std::collections::BTreeMap<String, FileId>,
    pub warnings: Vec<Problem>,
}

#[cfg(feature = "cli")]
#[derive(Clone)]
pub(crate) struct Subject {
    /// What tells its input from the others.
    pub input: String,
    /// Absent for an input's root.
    pub name: Option<String>,
    pub node: NodeId,
}

#[cfg(feature = "cli")]
impl Loaded {
    /// Whether `node` is the schema of a Kubernetes resource, and `document` has that resource's `apiVersion` and `kind`.
    pub fn is_resource_for(&self, node: NodeId, document: &serde_json::Value) -> bool {
        let Some(schema) = self.graph[node].origin.as_ref().map(|origin| self.graph.source(origin)) else {
            return false;
        };
        let is_constant =
            |&name: &&str| document.get(name).is_some_and(|it| schema["properties"][name]["enum"][0] == *it);
        ["apiVersion", "kind"].iter().all(is_constant)
    }

    /// Whether `node` is from a CRD, or is one of the kinds in Kubernetes' own description.
    pub fn is_for_kubernetes(&self, node: NodeId) -> bool {
        self.graph[node].origin.as_ref().is_some_and(|origin| {
            origin.pointer.contains("/openAPIV3Schema")
                || self.graph.source(origin).get("x-kubernetes-group-version-kind").is_some()
        })
    }
}

pub(crate) fn load(config: &Config, files: &dyn Files) -> Result<Loaded, Error> {
    load_into(Graph::new(), config, files)
}

/// Adds the schemas of `config` to `graph`, sharing nothing with those that it has.
pub(crate) fn load_into(graph: Graph, config: &Config, files: &dyn Files) -> Result<Loaded, Error> {
    load_adjusted(graph, config, files, |_, _, _| {})
}

/// `adjust` may ask for other schemas than those that get a type.
fn load_adjusted(
    mut graph: Graph,
    config: &Config,
    files: &dyn Files,
    adjust: impl FnOnce(&mut Catalog<'_>, &[inputs::Input], &mut Wanted),
) -> Result<Loaded, Error> {
    if config.sources.is_empty() {
        return Err(Problem::new("no schema was given").into());
    }
    let first_node = graph.nodes.len();
    let mut catalog = Catalog::new(config, files, std::mem::take(&mut graph.files));
    let inputs = inputs::open(&mut catalog, config, files);
    // A tolerant scalar is a `Loose`, whose methods a newtype would hide.
    let mut config = Config { newtypes: config.newtypes && !config.tolerant, ..config.clone() };
    wanted::expect_a_schema(&mut catalog, &inputs, &config);
    let mut meta_schemas = MetaSchemas::default();
    meta_schemas.check(&mut catalog);

    let mut wanted = wanted::find(&mut catalog, &inputs, &mut config);
    only::narrow(&mut wanted, &mut catalog, &config);
    adjust(&mut catalog, &inputs, &mut wanted);
    let (mut roots, reached) = read(&mut graph, &mut catalog, &config, &mut wanted)?;
    let used = Used::new(&reached);
    let parts: Vec<Origin> =
        used.outermost.iter().filter(|it| catalog.is_partial(it.file)).map(|&it| it.clone()).collect();
    // References may have led to more files.
    catalog.unchecked.extend(parts);
    meta_schemas.check(&mut catalog);
    let nodes: HashMap<Origin, NodeId> = wanted.origins().into_iter().zip(roots.iter().copied()).collect();
    let mut definitions = roots.split_off(wanted.roots.len());
    definitions.truncate(wanted.definitions.len());
    let operations = operations(&mut graph, std::mem::take(&mut wanted.operations), &nodes);
    settle_options(&mut config, &mut catalog, &wanted);
    kubernetes::annotate(&mut graph, first_node, &mut catalog, &mut config, &wanted.entries);
    catalog.check_overlays();
    let mut warnings = warnings::of_translation(&mut catalog, &used);
    used.prune(&mut catalog);
    graph.files = std::mem::take(&mut catalog.files);
    Error::check([std::mem::take(&mut catalog.problems), loops::find(&graph)].concat())?;
    unevaluated::resolve(&mut graph, first_node);
    warnings.extend(warnings::find(&graph, first_node, &catalog));
    Ok(Loaded {
        config,
        graph,
        left_out: wanted.placeholders.union(&wanted.left_out).filter_map(|origin| nodes.get(origin).copied()).collect(),
        roots,
        definitions,
        operations,
        #[cfg(feature = "cli")]
        subjects: (wanted.subjects.into_iter())
            .filter_map(|(input, name, origin)| Some(Subject { input, name, node: *nodes.get(&origin)? }))
            .collect(),
        #[cfg(feature = "harness")]
        retrieved: catalog.retrieved,
        warnings,
    })
}

fn operations(graph: &mut Graph, found: container::operations::Found, nodes: &HashMap<Origin, NodeId>) -> Operations {
    for node in &mut graph.nodes {
        node.notes.is_binary |= node.origin.as_ref().is_some_and(|origin| found.binaries.contains(origin));
    }
    let schemas = found.operations.iter().flat_map(Operation::schemas);
    let nodes = schemas.filter_map(|origin| Some((origin.clone(), *nodes.get(origin)?))).collect();
    Operations { all: found.operations, nodes }
}

/// The nodes of all that is `wanted`, and every subschema that they lead to.
fn read(
    graph: &mut Graph,
    catalog: &mut Catalog<'_>,
    config: &Config,
    wanted: &mut Wanted,
) -> Result<(Vec<NodeId>, Vec<Origin>), Problem> {
    let (first_node, first_rule, entries) = (graph.nodes.len(), graph.rules.len(), wanted.entries.clone());
    let mut linker = Linker::new(&entries, config.direction);
    loop {
        let nodes = build::read_all(graph, catalog, config, &wanted.origins())?;
        let reached = graph.nodes[first_node..].iter().filter_map(|node| node.origin.as_ref());
        let reached: IndexSet<&Origin> = reached.filter(|&origin| !wanted.placeholders.contains(origin)).collect();
        let reached: Vec<Origin> = reached.into_iter().cloned().collect();
        let is_rewritten = linker.link(catalog, &reached);
        if !wanted.prefer(&linker.unions) && !is_rewritten {
            return Ok((nodes, reached));
        }
        graph.truncate(first_node, first_rule);
    }
}

/// Puts what the user has said of the root, and of missing files, in terms of places that the graph has.
fn settle_options(config: &mut Config, catalog: &mut Catalog<'_>, wanted: &Wanted) {
    if let Some(root) = wanted.roots.first().filter(|root| !root.pointer.is_empty())
        && let Some(name) = config.root_type.take()
    {
        config.rename_type.entry(root.pointer.clone()).or_insert(name);
    }
    let given = config.replace.clone();
    for (origin, key) in std::mem::take(&mut catalog.replaced) {
        config.replace.remove(&key);
        config.replace.extend(given.get(&key).map(|ty| (catalog.option_key(&origin), ty.clone())));
    }
}

fn root_of(file: FileId) -> Origin {
    Origin { file, pointer: String::new() }
}
