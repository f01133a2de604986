//! The invariants of `docs/architecture.md` that can be read off the source.

mod allows;
mod impls;
mod imports;
mod source;

use source::Source;

#[track_caller]
fn expect_none(faults: Vec<String>) {
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n"));
}

#[test]
fn no_import_goes_against_the_pipeline() {
    expect_none(imports::against_the_order(imports::PIPELINE, &Source::under("codegen/src")));
}

#[test]
fn each_room_of_the_runtime_imports_only_those_before_it() {
    expect_none(imports::against_the_order(imports::RUNTIME, &Source::under("runtime/src")));
}

#[test]
fn no_two_modules_import_each_other() {
    expect_none(["codegen/src", "runtime/src"].map(|folder| imports::mutual(&Source::under(folder))).concat());
}

#[test]
fn no_type_has_impls_in_more_than_two_files() {
    expect_none(["codegen/src", "runtime/src"].map(|folder| impls::scattered(&Source::under(folder))).concat());
}

#[test]
fn there_is_no_blanket_allow() {
    expect_none(allows::blanket(&Source::under("")));
}
