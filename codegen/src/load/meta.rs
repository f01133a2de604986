//! Meta-schemas: which draft and vocabularies a schema is written in, and whether it is written well.

use std::collections::HashSet;
use std::rc::Rc;

use serde_json::Value;

use super::files::resolve;
use super::{Disk, Loader};
use crate::document::Document;
use crate::schema::{Graph, NodeId, Origin};
use crate::{Config, Draft, Formats};

/// A draft, and the parts of it that a meta-schema switches on.
#[derive(Clone, Copy)]
pub(super) struct Dialect {
    pub draft: Draft,
    pub applicator: bool,
    pub unevaluated: bool,
    pub validation: bool,
    pub format_assertion: bool,
}

impl Dialect {
    pub fn of(draft: Draft) -> Self {
        Self { draft, applicator: true, unevaluated: true, validation: true, format_assertion: false }
    }
}

/// The published meta-schema at `uri`.
pub(super) fn built_in(uri: &str) -> Option<Value> {
    let uri = Draft::from_uri(uri).map_or(uri, |draft| draft.uri());
    if !uri.contains("://json-schema.org/") {
        return None;
    }
    let resolver = referencing::SPECIFICATIONS.resolver(referencing::uri::from_str(uri).ok()?);
    Some(resolver.lookup("#").ok()?.contents().clone())
}

/// A draft's published meta-schema, loaded like any other schema.
pub(super) struct MetaSchema {
    graph: Graph,
    root: NodeId,
}

impl MetaSchema {
    fn load(draft: Draft) -> Option<Self> {
        // Patterns and references are checked where they are read, more leniently than their formats would.
        let config = Config::new().formats(Formats::Annotate);
        let mut loader = Loader { meta_schemas: None, ..Loader::new(Graph::new(), &config, &Disk) };
        let file =
            loader.add_file(Document::built_in(draft.uri(), built_in(draft.uri())?), None, draft.uri().to_owned());
        let root = loader.read_from(&[Origin { file, pointer: String::new() }]).ok()?.pop()?;
        Some(Self { graph: loader.graph, root })
    }
}

impl Loader<'_> {
    /// The dialect of the resource `schema`, whose address is `uri`.
    pub(super) fn dialect(&mut self, schema: &Value, origin: &Origin, uri: &str, inherited: Dialect) -> Dialect {
        let Some(declared) = schema.get("$schema").and_then(Value::as_str) else { return inherited };
        if let Some(draft) = Draft::from_uri(declared) {
            return Dialect::of(draft);
        }
        let site = origin.child("$schema");
        let address = resolve(uri, declared).filter(|address| !address.contains("://json-schema.org/"));
        let Some(address) = address else {
            let help = format!("name draft 4, 6, 7, 2019-09 or 2020-12, as in \"{}\"", Draft::default().uri());
            self.report(&site, format_args!("{declared} is not a supported draft"), help);
            return inherited;
        };
        let Some(meta) = self.meta_schema(&address, &site) else { return inherited };
        let mut dialect = Dialect::of(self.resource_of(&meta).dialect.draft);
        let file = self.value_of(meta.file);
        let Some(Value::Object(vocabularies)) = file.pointer(&meta.child("$vocabulary").pointer) else {
            return dialect;
        };
        (dialect.applicator, dialect.unevaluated, dialect.validation) = (false, false, false);
        for (vocabulary, required) in vocabularies {
            let name =
                vocabulary.strip_prefix("https://json-schema.org/draft/").and_then(|rest| rest.split_once("/vocab/"));
            match name {
                Some(("2019-09", "applicator")) => (dialect.applicator, dialect.unevaluated) = (true, true),
                Some((_, "applicator")) => dialect.applicator = true,
                Some((_, "unevaluated")) => dialect.unevaluated = true,
                Some((_, "validation")) => dialect.validation = true,
                Some((_, "format-assertion")) => dialect.format_assertion = true,
                None if required == true => {
                    let message = format!("the meta-schema requires the unknown vocabulary {vocabulary}");
                    self.report(&site, message, "mark it `false` in `$vocabulary` if its keywords may be ignored");
                }
                _ => {}
            }
        }
        dialect
    }

    pub(super) fn check_against_meta_schema(&mut self, schema: &Value, origin: &Origin) {
        let draft = self.resource_of(origin).dialect.draft;
        // Draft 4 has no boolean schemas, but what one means is plain.
        let Some(known) = self.meta_schemas.as_mut().filter(|_| !schema.is_boolean()) else { return };
        let Some(meta) = known.entry(draft).or_insert_with(|| MetaSchema::load(draft).map(Rc::new)).clone() else {
            return;
        };
        let mut reported = HashSet::new();
        for fault in meta.graph.faults(meta.root, schema) {
            let at = Origin { file: origin.file, pointer: format!("{}{}", origin.pointer, fault.pointer) };
            // An embedded resource of another draft has a check of its own.
            if self.resource_of(&at).dialect.draft == draft && reported.insert(at.pointer.clone()) {
                let reason = meta.graph.describe_fault(&fault, schema);
                let help = format!(
                    "correct `#{}`, or name the draft that you mean in `$schema` or with `--draft`",
                    at.pointer
                );
                self.report(&at, format_args!("not a valid draft {draft} schema: {reason}"), help);
            }
        }
    }
}
