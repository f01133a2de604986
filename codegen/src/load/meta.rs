//! Checks schemas against the published meta-schema of their draft.

use std::collections::{HashMap, HashSet};

use super::catalog::Catalog;
use super::family::Family;
use super::files::Disk;
use super::translate::{Reading, Remark, TRY_LENIENT, translate};
use super::{build, root_of};
use crate::config::{Config, Draft, Formats};
use crate::schema::{Graph, NodeId, Origin};

/// Those that have been needed so far.
#[derive(Default)]
pub(super) struct MetaSchemas(HashMap<Draft, Option<MetaSchema>>);

/// A meta-schema, loaded like any other schema.
struct MetaSchema {
    graph: Graph,
    root: NodeId,
}

impl MetaSchemas {
    /// Reports what is wrong with each schema that `catalog` has found since the last call.
    pub fn check(&mut self, catalog: &mut Catalog<'_>) {
        for origin in std::mem::take(&mut catalog.unchecked) {
            let draft = catalog.resources.of(&origin).dialect.draft;
            let file = catalog.value_of(origin.file);
            // Draft 4 has no boolean schemas, but what one means is plain.
            let Some(schema) = file.pointer(&origin.pointer).filter(|schema| !schema.is_boolean()) else { continue };
            let Some(MetaSchema { graph, root }) = self.0.entry(draft).or_insert_with(|| load(draft)) else { continue };
            let (faults, mut reported, mut repairs) = (graph.faults(*root, schema), HashSet::new(), Vec::new());
            if !faults.is_empty() {
                let reading = Reading { family: catalog.family(origin.file), draft, lenient: true };
                translate(&mut schema.clone(), &origin, reading, &|_| false, &mut repairs);
            }
            for fault in faults {
                let at = Origin { file: origin.file, pointer: format!("{}{}", origin.pointer, fault.pointer) };
                // An embedded resource of another draft is checked by itself.
                if catalog.resources.of(&at).dialect.draft == draft && reported.insert(at.pointer.clone()) {
                    let reason = graph.describe_fault(&fault, schema);
                    let family = catalog.family(at.file);
                    let is_repaired = |remark: &Remark| at.pointer.starts_with(&remark.origin.pointer);
                    let cure = match family {
                        _ if repairs.iter().any(is_repaired) => format!(", {TRY_LENIENT}"),
                        Family::JsonSchema => {
                            ", or name the draft that you mean in `$schema` or with `--draft`".to_owned()
                        }
                        _ => String::new(),
                    };
                    let kind = if family == Family::JsonSchema { format!("draft {draft}") } else { family.to_string() };
                    let help = format!("correct `#{}`{cure}", at.pointer);
                    catalog.report(&at, format_args!("not a valid {kind} schema: {reason}"), help);
                }
            }
        }
    }
}

fn load(draft: Draft) -> Option<MetaSchema> {
    // Patterns and references are checked where they are read, more leniently than their formats would.
    let config = Config::new().formats(Formats::Annotate);
    let (mut graph, mut catalog) = (Graph::new(), Catalog::new(&config, &Disk, Vec::new()));
    let file = catalog.open_built_in(draft.uri())?;
    let root = build::read_all(&mut graph, &mut catalog, &config, &[root_of(file)]).ok()?.pop()?;
    graph.files = catalog.files;
    Some(MetaSchema { graph, root })
}
