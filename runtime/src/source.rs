//! This crate's own files, so that `exactify verify` can build generated code with no checkout.

macro_rules! files {
    ($($path:literal,)*) => {
        &[$(($path, include_str!(concat!("../", $path))),)*]
    };
}

/// Each file's path in the crate, and its text.
pub const FILES: &[(&str, &str)] = files![
    "Cargo.toml",
    "src/build.rs",
    "src/canonical.rs",
    "src/check.rs",
    "src/ecosystem/chrono.rs",
    "src/ecosystem/jiff.rs",
    "src/ecosystem/mod.rs",
    "src/ecosystem/schemars.rs",
    "src/ecosystem/uuid.rs",
    "src/error.rs",
    "src/fallback.rs",
    "src/format/mod.rs",
    "src/format/syntax.rs",
    "src/format/time.rs",
    "src/lib.rs",
    "src/locate.rs",
    "src/macros.rs",
    "src/num.rs",
    "src/pattern.rs",
    "src/private.rs",
    "src/read/cases.rs",
    "src/read/choice.rs",
    "src/read/gathered.rs",
    "src/read/mod.rs",
    "src/read/stream.rs",
    "src/read/tree.rs",
    "src/read/union.rs",
    "src/schemas.rs",
    "src/source.rs",
    "src/types/checked.rs",
    "src/types/custom.rs",
    "src/types/integer.rs",
    "src/types/list.rs",
    "src/types/mod.rs",
    "src/types/nullable.rs",
    "src/types/number.rs",
    "src/types/plain.rs",
    "src/types/text.rs",
    "src/validate.rs",
    "src/view.rs",
    "src/write/mod.rs",
    "src/write/serde.rs",
    "src/write/text.rs",
];
