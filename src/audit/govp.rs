//! GOVP's rules, all of them inferred.

use super::{Finding, Location, RuleId};
use crate::govp::v0_1::{AgentClaims, EventType, ResultStatus, Timestamp, UseSemantics};

pub(super) fn check(claims: &AgentClaims, at: Location, found: &mut Vec<Finding>) {
    if let Some(grant) = &claims.authorization {
        if instant(&grant.valid_from) >= instant(&grant.valid_until) {
            let (from, until) = (super::quoted(&grant.valid_from), super::quoted(&grant.valid_until));
            let message = format_args!("the grant ends at {until}, which is not after its start at {from}");
            found.push(Finding::new(RuleId::GovpValidity, at, "/authorization/valid_until", message));
        }
        if grant.use_semantics == UseSemantics::Bounded && grant.use_limit.is_none() {
            let message = "the grant is bounded, but has no use_limit";
            found.push(Finding::new(RuleId::GovpUseLimit, at, "/authorization/use_limit", message));
        }
    }
    let (event, status) = (claims.event_type, claims.result.status);
    if contradicts(event, status) {
        let message = format_args!("the status {status} contradicts the event {event}");
        found.push(Finding::new(RuleId::GovpStatus, at, "/result/status", message));
    }
}

/// The date and the time, alike for all spellings of one instant, which a `Timestamp`'s own order tells apart.
///
/// These timestamps all end in `Z`, so their digits are in the order of time.
fn instant(timestamp: &Timestamp) -> Option<(&str, &str)> {
    let (date, time) = timestamp.strip_suffix('Z')?.split_once(['T', 't'])?;
    Some((date, if time.contains('.') { time.trim_end_matches('0').trim_end_matches('.') } else { time }))
}

/// Only the events that name an outcome of the action can be contradicted.
fn contradicts(event: EventType, status: ResultStatus) -> bool {
    use ResultStatus::{Failed, NotExecuted, PartiallySucceeded, Succeeded};
    match event {
        EventType::ToolCallSucceeded | EventType::TaskCompleted => matches!(status, Failed | NotExecuted),
        // There is no `tool.task_failed`, so a task that failed may end with this.
        EventType::ToolTaskCompleted => status == NotExecuted,
        EventType::ToolCallFailed | EventType::TaskFailed => status == Succeeded,
        EventType::ToolCallDenied | EventType::TaskRejected => matches!(status, Succeeded | PartiallySucceeded),
        _ => false,
    }
}
