//! GOVP's rules, all of them inferred.

use super::present::*;
use super::{Audit, Finding, Location, RuleId, Rules, quoted};
use crate::govp::{self, v0_1};

for_each_version!(govp {
    use version::{AgentClaims, EventType, ResultStatus, UseSemantics};

    impl Rules for AgentClaims {
        fn check(&self, _: &mut Audit, at: Location, found: &mut Vec<Finding>) {
            if let Some(grant) = self.authorization.present() {
                found.extend(check_validity(&grant.valid_from, &grant.valid_until, at));
                if grant.use_semantics == UseSemantics::Bounded && grant.use_limit.present().is_none() {
                    let message = "the grant is bounded, but has no use_limit";
                    found.push(Finding::new(RuleId::GovpUseLimit, at, "/authorization/use_limit", message));
                }
            }
            let (event, status) = (self.event_type, self.result.status);
            let is_known = event.as_str().parse::<v0_1::EventType>().is_ok()
                && status.as_str().parse::<v0_1::ResultStatus>().is_ok();
            if !is_known {
                let message =
                    format_args!("the audit does not know whether the status {status} fits the event {event}");
                found.push(Finding::new(RuleId::GovpStatus, at, "/result/status", message));
            } else if contradicts(event, status) {
                let message = format_args!("the status {status} contradicts the event {event}");
                found.push(Finding::new(RuleId::GovpStatus, at, "/result/status", message));
            }
        }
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
});

fn check_validity(from: &str, until: &str, at: Location) -> Option<Finding> {
    let message = match (instant(from), instant(until)) {
        (Some(start), Some(end)) if start < end => return None,
        (Some(_), Some(_)) => {
            format!("the grant ends at {}, which is not after its start at {}", quoted(until), quoted(from))
        }
        _ => format!("{} and {} cannot be compared, as they are not both in UTC", quoted(from), quoted(until)),
    };
    Some(Finding::new(RuleId::GovpValidity, at, "/authorization/valid_until", message))
}

/// The date and the time, alike for all spellings of one instant, which a `Timestamp`'s own order tells apart.
///
/// The digits of timestamps that end in `Z` are in the order of time.
fn instant(timestamp: &str) -> Option<(&str, &str)> {
    let (date, time) = timestamp.strip_suffix('Z')?.split_once(['T', 't'])?;
    Some((date, if time.contains('.') { time.trim_end_matches('0').trim_end_matches('.') } else { time }))
}
