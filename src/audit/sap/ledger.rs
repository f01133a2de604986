//! The rules across an exchange, and the little of each envelope that they need.

use indexmap::IndexMap;

use super::envelope::{Operation, Role, SharedEnvelope};
use crate::audit::memory::{Memory, in_table, on_heap};
use crate::audit::{Finding, Location, RuleId, quoted};

const MAX_ENVELOPES: usize = 100;
const SELECTION: &str = "/payload/selected_offer_id";

/// Every exchange of a log, in the order of their first envelopes. None can be closed early, as no envelope is last.
#[derive(Debug, Default)]
pub(in crate::audit) struct Exchanges(IndexMap<Box<str>, Ledger>);

impl Exchanges {
    pub fn add(&mut self, envelope: SharedEnvelope<'_>, at: Location, memory: &mut Memory, found: &mut Vec<Finding>) {
        if let Some(ledger) = self.0.get_mut(envelope.exchange_id) {
            return ledger.add(envelope, at, memory, found);
        }
        let texts = on_heap(envelope.exchange_id) + on_heap(&envelope.operation.task_class);
        if memory.take(in_table::<(Box<str>, Ledger, [usize; 2])>() + texts) {
            let (id, mut ledger) = (envelope.exchange_id.into(), Ledger::new(&envelope));
            ledger.add(envelope, at, memory, found);
            self.0.insert(id, ledger);
        }
    }

    pub fn finish(self) -> impl Iterator<Item = Finding> {
        self.0.into_iter().flat_map(|(id, ledger)| ledger.finish(&id))
    }
}

/// What is remembered of one exchange.
#[derive(Debug)]
pub(super) struct Ledger {
    /// That of the first envelope.
    operation: Operation,
    /// The envelopes that there was room for.
    entries: Vec<Entry>,
    /// How many envelopes there were.
    count: usize,
}

#[derive(Debug)]
struct Entry {
    id: Box<str>,
    at: Location,
    role: Role,
}

impl Ledger {
    pub fn new(first: &SharedEnvelope<'_>) -> Self {
        Self { operation: first.operation.clone(), entries: Vec::new(), count: 0 }
    }

    pub fn add(&mut self, envelope: SharedEnvelope<'_>, at: Location, memory: &mut Memory, found: &mut Vec<Finding>) {
        self.count = self.count.saturating_add(1);
        self.check_membership(&envelope, at, found);
        let entry = Entry { id: envelope.id.into(), at, role: envelope.role };
        match &entry.role {
            Role::Selection(id, _) => self.offer(id).into_iter().for_each(|offer| check_policy(&entry, offer, found)),
            Role::Offer(_) if self.offer(&entry.id).is_none() => {
                self.entries.iter().for_each(|earlier| check_policy(earlier, &entry, found));
            }
            _ => {}
        }
        let texts = on_heap(&entry.id) + entry.role.reference().map_or(0, |(id, _)| on_heap(id));
        // Twice the size, for the room that a vector keeps or leaves behind as it grows.
        if self.entries.len() < MAX_ENVELOPES && memory.take(2 * size_of::<Entry>() + texts) {
            self.entries.reserve_exact(1);
            self.entries.push(entry);
        }
    }

    fn check_membership(&self, envelope: &SharedEnvelope<'_>, at: Location, found: &mut Vec<Finding>) {
        let Some(first) = self.entries.first() else { return };
        if self.count == MAX_ENVELOPES + 1 {
            let message =
                format_args!("the exchange \"{}\" has more than {MAX_ENVELOPES} envelopes", envelope.exchange_id);
            found.push(Finding::new(RuleId::SapExchangeSize, at, "/exchange_id", message).and(first.at));
        }
        if envelope.operation.digest != self.operation.digest {
            let [own, other] = [&envelope.operation, &self.operation]
                .map(|operation| format!("{} ({})", quoted(&operation.task_class), operation.sensitivity));
            let message = format_args!("the operation is {own}, but that of the exchange's first envelope is {other}");
            found.push(Finding::new(RuleId::SapOperation, at, "/operation", message).and(first.at));
        }
        if let Some(earlier) = self.entries.iter().find(|entry| *entry.id == *envelope.id) {
            let message = format_args!("the id \"{}\" has been used before in this exchange", envelope.id);
            found.push(Finding::new(RuleId::SapDuplicateId, at, "/id", message).and(earlier.at));
        }
    }

    fn offer(&self, id: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| matches!(entry.role, Role::Offer(_)) && *entry.id == *id)
    }

    /// What is missing, now that no more envelopes will come.
    pub fn finish(self, exchange: &str) -> Vec<Finding> {
        match &self.entries[..] {
            // An error has said that envelopes were left out, and the missing offer may be among them.
            entries if entries.len() < self.count => Vec::new(),
            [lone] => {
                let message = format_args!("the exchange \"{exchange}\" is incomplete: this is its only envelope");
                vec![Finding::new(RuleId::SapIncomplete, lone.at, "/exchange_id", message)]
            }
            entries => {
                let unknown = entries.iter().filter_map(|entry| {
                    let (id, pointer) = entry.role.reference().filter(|(id, _)| self.offer(id).is_none())?;
                    let message =
                        format_args!("the exchange \"{exchange}\" has no offer whose envelope has the id \"{id}\"");
                    Some(Finding::new(RuleId::SapUnknownOffer, entry.at, pointer, message))
                });
                unknown.collect()
            }
        }
    }
}

impl Role {
    /// The offer that the envelope names, and the pointer of that name.
    fn reference(&self) -> Option<(&str, &'static str)> {
        match self {
            Self::Selection(id, _) => Some((id, SELECTION)),
            Self::Receipt(id) => Some((id, "/payload/offer_id")),
            Self::Offer(_) | Self::Other => None,
        }
    }
}

/// Holds `offer` to the policy of `decision`, if that is a decision which selects it.
fn check_policy(decision: &Entry, offer: &Entry, found: &mut Vec<Finding>) {
    let (Role::Selection(id, demands), Role::Offer(terms)) = (&decision.role, &offer.role) else { return };
    if *id != offer.id {
        return;
    }
    let mut report =
        |rule, message: String| found.push(Finding::new(rule, decision.at, SELECTION, message).and(offer.at));
    if demands.local_only && !terms.is_local {
        let locality = terms.locality;
        report(RuleId::SapLocalOnly, format!("the policy is local_only, but the locality of \"{id}\" is {locality}"));
    }
    if demands.human_review && !terms.has_human_review {
        report(RuleId::SapHumanReview, format!("the policy requires human review, but \"{id}\" has none"));
    }
    if terms.quality.is_none_or(|quality| quality < demands.min_quality) {
        let (least, quality) =
            (demands.min_quality, terms.quality.map_or("unknown".to_owned(), |known| known.to_string()));
        report(RuleId::SapMinQuality, format!("the min_quality is {least}, but the quality of \"{id}\" is {quality}"));
    }
}
