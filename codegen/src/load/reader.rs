//! Turns each subschema's keywords into rules, in the one spelling that the graph has for all drafts.
//!
//! The meta-schema reports any keyword whose value has the wrong type, so such a one is passed over here.

use std::collections::HashMap;

use indexmap::IndexSet;
use serde_json::{Map, Value};

use super::catalog::{Catalog, Target};
use super::dialect::Dialect;
use super::family::Family;
use super::nodes::{Nodes, Unread};
use super::translate::{UNREADABLE, pattern_help, pattern_refusal};
use crate::config::{Config, Draft, Formats};
use crate::pattern::{MAX_PATTERN, Pattern};
use crate::schema::{
    BASE64, BYTE, Bound, CEL_RULES, FORMATS, Keyword, Kinds, LEFT_OUT, Members, NodeId, Notes, Num, Origin, PASSWORD,
    RustType, UNIQUE_BY, Width, kubernetes_format,
};

/// The patterns that have been compiled, by their source.
pub(super) type Patterns = HashMap<String, Pattern>;

struct Reader<'r, 'c, 'n> {
    config: &'r Config,
    catalog: &'r mut Catalog<'c>,
    nodes: &'r mut Nodes<'n>,
    patterns: &'r mut Patterns,
    subject: &'r Unread,
    schema: &'r Map<String, Value>,
    dialect: Dialect,
}

/// Gives `subject` its rules. The subschemas that they name get nodes, which wait for their turn.
pub(super) fn read_node(
    subject: &Unread,
    config: &Config,
    catalog: &mut Catalog<'_>,
    nodes: &mut Nodes<'_>,
    patterns: &mut Patterns,
) {
    let dialect = catalog.resources.of(&subject.origin).dialect;
    // Following a reference may translate a part of this file, which would be copied if it were held.
    let targets = ["$ref", "$recursiveRef", "$dynamicRef"].map(|name| {
        let reference = catalog.value(&subject.origin)[name].as_str().filter(|_| dialect.has(name))?.to_owned();
        Some((name, catalog.follow(&subject.origin, name, &reference)?))
    });
    let file = catalog.value_of(subject.origin.file);
    let (value, empty) = (file.pointer(&subject.origin.pointer), Map::new());
    let schema = value.and_then(Value::as_object).unwrap_or(&empty);
    let mut reader = Reader { config, catalog, nodes, patterns, subject, schema, dialect };
    if value == Some(&Value::Bool(false)) {
        reader.add("false", Keyword::Types(Kinds::NONE));
    }
    reader.read(targets.into_iter().flatten());
}

fn count(value: &Value) -> Option<usize> {
    // A count past `usize` saturates, which means the same for any document.
    value.as_u64().map(|count| usize::try_from(count).unwrap_or(usize::MAX)).or_else(|| Some(value.as_f64()? as usize))
}

fn names(value: &Value) -> Option<Vec<String>> {
    let names: IndexSet<&str> = value.as_array()?.iter().filter_map(Value::as_str).collect();
    Some(names.into_iter().map(str::to_owned).collect())
}

impl<'r> Reader<'r, '_, '_> {
    fn read(&mut self, references: impl Iterator<Item = (&'static str, Target)>) {
        self.nodes.graph.nodes[self.subject.node.0].notes = self.notes();
        for (name, target) in references {
            self.reference(name, target);
        }
        // Up to draft 7 a `$ref` hides its siblings.
        if self.dialect.draft <= Draft::Draft7 && self.schema.contains_key("$ref") {
            return;
        }
        // Fields come in the order written, so a base under `allOf` may come before or after `properties`.
        let position = |keyword: &str| self.schema.keys().position(|key| key == keyword);
        let bases_first = position("allOf") < position("properties");
        if bases_first {
            self.list("allOf", Keyword::All);
        }
        self.assertions();
        self.members();
        self.items();
        if !bases_first {
            self.list("allOf", Keyword::All);
        }
        self.logic();
        self.dependencies();
        self.format();
        self.single("unevaluatedProperties", |rest| Keyword::UnevaluatedProperties { evaluated: Vec::new(), rest });
        self.single("unevaluatedItems", |rest| Keyword::UnevaluatedItems { evaluated: Vec::new(), rest });
    }

    fn add(&mut self, name: &'static str, keyword: Keyword) {
        let node = self.subject.node;
        self.nodes.graph.add_rule(node, keyword, (node, name));
    }

    /// The value of a keyword, if the dialect has that keyword.
    fn get(&self, name: &str) -> Option<&'r Value> {
        self.schema.get(name).filter(|_| self.dialect.has(name))
    }

    /// The text of an annotation, which means the same in every dialect.
    fn annotation(&self, name: &str) -> Option<&'r str> {
        self.schema.get(name)?.as_str()
    }

    fn place(&self, name: &str) -> Origin {
        self.subject.origin.child(name)
    }

    fn node_at(&mut self, origin: Origin) -> NodeId {
        self.nodes.at(&self.catalog.resources, origin, &self.subject.scope)
    }

    fn subschema(&mut self, name: &str) -> Option<NodeId> {
        self.get(name).map(|_| self.node_at(self.place(name)))
    }

    fn subschemas(&mut self, at: &Origin, count: usize) -> Vec<NodeId> {
        (0..count).map(|index| self.node_at(at.child(index))).collect()
    }

    fn single(&mut self, name: &'static str, keyword: impl FnOnce(NodeId) -> Keyword) {
        if let Some(node) = self.subschema(name) {
            self.add(name, keyword(node));
        }
    }

    fn list(&mut self, name: &'static str, keyword: fn(Vec<NodeId>) -> Keyword) {
        if let Some(Value::Array(list)) = self.get(name) {
            let nodes = self.subschemas(&self.place(name), list.len());
            self.add(name, keyword(nodes));
        }
    }

    /// The members of a keyword's object, each with its place.
    fn entries(&self, name: &str) -> Vec<(&'r String, &'r Value, Origin)> {
        let Some(Value::Object(entries)) = self.get(name) else { return Vec::new() };
        let at = self.place(name);
        entries.iter().map(|(key, value)| (key, value, at.child(key))).collect()
    }

    fn reference(&mut self, name: &'static str, target: Target) {
        let origin = if name == "$ref" { target.origin } else { self.nodes.look_up(self.subject, target) };
        let node = self.node_at(origin);
        self.add(name, Keyword::All(vec![node]));
    }

    fn pattern(&mut self, source: &str, at: &Origin) -> Option<Pattern> {
        if self.schema.get(UNREADABLE).and_then(Value::as_array).is_some_and(|all| all.iter().any(|it| it == source)) {
            let (cause, help) = pattern_refusal(source, self.catalog.family(at.file));
            self.catalog.report(at, format_args!("bad pattern: {cause}"), help);
            return None;
        }
        if let Some(pattern) = self.patterns.get(source) {
            return Some(pattern.clone());
        }
        let compiled = match source.len() {
            ..=MAX_PATTERN => Pattern::new(source).map_err(|error| error.to_string()),
            _ => Err(format!("it is longer than the limit of {MAX_PATTERN} bytes")),
        };
        let help = || pattern_help(source, "write an ECMA-262 regular expression, as in JavaScript but with no flags");
        let pattern =
            compiled.map_err(|cause| self.catalog.report(at, format_args!("bad pattern: {cause}"), help())).ok()?;
        self.patterns.insert(source.to_owned(), pattern.clone());
        Some(pattern)
    }

    fn assertions(&mut self) {
        if let Some(kinds) = self.stated_kinds() {
            self.nodes.graph.has_draft4_integer |= kinds.and(Kinds::INTEGER) == Kinds::PLAIN_INTEGER;
            self.add("type", Keyword::Types(kinds));
        }
        if let Some(Value::Array(values)) = self.get("enum") {
            self.add("enum", Keyword::Values(values.clone()));
        }
        if let Some(value) = self.get("const") {
            self.add("const", Keyword::Values(vec![value.clone()]));
        }
        self.bound("minimum", "exclusiveMinimum", Keyword::Minimum);
        self.bound("maximum", "exclusiveMaximum", Keyword::Maximum);
        if let Some(divisor) = self.number("multipleOf") {
            self.add("multipleOf", Keyword::MultipleOf(divisor));
        }
        self.counts(("minLength", Keyword::MinLength), ("maxLength", Keyword::MaxLength));
        if let Some(pattern) =
            self.get("pattern").and_then(Value::as_str).and_then(|source| self.pattern(source, &self.place("pattern")))
        {
            self.add("pattern", Keyword::Pattern(pattern));
        }
        self.counts(("minItems", Keyword::MinItems), ("maxItems", Keyword::MaxItems));
        if self.get("uniqueItems") == Some(&Value::Bool(true)) {
            self.add("uniqueItems", Keyword::UniqueItems);
        }
        if let Some(Value::Object(keys)) = self.get(UNIQUE_BY) {
            self.add("x-kubernetes-list-type", Keyword::UniqueBy(keys.clone().into_iter().collect()));
        }
        self.counts(("minProperties", Keyword::MinProperties), ("maxProperties", Keyword::MaxProperties));
        if let Some(names) = self.get("required").and_then(names).filter(|names| !names.is_empty()) {
            self.add("required", Keyword::Required(names));
        }
    }

    fn stated_kinds(&self) -> Option<Kinds> {
        let types = self.get("type")?;
        let names = types.as_array().map_or(std::slice::from_ref(types), Vec::as_slice);
        Some(names.iter().fold(Kinds::NONE, |kinds, name| kinds | self.kinds_named(name)))
    }

    fn kinds_named(&self, name: &Value) -> Kinds {
        match name.as_str() {
            Some("null") => Kinds::NULL,
            Some("boolean") => Kinds::BOOLEAN,
            Some("integer") if self.dialect.draft == Draft::Draft4 => Kinds::PLAIN_INTEGER,
            Some("integer") => Kinds::INTEGER,
            Some("number") => Kinds::NUMBER,
            Some("string") => Kinds::STRING,
            Some("array") => Kinds::ARRAY,
            Some("object") => Kinds::OBJECT,
            _ => Kinds::NONE,
        }
    }

    fn number(&self, name: &str) -> Option<Num> {
        Num::from_json(self.get(name)?.as_number()?).ok()
    }

    fn bound(&mut self, inclusive: &'static str, exclusive: &'static str, keyword: fn(Bound) -> Keyword) {
        if let Some(limit) = self.number(inclusive) {
            // In draft 4 the exclusive keyword is a flag on the other.
            self.add(inclusive, keyword(Bound { limit, exclusive: self.get(exclusive) == Some(&Value::Bool(true)) }));
        }
        if let Some(limit) = self.number(exclusive) {
            self.add(exclusive, keyword(Bound { limit, exclusive: true }));
        }
    }

    fn counts(&mut self, min: (&'static str, fn(usize) -> Keyword), max: (&'static str, fn(usize) -> Keyword)) {
        for ((name, keyword), no_limit) in [(min, 0), (max, usize::MAX)] {
            if let Some(count) = self.get(name).and_then(count).filter(|&count| count != no_limit) {
                self.add(name, keyword(count));
            }
        }
    }

    fn format(&mut self) {
        let Some(name) = self.annotation("format") else { return };
        let asserted = self.config.formats == Formats::Assert || self.dialect.format_assertion;
        let known = match self.catalog.family(self.subject.origin.file) {
            _ if name == PASSWORD.name => Some(&PASSWORD),
            Family::Kubernetes if asserted => kubernetes_format(name),
            family if name == BYTE.name => Some(if asserted && family.is_openapi() { &BASE64 } else { &BYTE }),
            _ if asserted => FORMATS.iter().find(|format| format.name == name),
            _ => return,
        };
        if let Some(format) = known {
            self.add("format", Keyword::Format(format));
        } else if let Some(width) = Width::of_format(name) {
            self.width(width);
        } else if LEFT_OUT.contains(&name) {
            let message = format!("the format {name} needs the `fallback` feature, of exactify and of its runtime");
            let help = "run `cargo add --build exactify --features fallback` and `cargo add exactify-runtime --features fallback`";
            self.catalog.report(&self.place("format"), message, help);
        }
    }

    /// An integer's format bounds the integers, and says nothing of any other value.
    fn width(&mut self, width: &Width) {
        let bound = |limit| Bound { limit: Num::from_i128(limit), exclusive: false };
        let bounds = [Keyword::Minimum(bound(width.min)), Keyword::Maximum(bound(width.max))];
        let kinds = self.stated_kinds().unwrap_or(Kinds::ALL);
        if kinds.meets(Kinds::FRACTION) {
            let graph = &mut *self.nodes.graph;
            let bounds = bounds.map(|keyword| graph.rule(keyword)).to_vec();
            let (condition, then) = (graph.node(Keyword::Types(Kinds::INTEGER)), graph.node_of(bounds));
            self.add("format", Keyword::If { condition, then, otherwise: NodeId::ANYTHING });
        } else if kinds.meets(Kinds::INTEGER) {
            bounds.into_iter().for_each(|keyword| self.add("format", keyword));
        }
    }

    fn members(&mut self) {
        let named =
            self.entries("properties").into_iter().map(|(name, _, at)| (name.clone(), self.node_at(at))).collect();
        let patterns = (self.entries("patternProperties").into_iter())
            .filter_map(|(source, _, at)| Some((self.pattern(source, &at)?, self.node_at(at))))
            .collect();
        let rest = self.subschema("additionalProperties").unwrap_or(NodeId::ANYTHING);
        let mut keywords = ["properties", "patternProperties", "additionalProperties"].into_iter();
        if let Some(name) = keywords.find(|name| self.get(name).is_some()) {
            self.add(name, Keyword::Members(Members { named, patterns, rest }));
        }
        self.single("propertyNames", Keyword::PropertyNames);
    }

    fn items(&mut self) {
        let latest = self.dialect.draft == Draft::Draft2020_12;
        let (tuple, after) = if latest { ("prefixItems", "items") } else { ("items", "additionalItems") };
        if let Some(Value::Array(prefix)) = self.get(tuple) {
            let prefix = self.subschemas(&self.place(tuple), prefix.len());
            let rest = self.subschema(after).unwrap_or(NodeId::ANYTHING);
            self.add(tuple, Keyword::Items { prefix, rest });
        } else {
            self.single("items", |rest| Keyword::Items { prefix: Vec::new(), rest });
        }
        let limit = |name| self.get(name).and_then(count);
        let (min, max) = (limit("minContains").unwrap_or(1), limit("maxContains").unwrap_or(usize::MAX));
        self.single("contains", |schema| Keyword::Contains { schema, min, max, evaluates: latest });
    }

    fn logic(&mut self) {
        self.list("anyOf", Keyword::Any);
        self.list("oneOf", Keyword::One);
        self.single("not", Keyword::Not);
        if let Some(condition) = self.subschema("if") {
            let [then, otherwise] = ["then", "else"].map(|name| self.subschema(name).unwrap_or(NodeId::ANYTHING));
            self.add("if", Keyword::If { condition, then, otherwise });
        }
    }

    /// `dependencies` may hold lists of names and subschemas, and the two vocabularies each have one of these.
    fn dependencies(&mut self) {
        for name in ["dependencies", "dependentRequired", "dependentSchemas"] {
            for (trigger, value, at) in self.entries(name) {
                match names(value) {
                    Some(names) if self.dialect.validation && !names.is_empty() => {
                        self.add(name, Keyword::DependentRequired(trigger.clone(), names));
                    }
                    None if self.dialect.applicator => {
                        let node = self.node_at(at);
                        self.add(name, Keyword::DependentSchema(trigger.clone(), node));
                    }
                    _ => {}
                }
            }
        }
    }

    fn notes(&mut self) -> Notes {
        let is_scalar = |value: &Value| !value.is_object() && !value.is_array();
        let extensions = self.schema.iter().filter(|(name, value)| name.starts_with("x-") && is_scalar(value));
        let cel_rules = self.schema.get(CEL_RULES).and_then(Value::as_array).into_iter().flatten();
        Notes {
            unenforced: cel_rules.filter_map(|entry| Some(entry["rule"].as_str()?.to_owned())).collect(),
            transitions: Vec::new(),
            resource: None,
            keeps_rules: false,
            core_types: Vec::new(),
            is_binary: false,
            title: self.annotation("title").map(str::to_owned),
            description: self.annotation("description").map(str::to_owned),
            default: self.schema.get("default").cloned(),
            deprecated: self.schema.get("deprecated") == Some(&Value::Bool(true)),
            format: self.annotation("format").map(str::to_owned),
            extensions: extensions.map(|(name, value)| (name.clone(), value.clone())).collect(),
            rust_type: self.rust_type(),
        }
    }

    /// Only for a crate that the user has allowed, since the schema would otherwise choose what code runs.
    fn rust_type(&mut self) -> Option<RustType> {
        let extension = self.schema.get("x-rust-type")?;
        let text = |name: &str| Some(extension.get(name)?.as_str()?.to_owned());
        let krate = text("crate").filter(|name| self.config.crates.contains_key(name))?;
        let count = extension.get("parameters").and_then(Value::as_array).map_or(0, Vec::len);
        let parameters = self.subschemas(&self.place("x-rust-type").child("parameters"), count);
        Some(RustType { krate, version: text("version")?, path: text("path")?, parameters })
    }
}
