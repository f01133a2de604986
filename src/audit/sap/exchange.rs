//! One exchange, whole and in memory.

use std::fmt;

use super::envelope::AnyEnvelope;
use super::ledger::Ledger;
use crate::audit::memory::Memory;
use crate::audit::{Finding, Location, RuleId};
use crate::sap;

/// The envelopes of one exchange, which keep all of SAP's rules. `E` is the `Envelope` of one version.
///
/// ```
/// use agent_evidence::audit::sap::Exchange;
/// use agent_evidence::sap::v2026_10_21::{Envelope, Locality};
///
/// # let read = |name| std::fs::read(format!("tests/fixtures/sap/{name}.json"));
/// let (decision, offer) = (Envelope::from_json(read("decision")?)?, Envelope::from_json(read("offer")?)?);
/// assert!(Exchange::new([decision.clone()]).is_err());
///
/// let exchange = Exchange::new([decision, offer])?;
/// assert_eq!(exchange.selected_offer().map(|offer| offer.locality), Some(Locality::OnDevice));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Exchange<E = sap::v2026_10_21::Envelope> {
    /// At least two.
    envelopes: Vec<E>,
}

/// Why envelopes are not an [`Exchange`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExchangeError {
    /// At least one. An envelope's line is its position, from 1.
    pub findings: Vec<Finding>,
}

impl<E: AnyEnvelope> Exchange<E> {
    /// Checks the envelopes, which may be in any order.
    ///
    /// # Errors
    ///
    /// If they break any rule. That includes being fewer than two, which in a log is only a warning.
    pub fn new(envelopes: impl IntoIterator<Item = E>) -> Result<Self, ExchangeError> {
        let (envelopes, start) = (envelopes.into_iter().collect::<Vec<_>>(), Location::new(0, 1));
        let (mut first, mut memory, mut findings) = (None, Memory::new(usize::MAX), Vec::new());
        for (line, envelope) in (1..).zip(&envelopes) {
            let at = Location::new(0, line);
            let envelope = envelope.check_alone(at, &mut findings);
            let (exchange, ledger) = first.get_or_insert_with(|| (envelope.exchange_id, Ledger::new(&envelope)));
            if envelope.exchange_id != *exchange {
                let message = format_args!("\"{}\" is another exchange than \"{exchange}\"", envelope.exchange_id);
                findings.push(Finding::new(RuleId::SapExchangeId, at, "/exchange_id", message).and(start));
            }
            ledger.add(envelope, at, &mut memory, &mut findings);
        }
        match first {
            Some((exchange, ledger)) => findings.extend(ledger.finish(exchange)),
            None => findings.push(Finding::new(RuleId::SapIncomplete, start, "", "there is no envelope")),
        }
        if findings.is_empty() { Ok(Self { envelopes }) } else { Err(ExchangeError { findings }) }
    }

    /// The envelopes, in the order that they were given in.
    pub fn envelopes(&self) -> &[E] {
        &self.envelopes
    }
}

for_each_version!(sap {
    use version::{Decision, Envelope, Id, Offer, Operation, Payload, Receipt};

    impl Exchange<Envelope> {
        /// The `exchange_id` of every envelope.
        pub fn exchange_id(&self) -> &Id {
            &self.envelopes[0].exchange_id
        }

        /// The `operation` of every envelope.
        pub fn operation(&self) -> &Operation {
            &self.envelopes[0].operation
        }

        /// Each offer with its envelope's `id`, by which decisions and receipts name it.
        pub fn offers(&self) -> impl Iterator<Item = (&Id, &Offer)> {
            self.envelopes.iter().filter_map(|envelope| match &envelope.payload {
                Payload::Offer(offer) => Some((&envelope.id, offer)),
                _ => None,
            })
        }

        /// The offer whose envelope has this `id`.
        pub fn offer(&self, id: &str) -> Option<&Offer> {
            self.offers().find_map(|(own, offer)| (own == id).then_some(offer))
        }

        /// The decision that stands.
        ///
        /// SAP allows several and does not rank them. This is the one with the latest `created_at`; among equals, one that
        /// is not provisional, and then the one with the greatest `id`.
        pub fn decision(&self) -> Option<&Decision> {
            let decisions = self.envelopes.iter().filter_map(|envelope| match &envelope.payload {
                Payload::Decision(decision) => {
                    Some(((&envelope.created_at, !decision.provisional, &envelope.id), decision))
                }
                _ => None,
            });
            decisions.max_by_key(|&(rank, _)| rank).map(|(_, decision)| decision)
        }

        /// The offer that the [`decision`](Self::decision) selects, which meets its policy.
        pub fn selected_offer(&self) -> Option<&Offer> {
            self.offer(self.decision()?.selected_offer_id.as_option()?)
        }

        /// The receipts. Each names an offer of this exchange, which need not be the selected one.
        pub fn receipts(&self) -> impl Iterator<Item = &Receipt> {
            self.envelopes.iter().filter_map(|envelope| match &envelope.payload {
                Payload::Receipt(receipt) => Some(receipt),
                _ => None,
            })
        }
    }
});

impl fmt::Display for ExchangeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut separator = "not a SAP exchange: ";
        for finding in &self.findings {
            f.write_str(std::mem::replace(&mut separator, "; "))?;
            finding.write(f, |location| format!("envelope {}", location.line))?;
        }
        Ok(())
    }
}

impl std::error::Error for ExchangeError {}
