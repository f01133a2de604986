//! Patterns that were written for another engine than ECMA-262's.

use serde_json::Value;

use super::{Subschema, TRY_LENIENT};
use crate::error::clipped;
use crate::load::family::Family;
use crate::pattern::{Flavour, MAX_PATTERN, Pattern, to_ecma};
use crate::schema::Origin;

/// Lists the patterns of a subschema that cannot be read, and so are an error if it is used.
pub(in crate::load) const UNREADABLE: &str = "x-exactify-unreadable";

pub(super) fn translate(schema: &mut Subschema<'_>) {
    let reading = schema.reading;
    if let Some(source) = schema.get("pattern").as_str().map(str::to_owned) {
        match rewritten(schema, &source, schema.origin.child("pattern")) {
            Some(pattern) => schema.set("pattern", pattern),
            None if reading.family == Family::JsonSchema => {}
            None if reading.lenient => {
                schema.take("pattern");
                let help = format!("write it in {} syntax", engine(reading.family));
                let message = "this pattern cannot be read, so it is not enforced";
                schema.warn_at(schema.origin.child("pattern"), message, Some(help));
            }
            None => schema.push(UNREADABLE, source.into()),
        }
    }
    if let Some(Value::Object(entries)) = schema.keywords.get_mut("patternProperties") {
        let mut renamed = serde_json::Map::new();
        for (source, member) in std::mem::take(entries) {
            let pattern = rewritten(schema, &source, schema.origin.child("patternProperties").child(&source));
            if pattern.is_none() && !reading.lenient {
                schema.push(UNREADABLE, source.as_str().into());
            }
            // Two that come out alike both still apply.
            let mut pattern = pattern.unwrap_or(source);
            while renamed.contains_key(&pattern) {
                pattern += "(?:)";
            }
            renamed.insert(pattern, member);
        }
        schema.set("patternProperties", renamed);
    }
}

/// The ECMA-262 pattern for `source`, which is written at `at`, if there is one. Plain JSON Schema comes here only
/// with `--lenient`.
fn rewritten(schema: &mut Subschema<'_>, source: &str, at: Origin) -> Option<String> {
    if source.len() > MAX_PATTERN {
        return Some(source.to_owned());
    }
    let is_crd = schema.reading.family == Family::Kubernetes;
    if is_crd {
        let pattern = to_ecma(source, Flavour::Go);
        if pattern.is_some() || !schema.reading.lenient {
            return pattern;
        }
    }
    let is_ecma = Pattern::new(source).is_ok_and(|pattern| pattern.misreadings().is_empty());
    let pattern = if is_ecma { source.to_owned() } else { to_ecma(&without_delimiters(source), Flavour::Mixed)? };
    let shown = clipped(&pattern, 200);
    if is_crd {
        schema.warn_at(
            at,
            format_args!("the API server refuses this pattern; it is read as ECMA-262's `{shown}`"),
            None,
        );
    } else if pattern != source {
        schema.warn_at(at, format_args!("this pattern is not ECMA-262's, and is read as `{shown}`"), None);
    }
    Some(pattern)
}

fn engine(family: Family) -> &'static str {
    if family == Family::Kubernetes { "Go's" } else { "ECMA-262's" }
}

/// Why the pattern `source`, which is listed as [`UNREADABLE`], is refused, and what to do about it.
pub(in crate::load) fn pattern_refusal(source: &str, family: Family) -> (String, String) {
    let cause = match Pattern::new(source) {
        _ if family == Family::Kubernetes => "Go cannot read it, so the API server refuses this CRD".to_owned(),
        Ok(pattern) => pattern.misreadings().join("; "),
        Err(error) => error.to_string(),
    };
    let help = "or pass `--lenient` to go on without a `pattern` that cannot be read";
    (cause, format!("write it in {} syntax, {help}", engine(family)))
}

/// `/^a$/i` as `(?i)^a$`.
fn without_delimiters(source: &str) -> String {
    let delimited = source.strip_prefix('/').and_then(|rest| rest.rsplit_once('/')).filter(|(body, flags)| {
        (body.starts_with('^') || body.ends_with('$')) && flags.chars().all(|flag| "gimsu".contains(flag))
    });
    delimited.map_or_else(|| source.to_owned(), |(body, flags)| format!("(?{}){body}", flags.replace('g', "")))
}

/// What to do about the pattern `source`: `cure`, and `--lenient` if that would read it.
pub(in crate::load) fn pattern_help(source: &str, cure: &str) -> String {
    let repaired =
        (source.len() <= MAX_PATTERN).then(|| to_ecma(&without_delimiters(source), Flavour::Mixed)).flatten();
    if repaired.is_some_and(|it| it != source) { format!("{cure}, {TRY_LENIENT}") } else { cure.to_owned() }
}
