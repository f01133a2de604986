//! How much work the planner may do. Past a limit the types stay exact and are less specific.

/// How many values a tag may have for the members that depend on it to become an enum.
pub(super) const MAX_CASES: usize = 4096;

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
