//! The fifth stage: what makes the declared types exact, as free functions from one lowered item to its tokens.
//!
//! A type's descriptor and the names of its parts go into a [`Call`], which writes what is the same for all of its kind.

mod builder;
mod call;
mod cases;
mod check;
mod conveniences;
mod declaration;
mod enums;
mod kube;
mod literal;
pub(crate) mod operations;
mod pattern;
mod record;
mod rules;
mod shared_members;
mod union;

use quote::quote;

pub(crate) use self::builder::{Builder, Setter, builder, builder_alias};
pub(crate) use self::call::{Call, Calls};
pub(crate) use self::cases::cases;
pub(crate) use self::check::{cel_table, check_function};
pub(crate) use self::conveniences::conveniences;
pub(crate) use self::declaration::{accessors, alias, debug, default};
pub(crate) use self::kube::{definitions, resource};
pub(crate) use self::literal::raw_string;
use self::literal::tokens;
pub(crate) use self::pattern::pattern_function;
pub(crate) use self::rules::{marker, schemas};
pub(crate) use self::shared_members::shared_members;
use crate::lower::{Item, Kind};

/// Adds the calls by which a struct or an enum says what it is.
pub(crate) fn describe(item: &Item, calls: &mut Calls) {
    let name = &tokens(item.path());
    calls.call_for("core_types", name, item.core_types.iter().map(|core| tokens(core.path())).collect());
    match &item.kind {
        Kind::Alias(..) => {}
        Kind::Newtype(newtype) => {
            let inner = tokens(newtype.inner.held());
            let tolerant = if newtype.is_tolerant { quote!(= true) } else { quote!() };
            calls.enlist("newtypes", quote!(#name => #inner #tolerant));
        }
        Kind::Record(record) => record::record(name, record, calls),
        Kind::Tuple(tuple) => record::tuple(name, tuple, calls),
        Kind::StringEnum(choices) => calls.call_for("strings", name, enums::listed(choices, |text| quote!(#text))),
        Kind::ValueEnum(choices) => calls.call_for("values", name, enums::listed(choices, literal::json)),
        Kind::OpenEnum(open) => enums::open(name, open, calls),
        Kind::Cases(_) => calls.call("declared", [vec![name.clone(), quote!(_rt::AsCases)]]),
        Kind::Union(union) => union::union(name, union, calls),
    }
}
