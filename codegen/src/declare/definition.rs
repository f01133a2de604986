//! Lowered items as the flat schemas that typify declares them from.
//!
//! Members are numbered, since typify sorts fields by name and panics where two names sanitize alike.

use std::collections::HashMap;

use proc_macro2::TokenStream;
use schemars::schema::{InstanceType, Schema, SchemaObject};
use typify::{TypeSpace, TypeSpacePatch, TypeSpaceSettings};

use super::failed;
use crate::error::Problem;
use crate::lower::{Item, Kind, Type};
use crate::plan::TypeId;

/// All that typify writes for `items`, which are of one module.
pub(super) fn by_typify(items: &[&Item]) -> Result<TokenStream, Problem> {
    let (mut settings, mut foreign) = (TypeSpaceSettings::default(), Foreign::default());
    let mut definitions = Vec::new();
    for item in items {
        let mut patch = TypeSpacePatch::default();
        patch.with_rename(&item.flat_name);
        for derive in &item.derives {
            patch.with_derive(derive);
        }
        settings.with_patch(type_key(item.id), &patch);
        definitions.push((type_key(item.id), definition(item, &mut foreign)));
    }
    for (ty, key) in foreign.0 {
        settings.with_replacement(&key, ty, std::iter::empty());
        definitions.push((key, Schema::Bool(true)));
    }
    let mut space = TypeSpace::new(&settings);
    space.add_ref_types(definitions).map_err(failed)?;
    Ok(space.to_stream())
}

/// The types that typify has no schema for, each with the definition that it replaces.
#[derive(Default)]
struct Foreign(HashMap<String, String>);

impl Foreign {
    fn reference(&mut self, ty: &Type) -> Schema {
        let next = self.0.len();
        reference(self.0.entry(ty.to_string()).or_insert_with(|| format!("Foreign{next}")))
    }

    fn schema(&mut self, ty: &Type) -> Schema {
        match ty {
            Type::Bool => of_type(InstanceType::Boolean).into(),
            Type::String => of_type(InstanceType::String).into(),
            Type::Integer(width) => {
                SchemaObject { format: Some(width.format.to_owned()), ..of_type(InstanceType::Integer) }.into()
            }
            Type::Vec(item) => {
                let mut list = of_type(InstanceType::Array);
                list.array().items = Some(self.schema(item).into());
                list.into()
            }
            _ => self.reference(ty),
        }
    }
}

fn definition(item: &Item, foreign: &mut Foreign) -> Schema {
    let mut members = item.members().into_iter().enumerate().map(|(index, member)| {
        let schema = member.ty.map(|ty| ty.seen_from(&item.scope)).map(|ty| match ty {
            // typify would make an absent list an empty one.
            Type::Vec(_) if member.is_optional => foreign.reference(&ty),
            _ => foreign.schema(&ty),
        });
        (member_key(index), schema, !member.is_optional)
    });
    if let Kind::Newtype(_) = item.kind {
        return members.find_map(|(_, schema, _)| schema).unwrap_or(Schema::Bool(true));
    }
    if !item.is_enum() {
        return object(members.filter_map(|(key, schema, is_required)| Some((key, schema?, is_required))));
    }
    let variants = members.map(|(key, payload, _)| match payload {
        Some(payload) => object([(key, payload, true)]),
        None => SchemaObject { const_value: Some(key.into()), ..SchemaObject::default() }.into(),
    });
    let mut schema = SchemaObject::default();
    schema.subschemas().one_of = Some(variants.collect());
    schema.into()
}

pub(super) fn type_key(id: TypeId) -> String {
    format!("Type{}", id.0)
}

pub(super) fn member_key(index: usize) -> String {
    format!("m{index:07}")
}

/// The index in a [`member_key`], as typify has made it the name of a field or a variant.
pub(super) fn member_index(name: &str) -> Option<usize> {
    name.strip_prefix(['m', 'M'])?.parse().ok()
}

pub(super) fn reference(key: &str) -> Schema {
    Schema::new_ref(format!("#/definitions/{key}"))
}

/// A closed object. Each member is a name, a schema, and whether it is required.
pub(super) fn object(members: impl IntoIterator<Item = (String, Schema, bool)>) -> Schema {
    let mut schema = of_type(InstanceType::Object);
    for (name, member, is_required) in members {
        schema.object().required.extend(is_required.then(|| name.clone()));
        schema.object().properties.insert(name, member);
    }
    schema.object().additional_properties = Some(Box::new(Schema::Bool(false)));
    schema.into()
}

fn of_type(ty: InstanceType) -> SchemaObject {
    SchemaObject { instance_type: Some(ty.into()), ..SchemaObject::default() }
}
