//! How an error shows a value.

use std::fmt::{self, Write as _};

use super::view::{Data, View};
use crate::error::{Error, HIDDEN, Rule, SHOWN, shorten};

/// An error whose message is the value followed by `complaint`.
#[cold]
pub(crate) fn error_about(value: &dyn Data, rule: Rule, complaint: impl fmt::Display) -> Error {
    let shown = preview(value);
    Error::new(rule, format_args!("{shown} {complaint}")).showing(shown)
}

/// The start of `value` as JSON, in time that does not depend on its size.
pub(crate) fn preview(value: &dyn Data) -> String {
    let mut text = String::new();
    // An error only means that enough was written.
    let _ = write_start(value, &mut text);
    shorten(&text)
}

fn write_start(value: &dyn Data, out: &mut String) -> fmt::Result {
    if out.chars().count() > SHOWN {
        return Err(fmt::Error);
    }
    let separate = |out: &mut String| out.extend((!out.ends_with(['[', '{'])).then_some(','));
    match value.view() {
        _ if value.is_secret() => out.write_str(HIDDEN),
        View::Null => out.write_str("null"),
        View::Bool(value) => write!(out, "{value}"),
        View::Number(number) => write!(out, "{number}"),
        View::Str(text) => write!(out, "{}", serde_json::Value::String(shorten(text))),
        View::Array(array) => {
            out.push('[');
            for item in array.iter() {
                separate(out);
                write_start(item, out)?;
            }
            out.write_char(']')
        }
        View::Object(object) => {
            out.push('{');
            object.try_each(|name, member| {
                separate(out);
                write_start(&name, out)?;
                out.push(':');
                write_start(member, out)
            })?;
            out.write_char('}')
        }
    }
}

/// The allowed values for a message, as many as fit a line.
pub(crate) fn listing<'a>(values: impl ExactSizeIterator<Item = &'a dyn Data>) -> String {
    const LISTED: usize = 8;
    let more = values.len().saturating_sub(LISTED);
    let mut text = values.take(LISTED).map(preview).collect::<Vec<_>>().join(", ");
    if more > 0 {
        text.push_str(&format!(" and {more} more"));
    }
    text
}
