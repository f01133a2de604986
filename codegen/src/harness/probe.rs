//! Sends a document through a generated type. This file is also compiled, as it is, into each scratch crate.

use std::io::{BufRead, Write};

use exactify_runtime::__private::generator::{from_json, from_json_by_serde, serde, to_json, untyped_parts};
use exactify_runtime::Exact;
use exactify_runtime::prelude::Json;
use exactify_runtime::serde_json::{self, Value, json};

/// The stack that each document is read and written on. It is what Rust and Tokio give a new thread.
const STACK_SIZE: usize = 2 << 20;

/// What a type did with a document.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Outcome {
    /// It read the document, and wrote this.
    Written(String),
    /// It refused the document.
    Rejected {
        /// Where.
        pointer: String,
        /// By which rule.
        rule: String,
        /// The whole error.
        message: String,
    },
    /// It contradicted itself, could not write what it had read, or panicked.
    Broken(String),
}

/// Reads `text` as a `T` by `from_json`, `from_str`, `from_reader` and `from_value`, which must agree, and writes it in
/// two ways that must agree too. `from_json` must also give the same error with its scanner as without.
#[allow(dead_code, reason = "a scratch crate uses this or `describe`")]
pub fn round_trip<T: Exact + PartialEq + serde::Serialize + serde::de::DeserializeOwned>(text: &str) -> Outcome {
    let read = boxed(&|| from_json::<T>(text.as_bytes()));
    if boxed(&|| from_json_by_serde::<T>(text.as_bytes())) != read {
        return Outcome::Broken("the scanner and serde_json give different values or errors".to_owned());
    }
    let mut others = vec![
        ("from_str", boxed(&|| serde_json::from_str::<T>(text))),
        ("from_reader", boxed(&|| serde_json::from_reader(text.as_bytes()))),
    ];
    if let Ok(value) = from_json::<Value>(text.as_bytes()) {
        others.push(("from_value", boxed(&|| serde_json::from_value(value.clone()))));
    }
    if let Some((way, _)) = others.iter().find(|(_, other)| other.as_ref().ok() != read.as_ref().ok()) {
        return Outcome::Broken(format!("{way} and from_json disagree"));
    }
    match read.map(|value| (serde_json::to_string(&*value), to_json(&*value))) {
        Ok((Ok(by_serde), Ok(by_runtime))) if by_serde == by_runtime => Outcome::Written(by_serde),
        Ok((Ok(_), _)) => Outcome::Broken("to_string and to_json disagree".to_owned()),
        Ok((Err(error), _)) => Outcome::Broken(format!("it was read but cannot be written: {error}")),
        Err(error) => Outcome::Rejected {
            pointer: error.pointer().into(),
            rule: error.rule().to_string(),
            message: error.to_string(),
        },
    }
}

/// Tells what a `T`, exact or tolerant, makes of `text`. That is an object as JSON, in [`Outcome::Written`].
#[allow(dead_code, reason = "a scratch crate uses this or `round_trip`")]
pub fn describe<T: Exact + PartialEq + serde::de::DeserializeOwned>(text: &str) -> Outcome {
    let listed = |errors: Vec<exactify_runtime::Error>| {
        Vec::from_iter(errors.iter().map(|error| format!("{} at {}", error.rule(), error.pointer())))
    };
    let (mut report, read) = (json!({ "errors": listed(T::errors(text)) }), boxed(&|| from_json::<T>(text.as_bytes())));
    if boxed(&|| serde_json::from_str::<T>(text)).ok().as_ref() != read.as_ref().ok() {
        return Outcome::Broken("from_str and from_json disagree".to_owned());
    }
    if let Ok(value) = read {
        report["written"] = to_json(&*value).unwrap_or_else(|error| error.to_string()).into();
        report["departures"] = listed(value.departures()).into();
        report["untyped"] = untyped_parts(&*value).into();
    }
    Outcome::Written(report.to_string())
}

/// Moves what `read` gives off the stack, so that the harness itself takes little of it.
fn boxed<T, E>(read: &dyn Fn() -> Result<T, E>) -> Result<Box<T>, E> {
    read().map(Box::new)
}

/// [`round_trip`] or [`describe`] for one type.
pub type RoundTrip = fn(&str) -> Outcome;

/// The `main` of a scratch crate. It prints `sizes` on one line, and then for each line `[index, text]` of the input
/// a line with the outcome.
pub fn serve(sizes: &[usize], types: &[RoundTrip]) -> std::io::Result<()> {
    let mut out = std::io::stdout().lock();
    writeln!(out, "{sizes:?}")?;
    for line in std::io::stdin().lock().lines() {
        let (index, text): (usize, String) = serde_json::from_str(&line?)?;
        let round_trip = types[index];
        let thread = std::thread::Builder::new().stack_size(STACK_SIZE).spawn(move || round_trip(&text))?;
        let reply = match thread.join().unwrap_or_else(|_| Outcome::Broken("it panicked".into())) {
            Outcome::Written(text) => json!([text]),
            Outcome::Broken(cause) => json!(["broken", cause]),
            Outcome::Rejected { pointer, rule, message } => json!([pointer, rule, message]),
        };
        writeln!(out, "{reply}")?;
    }
    Ok(())
}
