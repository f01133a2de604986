//! Where a generated module has its rules.

use std::sync::OnceLock;

use super::structure::Structure;
use crate::error::{Error, Rule};
use crate::schemas::embedded::parse;

/// The subschemas of one module that have rules. They are read on first use.
pub struct Cel {
    schema: &'static str,
    pointers: &'static [&'static str],
    structures: OnceLock<Vec<Structure>>,
}

impl Cel {
    pub const fn new(schema: &'static str, pointers: &'static [&'static str]) -> Self {
        Self { schema, pointers, structures: OnceLock::new() }
    }

    pub(crate) fn at(&self, index: usize) -> Result<&Structure, Error> {
        let structures = self.structures.get_or_init(|| {
            let schema = parse(self.schema).unwrap_or_default();
            self.pointers.iter().map_while(|pointer| Structure::at(&schema, pointer)).collect()
        });
        structures.get(index).ok_or_else(|| Error::new(Rule::Cel, "the embedded schema has lost a rule: regenerate"))
    }
}
