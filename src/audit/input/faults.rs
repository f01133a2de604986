//! A record that cannot be read, as a finding.

use exactify_runtime::{Custom, serde_json};
use serde_core::de::IgnoredAny;

use super::{MAX_RECORD, cost};
use crate::audit::memory::RESERVE;
use crate::audit::{Finding, Location, RuleId, trust};
use crate::trust_graduation::latest::EvidenceRow;
use crate::{Error, Evidence, EvidenceError, Version};

const CUT: &str = "not JSON: the record is cut short";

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
            let is_class = format.name() == EvidenceRow::FORMAT.name() && error.pointer() == "/action_class";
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
    let is_cut = is_cut(text);
    // A cut record's fault is on its own last line, and not on the next.
    let text = if is_cut { text.trim_ascii_end() } else { text };
    // Finding the fault's pointer means parsing up to it, which a wide record is not worth.
    if cost::beyond(text, RESERVE).is_some() {
        let message = if is_cut { CUT.to_owned() } else { format!("not JSON: {cause} of the record") };
        return Finding::new(RuleId::LogJson, start, "", message);
    }
    match Custom::<IgnoredAny>::from_json(text) {
        Err(error) => malformed(text, start, &error),
        Ok(_) => Finding::new(RuleId::LogJson, start, "", format_args!("not JSON: {cause}")),
    }
}

fn malformed(text: &[u8], start: Location, error: &Error) -> Finding {
    let message = if is_cut(text) { CUT } else { error.message() };
    Finding::new(RuleId::LogJson, within(start, error), error.pointer(), message)
}

fn is_cut(text: &[u8]) -> bool {
    serde_json::from_slice::<IgnoredAny>(text).is_err_and(|cause| cause.is_eof())
}

pub(super) fn too_long(at: Location) -> Finding {
    Finding::new(RuleId::LogTooLong, at, "", format_args!("the record is longer than the limit of {MAX_RECORD} bytes"))
}

pub(super) fn too_wide(at: Location, cost: usize) -> Finding {
    let mebibytes = cost.div_ceil(1 << 20);
    let message =
        format_args!("the record is not read: it may take {mebibytes} MiB, which the memory limit does not leave");
    Finding::new(RuleId::LogMemoryLimit, at, "", message)
}

fn within(start: Location, error: &Error) -> Location {
    Location { line: start.line + error.line().unwrap_or(1).saturating_sub(1) as u64, ..start }
}
