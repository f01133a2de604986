//! Makes one type of the anonymous subschemas that are equal. It runs after naming, so each place keeps its name.

use std::collections::HashMap;

use serde_json::Value;

use super::defaults::{stated_default, stated_tag};
use super::model::{CasePayload, Choice, Content, Field, Form, NamePriority, Payload, Plan, Shape, TypeId};
use crate::schema::{Alike, FileId, Keyword, NodeId};

/// All that a program can tell of a type, but its name and its docs.
#[derive(PartialEq, Eq, Hash)]
struct Key<'a> {
    /// Absent for a type that is spelled out wherever it is used.
    file: Option<FileId>,
    /// With each part replaced by the first that equals it, and without the subschemas that document it.
    shape: Shape,
    checks: Vec<Keyword>,
    notes: Vec<Note>,
    derives: &'a [String],
    attributes: &'a [String],
}

/// What a subschema says of a type or of a member, besides its rules, that changes the code.
#[derive(PartialEq, Eq, Hash)]
enum Note {
    Deprecated(bool),
    /// A default, a tag or a constant. As text it shows the order of members and the sign of zero, which `==` does not.
    Value(Option<String>),
}

fn spelled(value: Option<&Value>) -> Note {
    Note::Value(value.map(Value::to_string))
}

struct Sharing<'a> {
    plan: &'a Plan,
    alike: Alike,
    first_equal: HashMap<TypeId, TypeId>,
    by_key: HashMap<Key<'a>, TypeId>,
}

/// Of equal types, the first that a root leads to stays.
pub(super) fn share_equal_types(plan: &mut Plan) {
    let mut sharing = Sharing { plan, alike: Alike::default(), first_equal: HashMap::new(), by_key: HashMap::new() };
    let named = plan.modules.iter().flat_map(|module| &module.types).filter(|&&id| !is_other_name(plan, id));
    let pairs: Vec<(TypeId, TypeId)> = named.map(|&id| (id, sharing.first_equal(id))).collect();
    for (id, first) in pairs {
        if id != first {
            plan.types[id.0].same_as = Some(first);
        }
    }
}

fn is_other_name(plan: &Plan, id: TypeId) -> bool {
    plan.underlying(id) != id
}

impl<'a> Sharing<'a> {
    fn first_equal(&mut self, id: TypeId) -> TypeId {
        let id = self.plan.underlying(id);
        let ty = &self.plan[id];
        if ty.priority != NamePriority::Derived || ty.form == Form::Newtype || ty.is_shared {
            return id;
        }
        if let Some(&first) = self.first_equal.get(&id) {
            return first;
        }
        // A part that leads back to the type finds it equal to no other.
        self.first_equal.insert(id, id);
        let mut notes = Vec::new();
        if ty.form == Form::Declared {
            notes.push(spelled(stated_default(&self.plan.graph, ty.documented_by)));
            notes.push(self.deprecation(ty.documented_by));
        }
        let key = Key {
            file: if ty.form == Form::Inline { None } else { Some(ty.file) },
            shape: self.placeless(ty.shape.clone(), &mut notes),
            checks: self.alike.keywords(&self.plan.graph, &ty.checks),
            notes,
            derives: &ty.derives,
            attributes: &ty.attributes,
        };
        let first = *self.by_key.entry(key).or_insert(id);
        self.first_equal.insert(id, first);
        first
    }

    fn replace(&mut self, id: &mut TypeId) {
        *id = self.first_equal(*id);
    }

    /// `shape` with nothing left of its place. What its subschemas say goes into `notes`.
    fn placeless(&mut self, mut shape: Shape, notes: &mut Vec<Note>) -> Shape {
        match &mut shape {
            Shape::List { item: id, .. } | Shape::Map(id) | Shape::Nullable(id) | Shape::Refined(id) => {
                self.replace(id)
            }
            Shape::Custom { parameters, .. } => parameters.iter_mut().for_each(|id| self.replace(id)),
            Shape::Enum(choices) => self.choices(choices, notes),
            Shape::OpenEnum(open) => {
                self.choices(&mut open.choices, notes);
                self.replace(&mut open.other);
            }
            Shape::Struct(record) => {
                self.fields(&mut record.fields, notes);
                record.rest.iter_mut().filter_map(|rest| rest.value.as_mut()).for_each(|id| self.replace(id));
            }
            Shape::Tuple(tuple) => {
                self.fields(&mut tuple.fields, notes);
                tuple.rest.iter_mut().for_each(|id| self.replace(id));
            }
            Shape::Cases(cases) => {
                for case in &mut cases.cases {
                    self.fields(&mut case.fields, notes);
                    if let CasePayload::Member(id) | CasePayload::Struct(id) = &mut case.payload {
                        self.replace(id);
                    }
                }
            }
            Shape::Union(union) => {
                for variant in &mut union.variants {
                    notes.push(self.deprecation(variant.node.take()));
                    match &mut variant.payload {
                        Payload::Value(id) | Payload::Member(_, id) => self.replace(id),
                        Payload::Constant(value) => notes.push(spelled(Some(value))),
                        Payload::Other(_) => {}
                    }
                }
            }
            Shape::Any | Shape::Never | Shape::Null | Shape::Bool => {}
            Shape::Text { .. } | Shape::Integer { .. } | Shape::Number { .. } => {}
        }
        shape
    }

    fn deprecation(&self, node: Option<NodeId>) -> Note {
        Note::Deprecated(node.is_some_and(|node| self.plan.graph[node].notes.deprecated))
    }

    fn choices(&self, choices: &mut [Choice], notes: &mut Vec<Note>) {
        for choice in choices {
            choice.label = None;
            notes.push(spelled(Some(&choice.value)));
            notes.push(self.deprecation(choice.node.take()));
        }
    }

    fn fields(&mut self, fields: &mut [Field], notes: &mut Vec<Note>) {
        let (plan, graph) = (self.plan, &self.plan.graph);
        for field in fields {
            let node = field.node.take();
            notes.push(self.deprecation(node));
            if let Content::Constant(value) = &field.content {
                notes.push(spelled(Some(value)));
            }
            if let Content::Required(id) | Content::Optional(id, _) | Content::Cases(id) = &mut field.content {
                notes.push(spelled(stated_default(graph, node.into_iter().chain(plan[*id].documented_by))));
                notes.push(spelled(stated_tag(graph, &plan[*id].rules)));
                self.replace(id);
            }
        }
    }
}
