//! Which keywords a schema may use: its draft's, less any vocabularies that its meta-schema leaves out.

use serde_json::{Map, Value};

use super::keywords::{self, Vocabulary};
use crate::config::Draft;

/// A draft, and the parts of it that a meta-schema switches on.
#[derive(Clone, Copy)]
pub(super) struct Dialect {
    pub draft: Draft,
    pub applicator: bool,
    pub unevaluated: bool,
    pub validation: bool,
    pub format_assertion: bool,
}

impl Dialect {
    pub fn of(draft: Draft) -> Self {
        Self { draft, applicator: true, unevaluated: true, validation: true, format_assertion: false }
    }

    /// The dialect of a meta-schema's `$vocabulary`, and the unknown vocabularies that it requires.
    pub fn with_vocabularies(draft: Draft, vocabularies: &Map<String, Value>) -> (Self, Vec<&str>) {
        let mut dialect = Self { applicator: false, unevaluated: false, validation: false, ..Self::of(draft) };
        let mut unknown = Vec::new();
        for (uri, required) in vocabularies {
            match uri.strip_prefix("https://json-schema.org/draft/").and_then(|rest| rest.split_once("/vocab/")) {
                Some(("2019-09", "applicator")) => (dialect.applicator, dialect.unevaluated) = (true, true),
                Some((_, "applicator")) => dialect.applicator = true,
                Some((_, "unevaluated")) => dialect.unevaluated = true,
                Some((_, "validation")) => dialect.validation = true,
                Some((_, "format-assertion")) => dialect.format_assertion = true,
                None if required == true => unknown.push(uri.as_str()),
                _ => {}
            }
        }
        (dialect, unknown)
    }

    /// Whether `keyword` has an effect.
    pub fn has(self, keyword: &str) -> bool {
        keywords::lookup(keyword).filter(|entry| entry.is_in(self.draft)).is_some_and(|entry| match entry.vocabulary {
            Vocabulary::Core => true,
            Vocabulary::Applicator => self.applicator,
            Vocabulary::Unevaluated => self.unevaluated,
            Vocabulary::Validation => self.validation,
        })
    }
}
