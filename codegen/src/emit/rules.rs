//! The two tables that are not of one type: a module's markers, and a file's schemas.

use super::literal::{json, raw_string, string};
use super::table::{Table, list};
use crate::lower::{Constraint, File, Item, Kind, Module, Newtype, Schemas, Subject};

/// The marker types that carry the checks of aliases and newtypes, if the module has any.
pub(crate) fn rules(module: &Module) -> Option<Table> {
    let rows: Vec<String> = module.items.iter().filter_map(marker).collect();
    (!rows.is_empty()).then(|| Table::new("rules", ["SCHEMAS;".to_owned()].into_iter().chain(rows)))
}

fn marker(item: &Item) -> Option<String> {
    let (Kind::Alias(_, constraint) | Kind::Newtype(Newtype { constraint, .. })) = &item.kind else { return None };
    let Constraint { schema, subject, check } = constraint.as_ref()?;
    let (kind, rules) = match subject {
        Subject::Text(patterns) => {
            ("text", list(patterns.iter().map(|it| format!("{} => pattern::{}", string(&it.source), it.function))))
        }
        Subject::Value(fixed) => {
            ("value", list(fixed.iter().map(|(key, value)| format!("{} = {}", string(key), json(value)))))
        }
    };
    let check = check.as_ref().map(|function| format!(" (check::{function})")).unwrap_or_default();
    Some(format!("{} at {} => {kind} [{rules}]{check},", item.flat_name, entry(schema)))
}

pub(crate) fn schemas(File { modules, schemas, .. }: &File) -> Table {
    let Schemas { files, types, shared, rewritten } = schemas;
    let mut table = Table::new("schemas", ["SCHEMAS;".to_owned()]);
    let constants = modules.iter().map(|module| match modules.len() {
        1 => "SCHEMA".to_owned(),
        _ => format!("{}::SCHEMA", module.name),
    });
    table.block("files", files.iter().zip(constants).map(|(prefix, text)| format!("{} = {text},", string(prefix))));
    table.section("types", types.iter().map(|(path, schema)| format!("{path} = {},", entry(schema))));
    for (head, rows) in [("shared", shared), ("rewritten", rewritten)] {
        table.section(head, rows.iter().map(|(key, schema)| format!("{} = {},", string(key), entry(schema))));
    }
    table
}

/// An address, or JSON.
fn entry(entry: &str) -> String {
    if entry.starts_with('{') { raw_string(entry) } else { string(entry) }
}
