//! The tables of structs: for objects, and for arrays by position.

use super::literal::{json, string};
use super::table::Table;
use crate::lower::{Content, Dependency, Field, MemberOrder, OtherMembers, Record, Tuple, Type, VariantSetter};

pub(super) fn record(name: &str, record: &Record) -> Table {
    let Record { fields, others, order, facets, tags, dependencies, check, builder } = record;
    let mut table = Table::new("record", [format!("{};", with_builder(name, builder))]);
    table.rows.extend(fields.iter().map(|field| format!("{} => {},", string(&field.key), member(field))));
    table.rows.extend(others.iter().map(|others| other_members(others, *order)));
    let keeper = record.maps().next().filter(|_| *order == MemberOrder::AsRead);
    table.rows.extend(keeper.map(|map| format!("order {},", map.name)));
    if let Some(map) = record.maps().last() {
        let rows = facets.iter().map(|&index| format!("{} => {},", string(&fields[index].key), fields[index].name));
        table.section(&format!("facets else {} {}", map_kind(*order), map.name), rows);
    }
    for field in fields {
        if let Content::Cases(cases, setters) = &field.content {
            table.block(
                &format!("cases {}", field.name),
                setters.iter().map(|setter| variant_setter(&cases.ty, setter)),
            );
        }
    }
    let presets = fields.iter().filter(|field| matches!(field.content, Content::Required { has_preset: true, .. }));
    table.section("presets", presets.map(|field| format!("{} => {},", string(&field.key), field.name)));
    table.section("tags", tags.iter().map(|(index, value)| format!("{} = {},", fields[*index].name, json(value))));
    let named = |index: usize| format!("{} {}", string(&fields[index].key), fields[index].name);
    let dependency =
        |&Dependency { trigger, required }: &Dependency| format!("{} => {},", named(trigger), named(required));
    table.section("depends", dependencies.iter().map(dependency));
    table.rows.extend(check.as_deref().map(check_row));
    table
}

pub(super) fn tuple(name: &str, Tuple { fields, rest, check, builder }: &Tuple) -> Table {
    let required = fields.iter().filter(|field| matches!(field.content, Content::Required { .. })).count();
    let mut table = Table::new("tuple", [format!("{}, {required} of {};", with_builder(name, builder), fields.len())]);
    table.rows.extend(fields.iter().map(|field| format!("{} => {},", field.key, member(field))));
    table.rows.extend(rest.iter().map(|rest| format!("_ => {}: {},", rest.name, rest.ty)));
    table.rows.extend(check.as_deref().map(check_row));
    table
}

fn with_builder(name: &str, builder: &Option<String>) -> String {
    builder.as_ref().map_or_else(|| name.to_owned(), |builder| format!("{name}, {builder}"))
}

fn member(Field { name, setter, content, is_deprecated, .. }: &Field) -> String {
    let (kind, stored) = match content {
        Content::Required { value, is_nullable: true, .. } => ("nullable", value),
        Content::Required { value, .. } => ("required", value),
        Content::Optional(value, _) => ("optional", value),
        Content::Cases(value, _) => ("cases", value),
        Content::Constant(value, _) => return format!("constant({name} = {})", json(value)),
        Content::Forbidden => return "forbidden".to_owned(),
    };
    let attribute = if *is_deprecated { "#[deprecated] " } else { "" };
    format!("{kind} {attribute}{}", typed(name, setter, &stored.held()))
}

fn map_kind(order: MemberOrder) -> &'static str {
    if order == MemberOrder::SortedMaps { "map" } else { "ordered" }
}

fn other_members(OtherMembers { pattern, map }: &OtherMembers, order: MemberOrder) -> String {
    let kind = map_kind(order);
    let guard = pattern.as_ref().map(|pattern| format!(" if pattern::{}", pattern.function)).unwrap_or_default();
    match map {
        Some(map) => format!("_{guard} => {kind} {},", typed(&map.name, &map.setter, &map.element)),
        None if pattern.is_some() => format!("_{guard} => forbidden,"),
        None => "_ => unknown,".to_owned(),
    }
}

fn typed(name: &str, setter: &str, ty: &Type) -> String {
    if setter == name { format!("{name}: {ty}") } else { format!("{name} as {setter}: {ty}") }
}

fn variant_setter(cases: &Type, VariantSetter { method, variant, payload, key }: &VariantSetter) -> String {
    let place = key.as_ref().map(|key| format!(" in {}", string(key))).unwrap_or_default();
    format!("{method} => {cases}::{variant}({payload}){place},")
}

fn check_row(function: &str) -> String {
    format!("check check::{function},")
}
