//! Patterns that were written for another engine than ECMA-262's.

use serde_json::Value;

use super::{Subschema, TRY_LENIENT};
use crate::error::clipped;
use crate::load::family::Family;
use crate::pattern::{Flavour, MAX_PATTERN, Pattern, to_ecma};
use crate::schema::Origin;

pub(super) fn translate(schema: &mut Subschema<'_>) {
    if let Some(source) = schema.get("pattern").as_str().map(str::to_owned) {
        match rewritten(schema, &source, schema.origin.child("pattern")) {
            Some(pattern) => schema.set("pattern", pattern),
            // OpenAPI only recommends ECMA-262, so the description is still valid.
            None if schema.reading.family.is_openapi() => {
                schema.take("pattern");
                let help = "write it as an ECMA-262 regular expression".to_owned();
                let message = "this pattern cannot be read, so it is not enforced";
                schema.warn_at(schema.origin.child("pattern"), message, Some(help));
            }
            None => {}
        }
    }
    if let Some(Value::Object(entries)) = schema.keywords.get_mut("patternProperties") {
        let mut renamed = serde_json::Map::new();
        for (source, member) in std::mem::take(entries) {
            let pattern = rewritten(schema, &source, schema.origin.child("patternProperties").child(&source));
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

/// The ECMA-262 pattern for `source`, which is written at `at`, if there is one.
fn rewritten(schema: &mut Subschema<'_>, source: &str, at: Origin) -> Option<String> {
    let reading = schema.reading;
    if source.len() > MAX_PATTERN {
        return Some(source.to_owned());
    } else if let Some(pattern) = (reading.family == Family::Kubernetes).then(|| to_ecma(source, Flavour::Go)).flatten()
    {
        return Some(pattern);
    }
    let as_written = Pattern::new(source).ok();
    if as_written.as_ref().is_some_and(|pattern| !reading.lenient || pattern.misreadings().is_empty()) {
        return Some(source.to_owned());
    }
    let may_repair = reading.lenient || reading.family.is_openapi();
    let Some(pattern) = may_repair.then(|| to_ecma(&without_delimiters(source), Flavour::Mixed)).flatten() else {
        return as_written.map(|_| source.to_owned());
    };
    if pattern != source {
        schema.warn_at(
            at,
            format_args!("this pattern is not ECMA-262's, and is read as `{}`", clipped(&pattern, 200)),
            None,
        );
    }
    Some(pattern)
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
