//! Writes a part of the graph back out as a 2020-12 schema that accepts the same values.
//!
//! What 2020-12 cannot say is draft 4's refusal of `1.0` as an integer, that items differ in some of their members, and
//! a CEL rule.

use serde_json::{Map, Value, json};

use super::{Graph, Keyword, Kinds, NodeId, RuleId, UNIQUE_BY};

pub(crate) struct Writer<'a> {
    pub graph: &'a Graph,
    /// What stands for a subschema that is not written in place. It has to cut every cycle.
    pub reference: &'a mut dyn FnMut(NodeId) -> Option<Value>,
}

/// Keywords that affect one another, so that two rules cannot share an object if both use the same group.
const GROUPS: [&[&str]; 4] = [
    &["properties", "patternProperties", "additionalProperties"],
    &["prefixItems", "items"],
    &["contains", "minContains", "maxContains"],
    &["if", "then", "else"],
];

impl Writer<'_> {
    pub fn node(&mut self, node: NodeId) -> Value {
        let subschema = &self.graph[node];
        let mut schema = Map::new();
        let notes = [("title", &subschema.notes.title), ("description", &subschema.notes.description)];
        schema.extend(
            notes.into_iter().filter_map(|(keyword, text)| Some((keyword.to_owned(), text.as_deref()?.into()))),
        );
        schema.extend(
            subschema
                .notes
                .default
                .clone()
                .filter(|value| self.graph.accepts(node, value))
                .map(|value| ("default".to_owned(), value)),
        );
        schema.extend(subschema.notes.deprecated.then(|| ("deprecated".to_owned(), true.into())));
        let parts = subschema.rules.iter().map(|&rule| self.rule(rule)).collect();
        merged(schema, parts)
    }

    /// Rules from several subschemas.
    pub fn rules(&mut self, rules: &[RuleId]) -> Value {
        let parts = rules.iter().map(|&rule| match (&self.graph[rule], self.graph.rules[rule.0].source) {
            // What counts as evaluated depends on the keyword's own neighbours.
            (Keyword::UnevaluatedItems { .. } | Keyword::UnevaluatedProperties { .. }, Some((node, _))) => {
                json!({ "allOf": [self.sub(node)] })
            }
            _ => self.rule(rule),
        });
        merged(Map::new(), parts.collect())
    }

    fn sub(&mut self, node: NodeId) -> Value {
        (self.reference)(node).unwrap_or_else(|| self.node(node))
    }

    fn subs(&mut self, nodes: &[NodeId]) -> Value {
        nodes.iter().map(|&node| self.sub(node)).collect()
    }

    fn rule(&mut self, rule: RuleId) -> Value {
        let graph = self.graph;
        let mut schema = match &graph[rule] {
            Keyword::Types(kinds) => types(*kinds),
            Keyword::Values(values) if values.len() == 1 => json!({ "const": values[0] }),
            Keyword::Values(values) => json!({ "enum": values }),
            Keyword::Minimum(bound) => {
                json!({ if bound.exclusive { "exclusiveMinimum" } else { "minimum" }: bound.limit.to_json() })
            }
            Keyword::Maximum(bound) => {
                json!({ if bound.exclusive { "exclusiveMaximum" } else { "maximum" }: bound.limit.to_json() })
            }
            Keyword::MultipleOf(divisor) => json!({ "multipleOf": divisor.to_json() }),
            Keyword::MinLength(min) => json!({ "minLength": min }),
            Keyword::MaxLength(max) => json!({ "maxLength": max }),
            Keyword::Pattern(pattern) => json!({ "pattern": pattern.source() }),
            Keyword::Format(format) => json!({ "format": format.name }),
            Keyword::Items { prefix, rest } => {
                json!({ "prefixItems": (!prefix.is_empty()).then(|| self.subs(prefix)), "items": self.stated(*rest) })
            }
            Keyword::MinItems(min) => json!({ "minItems": min }),
            Keyword::MaxItems(max) => json!({ "maxItems": max }),
            Keyword::UniqueItems => json!({ "uniqueItems": true }),
            Keyword::UniqueBy(keys) => json!({ UNIQUE_BY: Map::from_iter(keys.iter().cloned()) }),
            &Keyword::Contains { schema, min, max, evaluates } => {
                let (min, max) = (Some(min).filter(|&min| min != 1), Some(max).filter(|&max| max != usize::MAX));
                let contains =
                    without_nulls(json!({ "contains": self.sub(schema), "minContains": min, "maxContains": max }));
                // Under `not`, it leaves no annotations for `unevaluatedItems`.
                let is_watched = !evaluates
                    && graph.rules.iter().any(|rule| matches!(*rule.keyword, Keyword::UnevaluatedItems { .. }));
                if is_watched { json!({ "not": { "not": contains } }) } else { contains }
            }
            Keyword::UnevaluatedItems { rest, .. } => json!({ "unevaluatedItems": self.sub(*rest) }),
            Keyword::Members(members) => {
                let named: Map<_, _> =
                    members.named.iter().map(|(name, &node)| (name.clone(), self.sub(node))).collect();
                let matching: Map<_, _> =
                    members.patterns.iter().map(|(name, node)| (name.source().to_owned(), self.sub(*node))).collect();
                let [named, matching] = [named, matching].map(|map| Some(map).filter(|map| !map.is_empty()));
                json!({ "properties": named, "patternProperties": matching, "additionalProperties": self.stated(members.rest) })
            }
            Keyword::Required(names) => json!({ "required": names }),
            Keyword::MinProperties(min) => json!({ "minProperties": min }),
            Keyword::MaxProperties(max) => json!({ "maxProperties": max }),
            Keyword::PropertyNames(node) => json!({ "propertyNames": self.sub(*node) }),
            Keyword::DependentRequired(trigger, names) => json!({ "dependentRequired": { trigger: names } }),
            Keyword::DependentSchema(trigger, node) => json!({ "dependentSchemas": { trigger: self.sub(*node) } }),
            Keyword::UnevaluatedProperties { rest, .. } => json!({ "unevaluatedProperties": self.sub(*rest) }),
            Keyword::Cel(_) => json!({}),
            Keyword::All(nodes) if nodes.is_empty() => json!({}),
            Keyword::All(nodes) => json!({ "allOf": self.subs(nodes) }),
            Keyword::Any(nodes) => json!({ "anyOf": self.subs(nodes) }),
            Keyword::One(nodes) => json!({ "oneOf": self.subs(nodes) }),
            Keyword::Not(node) => json!({ "not": self.sub(*node) }),
            &Keyword::If { condition, then, otherwise } => {
                json!({ "if": self.sub(condition), "then": self.stated(then), "else": self.stated(otherwise) })
            }
        };
        if !matches!(graph[rule], Keyword::Values(_)) {
            schema = without_nulls(schema);
        }
        schema
    }

    /// The subschema, unless the keyword was left out.
    fn stated(&mut self, node: NodeId) -> Option<Value> {
        (node != NodeId::ANYTHING).then(|| self.sub(node))
    }
}

fn without_nulls(mut schema: Value) -> Value {
    schema.as_object_mut().into_iter().for_each(|keywords| keywords.retain(|_, value| !value.is_null()));
    schema
}

fn types(kinds: Kinds) -> Value {
    let numbers = match (kinds.meets(Kinds::FRACTION), kinds.meets(Kinds::PLAIN_INTEGER)) {
        (true, _) => Kinds::NUMBER,
        (false, true) => Kinds::INTEGER,
        (false, false) => Kinds::NONE,
    };
    let names: Vec<&str> = (kinds.without(Kinds::NUMBER) | numbers).parts().into_iter().map(|(_, name)| name).collect();
    let not_whole =
        (numbers == Kinds::NUMBER && !kinds.meets(Kinds::PLAIN_INTEGER)).then(|| json!({ "type": "integer" }));
    match names[..] {
        [] => json!({ "not": true }),
        [name] => json!({ "type": name, "not": not_whole }),
        _ => json!({ "type": names, "not": not_whole }),
    }
}

fn merged(mut schema: Map<String, Value>, parts: Vec<Value>) -> Value {
    let mut all = Vec::new();
    for part in parts {
        let Value::Object(mut part) = part else { continue };
        all.extend(part.shift_remove("allOf").into_iter().filter_map(|list| list.as_array().cloned()).flatten());
        let group = |keyword: &str| GROUPS.into_iter().find(|group| group.contains(&keyword)).unwrap_or_default();
        if part.keys().any(|keyword| {
            schema.contains_key(keyword) || group(keyword).iter().any(|other| schema.contains_key(*other))
        }) {
            all.push(part.into());
        } else {
            schema.extend(part);
        }
    }
    match &all[..] {
        [] if schema.is_empty() => return true.into(),
        [] if schema.len() == 1 && schema.get("not") == Some(&true.into()) => return false.into(),
        [] => {}
        [only] if schema.is_empty() => return only.clone(),
        _ => drop(schema.insert("allOf".to_owned(), all.into())),
    }
    schema.into()
}
