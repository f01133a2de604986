//! Reads one subschema's keywords by the rules of its draft.
//!
//! The meta-schema has reported any keyword whose value has the wrong type, so such a one is passed over here.

use std::rc::Rc;

use indexmap::IndexSet;
use serde_json::{Map, Value};

use super::meta::Dialect;
use super::{Loader, Scope};
use crate::pattern::Pattern;
use crate::schema::{
    Bound, FORMATS, Keyword, Kinds, LEFT_OUT, Members, NodeId, Notes, Num, Origin, Rule, RuleId, RustType,
};
use crate::{Draft, Formats};

/// The longest pattern, in bytes.
const MAX_PATTERN: usize = 100_000;

struct Reader<'r, 'a> {
    loader: &'r mut Loader<'a>,
    node: NodeId,
    origin: &'r Origin,
    scope: &'r Scope,
    schema: &'r Map<String, Value>,
    dialect: Dialect,
}

impl Loader<'_> {
    pub(super) fn read_node(&mut self, node: NodeId, origin: &Origin, scope: &Scope) {
        let file = self.value_of(origin.file);
        let (value, empty) = (file.pointer(&origin.pointer), Map::new());
        let schema = value.and_then(Value::as_object).unwrap_or(&empty);
        let dialect = self.resource_of(origin).dialect;
        let mut reader = Reader { loader: self, node, origin, scope, schema, dialect };
        if value == Some(&Value::Bool(false)) {
            reader.add("false", Keyword::Types(Kinds::NONE));
        }
        reader.read();
    }
}

fn count(value: &Value) -> Option<usize> {
    // A count past `usize` saturates, which means the same for any document.
    value.as_u64().map(|count| usize::try_from(count).unwrap_or(usize::MAX)).or_else(|| Some(value.as_f64()? as usize))
}

fn names(value: &Value) -> Option<Vec<String>> {
    let names: IndexSet<&str> = value.as_array()?.iter().filter_map(Value::as_str).collect();
    Some(names.into_iter().map(str::to_owned).collect())
}

impl<'r> Reader<'r, '_> {
    fn read(&mut self) {
        self.loader.graph.nodes[self.node.0].notes = self.notes();
        let draft = self.dialect.draft;
        self.reference("$ref");
        match draft {
            Draft::Draft2020_12 => self.reference("$dynamicRef"),
            Draft::Draft2019_09 => self.reference("$recursiveRef"),
            _ if self.schema.contains_key("$ref") => return,
            _ => {}
        }
        // Fields come in the order written, so a base under `allOf` may come before or after `properties`.
        let position = |keyword: &str| self.schema.keys().position(|key| key == keyword);
        let bases_first = position("allOf") < position("properties");
        if self.dialect.applicator && bases_first {
            self.list("allOf", Keyword::All);
        }
        if self.dialect.validation {
            self.assertions();
        }
        if self.dialect.applicator {
            self.members();
            self.items();
            if !bases_first {
                self.list("allOf", Keyword::All);
            }
            self.logic();
        }
        self.dependencies();
        self.format();
        if self.dialect.unevaluated && draft >= Draft::Draft2019_09 {
            self.single("unevaluatedProperties", |rest| Keyword::UnevaluatedProperties { covers: Vec::new(), rest });
            self.single("unevaluatedItems", |rest| Keyword::UnevaluatedItems { covers: Vec::new(), rest });
        }
    }

    fn add(&mut self, name: &'static str, keyword: Keyword) {
        let graph = &mut self.loader.graph;
        graph.nodes[self.node.0].rules.push(RuleId(graph.rules.len()));
        graph.rules.push(Rule { keyword: Rc::new(keyword), source: Some((self.node, name)) });
    }

    fn get(&self, name: &str) -> Option<&'r Value> {
        self.schema.get(name)
    }

    fn text(&self, name: &str) -> Option<&'r str> {
        self.get(name)?.as_str()
    }

    fn since(&self, draft: Draft, name: &str) -> Option<&'r Value> {
        self.get(name).filter(|_| self.dialect.draft >= draft)
    }

    fn subschema(&mut self, name: &str) -> Option<NodeId> {
        self.get(name).map(|_| self.loader.node_at(self.origin.child(name), self.scope))
    }

    fn subschemas(&mut self, at: &Origin, count: usize) -> Vec<NodeId> {
        (0..count).map(|index| self.loader.node_at(at.child(index), self.scope)).collect()
    }

    fn single(&mut self, name: &'static str, keyword: impl FnOnce(NodeId) -> Keyword) {
        if let Some(node) = self.subschema(name) {
            self.add(name, keyword(node));
        }
    }

    fn list(&mut self, name: &'static str, keyword: fn(Vec<NodeId>) -> Keyword) {
        if let Some(Value::Array(list)) = self.get(name) {
            let nodes = self.subschemas(&self.origin.child(name), list.len());
            self.add(name, keyword(nodes));
        }
    }

    fn entries(&self, name: &str) -> impl Iterator<Item = (&'r String, &'r Value, Origin)> + use<'r> {
        let at = self.origin.child(name);
        self.get(name)
            .and_then(Value::as_object)
            .into_iter()
            .flatten()
            .map(move |(key, value)| (key, value, at.child(key)))
    }

    fn reference(&mut self, name: &'static str) {
        if let Some(target) =
            self.text(name).and_then(|reference| self.loader.follow(self.origin, name, reference, self.scope))
        {
            self.add(name, Keyword::All(vec![target]));
        }
    }

    fn pattern(&mut self, source: &str, at: &Origin) -> Option<Pattern> {
        if let Some(pattern) = self.loader.patterns.get(source) {
            return Some(pattern.clone());
        }
        let compiled = match source.len() {
            ..=MAX_PATTERN => Pattern::new(source).map_err(|error| error.to_string()),
            _ => Err(format!("it is longer than the limit of {MAX_PATTERN} bytes")),
        };
        let help = "patterns are ECMA-262 regular expressions, as in JavaScript but with no flags";
        let pattern =
            compiled.map_err(|cause| self.loader.report(at, format_args!("bad pattern: {cause}"), help)).ok()?;
        self.loader.patterns.insert(source.to_owned(), pattern.clone());
        Some(pattern)
    }

    fn assertions(&mut self) {
        if let Some(types) = self.get("type") {
            let names = types.as_array().map_or(std::slice::from_ref(types), Vec::as_slice);
            let kinds = names.iter().fold(Kinds::NONE, |kinds, name| kinds | self.kinds_named(name));
            self.loader.graph.has_draft4_integer |= kinds.and(Kinds::INTEGER) == Kinds::PLAIN_INTEGER;
            self.add("type", Keyword::Types(kinds));
        }
        if let Some(Value::Array(values)) = self.get("enum") {
            self.add("enum", Keyword::Values(values.clone()));
        }
        if let Some(value) = self.since(Draft::Draft6, "const") {
            self.add("const", Keyword::Values(vec![value.clone()]));
        }
        self.bound("minimum", "exclusiveMinimum", Keyword::Minimum);
        self.bound("maximum", "exclusiveMaximum", Keyword::Maximum);
        if let Some(divisor) = self.number("multipleOf") {
            self.add("multipleOf", Keyword::MultipleOf(divisor));
        }
        self.counts(("minLength", Keyword::MinLength), ("maxLength", Keyword::MaxLength));
        if let Some(pattern) =
            self.text("pattern").and_then(|source| self.pattern(source, &self.origin.child("pattern")))
        {
            self.add("pattern", Keyword::Pattern(pattern));
        }
        self.counts(("minItems", Keyword::MinItems), ("maxItems", Keyword::MaxItems));
        if self.get("uniqueItems") == Some(&Value::Bool(true)) {
            self.add("uniqueItems", Keyword::UniqueItems);
        }
        self.counts(("minProperties", Keyword::MinProperties), ("maxProperties", Keyword::MaxProperties));
        if let Some(names) = self.get("required").and_then(names).filter(|names| !names.is_empty()) {
            self.add("required", Keyword::Required(names));
        }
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
        let asserted = self.loader.config.formats == Formats::Assert || self.dialect.format_assertion;
        let Some(name) = self.text("format").filter(|_| asserted) else { return };
        if let Some(format) = FORMATS.iter().find(|format| format.name == name) {
            self.add("format", Keyword::Format(format));
        } else if LEFT_OUT.contains(&name) {
            let message = format!("the format {name} needs the `fallback` feature, of exactify and of its runtime");
            let help = "run `cargo add --build exactify --features fallback` and `cargo add exactify-runtime --features fallback`";
            self.loader.report(&self.origin.child("format"), message, help);
        }
    }

    fn members(&mut self) {
        let named = self
            .entries("properties")
            .map(|(name, _, at)| (name.clone(), self.loader.node_at(at, self.scope)))
            .collect();
        let patterns = (self.entries("patternProperties"))
            .filter_map(|(source, _, at)| Some((self.pattern(source, &at)?, self.loader.node_at(at, self.scope))))
            .collect();
        let rest = self.subschema("additionalProperties").unwrap_or(NodeId::ANYTHING);
        let mut keywords = ["properties", "patternProperties", "additionalProperties"].into_iter();
        if let Some(name) = keywords.find(|name| self.schema.contains_key(*name)) {
            self.add(name, Keyword::Members(Members { named, patterns, rest }));
        }
        if self.dialect.draft >= Draft::Draft6 {
            self.single("propertyNames", Keyword::PropertyNames);
        }
    }

    fn items(&mut self) {
        let latest = self.dialect.draft == Draft::Draft2020_12;
        let (tuple, after) = if latest { ("prefixItems", "items") } else { ("items", "additionalItems") };
        if let Some(Value::Array(prefix)) = self.get(tuple) {
            let prefix = self.subschemas(&self.origin.child(tuple), prefix.len());
            let rest = self.subschema(after).unwrap_or(NodeId::ANYTHING);
            self.add(tuple, Keyword::Items { prefix, rest });
        } else {
            self.single("items", |rest| Keyword::Items { prefix: Vec::new(), rest });
        }
        if self.dialect.draft >= Draft::Draft6 {
            let limit =
                |name| self.since(Draft::Draft2019_09, name).filter(|_| self.dialect.validation).and_then(count);
            let (min, max) = (limit("minContains").unwrap_or(1), limit("maxContains").unwrap_or(usize::MAX));
            self.single("contains", |schema| Keyword::Contains { schema, min, max, evaluates: latest });
        }
    }

    fn logic(&mut self) {
        self.list("anyOf", Keyword::Any);
        self.list("oneOf", Keyword::One);
        self.single("not", Keyword::Not);
        if let Some(condition) = self.since(Draft::Draft7, "if").and_then(|_| self.subschema("if")) {
            let [then, otherwise] = ["then", "else"].map(|name| self.subschema(name).unwrap_or(NodeId::ANYTHING));
            self.add("if", Keyword::If { condition, then, otherwise });
        }
    }

    /// Later drafts split `dependencies` in two, and ask validators to go on honouring it.
    fn dependencies(&mut self) {
        let split = self.dialect.draft >= Draft::Draft2019_09;
        for name in ["dependencies", "dependentRequired", "dependentSchemas"] {
            for (trigger, value, at) in self.entries(name).filter(|_| split || name == "dependencies") {
                match names(value) {
                    Some(names) if self.dialect.validation && !names.is_empty() => {
                        self.add(name, Keyword::DependentRequired(trigger.clone(), names));
                    }
                    None if self.dialect.applicator => {
                        let node = self.loader.node_at(at, self.scope);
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
        Notes {
            title: self.text("title").map(str::to_owned),
            description: self.text("description").map(str::to_owned),
            default: self.get("default").cloned(),
            deprecated: self.get("deprecated") == Some(&Value::Bool(true)),
            format: self.text("format").map(str::to_owned),
            extensions: extensions.map(|(name, value)| (name.clone(), value.clone())).collect(),
            rust_type: self.rust_type(),
        }
    }

    /// Only for a crate that the user has allowed, since the schema would otherwise choose what code runs.
    fn rust_type(&mut self) -> Option<RustType> {
        let extension = self.get("x-rust-type")?;
        let text = |name: &str| Some(extension.get(name)?.as_str()?.to_owned());
        let krate = text("crate").filter(|name| self.loader.config.crates.contains_key(name))?;
        let count = extension.get("parameters").and_then(Value::as_array).map_or(0, Vec::len);
        let parameters = self.subschemas(&self.origin.child("x-rust-type").child("parameters"), count);
        Some(RustType { krate, version: text("version")?, path: text("path")?, parameters })
    }
}
