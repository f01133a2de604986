//! Writes a description in one of the many ways that say the same.

use exactify::harness::shuffle_keys;
use fastrand::Rng;
use serde_json::{Map, Value, json};

use super::model::{Description, Discriminator, Id, Member, Presence, ROOT, Type};

struct Writer<'w> {
    description: &'w Description,
    rng: &'w mut Rng,
    is_3_1: bool,
}

/// The file, and the pointer of its root schema.
pub fn write(description: &Description, rng: &mut Rng) -> (Value, String) {
    let mut writer = Writer { description, is_3_1: rng.bool(), rng };
    let named = description.schemas.iter().enumerate().filter_map(|(id, schema)| Some((schema.name.clone()?, id)));
    let schemas: Map<String, Value> = named.map(|(name, id)| (name, writer.schema(id))).collect();
    let version = if writer.is_3_1 { "3.1.1" } else { "3.0.4" };
    let pointer = format!("/components/schemas/{}", writer.name(ROOT));
    let mut file = json!({ "openapi": version, "components": { "schemas": schemas } });
    shuffle_keys(&mut file, rng);
    (file, pointer)
}

impl Writer<'_> {
    fn name(&self, id: Id) -> &str {
        self.description.schemas[id].name.as_deref().unwrap_or_default()
    }

    fn address(&mut self, id: Id) -> String {
        let by_anchor = self.is_3_1 && self.rng.bool();
        format!("#{}{}", if by_anchor { "" } else { "/components/schemas/" }, self.name(id))
    }

    fn reference_or_schema(&mut self, id: Id) -> Value {
        match self.description.schemas[id].name {
            Some(_) => json!({ "$ref": self.address(id) }),
            None => self.schema(id),
        }
    }

    fn schema(&mut self, id: Id) -> Value {
        let schema = &self.description.schemas[id];
        let required = schema.members.iter().filter(|it| it.presence != Presence::Optional).map(|it| &it.name);
        let members: Map<String, Value> = schema.members.iter().map(|it| (it.name.clone(), self.member(it))).collect();
        let mut own = json!({ "type": "object" });
        if !members.is_empty() {
            (own["properties"], own["required"]) = (members.into(), json!(Vec::from_iter(required)));
        }
        if !schema.branches.is_empty() {
            let branches = schema.branches.iter().map(|&branch| self.reference_or_schema(branch));
            own[if schema.is_exclusive { "oneOf" } else { "anyOf" }] = branches.collect();
        }
        if let Some(excluded) = schema.not {
            own["not"] = self.reference_or_schema(excluded);
        }

        let mut parts = Vec::from_iter(schema.base.map(|base| self.reference_or_schema(base)));
        let mut whole = own;
        if self.rng.bool() {
            parts.push(std::mem::replace(&mut whole, json!({})));
        }
        if let Some(discriminator) = &schema.discriminator {
            let inline = parts.last_mut().filter(|part| part.get("$ref").is_none() && self.rng.bool());
            inline.unwrap_or(&mut whole)["discriminator"] = self.discriminator(discriminator);
        }
        if !parts.is_empty() {
            self.rng.shuffle(&mut parts);
            whole["allOf"] = parts.into();
        }
        if let Some(value) = &schema.own_value {
            whole["x-ms-discriminator-value"] = json!(value);
        }
        if let (Some(name), true) = (&schema.name, self.is_3_1) {
            whole["$anchor"] = json!(name);
        }
        whole
    }

    fn discriminator(&mut self, Discriminator { tag, mapping }: &Discriminator) -> Value {
        let mut entries = Map::new();
        for (key, id) in mapping {
            let target = if self.rng.bool() { self.name(*id).to_owned() } else { self.address(*id) };
            entries.insert(key.as_str().map_or_else(|| key.to_string(), str::to_owned), target.into());
        }
        json!({ "propertyName": tag, "mapping": entries })
    }

    fn member(&mut self, member: &Member) -> Value {
        let name = match member.ty {
            Type::String => "string",
            Type::Integer => "integer",
            Type::Boolean => "boolean",
        };
        let mut schema = json!({ "type": name });
        match &member.constant {
            Some(constant) if self.is_3_1 && self.rng.bool() => schema["const"] = constant.clone(),
            Some(constant) => schema["enum"] = json!([constant]),
            None => {}
        }
        if member.is_nullable && self.is_3_1 {
            schema = json!({ "anyOf": [schema, { "type": "null" }] });
        } else if member.is_nullable {
            schema = if self.rng.bool() { schema } else { json!({ "allOf": [schema] }) };
            schema["nullable"] = json!(true);
        }
        match member.presence {
            Presence::ReadOnly => schema["readOnly"] = json!(true),
            Presence::WriteOnly => schema["writeOnly"] = json!(true),
            Presence::Optional | Presence::Required => {}
        }
        schema
    }
}
