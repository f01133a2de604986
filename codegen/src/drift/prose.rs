//! The members of a description, a CRD or one of their schemas that are only for readers.

#[rustfmt::skip]
const PROSE: &[&str] = &[
    "$comment", "deprecated", "description", "example", "examples", "externalDocs", "summary", "tags", "title",
    // The extensions that documentation tools show. Any other may be read by a gateway or a generator.
    "x-badges", "x-code-samples", "x-codeSamples", "x-description", "x-displayName", "x-enum-descriptions",
    "x-enumDescriptions", "x-example", "x-examples", "x-logo", "x-ms-examples", "x-summary", "x-tagGroups",
];

pub(super) fn is_prose(key: &str) -> bool {
    PROSE.contains(&key)
}
