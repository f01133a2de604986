//! Sends a document through a generated type. This file is also compiled, as it is, into each scratch crate.

use std::io::{BufRead, Write};

use exactify_runtime::__private::v1::{self, serde};
use exactify_runtime::Exact;
use exactify_runtime::serde_json::{self, Value, json};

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
/// two ways that must agree too.
pub fn round_trip<T: Exact + PartialEq + serde::Serialize + serde::de::DeserializeOwned>(text: &str) -> Outcome {
    let read = v1::from_json::<T>(text.as_bytes());
    let mut others =
        vec![("from_str", serde_json::from_str::<T>(text)), ("from_reader", serde_json::from_reader(text.as_bytes()))];
    others.extend(
        v1::from_json::<Value>(text.as_bytes()).ok().map(|value| ("from_value", serde_json::from_value(value))),
    );
    if let Some((way, _)) = others.iter().find(|(_, other)| other.as_ref().ok() != read.as_ref().ok()) {
        return Outcome::Broken(format!("{way} and from_json disagree"));
    }
    match read.map(|value| (serde_json::to_string(&value), v1::to_json(&value))) {
        Ok((Ok(written), Ok(own))) if written == own => Outcome::Written(written),
        Ok((Ok(_), _)) => Outcome::Broken("to_string and to_json disagree".to_owned()),
        Ok((Err(error), _)) => Outcome::Broken(format!("it was read but cannot be written: {error}")),
        Err(error) => Outcome::Rejected {
            pointer: error.pointer().into(),
            rule: error.rule().to_string(),
            message: error.to_string(),
        },
    }
}

/// The `main` of a scratch crate: for each line `[index, text]` of the input, a line with the outcome.
pub fn serve(types: &[fn(&str) -> Outcome]) -> std::io::Result<()> {
    let mut out = std::io::stdout().lock();
    for line in std::io::stdin().lock().lines() {
        let (index, text): (usize, String) = serde_json::from_str(&line?)?;
        let outcome =
            std::panic::catch_unwind(|| types[index](&text)).unwrap_or_else(|_| Outcome::Broken("it panicked".into()));
        let reply = match outcome {
            Outcome::Written(text) => json!([text]),
            Outcome::Broken(cause) => json!(["broken", cause]),
            Outcome::Rejected { pointer, rule, message } => json!([pointer, rule, message]),
        };
        writeln!(out, "{reply}")?;
    }
    Ok(())
}
