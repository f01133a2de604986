//! Stage 5: the implementations that make the declared types exact, as free functions from a lowered item to tokens.

mod builder;
mod cases;
mod check;
mod declaration;
mod literal;
mod pattern;
mod record;
mod union;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

pub(crate) use self::builder::builder;
pub(crate) use self::check::{check_function, marker};
pub(crate) use self::declaration::declaration;
pub(crate) use self::literal::raw_string;
pub(crate) use self::pattern::pattern_function;
use crate::lower::{Item, Kind, Newtype, Stored, Type};
use crate::plan::TypeId;
use crate::syntax::ident;

/// Whether one type holds another in a box.
pub(crate) type Boxes<'a> = &'a dyn Fn(TypeId, TypeId) -> bool;

/// The item's reader, writer and checks.
pub(crate) fn implementation(item: &Item, boxes: Boxes<'_>) -> TokenStream {
    let name = ident(&item.name);
    match &item.kind {
        Kind::Alias(_, constraint) => constraint.iter().map(|rules| check::constraint(&name, rules)).collect(),
        Kind::Newtype(Newtype { inner, constraint, takes_plain }) => {
            let constraint = constraint.as_ref().map(|rules| check::constraint(&name, rules));
            let inner = inner.held();
            let plain = takes_plain.then(|| union::takes_plain(&name, 0, &inner, quote!(Self)));
            // Parsed, so that nested angle brackets are spaced as in every other type.
            let inner: syn::Type = syn::parse_quote!(#inner);
            quote!(#constraint v1::newtype!(#name, #inner); #plain)
        }
        Kind::Record(record) => record::record(&name, record),
        Kind::Tuple(tuple) => record::tuple(&name, tuple),
        Kind::StringEnum(choices) => union::string_enum(&name, choices),
        Kind::ValueEnum(choices) => union::value_enum(&name, choices),
        Kind::Cases(cases) => cases::cases(&name, cases, boxes),
        Kind::Union(union) => union::union(&name, union),
    }
}

impl ToTokens for Type {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(self.to_string().parse::<TokenStream>());
    }
}

/// `value` as `stored` holds it.
fn held(stored: &Stored, value: TokenStream) -> TokenStream {
    if stored.boxed { quote!(Box::new(#value)) } else { value }
}

/// Fallible steps as a block's statements, the last of them its value.
fn in_turn(steps: &[TokenStream]) -> TokenStream {
    match steps.split_last() {
        Some((last, earlier)) => quote!(#(#earlier?;)* #last),
        None => quote!(Ok(())),
    }
}
