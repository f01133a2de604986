//! What an enum offers besides its variants: `is_*` and `as_*`, `From` a plain value, and `Display`.

use super::methods::{EnumMethods, Lent, SharedMember, VariantMethods};
use super::model::{Item, Kind, Payload, Union};
use super::ty::Type;
use crate::plan::words;
use crate::schema::{Kinds, Width};

pub(super) fn of(item: &Item, shared: Vec<SharedMember>) -> EnumMethods {
    const CONTAINERS: Kinds = Kinds::ARRAY.or(Kinds::OBJECT);
    match &item.kind {
        Kind::Union(union) => EnumMethods {
            variants: of_variants(item),
            shared,
            plain_sources: plain_sources(union),
            has_display: union.variants.iter().all(|variant| !variant.kinds.meets(CONTAINERS)),
        },
        Kind::Cases(_) => EnumMethods { variants: of_variants(item), ..EnumMethods::default() },
        Kind::ValueEnum(choices) => {
            let has_display = choices.iter().all(|choice| !Kinds::of(&choice.value).meets(CONTAINERS));
            EnumMethods { has_display, ..EnumMethods::default() }
        }
        _ => EnumMethods::default(),
    }
}

/// What follows `is_` and `as_` for each of the variants with these `names`.
pub(super) fn stems<'n>(names: impl Iterator<Item = &'n str>) -> Vec<String> {
    let wishes: Vec<_> = names.map(|name| vec![words::snake(name).trim_matches('_').to_owned()]).collect();
    let count = wishes.len();
    words::unique_names(wishes, vec![None; count], &[], "_")
}

fn of_variants(item: &Item) -> Vec<VariantMethods> {
    let members = item.members();
    let methods = members.iter().zip(stems(members.iter().map(|member| member.name))).map(|(member, stem)| {
        VariantMethods { variant: member.name.to_owned(), stem, lent: member.ty.as_ref().map(Lent::of) }
    });
    methods.collect()
}

/// `&str` and `i64`, each with the variant that is alone in taking such a value and takes any.
fn plain_sources(union: &Union) -> Vec<(Type, String)> {
    let sources = [
        (Kinds::STRING, Type::String, Type::Primitive("&str")),
        (Kinds::NUMBER, Type::runtime("Integer"), Type::Integer(Width::I64)),
    ];
    let sources = sources.into_iter().filter_map(|(kinds, holder, source)| {
        let mut takers = union.variants.iter().filter(|variant| variant.kinds.meets(kinds));
        let only = takers.next().filter(|_| takers.next().is_none())?;
        let Payload::Value { value, has_from: true, .. } = &only.payload else { return None };
        // A variant for an object may hold an `i64` too.
        let is_taken =
            union.variants.iter().any(|it| matches!(&it.payload, Payload::Value { value, .. } if value.ty == source));
        (value.ty == holder && !is_taken).then(|| (source, only.name.clone()))
    });
    sources.collect()
}
