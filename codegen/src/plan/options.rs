//! What the planner may be told to do differently.

use crate::config::Config;

/// The defaults give edition 1's types.
#[derive(Clone, Copy)]
pub(crate) struct Options {
    /// A quirk: a subschema directly under any name that ends in `Of`, such as `/properties/partOf/items`, is taken
    /// for a branch of `allOf`, `anyOf` or `oneOf`. If it narrows a definition, it then copies it and does not wrap it.
    pub of_suffix_means_branch: bool,
    pub short_names: bool,
    pub merge_facets: bool,
    pub open_enums: bool,
    pub keyed_variants: bool,
    pub typed_cases: bool,
    /// How many values a tag may have for the members that depend on it to become an enum.
    pub max_cases: usize,
    /// How many members and other parts the types that merge subschemas may have in all, beyond one for each
    /// subschema. Recursive definitions can combine in exponentially many ways.
    pub max_merged_parts: usize,
    /// How many of the solver's steps may go to questions that get no answer.
    pub max_wasted_fuel: usize,
}

impl Options {
    pub fn of(config: &Config) -> Self {
        Self {
            of_suffix_means_branch: !config.wrap_narrowed,
            short_names: config.short_names,
            merge_facets: config.merge_facets,
            open_enums: config.open_enums,
            keyed_variants: config.keyed_variants,
            typed_cases: config.typed_cases,
            max_cases: if config.typed_cases { 4096 } else { Self::default().max_cases },
            ..Self::default()
        }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            of_suffix_means_branch: true,
            short_names: false,
            merge_facets: false,
            open_enums: false,
            keyed_variants: false,
            typed_cases: false,
            max_cases: 128,
            max_merged_parts: 50_000,
            max_wasted_fuel: 1_500_000,
        }
    }
}
