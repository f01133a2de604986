//! The peer: a plain struct with serde's derives for each object, and an enum for each list of strings.
//!
//! It checks nothing and has no builders. A union is a `Value`, so only the objects in it cost anything.

use std::collections::HashMap;
use std::fmt::Write;

use serde_json::{Map, Value};

/// The standard ones are those that every generated type has too.
const DERIVES: &str = "#[derive(Debug, Clone, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]";
const ANY: &str = "serde_json::Value";

pub struct Baseline<'a> {
    document: &'a Value,
    pub code: String,
    /// The type of each subschema so far, by its address in memory.
    types: HashMap<*const Value, String>,
}

impl<'a> Baseline<'a> {
    /// The types of a JSON Schema, of an OpenAPI description's schemas and bodies, or of a CRD's versions.
    pub fn of(document: &'a Value) -> Self {
        let mut baseline = Self { document, code: String::new(), types: HashMap::new() };
        baseline.type_of(document);
        for pointer in ["/definitions", "/$defs", "/components/schemas"] {
            for definition in document.pointer(pointer).into_iter().flat_map(parts) {
                baseline.type_of(definition);
            }
        }
        for version in document.pointer("/spec/versions").into_iter().flat_map(parts) {
            baseline.type_of(&version["schema"]["openAPIV3Schema"]);
        }
        for pointer in ["/paths", "/webhooks", "/components/responses", "/components/requestBodies"] {
            document.pointer(pointer).into_iter().for_each(|part| baseline.add_bodies(part));
        }
        baseline
    }

    fn add_bodies(&mut self, part: &'a Value) {
        match part.get("content").filter(|content| parts(content).any(|media| media.get("schema").is_some())) {
            Some(content) => parts(content).for_each(|media| drop(self.type_of(&media["schema"]))),
            None => parts(part).for_each(|inner| self.add_bodies(inner)),
        }
    }

    pub fn type_of(&mut self, schema: &'a Value) -> String {
        if let Some(known) = self.types.get(&std::ptr::from_ref(schema)) {
            return known.clone();
        }
        let name = format!("Type{}", self.types.len());
        let is_struct = schema["properties"].is_object();
        self.types.insert(schema, if is_struct { name.clone() } else { ANY.to_owned() });
        for branch in ["allOf", "anyOf", "oneOf"].into_iter().flat_map(|keyword| parts(&schema[keyword])) {
            self.type_of(branch);
        }
        let target = schema["$ref"].as_str().and_then(|target| self.document.pointer(target.strip_prefix('#')?));
        let strings: Vec<&str> = parts(&schema["enum"]).filter_map(Value::as_str).collect();
        let ty = match (target, schema["properties"].as_object(), schema["type"].as_str()) {
            (Some(target), ..) => format!("Box<{}>", self.type_of(target)),
            (_, Some(members), _) => self.add_struct(name, members, &schema["required"]),
            _ if !strings.is_empty() => self.add_enum(name, &strings),
            (_, _, Some("string")) => "String".to_owned(),
            (_, _, Some("integer")) => "i64".to_owned(),
            (_, _, Some("number")) => "serde_json::Number".to_owned(),
            (_, _, Some("boolean")) => "bool".to_owned(),
            (_, _, Some("array")) => format!("Vec<{}>", self.type_of(&schema["items"])),
            (_, _, Some("object")) => {
                format!("std::collections::BTreeMap<String, {}>", self.type_of(&schema["additionalProperties"]))
            }
            _ => ANY.to_owned(),
        };
        self.types.insert(schema, ty.clone());
        ty
    }

    fn add_struct(&mut self, name: String, members: &'a Map<String, Value>, required: &Value) -> String {
        let mut fields = String::new();
        for (index, (key, member)) in members.iter().enumerate() {
            let ty = self.type_of(member);
            let _ = if parts(required).any(|name| name == key) {
                writeln!(fields, "#[serde(rename = {key:?})] pub field{index}: {ty},")
            } else {
                let skip = r#"skip_serializing_if = "Option::is_none""#;
                writeln!(fields, "#[serde(rename = {key:?}, {skip})] pub field{index}: Option<{ty}>,")
            };
        }
        let _ = writeln!(self.code, "{DERIVES}\npub struct {name} {{\n{fields}}}");
        name
    }

    fn add_enum(&mut self, name: String, strings: &[&str]) -> String {
        let variants =
            strings.iter().enumerate().map(|(index, text)| format!("#[serde(rename = {text:?})] V{index},\n"));
        let _ = writeln!(self.code, "{DERIVES}\npub enum {name} {{\n{}}}", variants.collect::<String>());
        name
    }
}

/// The items of an array, or the members' values of an object.
fn parts(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten().chain(value.as_object().into_iter().flat_map(Map::values))
}
