//! Judges a document as `docs/openapi.md` says: it reads the tag, and goes to the schema that the tag names.

use serde_json::Value;

use super::model::{Description, Discriminator, Id, Member, Presence, Type};

/// The ways to read `required`: as written, in a response, in a request, and sparing both kinds of member.
const READINGS: [&[Presence]; 4] = [
    &[Presence::Required, Presence::ReadOnly, Presence::WriteOnly],
    &[Presence::Required, Presence::ReadOnly],
    &[Presence::Required, Presence::WriteOnly],
    &[Presence::Required],
];

pub fn accepts(description: &Description, id: Id, document: &Value) -> bool {
    READINGS.into_iter().any(|required| Judge { description, document, required }.accepts(id))
}

#[derive(Clone, Copy)]
struct Judge<'a> {
    description: &'a Description,
    document: &'a Value,
    required: &'a [Presence],
}

impl Judge<'_> {
    fn accepts(self, id: Id) -> bool {
        let schema = &self.description.schemas[id];
        let Some(discriminator) = schema.discriminator.as_ref().filter(|it| !self.document[it.tag].is_null()) else {
            return self.fits(id) && self.has_branch(id, &schema.branches);
        };
        if !schema.branches.is_empty() {
            let mut selected = schema.branches.clone();
            selected.retain(|&branch| self.leads_to(discriminator, branch));
            return self.fits(id) && self.has_branch(id, &selected);
        }
        let mut family: Vec<Id> = self.description.family(id).collect();
        if family.len() > 1 {
            family.retain(|&child| self.names(discriminator, child));
        }
        family.into_iter().any(|child| match &self.description.schemas[child].discriminator {
            Some(inner) if inner.tag != discriminator.tag => self.accepts(child),
            _ => self.fits(child),
        })
    }

    /// Whether the union at `id`, if it is one, holds with only `branches` to choose from.
    fn has_branch(self, id: Id, branches: &[Id]) -> bool {
        let schema = &self.description.schemas[id];
        let fitting = branches.iter().filter(|&&branch| self.accepts(branch)).count();
        schema.branches.is_empty() || fitting == 1 || fitting > 1 && !schema.is_exclusive
    }

    /// Whether the tag names `branch`, or one of its own branches.
    fn leads_to(self, discriminator: &Discriminator, branch: Id) -> bool {
        let schema = &self.description.schemas[branch];
        let inner = schema.discriminator.as_ref().filter(|it| it.tag == discriminator.tag).unwrap_or(discriminator);
        self.names(discriminator, branch) || schema.branches.iter().any(|&it| self.leads_to(inner, it))
    }

    fn names(self, discriminator: &Discriminator, id: Id) -> bool {
        let (schemas, tag) = (&self.description.schemas, discriminator.tag);
        let (schema, value) = (&schemas[id], &self.document[tag]);
        let inherited = self.description.line(id).filter_map(|it| schemas[it].discriminator.as_ref());
        let mut mappings = inherited.chain([discriminator]).filter(|it| it.tag == tag).flat_map(|it| &it.mapping);
        mappings.any(|(key, target)| key == value && *target == id)
            || [&schema.name, &schema.own_value].into_iter().flatten().any(|name| value == name)
            || schema.members.iter().any(|member| member.name == tag && member.constant.as_ref() == Some(value))
    }

    /// Whether the document has the members of `id` and of its bases.
    fn fits(self, id: Id) -> bool {
        let as_written = Self { required: READINGS[0], ..self };
        let mut line = self.description.line(id).map(|id| &self.description.schemas[id]);
        self.document.is_object()
            && line.all(|schema| {
                schema.members.iter().all(|member| self.has(member))
                    && schema.not.is_none_or(|it| !as_written.accepts(it))
            })
    }

    fn has(self, member: &Member) -> bool {
        match (self.document.get(&member.name), member.ty) {
            (None, _) => !self.required.contains(&member.presence),
            (Some(Value::Null), _) => member.is_nullable,
            (Some(value), _) if member.constant.as_ref().is_some_and(|constant| constant != value) => false,
            (Some(value), Type::String) => value.is_string(),
            (Some(value), Type::Integer) => value.is_i64(),
            (Some(value), Type::Boolean) => value.is_boolean(),
        }
    }
}
