//! The table of an enum that stands for a tag and the members that depend on it.

use std::collections::HashMap;

use super::literal::{json, string};
use super::table::{Table, list};
use crate::lower::{Case, CasePayload, Cases, Content, DependentMember, Field};

pub(super) fn cases(name: &str, Cases { tag, members, cases }: &Cases) -> Table {
    let mut table = Table::new("cases", [format!("{name} by {};", string(tag))]);
    table.rows.extend(members.iter().map(|DependentMember { key, variable, early }| match early {
        Some(ty) => format!("{} => early {variable}: {ty},", string(key)),
        None => format!("{} => late,", string(key)),
    }));
    let members: HashMap<&str, &DependentMember> = members.iter().map(|member| (member.key.as_str(), member)).collect();
    for case in cases {
        let rows = case.fields.iter().map(|field| row(field, members[field.key.as_str()]));
        table.block(&format!("case {} => {}{}", string(&case.tag), case.name, payload(case)), rows);
    }
    table
}

fn payload(case: &Case) -> String {
    let stored = case.fields.iter().filter(|field| field.content.stored().is_some());
    let names = list(stored.map(|field| field.name.clone()));
    match &case.payload {
        CasePayload::Unit => String::new(),
        CasePayload::Member(_) => format!(" = {names}"),
        CasePayload::Struct(record) => format!("({} {{ {names} }})", record.ty),
    }
}

fn row(Field { key, name, content, .. }: &Field, DependentMember { variable, early, .. }: &DependentMember) -> String {
    let row = match content {
        Content::Constant(..) if early.is_some() => format!("null {name} = {variable}"),
        _ if early.is_some() => format!("not_null {name} = {variable}"),
        Content::Constant(value, _) => format!("constant {name} = &{}", json(value)),
        Content::Forbidden => format!("forbidden {name}"),
        Content::Optional(..) => format!("optional {name}"),
        Content::Required { .. } | Content::Cases(..) => format!("required {name}"),
    };
    format!("{} => {row},", string(key))
}
