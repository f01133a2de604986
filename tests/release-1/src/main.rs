//! A program written against release 1.

include!("../generated/mod.rs");

mod documents;
mod evidence;
mod options;
mod types;

type Percent = u8;
type Checked = Result<(), Box<dyn std::error::Error>>;

/// The pointer and the rule of the error that `result` has to be.
#[track_caller]
fn refusal<T: std::fmt::Debug>(result: Result<T, exactify_runtime::Error>) -> (String, exactify_runtime::Rule) {
    let error = result.unwrap_err();
    (error.pointer().to_owned(), error.rule())
}

fn main() -> Checked {
    types::check()?;
    options::check()?;
    evidence::check()?;
    documents::replay();
    Ok(())
}
