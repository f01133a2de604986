//! The first stage: from files to a [`Graph`].
//!
//! The [`catalog`] opens files and resolves references, [`nodes`] hands out a node for each subschema that is reached,
//! and the [`reader`] turns its keywords into rules, until [`build`] finds none left. A new keyword needs a row in
//! [`keywords`] and a line in the reader.

mod build;
mod catalog;
mod dialect;
mod files;
mod keywords;
mod loops;
mod meta;
mod nodes;
mod reader;
mod resources;
mod scope;
mod unevaluated;
mod warnings;

use indexmap::IndexSet;

use self::catalog::Catalog;
#[cfg(feature = "harness")]
pub(crate) use self::files::absolute;
pub(crate) use self::files::{Disk, Files};
#[cfg(feature = "cli")]
pub(crate) use self::keywords::is_structural;
#[cfg(feature = "harness")]
pub(crate) use self::keywords::subschemas;
use self::meta::MetaSchemas;
use crate::config::Config;
use crate::error::{Error, Problem};
use crate::schema::{FileId, Graph, NodeId, Origin};

/// Locating a problem reads its file, so a file that is wrong throughout stops the search.
const MAX_PROBLEMS: usize = 200;

pub(crate) struct Loaded {
    /// The options, with the switches of their edition turned on.
    pub config: Config,
    pub graph: Graph,
    /// The root of each file that was asked for, in order.
    pub roots: Vec<NodeId>,
    /// The definitions of those files.
    pub definitions: Vec<NodeId>,
    /// Each address that was retrieved, for a validator that has to find the same files.
    #[cfg(feature = "harness")]
    pub retrieved: std::collections::BTreeMap<String, FileId>,
    pub warnings: Vec<Problem>,
}

pub(crate) fn load(config: &Config, files: &dyn Files) -> Result<Loaded, Error> {
    load_into(Graph::new(), config, files)
}

/// Adds the schemas of `config` to `graph`, sharing nothing with those that it has.
pub(crate) fn load_into(mut graph: Graph, config: &Config, files: &dyn Files) -> Result<Loaded, Error> {
    if config.sources.is_empty() {
        return Err(Problem::new("no schema was given").into());
    }
    let config = &config.in_edition(1);
    let first_node = graph.nodes.len();
    let mut catalog = Catalog::new(config, files, std::mem::take(&mut graph.files));
    let mut meta_schemas = MetaSchemas::default();
    let inputs: IndexSet<FileId> = config.sources.iter().filter_map(|source| catalog.open_source(source)).collect();
    meta_schemas.check(&mut catalog);

    let defined = catalog.resources.definitions().filter(|origin| inputs.contains(&origin.file));
    let entries: Vec<Origin> = inputs.iter().map(|&file| root_of(file)).chain(defined.cloned()).collect();
    let mut roots = build::read_all(&mut graph, &mut catalog, config, &entries)?;
    let definitions = roots.split_off(inputs.len());
    // References may have led to more files.
    meta_schemas.check(&mut catalog);

    graph.files = catalog.files;
    Error::check([catalog.problems, loops::find(&graph)].concat())?;
    unevaluated::resolve(&mut graph, first_node);
    let warnings = warnings::find(&graph, first_node, &catalog.resources);
    Ok(Loaded {
        config: config.clone(),
        graph,
        roots,
        definitions,
        #[cfg(feature = "harness")]
        retrieved: catalog.retrieved,
        warnings,
    })
}

fn root_of(file: FileId) -> Origin {
    Origin { file, pointer: String::new() }
}
