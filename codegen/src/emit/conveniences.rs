//! The tables that only make a type easier to use: conversions, `Display` and the like.

use super::table::{Table, list};
use crate::lower::{Conversions, EnumMethods, Item, Kind, Newtype, Type, VariantMethods};

pub(crate) fn conveniences(item: &Item) -> Vec<Table> {
    let name = &item.path();
    match &item.kind {
        Kind::Newtype(Newtype { inner, scalar: Some(conversions), .. }) => {
            let mut tables = vec![scalar(name, &inner.held(), conversions)];
            if conversions.borrows_str {
                tables.push(Table::new("borrows_str", [name.clone()]));
            }
            tables
                .extend(conversions.meaning.map(|meaning| Table::new("stands_for", [format!("{name}, {meaning:?}")])));
            tables
        }
        _ => {
            let display = item.methods.has_display.then(|| Table::new("display", [name.clone()]));
            variants(name, &item.methods).into_iter().chain(display).collect()
        }
    }
}

fn variants(name: &str, EnumMethods { variants, plain_sources, .. }: &EnumMethods) -> Option<Table> {
    let rows = variants.iter().map(|VariantMethods { variant, stem, lent }| match lent {
        Some(lent) => format!("{variant} => is_{stem}, as_{stem}({lent});"),
        None => format!("{variant} => is_{stem};"),
    });
    let mut table = Table::new("variants", [format!("{name};")].into_iter().chain(rows));
    table.rows.extend(plain_sources.iter().map(|(source, variant)| format!("({source}) => {variant};")));
    (!variants.is_empty()).then_some(table)
}

/// A newtype is `From` its `inner` type already.
fn scalar(name: &str, inner: &Type, Conversions { plain, is_checked, takes_any_i64, .. }: &Conversions) -> Table {
    let way = if *is_checked { "try_from" } else { "from" };
    let owned = match takes_any_i64 {
        true => Some("from i64".to_owned()),
        false => (plain != inner).then(|| format!("{way} {plain}")),
    };
    let borrowed = (*plain == Type::String).then(|| format!("{way} &str"));
    Table::new("scalar", [list([format!("{name} as {plain}")].into_iter().chain(owned).chain(borrowed))])
}
