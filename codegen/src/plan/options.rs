//! What the planner may be told to do differently.

/// The defaults give edition 1's types.
#[derive(Clone, Copy)]
pub(crate) struct Options {
    /// A quirk: a subschema directly under any name that ends in `Of`, such as `/properties/partOf/items`, is taken
    /// for a branch of `allOf`, `anyOf` or `oneOf`. If it narrows a definition, it then copies it and does not wrap it.
    pub of_suffix_means_branch: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { of_suffix_means_branch: true }
    }
}
