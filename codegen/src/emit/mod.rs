//! The fifth stage: what makes the declared types exact, as free functions from one lowered item to its code.
//!
//! Readers, writers and builders are a [`Table`] for one of the runtime's macros. The rest is plain Rust, as tokens.

mod cases;
mod check;
mod conveniences;
mod declaration;
mod kube;
mod literal;
mod pattern;
mod record;
mod rules;
mod shared_members;
mod table;
mod union;

pub(crate) use self::check::check_function;
pub(crate) use self::conveniences::conveniences;
pub(crate) use self::declaration::{accessors, alias, default};
pub(crate) use self::kube::resource;
pub(crate) use self::literal::raw_string;
pub(crate) use self::pattern::pattern_function;
pub(crate) use self::rules::{rules, schemas};
pub(crate) use self::shared_members::shared_members;
pub(crate) use self::table::Table;
use crate::lower::{Item, Kind, Module, Newtype};

/// The table of a struct or an enum.
pub(crate) fn table(item: &Item) -> Option<Table> {
    let name = &item.path();
    Some(match &item.kind {
        Kind::Alias(..) => return None,
        Kind::Newtype(Newtype { inner, takes_plain, .. }) => {
            Table::new("newtype", [format!("{name}, {}{}", inner.held(), if *takes_plain { ", built" } else { "" })])
        }
        Kind::Record(record) => record::record(name, record),
        Kind::Tuple(tuple) => record::tuple(name, tuple),
        Kind::StringEnum(choices) => union::of_values("string_enum", name, choices, |text| literal::string(text)),
        Kind::ValueEnum(choices) => union::of_values("value_enum", name, choices, literal::json),
        Kind::OpenEnum(open) => union::open_enum(name, open),
        Kind::Cases(cases) => cases::cases(name, cases),
        Kind::Union(union) => union::union(name, union),
    })
}

/// The line that makes `from_value` and the like inherent in each struct and enum.
pub(crate) fn methods(module: &Module) -> Option<Table> {
    let types = module.items.iter().filter(|item| !matches!(item.kind, Kind::Alias(..)));
    let names: Vec<String> = types.map(Item::path).collect();
    let rows = names.chunks(4).map(|names| names.join(", ") + ",");
    (!names.is_empty()).then(|| Table::new("methods", rows))
}
