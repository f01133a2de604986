//! How much work the planner may do. Past a limit the types stay exact and are less specific.

/// How many values a tag may have for the members that depend on it to become an enum.
pub(super) const MAX_CASES: usize = 4096;

/// A struct of more members than this is wide. Copies of narrower ones keep the output in proportion to the schema.
pub(crate) const WIDE: usize = 128;

/// How many members all the copies of wide structs may have. A thousand unions over one struct of a thousand members
/// would otherwise be a million fields.
pub(crate) const MAX_WIDE_COPIES: usize = 20_000;

/// For how many members, over all the values of a tag, a wide object may be laid out.
pub(super) const MAX_CASE_MEMBERS: usize = 500_000;

#[derive(Clone, Copy)]
pub(super) struct Limits {
    /// How many members and other parts the types that merge subschemas may have in all, beyond one for each
    /// subschema. Recursive definitions can combine in exponentially many ways.
    pub max_merged_parts: usize,
    /// How many of the solver's steps may go to questions that get no answer.
    pub max_wasted_fuel: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { max_merged_parts: 50_000, max_wasted_fuel: 1_500_000 }
    }
}
