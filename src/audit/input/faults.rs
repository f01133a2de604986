//! A record that cannot be read, as a finding.

use exactify_runtime::{Custom, serde_json};
use serde_core::de::IgnoredAny;

use super::MAX_RECORD;
use crate::audit::{Finding, Location, RuleId, trust};
use crate::{Error, Evidence, EvidenceError, Format};

pub(crate) fn evidence(text: &[u8], at: Location) -> Result<Evidence, Finding> {
    Evidence::from_json(text).map_err(|error| unreadable(text, at, &error))
}

/// Why `text`, which starts at `start`, is not evidence.
#[cold]
pub(crate) fn unreadable(text: &[u8], start: Location, error: &EvidenceError) -> Finding {
    match error {
        EvidenceError::NotJson(error) => malformed(text, start, error),
        EvidenceError::Invalid { format, error } => {
            let at = within(start, error);
            // Four of the legacy classes are not even valid by the schema.
            let is_class = *format == Format::TrustGraduationV0_1 && error.pointer() == "/action_class";
            let class = error.value().filter(|_| is_class).map(|json| json.trim_matches('"'));
            class.and_then(|class| trust::legacy_class(class, at)).unwrap_or_else(|| {
                let message = format_args!("not valid as {format}: {}", error.message());
                Finding::new(RuleId::LogSchema, at, error.pointer(), message)
            })
        }
        EvidenceError::Ambiguous(_) | EvidenceError::Unrecognized | EvidenceError::TrustGraduationSdk => {
            Finding::new(RuleId::LogFormat, start, "", error)
        }
    }
}

/// The finding for `text`, which serde_json has refused with `cause`.
pub(super) fn not_json(text: &[u8], start: Location, cause: &serde_json::Error) -> Finding {
    match Custom::<IgnoredAny>::from_json(text) {
        Err(error) => malformed(text, start, &error),
        Ok(_) => Finding::new(RuleId::LogJson, start, "", format_args!("not JSON: {cause}")),
    }
}

fn malformed(text: &[u8], start: Location, error: &Error) -> Finding {
    let is_cut = serde_json::from_slice::<IgnoredAny>(text).is_err_and(|cause| cause.is_eof());
    let message = if is_cut { "not JSON: the record is cut short" } else { error.message() };
    Finding::new(RuleId::LogJson, within(start, error), error.pointer(), message)
}

pub(super) fn too_long(at: Location) -> Finding {
    Finding::new(RuleId::LogTooLong, at, "", format_args!("the record is longer than the limit of {MAX_RECORD} bytes"))
}

fn within(start: Location, error: &Error) -> Location {
    Location { line: start.line + error.line().unwrap_or(1).saturating_sub(1) as u64, ..start }
}
