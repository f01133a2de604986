//! Editions. Each is a preset of options and nothing more: no other code asks which edition it is.

use std::ops::RangeInclusive;

use super::OptionId::{self, *};

pub(crate) const EDITIONS: RangeInclusive<u32> = 1..=2;

/// The switches that each edition turns on, besides those of the editions before it. A released row never changes.
const PRESETS: [&[OptionId]; 2] = [
    &[Builders],
    &[
        ShortNames,
        Newtypes,
        PrimitiveNumbers,
        OrderedMaps,
        MergeFacets,
        OpenEnums,
        UnionMethods,
        KeyedVariants,
        TypedCases,
        WrapNarrowed,
        ImplDefault,
        MarkDeprecated,
        StableDerives,
        InherentMethods,
    ],
];

/// The switches that are on in `edition`.
pub(super) fn preset(edition: u32) -> impl Iterator<Item = OptionId> {
    PRESETS.into_iter().take(edition as usize).flatten().copied()
}
