//! Names the fields of structs and the variants of enums of values.

use std::collections::{HashMap, HashSet};

use crate::plan::model::{CasePayload, Choice, Field, OpenEnum, Shape, Struct, Type, TypeId};
use crate::plan::words;

pub(super) fn name_members(types: &mut [Type]) {
    for ty in types.iter_mut() {
        match &mut ty.shape {
            Shape::Struct(shape) => name_struct(shape),
            Shape::Tuple(tuple) => {
                let keys = (0..tuple.fields.len()).map(words::ordinal).collect();
                name_fields(&mut tuple.fields, keys, &["rest"]);
            }
            Shape::Enum(choices) => name_choices(choices),
            Shape::OpenEnum(shape) => name_open_choices(&mut shape.choices),
            _ => {}
        }
    }
    for index in 0..types.len() {
        name_case_fields(types, TypeId(index));
    }
}

/// The name that the user chose, if any.
fn chosen(name: &str) -> Option<String> {
    (!name.is_empty()).then(|| name.to_owned())
}

fn name_struct(Struct { fields, rest }: &mut Struct) {
    let mut taken: HashSet<String> = fields.iter().map(|field| field.name.clone()).collect();
    // In this order, a pattern that is appended to the schema renames no map before it.
    let (others, patterned): (Vec<_>, Vec<_>) = rest.iter_mut().partition(|map| map.pattern.is_none());
    for map in others.into_iter().chain(patterned).filter(|map| map.value.is_some()) {
        map.name = words::claim(&mut taken, [map.name.clone()], "_");
    }
    let reserved: Vec<&str> = rest.iter().filter(|map| map.value.is_some()).map(|map| map.name.as_str()).collect();
    let keys = fields.iter().map(|field| field.key.clone()).collect();
    name_fields(fields, keys, &reserved);
}

fn name_fields(fields: &mut [Field], keys: Vec<String>, reserved: &[&str]) {
    let keys: Vec<&str> = keys.iter().map(String::as_str).collect();
    let names = words::field_names(&keys, fields.iter().map(|field| chosen(&field.name)).collect(), reserved);
    fields.iter_mut().zip(names).for_each(|(field, name)| field.name = name);
}

fn name_choices(choices: &mut [Choice]) {
    let values: Vec<_> = choices.iter().map(|choice| (&choice.value, choice.label.as_deref())).collect();
    let names = words::variant_names(&values, choices.iter().map(|choice| chosen(&choice.name)).collect());
    choices.iter_mut().zip(names).for_each(|(choice, name)| choice.name = name);
}

/// A value such as `"other"` gives way to the variant for the rest.
fn name_open_choices(choices: &mut [Choice]) {
    name_choices(choices);
    let mut taken: HashSet<String> = choices.iter().map(|choice| choice.name.clone()).collect();
    for choice in choices.iter_mut().filter(|choice| choice.name == OpenEnum::OTHER) {
        choice.name = words::claim(&mut taken, [format!("{}Value", choice.name)], "");
    }
}

/// The fields of a case that holds a struct have the names that they have there.
fn name_case_fields(types: &mut [Type], id: TypeId) {
    let Shape::Cases(shape) = &types[id.0].shape else { return };
    let names_in = |payload: CasePayload| -> Option<HashMap<String, String>> {
        let CasePayload::Struct(payload) = payload else { return None };
        let Shape::Struct(Struct { fields, .. }) = &types[payload.0].shape else { return None };
        Some(fields.iter().map(|field| (field.key.clone(), field.name.clone())).collect())
    };
    let names: Vec<_> = shape.cases.iter().map(|case| names_in(case.payload)).collect();
    let Shape::Cases(shape) = &mut types[id.0].shape else { return };
    for (case, mut names) in shape.cases.iter_mut().zip(names).filter_map(|(case, names)| Some((case, names?))) {
        case.fields.iter_mut().for_each(|field| field.name = names.remove(&field.key).unwrap_or_default());
    }
}
